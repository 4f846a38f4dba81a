"""Correctly rounded values at any point, for testing someone else's kernels.

Each value is a rational number plus Σ c_i·f(|z_i|), where the c_i are exact and f is one of
three small functions of e = exp(-|z|). Precision doubles until the rounding is settled.
Inputs are taken as doubles, and each result is rounded once, to the `format` that is asked for.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache
from operator import mul
from typing import Optional

from ..data.tables import read_container
from ..data.training import read_training
from ..data.values import read_number, read_vector
from ..errors import ProofError
from ..runtime.hints import Label, Labels, Numbers, PerRow, Rows
from .formats import read_format
from .long_numbers import long_numbers
from .question import Names, Question, read_question
from .verifier import MAX_PRECISION, Data, context, decays, dot

Small = Callable[[int, int], int]  # From e to f(|z|), both times 10**precision, to within 5.
FAR = 4800  # exp(-FAR) times a weight and two inputs is below the spacing of the exact part.


def _tail(e: int, precision: int) -> int:
    return int(e * 10**precision // (10**precision + e))


def _curvature(e: int, precision: int) -> int:
    return int(e * 100**precision // (10**precision + e) ** 2)


def _softplus(e: int, precision: int) -> int:
    c = context(precision + 2)
    return int(c.scaleb(c.ln(c.scaleb(10**precision + e, -precision)), precision))


def _rounder(
    small: Small, zs: Sequence[int], z_unit: int, format: str
) -> Callable[[Fraction, Iterable[int], int], float]:
    """A function that rounds exact + Σ factors_i·small(|z_i|) / unit."""
    nearest = read_format(format, "format").nearest

    @cache
    def value(distance: int, precision: int) -> int:
        return small(decays([distance], z_unit, precision)[0], precision)

    @long_numbers()
    def rounded(exact: Fraction, factors: Iterable[int], unit: int) -> float:
        merged: dict[int, int] = {}  # Merging rows of equal |z| finds the exact cancellations.
        for z, factor in zip(zs, factors):
            merged[abs(z)] = merged.get(abs(z), 0) + factor
        if small is not _softplus:  # At 0 the other two are ½ and ¼, exactly.
            exact += Fraction(merged.pop(0, 0) * value(0, 2), unit * 100)
        terms = {distance: factor for distance, factor in merged.items() if factor}
        least, slack = min(terms, default=0), 5 * sum(map(abs, terms.values()))
        far = least > FAR * z_unit  # Then only the sum's sign matters, and each f is e.
        for precision in (40, 100, 400, 1000) + (MAX_PRECISION,) * (not far):
            if far:
                values = decays([distance - least for distance in terms], z_unit, precision)
            else:
                values = [value(distance, precision) for distance in terms]
            total, scale = dot(terms.values(), values), unit * 10**precision << 2 * FAR * far
            low, high = (nearest(exact + Fraction(total + s, scale)) for s in (-slack, slack))
            if low == high:
                return low
        raise ProofError("a value is too close to halfway between two floats to round with proof")

    return rounded


def _probabilities(zs: Sequence[int], z_unit: int, format: str) -> list[float]:
    return [
        _rounder(_tail, [z], z_unit, format)(Fraction(z >= 0), [-1 if z >= 0 else 1], 1) for z in zs
    ]


def sigmoid(z: float, *, format: str = "binary64") -> float:
    """The float nearest to σ(z).

    >>> sigmoid(-745), sigmoid(3 * 2**-23, format="binary32").hex()
    (5e-324, '0x1.0000020000000p-1')
    """
    z, format = read_number(z, "z"), read_format(format, "format").name
    if math.isinf(z):
        return float(z > 0)
    numerator, unit = z.as_integer_ratio()
    return _probabilities([numerator], unit, format)[0]


def logloss(margin: float, *, format: str = "binary64") -> float:
    """The float nearest to log(1 + e^-margin).

    >>> logloss(0)
    0.6931471805599453
    """
    margin, format = read_number(margin, "margin"), read_format(format, "format").name
    if math.isinf(margin):
        return max(0.0, -margin)
    numerator, unit = margin.as_integer_ratio()
    return _rounder(_softplus, [numerator], unit, format)(Fraction(max(0.0, -margin)), [1], 1)


def _exact(params: Numbers, question: Question) -> tuple[Data, list[Fraction], list[int], int]:
    data = question.data()
    values = [Fraction(value) for value in read_vector(params, "params", data.size)]
    return (data, values, *data.predictors(values))


def penalty(data: Data, params: Sequence[Fraction]) -> Fraction:
    slopes = [params[j] for j in data.slopes]
    return sum((data.l2 * b * b / 2 + data.l1 * abs(b) for b in slopes), Fraction(0))


def predict_proba(
    params: Numbers,
    X: Rows,
    *,
    format: str = "binary64",
    intercept: bool = True,
    offset: PerRow = None,
) -> list[float]:
    """The float nearest to each row's σ(z).

    >>> predict_proba([-1, 1], [[1], [2]])
    [0.5, 0.7310585786300049]
    """
    rows = read_container(X)
    count = len(rows) if isinstance(rows, list) else rows.height
    training = read_training(rows, [0] * count, intercept=intercept, offset=offset)
    return _probabilities(*_exact(params, Question(training))[2:], format)


def loss(
    params: Numbers,
    X: Rows,
    y: Labels,
    *,
    format: str = "binary64",
    intercept: bool = True,
    weights: PerRow = None,
    offset: PerRow = None,
    l2: float = 0.0,
    l1: float = 0.0,
    firth: bool = False,
    positive: Optional[Label] = None,
    names: Names = None,
) -> float:
    """The float nearest to `purelr.loss`'s true value.

    >>> loss([0, 0], [[1], [2]], [0, 1])
    1.3862943611198906
    """
    question = read_question(X, y, intercept, weights, offset, l2, l1, firth, positive, names)
    data, values, zs, z_unit = _exact(params, question)
    hinges = dot(data.weights, [max(z, 0) for z in zs]) - dot(data.successes, zs)
    exact = Fraction(hinges, z_unit * data.w_unit) + penalty(data, values)
    return _rounder(_softplus, zs, z_unit, format)(exact, data.weights, data.w_unit)


def gradient(
    params: Numbers,
    X: Rows,
    y: Labels,
    *,
    format: str = "binary64",
    intercept: bool = True,
    weights: PerRow = None,
    offset: PerRow = None,
    l2: float = 0.0,
    l1: float = 0.0,
    firth: bool = False,
    positive: Optional[Label] = None,
    names: Names = None,
) -> list[float]:
    """As `purelr.gradient`: where l1 makes a corner, the smallest subgradient.

    >>> gradient([0, 0], [[1], [2]], [0, 1])
    [0.0, -0.5]
    """
    question = read_question(X, y, intercept, weights, offset, l2, l1, firth, positive, names)
    data, values, zs, z_unit = _exact(params, question)
    rounded, unit = _rounder(_tail, zs, z_unit, format), data.x_unit * data.w_unit
    steps = [w * (z >= 0) - s for z, w, s in zip(zs, data.weights, data.successes)]
    tails = [-w if z >= 0 else w for z, w in zip(zs, data.weights)]
    result = []
    for j, (column, value) in enumerate(zip(data.columns, values)):
        ridge, lasso = (data.l2, data.l1) if j in data.slopes else (0, 0)
        smooth = Fraction(dot(column, steps), unit) + ridge * value
        left, right = (
            rounded(smooth + side * lasso, map(mul, column, tails), unit) for side in (-1, 1)
        )
        result.append(right if value > 0 else left if value else max(left, min(right, 0.0)))
    return result


def hessian(
    params: Numbers,
    X: Rows,
    y: Labels,
    *,
    format: str = "binary64",
    intercept: bool = True,
    weights: PerRow = None,
    offset: PerRow = None,
    l2: float = 0.0,
    l1: float = 0.0,
    firth: bool = False,
    positive: Optional[Label] = None,
    names: Names = None,
) -> list[list[float]]:
    """The floats nearest to the true Hessian.

    >>> hessian([0, 0], [[1], [2]], [0, 1])
    [[0.5, 0.75], [0.75, 1.25]]
    """
    question = read_question(X, y, intercept, weights, offset, l2, l1, firth, positive, names)
    data, _, zs, z_unit = _exact(params, question)
    rounded, unit = _rounder(_curvature, zs, z_unit, format), data.x_unit**2 * data.w_unit
    matrix = [[0.0] * data.size for _ in range(data.size)]
    for j, column in enumerate(data.columns):
        weighted = list(map(mul, column, data.weights))
        for k in range(j + 1):
            ridge = data.l2 * (j == k and j in data.slopes)
            matrix[j][k] = matrix[k][j] = rounded(ridge, map(mul, weighted, data.columns[k]), unit)
    return matrix
