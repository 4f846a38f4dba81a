"""Separation and collinearity."""

import pickle
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from problems import arguments, close, ordinary, stored

from purelr import CollinearityError, ConvergenceError, SeparationError, fit, oracle
from purelr.verdicts.simplex import Cone


def separation(X, y, **options):
    """The error, once its direction has been checked in fractions."""
    with pytest.raises(SeparationError) as caught:
        fit(X, y, **options)
    error, lead = caught.value, [1] * options.get("intercept", 1)
    margins = []
    for x, label, weight in zip(X, y, options.get("weights", [1] * len(y))):
        move = sum(Fraction(a) * d for a, d in zip(lead + list(x), error.direction))
        margins += [move] * (weight > 0 and label > 0) + [-move] * (weight > 0 and label < 1)
    assert min(margins) >= 0 < max(margins)
    assert error.complete == (min(margins) > 0)
    return error


@pytest.mark.parametrize(
    "case",
    [c for c in stored("cases.json") if c["expect"]["kind"] == "separated"],
    ids=lambda case: case["name"],
)
def test_stored_separations(case):
    assert separation(**arguments(case)).complete == case["expect"]["complete"]


def test_the_error_names_the_columns_and_the_remedy():
    X, y = ordinary(1)
    error = separation(
        [[*x, label + x[0] / 20] for x, label in zip(X, y)], y, names=["a", "b", "c", "leak"]
    )
    assert (error.complete, error.columns) == (True, ["leak"])
    assert str(error).startswith("complete separation: leak predicts 80 of 80 rows")
    assert "firth=True" in str(error)
    copy = pickle.loads(pickle.dumps(error))
    assert (str(copy), vars(copy)) == (str(error), vars(error))


@pytest.mark.parametrize("rows, columns", [(80, 3), (400, 30), (2500, 3)])
def test_a_rare_level_with_no_events(rows, columns):
    X, y = ordinary(2, rows, columns)
    flags = [i % 9 == 0 and not label for i, label in enumerate(y)]
    error = separation([[flag, *x] for flag, x in zip(flags, X)], y)
    assert (error.complete, error.columns) == (False, ["x0"])
    assert error.direction == [0, -1] + [0] * columns
    assert f"quasi-complete separation: x0 predicts {sum(flags)} of {rows} rows" in str(error)


def test_a_baseline_with_no_events():
    X = [[0, 0]] * 3 + [[1, 0]] * 4 + [[0, 1]] * 4
    error = separation(X, [0, 0, 0, 0, 1, 1, 0, 1, 1, 0, 1])
    assert (error.direction, error.columns) == ([-1, 1, 1], ["x0", "x1"])
    assert "a combination of x0, x1" in str(error)


@pytest.mark.parametrize("rows, columns", [(150, 12), (3000, 4)])
def test_one_tie_among_many_real_columns(rows, columns):
    X, _ = ordinary(3, rows, columns)
    y = [int(sum(x) > sum(X[0])) for x in X]
    assert separation(X, y).complete
    assert not separation([*X, X[0]], [*y, 1]).complete


@pytest.mark.parametrize("flipped, l2", [(1, 0), (40, 0), (2000, 0), (None, 1e-3)])
@pytest.mark.slow
def test_many_rows_that_are_all_but_separated_fit(flipped, l2):
    X, _ = ordinary(5, 2500, 2)
    X.sort(key=lambda x: abs(sum(x)))
    y = [int(sum(x) > 0) for x in X]
    for i in () if flipped is None else (flipped, flipped + 1, flipped + 2, flipped + 3):
        y[i] = 1 - y[i]
    assert oracle.check(fit(X, y, l2=l2).params, X, y, l2=l2).digits > 12


def test_a_rare_column_that_a_sample_of_the_rows_would_miss():
    X, y = ordinary(6, 1200, 2)
    X = [[*x, i % 300 == 0] for i, x in enumerate(X)]
    y[::300] = 0, 0, 0, 1
    assert oracle.check(fit(X, y).params, X, y).digits > 13
    y[900] = 0
    assert separation(X, y).direction == [0, 0, 0, -1]


def test_a_column_that_only_the_separated_rows_use():
    X, y = ordinary(4, 200, 20)
    X = [[0, 0, *x] for x in X] + [[1, 1, *X[0]], [1, -1, *X[0]]]
    assert separation(X, [*y, 1, 1]).columns[0] == "x0"


@pytest.mark.parametrize("unit", [1, 1e-200, 1e200])
def test_a_gap_of_one_float_is_complete_separation(unit):
    low, high = 0.3 * unit, 0.3 * unit * (1 + 2**-52)
    assert separation([[0], [low], [high], [unit]], [0, 0, 1, 1]).complete


def test_overlap_by_rounding_is_an_error_of_its_own():
    X, y = [[0.0], [0.1], [0.1 + 0.2], [0.3], [0.5], [0.7]], [0, 0, 0, 1, 1, 1]
    with pytest.raises(ConvergenceError, match="overlap only by rounding"):
        fit(X, y)


