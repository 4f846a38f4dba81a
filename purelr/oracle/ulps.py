"""Measuring someone's sigmoid or logloss, over the inputs on which kernels go wrong."""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from ..data.values import shown
from ..errors import InputError
from .dice import Dice
from .formats import Format, read_format
from .kernels import logloss, sigmoid

KERNELS = {"sigmoid": sigmoid, "logloss": logloss}


class KernelReport(NamedTuple):
    """The worst result. `ulps` counts the format's steps from the correctly rounded value."""

    ulps: float  # Infinite where the kernel raised, or gave NaN or a false infinity.
    worst_input: float
    got: object
    expected: float
    misrounded: int  # Of this many:
    inputs: int


def hard_inputs(format: Format) -> list[float]:
    """Every number of a 16-bit format. In order of size, each before its negative."""
    if format.width == 16:
        sizes = {format.from_bits(bits) for bits in range(format.bits(math.inf) + 1)}
    else:
        sizes = {format.rounded(size) for size in _landmarks(format)}
        ranks = {format.rank(size) + step for size in sizes for step in (-1, 0, 1)}
        sizes = {format.from_bits(rank) for rank in ranks if 0 <= rank <= format.rank(math.inf)}
    return [value for size in sorted(sizes) for value in (size, -size)]


def _landmarks(format: Format) -> list[float]:
    bits, top, dice = format.precision, format.top_exponent, Dice(format.width)
    ln2 = logloss(0)
    # Where exp overflows, where it turns subnormal and then 0, and where 1 + exp(-z) becomes 1.
    thresholds = [k * ln2 for k in (top + 1, top - 1, top + bits - 2, top + bits - 1)]
    thresholds += [k * ln2 for k in range(bits - 2, bits + 3)]
    powers = [2.0**k for k in range(-bits - 4, 14)]
    powers += [2.0**k for k in range(2 - top - bits, top + 1, top // 16)] + [format.smallest_normal]
    near_ties = [k * 2.0 ** (1 - bits) for k in range(1, 64)]  # There σ(z) is almost ½ + z/4.
    grid = [k / 4 for k in range(160)] + [k * thresholds[3] / 100 for k in range(110)]
    spread = [math.ldexp(1 + dice.below(2**31) / 2**31, dice.below(18) - 12) for _ in range(300)]
    return [0.0, math.inf, *thresholds, *powers, *near_ties, *grid, *spread]


@cache
def _vectors(kernel: str, format: Format) -> tuple[tuple[float, float], ...]:
    return tuple((x, KERNELS[kernel](x, format=format.name)) for x in hard_inputs(format))


def kernel_vectors(kernel: str, *, format: str = "binary64") -> list[tuple[float, float]]:
    """The inputs that `check_kernel` tries, each with its correctly rounded result.

    >>> kernel_vectors("sigmoid", format="binary32")[-1]
    (-inf, 0.0)
    """
    if not (isinstance(kernel, str) and kernel in KERNELS):
        raise InputError(f"kernel must be 'sigmoid' or 'logloss', not {shown(kernel)}")
    return list(_vectors(kernel, read_format(format, "format")))


def check_kernel(
    function: Callable[[float], float], kernel: str, *, format: str = "binary64"
) -> KernelReport:
    """How far a "sigmoid" or "logloss" strays. Results are rounded to the format first.

    >>> import math
    >>> report = check_kernel(lambda z: 1 / (1 + math.exp(-z)), "sigmoid", format="binary32")
    >>> report.ulps, report.worst_input, type(report.got).__name__
    (inf, -1023.9999389648438, 'OverflowError')
    """
    if not callable(function):
        raise InputError(f"function must be callable, not {shown(function)}")
    known, results = read_format(format, "format"), []
    for x, expected in kernel_vectors(kernel, format=format):
        got: "float | Exception"
        try:
            got = known.rounded(float(function(x)))
        except Exception as error:
            got = error
        results.append((_distance(got, expected, known), x, got, expected))
    worst = max(results, key=lambda result: result[0])
    return KernelReport(*worst, sum(result[0] > 0 for result in results), len(results))


def _distance(got: "float | Exception", expected: float, format: Format) -> float:
    if got == expected:
        return 0
    if isinstance(got, Exception) or not (math.isfinite(got) and math.isfinite(expected)):
        return math.inf
    return abs(format.rank(got) - format.rank(expected))
