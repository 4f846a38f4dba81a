"""The caller's containers, copied into plain ones and checked. Rows count from 0."""

import math
from array import array

from ..errors import InputError
from ..maths.vector import norm
from ..runtime.floats import LARGE
from ..runtime.hints import Any, Iterable, Iterator, Sequence, Vector
from ..runtime.portable import BLOCK_ROWS, NOT_A_NUMBER, as_vector, packed

SEQUENCES = (list, tuple, array)


def _unwrapped(values: Any) -> Any:
    """NumPy's and pandas' containers as lists. Iterating over a data frame would give its names."""
    if hasattr(values, "to_numpy"):
        values = values.to_numpy()
    return values.tolist() if hasattr(values, "tolist") else values


def iterate(values: Any, what: str) -> Iterable[Any]:
    """The items of any ordered container."""
    values = _unwrapped(values)
    if not isinstance(values, (str, bytes, dict, set)):
        try:
            items: Iterable[Any] = iter(values)
            return items
        except TypeError:
            pass
    raise InputError(f"{what} must be a sequence, not {type(values).__name__}")


def as_sequence(values: Any, what: str, size: "int | None" = None) -> Sequence[Any]:
    items = values if isinstance(values, SEQUENCES) else list(iterate(values, what))
    if size is not None and len(items) != size:
        raise InputError(f"{what} has length {len(items)}, where {size} is needed")
    return items


def read_number(value: Any, what: str, low: float = -math.inf, high: float = math.inf) -> float:
    """A float in [low, high], which rules out NaN."""
    try:
        number = packed([value])[0]
    except NOT_A_NUMBER:
        number = math.nan
    if math.isnan(number):
        raise InputError(f"{what} must be a number, not {repr(value)[:40]}")
    if not low <= number <= high:
        raise InputError(f"{what} must be between {low:g} and {high:g}, not {number}")
    return number


def read_flag(value: Any, what: str) -> bool:
    if value not in (True, False):
        raise InputError(f"{what} must be True or False, not {repr(value)}")
    return bool(value)


def read_count(value: Any, what: str, low: int, high: int = 1 << 30) -> int:
    number = read_number(value, what, low, high)
    if number != int(number):
        raise InputError(f"{what} must be a whole number, not {number}")
    return int(number)


def read_numbers(
    values: Sequence[Any],
    what: str,
    low: float = -LARGE,
    column: "int | None" = None,
    first_row: int = 0,
) -> Vector:
    """Floats from `low` up to LARGE, or to -low. Only a failure is looked into cell by cell."""
    try:
        numbers = packed(values)
        if norm(values) <= LARGE and (low < 0 or min(numbers) >= low):
            return numbers
    except NOT_A_NUMBER:
        pass
    for row, value in enumerate(values, first_row):
        try:
            read_number(value, f"row {row} of {what}", low, max(LARGE, -low))
        except InputError as error:
            raise InputError(error.cause, row=row, column=column) from None
    return packed(values)


def read_vector(values: Any, what: str, size: "int | None" = None, low: float = -LARGE) -> Vector:
    return read_numbers(as_sequence(values, what, size), what, low)


def in_blocks(items: Sequence[Any]) -> Iterator[tuple[int, Sequence[Any]]]:
    """The place of each block's first row, and the block's items."""
    for first in range(0, len(items), BLOCK_ROWS):
        yield first, items[first : first + BLOCK_ROWS]


def read_per_row(
    values: Any, what: str, rows: int, default: float, low: float = -LARGE
) -> list[Vector]:
    """A number for each row, by block. They are given as a sequence, as one for all, or as None."""
    if values is None or isinstance(values, (int, float)) or getattr(values, "shape", None) == ():
        value = read_number(default if values is None else values, what, low, LARGE)
        full = as_vector([value] * min(rows, BLOCK_ROWS))
        return [full[: len(places)] for _, places in in_blocks(range(rows))]
    items = as_sequence(values, what, rows)
    return [read_numbers(some, what, low, None, first) for first, some in in_blocks(items)]


def read_rows(X: Any, width: "int | None" = None, encode: Any = None) -> Sequence[Sequence[Any]]:
    """Rows of one width, whose cells `read_columns` has still to check. `encode` reads dicts."""
    rows = _unwrapped(X)
    if not (isinstance(rows, SEQUENCES) and set(map(type, rows)) <= set(SEQUENCES)):
        given, rows = iterate(rows, "X"), []
        for row in given:  # Copy each as it comes, since a generator may reuse its buffer.
            try:
                rows.append(
                    encode(row) if encode and isinstance(row, dict) else list(iterate(row, "it"))
                )
            except InputError as error:
                raise InputError(f"row {len(rows)} of X: {error}", row=len(rows)) from None
    widths = set(map(len, rows))
    width = len(rows[0]) if width is None and rows else width
    for i, row in enumerate(rows if widths - {width} else ()):
        if len(row) != width:
            raise InputError(
                f"row {i} of X has {len(row)} columns, where {width} are needed", row=i
            )
    checked: Sequence[Sequence[Any]] = rows
    return checked


def read_columns(
    rows: Sequence[Sequence[Any]], names: Sequence[str], first_row: int = 0
) -> list[Vector]:
    return [
        read_numbers(cells, f"column {j} ({names[j]})", -LARGE, j, first_row)
        for j, cells in enumerate(zip(*rows))
    ]
