"""The least loss with some parameters held fixed, which tests and profiles both need.

Under Firth the objective is the penalised one, and the penalty keeps every column.
"""

from ..errors import PurelrError
from ..maths.blocks import Block, derived
from ..maths.categories import matrix_of
from ..maths.coordinates import Coordinates
from ..maths.firth import FirthPoint
from ..maths.objective import Point
from ..maths.vector import minus, plus_scaled
from ..runtime.floats import EPSILON
from ..runtime.hints import Iterable, Sequence, Vector
from ..runtime.portable import as_vector
from ..solvers.firth import firth_descent, lowest_found
from ..solvers.newton import damped_newton
from ..solvers.rivals import may_have_rivals
from ..solvers.running import Run

REFIT_STEPS = 300
# The error in a loss is the square of the error in θ, which is the square of Newton's last step.
LAST_REFIT_STEP = EPSILON**0.25
LAST_FIRTH_REFIT_STEP = EPSILON**0.35  # Here the error in θ is about the last step itself.


def refit(
    best: Point,
    fixed: Sequence[int],
    origin: Vector,
    blocks: Iterable[Block],
    is_near: bool = False,
) -> Point:
    """Start from the parameters `origin`, and hold `fixed` there.

    `blocks` are those of `best`, but each with the z of `origin` as its offset. If that start
    `is_near` a minimum, Firth searches only where another might be.
    """
    coordinates = _holding(best.coordinates, fixed, origin, blocks)
    start = best.at(coordinates, [0.0] * len(coordinates.axes))
    if isinstance(start, FirthPoint):
        is_alone = is_near and not may_have_rivals(start)
        lowest = start if is_alone else lowest_found(start, LAST_FIRTH_REFIT_STEP)
        return Run(REFIT_STEPS).finish(firth_descent(lowest, LAST_FIRTH_REFIT_STEP))[0]
    return Run(REFIT_STEPS).finish(damped_newton(start, LAST_REFIT_STEP))[0]


def extrapolated(best: Point, aim: Point, share: float) -> Iterable[Block]:
    """The blocks of `best`, whose offsets are the z at this share of the way to `aim`."""

    def moved(block: Block, aim_block: Block) -> Block:
        z = plus_scaled(best.z(block), share, minus(aim.z(aim_block), best.z(block)))
        return Block(block.X, z, block.outcomes)

    return derived(moved, best.blocks, aim.blocks)


def loss_rounding(best: Point) -> float:
    """The rounding error of a difference between two losses."""
    error = 16 * EPSILON * (1 - best.loglik())
    if error > 0.01:
        raise PurelrError("the log-likelihood is too large for floats to resolve a change in it")
    return error


def _holding(
    whole: Coordinates, fixed: Sequence[int], origin: Vector, blocks: Iterable[Block]
) -> Coordinates:
    """By elimination: the axis that moves a fixed parameter most cancels it from the others."""
    axes, eliminations = list(whole.axes), []
    for j in fixed:
        sizes = [abs(axis[j]) for axis in axes]
        largest = sizes.index(max(sizes))
        pivot = axes.pop(largest)
        factors = [(k, -axis[j] / pivot[j]) for k, axis in enumerate(axes) if axis[j]]
        for k, factor in factors:
            axes[k] = plus_scaled(axes[k], factor, pivot)
            axes[k][j] = 0.0
        eliminations.append((largest, factors))

    def eliminated(block: Block) -> Block:
        columns = list(block.X.columns)
        for largest, factors in eliminations:
            pivot_column = columns.pop(largest)
            for k, factor in factors:
                columns[k] = as_vector(plus_scaled(columns[k], factor, pivot_column))
        return Block(matrix_of(columns, block.X.height), block.offset, block.outcomes)

    return Coordinates(whole.problem, origin, axes, derived(eliminated, blocks))
