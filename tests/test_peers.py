"""Real runs of other tools: the table of options in docs/oracle.md, and the adapter.

Each test is skipped where its tool is absent, unless PURELR_PEERS is set.
"""

import json
import subprocess
import sys

import pytest
from problems import REQUIRED, ROOT, close, ordinary, peer, program

from purelr import fit, oracle
from purelr.estimator import LogisticRegression

pytestmark = pytest.mark.filterwarnings("ignore")
RAW, Y = ordinary(1, 120)
X, WEIGHTS = [[3 * a + 2, b / 2, c - 1] for a, b, c in RAW], [1, 3, 2] * 40
L1, L2 = 1.5, 2.5
S, R = L1 + L2, L1 / (L1 + L2)


def scikit_learn(weights=None, **options):
    model = peer("sklearn.linear_model").LogisticRegression(**options).fit(X, Y, weights)
    return [*model.intercept_, *model.coef_[0]]


def glmnet(options):
    code = f"""
        if (!(requireNamespace("glmnet") && requireNamespace("jsonlite"))) quit(status = 9)
        d <- jsonlite::fromJSON(file("stdin"))
        f <- glmnet::glmnet(d$X, d$y, family = "binomial", weights = d$w, {options})
        cat(format(as.numeric(coef(f)), digits = 17))"""
    given = json.dumps({"X": X, "y": Y, "w": WEIGHTS})
    result = subprocess.run(
        [program("Rscript"), "-e", code], input=given, capture_output=True, text=True
    )
    if result.returncode == 9 and not REQUIRED:
        pytest.skip("glmnet is not installed")
    return list(map(float, result.stdout.split()))


def require_same_objective(params):
    oracle.assert_close(params, X, Y, weights=WEIGHTS, l1=L1, l2=L2, digits=5)


def test_scikit_learns_options():
    require_same_objective(
        scikit_learn(
            WEIGHTS, alpha=S, l1_ratio=R, solver="saga", tol=1e-12, max_iter=10**5, random_state=0
        )
    )


@pytest.mark.slow
def test_glmnets_options():
    require_same_objective(
        glmnet(f"lambda = {S / sum(WEIGHTS)}, alpha = {R}, standardize = FALSE, thresh = 1e-16")
    )


def test_glums_options():
    model = peer("glum").GeneralizedLinearRegressor(
        family="binomial", alpha=S / sum(WEIGHTS), l1_ratio=R, gradient_tol=1e-10
    )
    model.fit(peer("numpy").array(X), Y, WEIGHTS)
    require_same_objective([model.intercept_, *model.coef_])


def test_statsmodels_options():
    sm, np = peer("statsmodels.api"), peer("numpy")
    model = sm.GLM(Y, sm.add_constant(X), sm.families.Binomial(), var_weights=WEIGHTS)
    alpha = np.array([0] + [S / len(Y)] * 3)
    require_same_objective(
        model.fit_regularized(alpha=alpha, L1_wt=R, maxiter=1000, cnvrg_tol=1e-12).params
    )


def test_default_scikit_learn_is_diagnosed():
    penalty = "an unrequested penalty of l2=1 was applied (scikit-learn's default, C=1)"
    assert oracle.check(scikit_learn(), X, Y).diagnosis == penalty
    diagnosis = oracle.check(scikit_learn(solver="liblinear"), X, Y).diagnosis
    assert diagnosis == penalty + "; and the intercept was penalised"


@pytest.mark.slow
def test_default_glmnet_is_diagnosed():
    report = oracle.check(glmnet(f"lambda = {L1 / sum(WEIGHTS)}"), X, Y, weights=WEIGHTS, l1=L1)
    assert report.diagnosis == "the penalty was put on standardised columns"


def test_statsmodels_without_a_constant_is_diagnosed():
    params = peer("statsmodels.api").Logit(Y, X).fit(disp=0).params
    assert oracle.check(params, X, Y).diagnosis.startswith("the intercept is missing")


@pytest.mark.parametrize(
    "adapter, module, cases",
    [
        ("with_sklearn.py", "sklearn", "counts,ridge_with_proportions,elastic_with_weights"),
        ("with_statsmodels.py", "statsmodels", "plain_with_all,ridge,elastic_with_offset"),
        ("with_liblinear.py", "liblinear", "ridge_with_zero_weights,lasso_with_no_intercept"),
        ("glm.R", None, "plain_with_all,proportions,copied_column"),
        ("glm.R --glmnet", None, "counts,ridge_with_offset,elastic_with_all"),
        ("newton.js", None, "counts,ridge_with_all"),
    ],
)
@pytest.mark.slow
def test_the_conformance_adapters(adapter, module, cases, run):
    name, *options = adapter.split()
    if name == "glm.R":
        glmnet("lambda = 1")  # Skips where R lacks its packages.
    if module:
        peer(module)
    runner = {"py": sys.executable, "R": "Rscript", "js": "node"}[name.split(".")[1]]
    command = [program(runner), ROOT / "examples" / "adapters" / name, *options, "--tight"]
    text = run("conform", "--batch", "--case", cases, "--", *command)[1]
    assert "fail 0, unsupported 0" in text, text


