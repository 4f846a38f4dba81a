"""Standard errors, intervals, tests, diagnostics and metrics."""

import math

import pytest
from problems import arguments, close, flat, nasty, ordinary, stored

from purelr import Feature, InputError, Metrics, Model, PurelrError, fit, hessian, loss, sigmoid
from purelr.maths.vector import times

CUTOFF = 3.841458820694124  # χ² on one degree of freedom, at 95%.
CASES = {case["name"]: arguments(case) for case in stored("cases.json")}
DOSES = {
    "X": [[-2], [-1], [0], [1], [2], [3.5]],
    "y": [0, 0.25, 0.5, 0.4, 1, 0.875],
    "weights": [3, 4, 2, 5, 1, 8],
    "offset": [0.1, 0, -0.2, 0.3, 0, 0.5],
}


def test_covariance_inverts_the_hessian():
    X, y = ordinary()
    model = fit(X, y)
    product = [times(hessian(model.params, X, y), row) for row in model.covariance]
    assert flat(product) == close([float(j == k) for j in range(4) for k in range(4)], abs=1e-13)


def test_wald_figures():
    model = fit([[0], [0], [1], [1]], [1, 0, 1, 0], weights=[100, 900, 900, 100])
    b, e = math.log(81), math.sqrt(2 / 100 + 2 / 900)
    assert (model.z_values[1], model.odds_ratios[1]) == close((b / e, 81))
    assert model.p_values[1] == close(math.erfc(b / e / math.sqrt(2)), 1e-11)
    assert 0 < model.p_values[1] < 1e-190
    assert model.intervals(0.9)[1] == close(
        (b - 1.6448536269514722 * e, b + 1.6448536269514722 * e)
    )
    assert model.aic == close(4 - 2 * model.loglik)
    assert model.bic == close(2 * math.log(2000) - 2 * model.loglik)


def test_figures_of_huge_coefficients_do_not_overflow():
    X, y = ordinary(columns=1)
    plain, tiny = fit(X, y), fit([[x / 1e200] for (x,) in X], y, positive=0)
    assert tiny.stderr[1] == close(plain.stderr[1] * 1e200)
    assert tiny.robust_stderr[1] == close(plain.robust_stderr[1] * 1e200)
    assert tiny.odds_ratios[1] in (0, math.inf)


def test_diagnostics_match_r():
    """From R 4.2.2's glm, residuals, hatvalues and predict."""
    model = fit(**DOSES)
    expected = {
        "deviance": [
            -0.82545515407647,
            0.35731020921495,
            0.717088690047662,
            -0.621658173857923,
            0.955941086923392,
            -0.125786886347021,
        ],
        "pearson": [
            -0.6006549656483,
            0.373864278362345,
            0.765747877091742,
            -0.622110278840825,
            0.761044943087582,
            -0.128058201127528,
        ],
        "response": [
            -0.10735177608198,
            0.0715713079313663,
            0.238073191854605,
            -0.138690974692517,
            0.366763735508202,
            -0.0142106436542943,
        ],
    }
    for kind, values in expected.items():
        assert model.residuals(kind) == close(values)
    assert model.leverage()[::2] == close(
        [0.318705863566183, 0.142230724547586, 0.0909603147051798]
    )
    assert (model.deviance, model.null_deviance) == close((2.63936757396443, 9.96777693004108))
    assert model.predict_interval([[-2]], 0.1, 0.9) == [
        close((0.0208372055419502, 0.404631150044189))
    ]


def test_diagnostics_keep_the_input_rows_in_place():
    model = fit(
        [[9], *DOSES["X"]],
        [1, *DOSES["y"]],
        weights=[0, *DOSES["weights"]],
        offset=[0, *DOSES["offset"]],
    )
    assert model.residuals() == [0, *fit(**DOSES).residuals()]
    assert model.leverage() == [0, *fit(**DOSES).leverage()]
    assert math.isnan(model.residuals("response")[0])
    with pytest.raises(InputError, match="kind must be"):
        model.residuals("working")


