"""Any table gives one model and one set of predictions, and nothing is misread."""

import csv
import datetime
import io
import json
import math
import random
import shlex

import pytest
from containers import as_text, containers, files, np, pa, pd, pl, records
from hypothesis import given, settings
from hypothesis import strategies as st
from problems import close, peer

from purelr import (
    CollinearityError,
    Feature,
    InputError,
    Metrics,
    Model,
    fit,
    fit_stream,
    fit_table,
    logit,
)
from purelr.cli import main

DOSE = [1.5, 2.25, 2.5, 3.5, 4.25, 4.5, 5.5, 6.25, 6.5, 7.5, 8.25, 8.5]
AGE = [30, 41, 45, 52, 27, 33, 61, 38, 59, 35, 44, 36]
Y = [0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1]
THIRDS = [0, 1, 0, 1, 0, 0, 0, 1, 1, 1, 1, 0]  # In groups of four: rates of 1/2, 1/4 and 3/4.
LOG_3 = math.log(3)
needs_pandas = pytest.mark.skipif(pd is None, reason="pandas is not installed")


def by_fours(*values):
    return [value for value in values for _ in range(4)]


def estimates(run, *argv):
    return [term["estimate"] for term in json.loads(run("fit", *argv, "--json")[1])["terms"]]


def random_table(seed):
    rng = random.Random(seed)
    draws = {
        "x": lambda: round(rng.gauss(0, 3), 4),
        "size": lambda: rng.randint(1, 40),
        "colour": lambda: rng.choice(["red", "Green", "blue", "élan", "038", "38"]),
        "code": lambda: rng.choice([2, 10, 7]),
        "flag": lambda: rng.random() < 0.5,
        "y": lambda: rng.choice(["no", "Yes"]),
    }
    return {
        name: [None if rng.random() < 0.03 else draw() for _ in range(90)]
        for name, draw in draws.items()
    }


@pytest.mark.slow
@settings(max_examples=5)
@given(st.integers(0, 10**6))
def test_every_container_and_file_gives_one_model(tmp_path_factory, seed):
    folder, rng, table = tmp_path_factory.mktemp("forms"), random.Random(seed), random_table(seed)
    formula, options = "y ~ x * flag + log(size) + C(colour) + C(code)", {"l2": 0.5}
    expected = fit_table(table, formula, **options)
    complete = [r for r in records(table) if None not in r.values()]
    new = {name: [record[name] for record in complete] for name in rng.sample(list(table), 6)}
    chances = expected.predict_proba(new)
    assert expected.classes == ["no", "Yes"] and expected.row_counts.used == len(complete)

    def permuted():
        order = rng.sample(range(90), 90)
        return {name: [table[name][i] for i in order] for name in rng.sample(list(table), 6)}

    def require_same(model, name):
        assert model.params == close(expected.params, 1e-11, 1e-13), name
        assert (model.classes, model.observations) == (expected.classes, len(complete)), name
        assert model.predict_proba(new) == close(chances), name

    for name, container in containers(permuted()):
        require_same(fit_table(container, formula, **options), name)
    for name, container in containers(new):
        assert expected.predict_proba(container) == chances, name

    from_api, saved, scored = folder / "api.json", folder / "model.json", folder / "scored"
    from_api.write_text(json.dumps(expected.to_dict()))
    for (name, content, flags), (_, new_content, _) in zip(files(permuted()), files(new)):
        (path := folder / name).write_bytes(content)
        assert (
            main(["fit", str(path), "--formula", formula, "--l2=0.5", "--save", str(saved), *flags])
            == 0
        )
        require_same(Model.from_dict(json.loads(saved.read_text())), name)
        path.write_bytes(new_content)
        for model, more in [(saved, []), (from_api, flags)]:
            assert main(["predict", str(model), str(path), "--output", str(scored), *more]) == 0
            header, *lines = scored.read_text(encoding="utf-8-sig").splitlines()
            cells = [line.split(header[-11])[-2].replace(",", ".") for line in lines]
            assert list(map(float, cells)) == close(chances), name
            assert main(["evaluate", str(model), str(path), *more]) == 0


