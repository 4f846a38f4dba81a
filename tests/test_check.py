"""Judging and diagnosing someone else's answer."""

import json
import math
import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import close, ordinary

from purelr import InputError, fit, loss, oracle

RAW, Y = ordinary(1, 120)
X = [[3 * a + 2, b / 2, c - 1] for a, b, c in RAW]
BEST = oracle.certify(X, Y).params
WEIGHTS, OFFSET = [1, 3, 2] * 40, [0.5, -1] * 60
MEANS, SPREADS = ([f(column) for column in zip(*X)] for f in (statistics.fmean, statistics.pstdev))
STANDARD = [[(v - m) / s for v, m, s in zip(x, MEANS, SPREADS)] for x in X]


def unstandardised(params):
    slopes = [b / s for b, s in zip(params[1:], SPREADS)]
    return [params[0] - sum(b * m for b, m in zip(slopes, MEANS)), *slopes]


def test_digits_and_excess_loss():
    answer = [BEST[0], BEST[1] * (1 + 1e-3), BEST[2] * (1 - 1e-7), -BEST[3]]
    report = oracle.check(answer, X, Y)
    assert report.digits_by_parameter == close([16, 3, 7, 0], abs=0.1)
    assert report.digits == 0
    assert report.excess_loss == close(loss(answer, X, Y) - loss(BEST, X, Y))
    assert 0 < oracle.check(BEST, X, Y).excess_loss < 1e-28


def test_a_true_zero_is_judged_by_what_it_would_move():
    assert oracle.check([0, 1e-9], [[10], [10], [-10], [-10]], [0, 1, 0, 1]).digits == close(6)


@given(st.integers(0, 10**6), st.sampled_from([{}, {"l2": 1}, {"l1": 2}, {"intercept": False}]))
def test_a_right_answer_gets_no_diagnosis(seed, options):
    X, y = ordinary(seed, 40)
    assert oracle.check(fit(X, y, **options).params, X, y, **options).diagnosis is None


@pytest.mark.parametrize(
    "answer, options, diagnosis",
    [
        ([-b for b in BEST], {}, "the labels are flipped: this models the other class"),
        (
            fit(X, Y, l2=1).params,
            {},
            "an unrequested penalty of l2=1 was applied (scikit-learn's default, C=1)",
        ),
        (fit(X, Y, l2=0.037).params, {}, "an unrequested penalty of l2=0.037 was applied"),
        (fit(X, Y, l1=2.5).params, {}, "an unrequested penalty of l1=2.5 was applied"),
        (
            fit(X, Y, l1=0.5, l2=3).params,
            {},
            "an unrequested penalty of l2=3 and l1=0.5 was applied",
        ),
        (
            fit(X, Y, l2=4).params,
            {"l2": 2},
            "the penalty is scaled differently: l2=4, 2 times the request",
        ),
        (
            fit(X, Y, l2=12).params,
            {"l2": 0.1},
            "the penalty is scaled differently: l2=12, 120 times the request, as for a mean loss",
        ),
        (BEST, {"l2": 2}, "the penalty was ignored"),
        (
            fit([[1, *x] for x in X], Y, l2=2, intercept=False).params,
            {"l2": 2},
            "the intercept was penalised",
        ),
        (
            fit(X, Y, intercept=False).params,
            {},
            "the intercept is missing: it was fitted without one",
        ),
        (
            [0, *fit(X, Y, intercept=False).params],
            {},
            "the intercept is missing: it was fitted without one",
        ),
        (BEST[1:], {}, "the intercept is missing from the list"),
        (BEST[1:] + BEST[:1], {}, "the intercept is misplaced: it is last, not first"),
        (BEST, {"intercept": False}, "an intercept was fitted, though none was asked for"),
        (fit(STANDARD, Y).params, {}, "these are the coefficients of standardised columns"),
        (
            unstandardised(fit(STANDARD, Y, l1=2).params),
            {"l1": 2},
            "the penalty was put on standardised columns",
        ),
        (BEST, {"weights": WEIGHTS}, "the weights were ignored"),
        (BEST, {"offset": OFFSET}, "the offset was ignored"),
        (
            fit(X, Y, l2=5).params,
            {"offset": OFFSET},
            "the offset was ignored; and an unrequested penalty of l2=5 was applied",
        ),
    ],
)
def test_neighbouring_problems_are_named(answer, options, diagnosis):
    assert oracle.check(answer, X, Y, **options).diagnosis == diagnosis


def test_unfinished_answers_are_called_that():
    steps = []
    fit(X, Y, solver="gd", on_step=steps.append)
    for answer in [
        [0] * 4,
        [1e200] * 4,
        [round(b, 4) for b in BEST],
        *(step.params for step in steps[:9]),
    ]:
        assert oracle.check(answer, X, Y).diagnosis.startswith("unexplained")


def test_assert_close():
    assert oracle.assert_close(BEST, X, Y, digits=15) is None
    with pytest.raises(
        AssertionError, match=r"x1 has 5.0 correct digits, where 9 .* stopped early"
    ):
        oracle.assert_close([*BEST[:2], BEST[2] * 1.00001, BEST[3]], X, Y)
    slopes = fit(X, Y, intercept=False).params
    oracle.assert_close([0, *slopes], X, Y, intercept=False)
    with pytest.raises(AssertionError, match="the extra intercept has 0.0"):
        oracle.assert_close([5, *slopes], X, Y, intercept=False)
    with pytest.raises(InputError, match="params has length 2, where 4"):
        oracle.assert_close(BEST[:2], X, Y)


def test_parameters_with_nine_digits_fail_if_their_log_odds_are_wrong():
    (case,) = [case for case in oracle.suite()["cases"] if case["name"] == "near_copy_32_bits"]
    options = case["problem"]
    best = oracle.certify(**options).params
    oracle.assert_close(best, **options, digits=15)
    nudged = [b + 9e-10 * abs(b) for b in best]
    assert min(oracle.check(nudged, **options).digits_by_parameter) > 9
    with pytest.raises(AssertionError, match="some row's z has"):
        oracle.assert_close(nudged, **options)


@pytest.mark.parametrize("value", [math.nan, math.inf])
def test_a_parameter_that_is_not_finite_fails_an_assertion(value):
    with pytest.raises(AssertionError, match=f"parameter 1 is {value}"):
        oracle.assert_close([BEST[0], value, *BEST[2:]], X, Y)


def test_a_certificate_with_a_repeated_key_is_refused(run, save):
    text = json.dumps(oracle.certify([[1], [2], [3], [4]], [0, 1, 0, 1]).certificate)
    table = save("x,y\n1,0\n2,1\n3,0\n4,1\n")
    assert run("verify", save(text, "one.json"), table, "--target", "y")[0] == 0
    doubled = save('{"claims": {"kind": "separated"}, ' + text[1:], "two.json")
    status, _, error = run("verify", doubled, table, "--target", "y")
    assert status == 2 and "'claims' twice" in error
