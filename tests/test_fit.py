"""`fit` finds the optimum, by every solver."""

import math
import random
from itertools import combinations
from statistics import NormalDist

import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import arguments, close, nastier, nasty, ordinary, stored

import purelr
from purelr import (
    CollinearityError,
    ConvergenceError,
    InputError,
    SeparationError,
    fit,
    gradient,
    l1_max,
    loss,
    oracle,
)

seeds = st.integers(0, 10**6)
OPTIMA = [case for case in stored("cases.json") if case["expect"]["kind"] == "optimum"]


def iterates(*args, **options):
    steps = []
    return fit(*args, on_step=steps.append, **options), steps


@pytest.mark.parametrize("case", OPTIMA, ids=lambda case: case["name"])
def test_hard_cases_match_forty_digit_answers(case):
    model, expect = fit(**arguments(case)), case["expect"]
    assert model.params == close(list(map(float, expect["params"])), 1e-13, 1e-15)
    assert model.loglik == close(float(expect["loglik"]), 1e-13)
    if "stderr" in expect:
        assert model.stderr == close(list(map(float, expect["stderr"])), 1e-12)


# These have an optimum that floats cannot locate.
TOO_FLAT = {111, 223}


HELD_BY_A_TAIL = [79, 227, 779, 1212]  # An outlier's tail alone decides one slope.


@pytest.mark.parametrize("seed", sorted({*range(226), 290, 375, 473, 800, 1654, 1933, 2925} - {79}))
@pytest.mark.slow
def test_nasty_problems_agree_with_the_oracle(seed):
    problem = nasty(seed)
    try:
        model = fit(**problem)
    except SeparationError:
        with pytest.raises(SeparationError) as caught:
            oracle.certify(**problem)
        assert oracle.verify(caught.value.certificate, **problem)["kind"] == "separated"
    except CollinearityError as error:
        rows = [[1] * problem.get("intercept", 1) + x for x in problem["X"]]
        terms = [
            [a * d for a, d in zip(x, error.direction)]
            for x, w in zip(rows, problem.get("weights", rows))
            if w
        ]
        assert max(abs(math.fsum(t)) for t in terms) <= 1e-10 * max(sum(map(abs, t)) for t in terms)
    except ConvergenceError:
        assert seed in TOO_FLAT
    else:
        report = oracle.check(model.params, **problem)
        assert report.digits >= 12
        assert model.loglik == close(report.proof.loglik, 1e-11)
        assert model.null_loglik <= 0
        if report.proof.stderr:
            assert model.stderr == close(report.proof.stderr, 1e-10)
        if problem.get("l1"):
            assert [b == 0 for b in model.coef] == [
                b == 0 for b in report.proof.params[-len(model.coef) :]
            ]


@pytest.mark.parametrize("seed", HELD_BY_A_TAIL)
def test_an_optimum_held_by_one_outliers_tail_has_the_eight_digits_promised(seed):
    assert oracle.check(fit(**nasty(seed)).params, **nasty(seed)).digits >= 8


@pytest.mark.parametrize("seed", [2000, 2966, 472])
def test_optima_lost_in_rounding_are_errors(seed):
    with pytest.raises(ConvergenceError, match="rounding"):
        fit(**nasty(seed))


def test_residuals_that_cancel_do_not_pass_for_an_optimum():
    with pytest.raises(ConvergenceError, match="rounding"):
        fit([[]] * 2, [0, 1], offset=[30, -40])


@pytest.mark.slow
@pytest.mark.parametrize("variant", ["plain", "sorted", "rare level", "weighted", "heavy row"])
def test_tall_problems_that_a_sample_might_mislead(variant):
    X, y = ordinary(7, 2500)
    options = {}
    if variant == "sorted":
        y, X = zip(*sorted(zip(y, X)))
    elif variant == "rare level":
        X = [[*x, i in (1, 2, 4, 5, 7, 8)] for i, x in enumerate(X)]
    elif variant == "weighted":
        options = {"weights": [1e9, 2e9] * 1250, "offset": [500, 501] * 1250}
    elif variant == "heavy row":
        options = {"weights": [9e99] * 2500}
    assert oracle.check(fit(X, y, **options).params, X, y, **options).digits >= 14


@given(seeds)
def test_weights_equal_repeated_rows(seed):
    X, y = ordinary(seed)
    counts = [random.Random(i).randrange(4) for i in range(80)]
    copies = [i for i, count in enumerate(counts) for _ in range(count)]
    weighted, repeated = (
        fit(X, y, weights=counts, weight_kind="frequency"),
        fit([X[i] for i in copies], [y[i] for i in copies]),
    )
    for name in ("params", "stderr", "robust_stderr", "loglik", "null_deviance", "aic", "bic"):
        assert getattr(weighted, name) == close(getattr(repeated, name), 1e-12, 1e-14)


