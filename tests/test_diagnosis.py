"""Seeded wrong answers whose causes are known. A diagnosis may be silent, but never false."""

import math
import random
import statistics
from itertools import islice

import pytest

from purelr import PurelrError, fit, gradient_descent, newton, oracle
from purelr.oracle.formats import BINARY32

as_binary32 = BINARY32.rounded


def problem(rng):
    width, rows = rng.randint(2, 6), rng.choice([40, 80, 150])
    scales = [rng.choice([1, 1, 0.3, 4]) for _ in range(width)]
    slopes = [rng.gauss(0, 0.7) / scale for scale in scales]
    X = [[rng.gauss(0.5, 1) * scale for scale in scales] for _ in range(rows)]
    zs = [sum(b * x for b, x in zip(slopes, row)) - 0.7 for row in X]
    return X, [int(rng.random() * (1 + math.exp(-z)) < 1) for z in zs]


def wrong_answers(rng, X, y):
    """By a phrase of the true diagnosis: the options that were asked for, and the answer."""
    best, size, share = fit(X, y).params, rng.uniform(0.5, 8), statistics.fmean(y)
    moments = [(statistics.fmean(c), statistics.pstdev(c)) for c in zip(*X)]
    standard = [[(x - m) / s for x, (m, s) in zip(row, moments)] for row in X]
    weights, offset = [rng.randint(1, 4) for _ in y], [rng.gauss(0, 1) for _ in y]
    balanced = [0.5 / (share if label else 1 - share) for label in y]
    rounded = [list(map(as_binary32, row)) for row in X]
    steps = rng.choice([1, 2, 5, 10, 30, 100, 300])
    descent = []
    return {
        "labels are flipped": lambda: ({}, [-b for b in best]),
        "odds ratios": lambda: ({}, list(map(math.exp, best))),
        "misplaced": lambda: ({}, best[1:] + best[:1]),
        "missing from the list": lambda: ({}, best[1:]),
        "fitted without one": lambda: ({}, fit(X, y, intercept=False).params),
        "another order": lambda: ({}, best[:1] + best[2:] + best[1:2]),
        "weights were ignored": lambda: ({"weights": weights}, best),
        "offset was ignored": lambda: ({"offset": offset}, best),
        "balance": lambda: ({}, fit(X, y, weights=balanced).params),
        "data were rounded": lambda: ({}, fit(rounded, y).params),
        "the optimum, rounded": lambda: ({}, list(map(as_binary32, best))),
        "coefficients of standardised": lambda: ({}, fit(standard, y).params),
        "Firth": lambda: ({}, fit(X, y, firth=True).params),
        "unrequested penalty of l2": lambda: ({}, fit(X, y, l2=size).params),
        "unrequested penalty of l1": lambda: ({}, fit(X, y, l1=size / 4).params),
        "penalty was ignored": lambda: ({"l2": size}, best),
        "scaled differently": lambda: ({"l2": size / len(y)}, fit(X, y, l2=size).params),
        "another kind": lambda: ({"l1": size / 4}, fit(X, y, l2=size / 4).params),
        "intercept was penalised": lambda: (
            {"l2": size},
            fit([[1, *row] for row in X], y, l2=size, intercept=False).params,
        ),
        "unexplained, descent": lambda: (
            {},
            next(islice(gradient_descent(X, y, 0.2), steps, None)).params,
        ),
        "unexplained, adaptive": lambda: (
            fit(X, y, solver="gd", on_step=descent.append) and {},
            descent[rng.randrange(len(descent) // 2)].params,
        ),
        "unexplained, Newton": lambda: ({}, next(islice(newton(X, y), 1 + steps % 3, None)).params),
        "unexplained, noise": lambda: ({}, [b + rng.gauss(0, 0.05 / steps) for b in best]),
    }


def diagnoses(count):
    """(the true cause, the diagnosis) for this many answers that need one."""
    found, seed = [], 0
    while len(found) < count:
        rng, seed = random.Random(seed), seed + 1
        X, y = problem(rng)
        try:
            answers = wrong_answers(rng, X, y)
            cause = list(answers)[seed % len(answers)]
            options, params = answers[cause]()
            diagnosis = oracle.check(params, X, y, **options).diagnosis
        except (PurelrError, ZeroDivisionError):  # These data are separated.
            continue
        found += [(cause.split(", ")[0], diagnosis)] if diagnosis else []
    return found


@pytest.mark.parametrize(
    "name, params",
    [
        ("overlap_30_bits", [-1.0328659547321373e-08, 22.180627199623903]),
        ("quasi_tie_ridge", [-5.120590655005715, 1.706863551668572]),
        ("tiny_column", [0.0543623962243309, -9.9e35, 0.457185759877017, -0.230791211906449]),
        ("near_copy_32_bits", [0.200880123193, 0.283144291563, 0.281774686722, 0.425670173944]),
        ("calendar_years_ridge", [-0.000328583545, 0.000323886146, -0.681659141, 0.109081557]),
    ],
)
def test_real_unfinished_runs_are_not_taken_for_penalties(name, params):
    """From scikit-learn, LIBLINEAR and glmnet, each of which was given the right penalty."""
    (result,) = oracle.conform(lambda problem: {"params": params}, cases=name).results
    assert result.diagnosis.startswith("unexplained")


def test_a_round_penalty_on_one_slope_is_named():
    X, y = [[1], [2], [3], [4], [5], [6]], [0, 0, 1, 0, 1, 1]
    assert "l2=0.35 " in oracle.check(fit(X, y, l2=0.35).params, X, y).diagnosis


@pytest.mark.slow
def test_no_diagnosis_is_false_and_every_cause_is_named():
    found = diagnoses(138)
    named = [(cause, text) for cause, text in found if not text.startswith("unexplained")]
    assert [(cause, text) for cause, text in named if cause not in text or "; and" in text] == []
    assert len(named) == sum(cause != "unexplained" for cause, _ in found)
