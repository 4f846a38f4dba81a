"""`fit`'s data and penalties, read into a problem."""

from ..errors import InputError
from ..maths.dense import Dense
from ..maths.logistic import Outcomes
from ..maths.problem import Block, Problem
from ..runtime.floats import LARGE
from ..runtime.hints import Iterable, Label, Labels, PerRow, Rows, Sequence, Vector
from ..runtime.portable import as_vector
from .features import INTERCEPT, Feature, column_names, read_features
from .labels import read_outcomes
from .values import in_blocks, read_columns, read_flag, read_number, read_per_row, read_rows


class Training:
    """A problem, and what its numbers stand for.

    Rows of weight 0 are not in the problem.
    """

    def __init__(
        self,
        X: Rows,
        y: Labels,
        intercept: bool = True,
        weights: PerRow = None,
        offset: PerRow = None,
        l2: float = 0.0,
        l1: float = 0.0,
        positive: "Label | None" = None,
        names: "Iterable[str | Feature] | None" = None,
    ):
        rows = read_rows(X)
        if not rows:
            raise InputError("X has no rows")
        intercept = read_flag(intercept, "intercept")
        l2, l1 = read_number(l2, "l2", 0, LARGE), read_number(l1, "l1", 0, LARGE)
        given_names = getattr(X, "columns", None) if names is None else names
        self.features = read_features(given_names, len(rows[0]))
        slope_names = column_names(self.features)

        self.classes, outcomes = read_outcomes(y, weights, positive, len(rows))
        offsets = read_per_row(offset, "offset", len(rows), 0.0)
        self.has_offset, self._given_weights = offset is not None, [o.weights for o in outcomes]
        blocks = []
        for (first, some_rows), some_offsets, some_outcomes in zip(
            in_blocks(rows), offsets, outcomes
        ):
            columns = read_columns(some_rows, slope_names, first)
            if any(some_outcomes.weights):
                blocks.append(_block(columns, intercept, some_offsets, some_outcomes))
        all_names = [INTERCEPT] + slope_names if intercept else slope_names
        self.problem = Problem(blocks, all_names, intercept, l2, l1)

    def by_input_row(self, values: Iterable[float], dropped: float) -> list[float]:
        """One value for each row that was given, from one for each row of the problem."""
        remaining = iter(values)
        return [next(remaining) if w else dropped for some in self._given_weights for w in some]


def _block(columns: Sequence[Vector], intercept: bool, offset: Vector, outcomes: Outcomes) -> Block:
    weights = outcomes.weights
    if not all(weights):

        def kept(values: Vector) -> Vector:
            return as_vector([value for value, weight in zip(values, weights) if weight])

        columns, offset = list(map(kept, columns)), kept(offset)
        outcomes = Outcomes(kept(weights), kept(outcomes.y), kept(outcomes.not_y))
    ones = [as_vector([1.0] * len(offset))] if intercept else []
    return Block(Dense(ones + list(columns), len(offset)), offset, outcomes)