@given(seeds)
def test_shuffling_flipping_and_rescaling(seed):
    X, y = ordinary(seed)
    b0, b1, b2, b3 = best = fit(X, y).params
    order = random.Random(seed).sample(range(80), 80)
    assert fit([X[i] for i in order], [y[i] for i in order]).params == close(best, abs=1e-14)
    assert fit(X, [1 - label for label in y]).params == close([-b for b in best], abs=1e-14)
    c0, c1, c2, c3 = fit([[a * 1e200, b / 1e200, c + 5] for a, b, c in X], y).params
    assert [c0, c1 * 1e200, c2 / 1e200, c3] == close([b0 - 5 * b3, b1, b2, b3], abs=1e-13)


@pytest.mark.parametrize("unit", [1e-12, 1e12, 1e-90, 1e90])
@pytest.mark.parametrize("l1, l2", [(0, 0), (2, 0), (0, 2)])
def test_scaling_weights_and_penalties_together_changes_nothing(unit, l1, l2):
    X, y = ordinary(8)
    assert fit(X, y, weights=unit, l1=l1 * unit, l2=l2 * unit).params == close(
        fit(X, y, l1=l1, l2=l2).params
    )


@given(seeds, st.sampled_from([{}, {"l2": 3}, {"intercept": False}, {"offset": [1, -1] * 40}]))
def test_both_solvers_agree(seed, options):
    X, y = ordinary(seed)
    X = [[a + b, 3000 + 500 * b, c / 1000] for a, b, c in X]
    model = fit(X, y, solver="gd", **options)
    assert model.params == close(fit(X, y, **options).params, 1e-8, 1e-9)


def test_a_hessian_that_underflows_is_survived():
    X, y = ordinary(10)
    shifted = fit(X, y, offset=[5000 * x[0] + 3000 * math.copysign(1, x[0]) for x in X], l2=1e-3)
    assert math.isfinite(shifted.loglik)
    groups = [[float(i % 2)] for i in range(80)]
    b0, b1 = fit(groups, y).params
    assert fit(groups, y, offset=[-2000, 2000] * 40).params == close([b0 + 2000, b1 - 4000], 1e-15)


def test_models_with_no_slopes_or_no_parameters():
    offset = [i / 1200 for i in range(1200)]
    assert fit([[]] * 1200, [0, 1] * 600, intercept=False, offset=offset).params == []
    assert fit([[]] * 4, [0, 1, 1, 1]).params == close([math.log(3)])
    empty = fit([[]] * 2, [0, 1], intercept=False)
    assert (empty.params, empty.stderr, empty.predict_proba([[]])) == ([], [], [0.5])


def test_ridge_gives_a_constant_column_exactly_zero():
    X, y = ordinary(11)
    assert fit([[*x, 0.1, 0] for x in X], y, l2=1).params[4:] == [0, 0]


@given(seeds, st.floats(0.02, 0.9), st.sampled_from([0, 1.5]), st.sampled_from([(80, 6), (15, 40)]))
def test_l1_meets_the_optimality_conditions(seed, share, l2, shape):
    X, y = ordinary(seed, *shape)
    y[:2] = 0, 1
    l1 = share * l1_max(X, y)
    model = fit(X, y, l1=l1, l2=l2)
    assert max(map(abs, gradient(model.params, X, y, l1=l1, l2=l2))) < 1e-12
    assert any(model.coef)


@given(seeds, st.booleans())
def test_l1_max_is_the_smallest_penalty_that_zeroes_every_slope(seed, intercept):
    X, y = ordinary(seed)
    X = [[a, 2000 + b, 7] if intercept else [a, b, c] for a, b, c in X]
    options = {"weights": [1, 2] * 40, "offset": [0.5, 0] * 40, "intercept": intercept}
    top = l1_max(X, y, **options)
    assert fit(X, y, l1=top, **options).coef == fit(X, y, l1=top, l2=1, **options).coef == [0, 0, 0]
    assert fit(X, y, l1=top * (1 - 1e-10), **options).coef.count(0) == 2


def test_l1_chooses_among_dependent_columns_where_the_choice_is_unique():
    X, y = ordinary(12)
    X = [[a, b, a + b, 3 * c, c] for a, b, c in X]
    model = fit(X, y, l1=0.1)
    assert oracle.check(model.params, X, y, l1=0.1).digits >= 13
    assert model.coef.count(0) == 2


