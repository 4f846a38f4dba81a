"""Weights, clusters, effects, penalties and tables, against R. tests/analysis.R has its side."""

import copy
import csv
import io
import json
import math
import pickle
from xml.etree import ElementTree

import pytest
from problems import close, ordinary, stored

import purelr
from purelr import (
    Feature,
    InputError,
    Metrics,
    Model,
    PurelrError,
    fit,
    fit_stream,
    fit_table,
    oracle,
)

R = stored("analysis_r.json")
DATA = R["data"]
RECORDS = [dict(zip(DATA, row)) for row in zip(*DATA.values())]
FORMULA = "y ~ race*age + log(income) + I(noise^2) + age:sqrt(income)"
PLAIN, WIDE = "y ~ race + age + noise", "y ~ race + age + income + noise"
WEIGHTED = {"weights": "w", "offset": "base"}
SMALL = [{**r, "y": r["y"] or int(r["race"] == "c"), "w": round(r["w"])} for r in RECORDS[:40]]
SAMPLED = fit_table(DATA, FORMULA, weight_kind="sampling", **WEIGHTED)


def column(rows, key):
    return [row[key] for row in rows]


def as_file(save, records):
    text = io.StringIO()
    csv.writer(text).writerows([records[0], *(record.values() for record in records)])
    return save(text.getvalue())


def reloaded(model, **options):
    return Model.from_dict(json.loads(json.dumps(model.to_dict(**options), allow_nan=False)))


def test_sampling_weights_get_the_sandwich_and_lose_the_likelihood():
    assert SAMPLED.params == close(R["params"], 1e-8)
    for model in (SAMPLED, reloaded(SAMPLED)):
        assert model.stderr == column(model.table(), "stderr") == close(R["sampling"], 1e-8)
        assert [math.sqrt(row[j]) for j, row in enumerate(model.covariance)] == close(
            model.stderr, 1e-9
        )
        assert (
            "150 rows with sampling weights" in model.summary() and "AIC 1" not in model.summary()
        )
        for figure in ("loglik", "deviance", "null_deviance", "aic", "bic"):
            with pytest.raises(PurelrError, match="sampling weights invalidate"):
                getattr(model, figure)
    metrics = SAMPLED.evaluate(DATA, "y")
    for call in (SAMPLED.tests, lambda: SAMPLED.table(method="profile"), metrics.hosmer_lemeshow):
        with pytest.raises(PurelrError, match="sampling weights invalidate"):
            call()


def test_the_scale_of_sampling_weights_and_merged_rows_make_no_difference():
    X, y = ordinary(1, 400, 2)
    X, weights, sites = [[a > 0, b > 0] for a, b in X], [1, 2] * 200, list(range(8)) * 50
    for options in ({"weight_kind": "sampling"}, {"clusters": sites}):
        merged, apart = (fit(X, y, weights=[w * k for w in weights], **options) for k in (1, 0.37))
        assert merged.stderr == close(apart.stderr, 1e-9)
    rows = list(zip(X, y, weights))
    streamed = fit_stream(lambda: rows, weight_kind="sampling")
    assert streamed.stderr == close(fit(X, y, weights=weights, weight_kind="sampling").stderr, 1e-9)


def test_robust_errors_on_weighted_labels_need_the_kind():
    X, y = [[0], [0], [1], [1]], [1, 0, 1, 0]
    with pytest.raises(InputError, match="weight_kind='sampling'"):
        fit(X, y, weights=[2, 6, 9, 3]).table(robust=True)
    counted = fit(X, y, weights=[2, 6, 9, 3], weight_kind="frequency").robust_stderr
    assert counted == close(
        fit([[0]] * 8 + [[1]] * 12, [1] * 2 + [0] * 6 + [1] * 9 + [0] * 3).robust_stderr
    )
    trials = fit_table(
        {"x": [0, 0, 1, 1], "k": [2, 0, 9, 0], "n": [2, 6, 9, 3]}, "k ~ x", trials="n"
    )
    assert trials.robust_stderr == close(counted)


