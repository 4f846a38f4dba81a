"""Codes, merged rows and streams are ways to hold the data. None of them changes an answer."""

import csv
import json
import math
import random
from fractions import Fraction
from pathlib import Path

import pytest

import purelr.cli.problem
import purelr.cli.spool
import purelr.inference.profiles
import purelr.optimum
from purelr import (
    CollinearityError,
    ConvergenceError,
    InputError,
    SeparationError,
    fit,
    fit_stream,
    fit_table,
    oracle,
)

DATA = Path(__file__).parent / "data"
NEAR = {"rel": 1e-10, "abs": 1e-12}


def table(rows, numbers, categories, seed=0):
    rng = random.Random(seed)
    columns = {f"x{j}": [round(rng.gauss(3, 2), 3) for _ in range(rows)] for j in range(numbers)}
    for j, count in enumerate(categories):
        levels = [f"L{k:02}" for k in range(count)]
        columns[f"c{j}"] = rng.choices(levels, range(2, count + 2), k=rows)
    columns["y"] = [int(rng.random() < 0.3 + 0.3 * (c > "L01")) for c in columns["c0"]]
    return columns


def encoded(columns):
    """Rows of plain numbers, with an indicator for each level after the first."""
    made = []
    for name, cells in columns.items():
        if name[0] == "c":
            made += [[float(cell == level) for cell in cells] for level in sorted(set(cells))[1:]]
        elif name[0] == "x":
            made.append(cells)
    return [list(row) for row in zip(*made)], columns["y"]


def stream(X, y, weights=None):
    return lambda: zip(X, y, weights) if weights else zip(X, y)


@pytest.fixture
def as_given(monkeypatch):
    """`fit`, with neither codes nor merging."""

    def plain_fit(*arguments, **options):
        with monkeypatch.context() as patch:
            patch.setattr(purelr.optimum, "merged", lambda problem: problem)
            patch.setattr(purelr.optimum, "with_codes", lambda problem: problem)
            return fit(*arguments, **options)

    return plain_fit


def figures(model):
    values = [*model.params, model.loglik, model.null_loglik, model.deviance, model.observations]
    values += model.residuals() + model.residuals("pearson")
    if not (model.l1 or model.l2):
        values += model.stderr + model.leverage() + [model.test(model.names[2]).statistic]
    if not (model.l1 or model.l2 or model.firth):
        model.inference.weight_kind = "frequency"
        values += model.robust_stderr
    return values


def assert_within_bound(model, X, y, **options):
    bounds = oracle.certify(X, y, **options).bounds
    for value, error, (low, high) in zip(model.params, model.error_bound, bounds):
        assert low - Fraction(error) <= Fraction(value) <= high + Fraction(error)


OPTIONS = [{}, {"l2": 2.0}, {"l1": 1.5}, {"firth": True}, {"intercept": False}]


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize(
    "shape", [(1100, 1, [6, 2, 3, 5]), (1100, 0, [5, 3])], ids=["coded", "merged"]
)
@pytest.mark.slow
def test_codes_merging_and_streams_give_the_plain_answer(shape, options, as_given):
    X, y = encoded(table(*shape))
    weights = [i % 3 for i in range(len(y))]
    expected = pytest.approx(figures(as_given(X, y, weights=weights, **options)), **NEAR)
    held = fit(X, y, weights=weights, **options)
    streamed = fit_stream(stream(X, y, weights), **options)
    assert figures(held) == expected
    assert figures(streamed) == expected
    assert (held._optimum.problem.row_count < 100) == (shape[1] == 0)
    if "firth" not in options:
        assert_within_bound(held, X, y, weights=weights, **options)
        assert_within_bound(streamed, X, y, weights=weights, **options)


