"""The normal and chi-squared tails, with full relative accuracy far out."""

import math

from ..data.values import read_number
from ..errors import InputError


def normal_p(z: float) -> float:
    """P(|Z| > |z|)."""
    return math.erfc(abs(z) / math.sqrt(2))


def normal_width(level: float) -> float:
    """The q with P(|Z| < q) = level, by bisection."""
    level = read_number(level, "level", 0, 1)
    if level in (0, 1):
        raise InputError("level must be above 0 and below 1")
    low, middle, high = 0.0, 5.0, 10.0
    while low < middle < high:
        x = middle / math.sqrt(2)
        if math.erf(x) < level if level < 0.5 else math.erfc(x) > 1 - level:
            low = middle
        else:
            high = middle
        middle = (low + high) / 2
    return middle


def chi_squared_p(statistic: float, df: int) -> float:
    """P(χ² > statistic). Each two degrees of freedom add one positive term."""
    half = statistic / 2
    if half <= 0:
        return 1.0
    powers = [k / 2 for k in range(df % 2, df, 2)]
    terms = [math.exp(a * math.log(half) - half - math.lgamma(a + 1)) for a in powers]
    return min(1.0, sum(terms) + (math.erfc(math.sqrt(half)) if df % 2 else 0.0))
