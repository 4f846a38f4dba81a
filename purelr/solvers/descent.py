"""Gradient descent: θ ← θ - α∇. It uses no Hessian, and stops when its own step has died away."""

from ..errors import ConvergenceError, Option
from ..maths.objective import Point
from ..maths.vector import absolute, dot, minus, scaled
from ..runtime.floats import EPSILON, LARGE
from ..runtime.hints import Iterator
from .line_search import line_search, point_size, step_size

# Each step removes only a share of the error, so the steps must die away to rounding level.
FINAL_STEP = 64 * EPSILON


def textbook_descent(point: Point, rate: float) -> Iterator[Point]:
    """Steps with a fixed α, for ever, in raw coordinates."""
    while True:
        yield point
        before, point = point, point.moved(point.gradient(), -rate)
        if not dot(absolute(point.theta), point.problem.peaks()) < LARGE:  # z might overflow.
            raise ConvergenceError(
                "the steps grow until they overflow, so the rate is too high",
                ["Lower ", Option("learning_rate"), ", or use ", Option("solver", "newton"), "."],
                params=before.params(),
            )


def adaptive_descent(point: Point) -> Iterator[Point]:
    """Steps whose α is 1 over the curvature that the last step met (Barzilai and Borwein)."""
    yield point
    rate = 1 / point.problem.total_weight  # About 1 over a standardised column's curvature.
    while True:
        before = point
        point, size = line_search(point, scaled(point.gradient(), -rate))
        yield point
        if _has_died_away(size, point):
            return

        step = minus(point.theta, before.theta)
        change = minus(point.gradient(), before.gradient())
        if dot(step, change) > 0 and dot(change, change) > 0:
            rate = dot(step, change) / dot(change, change)
        else:  # The step met no curvature at all.
            rate = min(2 * rate, LARGE)


def until_still(iterates: Iterator[Point]) -> Iterator[Point]:
    """Ends the textbook's steps, which would go on for ever, once they have died away."""
    before = next(iterates)
    yield before
    for point in iterates:
        yield point
        if _has_died_away(step_size(before, point), point):
            return
        before = point


def _has_died_away(size: float, point: Point) -> bool:
    return size <= FINAL_STEP * point_size(point)