def test_the_exact_search_gives_up_rather_than_hang(monkeypatch):
    monkeypatch.setattr("purelr.verdicts.simplex.WORK", 10)
    assert Cone([0, 0]).search([[1, 0, 0], [-1, 1, 0], [1, 1, 0]]) == [0, 0]


@pytest.mark.parametrize("centre, bits", [(0, 20), (0, 100), (1, 20), (1, 40), (2000, 30)])
def test_steep_but_finite_optima_fit(centre, bits):
    X = [[centre + x] for x in (-3, -2, -1, 0, 2.0**-bits, 1, 2.5)]
    y = [0, 0, 0, 1, 0, 1, 1]
    assert fit(X, y).params == close(oracle.certify(X, y).params, 1e-12, 1e-15)


def test_proportions_hold_their_rows_at_zero():
    assert not separation([[1], [2], [3]], [0, 0.5, 1]).complete
    assert fit([[1], [2], [3]], [0, 0.5, 0.9]).coef[0] > 0


def test_separation_without_an_intercept_and_with_an_offset():
    assert separation([[1], [2]], [1, 1], intercept=False).complete
    assert not separation([[0], [2]], [1, 1], intercept=False).complete
    assert separation([[1], [2], [3]], [0, 1, 1], offset=[900, -900, 900]).complete


@pytest.mark.parametrize("label, penalty", list(product([0, 1], [{}, {"l2": 1}, {"l1": 1}])))
def test_one_class(label, penalty):
    error = separation([[1], [2], [3]], [label] * 3, **penalty)
    assert f"every row is of one class, {label}" in str(error)
    assert error.columns == []


def best_rows(rows):
    """By brute force, the rows that some direction lifts while it lowers none."""
    moves = (
        [sum(a * b for a, b in zip(row, d)) for row in rows]
        for d in product(range(-6, 7), repeat=3)
    )
    return {
        i for margins in moves if min(margins) >= 0 for i, margin in enumerate(margins) if margin
    }


small = st.integers(-1, 1)


@settings(max_examples=150)
@given(
    st.lists(st.tuples(small, small, small), min_size=1, max_size=7), st.tuples(small, small, small)
)
@pytest.mark.slow
def test_the_cone_lifts_every_row_that_can_be_lifted(rows, start):
    direction = Cone(start).search([[*row, 0] for row in rows])
    margins = [sum(a * b for a, b in zip(row, direction)) for row in rows]
    assert min(margins) >= 0
    assert {i for i, margin in enumerate(margins) if margin} == best_rows(rows)


@settings(max_examples=100)
@given(st.lists(st.tuples(small, small, st.booleans()), min_size=4, max_size=9))
def test_verdicts_match_brute_force(table):
    X, y = [row[:2] for row in table], [row[2] for row in table]
    lifted = best_rows([[(2 * label - 1) * x for x in (1, a, b)] for a, b, label in table])
    try:
        fit(X, y)
    except CollinearityError as error:
        assert all(
            abs(error.direction[0] + a * error.direction[1] + b * error.direction[2]) < 1e-9
            for a, b in X
        )
    except SeparationError as error:
        assert lifted and error.complete == (len(lifted) == len(table))
    else:
        assert not lifted


@pytest.mark.parametrize(
    "columns, involved, words",
    [
        (lambda a, b, c: [a, b, a], ["x0", "x2"], "x0, x2 are linearly dependent"),
        (lambda a, b, c: [a, b, c, 0.1 * a + 0.7 * b], ["x0", "x1", "x3"], "Drop x3"),
        (lambda a, b, c: [a, b, float(f"{a + b:.15g}")], ["x0", "x1", "x2"], "within rounding"),
        (lambda a, b, c: [a > 0, c, a <= 0], ["x0", "x2"], r"\(Intercept\), x0, x2"),
        (lambda a, b, c: [1.7e9 + a, b, a], ["x0", "x2"], "dependent"),
        (lambda a, b, c: [a, 0.1], ["x1"], "x1 is constant.*Drop it"),
        (lambda a, b, c: [a, 0.1 + 0.2 if b > 0 else 0.3], ["x1"], "x1 varies.*Subtract 0.3"),
        (lambda a, b, c: [0, a], ["x0"], "x0 is always 0"),
    ],
)
@pytest.mark.parametrize(
    "options", [{}, {"firth": True}, {"solver": "gd"}, {"offset": [2e3, -2e3] * 40}]
)
def test_dependent_columns_are_named(columns, involved, words, options):
    X, y = ordinary(5)
    with pytest.raises(CollinearityError, match=words) as caught:
        fit([columns(*x) for x in X], y, **options)
    assert caught.value.columns == involved


@pytest.mark.parametrize("y", [[0, 0, 1, 1], [1, 1, 1, 1]])
def test_collinearity_takes_precedence(y):
    with pytest.raises(CollinearityError):
        fit([[1, 2], [2, 4], [3, 6], [4, 8]], y)


def test_more_columns_than_rows():
    with pytest.raises(CollinearityError, match="501 parameters but only 15"):
        fit(*ordinary(6, 15, 500))


def test_only_rows_with_weight_count():
    with pytest.raises(CollinearityError):
        fit([[1], [1], [2]], [0, 1, 1], weights=[1, 1, 0])
