"""Likelihood-ratio tests and profile intervals, which hold where Wald's do not.

Both refit with some parameters pinned. Under Firth the objective is the penalised one, and the
penalty keeps every column.
"""

import math

from ._compat import EPSILON, LARGE, Matrix, Sequence, Vector, hypot, subtract, sumprod
from .conditioning import holding, require_full_rank
from .distributions import chi_squared_p
from .errors import CollinearityError, ConvergenceError, InputError, PurelrError
from .frame import Standardised
from .linalg import outer_square
from .objective import Point, last
from .problem import Problem
from .solvers.firth import FirthPoint, firth_search
from .solvers.newton import newton
from .vector import scaled, times, transposed


class RatioTest:
    """A likelihood-ratio test of `term`: twice the rise in the objective, against χ² on `df`."""

    def __init__(self, term: str, df: int, statistic: float):
        self.term, self.df, self.statistic = term, df, statistic
        self.p = chi_squared_p(statistic, df)

    def __repr__(self) -> str:
        return f"RatioTest({repr(self.term)}, df={self.df}, statistic={self.statistic}, p={self.p})"


def _refit(start: Point, pinned: Sequence[int], near: bool = False) -> Point:
    if isinstance(start, FirthPoint):
        return last(firth_search(start, pinned))
    return last(newton(start, None, pinned, near))


def _noise(best: Point) -> float:
    """The rounding error of a difference between two losses."""
    noise = 16 * EPSILON * (1 - best.loglik())
    if noise > 0.01:
        raise PurelrError("the log-likelihood is too large for floats to resolve a change in it")
    return noise


def term_test(best: Point, root: Matrix, term: str, pinned: Sequence[int]) -> RatioTest:
    """Test that the `pinned` parameters are all 0."""
    _noise(best)
    start, inverse = best, outer_square(root)
    for j in pinned:  # Go to where the quadratic model puts the refit.
        path = times(inverse, best.frame.parameter(j))
        start = start.moved(path, -start.params()[j] / sumprod(path, best.frame.parameter(j)))
        inverse = holding(inverse, best.frame, [j])
    return RatioTest(term, len(pinned), max(0.0, 2 * (_refit(start, pinned).loss() - best.loss())))


def nested_test(small: Point, large: Point) -> RatioTest:
    inner, outer = small.problem, large.problem
    outcomes = [(list(p.successes), list(p.failures)) for p in (inner, outer)]
    if outcomes[0] != outcomes[1] or len(inner.names) >= len(outer.names):
        raise InputError(
            "the second model must have more parameters, on the same labels and weights"
        )
    extras = zip(
        inner.names + ["the offset"], inner.columns + [subtract(inner.offset, outer.offset)]
    )
    for name, column in extras:
        if any(column) and column not in outer.columns and not _spans(outer, column):
            raise InputError(f"the models are not nested: the second cannot express {name}")
    _noise(large)
    statistic = max(0.0, 2 * (large.loglik() - small.loglik()))
    return RatioTest("nested", len(outer.names) - len(inner.names), statistic)


def _spans(problem: Problem, column: Vector) -> bool:
    widened = Problem(zip(*(problem.columns + [column])), problem.y, intercept=False)
    try:
        require_full_rank(Point(Standardised(widened).frame(), [0.0] * len(widened.names)))
    except CollinearityError:
        return True
    return False


def profile_limit(best: Point, root: Matrix, j: int, width: float) -> float:
    """The value of parameter j at which the refit has √(2·rise) = |width|, on the side of its sign.

    Newton's method in t, the distance in standard errors, inside a bracket. A limit is returned
    only once a refit there has shown that rise.
    """
    goal, lowest = abs(width), best.loss()
    tolerance = EPSILON**0.65 + _noise(best) / goal
    loading = times(transposed(root), best.frame.parameter(j))
    unit = math.copysign(hypot(*loading), width)
    path = times(root, scaled(loading, 1 / unit))
    inside, t, outside = 0.0, goal, math.inf
    for _ in range(200):
        if abs(t * unit) > LARGE:
            return math.copysign(math.inf, width)
        try:
            point = _refit(best.moved(path, t), [j], near=True)
        except ConvergenceError:  # So far out that the refit is flat.
            t, outside = (inside + t) / 2, t
            continue
        height = math.sqrt(max(0.0, 2 * (point.loss() - lowest)))
        if abs(height - goal) <= tolerance:
            return point.params()[j]
        inside, outside = (t, outside) if height < goal else (inside, t)
        if point.frame is best.frame:
            path = scaled(subtract(point.theta, best.theta), 1 / t)
        normal = scaled(point.frame.parameter(j), 1 / unit)  # The gradient is parallel to this.
        slope = sumprod(point.gradient(), normal) / sumprod(normal, normal)
        guess = t + (goal - height) * height / slope if slope > 0 else math.inf
        t = guess if inside < guess < min(outside, 16 * t) else min((inside + outside) / 2, 16 * t)
    raise ConvergenceError(f"no profile limit was found for {best.problem.names[j]}", best.params())