def test_a_table_of_categories_is_its_indicators(as_given):
    columns = table(1100, 1, [7, 6])
    X, y = encoded(columns)
    model, plain = fit_table(columns, "y"), as_given(X, y)
    assert figures(model) == pytest.approx(figures(plain), **NEAR)
    assert model.predict_proba(columns) == pytest.approx(plain.predict_proba(X), **NEAR)


def test_rows_that_differ_only_in_offset_or_weight_keep_their_own_figures(as_given):
    X, y = encoded(table(600, 0, [3]))
    for weights in ([1, 4] * 300, [0.1, 0.7] * 300):
        options = {"weights": weights, "offset": [0.0, 0.0, 1.5] * 200}
        model = fit(X, y, **options)
        assert figures(model) == pytest.approx(figures(as_given(X, y, **options)), **NEAR)
        assert_within_bound(model, X, y, **options)


def test_columns_of_0_and_1_that_overlap_are_no_category(as_given):
    rng = random.Random(1)
    X = [[float(rng.random() < 0.1) for _ in range(8)] + [rng.random()] for _ in range(400)]
    y = [rng.random() < 0.5 for _ in X]
    assert fit(X, y).params == pytest.approx(as_given(X, y).params, **NEAR)


@pytest.mark.parametrize("level", ["L00", "L03", "L05"])
@pytest.mark.parametrize("numbers", [0, 1])
def test_a_separated_level_is_counted_in_the_rows_as_given(level, numbers):
    columns = table(1500, numbers, [6, 3])
    columns["y"] = [0 if c == level else y for c, y in zip(columns["c0"], columns["y"])]
    count = f"predicts {columns['c0'].count(level)} of 1500 rows"
    named = "the levels of c0" if level == "L00" else rf"c0\[{level}\]"
    with pytest.raises(SeparationError, match=f"{named} {count}"):
        fit_table(columns, "y")
    with pytest.raises(SeparationError, match=count):
        fit_stream(stream(*encoded(columns)))


@pytest.mark.slow
def test_a_stream_gets_the_other_verdicts():
    X, y = encoded(table(1500, 2, [2]))
    with pytest.raises(SeparationError, match="^complete separation: x1 predicts 1500"):
        fit_stream(stream(X, [x[1] > 3.0005 for x in X]))
    with pytest.raises(CollinearityError) as caught:
        fit_stream(stream([[*x, 2 * x[0]] for x in X], y))
    assert caught.value.columns == ["x0", "x3"]


@pytest.mark.parametrize("change", ["x", "y", "weight", "more", "fewer", "order"])
def test_rows_that_change_between_passes_are_refused(change):
    X, y = encoded(table(1200, 2, [2]))
    rows, calls = [[x, label, 1.0] for x, label in zip(X, y)], []

    def changing():
        calls.append(None)
        if len(calls) == 6:
            rows[:] = {
                "x": [*rows[:-1], [[1e-9 + x for x in X[-1]], y[-1], 1.0]],
                "y": [*rows[:-1], [X[-1], 1 - y[-1], 1.0]],
                "weight": [*rows[:-1], [X[-1], y[-1], 2.0]],
                "more": rows + rows[:1],
                "fewer": rows[:-1],
                "order": rows[::-1],
            }[change]
        return rows

    with pytest.raises(InputError, match="changed between passes"):
        fit_stream(changing)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([([1], 0), ([2], 1)], "must be a function"),
        (lambda: [], "no rows"),
        (lambda: 3, "must be a sequence"),
        (lambda: [([1], 0), [2]], "row 1 must be"),
        (lambda: [([1], 0), ({"a": 2}, 1)], "row 1 has names"),
        (lambda: [([1], 0), ([2, 3], 1)], "row 1 of X has 2 columns"),
        (lambda: [([1], 0), ([math.nan], 1)], "row 1 of column 0"),
        (lambda: [([1], 0), ([2], 1, -1)], "row 1 of weights"),
        (lambda once=iter([([1], 0), ([2], 1)]): once, "there were 2, and now 0"),  # noqa: B008
    ],
)
def test_a_bad_stream_is_named(rows, cause):
    with pytest.raises(InputError, match=cause):
        fit_stream(rows)