def test_named_columns_are_matched_in_any_order_or_refused():
    model = fit({"dose": DOSE, "age": AGE}, Y)
    assert model.params == close([-2.34983, 0.436905, 0.0030427], 2e-5)
    for columns in ({"age": AGE, "dose": DOSE, "more": Y}, {"Age": AGE, "Dose": DOSE}):
        for name, container in containers(columns):
            assert model.predict_proba(container)[0] == close(0.167536, 1e-5), name
    square = {"age": AGE[:2], "dose": DOSE[:2]}
    for name, container in containers(square):
        assert model.predict_proba(container) == model.predict_proba(list(zip(DOSE, AGE))[:2]), name
    for _, container in containers({"years": AGE, "mg": DOSE}):
        with pytest.raises(InputError, match="no column 'dose'"):
            model.predict(container)
    with pytest.raises(InputError, match="no column 'x0'"):
        fit(list(zip(DOSE, AGE)), Y).predict(square)
    assert model.predict_proba({"dose": "1.5", "age": "30"}) == close([0.167536], 1e-5)
    assert model.predict([[1.5, 30], {"age": 30, "dose": 9}]) == [0, 1]


def test_fit_picks_columns_by_name_and_renames_only_with_new_names():
    table, best = {"age": AGE, "dose": DOSE}, fit(list(zip(DOSE, AGE)), Y).params
    assert fit(table, Y, names=["dose", "age"]).params == best
    assert fit(table, Y, names=["a", "b"]).names[1:] == ["a", "b"]
    with pytest.raises(InputError, match="no column 'b'"):
        fit(table, Y, names=["dose", "b"])


def test_indicators_are_matched_by_level():
    race = by_fours("white", "black", "other")
    dummies = {f"race_{level}": [float(r == level) for r in race] for level in ("other", "black")}
    names = [Feature("race", ["white", "black", "other"])]
    model = fit(dummies, THIRDS, names=names)
    assert model.params == close([0, -LOG_3, LOG_3], abs=1e-14)
    assert model.predict_proba(dummies) == close(model.predict_proba({"race": race}))
    with pytest.raises(InputError, match="no column 'race'"):
        fit(
            {"race_other": dummies["race_other"], "race_white": dummies["race_black"]},
            THIRDS,
            names=names,
        )
    for raw_codes in ([[2, 1]], {"race_other": [2], "race_black": [1]}):
        with pytest.raises(InputError, match="indicator race"):
            model.predict(raw_codes)


@needs_pandas
def test_pandas_indexes_must_agree():
    frame = pd.DataFrame({"dose": DOSE, "age": AGE, "y": Y, "w": 1.0})
    X, model = frame[["dose", "age"]].sort_values("age"), fit(frame[["dose", "age"]], frame.y)
    for call in [
        lambda: fit(X, frame.y),
        lambda: fit(X, frame.y[X.index], weights=frame.w),
        lambda: fit(X.to_numpy(), frame.y[X.index], offset=frame.w),
        lambda: fit({"dose": X.dose, "age": frame.age}, Y),
        lambda: fit_table(frame.loc[X.index], "y ~ dose", weights=frame.w),
        lambda: model.evaluate(X, frame.y),
        lambda: model.predict(X, offset=frame.w),
        lambda: Metrics(frame.y, X.dose),
    ]:
        with pytest.raises(InputError, match="different indexes"):
            call()
    assert fit(X, frame.y[X.index]).params == close(model.params)
    assert model.predict(pd.DataFrame(frame[["dose", "age"]].to_numpy())) == model.predict(frame)
    assert model.predict(frame.iloc[0]) == [0]


def declared(values, order):
    if pd:
        yield pd.DataFrame, pd.Series(pd.Categorical(values, order, ordered=True))
    if pl:
        yield pl.DataFrame, pl.Series(list(map(str, values)), dtype=pl.Enum(list(map(str, order))))
    if pa:
        codes = pa.array([order.index(value) for value in values], pa.int8())
        yield (
            pa.table,
            pa.chunked_array([pa.DictionaryArray.from_arrays(codes, order, ordered=True)]),
        )


