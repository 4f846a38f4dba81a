"""A start for a plain or ridge fit.

Method: BFGS takes Newton-like steps with an old H⁻¹, which it corrects from the change in the
gradient. A tall problem takes that H⁻¹ from a sample of its rows.
"""

import math

from ...coordinates.standard import Standardised
from ...errors import PurelrError
from ...maths.objective import Point
from ...maths.vector import norm, scaled, times
from ...runtime.floats import INFINITY, LARGE
from ...runtime.hints import Matrix, Vector
from ..line_search import NEGLIGIBLE_STEP, line_search
from .inverses import corrected, enlarged, flattening, inverse_hessian
from .subsets import inverse_from_sample, sample_of, thinned, without_sure_rows

FEWEST_ROWS = 20  # An example small enough to work by hand shows all of Newton's steps.
ROUGH_STEP = 0.5  # A sample is no more accurate than this.
LONG_STEP = 1.5  # Shorter steps in θ skip the line search.
MOST_STEPS, MOST_HESSIANS = 25, 3
STEPS_AFTER_HESSIAN = 3  # About so many are still needed.
CHEAP_HESSIAN = 5  # In steps.
RUNNING_AWAY = 0.5  # Steps that shrink less than this, from a fresh Hessian, may never end.


def propose(standard: Standardised, point: Point) -> Point:
    """A start from which one Newton step should finish the fit."""
    if point.problem.row_count < FEWEST_ROWS:
        return point
    try:
        start, inverse = from_sample(point)
        return refreshed_bfgs(start, inverse, near_enough(standard, point))
    except PurelrError:
        return point


def near_enough(standard: Standardised, point: Point) -> float:
    """A step in θ that moves no z by more than Newton's last step may."""
    uncentred = [scale for scale, mean in zip(standard.scales, standard.means) if not mean]
    rarest_level = min(max(uncentred, default=0.0), 64)  # Its indicator is scaled up this much.
    return NEGLIGIBLE_STEP / max(4 + len(point.theta) / 10, 2 * rarest_level)


def from_sample(point: Point) -> "tuple[Point, Matrix | None]":
    """A rough fit to every few rows, and H⁻¹ there. Or this point, if there are too few rows."""
    sample = Point(sample_of(point), point.theta)
    if sample.coordinates is point.coordinates:
        return point, enlarged(inverse_hessian(point), point)
    fewer = Point(thinned(sample.coordinates, 3), point.theta)  # Enough for the first H⁻¹.
    sample = refreshed_bfgs(sample, enlarged(inverse_from_sample(fewer), sample), ROUGH_STEP)
    return Point(point.coordinates, sample.theta), inverse_from_sample(sample)


def refreshed_bfgs(point: Point, inverse: "Matrix | None", tolerance: float) -> Point:
    """Go on until the next step is expected to be within the tolerance.

    Slow progress earns a fresh Hessian. Steps that still do not shrink suggest separation.
    """
    hessians, term_count = 0, len(set(point.problem.terms))
    lengths: list[float] = []  # Of the steps since the last Hessian.
    for _ in range(MOST_STEPS):
        if inverse is None and hessians < MOST_HESSIANS:
            inverse, hessians, lengths = inverse_hessian(point), hessians + 1, []
        if inverse is None:
            break
        before, step = point, scaled(times(inverse, point.gradient()), -1.0)
        if not min(tolerance, NEGLIGIBLE_STEP) < norm(step) < LARGE:
            break  # A negligible step is left to Newton, which can reuse this gradient.
        point = point.moved(step) if norm(step) < LONG_STEP else line_search(point, step)[0]
        lengths.append(norm(step))
        steps_left = _steps_left(lengths, tolerance)
        if steps_left <= 1:
            break
        if hessians and len(lengths) > 2 and lengths[-1] > RUNNING_AWAY * lengths[0]:
            return without_sure_rows(point)
        hessian_cost = min(len(step) / 4, term_count / 2)  # In steps. Categories make it less.
        # Two steps are slight evidence, and enough only for a first Hessian that is cheap.
        least_steps = 2 if not hessians and hessian_cost < CHEAP_HESSIAN else 3
        stale = len(lengths) >= least_steps and steps_left > hessian_cost + STEPS_AFTER_HESSIAN
        inverse = None if stale else corrected(inverse, before, point, flattening(before, point))
    return point


def _steps_left(lengths: Vector, tolerance: float) -> float:
    """Until one is within the tolerance, if they go on shrinking as the last few have."""
    recent = lengths[-3:]
    if not recent[-1] < recent[0]:
        return INFINITY if recent[-1] > tolerance else 0
    shrinkage = math.log(recent[-1] / recent[0]) / (len(recent) - 1)
    return math.log(tolerance / recent[-1]) / shrinkage
