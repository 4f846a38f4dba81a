"""The one place that knows which Python this is, and what its floats can hold."""

import math
import struct
import sys
from array import array

TYPE_CHECKING = False  # Importing typing would cost more than the whole of purelr.

if TYPE_CHECKING or sys.implementation.name != "micropython":
    from collections.abc import Callable as Callable
    from collections.abc import Iterable as Iterable
    from collections.abc import Iterator as Iterator
    from collections.abc import Sequence as Sequence
    from math import fsum
    from math import gcd as gcd
    from math import hypot as hypot
    from math import log1p as log1p
    from operator import mul, sub

    Vector = Sequence[float]
    Matrix = list[list[float]]
    # math.dist copies anything but a tuple, and PyPy unboxes the floats of a list.
    vector: Callable[[Iterable[float]], Vector] = (
        tuple if sys.implementation.name == "cpython" else list
    )

    def packed(values: "Sequence[Any]") -> Vector:
        """Eight bytes a number. Raises one of NOT_A_NUMBER for anything else, text included."""
        return array("d", struct.pack(f"{len(values)}d", *values))  # Faster than array alone.

    def rows_of(columns: Sequence[Vector]) -> Sequence[Vector]:
        return list(map(vector, zip(*columns)))

else:
    Callable = Iterable = Iterator = Sequence = Vector = Matrix = object

    def vector(values: Iterable[float]) -> Vector:
        return array("d", values)  # A quarter of the memory of a list.

    packed = vector

    class rows_of:
        """A view, since thousands of small rows would cut the heap into useless pieces."""

        def __init__(self, columns: Sequence[Vector]):
            self.columns = columns

        def __len__(self) -> int:
            return len(self.columns[0])

        def __iter__(self) -> Iterator[Vector]:
            return zip(*self.columns)

        def __getitem__(self, i: int) -> Vector:
            return vector([column[i] for column in self.columns])

    def mul(a: float, b: float) -> float:
        return a * b

    def sub(a: float, b: float) -> float:
        return a - b

    fsum = sum

    def gcd(*integers: int) -> int:
        common = 0
        for other in integers:
            while other:
                common, other = other, common % other
        return abs(common)

    def hypot(*values: float) -> float:
        top = max(map(abs, values), default=0.0)
        if not 0 < top < math.inf:
            return sum(map(abs, values))  # Unlike max, this keeps a NaN.
        return top * math.sqrt(sum((v / top) ** 2 for v in values))

    def log1p(x: float) -> float:
        rounded = 1 + x  # The quotient below cancels the error of this sum.
        return x if rounded == 1 else math.log(rounded) * (x / (rounded - 1))


if TYPE_CHECKING:
    from typing import Any as Any
    from typing import Union

    PerRow = Union[Iterable[float], float, None]  # A number for each row, or one for all.
else:
    Any = PerRow = object

if not TYPE_CHECKING and hasattr(math, "sumprod"):
    sumprod = long_sumprod = math.sumprod  # It accumulates in extended precision.
else:

    def sumprod(a: Vector, b: Vector) -> float:
        total: float = sum(map(mul, a, b))
        return total

    def long_sumprod(a: Vector, b: Vector) -> float:
        """For sums over the rows, where a plain running total loses digits on sorted data."""
        try:
            return fsum(map(mul, a, b))
        except (OverflowError, ValueError):
            return sumprod(a, b)


if TYPE_CHECKING or sys.implementation.name == "cpython":
    from math import dist as dist
else:

    def dist(a: Vector, b: Vector) -> float:
        total = 0.0
        for i in range(len(a)):
            total += (a[i] - b[i]) * (a[i] - b[i])
        return math.sqrt(total) if 1 / LARGE < total < LARGE else hypot(*subtract(a, b))


def multiply(a: Vector, b: Vector) -> Vector:
    return vector(map(mul, a, b))


def subtract(a: Vector, b: Vector) -> list[float]:
    return list(map(sub, a, b))


NOT_A_NUMBER = (TypeError, ValueError, OverflowError, getattr(struct, "error", TypeError))


# Many boards have 32-bit floats. Every tolerance derives from these.
PRECISION = 53 if 1.0 + math.ldexp(1.0, -30) > 1.0 else 24
EPSILON = math.ldexp(1.0, 1 - PRECISION)
LARGEST = math.ldexp(2 - EPSILON, 1023 if PRECISION == 53 else 127)
LARGE = 10.0 ** (300 if PRECISION == 53 else 33)  # Leaves room for sums.
