"""Profile-likelihood limits: where holding a parameter fixed has raised the least loss enough."""

import math

from ..errors import ConvergenceError
from ..maths.objective import Point
from ..maths.vector import dot, minus, norm, plus_scaled, scaled, times, transposed
from ..runtime.floats import EPSILON, LARGE
from ..runtime.hints import Matrix
from .refit import loss_rounding, refit

MOST_REFITS = 80
FIRST_MOVE = 20  # The most that the first guess may move any z.
MOST_GROWTH = 16  # From one guess to the next.


def profile_limit(best: Point, root: Matrix, j: int, width: float) -> float:
    """The value of parameter j at which the refit has √(2·rise) = |width|, on the side of its sign.

    Newton's method in t, the distance in standard errors, inside a bracket. A limit is returned
    only once a refit there has shown that rise. It is infinite if even LARGE falls short.
    """
    goal, centre, lowest = abs(width), best.params(), best.loss()
    tolerance = EPSILON**0.65 + loss_rounding(best) / goal
    loading = times(transposed(root), best.coordinates.B[j])
    stderr = math.copysign(norm(loading), width)
    farthest = LARGE / max(abs(stderr), 1.0)

    # How the parameters and z change for a unit of t: at first, by the quadratic model.
    step = times(root, scaled(loading, 1 / stderr))
    path, z_paths = times(best.coordinates.B, step), [b.X.times(step) for b in best.blocks]
    best_zs = [best.z(block) for block in best.blocks]
    inside, outside = 0.0, math.inf
    t = min(goal, FIRST_MOVE / max([max(map(abs, moves)) for moves in z_paths]))
    for _ in range(MOST_REFITS):
        t = min(t, farthest)
        origin = plus_scaled(centre, t, path)
        origin[j] = centre[j] + t * stderr
        try:
            point = refit(
                best, [j], origin, [plus_scaled(z, t, m) for z, m in zip(best_zs, z_paths)]
            )
        except ConvergenceError:  # Too far out for floats.
            t, outside = (inside + t) / 2, t
            continue
        height = math.sqrt(max(0.0, 2 * (point.loss() - lowest)))
        if abs(height - goal) <= tolerance:
            return origin[j]
        if height < goal and t == farthest:
            return math.copysign(math.inf, width)
        inside, outside = (t, outside) if height < goal else (inside, t)

        # Aim the next start through this refit.
        path = scaled(minus(point.params(), centre), 1 / t)
        z_paths = [scaled(minus(point.z(b), z), 1 / t) for b, z in zip(point.blocks, best_zs)]
        derivative = sum([dot(point.residuals(b), m) for b, m in zip(point.blocks, z_paths)])
        guess = t + (goal - height) * height / derivative if derivative > 0 else math.inf
        if not inside < guess < min(outside, MOST_GROWTH * t):
            guess = min((inside + outside) / 2, MOST_GROWTH * t)
        t = guess
    name = best.problem.names[j]
    raise ConvergenceError(
        f"floats cannot locate a profile limit of {name}", columns=[name], params=centre
    )
