"""A second way to enclose the optimum, for when one direction is far flatter than the rest.

The first charges every direction for the rounding in all of them. In whitened coordinates they
hardly affect one another, so each can be charged for its own.

Method: find a box around the point such that, on every face, the loss rises outwards. This is
step (7) of docs/error-bound.md.
"""

import math

from ..maths.objective import Point
from ..maths.vector import absolute, diagonal, dot, plus, scaled
from ..runtime.hints import Matrix, Vector
from .rounding import (
    SLACK,
    hessian_error,
    penalty_errors,
    residual_errors,
    underflow_error,
    z_roundings,
)

BOXES = 8  # Each is twice as wide as the last one showed to be needed.


def enclose_in_box(point: Point) -> "list[float] | None":
    """A bound on each θ_k's distance from the optimum of a smooth loss, or None."""
    hessian = point.hessian()
    errors = _entry_errors(point, hessian)
    widths = [0.0] * len(hessian)
    for _ in range(BOXES):
        needed = []
        for k, push in enumerate(_pushes(point, widths)):
            couplings = plus(absolute(hessian[k]), errors[k])
            couplings[k] = 0.0
            own_curvature = hessian[k][k] - errors[k][k]
            if not own_curvature > 0:
                return None
            needed.append(SLACK * (push + dot(couplings, widths)) / own_curvature)
        if all(need < width for need, width in zip(needed, widths)):
            return widths
        widths = scaled(needed, 2.0)
    return None


def _entry_errors(point: Point, hessian: Matrix) -> Matrix:
    roots = [math.sqrt(entry) for entry in diagonal(hessian)]
    share, underflow = SLACK * hessian_error(point.problem), underflow_error(point.problem)
    return [[share * a * b + underflow for b in roots] for a in roots]


def _pushes(point: Point, widths: Vector) -> list[float]:
    """Bounds on the gradient in the box, apart from what the Hessian accounts for."""
    pushes = plus(absolute(point.gradient()), penalty_errors(point))
    for block in point.blocks:
        abs_X = block.X.absolute()
        pairs = zip(z_roundings(point, block, abs_X), abs_X.times(widths))
        z_errors = [error + 2 * SLACK * move * (move + error) for error, move in pairs]
        pushes = plus(pushes, abs_X.transposed_times(residual_errors(point, block, z_errors)))
    return [push + underflow_error(point.problem) for push in pushes]
