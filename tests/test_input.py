"""What `fit` and prediction accept, and how they refuse the rest."""

import copy
import gc
import math
import weakref
from array import array
from decimal import Decimal
from fractions import Fraction

import pytest
from problems import close, ordinary

from purelr import Feature, InputError, PurelrError, SeparationError, fit

X, Y = [[1, 5], [2, 3], [3, 4], [4, 1], [2, 2], [3, 3]], [0, 1, 0, 0, 1, 1]
BEST = fit(X, Y, l2=1).params
BAD = [math.nan, math.inf, -math.inf, None, "3", b"3", [3], 1j, 10**400, 1.7e308]


def reused_buffer():
    buffer = [0, 0]
    for row in X:
        buffer[:] = row
        yield buffer


@pytest.mark.parametrize(
    "rows",
    [
        lambda: tuple(map(tuple, X)),
        lambda: [array("d", x) for x in X],
        lambda: (iter(x) for x in X),
        lambda: [[Decimal(a), Fraction(b)] for a, b in X],
        reused_buffer,
    ],
)
def test_any_iterable_of_rows(rows):
    model = fit(rows(), iter(Y), l2=1)
    assert model.params == BEST
    assert model.predict_proba(rows()) == model.predict_proba(X)


def test_numpy_and_pandas():
    np, pd = pytest.importorskip("numpy"), pytest.importorskip("pandas")
    assert fit(np.array(X, dtype="f4"), np.array(Y, dtype=bool), l2=np.float32(1)).params == BEST
    assert fit(list(np.array(X)), list(np.array(Y) + 1), l2=1).to_dict()["classes"] == [1, 2]
    assert fit(X, Y, l2=2, weights=np.int64(2), max_iter=np.int64(50)).params == close(BEST)
    frame = pd.DataFrame(X, columns=["dose", "age"], index=range(6, 0, -1))
    model = fit(frame, pd.Series(Y, frame.index).map({0: "no", 1: "yes"}), l2=1)
    assert (model.names, model.params) == (["(Intercept)", "dose", "age"], BEST)
    assert model.predict_proba(frame) == model.predict_proba(X)
    with pytest.raises(InputError, match="row 1 of y"):
        model.evaluate(X[:2], ["no", pd.NA])
    with pytest.raises(InputError, match="row 1, column 'a'.*missing.*fit_table"):
        fit(pd.DataFrame({"a": pd.array([1, None], dtype="Int64")}), [0, 1])


@pytest.mark.parametrize(
    "classes",
    [
        (False, True),
        (-1, 1),
        (0.0, 1.0),
        (1, 2),
        (-7.5, 0),
        ("no", "yes"),
        ("9", "10"),
        ("no", "Yes"),
    ],
)
def test_the_later_label_is_positive(classes):
    y = [classes[label] for label in Y]
    model = fit(X, y, l2=1)
    assert (model.params, model.classes) == (BEST, list(classes))
    assert model.predict([[99, 99], [-99, -99]]) == list(classes)
    assert f"P({model.classes[1]!r})" in model.summary()
    flipped = fit(X, y, l2=1, positive=classes[0])
    assert (flipped.params, flipped.classes) == (close([-b for b in BEST]), list(classes[::-1]))
    assert flipped.evaluate(X, y).logloss() == close(model.evaluate(X, y).logloss())


def test_flipped_proportions_keep_their_digits():
    rates = {"X": [[0], [1]], "y": [1e-20, 3e-20]}
    assert fit(**rates, positive=0).params == close([-b for b in fit(**rates).params])


def test_classes_are_plain_numbers():
    assert (
        repr(fit(X, [Decimal(t) + Decimal("1.5") * t + 1 for t in Y], l2=1).classes) == "[1, 3.5]"
    )


def test_a_lone_label():
    assert fit([[1], [-2]], [-1, -1], intercept=False).classes == [-1, 1]
    assert fit([[1], [-2]], ["a", "a"], intercept=False, positive="b").classes == ["a", "b"]
    with pytest.raises(SeparationError, match="class, 'yes'"):
        fit([[1], [2]], ["yes", "yes"])


def test_a_label_of_weight_zero_is_no_class():
    assert fit([*X, [0, 0]], [*Y, 9], weights=[1] * 6 + [0], l2=1).params == BEST


