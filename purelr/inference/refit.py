"""The least loss with some parameters held fixed, which tests and profiles both need.

Under Firth the objective is the penalised one, and the penalty keeps every column.
"""

from ..errors import PurelrError
from ..maths.coordinates import Coordinates
from ..maths.dense import Dense
from ..maths.firth import FirthPoint
from ..maths.objective import Point
from ..maths.problem import Block
from ..maths.vector import plus_scaled
from ..runtime.floats import EPSILON
from ..runtime.hints import Sequence, Vector
from ..runtime.portable import as_vector
from ..solvers.firth import firth_descent, lowest_found
from ..solvers.newton import damped_newton
from ..solvers.running import Run

REFIT_STEPS = 300
# The error in a loss is the square of the error in θ, which is the square of Newton's last step.
LAST_REFIT_STEP = EPSILON**0.25


def refit(best: Point, fixed: Sequence[int], origin: Vector, zs: Sequence[Vector]) -> Point:
    """Start from the parameters `origin`, where the blocks have these z, and hold `fixed` there."""
    coordinates = _holding(best.coordinates, fixed, origin, zs)
    start = best.at(coordinates, [0.0] * len(coordinates.axes))
    if isinstance(start, FirthPoint):
        return Run(REFIT_STEPS).finish(firth_descent(lowest_found(start)))[0]
    return Run(REFIT_STEPS).finish(damped_newton(start, LAST_REFIT_STEP))[0]


def loss_rounding(best: Point) -> float:
    """The rounding error of a difference between two losses."""
    error = 16 * EPSILON * (1 - best.loglik())
    if error > 0.01:
        raise PurelrError("the log-likelihood is too large for floats to resolve a change in it")
    return error


def _holding(
    whole: Coordinates, fixed: Sequence[int], origin: Vector, zs: Sequence[Vector]
) -> Coordinates:
    """By elimination: the axis that moves a fixed parameter most cancels it from the others."""
    axes = list(whole.axes)
    columns = [list(block.X.columns) for block in whole.blocks]
    for j in fixed:
        sizes = [abs(axis[j]) for axis in axes]
        largest = sizes.index(max(sizes))
        pivot, pivot_columns = axes.pop(largest), [some.pop(largest) for some in columns]
        for k, axis in enumerate(axes):
            if axis[j]:
                factor = -axis[j] / pivot[j]
                axes[k] = plus_scaled(axis, factor, pivot)
                axes[k][j] = 0.0
                for some, pivot_column in zip(columns, pivot_columns):
                    some[k] = as_vector(plus_scaled(some[k], factor, pivot_column))
    blocks = [
        Block(Dense(some, block.X.height), z, block.outcomes)
        for block, some, z in zip(whole.blocks, columns, zs)
    ]
    return Coordinates(whole.problem, origin, axes, blocks)