def test_the_null_model_keeps_the_offset_and_the_intercept_setting():
    case = CASES["null_offset_noint"]
    assert fit(**case).null_deviance == close(2 * loss([0, 0], **case))


def test_the_null_loglik_survives_a_flat_null_model():
    model = fit([[1], [1], [-1], [-1]], [0, 1, 0, 1], offset=[800, 800, -800, -800])
    assert model.null_loglik == close(-1600)


def test_robust_errors_count_each_trial_once():
    rows = [(x, o, int(k < y * w)) for x, y, w, o in zip(*DOSES.values()) for k in range(w)]
    X, offset, y = zip(*rows)
    model = fit(X, y, offset=offset)
    scores = [[p - t, (p - t) * x] for (x,), t, p in zip(X, y, model.predict_proba(X, offset))]
    pulls = [times(model.covariance, score) for score in scores]
    expected = [sum(pull[j] * pull[k] for pull in pulls) for j in range(2) for k in range(2)]
    assert flat(fit(**DOSES).robust_covariance) == close(expected)
    assert fit(**DOSES).robust_stderr == close([math.sqrt(v) for v in expected[::3]])
    width = model.intervals(robust=True)[1][1] - model.params[1]
    assert width == close(1.959963984540054 * math.sqrt(expected[3]))


@pytest.mark.parametrize(
    "name",
    [
        "hauck_donner",
        "near_sep_a",
        "overshoot_a",
        "far_point",
        "timestamp_a",
        "rare_events",
        "one_class_noint",
        "offset_a",
    ],
)
def test_profile_limits_are_where_the_deviance_has_risen_enough(name):
    case = CASES[name]
    model = fit(**case)
    limits = model.intervals(method="profile")
    assert all(low < b < high for b, (low, high) in zip(model.params, limits))
    for limit in limits[-1]:
        offset = [o + limit * x[-1] for x, o in zip(case["X"], case.get("offset", [0] * 99))]
        rest = fit(**{**case, "X": [x[:-1] for x in case["X"]], "offset": offset})
        assert 2 * (model.loglik - rest.loglik) == close(CUTOFF, 1e-8)


def least(function, low, high):
    for _ in range(70):
        a, b = low + 0.382 * (high - low), high - 0.382 * (high - low)
        low, high = (low, b) if function(a) < function(b) else (a, high)
    return function(low)


def test_firth_profiles_and_tests_use_the_penalised_objective():
    X, y = [[2001], [2002], [2003], [2004], [2005]], [0, 0, 1, 1, 1]
    model = fit(X, y, firth=True)

    def rise(slope):
        lowest = least(lambda z: loss([z - 2002.5 * slope, slope], X, y, firth=True), -9, 9)
        return 2 * (lowest - loss(model.params, X, y, firth=True))

    assert [rise(limit) for limit in model.intervals(method="profile")[1]] == close(
        [CUTOFF] * 2, 1e-8
    )
    assert model.test("x0").statistic == close(rise(0), 1e-9)


def test_a_firth_profile_refits_to_the_best_minimum():
    """The limit is from a grid over the intercept."""
    model = fit([[-2], [3], [-4], [-1], [0]], [0, 1, 0, 0, 0], firth=True)
    assert model.intervals(method="profile")[1][1] == close(2.56434, 1e-5)


def test_deviance_residuals_of_a_perfect_fit_vanish():
    assert fit([[0], [1]], [0.31, 0.62], weights=1000).residuals() == close([0, 0], abs=1e-13)


def test_a_profile_limit_past_the_floats_is_infinite():
    model = fit([[1e-295], [1e-295]], [0, 1], weights=[1e-9, 1e-3], intercept=False)
    ((low, high),) = model.intervals(method="profile")
    assert (low, high) == (close(-CUTOFF / 2 / 1e-3 / 1e-295, 1e-4), math.inf)


def test_likelihood_figures_that_floats_cannot_resolve_are_errors():
    with pytest.raises(PurelrError, match="too large for floats"):
        fit(*ordinary(), weights=1e15).tests()


