"""Numbers, and nameless sequences of them, copied and checked. Rows count from 0."""

import math
from array import array

from ..errors import InputError
from ..maths.vector import norm
from ..runtime.floats import INFINITY, LARGE, NAN
from ..runtime.hints import Any, Iterable, Iterator, Sequence, Vector
from ..runtime.portable import BLOCK_ROWS, NOT_A_NUMBER, as_vector, packed

SEQUENCES = (list, tuple, array)
DATE_REMEDY = "Turn it into a number in a unit that you choose, such as days since the first date."


def is_date(value: Any) -> bool:
    """Or a time, a duration, or an array of them. As a number it would be ticks of some unit."""
    kind = getattr(getattr(value, "dtype", None), "kind", None)
    return kind in ("m", "M") or hasattr(value, "strftime") or hasattr(value, "total_seconds")


def _unwrapped(values: Any, what: str) -> Any:
    """The containers of NumPy, SciPy, pandas, polars and pyarrow, as lists."""
    if is_date(values):
        raise InputError(f"{what} holds dates or times", DATE_REMEDY)
    if hasattr(values, "toarray"):
        values = values.toarray()
    for method in ("to_pylist", "tolist", "to_list"):
        if hasattr(values, method):
            return getattr(values, method)()
    return values.to_numpy().tolist() if hasattr(values, "to_numpy") else values


def iterate(values: Any, what: str) -> Iterable[Any]:
    """The items of any ordered container."""
    values = _unwrapped(values, what)
    if not (isinstance(values, (str, bytes, set, frozenset)) or hasattr(values, "keys")):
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


def as_column(values: Any, what: str, size: "int | None" = None) -> Sequence[Any]:
    """A value for each row. A table of one column will do."""
    items = as_sequence(values, what, size)
    if all(isinstance(item, SEQUENCES) and len(item) == 1 for item in items):
        return [item[0] for item in items]
    return items


def float_or_nan(value: Any) -> float:
    """NaN for whatever is not a number, such as text or a date."""
    try:
        if type(value) in (int, float):
            return float(value)
        return NAN if is_date(value) else packed([value])[0]
    except NOT_A_NUMBER:
        return NAN


def read_number(value: Any, what: str, low: float = -INFINITY, high: float = INFINITY) -> float:
    """A float in [low, high], which rules out NaN."""
    number = float_or_nan(value)
    if math.isnan(number):
        if is_date(value):
            raise InputError(f"{what} is a date or time", DATE_REMEDY)
        raise InputError(f"{what} must be a number, not {shown(value)}")
    if not low <= number <= high:
        raise InputError(f"{what} must be between {low:g} and {high:g}, not {number:.17g}")
    return number


def shown(value: Any) -> str:
    """A value for a message. One that runs to pages keeps both its ends."""
    if isinstance(value, int) and not -LARGE < value < LARGE:
        return "a vast integer"
    try:
        text = "NaN" if isinstance(value, float) and math.isnan(value) else repr(value)
    except ValueError:  # It holds an integer with more digits than Python prints.
        return "a very long number"
    return text if len(text) <= 600 else f"{text[:280]}…{text[-280:]} ({len(text)} characters)"


def read_flag(value: Any, what: str) -> bool:
    if not ((isinstance(value, int) and value in (0, 1)) or is_boolean(value)):
        raise InputError(f"{what} must be True or False, not {shown(value)}")
    return bool(value)


def is_boolean(value: Any) -> bool:
    return type(value).__name__ in ("bool", "bool_")  # NumPy has its own.


def read_text(value: Any, what: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{what} must be text, not {shown(value)}")
    return str(value)


def read_count(value: Any, what: str, low: int, high: int = 1_000_000_000) -> int:
    number = read_number(value, what, low, high)
    if number != int(number):
        raise InputError(f"{what} must be a whole number, not {number}")
    return int(number)


def plain_numbers(values: Sequence[Any], low: float = -LARGE) -> "Vector | None":
    """The values as floats, if one look at them all shows nothing wrong."""
    try:
        numbers = packed(values)
        if norm(values) <= LARGE and (low < 0 or min(numbers) >= low):
            return None if _holds_a_date(values) else numbers
    except NOT_A_NUMBER:
        pass
    return None


def _holds_a_date(values: Sequence[Any]) -> bool:
    """Some of NumPy's dates and durations pass for floats, so one value of each type is tested."""
    if {float, int}.issuperset(map(type, values)):
        return False
    samples = dict(zip(map(type, values), values)).values()
    has_arrays = any(hasattr(sample, "__len__") for sample in samples)  # One type, many contents.
    return any(map(is_date, values if has_arrays else samples))


def read_numbers(
    values: Sequence[Any],
    what: str,
    low: float = -LARGE,
    column: "int | None" = None,
    first_row: int = 0,
) -> Vector:
    """Floats from `low` up to LARGE, or to -low. Only a failure is looked into cell by cell."""
    numbers = plain_numbers(values, low)
    if numbers is not None:
        return numbers
    for row, value in enumerate(values, first_row):
        try:
            read_number(value, f"row {row} of {what}", low, max(LARGE, -low))
        except InputError as error:
            remedy = error.remedy
            if isinstance(value, str) and column is not None:
                remedy = "Convert it with float(), or give the rows as dicts by column name."
            raise InputError(error.cause, remedy, row=row, column=column) from None
    return packed(values)


def read_vector(values: Any, what: str, size: "int | None" = None, low: float = -LARGE) -> Vector:
    return read_numbers(as_sequence(values, what, size), what, low)


def in_blocks(items: Sequence[Any]) -> Iterator[tuple[int, Sequence[Any]]]:
    """The place of each block's first row, and the block's items."""
    for first in range(0, len(items), BLOCK_ROWS):
        yield first, items[first : first + BLOCK_ROWS]


def is_one_number(value: Any) -> bool:
    is_scalar = hasattr(value, "__float__") and getattr(value, "shape", ()) == ()
    return is_scalar or isinstance(value, (bool, int, float))


def read_per_row(
    values: Any, what: str, rows: int, default: float, low: float = -LARGE
) -> list[Vector]:
    """A number for each row, by block. They are given as a sequence, as one for all, or as None."""
    if values is None or is_one_number(values):
        value = default if values is None else read_number(values, what, low, LARGE)
        full = as_vector([value] * min(rows, BLOCK_ROWS))
        return [full[: len(places)] for _, places in in_blocks(range(rows))]
    items = as_column(values, what, rows)
    return [read_numbers(some, what, low, None, first) for first, some in in_blocks(items)]


def require_width(rows: Sequence[Sequence[Any]], width: int, first_row: int = 0) -> None:
    if set(map(len, rows)) - {width}:
        for i, row in enumerate(rows, first_row):
            if len(row) != width:
                cause = f"row {i} of X has {len(row)} columns, but there must be {width}"
                raise InputError(cause, row=i)


def read_columns(
    rows: Sequence[Sequence[Any]], names: Sequence[str], first_row: int = 0
) -> list[Vector]:
    """Nameless rows, as columns of floats."""
    require_width(rows, len(names), first_row)
    return [
        read_numbers(cells, f"column {j} ({names[j]})", -LARGE, j, first_row)
        for j, cells in enumerate(zip(*rows))
    ]