def test_l1_names_copies_that_leave_it_no_unique_choice():
    X, y = ordinary(12)
    X = [[a, b, -a] for a, b, _ in X]
    with pytest.raises(CollinearityError) as caught:
        fit(X, y, l1=0.01)
    assert caught.value.columns == ["x0", "x2"]
    assert fit(X, y, l1=l1_max(X, y)).coef == [0, 0, 0]
    first, _, third = fit(X, y, l1=0.01, l2=1).coef
    assert first == close(-third)


def test_l1_ties_that_leave_the_optimum_unique():
    X = [[1, 0, 0, 0], [0, 1, 0, 1], [1, 0, 0, 1], [1, 0, 1, 1]]
    assert fit(X, [1, 0, 0, 1], l1=0.1).coef == close([0, 0, math.log(81), -math.log(81)])
    X = [
        [2, 2, -1, 2],
        [-1, 2, 2, 0],
        [2, 0, 2, 1],
        [-1, 1, 1, 0],
        [2, 1, 0, 2],
        [2, 2, 0, 0],
        [0, 2, -1, 1],
    ]
    assert fit(X, [0, 0, 0, 0, 1, 0, 0], l1=0.5).coef[:3] == [0, 0, 0]


@pytest.mark.parametrize("unit", [1, 2**-40, 2**40])
@pytest.mark.parametrize(
    "rows, y, l1",
    [
        ("1000 1100 0101 1101 0110", "01001", 0.1),
        ("0111 0000 1101 0100", "0110", 0.25),
        ("1010 1100 0010 1001", "0110", 0.1),
    ],
)
def test_an_l1_tie_leaves_no_speck(rows, y, l1, unit):
    X, y = [[unit * int(x) for x in row] for row in rows.split()], list(map(int, y))
    true = oracle.certify(X, y, l1=l1 * unit).params[1:]
    assert fit(X, y, l1=l1 * unit).coef == close(true) and true.count(0) == 2


@pytest.mark.parametrize(
    "rows, y, l1",
    [
        ("0100 0011 0100 0011 0100 0100", "010000", 0.5),
        ("01101 10010 10110 01010 01011", "01101", 0.5),
        ("00001 10001 01010 00001", "0110", 0.1),
        ("11001 01000 00000 01111 01001", "01110", 0.25),
    ],
)
def test_l1_finds_a_free_direction_among_several_ties(rows, y, l1):
    with pytest.raises(CollinearityError):
        fit([list(map(int, row)) for row in rows.split()], list(map(int, y)), l1=l1)


@pytest.mark.parametrize("l1", [0, 0.1])
@pytest.mark.parametrize("l2", [1e-8, 1e-14, 1e-20, 1e-25, 1e-30, 1e-40, 1e-60])
@pytest.mark.parametrize(
    "columns",
    [
        lambda a, b, c: [a, b, a, c],
        lambda a, b, c: [a > 0, a <= 0, b],
        lambda a, b, c: [3 * a, b, a],
    ],
)
def test_a_faint_ridge_on_dependent_columns_is_accurate_or_refused(columns, l2, l1):
    X, y = ordinary(3, 30)
    X = [columns(*x) for x in X]
    try:
        model = fit(X, y, l1=l1, l2=l2)
    except CollinearityError as error:
        assert l2 < 1e-20 and "raise l2" in str(error)
    else:
        assert oracle.check(model.params, X, y, l1=l1, l2=l2).digits >= 9


@pytest.mark.parametrize("seed", [94, 570, 724, 934, 956, 977, 1020, 1064, 1170, 1174, 1445, 1990])
def test_l1_never_returns_zeros_that_rounding_chose(seed):
    problem = nastier(seed)
    try:
        params = fit(**problem).params
    except (CollinearityError, ConvergenceError) as error:
        assert "rounding" in str(error)
    else:
        assert oracle.check(params, **problem).digits >= 9


def test_a_ridge_shares_out_a_total_of_money():
    X, y = ordinary(3, 30)
    X = [[round(1e9 * (5 + a)), round(1e9 * (5 + b))] for a, b, _ in X]
    X = [[a, b, a + b] for a, b in X]
    assert oracle.check(fit(X, y, l2=1).params, X, y, l2=1).digits >= 13


def test_l1_keeps_a_faint_slope_that_is_real():
    X, y = ordinary(13)
    assert fit(X, y, l1=0.01, l2=1e40).coef == close(
        oracle.certify(X, y, l1=0.01, l2=1e40).params[1:]
    )


