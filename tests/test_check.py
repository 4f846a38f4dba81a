"""Judging and diagnosing someone else's answer."""

import json
import math
import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import close, ordinary, stored

from purelr import InputError, fit, loss, oracle
from purelr.oracle.formats import BINARY32

CASES = {case["name"]: case["problem"] for case in stored("suite-v1.json")["cases"]}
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


@pytest.mark.slow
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
        (BEST, {"weights": [0] * 9 + [1] * 111}, "the weights were ignored"),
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
    options = CASES["near_copy_32_bits"]
    best = oracle.certify(**options).params
    oracle.assert_close(best, **options, digits=15)
    nudged = [b + 9e-10 * abs(b) for b in best]
    report = oracle.check(nudged, **options)
    assert report.digits > 9 and report.prediction_digits < 1
    with pytest.raises(AssertionError, match="some row's z has"):
        oracle.assert_close(nudged, **options)


@pytest.mark.parametrize("value", [math.nan, math.inf])
def test_a_parameter_that_is_not_finite_fails_an_assertion(value):
    with pytest.raises(AssertionError, match=f"(?i)parameter 1 is {value}"):
        oracle.assert_close([BEST[0], value, *BEST[2:]], X, Y)


def test_a_certificate_with_a_repeated_key_is_refused(run, save):
    text = json.dumps(oracle.certify([[1], [2], [3], [4]], [0, 1, 0, 1]).certificate)
    table = save("x,y\n1,0\n2,1\n3,0\n4,1\n")
    assert run("verify", save(text, "one.json"), table, "--target", "y")[0] == 0
    doubled = save('{"claims": {"kind": "separated"}, ' + text[1:], "two.json")
    status, _, error = run("verify", doubled, table, "--target", "y")
    assert status == 2 and "'claims' twice" in error


def test_an_answer_is_held_to_what_its_precision_allows():
    problem = CASES["unix_seconds"]
    rounded = fit([list(map(BINARY32.rounded, row)) for row in problem["X"]], problem["y"]).params
    judge = oracle.Judge(**problem, precision="binary32")
    report = judge.check(rounded)
    assert report.passed and report.attainable_digits < report.digits == close(2.4, abs=0.1)
    assert not oracle.check(rounded, **problem).passed
    assert not judge.check(rounded, digits=4).passed
    with pytest.raises(AssertionError, match="labels are flipped"):
        judge.assert_close([-b for b in rounded])
    assert not oracle.check([b * 1.001 for b in BEST], X, Y, precision="binary32").passed


@given(st.integers(0, 10**6), st.sampled_from([{}, {"l2": 1}, {"l1": 1}]), st.integers(0, 4))
def test_rounding_the_data_costs_about_the_digits_that_are_said(seed, options, power):
    X, y = ordinary(seed, 40)
    X = [[a + 10**power, b, b + c / 5**power] for a, b, c in X]
    rounded = fit([list(map(BINARY32.rounded, row)) for row in X], y, **options).params
    report = oracle.check(rounded, X, y, precision="binary32", **options)
    assert report.passed and report.digits > report.attainable_digits - 0.5


def test_a_small_coefficient_needs_its_sign():
    problem = {"X": [[-1], [1]], "y": [0.5, 0.5 + 1e-13]}
    true = oracle.certify(**problem).params
    oracle.assert_close([1.01 * b for b in true], **problem)
    with pytest.raises(AssertionError, match="x0 is -2e-13, where the optimum has 2e-13"):
        oracle.assert_close([true[0], -true[1]], **problem)
    problem["y"][1] = 0.5 + 2**-53  # Rounding could give this one either sign.
    oracle.assert_close([0, -1e-16], **problem)


def test_a_lasso_needs_its_zeros():
    params = fit(X, Y, l1=8).params
    oracle.assert_close(params, X, Y, l1=8)
    report = oracle.check([b or 1e-300 for b in params], X, Y, l1=8)
    assert report.digits == 0 and report.diagnosis.endswith("where l1 makes it exactly 0")
    oracle.assert_close([0, 1e-17], [[1], [2], [3], [4]], [0, 1, 0, 1], l1=1)  # At the threshold.


@pytest.mark.parametrize("l1", [0, 2])
def test_any_of_many_optima_passes(l1):
    first, slope, *rest = fit(X, Y, l1=l1).params
    judge = oracle.Judge([[*x, x[0]] for x in X], Y, l1=l1)
    for share in (0, 0.25, 1):
        judge.assert_close([first, share * slope, *rest, (1 - share) * slope], digits=12)
    assert judge.check([first, 2 * slope, *rest, -slope]).passed == (l1 == 0)
    report = judge.check([-first, -slope, *(-b for b in rest), 0])
    assert report.digits == 0 and report.digits_by_parameter == [] and "flipped" in report.diagnosis


def test_other_figures_are_judged_if_they_are_given():
    weights = [0, *WEIGHTS[1:]]
    model, judge = fit(X, Y, weights=weights), oracle.Judge(X, Y, weights=weights)
    right = {
        "stderr": model.stderr,
        "loglik": model.loglik,
        "probabilities": model.predict_proba(X),
    }
    report = judge.check(model.params, **right)
    assert report.passed and min(report.other_digits[name] for name in right) > 13
    for name, wrong, words in [
        ("stderr", [*model.stderr[:3], math.nan], "the stderr of x2 has 0.0"),
        ("loglik", model.loglik * 1.00001, "the log-likelihood has 5.0"),
        ("probabilities", [round(p, 5) for p in right["probabilities"]], "'s probability has"),
    ]:
        with pytest.raises(AssertionError, match=words):
            judge.assert_close(model.params, **{**right, name: wrong})
    with pytest.raises(InputError, match="no true stderr"):
        oracle.check(BEST, X, Y, l2=1, stderr=model.stderr)


def test_the_check_command_takes_other_figures_and_dependent_columns(run, save):
    table = [save("a,b,y\n1,1,0\n2,2,1\n3,3,0\n4,4,1\n"), "--target", "y", "--params"]
    model = fit([[1], [2], [3], [4]], [0, 1, 0, 1])
    answer = {"params": [*model.params, 0], "loglik": model.loglik}
    status, text, _ = run("check", *table, save(json.dumps(answer), "answer.json"))
    assert status == 0 and "No optimum is unique" in text and "loglik: 1" in text
    status, text, _ = run("check", *table, "nan,0,0", "--json")
    assert status == 1 and json.loads(text)["faults"] == ["parameter 0 is NaN"]
