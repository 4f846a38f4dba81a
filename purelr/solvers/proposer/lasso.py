"""A start for the lasso."""

import math

from ...check.answer import anchor_for
from ...coordinates.standard import Standardised
from ...errors import PurelrError
from ...maths.coordinates import Coordinates
from ...maths.objective import Point
from ...maths.vector import minus, norm, plus_scaled
from ...runtime.floats import LARGE
from ...runtime.hints import Matrix, Vector
from ..lasso import lasso, lasso_start
from ..running import MANY_STEPS, Run
from .inverses import inverse_of, nearest_mapping, step_and_change
from .plain import FEWEST_ROWS, near_enough, refreshed_bfgs
from .subsets import sample_of

ROUGH_LASSO_STEP = 3.0  # Ends a fit that need only show which slopes enter.
TALL = 20  # From so many rows a column, a lasso can afford a Hessian of every column.
FEW_ENTERING = 0.25  # Of the columns. Newton on so few costs less than the Hessian of them all.
MOST_THRESHOLDS, SWEEPS = 8, 6  # Steps, and the sweeps of coordinate descent in each.
FRESH_HESSIANS = 2  # Only the first step changes the curvature much.
SETTLED_SET = 0.01  # After a step this short, the zeros seldom change.
LONGEST_GUESS = 10.0  # A longer step has left the quadratic behind.


def propose_lasso(standard: Standardised, point: Point) -> Point:
    """A start that should have the right slopes at 0."""
    try:
        return point if point.problem.row_count < FEWEST_ROWS else _lasso_guess(standard, point)
    except PurelrError:
        return point


def _lasso_guess(standard: Standardised, point: Point) -> Point:
    """Rough fits find most of the active set, and BFGS goes on with it."""
    if point.problem.row_count < TALL * point.problem.param_count:
        point, before = Run(MANY_STEPS).finish(lasso(standard, point, ROUGH_LASSO_STEP))
        inverse = inverse_of(anchor_for(point, before).hessian())
    else:
        whole = standard.point(point.params())
        sample, limits = sample_of(whole), _corners(standard)
        entering = sum([abs(whole.gradient()[j]) > limits[j] for j in point.problem.slope_places])
        if not entering or (sample is whole.coordinates and entering < FEW_ENTERING * len(limits)):
            return point
        point, inverse = _by_soft_thresholds(standard, whole, sample, limits)
    guess = refreshed_bfgs(point, inverse, near_enough(standard, point))
    pairs = zip(point.coordinates.signs, guess.params())
    return guess if all(sign * value > 0 for sign, value in pairs if sign) else point


def _corners(standard: Standardised) -> list[float]:
    """For each coordinate, the derivative that l1 outweighs."""
    problem = standard.problem
    return [
        problem.l1 * scale if j in problem.slope_places else 0.0
        for j, scale in enumerate(standard.scales)
    ]


def _by_soft_thresholds(
    standard: Standardised, point: Point, sample: Coordinates, limits: Vector
) -> "tuple[Point, Matrix | None]":
    """Steps to the least of a quadratic plus l1, by a sample's Hessian; and the active H⁻¹."""
    before = point
    for count in range(MOST_THRESHOLDS):
        if count < FRESH_HESSIANS:
            hessian = Point(sample, point.theta).hessian()
        else:  # As BFGS corrects H⁻¹, but for H itself.
            step, change = step_and_change(before, point)
            hessian = nearest_mapping(hessian, step, change)
        theta, gradient = list(point.theta), point.gradient()
        for _ in range(SWEEPS):  # Coordinate descent.
            for j, row in enumerate(hessian):
                pull = row[j] * theta[j] - gradient[j]
                is_active = abs(pull) > limits[j] and row[j] > 1 / LARGE
                value = (pull - math.copysign(limits[j], pull)) / row[j] if is_active else 0.0
                if value != theta[j]:
                    gradient, theta[j] = plus_scaled(gradient, value - theta[j], row), value
        length = norm(minus(theta, point.theta))
        if not length < LONGEST_GUESS:
            break
        before, point = point, Point(point.coordinates, theta)
        if length < SETTLED_SET:
            break
    start = lasso_start(standard, point.params())
    active = [j for j, limit in enumerate(limits) if point.theta[j] or not limit]
    return start, inverse_of([[hessian[j][k] for k in active] for j in active])