@needs_pandas
@pytest.mark.parametrize("levels", [(1, 2, 3), (30, 2, 10), ("NA", "038", "38"), ("b", "a", "A")])
def test_a_declared_category_keeps_its_levels_and_their_order(levels):
    unused = 99 if isinstance(levels[0], int) else "unused"
    for make, column in declared(by_fours(*levels), [unused, *levels]):
        for model in (
            fit(make({"rank": column}), THIRDS),
            fit_table(make({"rank": column, "y": THIRDS}), "y"),
        ):
            assert model.params == close([0, -LOG_3, LOG_3], abs=1e-14)
            assert model.predict_proba([{"rank": levels[1]}]) == close([0.25])


@needs_pandas
def test_a_declared_target_keeps_its_order():
    for make, y in declared([["low", "high"][label] for label in Y], ["low", "high"]):
        for model in fit({"dose": DOSE}, y), fit_table(make({"dose": DOSE, "y": y}), "y"):
            assert (model.classes, model.params) == (
                ["low", "high"],
                close([-2.23112, 0.438881], 1e-5),
            )


@pytest.mark.parametrize("labels", [("no", "Yes"), ("9", "10"), ("FALSE", "true"), ("a", "B")])
def test_labels_mean_the_same_everywhere(labels, run, save):
    table = {"dose": DOSE, "y": [labels[label] for label in Y]}
    expected = close([-2.23112, 0.438881], 1e-5)
    assert fit({"dose": DOSE}, table["y"]).params == expected
    assert fit_table(table, "y").params == expected
    assert estimates(run, save(as_text(table)), "--target", "y") == expected
    shouted = [label.upper() for label in table["y"]]
    assert fit({"dose": DOSE}, shouted[:6] + table["y"][6:]).params == expected
    assert fit_table(table, "y").evaluate(table, shouted).auc() == close(28 / 36)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_wrapped_date_and_a_duration_with_no_unit_are_refused():
    numpy = peer("numpy")
    wrapped = [numpy.array(numpy.datetime64("2024-03-01", "ns"))] + [numpy.array(1.0)] * 11
    for column in wrapped, [numpy.timedelta64(5), *DOSE[1:]]:
        for call in [
            lambda c: fit([[cell] for cell in c], Y),
            lambda c: fit_table({"when": c, "y": Y}, "y"),
            lambda c: fit({"dose": DOSE}, Y, clusters=c),
        ]:
            with pytest.raises(InputError, match="row 0"):
                call(column)


@pytest.mark.parametrize("plain_rows", [0, 5])
def test_labels_may_be_arrays_of_no_dimension(plain_rows):
    y = Y[:plain_rows] + [peer("numpy").array(label) for label in Y[plain_rows:]]
    X = [[dose] for dose in DOSE]
    model = fit(X, Y)
    assert fit(X, y).params == model.params
    assert fit_stream(lambda: zip(X, y)).params == close(model.params)
    assert model.evaluate(X, y).auc() == model.evaluate(X, Y).auc()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_label_that_is_neither_a_number_nor_text_is_refused_by_row():
    X = [[dose] for dose in DOSE]
    odd = [(0, 1), [0, 1], b"yes", 1j, 10**400, datetime.date(2024, 3, 1)]
    for label in [*odd, peer("numpy").timedelta64(5)]:
        for call in [
            lambda y: fit(X, y),
            lambda y: fit_stream(lambda: zip(X, y)),
            lambda y: fit_table({"dose": DOSE, "y": y}, "y"),
            lambda y: fit(X, Y).evaluate(X, y),
        ]:
            with pytest.raises(InputError, match="row 3"):
                call([*Y[:3], label, *Y[4:]])


