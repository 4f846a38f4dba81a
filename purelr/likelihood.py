"""Likelihood-ratio tests and profile intervals, which hold where Wald's do not.

Both refit with some parameters pinned. Under Firth the objective is the penalised one, and the
penalty keeps every column.
"""

import math

from ._compat import EPSILON, LARGE, Matrix, Sequence, Vector, magnitude, subtract, sumprod
from .conditioning import require_full_rank
from .distributions import chi_squared_p
from .errors import CollinearityError, ConvergenceError, InputError, PurelrError
from .frame import Standardised, pinned
from .objective import Point, last_value
from .problem import Problem
from .solvers.firth import FirthPoint, firth_search
from .solvers.newton import newton
from .vector import add_scaled, scaled, times, transposed


class RatioTest:
    """A likelihood-ratio test of `term`: twice the rise in the objective, against χ² on `df`."""

    def __init__(self, term: str, df: int, statistic: float):
        self.term, self.df, self.statistic = term, df, statistic
        self.p = chi_squared_p(statistic, df)

    def __repr__(self) -> str:
        return f"RatioTest({repr(self.term)}, df={self.df}, statistic={self.statistic}, p={self.p})"


def _refit(best: Point, fixed: Sequence[int], origin: Vector, z: Vector, near: bool) -> Point:
    """The least loss with the `fixed` parameters held at the origin, where the predictors are z."""
    frame = pinned(best.frame, fixed, origin, z)
    start = type(best)(frame, [0.0] * len(frame.basis))
    firth = isinstance(best, FirthPoint)
    return last_value(firth_search(start) if firth else newton(start, near=near), 300)


def _noise(best: Point) -> float:
    """The rounding error of a difference between two losses."""
    noise = 16 * EPSILON * (1 - best.loglik())
    if noise > 0.01:
        raise PurelrError("the log-likelihood is too large for floats to resolve a change in it")
    return noise


def term_test(best: Point, term: str, fixed: Sequence[int]) -> RatioTest:
    """Test that the `fixed` parameters are all 0."""
    _noise(best)
    problem, origin = best.problem, [0.0] * len(best.theta)
    if problem.intercept and 0 not in fixed:
        origin[0] = -sum(problem.offset) / len(problem.offset)
    refit = _refit(best, fixed, origin, [value + origin[0] for value in problem.offset], False)
    return RatioTest(term, len(fixed), max(0.0, 2 * (refit.loss() - best.loss())))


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
    known = [list(column) for column in outer.columns]
    for name, column in extras:
        if any(column) and list(column) not in known and not _spans(outer, column):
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
    only once a refit there has shown that rise. It is infinite if even LARGE falls short.
    """
    goal, lowest = abs(width), best.loss()
    tolerance = EPSILON**0.65 + _noise(best) / goal
    loading = times(transposed(root), best.frame.parameter(j))
    unit = math.copysign(magnitude(loading), width)
    step = times(root, scaled(loading, 1 / unit))  # The quadratic model's refit at t = 1.
    centre, path, along = best.params(), best.frame.displacement(step), times(best.frame.rows, step)
    inside, t, outside = 0.0, min(goal, 20 / max(map(abs, along))), math.inf
    farthest = LARGE / max(abs(unit), 1.0)
    for _ in range(80):
        t = min(t, farthest)
        origin = add_scaled(centre, t, path)
        origin[j] = centre[j] + t * unit
        try:
            point = _refit(best, [j], origin, add_scaled(best.z, t, along), True)
        except ConvergenceError:  # Too far out for floats.
            t, outside = (inside + t) / 2, t
            continue
        height = math.sqrt(max(0.0, 2 * (point.loss() - lowest)))
        if abs(height - goal) <= tolerance:
            return origin[j]
        if height < goal and t == farthest:
            return math.copysign(math.inf, width)
        inside, outside = (t, outside) if height < goal else (inside, t)
        along = scaled(subtract(point.z, best.z), 1 / t)  # Aim the next start through this refit.
        path = scaled(subtract(point.params(), centre), 1 / t)
        slope = sumprod(point.residuals(), along)
        guess = t + (goal - height) * height / slope if slope > 0 else math.inf
        t = guess if inside < guess < min(outside, 16 * t) else min((inside + outside) / 2, 16 * t)
    raise ConvergenceError(
        f"floats cannot locate a profile limit of {best.problem.names[j]}", centre
    )
