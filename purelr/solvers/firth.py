"""Firth's estimate, which is always finite.

Each step is Newton's on the adjusted data, whose leverages are then found afresh. The objective
is not convex, so this descends from several starts. The result is a local minimum, and the lowest
that was found. It is not proved to be the lowest of all.
"""

import math

from ..coordinates.whitening import WELL_CONDITIONED, costs_digits, in_better_coordinates
from ..errors import PurelrError
from ..maths.cholesky import solve
from ..maths.coordinates import Coordinates
from ..maths.firth import FirthPoint
from ..maths.objective import Point
from ..maths.vector import dot, minus, scaled, sum_of_matrices, sum_of_vectors
from ..runtime.floats import EPSILON, INFINITY
from ..runtime.hints import Iterator
from .line_search import NEGLIGIBLE_STEP, line_search, point_size
from .restarts import other_starts
from .rivals import ALWAYS_SEARCHED, may_have_rivals
from .start import propose_downhill

# The leverages lag a step behind, so each step removes only a share of the error.
LAST_FIRTH_STEP = 16 * EPSILON
LAST_SEARCH_STEP = 1024 * EPSILON  # The search goes this far, so that few such steps are left.
TRIAL_STEP = 0.001  # A trial descent ends at this size, with its loss known to about the square.
TRIAL_ROUNDS = 100  # Or after this many steps.
LARGE_OFFSET = 5  # It leaves a row under 3% of the curvature that it has at z = 0.
MOST_FOLLOWED = 8  # Minima. A flat valley passes for hundreds, so then only a new best counts.


def first_starts(coordinates: Coordinates) -> list[FirthPoint]:
    """θ = 0 and, if the offsets are large, the θ that cancels them by least squares.

    Both aim at z = 0, where the determinant is largest. Far from there it underflows.
    """
    thetas, blocks = [[0.0] * len(coordinates.axes)], coordinates.blocks
    if coordinates.largest_offset() > LARGE_OFFSET:
        XtX = sum_of_matrices(block.X.gram([1.0] * block.X.height) for block in blocks)
        Xt_offset = sum_of_vectors(block.X.transposed_times(block.offset) for block in blocks)
        fitted = solve(XtX, Xt_offset)
        if fitted is not None:
            thetas.append(list(scaled(fitted, -1.0)))
    return [FirthPoint(coordinates, theta) for theta in thetas]


def firth_descent(point: Point, last_step: float = LAST_FIRTH_STEP) -> Iterator[Point]:
    """Steps down to the nearest local minimum."""
    yield point
    last_size, noise = INFINITY, 4 * EPSILON * math.sqrt(point.problem.row_count)  # Of a long sum.
    while True:
        point, size = _adjusted_newton_step(_well_conditioned(point), last_step)
        yield point
        follows_rounding = (
            last_size <= size <= WELL_CONDITIONED * LAST_FIRTH_STEP * point_size(point)
        )
        if size <= max(last_step, noise) or follows_rounding:
            return
        last_size = size


def lowest_found(start: Point, last_step: float = LAST_SEARCH_STEP) -> Point:
    """Descend from here, then from points around that minimum, and around each that improves on it.

    `firth_descent` must still finish from the point that this returns.
    """
    # With many rows the first minimum is seldom beaten, so the proposer may go all the way to it.
    has_many_rows = start.problem.as_given.row_count >= ALWAYS_SEARCHED
    best = _trial_descent(start, last_step if has_many_rows else TRIAL_STEP)
    hopeless = 4 * len(best.theta) + 10  # No start this far above the best has been seen to win.
    minima = [best]  # It grows as the loop runs.
    for minimum in minima:
        for other in _starts_around(minimum):
            if other.loss() < best.loss() + hopeless:
                found = _trial_descent(other)
                is_new = all(abs(found.loss() - known.loss()) > TRIAL_STEP**2 for known in minima)
                to_beat = minimum if len(minima) < MOST_FOLLOWED else best
                if is_new and found.loss() < to_beat.loss():
                    minima.append(found)
                    best = min(best, found, key=lambda end: end.loss())
    try:
        return propose_downhill(_well_conditioned(best), last_step, _lowers_firth_loss)
    except PurelrError:
        return best


def _starts_around(minimum: Point) -> Iterator[Point]:
    try:
        if isinstance(minimum, FirthPoint) and may_have_rivals(minimum):
            yield from other_starts(_well_conditioned(minimum))
    except PurelrError:  # Floats fail here. If this is the lowest, the last descent says so.
        pass


def _adjusted_newton_step(point: Point, last_step: float = 0.0) -> tuple[Point, float]:
    """A step so small that it ends the descent is not tested, which saves finding the leverages."""
    step = scaled(solve(point.hessian(), point.gradient()) or [0.0] * len(point.theta), -1.0)
    return line_search(point, step, max(last_step, NEGLIGIBLE_STEP), _lowers_firth_loss)


def _lowers_firth_loss(before: Point, after: Point) -> bool:
    """Where the two losses differ only by rounding, the mean of the two derivatives decides."""
    rise = after.loss() - before.loss()
    if not abs(rise) <= WELL_CONDITIONED * EPSILON * (len(before.theta) - before.loglik()):
        return rise < 0
    step = minus(after.theta, before.theta)
    return dot(before.gradient(), step) + dot(after.gradient(), step) < 0


def _well_conditioned(point: Point) -> FirthPoint:
    """The determinant and the leverages are only as accurate as XᵀSX is well conditioned."""
    assert isinstance(point, FirthPoint)
    plain = Point(point.coordinates, point.theta)
    if not costs_digits(plain, point.information()):
        return point
    holds_some = point.whole is not point.coordinates
    if holds_some and not costs_digits(plain, plain.hessian()):
        return point  # Only the axes that move can be changed, and those are good already.
    better = in_better_coordinates(plain)
    return point.at(better.coordinates, better.theta)


def _trial_descent(point: Point, last_proposed: float = TRIAL_STEP) -> Point:
    try:
        for _ in range(TRIAL_ROUNDS):
            point = propose_downhill(_well_conditioned(point), last_proposed, _lowers_firth_loss)
            point, size = _adjusted_newton_step(point)
            if size <= TRIAL_STEP:
                break
    except PurelrError:
        pass
    return point