def test_a_stream_may_reuse_its_buffer():
    def rows():
        x = [0]
        for x[0], label in enumerate(["no", "no", "yes", "no", "yes", "yes"], 1):
            yield x, label

    assert fit_stream(rows).params == pytest.approx([-4.249097, 1.214028], abs=1e-6)


@pytest.mark.parametrize("shape", [(2500, 1, [6]), (2500, 0, [5, 3])], ids=["coded", "merged"])
def test_the_command_streams_a_large_file_to_the_same_answer(shape, run, save, monkeypatch):
    columns = table(*shape)
    columns["c0"][7] = "NA"
    path = save("".join(",".join(map(str, r)) + "\n" for r in [columns, *zip(*columns.values())]))
    words = "fit", path, "--target", "y", "--robust", "--tests", "--json"
    held = json.loads(run(*words)[1])
    monkeypatch.setattr(purelr.cli.problem, "FIT_MEMORY", 0)
    monkeypatch.setattr(purelr.cli.spool, "CELLS_IN_MEMORY", 4000)
    streamed = json.loads(run(*words)[1])
    for key in ("terms", "tests"):
        for got, expected in zip(streamed[key], held[key]):
            assert list(got.values())[1:] == pytest.approx(list(expected.values())[1:], **NEAR)
    assert streamed["rows_used"] == 2499


def test_running_out_of_memory_is_one_line(run, save, monkeypatch):
    monkeypatch.setattr(purelr.optimum, "merged", lambda problem: [0] * 2**60)
    status, _, error = run("fit", save("x,y\n1,0\n2,1\n3,0\n"), "--target", "y")
    assert (status, error.count("\n")) == (2, 1) and "out of memory" in error


@pytest.mark.parametrize("seed", range(4))
def test_a_wide_ridge_on_unscaled_columns_is_within_its_bound(seed, monkeypatch):
    monkeypatch.setattr(purelr.optimum, "_solve_and_check", None)  # The span alone must do it.
    rng = random.Random(seed)
    scales = [10.0 ** rng.randint(-2, 3) for _ in range(52)] if seed % 2 else [1e5] + [1] * 51
    X, y = [[rng.gauss(2, 1) * s for s in scales] for _ in range(8)], [0, 1, 1, 0] * 2
    options = {"l2": 0.5, "intercept": seed < 3, "offset": [0.3] + [0] * 7, "weights": [1, 2] * 4}
    assert_within_bound(fit(X, y, **options), X, y, **options)


def test_the_check_of_a_wide_ridge_rejects_a_planted_answer(monkeypatch):
    rng, verdicts, check = random.Random(0), [], purelr.optimum.check_by_ridge

    def planted(standard, point):
        for k in range(len(point.theta) - 1):
            step = [1e-4 * (j == k) for j in range(len(point.theta))]
            verdicts.append(check(standard, point.moved(step)))
        return check(standard, point)

    monkeypatch.setattr(purelr.optimum, "check_by_ridge", planted)
    fit([[rng.gauss(0, 1) for _ in range(60)] for _ in range(6)], [0, 1] * 3, l2=1)
    assert len(verdicts) >= 5 and not any(verdicts)


def test_work_of_hours_is_refused():
    with pytest.raises(InputError, match="would take hours"):
        fit([[1.0] * 4000, [2.0] * 4000], [0, 1], l2=1, solver="gd")
    with pytest.raises(InputError, match="the limit is 5000"):
        fit([[1.0] * 5000, [2.0] * 5000], [0, 1], l2=1)


@pytest.mark.parametrize("name", ["spline_steep.csv", "spline_tied.csv"])
def test_columns_that_separate_to_within_rounding_are_named(name):
    with open(DATA / name, newline="") as file, pytest.raises(ConvergenceError) as caught:
        fit_table(csv.DictReader(file), "y")
    assert caught.value.columns[:4] == ["age", "age2", "age3", "k35"]
    assert "k80" not in caught.value.columns


