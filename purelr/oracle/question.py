"""What the oracle is asked: a problem as `fit` reads it, and the numbers that a proof is about."""

from collections.abc import Iterable, Sequence, Sized
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from typing import Any, Optional, Union

from ..data.features import Feature
from ..data.labels import Classes
from ..data.tables import ColumnTable, read_container, require_same_index
from ..data.training import Training, read_training
from ..data.values import as_column, read_flag
from ..errors import InputError
from ..runtime.hints import Label, Labels, PerRow, Rows
from ..runtime.portable import picker
from .exact import (
    Number,
    exact_column,
    exact_columns,
    exact_labels,
    exact_number,
    exact_per_row,
    require_short_denominator,
)
from .verifier import Data

Names = Optional[Iterable[Union[str, Feature]]]


class Question:
    """`numbers` is the problem as the verifier takes it. Without `exact` ones, it has doubles."""

    def __init__(self, training: Training, exact: "dict[str, Any] | None" = None):
        doubles = as_doubles(training)
        self.training, self.numbers = training, {**doubles, **(exact or {})}
        self.unweighted = {**doubles, "weights": [1.0] * len(doubles["y"])}  # With every row.
        self.inputs = "doubles" if exact is None else "exact"
        self.was_rounded = self.numbers != doubles  # Whether `training` has other numbers.
        if exact is not None and self.was_rounded:
            require_short_denominator(chain(exact["offset"], *exact["X"]))
            pairs = set(zip(exact["weights"], exact["y"]))
            successes = [Fraction(weight) * Fraction(share) for weight, share in pairs]
            require_short_denominator([*exact["weights"], *successes, exact["l2"], exact["l1"]])

    def data(self) -> Data:
        return Data(self.numbers, self.inputs)


def as_doubles(training: Training) -> dict[str, Any]:
    """The problem that `fit` solves, as plain JSON values."""
    problem = training.problem
    flipped = training.classes == [1, 0]  # Then it is `not_y` that was given, and is exact.
    outcomes = [block.outcomes for block in problem.blocks]
    return {
        "X": [
            list(row[problem.slope_places.start :]) for b in problem.blocks for row in b.X.rows()
        ],
        "y": [share for some in outcomes for share in (some.not_y if flipped else some.y)],
        "weights": [weight for some in outcomes for weight in some.weights],
        "offset": problem.offset(),
        "intercept": problem.intercept,
        "positive": 0 if flipped else 1,
        "l2": problem.l2,
        "l1": problem.l1,
    }


def as_rows(columns: Sequence[Sequence[Number]], count: int) -> list[list[Number]]:
    return [[column[i] for column in columns] for i in range(count)]


def read_question(
    X: Rows,
    y: Labels,
    intercept: bool,
    weights: PerRow,
    offset: PerRow,
    l2: float,
    l1: float,
    firth: bool,
    positive: Optional[Label],
    names: Names,
    as_floats: bool = True,
) -> Question:
    if firth:
        raise InputError("the oracle does not take firth: that objective is not convex")
    table = read_container(X)  # Everything may be read twice, so no iterator may be left.
    y, weights, offset, names = _kept(y), _kept(weights), _kept(offset), _kept(names)
    require_same_index([("X", X), ("y", y), ("weights", weights), ("offset", offset)])
    training = read_training(table, y, intercept, weights, offset, l2, l1, positive, names)
    if read_flag(as_floats, "as_floats"):
        question = Question(training)
        if not all(training.given_weights()):
            with suppress(InputError):  # The rows of no weight need not have usable labels.
                every_row = read_training(
                    table, y, intercept, None, offset, l2, l1, positive, names
                )
                question.unweighted = as_doubles(every_row)
        return question

    labels = as_column(y, "y")
    all_weights = exact_per_row(weights, "weights", len(labels), 1.0)
    all_offsets = exact_per_row(offset, "offset", len(labels), 0.0)
    rows = [i for i, weight in enumerate(all_weights) if weight]
    exact = {
        "X": as_rows(_columns(table, training, rows), len(rows)),
        "y": exact_labels([labels[i] for i in rows], rows, "y", Classes(training.classes)),
        "weights": [all_weights[i] for i in rows],
        "offset": [all_offsets[i] for i in rows],
        "l2": exact_number(l2, "l2"),
        "l1": exact_number(l1, "l1"),
    }
    return Question(training, exact)


def _kept(values: Any) -> Any:
    return (
        list(values) if isinstance(values, Iterable) and not isinstance(values, Sized) else values
    )


def _columns(
    table: "ColumnTable | list[Any]", training: Training, rows: Sequence[int]
) -> list[list[Number]]:
    if isinstance(table, list):
        named = enumerate(training.design.columns)
        return [exact_column([table[i][j] for i in rows], rows, name) for j, name in named]
    design, places = training.design.locate(table)
    cells = {f.name: picker(rows)(table.cells(j)) for f, j in zip(design.features, places)}
    return exact_columns(design, cells, rows, design.notation)
