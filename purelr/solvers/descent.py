"""Gradient descent: θ ← θ - α∇.

A short step says little about the error that is left, so it runs until it meets a known optimum.
"""

from .._compat import EPSILON, LARGE, Iterator, dist, magnitude, subtract, sumprod
from ..errors import ConvergenceError
from ..objective import Point
from ..vector import scaled
from .line_search import line_search


def gradient_descent(
    point: Point, optimum: "Point | None", rate: "float | None"
) -> Iterator[Point]:
    """Yield `point` and the iterates after it. α is `rate`, or is chosen afresh at each step."""
    alpha = 1 / sum(point.problem.weights)
    yield point
    while optimum is None or not _arrived(point, optimum):
        before = point
        if rate:
            point = point.moved(point.gradient(), -rate)
            if not point.size() < LARGE:
                raise ConvergenceError("the steps diverge: lower learning_rate", before.params())
        else:
            point = line_search(point, scaled(point.gradient(), -alpha))[0]
            # Barzilai and Borwein's α: the reciprocal of the curvature that the step met.
            change = subtract(point.gradient(), before.gradient())
            curvature = sumprod(subtract(point.theta, before.theta), change)
            squared = sumprod(change, change)
            alpha = curvature / squared if curvature > 0 < squared else min(2 * alpha, LARGE)
        yield point


def _arrived(point: Point, optimum: Point) -> bool:
    """Whether every z agrees, and the slopes too, which with a ridge z does not imply."""
    pairs = [(point.z, optimum.z), (point.slopes(), optimum.slopes())]
    return all(dist(a, b) <= EPSILON**0.8 * (1 + magnitude(b)) for a, b in pairs)