def test_firth_adds_a_half_to_each_cell_of_a_table():
    model = fit([[0], [0], [1]], [0, 1, 1], weights=[5, 2, 4], firth=True)
    assert model.params == close([math.log(2.5 / 5.5), math.log(4.5 / 0.5) - math.log(2.5 / 5.5)])
    lone = fit([[]] * 3, [1, 1, 1], firth=True)
    assert (lone.params, lone.null_deviance) == (close([math.log(7)]), 0)


def far_rows(seed):
    rng = random.Random(seed)
    X = [[round(rng.gauss(0, 1), 2) for _ in range(2)] for _ in range(14)]
    for _ in range(3):
        X[rng.randrange(14)][rng.randrange(2)] *= rng.choice([10, 40, 200])
    return X, [int(a + b > rng.gauss(0, 0.6)) for a, b in X]


@pytest.mark.parametrize("seed, least", stored("firth_minima.json"))
def test_firth_finds_the_best_of_several_minima(seed, least):
    """`least` is the best of 60 random starts of SciPy's BFGS. Its start at 0 finds worse."""
    X, y = far_rows(seed)
    model = fit(X, y, firth=True)
    assert loss(model.params, X, y, firth=True) == close(least, abs=1e-7)
    assert max(map(abs, gradient(model.params, X, y, firth=True))) < 1e-11


def split_by_a_number(seed):
    rng = random.Random(seed)
    rows = [(round(rng.gauss(0, 1), 2), rng.choice([0, 0, 0, 1, 2, 3])) for _ in range(40)]
    X = [[x] + [int(level == k) for k in (1, 2, 3)] for x, level in rows]
    return X, [int(x > 0) for x, _ in rows]


@pytest.mark.slow
@pytest.mark.parametrize(
    "seed, least",
    [(99, 5.13191637), (317, 7.40277949), (332, 6.27090097), (364, 6.74017083), (458, 5.77366616)],
)
def test_firth_tries_a_level_on_each_side_of_a_gap(seed, least):
    """A number splits the classes. `least` is the best of 60 random starts of SciPy's BFGS."""
    X, y = split_by_a_number(seed)
    assert loss(fit(X, y, firth=True).params, X, y, firth=True) == close(least, abs=1e-7)


@pytest.mark.parametrize("seed, copies", [(3, 2), (37, 3), (5, 4)])
@pytest.mark.slow
def test_firth_finds_the_same_minimum_for_repeated_rows_as_for_weights(seed, copies):
    X, y = split_by_a_number(seed)
    weighted = fit(X, y, weights=copies, firth=True)
    assert fit(X * copies, y * copies, firth=True).params == close(weighted.params, 1e-9)


@pytest.mark.parametrize("seed, least", [(2, 7.05965583), (3, 6.31585874), (5, 5.98746664)])
@pytest.mark.slow
def test_firth_lets_a_cluster_of_near_copies_go(seed, least):
    """`least` is the best of 60 random starts of SciPy's BFGS."""
    X, y = split_by_a_number(seed)
    X, y = [[x + shift, *levels] for shift in (-0.01, 0, 0.01) for x, *levels in X], y * 3
    assert loss(fit(X, y, firth=True).params, X, y, firth=True) == close(least, abs=1e-7)


@pytest.mark.slow
def test_firth_searches_around_a_minimum_that_was_never_the_best():
    X, y = split_by_a_number(70)
    rng = random.Random(70)
    for _ in y:  # The weights that show it come later in this stream.
        rng.choice([1, 5, 50])
    weights = [10 ** rng.uniform(-1, 3) for _ in y]
    model = fit(X, y, weights=weights, firth=True)
    assert loss(model.params, X, y, weights=weights, firth=True) == close(7.058988, abs=1e-6)


def test_firth_is_unmoved_by_an_offset_that_a_slope_can_cancel():
    X, y = split_by_a_number(60)
    expected = fit(X, y, firth=True).params
    expected[1] -= 900
    assert fit(X, y, offset=[900 * row[0] for row in X], firth=True).params == close(expected, 1e-9)


@pytest.mark.parametrize("size", [6, 20, 34, 38, 45, 900])
def test_firth_fits_each_row_of_a_saturated_model_whatever_the_offset(size):
    """Every leverage is 1, so each row has the adjusted odds 3 or 1/3."""
    X, y = [[-0.6, 1, -1], [-3.45, 1.73, 1], [0, 2, -1], [0, 1, -7]], [0, 0, 1, 0]
    for offset in [size, 0, 0, 0], [size, size, size, 0]:
        model = fit(X, y, offset=offset, firth=True)
        assert model.predict_proba(X, offset=offset) == close([0.25, 0.25, 0.75, 0.25], 1e-9)