def test_clustered_errors():
    model = fit_table(DATA, FORMULA, clusters="site", **WEIGHTED)
    assert model.stderr == reloaded(model).stderr == close(R["clustered"], 1e-8)
    assert "12 clusters" in model.summary() and "clustered errors" in model.summary()
    by_labels = fit_table(DATA, PLAIN, clusters=[f"site {k}" for k in DATA["site"]])
    assert by_labels.stderr == close(R["plain_clustered"], 1e-8)
    (_, high), z = (
        by_labels.predict_interval(RECORDS[:1])[0],
        by_labels.decision_function(RECORDS[:1])[0],
    )
    x = [1, *by_labels.encode(RECORDS[0])]
    variance = sum(a * v * b for a, row in zip(x, by_labels.covariance) for v, b in zip(row, x))
    assert purelr.logit(high) - z == close(1.959963984540054 * math.sqrt(variance), 1e-9)


def test_thousands_of_clusters_and_missing_ones(run, save):
    X, y = ordinary(1, 5200, 1)
    rows = [{"x": x, "y": label, "id": f"p{i}"} for i, ((x,), label) in enumerate(zip(X, y))]
    path = as_file(save, [{"x": 1, "y": 1, "id": "NA"}, *rows])
    result = json.loads(run("fit", path, "--target", "y", "--cluster", "id", "--json")[1])
    expected = [error * math.sqrt(5200 / 5199) for error in fit(X, y).robust_stderr]
    assert column(result["terms"], "stderr") == close(expected, 1e-9)
    assert (result["rows_dropped"], result["errors"]) == (1, "clustered")


def test_marginal_effects_through_interactions_and_transforms():
    rows = SAMPLED.marginal_effects()
    assert column(rows, "name") == ["race[b]", "race[c]", "age", "income", "noise"]
    assert column(rows, "estimate") == close(R["effects"], 1e-7)
    assert column(rows, "stderr") == close(R["effect_errors"], 1e-6)


def test_effects_are_the_same_from_a_table_or_from_its_columns():
    table = fit_table(DATA, PLAIN)
    X, names = (
        [table.encode(r) for r in RECORDS],
        [Feature("race", ["a", "b", "c"]), "age", "noise"],
    )
    for got, true in zip(
        fit(X, DATA["y"], names=names).marginal_effects(), table.marginal_effects()
    ):
        assert (got["name"], [got["estimate"], got["p"]]) == (
            true["name"],
            close([true["estimate"], true["p"]]),
        )
    assert fit(X, DATA["y"], l2=1).marginal_effects()[0]["stderr"] is None
    with pytest.raises(PurelrError, match="vertical at 0"):
        fit_table({"x": [0, 1, 4, 9], "y": [0, 1, 0, 1]}, "y ~ sqrt(x)").marginal_effects()


def test_a_contrast(run, save):
    for model in (SAMPLED, reloaded(SAMPLED)):
        row = model.contrast(*RECORDS[:2])
        assert [row["estimate"], row["stderr"]] == close(R["contrast"], 1e-8)
    assert SAMPLED.contrast(*RECORDS[:2], odds_ratios=True)["lower"] == close(
        math.exp(row["lower"])
    )
    plain = fit_table(DATA, PLAIN)
    command = "contrast", save(json.dumps(plain.to_dict())), "race=b, age=30, noise=1"
    result = json.loads(run(*command, "race=a", "--json")[1])
    assert [result["p"], result["odds_ratio"]["estimate"]] == close(
        [plain.p_values[1], plain.odds_ratios[1]]
    )
    assert (
        "odds ratio" in run(*command, "race=a")[1]
        and "Did you mean 'race'" in run(*command, "rase=a")[2]
    )


def test_cooks_distance(run, save, tmp_path):
    assert SAMPLED.cooks_distance() == close(R["cooks"], 1e-7)
    path, out = as_file(save, [{**RECORDS[0], "age": ""}, *RECORDS]), tmp_path / "rows.csv"
    options = "--formula", FORMULA, "--weights", "w", "--offset", "base", "--influence", out
    assert run("fit", path, *options)[0] == 0
    rows = list(csv.DictReader(out.read_text().splitlines()))
    assert rows[0]["row"] == "3" and list(map(float, column(rows, "cooks_distance"))) == close(
        R["cooks"], 1e-7
    )
    assert math.isnan(fit([[0], [0], [1]], [0, 1, 0.5]).cooks_distance()[2])


