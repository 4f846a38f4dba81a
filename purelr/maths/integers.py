"""Floats as integers, in which sums and products are exact however much cancels."""

import math

from ..runtime.floats import PRECISION
from ..runtime.hints import Iterable, Sequence
from ..runtime.portable import bit_length, sumprod


def as_integers(values: Iterable[float]) -> tuple[list[int], int]:
    """Integers, and the power of two that makes them exactly equal to the values."""
    parts = [math.frexp(value) for value in values]
    low = min([exponent for fraction, exponent in parts if fraction], default=0)
    unit = 1 << PRECISION
    return [int(f * unit) << (e - low) if f else 0 for f, e in parts], low - PRECISION


def as_float(integer: int, exponent: int) -> float:
    """The float nearest to integer·2**exponent, however long the integer."""
    spare_bits = bit_length(integer) - PRECISION
    if spare_bits <= 0:
        return math.ldexp(integer, exponent)
    half = 1 << (spare_bits - 1)
    return math.ldexp((integer + half) >> spare_bits, exponent + spare_bits)


def integer_dot(a: Sequence[int], b: Sequence[int]) -> int:
    return sumprod(a, b)  # type: ignore[return-value]
