"""Shows that an optimum exists near a point, and bounds the distance to it, counting all rounding.

Method: walk away from the point in any direction. The loss can start downhill no more steeply
than the gradient allows, and its curvature can die away no faster than the rows' z move. So
within a short distance it has turned uphill, in every direction, and the optimum is inside.

The numbers (1) to (6), and the symbols in the comments, are those of docs/error-bound.md.
"""

import math

from ..maths.cholesky import cholesky, root_inverse_diagonal
from ..maths.logistic import SATURATED
from ..maths.objective import Point
from ..maths.vector import absolute, diagonal, dot, plus, plus_diagonal, scaled, times
from ..runtime.hints import Matrix, Vector
from .rounding import (
    SLACK,
    hessian_error,
    parameter_roundings,
    penalty_errors,
    residual_errors,
    underflow_error,
    z_roundings,
)


def enclose(point: Point, anchor: Point, hessian: Matrix) -> "list[float] | None":
    """A bound on each θ_k's distance from the optimum, or None if no optimum can be shown.

    `hessian` was computed at `anchor`: the point itself, or one nearby in the same coordinates.
    """
    # (1) Lower the Hessian by more than its rounding. A unit of distance moves θ_k by at most s_k.
    share = SLACK * len(hessian) * hessian_error(point.problem)
    L = cholesky(plus_diagonal(hessian, scaled(diagonal(hessian), -share)))
    return None if L is None else enclose_at_rates(point, anchor, root_inverse_diagonal(L))


def enclose_at_rates(point: Point, anchor: Point, rates: Vector) -> "list[float] | None":
    """Steps (2) to (5). `rates[k]` is s_k, the most that θ_k moves in a unit of distance."""
    gradient_bounds = plus(absolute(point.gradient()), penalty_errors(point))  # G
    fastest_z = largest_gap = 0.0
    for block in point.blocks:
        abs_X = block.X.absolute()
        z_errors = z_roundings(point, block, abs_X)
        # (2) Add the rows' rounding to the gradient.
        errors = abs_X.transposed_times(residual_errors(point, block, z_errors))
        gradient_bounds = plus(gradient_bounds, errors)
        # (3) How fast a row's z can move, and how far it already is from the anchor's.
        rows = zip(abs_X.times(rates), z_errors, point.z(block), anchor.z(block))
        for z_rate, z_error, z, anchor_z in rows:
            if -SATURATED < anchor_z < SATURATED:  # The others add at most τ to the Hessian.
                gap = abs(z - anchor_z) + z_error
                if gap > largest_gap:
                    largest_gap = gap  # Δ
                if z_rate > fastest_z:
                    fastest_z = z_rate  # R

    # (4) The steepest that the loss can start downhill, and the least that it can curve.
    underflow = underflow_error(point.problem) * sum(rates)
    steepness = SLACK * (dot(gradient_bounds, rates) + underflow)  # ν
    curvature = math.exp(-SLACK * largest_gap) / SLACK - underflow * sum(rates)  # κ

    # (5) It has turned uphill within this radius. A NaN from any step above fails here too.
    room = curvature - SLACK * fastest_z * steepness
    return scaled(rates, steepness / room) if room > 0 else None


def parameter_errors(point: Point, theta_errors: Vector) -> list[float]:
    """(6) For each parameter, a bound on |computed value - true optimum|."""
    moves = times(map(absolute, point.coordinates.B), theta_errors)
    return [SLACK * error for error in plus(moves, parameter_roundings(point))]