def test_a_profile_with_a_far_outlier():
    model = fit([[1], [2], [3], [4], [5], [6], [999999999]], [0, 1, 0, 0, 1, 1, 1])
    lower, upper = model.intervals(method="profile")[1]
    assert upper == pytest.approx(2.353, abs=5e-4)
    for slope in (lower, upper):  # The deviance has risen by the quantile of χ².
        offset = [slope * x for x in (1, 2, 3, 4, 5, 6, 999999999)]
        held = fit([[]] * 7, [0, 1, 0, 0, 1, 1, 1], offset=offset)
        assert held.deviance - model.deviance == pytest.approx(3.8414588, abs=1e-5)


def test_a_limit_that_cannot_be_found_does_not_lose_the_others(monkeypatch):
    refit = purelr.inference.profiles.refit

    def failing(best, fixed, origin, *rest):
        if fixed == [1] and origin[1] > best.params()[1]:
            raise ConvergenceError("too far out")
        return refit(best, fixed, origin, *rest)

    model = fit([[1], [2], [3], [4], [5], [6]], [0, 0, 1, 0, 1, 1])
    intercept, (lower, _) = model.intervals(method="profile")
    monkeypatch.setattr(purelr.inference.profiles, "refit", failing)
    model = fit([[1], [2], [3], [4], [5], [6]], [0, 0, 1, 0, 1, 1])
    limits = [(row["lower"], row["upper"]) for row in model.table(method="profile")]
    assert limits == [intercept, (lower, None)]
    assert "cannot locate a profile limit of x0" in model.summary(method="profile")


def test_firth_searches_on_where_rows_are_in_two_thin_levels():
    """The first minimum that descent meets here has the objective 20.3012."""
    cells = (  # Two levels and the label, and then how many rows have them.
        "010x1 020x2 040x1 050x1 060x6 070x1 101x2 111x19 121x23 131x4 141x7 151x5 161x59 171x3 "
        "220x2 230x4 250x1 260x8 310x2 320x2 360x5 361x1 400x1 401x2 410x3 420x5 440x4 441x1 "
        "460x20 461x2 470x3"
    )
    rows = [dict(zip("aby", cell)) for cell in cells.split() for _ in range(int(cell[4:]))]
    model = fit_table(rows, "y ~ C(a) + C(b)", firth=True)
    assert len(rows) == 200 and model._optimum.loss() == pytest.approx(20.2573474581, abs=1e-9)


def test_firth_finds_one_minimum_whether_or_not_repeats_are_merged(as_given):
    counts = {(0, 0, 0): 6, (0, 0, 0.5): 11, (0, 0, 1): 4, (0, 1, 0.5): 1, (0, 1, 1): 29}
    counts.update({(0, 50, 1): 27, (1, 0, 0): 2, (1, 0, 0.5): 13, (1, 0, 1): 16, (1, 1, 0.5): 1})
    counts.update({(1, 1, 1): 27, (1, 50, 1): 33, (50, 0, 1): 34, (50, 1, 1): 28, (50, 50, 1): 28})
    rows = [row for row, count in counts.items() for _ in range(count)]
    X, y = [row[:2] for row in rows], [row[2] for row in rows]
    for fitter, start in [(fit, None), (as_given, None), (fit, [-0.133, 1.03, 3.376])]:
        params = fitter(X, y, firth=True, start=start).params
        assert params == pytest.approx([0.409, 0.080, 3.197], abs=5e-4)


def test_a_merged_stream_that_changes_after_the_fit_is_refused():
    rows = [([i % 3], i % 7 < 3) for i in range(300)]
    model = fit_stream(lambda: rows)
    rows[5] = [9], True
    with pytest.raises(InputError, match="changed between passes"):
        model.residuals()