def test_calibration_by_quantile_and_its_test(run, save):
    model = fit_table(DATA, PLAIN)
    metrics = model.evaluate(DATA, "y")
    assert [mean for mean, _, _ in metrics.calibration(by="quantile")] == close(R["tenths"], 1e-8)
    test = metrics.hosmer_lemeshow()
    assert (test.statistic, test.df) == (close(R["hosmer_lemeshow"], 1e-8), 8)
    assert metrics.hosmer_lemeshow(held_out=True).df == 10
    saved = save(json.dumps(model.to_dict()), "model.json")
    result = json.loads(
        run("evaluate", saved, as_file(save, RECORDS), "--json", "--by", "quantile")[1]
    )
    assert result["hosmer_lemeshow"]["p"] == close(test.p) and len(result["calibration"]) == 10
    assert (
        result["precision"] == result["tp"] / (result["tp"] + result["fp"]) == metrics.precision()
    )
    assert result["recall"] == result["tp"] / (result["tp"] + result["fn"]) == metrics.recall()


def test_a_whole_weight_calibrates_as_that_many_rows():
    z, y, counts = [k / 7 - 1 for k in range(20)], [0, 1, 1, 0, 1] * 4, [1, 7, 2, 3] * 5
    spread = [(a, b) for a, b, count in zip(z, y, counts) for _ in range(count)]
    repeated = Metrics(column(spread, 1), z=column(spread, 0)).hosmer_lemeshow()
    weighted = Metrics(y, z=z, weights=counts).hosmer_lemeshow()
    assert (weighted.statistic, weighted.df) == (close(repeated.statistic), repeated.df)
    for call in (
        Metrics([0, 1], z=[-1, -2]).hosmer_lemeshow,
        Metrics([0, 1], z=[-1, -2]).precision,
    ):
        with pytest.raises(PurelrError, match="needs"):
            call()


@pytest.mark.slow
def test_firth_defaults_to_the_penalised_likelihood(run, save, tmp_path):
    model = fit_table(SMALL, "y ~ race + noise", firth=True, **WEIGHTED)
    for shown in (model, reloaded(model), pickle.loads(pickle.dumps(model))):
        for key in ("p", "lower", "upper"):
            assert column(shown.table(), key) == close(R["firth"][key], 1e-6)
        assert (
            shown.p_values == column(model.table(), "p") and "penalised profile" in shown.summary()
        )
    wald = model.table(method="wald")[2]
    assert wald["z"] == wald["estimate"] / wald["stderr"]
    options = (
        "--formula",
        "y ~ race + noise",
        "--weights",
        "w",
        "--offset",
        "base",
        "--firth",
        "--json",
    )
    result = json.loads(run("fit", as_file(save, SMALL), *options)[1])
    assert result["method"] == "profile" and column(result["terms"], "p") == close(
        R["firth"]["p"], 1e-6
    )


@pytest.mark.parametrize(
    "options", [["--robust"], ["--intervals", "profile", "--level", 0.9], ["--cluster", "site"], []]
)
def test_p_and_the_limits_agree_and_a_saved_model_keeps_them(options, run, save, tmp_path):
    command = "fit", as_file(save, RECORDS), "--formula", PLAIN, *options
    shown = json.loads(run(*command, "--json", "--save", tmp_path / "model.json")[1])
    model = Model.from_dict(json.loads((tmp_path / "model.json").read_text()))
    assert model.table() == reloaded(model).table() == shown["terms"]
    row = shown["terms"][2]  # At the level of its own p, one limit is 0.
    again = json.loads(run(*command, "--json", "--level", 1 - row["p"])[1])["terms"][2]
    assert min(abs(again["lower"]), abs(again["upper"])) < 1e-8