def test_dates_are_refused_with_advice():
    days = [datetime.date(2024, 3, day) for day in range(1, 13)]
    columns = [days, [day - days[0] for day in days]]
    if pd:
        stamps = np.array(days, "datetime64[ns]")
        columns += [stamps, list(stamps), pd.Series(stamps), pd.Series(stamps - stamps[0])]
        columns += [[0, *stamps[1:]], [0.0] * 11 + [stamps[1] - stamps[0]]]
        columns += [pd.Series(stamps).dt.tz_localize("UTC"), pl.Series(days), pa.array(stamps)]
    model = fit({"when": DOSE}, Y)
    for column in columns:
        for call in [
            lambda c: fit({"when": c}, Y),
            lambda c: fit_table({"when": c, "y": Y}, "y"),
            lambda c: model.predict({"when": c}),
            lambda c: fit({"dose": DOSE}, Y, offset=c),
            lambda c: fit(
                c.reshape(-1, 1)
                if hasattr(c, "ravel") and type(c) is np.ndarray
                else [[d] for d in days],
                Y,
            ),
        ]:
            with pytest.raises(InputError, match="(?i)date.*into a number"):
                call(column)


def test_probabilities_are_not_taken_for_log_odds():
    chances = [0.1, 0.4, 0.35, 0.8]
    with pytest.raises(InputError, match="probabilities="):
        Metrics([0, 0, 1, 1], chances)
    right = -math.log(0.9 * 0.6 * 0.35 * 0.8) / 4
    assert Metrics([0, 0, 1, 1], probabilities=chances).logloss() == close(right)
    assert Metrics([0, 0, 1, 1], map(logit, chances)).logloss() == close(right)
    assert Metrics([0, 1], probabilities=[0, 0]).logloss() == math.inf
    assert Metrics([0, 1], z=[0, 1]).accuracy() == 1
    for options in ({}, {"z": [1], "probabilities": [1]}, {"probabilities": [1.5]}):
        with pytest.raises(InputError, match="probabilities"):
            Metrics([1], **options)


@pytest.mark.parametrize(
    "cells, others",
    [
        (("02134", "06511", "94107"), ("6511", 6511, 6511.0, " 06511 ")),
        (("1", "2", "3"), (2.0, 2, "2.00")),
        (("0.25", "0.50", "1"), (0.5, "0.5", ".5")),
        (("9007199254740992", "9007199254740993", "9007199254740994"), (9007199254740993,)),
        (("2E1", "38", "A7"), (38, 38.0)),
    ],
)
def test_a_commands_model_scores_python_values(cells, others, run, save, tmp_path):
    path = save(as_text({"code": by_fours(*cells), "y": THIRDS}))
    run("fit", path, "--target", "y", "--categorical", "code", "--save", tmp_path / "m")
    model = Model.from_dict(json.loads((tmp_path / "m").read_text()))
    assert model.predict_proba({"code": cells}) == close([0.5, 0.25, 0.75])
    assert model.predict_proba({"code": others}) == close([0.25] * len(others))


def test_codes_stay_text_unless_all_are_numbers(run, save):
    path = save(as_text({"code": by_fours("A7", "038", "38"), "y": THIRDS}))
    assert estimates(run, path, "--target", "y", "--categorical", "code") == close(
        [-LOG_3, 2 * LOG_3, LOG_3]
    )
    path = save(as_text({"dose": by_fours("1", "0.5", "0.50"), "y": THIRDS}))
    assert len(estimates(run, path, "--target", "y", "--categorical", "dose")) == 2
    model = fit_table({"code": by_fours("A7", "20", "38"), "y": THIRDS}, "y", categorical="code")
    for unseen in ("038", "2E1"):
        with pytest.raises(InputError, match="not one of the model's levels"):
            model.predict({"code": unseen})


def test_booleans_are_one_thing_however_they_are_spelled():
    yes, y = [True, "TRUE", "true", 1], THIRDS[4:]
    for cells in (["FALSE", "TRUE"], [False, True], [0, 1]):
        table = {"smoker": by_fours(*cells), "y": y}
        assert fit_table(table, "y").predict_proba({"smoker": yes}) == close([0.75] * 4)
    assert fit({"smoker": by_fours(False, True)}, y).predict_proba({"smoker": yes}) == close(
        [0.75] * 4
    )
    model = fit_table({"dose": DOSE, "y": list(map(bool, Y))}, "y")
    assert repr(model.classes) == "[False, True]"


