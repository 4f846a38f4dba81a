"""Firth's estimate, which minimises loss - ½·log det(XᵀSX) and is always finite.

That objective is not convex, so this searches: quasi-Newton descents from several starts.
The result is a local minimum, and the lowest found. It is not proved to be the lowest of all.
"""

import math

from .._compat import EPSILON, Iterator, Sequence, Vector, subtract, sumprod
from ..conditioning import ACCURATE, holding, inverse_hessian, too_flat
from ..errors import ConvergenceError
from ..frame import Frame
from ..linalg import cholesky, inverse_root, secant_update
from ..objective import Point
from ..vector import scaled, times
from .line_search import NEGLIGIBLE, line_search


class FirthPoint(Point):
    """A point of Firth's objective. `hessian` stays the information XᵀSX."""

    def __init__(self, frame: Frame, theta: Vector):
        super().__init__(frame, theta)
        self.lower = cholesky(self.hessian())

    def loss(self) -> float:
        if self.lower is None:
            return math.inf
        # Both factors are triangular, so their determinants are products of diagonals.
        logs = [
            math.log(row[j]) - math.log(self.frame.basis[j][j]) for j, row in enumerate(self.lower)
        ]
        return -self.loglik() - sum(logs)

    def residuals(self) -> Vector:
        """The penalty adds h·(σ(z) - ½), where h is the row's leverage."""
        if self.lower is None:
            raise too_flat(self)
        leverages = self.leverages(inverse_root(self.lower))
        return [
            r + h * math.tanh(z / 2) / 2 for r, h, z in zip(super().residuals(), leverages, self.z)
        ]

    def descends_to(self, other: Point, reach: float) -> bool:
        here, there = self.loss(), other.loss()
        if abs(there - here) > ACCURATE * EPSILON * (len(self.theta) - self.loglik()):
            return there < here
        return super().descends_to(other, reach)


def descend(
    point: Point, pinned: Sequence[int] = (), tolerance: float = 16 * EPSILON
) -> Iterator[Point]:
    """Yield `point`, then BFGS iterates down to a local minimum."""
    yield point
    for _ in range(2):  # The second run checks the first, in a frame that suits the minimum.
        point, inverse, genuine = inverse_hessian(point, ACCURATE)
        inverse, reach = holding(inverse, point.frame, pinned), math.inf
        while True:
            before, last_reach = point, reach
            point, _, reach = line_search(point, scaled(times(inverse, point.gradient()), -1))
            yield point
            if reach <= tolerance or last_reach <= reach <= ACCURATE * 16 * EPSILON * point.size():
                break
            step = subtract(point.theta, before.theta)
            inverse = secant_update(inverse, step, subtract(point.gradient(), before.gradient()))
    if not genuine:
        raise too_flat(point)


def firth_search(start: Point, pinned: Sequence[int] = ()) -> Iterator[Point]:
    """The descent that ends lowest, among those from `start` and from points around the best."""
    best, best_start = _roughly_down(start, pinned), start
    for other in _other_starts(best, pinned):
        if other.loss() < best.loss() + 4 * len(best.theta) + 10:
            found = _roughly_down(other, pinned)
            if found.loss() < best.loss() - NEGLIGIBLE:
                best, best_start = found, other
    return descend(best_start, pinned)


def _roughly_down(start: Point, pinned: Sequence[int]) -> Point:
    point = start
    try:
        for _, point in zip(range(100), descend(start, pinned, 0.001)):  # noqa: B007
            pass
    except ConvergenceError:
        pass
    return point


def _other_starts(best: Point, pinned: Sequence[int]) -> Iterator[Point]:
    """Minima differ in which rows they give up on and saturate. So push in or out each way."""
    best, inverse, _ = inverse_hessian(best, ACCURATE)
    inverse = holding(inverse, best.frame, pinned)
    outward = times(inverse, times(best.hessian(), best.theta))
    for length in (-1, 1, 3, 10, 30, 100):
        yield best.moved(outward, length)
    paths = [times(inverse, row) for row in best.frame.rows]
    variances = [sumprod(path, row) for path, row in zip(paths, best.frame.rows)]
    for i in sorted(range(len(paths)), key=lambda i: -variances[i])[: len(best.theta) + 3]:
        if variances[i] > 0.5:
            for shift in (-1, 1, 3):
                yield best.moved(
                    paths[i], shift * math.copysign(1, best.z[i]) / math.sqrt(variances[i])
                )