@pytest.mark.parametrize("kind", ["l1", "l2"])
def test_cross_validation_matches_glmnet_on_the_same_folds(kind):
    model = fit_table(DATA, WIDE, folds="fold", **{kind: "cv"}, **WEIGHTED)
    curve, true = model.cross_validation, R[kind]
    assert curve.losses == close(true["losses"][: len(curve.losses)], 1e-6)
    assert curve.errors == close(true["errors"][: len(curve.losses)], 1e-6)
    assert getattr(model, kind) == curve.chosen == close(true["chosen"], 1e-9)
    assert model.params == close(true["params"], 1e-6)
    again = reloaded(model)
    assert (
        again.cross_validation.losses == curve.losses and again.summary().count("standardised") == 1
    )


def test_standardising_frees_a_penalty_from_units():
    table = fit_table(DATA, WIDE)
    X, y = [table.encode(record) for record in RECORDS], DATA["y"]
    model = fit(X, y, l1=2, l2=4, standardize=True, intercept=False)
    assert model.params == close(R["no_intercept"], 1e-6)
    steps, in_cents = [], [[*x[:3], 100 * x[3] + 1e9, x[4]] for x in X]
    dollars = fit(X, y, l1=6, standardize=True)
    cents = fit(
        in_cents,
        y,
        l1=6,
        standardize=True,
        start=dollars.params[:1] + [0] * 5,
        on_step=steps.append,
    )
    assert cents.predict_proba(in_cents) == close(dollars.predict_proba(X), 1e-9)
    assert 0 in dollars.coef and steps[-1].params == close(cents.params)
    assert "raw columns" in fit(X, y, l1=6).summary() and "standardised" in dollars.summary()
    assert fit(X, y, standardize=True).params == fit(X, y).params


def test_the_bound_holds_after_standardising():
    """These columns' standard deviations are 2 and 1/4, so the oracle can prove the problem."""
    X = [[2000 + 2 * a, b / 4] for a in (-1, 1) for b in (-1, 1)]
    model = fit(X, [0.1, 0.5, 0.4, 0.8], l2=0.5, standardize=True)
    first, a, b = (
        low
        for low, _ in oracle.certify(
            [[a / 2, 4 * b] for a, b in X], [0.1, 0.5, 0.4, 0.8], l2=0.5
        ).bounds
    )
    for got, bound, true in zip(model.params, model.error_bound, (first, a / 2, 4 * b)):
        assert abs(type(true)(got) - true) <= bound < 1e-11 * abs(got)


def test_folds_are_seeded_and_stratified(run, save, tmp_path):
    one, same, other = (
        fit_table(DATA, WIDE, l1="cv", seed=seed).cross_validation for seed in (0, 0, 1)
    )
    assert one.losses == same.losses != other.losses
    events = [sum(y for y, fold in zip(DATA["y"], one.folds) if fold == k) for k in range(5)]
    assert max(events) - min(events) <= 1
    options = (
        "--formula",
        WIDE,
        "--l1",
        "cv",
        "--json",
        "--report",
        tmp_path / "page.html",
        "--effects",
    )
    result = json.loads(run("fit", as_file(save, RECORDS), *options)[1])
    assert (result["l1"], result["standardized"]) == (one.chosen, True)
    assert "held-out logloss" in (tmp_path / "page.html").read_text("utf-8")
    raw = fit_table(DATA, WIDE, l1="cv", standardize=False)
    assert raw.params == fit_table(DATA, WIDE, l1=raw.l1).params


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"l1": "cv", "l2": "cv"}, "only one of"),
        ({"l1": "cv", "firth": True}, "does not combine"),
        ({"folds": 3}, "folds needs"),
        ({"l1": "cv", "folds": [0] * 150}, "two groups"),
        ({"l1": "cv", "folds": DATA["y"]}, "every row of a class"),
        ({"weight_kind": "sampling"}, "needs weights"),
        ({"weights": "w", "weight_kind": "survey"}, "must be 'frequency' or"),
        ({"weights": "w", "weight_kind": "sampling", "firth": True}, "on whose scale"),
        ({"clusters": "site", "l2": 1}, "do not combine with a penalty"),
        ({"clusters": [None, *DATA["site"][1:]]}, "row 0 of clusters is missing"),
        ({"clusters": "age"}, "names the clusters"),
    ],
)
def test_an_impossible_combination_is_an_error(options, cause):
    with pytest.raises(InputError, match=cause):
        fit_table(DATA, PLAIN, **options)