def test_a_mark_of_a_missing_value_is_one_in_prediction_too():
    model = fit_table({"dose": [*DOSE, -127], "y": [*Y, 1]}, "y", missing=-127)
    assert model.row_counts.by_column == {"dose": 1} and math.isnan(model.leverage()[-1])
    for copy in (model, Model.from_dict(model.to_dict())):
        for X in ([[-127]], {"dose": -127.0}, {"dose": "-127"}, {"dose": [math.nan]}):
            with pytest.raises(InputError, match="missing"):
                copy.predict(X)


def test_fit_table_takes_roles_as_columns_or_numbers():
    table = {"dose": DOSE, "y": Y, "w": [1, 2, 0] * 4, "o": [0.5, 0] * 6}
    expected = fit({"dose": DOSE}, Y, weights=table["w"], offset=table["o"])
    named = fit_table(table, "y", weights="w", offset="o")
    assert (
        named.params
        == fit_table(table, "y ~ dose", weights=table["w"], offset=table["o"]).params
        == expected.params
    )
    assert named.predict_proba(table) == expected.predict_proba(table, table["o"])
    assert named.evaluate(table, "y", "w").logloss() == close(-expected.loglik / 12)
    assert "8 used, 4 dropped" in named.summary() and "used=8" in repr(named.row_counts)


def test_other_shapes_of_input_are_accepted_or_the_fix_is_shown():
    best = fit([[x] for x in DOSE], Y).params
    assert fit([[x] for x in DOSE], [[label] for label in Y]).params == best
    assert fit(csv.DictReader(io.StringIO(as_text({"dose": DOSE}))), Y).params == best
    for X, fix in [
        (DOSE, r"\[\[x\] for x in X\]"),
        ([[str(x)] for x in DOSE], "float"),
        ({"site": by_fours("a", "b", "c")}, "fit_table"),
        (csv.DictReader(["a", "1,2"]), "more cells than names"),
        ({"a": DOSE, "b": AGE[1:]}, "column 'b' has length 11"),
    ]:
        with pytest.raises(InputError, match=fix):
            fit(X, Y)
    with pytest.raises(InputError, match="use fit"):
        fit_table([[1, 0]], "y")


def test_sparse_matrices():
    sparse = pytest.importorskip("scipy.sparse")
    X = [[dose * (dose > 3), age * (age > 40)] for dose, age in zip(DOSE, AGE)]
    for make in (sparse.csr_matrix, sparse.csc_array, sparse.coo_array, sparse.dok_matrix):
        model = fit(make(np.array(X)), Y)
        assert model.params == fit(X, Y).params
        assert model.predict_proba(make(np.array(X))) == model.predict_proba(X)


def test_one_run_names_every_doubt_and_its_options_settle_them(run, save):
    rng = random.Random(0)
    net = [rng.choice(["yes", "no"]) for _ in range(120)]
    table = {
        "customer id": [f"c{i}x" for i in range(120)],
        "seen, first": [f"2024-03-{10 + i % 9}" for i in range(120)],
        "charge": ["unknown" if i == 5 else round(rng.random(), 2) for i in range(120)],
        "kids": [rng.choice(["0", "1", "2", "3+"]) for _ in net],
        "area": [rng.choice(["north", "North", "south"]) for _ in net],
        "country": ["x"] * 120,
        "net": net,
        **{
            name: [rng.choice(["yes", "no"]) if n == "yes" else "no internet" for n in net]
            for name in ("tv", "backup")
        },
        "y": [rng.choice(["stay", "churn"]) if i else "unsure" for i in range(120)],
    }
    path = save(as_text(table))
    status, _, error = run("fit", path, "--target", "y")
    assert status == 2 and all(name in error for name in table)
    status, output, _ = run("fit", path, "--target", "y", *shlex.split(error.split("Add:")[1]))
    assert status == 0 and "Dropped as dependent: tv[no internet], backup[no internet]" in output
    with pytest.raises(InputError) as caught:
        fit_table(table, "y")
    assert set(caught.value.options) == {
        "exclude",
        "missing",
        "categorical",
        "ignore_case",
        "drop_dependent",
    }


