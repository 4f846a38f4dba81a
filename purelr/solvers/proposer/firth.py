"""Starts for Firth's descent."""

from ...errors import PurelrError
from ...maths.firth import FirthPoint
from ...maths.objective import Point
from ...maths.vector import dot, minus, norm, plus_scaled, scaled, times
from ...runtime.hints import Callable, Matrix, Vector
from ..line_search import NEGLIGIBLE_STEP, line_search
from ..rivals import ALWAYS_SEARCHED
from .inverses import corrected, inverse_hessian
from .plain import MOST_STEPS, from_sample, refreshed_bfgs

MOST_ADJUSTMENTS = 3  # After that, BFGS on the objective itself is quicker.
ADJUSTED_STEP = 1e-4  # Ends each plain fit.
SETTLED_FIRTH = 0.02  # A fit that moves less than this is the last.
# Of a move to the one before. Below these, the moves need no help; above, they are no guide.
LEAST_RATIO, MOST_RATIO = 0.25, 0.75


def propose_firth(point: FirthPoint) -> Point:
    """Plain fits of the adjusted data, whose steps are far cheaper than finding the leverages."""
    if point.problem.as_given.row_count < ALWAYS_SEARCHED:
        return point
    move: Vector = []
    try:
        for count in range(MOST_ADJUSTMENTS):
            before, adjusted = point, point.on_adjusted_data()
            if count == 0:
                start, inverse = from_sample(adjusted)
            else:
                start, inverse = adjusted, _rough_inverse(point)
            theta = refreshed_bfgs(start, inverse, ADJUSTED_STEP).theta
            earlier, move = move, minus(theta, before.theta)
            if count == MOST_ADJUSTMENTS - 1:
                theta = plus_scaled(theta, _share_to_come(earlier, move), move)
            point = point.at(point.coordinates, theta)
            if point.factor() is None:
                return before
            if norm(move) < SETTLED_FIRTH:
                break
    except PurelrError:
        pass
    return point


def _share_to_come(earlier: Vector, move: Vector) -> float:
    """All the later moves, as a share of this one, if each shrinks by the same ratio (Aitken)."""
    ratio = dot(move, earlier) / dot(earlier, earlier)  # A move of 0 would have been the last.
    return ratio / (1 - ratio) if LEAST_RATIO < ratio < MOST_RATIO else 0.0


def propose_downhill(
    start: FirthPoint, tolerance: float, lowers_loss: Callable[[Point, Point], bool]
) -> Point:
    """A lower point of a loss that need not be convex, by BFGS with every step tested."""
    point: Point = start
    inverse = _rough_inverse(start)
    for _ in range(MOST_STEPS + len(point.theta)):
        if inverse is None:
            break
        before, step = point, scaled(times(inverse, point.gradient()), -1.0)
        if norm(step) <= tolerance:
            break
        point, size = line_search(point, step, NEGLIGIBLE_STEP, lowers_loss)
        if size <= tolerance:
            break
        inverse = corrected(inverse, before, point)
    return point


def _rough_inverse(point: FirthPoint) -> "Matrix | None":
    """Of the adjusted data's Hessian. With much data, the inverse of XᵀSX is near, and at hand."""
    problem = point.problem
    has_much_data = min(problem.as_given.row_count, problem.total_weight) >= ALWAYS_SEARCHED
    if has_much_data and point.whole is point.coordinates:
        return point.covariance().matrix()
    return inverse_hessian(point)