def test_an_odds_ratio_is_shown_only_with_its_own_limits(run, save):
    model = fit_table(DATA, PLAIN)
    log, rows = model.table()[1], model.table(odds_ratios=True)
    assert column(rows, "name")[:3] == ["(Intercept)", "race[a]", "race[b]"]
    assert (rows[1]["estimate"], rows[1]["p"], rows[2]["p"]) == (1, None, log["p"])
    ratio, lower, upper = (math.exp(log[key]) for key in ("estimate", "lower", "upper"))
    assert [rows[2][key] for key in ("estimate", "lower", "upper")] == close([ratio, lower, upper])
    cell = f"{ratio:.4g} ({lower:.4g} to {upper:.4g})"
    command = "fit", as_file(save, RECORDS), "--formula", PLAIN
    for options in ([], ["--odds-ratios"], ["--odds-ratios", "--format", "markdown"]):
        assert cell in run(*command, *options)[1]
    table = list(csv.DictReader(run(*command, "--odds-ratios", "--format", "csv")[1].splitlines()))
    assert [float(table[2][key]) for key in ("odds_ratio", "upper")] == close([ratio, upper])
    assert "1.0004" in Model.from_params([0, 0.0004]).summary(odds_ratios=True)


def test_names_stay_text_in_every_format():
    name = "=a|<b>$,*c*"
    model = fit([[1], [2], [3], [4]], [0, 1, 0, 1], names=[name])
    assert list(csv.reader(model.summary(format="csv").splitlines()))[2][0] == "'" + name
    assert "| =a\\|\\<b\\>\\$,\\*c\\* |" in model.summary(format="markdown")
    assert "<b>" not in model._repr_html_() + model.plot()._repr_html_()


def test_a_notebook_gets_tables_charts_and_reprs():
    model = fit_table(DATA, "y ~ age + noise", l2="cv")
    kinds = [chart.kind for chart in model.plot().charts]
    assert kinds == ["odds_ratios", "cross_validation", "data", "roc", "calibration"]
    for chart in [*map(model.plot, kinds), model.training_metrics().plot("roc")]:
        assert ElementTree.fromstring(chart._repr_svg_()).tag.endswith("svg")
    assert "<td>age</td>" in model._repr_html_()
    with pytest.raises(InputError, match="'odds_ratios', 'cross_validation'$"):
        reloaded(model).plot("roc")
    small = [[1], [2], [3], [4]], [0, 1, 0, 1]
    things = [model, model.plot(), model.plot("roc"), model.cross_validation, model.inference]
    things += [model.row_counts, model.centres, model.design, model.training_metrics()]
    things += [oracle.Judge(*small), oracle.check([0, 0], *small), fit(*small).tests()]
    assert [thing for thing in things if " at 0x" in repr(thing)] == []


def test_a_copy_keeps_its_methods_and_a_pickle_explains():
    model = fit_table(DATA, PLAIN)
    for twin in (copy.copy(model), copy.deepcopy(model)):
        twin.metadata["note"] = twin.params[0] = 0
        assert (
            twin.leverage() == model.leverage() and "note" not in model.metadata and model.params[0]
        )
    for method in ("tests", "residuals", "leverage", "cooks_distance", "marginal_effects"):
        with pytest.raises(PurelrError, match="need the training rows"):
            getattr(pickle.loads(pickle.dumps(model)), method)()


def test_an_error_that_the_clusters_leave_at_zero_is_withheld():
    model = fit_table(DATA, "y ~ race", clusters=DATA["race"])
    assert column(model.table(), "p") == [None] * 3 and "no error to measure" in model.summary()