def test_every_dependence_is_named_by_feature_and_dropped_as_r_does(run, save):
    rows = ["no,-,-,0", "no,-,-,0", "no,-,-,1", "yes,no,no,0", "yes,no,no,1", "yes,no,no,1"]
    rows += ["yes,yes,no,0", "yes,yes,no,1", "yes,no,yes,0", *["yes,no,yes,1"] * 3]
    path = save("\n".join(["net,backup,tv,y", *rows]).replace("-", "no internet"))
    status, _, error = run("fit", path, "--target", "y")
    assert (
        status == 1
        and "net, backup are" in error
        and "net, tv are" in error
        and "--drop-dependent" in error
    )
    result = json.loads(run("fit", path, "--target", "y", "--drop-dependent", "--json")[1])
    assert result["deviance"] == close(14.90944, 1e-6)
    assert result["dropped_dependent"] == ["backup[no internet]", "tv[no internet]"]
    assert result["baselines"] == {"net": "no", "backup": "no", "tv": "no"}

    table = {
        "grade": list("abcdefghijklmn" * 2),
        "years": [*range(14)] * 2,
        "y": [0] * 14 + [1] * 14,
    }
    with pytest.raises(CollinearityError, match="grade, years are") as caught:
        fit_table(table, "y")
    assert caught.value.redundant == ["years"]
    constant = {
        "k": ["x"] * 12,
        "dose": DOSE,
        "n": [7] * 12,
        "zero": [0] * 12,
        "twice": DOSE,
        "y": Y,
    }
    assert fit_table(constant, "y", drop_dependent=True).dropped_dependent == [
        "k",
        "n",
        "zero",
        "twice",
    ]


def test_messages_show_the_whole_culprit(run, save):
    assert (
        "#" * 255
        in run("fit", save(as_text({"dose": [*DOSE, "#" * 255], "y": [*Y, 1]})), "--target", "y")[2]
    )
    text = as_text({**dict.fromkeys("abcdefghijk", Y), "dose": DOSE, "y": Y}).replace("\n", ";;\n")
    assert "'y;;'" in run("fit", save(text), "--target", "y")[2]


@pytest.mark.parametrize("delimiter, decimal", [(",", "."), (";", ","), (" ", ","), ("\t", ".")])
def test_a_file_with_no_header(delimiter, decimal, run, save, tmp_path):
    path = save(as_text({"a": DOSE, "b": Y}, delimiter, decimal=decimal).partition("\n")[2])
    assert "--no-header" in run("fit", path, "--target", "0")[2]
    options = ["--no-header", "--target", "V2", "--save", tmp_path / "m"]
    assert estimates(run, path, *options) == close([-2.23112, 0.438881], 1e-5)
    assert len(run("predict", tmp_path / "m", path)[1].splitlines()) == 13
    assert json.loads(run("fit", path, "--target", "0", "--header", "--json")[1])["rows_used"] == 11


def test_numbers_can_be_names(run, save):
    for names, target in [(["2019", "2020", "y"], "y"), (["0", "1", "2"], "2")]:
        assert (
            len(estimates(run, save(as_text(dict(zip(names, [DOSE, AGE, Y])))), "--target", target))
            == 3
        )


def test_predict_uses_the_fits_notation_and_the_whole_file(run, save, tmp_path):
    commas, points = tmp_path / "commas", tmp_path / "points"
    own = save(
        as_text({"dose": [f"{x:.3f}".replace(".", ",") for x in DOSE], "y": Y}, ";"), "own.csv"
    )
    run("fit", own, "--target", "y", "--decimal", ",", "--save", commas)
    run("fit", save(as_text({"dose": DOSE, "y": Y})), "--target", "y", "--save", points)
    assert run("predict", commas, own)[::2] == (0, "")
    _, output, error = run("predict", commas, save("who\tdose\na\t1.250\nb\t12\n"))
    assert output.splitlines()[1] == "a,1.250,," and "row 2, column 'dose'" in error
    for before, after in [(0, 3000), (3000, 0)]:
        path = save("who;dose\n" + "a;850\n" * before + "b;2.500\n" + "a;850\n" * after)
        status, output, error = run("predict", points, path)
        assert (status, output) == (2, "") and "thousands" in error
    assert run("predict", points, save("who;dose\nb;2.500\n" + "a;850\n" * 3000 + "c;2.5\n"))[
        ::2
    ] == (0, "")


