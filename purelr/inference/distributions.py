"""The normal and chi-squared tails, with full relative accuracy far out."""

import math

from ..data.values import read_number
from ..errors import InputError


def own_erf_and_erfc(x: float) -> tuple[float, float]:
    """For x ≥ 0, where `math` has neither: a series below 1, and a continued fraction above."""
    bell = math.exp(-x * x) / math.sqrt(math.pi)
    if x < 1:
        total = 0.0
        for k in range(25, -1, -1):
            total = (1 + 2 * x * x * total) / (2 * k + 1)
        return 2 * x * bell * total, 1 - 2 * x * bell * total
    denominator = x
    for k in range(250, 0, -1):
        denominator = x + k / 2 / denominator
    return 1 - bell / denominator, bell / denominator


def _erf_and_erfc(x: float) -> tuple[float, float]:
    return (math.erf(x), math.erfc(x)) if hasattr(math, "erfc") else own_erf_and_erfc(x)


def normal_p(z: float) -> float:
    """P(|Z| > |z|)."""
    return _erf_and_erfc(abs(z) / math.sqrt(2))[1]


def normal_width(level: float) -> float:
    """The q with P(|Z| < q) = level, by bisection."""
    level = read_number(level, "level", 0, 1)
    if level in (0, 1):
        raise InputError("level must be above 0 and below 1")
    low, middle, high = 0.0, 5.0, 10.0
    while low < middle < high:
        inside, outside = _erf_and_erfc(middle / math.sqrt(2))
        if inside < level if level < 0.5 else outside > 1 - level:
            low = middle
        else:
            high = middle
        middle = (low + high) / 2
    return middle


def chi_squared_p(statistic: float, df: int) -> float:
    """P(χ² > statistic). Each two degrees of freedom add one positive term."""
    half = statistic / 2
    if half <= 0 or math.isinf(half):
        return 1.0 if half <= 0 else 0.0
    first = df % 2 / 2
    logs = [first * math.log(half) - half - (math.log(math.pi / 4) / 2 if first else 0.0)]
    for k in range(1, df // 2):  # The term of power a is half^a·e^-half / Γ(a + 1).
        logs.append(logs[-1] + math.log(half / (first + k)))
    tail = normal_p(math.sqrt(statistic)) if first else 0.0
    return min(1.0, tail + sum(map(math.exp, logs[: df // 2])))


class ChiSquaredTest:
    """A `statistic` for `term`, with its `p` against χ² on `df` degrees of freedom."""

    def __init__(self, term: str, df: int, statistic: float):
        self.term, self.df, self.statistic = term, df, statistic
        self.p = chi_squared_p(statistic, df)

    def __repr__(self) -> str:
        figures = f"df={self.df}, statistic={self.statistic}, p={self.p}"
        return f"{type(self).__name__}({repr(self.term)}, {figures})"
