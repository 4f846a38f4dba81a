"""`fit`'s data and penalties, read into a problem."""

from ..errors import InputError
from ..maths.blocks import Block, picked_block
from ..maths.categories import matrix_of
from ..maths.logistic import Outcomes
from ..maths.problem import Problem
from ..runtime.floats import LARGE
from ..runtime.hints import (
    Any,
    Callable,
    Data,
    Iterable,
    Iterator,
    Label,
    Labels,
    PerRow,
    Sequence,
    Vector,
)
from ..runtime.portable import as_vector
from .design import INTERCEPT, Design
from .features import Feature
from .labels import read_outcomes
from .naming import design_for_rows, design_for_table
from .tables import Table, read_container, require_same_index
from .values import in_blocks, read_columns, read_flag, read_number, read_per_row


class Training:
    """A problem, and what its numbers stand for.

    Rows of no weight, or with a missing value, are not in the problem. `given_weights()` goes
    through every row that was given: its weight, or None if a value is missing.
    """

    def __init__(
        self,
        design: Design,
        classes: Sequence[Label],
        blocks: Iterable[Block],
        given_weights: "Callable[[], Iterable[float | None]]",
        intercept: bool,
        has_offset: bool,
        l2: float,
        l1: float,
    ):
        self.design, self.classes = design, list(classes)
        self.given_weights, self.has_offset = given_weights, has_offset
        l2, l1 = read_number(l2, "l2", 0, LARGE), read_number(l1, "l1", 0, LARGE)
        first = [INTERCEPT] if intercept else []
        terms = design.term_names
        self.problem = Problem(blocks, first + design.columns, intercept, l2, l1, first + terms)


def read_training(
    X: Data,
    y: Labels,
    intercept: bool = True,
    weights: PerRow = None,
    offset: PerRow = None,
    l2: float = 0.0,
    l1: float = 0.0,
    positive: "Label | None" = None,
    names: "Iterable[str | Feature] | None" = None,
) -> Training:
    require_same_index([("X", X), ("y", y), ("weights", weights), ("offset", offset)])
    intercept, data = read_flag(intercept, "intercept"), read_container(X)
    row_count = data.height if isinstance(data, Table) else len(data)
    if row_count == 0:
        raise InputError("X has no rows")
    column_blocks: Iterator[Sequence[Any]]
    if isinstance(data, Table):
        design = design_for_table(data, names)
        column_blocks = (columns for _, columns in _read_strictly(design, data))
    else:
        design = design_for_rows(data, names)
        column_blocks = (
            read_columns(rows, design.columns, first) for first, rows in in_blocks(data)
        )

    classes, outcomes = read_outcomes(y, weights, row_count, positive)
    offsets = read_per_row(offset, "offset", row_count, 0.0)
    blocks = [
        block_of(columns, intercept, some_offsets, some_outcomes)
        for columns, some_offsets, some_outcomes in zip(column_blocks, offsets, outcomes)
        if any(some_outcomes.weights)
    ]

    def given_weights() -> Iterator[float]:
        return (weight for some in outcomes for weight in some.weights)

    return Training(
        design, classes.labels, blocks, given_weights, intercept, offset is not None, l2, l1
    )


def _read_strictly(design: Design, table: Table) -> Iterator[tuple[Sequence[int], list[Any]]]:
    try:
        yield from design.read(table)
    except InputError as error:
        if error.row is None or not error.columns:
            raise
        remedy = "" if error.options else error.remedy  # `fit` has no options for reading.
        remedy = remedy or "Mend it, or use fit_table, which takes categories and missing values."
        column = table.find(error.columns[0])
        raise InputError(error.cause, remedy, error.columns, error.row, column) from None


def block_of(columns: Sequence[Any], intercept: bool, offset: Vector, outcomes: Outcomes) -> Block:
    """The rows that have weight, with the intercept's column put first."""
    ones = [as_vector([1.0] * len(offset))] if intercept else []
    block = Block(matrix_of(ones + list(columns), len(offset)), offset, outcomes)
    if all(outcomes.weights):
        return block
    return picked_block(block, [i for i, weight in enumerate(outcomes.weights) if weight])
