"""Rows that can be read again, as a problem that holds one block of them at a time."""

from ..errors import InputError
from ..maths.blocks import Block, Stream
from ..runtime.hints import Any, Callable, Iterable, Iterator, Label, Sequence, Vector
from ..runtime.portable import BLOCK_ROWS, as_vector, packed
from .features import Feature
from .labels import find_classes
from .naming import design_for_rows
from .tables import field_names
from .training import Training, block_of
from .values import as_column, as_sequence, read_columns, read_flag, read_numbers

PRIME = 1_000_000_007
ROW_FORM = "(x, y) or (x, y, weight)"
SAME_ROWS = "It must give the same rows, in the same order, each time that it is called."


def read_stream(
    rows: Callable[[], Iterable[Any]],
    intercept: bool,
    l2: float,
    l1: float,
    positive: "Label | None",
    names: "Iterable[str | Feature] | None",
) -> Training:
    if not callable(rows):
        raise InputError(f"rows must be a function that yields {ROW_FORM}, afresh at each call")
    intercept, source = read_flag(intercept, "intercept"), _Source(rows)
    classes = find_classes(((y, weights) for _, _, y, weights in source.batches()), positive, None)
    design = design_for_rows([source.first_x], names)

    def blocks() -> Iterator[Block]:
        checksum = 0
        for first, X, y, weights in source.batches():
            columns = read_columns(X, design.columns, first)
            outcomes = classes.outcomes(y, weights, first)
            for numbers in columns + [packed(outcomes.y), packed(outcomes.not_y), weights]:
                digits = int.from_bytes(bytes(numbers), "big")  # type: ignore[arg-type]
                checksum = (checksum * 257 + digits % PRIME) % PRIME
            if any(weights):
                yield block_of(columns, intercept, as_vector([0.0] * len(y)), outcomes)
        source.require_same("checksum", checksum)

    def given_weights() -> Iterator[float]:
        return (weight for _, _, _, weights in source.batches() for weight in weights)

    return Training(design, classes.labels, Stream(blocks), given_weights, intercept, False, l2, l1)


class _Source:
    """The caller's function, and what its first reading showed."""

    def __init__(self, rows: Callable[[], Iterable[Any]]):
        self._rows = rows
        self._seen: dict[str, int] = {}
        self.first_x: Sequence[Any] = ()

    def require_same(self, what: str, value: int) -> None:
        before = self._seen.setdefault(what, value)
        if value != before:
            how = f"there were {before}, and now {value}" if what == "count" else "a value differs"
            raise InputError(f"the rows changed between passes: {how}", SAME_ROWS)

    def batches(self) -> Iterator[tuple[int, list[Any], Sequence[Any], Vector]]:
        """For each block: the place of its first row; and its X, y and weights."""
        first, rows = 0, self._rows()
        if not hasattr(rows, "__iter__") and not hasattr(rows, "__next__"):
            rows = as_sequence(rows, "what rows returns")
        X: list[Any] = []
        y: list[Any] = []
        weights: list[Any] = []
        for row in rows:
            if not isinstance(row, (tuple, list)) or len(row) not in (2, 3):
                place = first + len(y)
                raise InputError(f"row {place} must be {ROW_FORM}", row=place)
            x = row[0]
            X.append(tuple(x) if type(x) in (tuple, list) else _copied_x(x, first + len(y)))
            y.append(row[1])
            weights.append(row[2] if len(row) == 3 else 1.0)
            if len(y) == BLOCK_ROWS:
                yield self._batch(first, X, y, weights)
                first, X, y, weights = first + BLOCK_ROWS, [], [], []
        if y:
            yield self._batch(first, X, y, weights)
        self.require_same("count", first + len(y))
        if not first + len(y):
            raise InputError("rows gives no rows")

    def _batch(
        self, first: int, X: list[Any], y: list[Any], weights: list[Any]
    ) -> tuple[int, list[Any], Sequence[Any], Vector]:
        if first == 0:
            self.first_x = X[0]
        return first, X, as_column(y, "y"), read_numbers(weights, "weights", 0.0, None, first)


def _copied_x(x: Any, place: int) -> tuple[Any, ...]:
    """A copy, since a generator may reuse its buffer."""
    if field_names(x) is not None:
        raise InputError(
            f"x in row {place} has names, which a stream does not match",
            "Give a list of numbers.",
            row=place,
        )
    return tuple(as_sequence(x, f"x in row {place}"))
