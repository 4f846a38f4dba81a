"""Profile-likelihood limits: where holding a parameter fixed has raised the least loss enough."""

import math

from ..errors import ConvergenceError
from ..maths.blocks import together
from ..maths.cholesky import Covariance
from ..maths.firth import FirthPoint
from ..maths.objective import Point
from ..maths.vector import dot, minus, norm, plus, plus_scaled, scaled, times, transposed
from ..runtime.floats import EPSILON, INFINITY, LARGE, NAN
from ..solvers.start import propose_refit
from .refit import extrapolated, loss_rounding, refit

MOST_REFITS = 120
FIRST_MOVE = 20  # The most that the first guess may move any z.
MOST_GROWTH = 16  # From one guess to the next.
COARSEST_RISE = 1e-6  # The tolerance, where no float of t comes nearer.


def profile_limit(best: Point, covariance: Covariance, j: int, width: float) -> float:
    """The value of parameter j at which the refit has √(2·rise) = |width|, on the side of its sign.

    Newton's method in t, the distance in standard errors, inside a bracket. A limit is returned
    only once a refit there has shown that rise. It is infinite if even LARGE falls short, and NaN
    if floats cannot locate it.
    """
    goal, centre, lowest = abs(width), best.params(), best.loss()
    tolerance = EPSILON**0.65 + loss_rounding(best) / goal
    loading = times(transposed(covariance.root), best.coordinates.B[j])
    stderr = math.copysign(norm(loading), width)
    farthest = LARGE / max(abs(stderr), 1.0)

    # The first start is where the quadratic model would refit.
    step = times(covariance.root, scaled(loading, 1 / stderr))
    aim, aim_t = Point(best.coordinates, plus(best.theta, step)), 1.0
    path = times(best.coordinates.B, step)
    inside, outside = 0.0, INFINITY
    t = min(goal, FIRST_MOVE / max(max(map(abs, block.X.times(step))) for block in best.blocks))
    near, near_t = propose_refit(best, covariance.matrix(), j, width), NAN
    if (
        near is not None
        and (distance := dot(best.coordinates.B[j], minus(near.theta, best.theta)) / stderr) > 0
    ):
        aim, t = near, distance
        aim_t, near_t, path = t, t, scaled(minus(near.params(), centre), 1 / t)
    for _ in range(MOST_REFITS):
        t = min(t, farthest)
        origin = plus_scaled(centre, t, path)
        origin[j] = centre[j] + t * stderr
        try:
            point = refit(best, [j], origin, extrapolated(best, aim, t / aim_t), t == near_t)
            rise = point.loss() - lowest
        except ConvergenceError:
            rise = INFINITY
        if rise == INFINITY:  # Too far out for floats.
            t, outside = (inside + t) / 2, t
            continue
        height = math.sqrt(max(0.0, 2 * rise))
        if abs(height - goal) <= tolerance:
            return origin[j]
        if height < goal and t == farthest:
            return math.copysign(INFINITY, width)
        inside, outside = (t, outside) if height < goal else (inside, t)
        if outside - inside <= 2 * EPSILON * inside:  # A far row can make the rise this steep.
            return origin[j] if abs(height - goal) <= COARSEST_RISE else NAN

        # Aim the next start through this refit.
        aim, aim_t, path = point, t, scaled(minus(point.params(), centre), 1 / t)
        derivative = _derivative_away_from(best, point) / t
        guess = t + (goal - height) * height / derivative if derivative > 0 else INFINITY
        if not inside < guess < min(outside, MOST_GROWTH * t):
            guess = min((inside + outside) / 2, MOST_GROWTH * t)
        t = guess
    return NAN


def _derivative_away_from(best: Point, point: Point) -> float:
    """Of the objective at `point`, along the whole step from `best`."""
    smooth = point.on_adjusted_data() if isinstance(point, FirthPoint) else point
    return sum(
        dot(smooth.residuals(block), minus(smooth.z(block), best.z(best_block)))
        for block, best_block in together(smooth.blocks, best.blocks)
    )
