"""The caller's containers, copied into plain ones and checked. Rows count from 0."""

import math
from array import array

from ._compat import LARGE, NOT_A_NUMBER, Any, Iterable, Sequence, Vector, hypot, packed
from .errors import InputError


def iterate(values: Any, what: str) -> Iterable[Any]:
    """The items of any ordered container, NumPy's and pandas' as plain Python objects."""
    if hasattr(values, "to_numpy"):  # Iterating over a data frame gives its column names.
        values = values.to_numpy()
    if hasattr(values, "tolist"):
        values = values.tolist()
    if not isinstance(values, (str, bytes, dict, set)):
        try:
            items: Iterable[Any] = iter(values)
            return items
        except TypeError:
            pass
    raise InputError(f"{what} must be a sequence, not {type(values).__name__}")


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


def read_count(value: Any, what: str, low: int, high: int = 1 << 30) -> int:
    number = read_number(value, what, low, high)
    if number != int(number):
        raise InputError(f"{what} must be a whole number, not {number}")
    return int(number)


def read_numbers(
    values: Sequence[Any], what: str, low: float = -LARGE, column: "int | None" = None
) -> Vector:
    """Floats from `low` up to LARGE, or to -low. Only a failure is looked into cell by cell."""
    try:
        numbers = packed(values)
        if hypot(*values) <= LARGE and (low < 0 or min(numbers) >= low):
            return numbers
    except NOT_A_NUMBER:
        pass
    for row, value in enumerate(values):
        try:
            read_number(value, f"row {row} of {what}", low, max(LARGE, -low))
        except InputError as error:
            raise InputError(str(error), row, column) from None
    return packed(values)


def read_vector(values: Any, what: str, size: "int | None" = None, low: float = -LARGE) -> Vector:
    items = list(iterate(values, what))
    if size is not None and len(items) != size:
        raise InputError(f"{what} has length {len(items)}, where {size} is needed")
    return read_numbers(items, what, low)


def read_per_row(values: Any, what: str, rows: int, default: float, low: float = -LARGE) -> Vector:
    """A number for each row, given as a sequence, as one number for all, or as None."""
    if values is None or isinstance(values, (int, float)) or getattr(values, "shape", None) == ():
        return packed([read_number(default if values is None else values, what, low, LARGE)] * rows)
    return read_vector(values, what, rows, low)


def read_rows(X: Any, width: "int | None" = None, encode: Any = None) -> list[Sequence[Any]]:
    """Rows of one width, whose cells `read_columns` has still to check. `encode` reads dicts."""
    rows: list[Sequence[Any]] = []
    stored = isinstance(X, (list, tuple)) or hasattr(X, "shape")  # A generator may reuse a buffer.
    for row in iterate(X, "X"):
        if not (stored and isinstance(row, (list, tuple, array))):
            try:
                row = encode(row) if encode and isinstance(row, dict) else list(iterate(row, "it"))
            except InputError as error:
                raise InputError(f"row {len(rows)} of X: {error}", len(rows)) from None
        if width is None:
            width = len(row)
        if len(row) != width:
            message = f"row {len(rows)} of X has {len(row)} columns, where {width} are needed"
            raise InputError(message, len(rows))
        rows.append(row)
    return rows


def read_columns(rows: Sequence[Sequence[Any]], names: Sequence[str]) -> list[Vector]:
    return [
        read_numbers(cells, f"column {j} ({names[j]})", column=j)
        for j, cells in enumerate(zip(*rows))
    ]
