"""Vector arithmetic."""

import math

from ._compat import (
    LARGEST,
    PRECISION,
    Iterable,
    Matrix,
    Sequence,
    Vector,
    long_sumprod,
    magnitude,
    sumprod,
)
from .errors import InputError
from .inputs import read_vector


def dot(a: Iterable[float], b: Iterable[float]) -> float:
    """a·b. Raises InputError if the lengths differ."""
    left = read_vector(a, "a", low=-LARGEST)
    product = float(long_sumprod(left, read_vector(b, "b", len(left), -LARGEST)))
    if not math.isfinite(product):
        raise InputError("the dot product is too large for a float")
    return product


def norm(v: Iterable[float]) -> float:
    """The L2 norm, scaled inside so that the squares neither overflow nor underflow."""
    return magnitude(read_vector(v, "v", low=-LARGEST))


def scaled(v: Vector, factor: float) -> list[float]:
    return [x * factor for x in v]


def add_scaled(a: Vector, factor: float, b: Vector) -> list[float]:
    """a + factor·b."""
    return [x + factor * y for x, y in zip(a, b)]


def times(rows: Sequence[Vector], v: Vector) -> list[float]:
    """The product of a matrix and a vector."""
    return list(map(sumprod, rows, [v] * len(rows)))


def transposed(rows: Sequence[Vector]) -> Matrix:
    return [list(column) for column in zip(*rows)]


def as_integers(values: Iterable[float]) -> tuple[list[int], int]:
    """Integers, and the power of two that makes them exactly equal to the values."""
    parts = [math.frexp(value) for value in values]
    low = min([exponent for fraction, exponent in parts if fraction], default=0)
    unit = 1 << PRECISION
    return [int(f * unit) << (e - low) if f else 0 for f, e in parts], low - PRECISION


def as_float(integer: int, exponent: int) -> float:
    """integer·2**exponent, within one unit in the last place, however long the integer."""
    spare = max(0, 4 * len(hex(integer)) - 96)  # MicroPython has no bit_length.
    return math.ldexp(integer >> spare, exponent + spare)


def integer_dot(a: Sequence[int], b: Sequence[int]) -> int:
    return sumprod(a, b)  # type: ignore[return-value]
