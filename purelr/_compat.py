"""The one place that knows which Python this is, and what its floats can hold.

Whatever has an entry for each row is made by `vector`, `packed` or `repeated`, not as a list.
MicroPython's collector moves nothing, so its heap is soon too cut up to hold a long one.
"""

import math
import struct
import sys
from array import array

# Many boards have 32-bit floats. Every tolerance derives from these.
PRECISION = 53 if 1.0 + math.ldexp(1.0, -30) > 1.0 else 24
EPSILON = math.ldexp(1.0, 1 - PRECISION)
LARGEST = math.ldexp(2 - EPSILON, 1023 if PRECISION == 53 else 127)
LARGE = 10.0 ** (300 if PRECISION == 53 else 33)  # Leaves room for sums.
NOT_A_NUMBER = (TypeError, ValueError, OverflowError, getattr(struct, "error", TypeError))
CPYTHON = sys.implementation.name == "cpython"
SMALL_HEAP = sys.implementation.name == "micropython"

TYPE_CHECKING = False  # Importing typing would cost more than the whole of purelr.
if TYPE_CHECKING:
    from typing import Any as Any
    from typing import Union
else:
    Any = PerRow = object

if TYPE_CHECKING or not SMALL_HEAP:
    from collections.abc import Callable as Callable
    from collections.abc import Iterable as Iterable
    from collections.abc import Iterator as Iterator
    from collections.abc import Sequence as Sequence
    from itertools import repeat as repeat
    from math import gcd as gcd
    from math import log1p as log1p
    from operator import add as add
    from operator import mul
    from operator import sub as sub

    Vector = Sequence[float]
    Matrix = list[list[float]]
    BLOCK_ROWS = 384  # So many rows of a table stay in the cache.
    # math.dist copies anything but a tuple, and PyPy unboxes the floats of a list.
    vector: Callable[[Iterable[float]], Vector] = tuple if CPYTHON else list

    def packed(values: Iterable[Any]) -> Vector:
        """Eight bytes a number. Raises one of NOT_A_NUMBER for anything else, text included."""
        items = tuple(values)
        return array("d", struct.pack(f"{len(items)}d", *items))  # Faster than array alone.

    def magnitude(v: Iterable[float]) -> float:
        """The L2 norm, with no overflow or underflow on the way."""
        return math.hypot(*v)

    def rows_of(columns: Sequence[Vector]) -> Sequence[Vector]:
        return list(map(vector, zip(*columns)))

    def columns_of(rows: Sequence[Sequence[Any]]) -> Iterable[Iterable[Any]]:
        return zip(*rows)

else:
    Callable = Iterable = Iterator = Sequence = Vector = Matrix = object
    BLOCK_ROWS = 32

    class View:
        """A sequence whose items are made on demand."""

        def __init__(self, size: int, item: Any, items: Any = None):
            self.size, self.item = size, item
            self.items = items or (lambda: map(item, range(size)))

        def __len__(self) -> int:
            return self.size

        def __iter__(self) -> Iterator[Any]:
            return self.items()

        def __getitem__(self, i: Any) -> Any:
            chosen = range(self.size)[i]
            return self.item(chosen) if isinstance(i, int) else vector(map(self.item, chosen))

    def vector(values: Iterable[float]) -> Vector:
        pieces = [array("d")]
        for value in values:
            if len(pieces[-1]) == 32:
                pieces.append(array("d"))
            pieces[-1].append(value)
        if len(pieces) == 1:
            return pieces[0]
        size = sum(map(len, pieces))
        return View(size, lambda i: pieces[i // 32][i % 32], lambda: (x for p in pieces for x in p))

    packed = vector

    def magnitude(v: Vector) -> float:
        top = max(map(abs, v), default=0.0)
        if not 0 < top < math.inf:
            return sum(map(abs, v))  # Unlike max, this keeps a NaN.
        return top * math.sqrt(sum((x / top) ** 2 for x in v))

    def rows_of(columns: Sequence[Vector]) -> Sequence[Vector]:
        return View(len(columns[0]), lambda i: [c[i] for c in columns], lambda: zip(*columns))

    def columns_of(rows: Sequence[Sequence[Any]]) -> Iterable[Iterable[Any]]:
        for j in range(len(rows[0]) if rows else 0):
            yield View(len(rows), lambda i, j=j: rows[i][j])

    def repeat(value: Any, count: int) -> Iterator[Any]:
        return (value for _ in range(count))

    add, sub, mul = (lambda a, b: a + b), (lambda a, b: a - b), (lambda a, b: a * b)

    def gcd(*integers: int) -> int:
        common = 0
        for other in integers:
            while other:
                common, other = other, common % other
        return abs(common)

    def log1p(x: float) -> float:
        rounded = 1 + x  # The quotient below cancels the error of this sum.
        return x if rounded == 1 else math.log(rounded) * (x / (rounded - 1))


if TYPE_CHECKING:
    PerRow = Union[Iterable[float], float, None]  # A number for each row, or one for all.

if not TYPE_CHECKING and hasattr(math, "sumprod"):
    sumprod = long_sumprod = math.sumprod  # It accumulates in extended precision.
else:

    def sumprod(a: Vector, b: Vector) -> float:
        total: float = sum(map(mul, a, b))
        return total

    def long_sumprod(a: Vector, b: Vector) -> float:
        """For sums in which a plain running total loses digits, as over rows sorted by label."""
        try:
            return fsum(map(mul, a, b))
        except (OverflowError, ValueError):
            return sumprod(a, b)


if TYPE_CHECKING or CPYTHON:
    from math import dist as dist
    from math import fsum
else:

    def fsum(values: Iterable[float]) -> float:
        """A compensated sum. PyPy's own is exact, but would take half the time of a fit."""
        total = lost = 0.0
        for value in values:
            before, total = total, total + value
            part = total - before
            lost += (before - (total - part)) + (value - part)
        if not math.isfinite(total):
            raise OverflowError
        return total + lost

    def dist(a: Vector, b: Vector) -> float:
        total = 0.0
        for i in range(len(a)):
            total += (a[i] - b[i]) * (a[i] - b[i])
        return math.sqrt(total) if 1 / LARGE < total < LARGE else magnitude(subtract(a, b))


def multiply(a: Vector, b: Iterable[float]) -> Vector:
    return vector(map(mul, a, b))


def subtract(a: Vector, b: Vector) -> Vector:
    return vector(map(sub, a, b))


def repeated(value: float, count: int) -> Vector:
    return vector(repeat(value, count))
