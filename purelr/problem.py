"""One problem to solve: the data and the penalties, validated once."""

from ._compat import LARGE, Any, Sequence, Vector, multiply, packed, repeated
from .errors import InputError
from .features import INTERCEPT, column_names, read_features
from .inputs import read_columns, read_number, read_per_row, read_rows
from .labels import read_labels

WEIGHT_RANGE = LARGE ** (1 / 3)  # Leaves room for products with tiny probabilities.


class Problem:
    """Minimise Σ row losses + l2/2·|slopes|² + l1·|slopes|₁, where z = offset + X·params.

    `columns` and `names` have an entry for each parameter: the intercept is the weight on a
    first column of ones. Rows of weight 0 are gone; `kept` has the others' positions in the input.
    """

    def __init__(
        self,
        X: Any,
        y: Any,
        *,
        intercept: bool = True,
        weights: Any = None,
        offset: Any = None,
        l2: float = 0.0,
        l1: float = 0.0,
        positive: Any = None,
        names: Any = None,
    ):
        rows = read_rows(X)
        self.given_rows = len(rows)
        if not rows:
            raise InputError("X has no rows")
        if intercept not in (True, False):
            raise InputError(f"intercept must be True or False, not {intercept!r}")
        self.intercept = bool(intercept)
        self.features = read_features(
            getattr(X, "columns", None) if names is None else names, len(rows[0])
        )
        self.names = [INTERCEPT] * int(intercept) + column_names(self.features)
        self.slopes = range(int(intercept), len(self.names))
        self.l2 = read_number(l2, "l2", 0, LARGE)
        self.l1 = read_number(l1, "l1", 0, LARGE)
        self.has_offset = offset is not None

        columns = read_columns(rows, self.names[int(intercept) :])
        weights = read_weights(weights, len(rows))
        offset = read_per_row(offset, "offset", len(rows), 0.0)
        self.classes, y, not_y = read_labels(y, weights, positive)
        self.kept = range(len(rows)) if all(weights) else [i for i, w in enumerate(weights) if w]
        self.columns: list[Vector] = [repeated(1.0, len(self.kept))] * int(intercept)
        self.columns += [self._keep(column) for column in columns]
        self.weights, self.offset = self._keep(weights), self._keep(offset)
        self.y, self.not_y = self._keep(y), self._keep(not_y)
        self.successes = multiply(self.weights, self.y)
        self.failures = multiply(self.weights, self.not_y)

    def _keep(self, values: Vector) -> Vector:
        return values if len(values) == len(self.kept) else packed(values[i] for i in self.kept)

    def intercept_is_infinite(self) -> bool:
        """Whether there is an intercept, but only one class."""
        return self.intercept and not (any(self.y) and any(self.not_y))

    def slope_names(self, indices: Sequence[int]) -> list[str]:
        return [self.names[j] for j in indices if j in self.slopes]


def read_weights(weights: Any, rows: int) -> Vector:
    values = read_per_row(weights, "weights", rows, 1.0, low=0.0)
    if not any(values):
        raise InputError("every weight is 0, which leaves no rows")
    if not 1 / WEIGHT_RANGE < max(values) < WEIGHT_RANGE:
        raise InputError(
            f"the largest weight must be between {1 / WEIGHT_RANGE:g} and {WEIGHT_RANGE:g}"
        )
    return values