@pytest.mark.slow
def test_a_refit_that_stalls_is_not_taken_for_a_profile_limit():
    model = fit(nasty(11)["X"], nasty(11)["y"])
    limits = model.intervals(method="profile")
    assert any(math.isnan(limit) for pair in limits for limit in pair)
    for value, error, pair in zip(model.params, model.stderr, limits):
        assert not any(abs(limit - value) < error / 2 for limit in pair)


def test_the_ratio_test_is_decisive_where_walds_is_not():
    model = fit(**CASES["hauck_donner"])
    assert model.p_values[1] > 0.05
    assert model.test("x0").statistic == close(model.null_deviance - model.deviance)
    assert model.test("x0").p == close(1.24e-12, 0.01)


def test_terms_levels_and_nested_models():
    X, y = ordinary(2)
    X = [[a + 50, b > 0.5, b < -0.5] for a, b, _ in X]
    large = fit(X, y, names=["age", Feature("group", ["a", "b", "c"])])
    small = fit([[2 * x[0] - 1] for x in X], y)
    age, group = large.tests()
    assert (age.term, age.df, group.term, group.df) == ("age", 1, "group", 2)
    assert group.statistic == close(small.deviance - large.deviance)
    nested = large.test_against(small)
    assert (nested.df, nested.statistic, nested.p) == close((2, group.statistic, group.p))
    assert large.test("group[b]", "group[c]").statistic == close(group.statistic)
    assert large.test("(Intercept)").statistic == close(
        fit(X, y, intercept=False).deviance - large.deviance, 1e-10
    )
    assert large.test_against(fit([[]] * 80, y, offset=[x[1] for x in X])).df == 3
    assert repr(group).startswith("RatioTest('group', df=2, statistic=")


def test_models_that_are_not_nested_are_refused():
    X, y = ordinary(3)
    large, first = fit([x[:2] for x in X], y), [x[:1] for x in X]
    for other, cause in [
        (fit([x[2:] for x in X], y), "cannot express x0"),
        (fit(first, y, offset=[x[2] for x in X]), "cannot express the offset"),
        (fit(first, y[::-1]), "same labels"),
        (large, "more parameters"),
        (fit(first, y, l2=1), "withheld"),
        (fit(first, y, firth=True), "withheld"),
        (Model.from_dict(large.to_dict()), "straight from fit"),
    ]:
        with pytest.raises(PurelrError, match=cause):
            large.test_against(other)


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda m: m.test("x9"), "name terms to test"),
        (lambda m: m.test(), "name terms to test"),
        (lambda m: m.intervals(95), "between 0 and 1"),
        (lambda m: m.intervals(1), "below 1"),
        (lambda m: m.intervals(method="exact"), "method must be"),
        (lambda m: m.intervals(method="profile", robust=True), "cannot be robust"),
        (lambda m: m.evaluate([[0, 0, 0]], [2]), "row 0 of y"),
    ],
)
def test_bad_requests(call, cause):
    with pytest.raises(InputError, match=cause):
        call(fit(*ordinary()))


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_a_penalty_withholds_what_it_invalidates(penalty):
    model = fit(*ordinary(), **{penalty: 1.5})
    for figure in ("stderr", "covariance", "z_values", "p_values", "aic", "bic", "robust_stderr"):
        with pytest.raises(PurelrError, match="withheld: a penalty"):
            getattr(model, figure)
    for method in (model.intervals, model.tests, model.leverage):
        with pytest.raises(PurelrError, match="withheld: a penalty"):
            method()
    assert model.table()[0]["stderr"] is None
    assert f"{penalty}=1.5" in model.summary() and "withheld" in model.summary()


def test_firth_withholds_aic_and_robust_errors():
    model = fit(*ordinary(), firth=True)
    assert "AIC and BIC are withheld: Firth" in model.summary()
    with pytest.raises(PurelrError, match="withheld: Firth"):
        model.intervals(robust=True)