@pytest.mark.parametrize("bad", BAD)
def test_a_bad_cell_is_located(bad):
    rows = [*X[:3], [4, bad], *X[4:]]
    with pytest.raises(InputError, match=r"row 3 of column 1 \(age\)") as caught:
        fit(rows, Y, names=["dose", "age"])
    assert (caught.value.row, caught.value.column) == (3, 1)
    if bad != 1.7e308:
        with pytest.raises(InputError, match=r"row 3 of column 1 \(x1\)"):
            fit(X, Y, l2=1).predict(rows)


@pytest.mark.parametrize("bad", BAD)
@pytest.mark.parametrize("name", ["y", "weights", "offset"])
def test_a_bad_entry_is_located(name, bad):
    with pytest.raises(InputError, match=f"row 2 of {name}") as caught:
        fit(X, **{"y": Y, name: [1, 0, bad, 1, 1, 1]})
    assert caught.value.row == 2


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"X": [], "y": []}, "no rows"),
        ({"X": [*X[:5], [1]]}, "row 5 of X has 1 columns"),
        ({"X": [1, 2, 3, 4, 5, 6]}, r"not int.*\[\[x\] for x in X\]"),
        ({"X": ["12"] * 6}, "row 0 of X must be a sequence, not str"),
        ({"X": [*X[:5], {0: 1}]}, "row 5 of X has names"),
        ({"X": None}, "X must be a sequence"),
        ({"X": [[x * 1e-310] for x in range(6)]}, "x0 varies by less than"),
        ({"y": Y[1:]}, "y has length 5, where 6"),
        ({"y": [0, 1, 2, 0, 1, 2]}, "two labels.*row 2 brings in 2"),
        ({"y": [0.1, 0.2, 0.3, 0.4, 0.5, 1.2]}, "row 5 brings in 1.2"),
        ({"y": list("abbbca")}, "two labels.*row 4 brings in 'c'"),
        ({"y": ["a", "b", None, "a", "a", "a"]}, "row 2 of y must be text"),
        ({"positive": "yes"}, "'yes', which is not one of"),
        ({"weights": [1, 1]}, "weights has length 2"),
        ({"weights": [1, -1, 1, 1, 1, 1]}, "row 1 of weights must be between 0"),
        ({"weights": [0] * 6}, "every weight is zero"),
        ({"weights": 1e200}, "largest weight"),
        ({"weights": 1e-200}, "largest weight"),
        ({"offset": [0] * 7}, "offset has length 7"),
        ({"l2": -1}, "l2 must be between 0"),
        ({"l1": -1}, "l1 must be between 0"),
        ({"l1": math.nan}, "l1 must be a number"),
        ({"names": ["a"]}, "names describes 1 columns, but there are 2"),
        ({"names": ["a", "a"]}, "two columns are named 'a'"),
    ],
)
def test_bad_input_names_its_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        fit(**{"X": X, "y": Y, **change})


def test_levels_must_be_distinct():
    with pytest.raises(InputError, match="distinct"):
        Feature("colour", ["red", "red"])


def test_bad_predictions():
    model = fit([[x / 1e10] for x in (1, 2, 3, 4)], [0, 1, 0, 1])
    with pytest.raises(InputError, match="row 0 of X has 2 columns"):
        model.predict([[1, 2]])
    with pytest.raises(InputError, match="row 1 of X is so large"):
        model.predict([[1], [1e299]])
    with pytest.raises(PurelrError, match="no boundary"):
        fit(X, Y, l1=99).distance(X)
    assert model.predict([]) == []


def test_a_fit_with_an_offset_predicts_only_with_one():
    model = fit(X, Y, offset=[1, 0, 0, 2, 0, 0], l2=1)
    with pytest.raises(InputError, match="pass offset"):
        model.predict_proba(X)
    assert model.decision_function(X[:2], [1, 2]) == close(
        [z + o for z, o in zip(model.decision_function(X, 0), (1, 2))]
    )


def test_the_callers_data_is_neither_changed_nor_kept():
    rows, y = ordinary()
    given = {"X": rows, "y": y, "weights": [1, 0] * 40, "offset": [0.5] * 80}
    before = copy.deepcopy(given)
    model = fit(**given)
    assert given == before
    for values in [*rows, *given.values()]:
        values.clear()
    assert model.summary() == fit(**before).summary()


def test_a_dropped_model_frees_its_rows_at_once():
    """Without waiting for the collector of cycles, which may not run for a long time."""
    gc.disable()
    try:
        model = fit(X, Y, l2=1)
        problem = weakref.ref(model._training.problem)
        del model
        assert problem() is None
    finally:
        gc.enable()