def test_firths_profile_steps_back_from_where_the_determinant_underflows():
    X, y, offset = [[-4], [-2], [-1], [-2], [2]], [0, 0, 0, 1, 0], [0, 30, 30, 0, 30]
    model = fit(X, y, offset=offset, firth=True)

    def objective(intercept, slope):
        z = [known + intercept + slope * x for (x,), known in zip(X, offset)]
        rows = [(x, 1 / (2 + 2 * math.cosh(t))) for (x,), t in zip(X, z)]
        determinant = sum(s * t * (a - b) ** 2 for (a, s), (b, t) in combinations(rows, 2))
        losses = [math.log1p(math.exp(-t if label else t)) for t, label in zip(z, y)]
        return sum(losses) - math.log(determinant) / 2

    def rise(along):
        """Above the minimum, at the lowest point of a line, found on ever finer grids."""
        best = 0.0
        for spacing in (0.5, 5e-3, 5e-5):
            best = min((best + k * spacing for k in range(-140, 141)), key=along)
        return along(best) - objective(*model.params)

    intercepts, slopes = model.intervals(method="profile")
    rises = [rise(lambda slope, limit=limit: objective(limit, slope)) for limit in intercepts]
    rises += [rise(lambda first, limit=limit: objective(first, limit)) for limit in slopes]
    assert rises == close([NormalDist().inv_cdf(0.975) ** 2 / 2] * 4, 1e-8)
    assert all(low < value < high for (low, high), value in zip((intercepts, slopes), model.params))


@pytest.mark.parametrize("seed", [9, 124, 377, 383])
def test_firth_follows_heavy_weights_far_out(seed):
    problem = {key: value for key, value in nasty(seed).items() if key not in ("l1", "l2")}
    model, steps = iterates(**problem, firth=True)
    assert steps[-1].loss == close(min(step.loss for step in steps), 1e-10)
    assert all(map(math.isfinite, model.stderr))


@pytest.mark.parametrize("offset", [700, -700, 1e6])
def test_firth_starts_where_the_offsets_are_cancelled(offset):
    """One success has the adjusted odds (1 + ½) / ½."""
    model = fit([[1]], [1], offset=[offset], intercept=False, firth=True)
    assert model.params == close([math.log(3) - offset])


def test_firth_keeps_its_answer_when_the_plain_fit_overflows():
    X = [[0, 0.7], [4, 8], [3, -1], [-5, 0], [3, -0.8]]
    y, options = [1, 1, 0, 0, 1], {"intercept": False, "offset": [-10, 0, 30, 0, 0]}
    first, second = fit(X, y, firth=True, **options).params
    tiny = fit([[a * 1e-300, b] for a, b in X], y, firth=True, **options)
    assert tiny.params == close([first * 1e300, second], 1e-9)


def test_a_profile_that_overflows_is_an_input_error():
    model = fit([[3e-300]], [0], intercept=False, firth=True, weights=1e-90)
    with pytest.raises(InputError, match="too large"):
        model.intervals(method="profile")


def test_firth_says_when_it_cannot_start():
    with pytest.raises(ConvergenceError, match="flat.*offsets") as caught:
        fit([[], []], [1, 0], offset=[1e6, -1e6], firth=True)
    assert not caught.value.options


@pytest.mark.parametrize(
    "options, reason",
    [
        ({"firth": True, "l2": 1}, "firth does not combine"),
        ({"firth": True, "l1": 1}, "firth does not combine"),
        ({"solver": "gd", "l1": 1}, "neither l1"),
        ({"solver": "gd", "firth": True}, "neither l1"),
        ({"learning_rate": 0.1}, "needs solver='gd'"),
        ({"solver": "gd", "learning_rate": 0}, "learning_rate must be between"),
        ({"solver": "lbfgs"}, "solver must be"),
        ({"firth": "yes"}, "firth must be"),
        ({"intercept": "no"}, "intercept must be"),
        ({"start": [0, 0]}, "start has length 2"),
        ({"start": [0, 0, 0, 1e300]}, "start is so large"),
        ({"on_step": []}, "on_step must be a function"),
        ({"max_iter": -1}, "max_iter must be"),
        ({"max_iter": 2.5}, "max_iter must be"),
    ],
)
def test_options_that_do_not_combine_are_refused(options, reason):
    with pytest.raises(InputError, match=reason):
        fit(*ordinary(), **options)


def test_selftest_passes_and_can_fail(monkeypatch):
    assert purelr.selftest().startswith("All ")
    monkeypatch.setattr("purelr.maths.logistic.log1p", lambda x: math.log(1 + x))
    with pytest.raises(purelr.PurelrError, match="wrongly here: logloss$"):
        purelr.selftest()