def test_summary():
    model = fit([[0], [0], [1], [1]], ["ill", "well"] * 2, weights=[6, 2, 3, 9], names=["dose"])
    title, count, _, header, _, dose, _, *notes = model.summary().split("\n")
    assert "P('well')" in title and count.startswith("20 ")
    assert header.split()[:6] == ["estimate", "stderr", "z", "p", "lower", "upper"]
    assert dose.split() == [
        "dose",
        "2.19722",
        "1.05409",
        "2.08447",
        "0.0371174",
        "0.131241",
        "4.26321",
        "9",
        *["(1.14", "to", "71.04)"],
    ]
    for figure in (
        "95% limits are by Wald",
        "-11.246703",
        "22.493406",
        "27.525553",
        "26.493406",
        "28.48487",
    ):
        assert figure in " ".join(notes)
    assert f"Guaranteed digits: {model.guaranteed_digits}" in notes[-1]
    text = fit(**DOSES).summary(0.9, "profile", True)
    assert "p and the 90% limits are by the profile likelihood, which is not robust" in text


def test_metrics_match_scikit_learn():
    """From scikit-learn 1.10's `metrics` and `calibration_curve`."""
    y, z = [0, 1, 0, 1, 1, 0, 1, 0, 1, 1], [-2, -0.5, -0.5, 0.3, 0.3, 0.3, 1.2, 1.5, 2.5, -3]
    metrics = Metrics(y, z, [1, 2, 1, 3, 1, 1, 2, 1, 1, 0.5])
    assert [metrics.logloss(), metrics.brier(), metrics.auc(), metrics.mcfadden()] == close(
        [0.7001553191603085, 0.23859860705041008, 0.6052631578947368, -0.1521522064536709]
    )
    assert metrics.confusion(0.6) == {"tn": 3, "fp": 1, "fn": 6.5, "tp": 3}
    assert metrics.accuracy(0.6) == close(4 / 9)
    false, true = zip(*metrics.roc())
    assert false == (0, 0, 0.25, 0.25, 0.5, 0.75, 1, 1)
    assert true == close([k / 19 for k in (0, 2, 2, 6, 14, 18, 18, 19)])
    predicted, observed, counts = zip(*Metrics(y, z).calibration(4))
    assert predicted == close(
        [0.08331439759984216, 0.3775406687981454, 0.574442516811659, 0.8367470265571392]
    )
    assert (observed, counts) == (close([1 / 2, 1 / 2, 2 / 3, 2 / 3]), (2, 2, 3, 3))


def test_metrics_do_not_clip():
    metrics = Metrics([0, 1, 1], [800, 900, -800])
    assert (metrics.logloss(), metrics.auc()) == (close(1600 / 3), 0.5)
    assert metrics.calibration() == [(0, 1, 1), (1, 0.5, 2)]
    assert Metrics([1], [0]).confusion()["fn"] == 1


def test_evaluate_agrees_with_the_fit():
    model = fit(**DOSES)
    assert model.evaluate(**DOSES).logloss() == close(-model.loglik / 23)
    X, y = ordinary()
    model = fit(X, ["ab"[label] for label in y])
    assert model.evaluate(X, ["ab"[label] for label in y]).mcfadden() == close(
        1 - model.loglik / model.null_loglik
    )
    assert model.evaluate(X[:1], ["a"]).brier() == close(
        sigmoid(model.decision_function(X)[0]) ** 2
    )
    with pytest.raises(InputError, match="row 1 of y, 'c', is not in"):
        model.evaluate(X[:2], ["a", "c"])


def test_metrics_that_are_undefined():
    for figure in (Metrics.auc, Metrics.mcfadden):
        with pytest.raises(PurelrError, match="both classes"):
            figure(Metrics([1, 1], z=[0, 1]))
    with pytest.raises(InputError, match="no rows"):
        Metrics([], [])
    with pytest.raises(InputError, match="say which class is positive"):
        Metrics(["no", "no"], [-5, -5])
    assert Metrics(["no", "no"], [-5, -5], positive="yes").accuracy() == 1
    with pytest.raises(InputError, match="threshold must be between"):
        Metrics([1], [0]).confusion(2)
    with pytest.raises(InputError, match="bins"):
        Metrics([1], [0]).calibration(0)
