"""Built-ins that some runtimes lack, with a stand-in for each."""

import math
import struct
from array import array

from .floats import DOUBLE, INFINITY, LARGE
from .hints import TYPE_CHECKING, Any, Callable, Iterable, Iterator, Sequence, Vector
from .host import CPYTHON, MICRO

NOT_A_NUMBER = (TypeError, ValueError, OverflowError, getattr(struct, "error", TypeError))

# A block should stay in the processor's cache. MicroPython's collector moves nothing, so its
# heap is soon too cut up to hold a long vector.
BLOCK_ROWS = (32 if DOUBLE else 8) if MICRO else 1024

if TYPE_CHECKING or not MICRO:
    from math import gcd as gcd
    from math import hypot as hypot
    from math import log1p as log1p
    from operator import add as add
    from operator import itemgetter
    from operator import mul as mul
    from operator import sub as sub

    # The form in which arithmetic is fastest: math.dist copies anything but a tuple, and PyPy
    # unboxes the floats of a list.
    as_vector: Callable[[Iterable[float]], Vector] = tuple if CPYTHON else list
    bit_length = int.bit_length

    def packed(values: Sequence[Any]) -> Vector:
        """Eight bytes a number. Raises one of NOT_A_NUMBER for anything else, text included."""
        return array("d", struct.pack(f"{len(values)}d", *values))  # Faster than array alone.

    def rows_of(columns: Sequence[Vector]) -> Iterable[Vector]:
        """The rows, for reading again and again."""
        return list(zip(*columns) if CPYTHON else map(as_vector, zip(*columns)))

    def picker(places: Sequence[Any]) -> Callable[[Any], Sequence[Any]]:
        """A function that takes these places from a sequence, or these keys from a dict."""
        if len(places) > 1:
            return itemgetter(*places)
        return lambda values: [values[i] for i in places]

    def tidied(text: str) -> str:
        """With one spelling of each accent, and single spaces."""
        text = " ".join(text.split())
        if text.isascii():
            return text
        from unicodedata import normalize

        return normalize("NFC", text)

    casefold = str.casefold

else:

    def packed(values: Iterable[Any]) -> Vector:
        return array("d" if DOUBLE else "f", values)

    as_vector = packed

    class rows_of:
        """Makes the rows afresh at each reading, which halves the memory."""

        def __init__(self, columns: Sequence[Vector]):
            self.columns = columns

        def __iter__(self) -> Iterator[Vector]:
            return zip(*self.columns)

    def picker(places: Sequence[Any]) -> Any:
        return lambda values: [values[i] for i in places]

    def tidied(text: str) -> str:
        return " ".join(text.split())

    casefold = str.lower

    add, sub, mul = (lambda a, b: a + b), (lambda a, b: a - b), (lambda a, b: a * b)

    def bit_length(integer: int) -> int:
        return len(bin(abs(integer)).lstrip("0b"))

    def gcd(*integers: int) -> int:
        common = 0
        for other in integers:
            while other:
                common, other = other, common % other
        return abs(common)

    def hypot(*values: float) -> float:
        largest = max(map(abs, values), default=0.0)
        if not 0 < largest < INFINITY:
            return sum(map(abs, values))  # Unlike max, this keeps a NaN.
        return largest * math.sqrt(sum((x / largest) ** 2 for x in values))

    def log1p(x: float) -> float:
        rounded = 1 + x  # The quotient below cancels the error of this sum.
        return x if rounded == 1 else math.log(rounded) * (x / (rounded - 1))


def lost_in_sum(a: float, b: float, total: float) -> float:
    """Exactly what rounding took from a + b to give `total`."""
    part = total - a
    return (a - (total - part)) + (b - part)


if TYPE_CHECKING or CPYTHON:
    from math import dist as dist
    from math import fsum
else:

    def fsum(values: Iterable[float]) -> float:
        """A compensated sum. PyPy's own is exact, but would take half the time of a fit."""
        total = lost = 0.0
        for value in values:
            before, total = total, total + value
            lost += lost_in_sum(before, value, total)
        return total + lost if math.isfinite(total) else total

    def dist(a: Vector, b: Vector) -> float:
        total = 0.0
        for i in range(len(a)):
            total += (a[i] - b[i]) * (a[i] - b[i])
        return math.sqrt(total) if 1 / LARGE < total < LARGE else hypot(*map(sub, a, b))


def accurate_sum(values: Vector) -> float:
    """As if added at twice the precision, and rounded once. A sum that overflows is not finite."""
    try:
        return fsum(values)
    except (OverflowError, ValueError):
        return sum(values)


if not TYPE_CHECKING and hasattr(math, "sumprod"):
    sumprod = accurate_sumprod = math.sumprod  # It accumulates in extended precision.
else:

    def sumprod(a: Vector, b: Vector) -> float:
        total: float = sum(map(mul, a, b))
        return total

    def accurate_sumprod(a: Vector, b: Vector) -> float:
        return accurate_sum(list(map(mul, a, b)))