def test_what_a_dropped_column_leaves_open_is_not_estimated(run, save):
    rows = [
        {**r, "old": r["age"] > 45} for r in RECORDS if not (r["age"] > 45 and r["race"] == "c")
    ]
    model = fit_table(rows, "y ~ old*race + noise", drop_dependent=True)
    assert column(model.marginal_effects(), "name") == ["noise"]
    young = {"old": False, "race": "c", "noise": 0}
    assert reloaded(model).contrast(young, {**young, "race": "a"})["p"] > 0
    with pytest.raises(PurelrError, match="leave open"):
        reloaded(model).contrast(young, {**young, "old": True})
    options = "--formula", "y ~ old*race + noise", "--drop-dependent", "--effects"
    assert "no effect is shown for old, race" in run("fit", as_file(save, rows), *options)[2]


def test_odds_are_not_shown_as_ratios():
    lines = fit_table(DATA, "y ~ race + age - 1").summary(odds_ratios=True).splitlines()[4:8]
    assert [" odds " in line for line in lines] == [True, True, True, False]


@pytest.mark.slow
def test_a_contrast_of_one_parameter_agrees_with_firths_table():
    model = reloaded(fit_table(SMALL, "y ~ race + noise", firth=True))
    row, own = model.contrast(*({"race": race, "noise": 1} for race in "ac")), model.table()[2]
    assert [row["p"], row["lower"], row["upper"]] == close([own["p"], -own["upper"], -own["lower"]])


@pytest.mark.parametrize("firth", [False, True])
def test_guessed_profiles_are_those_found_without_a_guess(firth, monkeypatch):
    rows = RECORDS * 2 + [
        {**record, "race": "d", "y": record["y"] or firth} for record in RECORDS[:6]
    ]
    guessed = fit_table(rows, PLAIN, firth=firth).table(method="profile")
    for module in (purelr.inference.profiles, purelr.inference.ratio_tests):
        monkeypatch.setattr(module, "propose_refit", lambda *_: None)
    monkeypatch.setattr(purelr.optimum, "propose_firth", lambda point: point)
    searched = fit_table(rows, PLAIN, firth=firth).table(method="profile")
    for key in ("estimate", "p", "lower", "upper"):
        assert column(guessed, key) == close(column(searched, key), 1e-7)


@pytest.mark.parametrize("kind", ["l1", "l2"])
def test_cross_validation_of_noise_and_of_separated_data(kind):
    X, y = ordinary(3, 60, 12)
    noise = fit(X, [0, 1] * 30, **{kind: "cv"})
    assert len(noise.cross_validation.losses) < 20 and max(map(abs, noise.coef)) < 0.2
    assert fit(X, [int(x[0] > 0) for x in X], **{kind: "cv"}).coef[0] > 1
    with pytest.raises(InputError, match="nothing to choose"):
        fit([[]] * 60, y, **{kind: "cv"})
    with pytest.raises(InputError, match="in memory"):
        fit_stream(lambda: zip(X, y), **{kind: "cv"})


@pytest.mark.parametrize(
    "options, cause",
    [
        (["--cluster", "site", "--tests"], "the likelihood does not hold"),
        (["--format", "csv", "--effects"], "only one table"),
        (["--l2", "some"], "is not a number"),
        (["--level", "1"], "--level must be"),
    ],
)
def test_the_command_refuses_what_does_not_combine(options, cause, run, save, capsys):
    try:
        status, _, error = run("fit", as_file(save, RECORDS), "--formula", PLAIN, *options)
    except SystemExit as stop:
        status, error = stop.code, capsys.readouterr().err
    assert status == 2 and cause in error


@pytest.mark.parametrize(
    "options", [{"l1": 9}, {"l2": 9}, {"l1": "cv"}, {"l2": 3, "intercept": False}]
)
def test_levels_are_standardised_as_their_columns_would_be(options):
    """The first model keeps its levels as codes, and merges rows. The second can do neither."""
    rows = [{"site": f"s{r['site'] % 7}", "old": r["age"] // 25, "y": r["y"]} for r in RECORDS * 3]
    coded = fit_table(rows, "y", standardize=True, **options)
    X = [[0.5 * x for x in coded.encode(row)] for row in rows]
    halved = {key: value / 2 if type(value) is int else value for key, value in options.items()}
    plain = fit(X, column(rows, "y"), weights=0.5, standardize=True, **halved)
    assert coded.predict_proba(rows) == close(plain.predict_proba(X), 1e-9)