def test_predict_keeps_every_cell_text(run, save, tmp_path):
    notes = [
        "a;=1+1",
        "＝1+1",
        "＋1+1",
        "－1",
        "＠SUM(1)",
        "café",
        "=1+1",
        "b,=2+2",
        '"|=1',
        "-1+1",
        "-1.5",
        "+x",
    ]
    path = save("\ufeff" + as_text({"x": DOSE, "note": notes, "y": Y}, ";"))
    run("fit", path, "--target", "y", "--features", "x", "--save", tmp_path / "m")
    run("predict", tmp_path / "m", path, "--output", tmp_path / "out")
    for text, delimiter in [
        (run("predict", tmp_path / "m", path)[1], ","),
        ((tmp_path / "out").read_text("utf-8"), ";"),
    ]:
        assert text.startswith("\ufeff") and '"a;=1+1"' in text and '"b,=2+2"' in text
        read = [row["note"] for row in csv.DictReader(io.StringIO(text), delimiter=delimiter)]
        assert read == ["'" * (n[0] in "=+-＝＋－＠" and n != "-1.5") + n for n in notes]


def test_a_damaged_gzip_file_is_named(run, save):
    whole = next(
        content for name, content, _ in files({"dose": DOSE, "y": Y}) if name.endswith(".gz")
    )
    for content in (whole[:-9], b"dose,y\n", whole[:20] + b"\xff" * 9 + whole[29:]):
        status, _, error = run("fit", save(content, "t.csv.gz"), "--target", "y")
        assert status == 2 and "t.csv.gz is damaged" in error


@pytest.mark.parametrize("formula", ["y ~ dose + log(age)", "y ~ dose + dose:age"])
def test_nameless_rows_cannot_skip_a_transform(formula):
    model = fit_table({"dose": DOSE, "age": AGE, "y": Y}, formula)
    with pytest.raises(InputError, match="no names"):
        model.predict_proba([[1.5, 30]])


@pytest.mark.parametrize("role", ["weights", "trials", "offset"])
def test_evaluate_reads_a_table_as_the_command_does(role, run, save):
    columns = {"dose": [*DOSE[:-1], None], "n": [3, 1, 2] * 4, "y": Y}
    model = fit_table(columns, "y ~ dose", **{role: "n"})
    rows = [columns, *zip(*columns.values())]
    path = save("".join(",".join(map(str, row)).replace("None", "") + "\n" for row in rows))
    saved = save(json.dumps(model.to_dict()), "model.json")
    by_command = json.loads(run("evaluate", saved, path, "--json")[1])
    metrics = model.evaluate(columns, "y")
    assert metrics.logloss() == by_command["logloss"]
    assert metrics.logloss() == pytest.approx(-model.loglik / model.observations, rel=1e-13)
    assert metrics.row_counts.by_column == {"dose": 1}


def test_unquoted_decimal_commas_are_not_taken_for_row_names(run, save):
    model = save(json.dumps(fit_table({"dose": DOSE, "y": Y}, "y").to_dict()), "model.json")
    status, output, error = run("predict", model, save("name,dose\nA,1,5\nB,2,25\n"))
    assert status != 0 and "3 cells" in output + error


def test_output_is_never_named_as_if_compressed(run, save, tmp_path):
    path = save("x,y\n1,0\n2,1\n3,0\n")
    assert run("fit", path, "--target", "y", "--save", tmp_path / "m.json.gz")[0] == 2


@pytest.mark.parametrize(
    ("formula", "remedy"), [("cbind(a, b) ~ c", "trials"), ("a ~ factor(b)", "C")]
)
def test_other_spellings_of_r_get_their_replacement(formula, remedy):
    with pytest.raises(InputError) as caught:
        fit_table({"a": Y, "b": Y, "c": DOSE}, formula)
    assert remedy in caught.value.remedy