@pytest.mark.parametrize("scoring", [None, "roc_auc", "neg_log_loss"])
def test_the_estimator_inside_scikit_learn(scoring):
    selection, pipeline = peer("sklearn.model_selection"), peer("sklearn.pipeline")
    theirs = peer("sklearn.linear_model").LogisticRegression(
        alpha=2, solver="newton-cholesky", tol=1e-12
    )
    y, scaler = ["ab"[label] for label in Y], peer("sklearn.preprocessing").StandardScaler()
    ours = pipeline.Pipeline([("scale", scaler), ("model", LogisticRegression(l2=2))])
    expected = selection.cross_val_score(
        pipeline.make_pipeline(scaler, theirs), X, y, scoring=scoring
    )
    assert list(selection.cross_val_score(ours, X, y, scoring=scoring)) == close(
        list(expected), 1e-9
    )
    grid = {"model__l2": [2, 1e6], "model__max_iter": peer("numpy").array([50])}
    search = selection.GridSearchCV(ours, grid, scoring=scoring, error_score="raise").fit(X, y)
    assert search.cv_results_["mean_test_score"][0] == close(expected.mean(), 1e-9)
    assert search.predict_proba(X).shape == (120, 2)


UNMET = {"check_dtype_object": "a cell that is no number is an InputError, and so not a TypeError"}


def test_the_estimator_contract():
    checks = peer("sklearn.utils.estimator_checks")
    results = checks.check_estimator(LogisticRegression(l2=1), on_fail=None)
    assert [r["check_name"] for r in results if r["status"] == "failed"] == list(UNMET)
    assert len(results) > 50


def test_weights_are_routed_and_never_dropped():
    sklearn, np = peer("sklearn"), peer("numpy")
    search, weights = peer("sklearn.model_selection").cross_validate, np.array(WEIGHTS)
    pipeline = peer("sklearn.pipeline").make_pipeline
    with sklearn.config_context(enable_metadata_routing=True):
        with pytest.raises(ValueError, match="sample_weight"):
            pipeline(LogisticRegression()).fit(X, Y, sample_weight=weights)
        asking = LogisticRegression().set_fit_request(sample_weight=True)
        fitted = pipeline(sklearn.clone(asking)).fit(X, Y, sample_weight=weights)
        assert list(fitted[-1].coef_[0]) == fit(X, Y, weights=WEIGHTS).coef
        theirs = peer("sklearn.linear_model").LogisticRegression(alpha=0, solver="newton-cholesky")
        scores = [
            search(
                model.set_fit_request(sample_weight=True).set_score_request(sample_weight=True),
                *(X, Y),
                params={"sample_weight": weights},
            )["test_score"]
            for model in (asking, theirs)
        ]
    assert list(scores[0]) == close(list(scores[1]))


@pytest.mark.parametrize("class_weight", ["balanced", {"Yes": 3}])
def test_class_weights_names_and_sparse_input(class_weight):
    frame, y = peer("pandas").DataFrame(X, columns=list("abc")), [["no", "Yes"][t] for t in Y]
    options = {"alpha": 2, "solver": "newton-cholesky", "tol": 1e-13, "class_weight": class_weight}
    theirs = peer("sklearn.linear_model").LogisticRegression(**options).fit(frame, y, WEIGHTS)
    ours = LogisticRegression(l2=2, class_weight=class_weight).fit(frame, y, WEIGHTS)
    assert (list(ours.classes_), list(ours.feature_names_in_)) == (
        list(theirs.classes_),
        list("abc"),
    )
    assert list(ours.coef_[0]) == close(list(theirs.coef_[0]), 1e-8)
    ours.fit(peer("scipy.sparse").csr_array(X), y, WEIGHTS)
    assert list(ours.coef_[0]) == close(list(theirs.coef_[0]), 1e-8)
    assert not hasattr(ours, "feature_names_in_")


def test_select_from_model_keeps_what_the_lasso_keeps():
    selector = peer("sklearn.feature_selection").SelectFromModel(LogisticRegression(l1=4))
    assert list(selector.fit(X, Y).get_support()) == [b != 0 for b in fit(X, Y, l1=4).coef]


def test_marginal_effects_match_statsmodels():
    sm = peer("statsmodels.api")
    theirs = sm.Logit(Y, sm.add_constant(X)).fit(disp=0, tol=1e-13).get_margeff()
    rows = fit(X, Y).marginal_effects()
    assert [row["estimate"] for row in rows] == close(list(theirs.margeff), 1e-8)
    assert [row["stderr"] for row in rows] == close(list(theirs.margeff_se), 1e-7)


def test_the_estimator_without_scikit_learn(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    y, estimator = ["ab"[label] for label in Y], LogisticRegression()
    with pytest.raises(ValueError, match="not fitted"):
        estimator.predict(X)
    with pytest.raises(ValueError, match="no parameter 'C'"):
        estimator.set_params(C=1)
    model = fit(X, y, weights=WEIGHTS, l2=3)
    assert estimator.set_params(l2=3).fit(X, y, WEIGHTS) is estimator
    assert (estimator.coef_, estimator.intercept_) == ([model.coef], [model.intercept])
    assert (estimator.classes_, estimator.predict(X)) == (["a", "b"], model.predict(X))
    assert estimator.decision_function(X) == model.decision_function(X)
    assert estimator.predict_proba(X)[0] == close(
        [1 - model.predict_proba(X)[0], model.predict_proba(X)[0]]
    )
    assert estimator.score(X, y) == sum(a == b for a, b in zip(model.predict(X), y)) / 120
    assert "l2=3" in repr(estimator)
