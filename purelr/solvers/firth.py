"""Firth's estimate, which minimises loss - ½·log det(XᵀSX) and is always finite.

That objective is not convex, so this searches: quasi-Newton descents from several starts.
The result is a local minimum, and the lowest found. It is not proved to be the lowest of all.
"""

import math

from .._compat import EPSILON, Iterator, Vector, multiply, subtract, sumprod
from ..conditioning import ACCURATE, inverse_hessian, too_flat
from ..errors import ConvergenceError
from ..frame import Frame
from ..linalg import cholesky, gram, inverse_root, leverages, secant_update
from ..objective import Point
from ..vector import scaled, times
from .line_search import line_search
from .newton import newton

ROUGH = 0.001  # The reach at which a trial descent has gone far enough.


class FirthPoint(Point):
    """A point of Firth's objective. `hessian` stays the information XᵀSX."""

    def __init__(self, frame: Frame, theta: Vector):
        super().__init__(frame, theta)
        self.design = frame.whole or frame  # The penalty keeps the columns that are pinned.
        self.lower = cholesky(gram(self.design.columns, self.curvatures()))

    def loss(self) -> float:
        if self.lower is None:
            return math.inf
        # Both matrices are triangular, so their determinants are products of diagonals.
        pairs = enumerate(zip(self.lower, self.design.basis))
        return -self.loglik() - sum(math.log(a[j]) - math.log(b[j]) for j, (a, b) in pairs)

    def residuals(self) -> Vector:
        """The penalty adds h·(σ(z) - ½), where h is the row's leverage."""
        if self.lower is None:
            raise too_flat(self)
        hats = leverages(self.design.rows, self.curvatures(), inverse_root(self.lower))
        return [r + h * math.tanh(z / 2) / 2 for r, h, z in zip(super().residuals(), hats, self.z)]

    def descends_to(self, other: Point, reach: float) -> bool:
        here, there = self.loss(), other.loss()
        if abs(there - here) > ACCURATE * EPSILON * (len(self.theta) - self.loglik()):
            return there < here
        return super().descends_to(other, reach)


def firth_search(start: Point) -> Iterator[Point]:
    """The descent that ends lowest: from `start`, then from points around the best end so far."""
    best, best_start, explored = _roughly_down(start), start, None
    while best is not explored:
        explored = best
        for other in _other_starts(explored):
            if other.loss() < best.loss() + 4 * len(best.theta) + 10:
                found = _roughly_down(other)
                if found.loss() < best.loss() - ROUGH**2:
                    best, best_start = found, other
    return _descend(best_start, 16 * EPSILON)


def _descend(point: Point, tolerance: float) -> Iterator[Point]:
    """Yield `point`, then BFGS iterates down to a local minimum."""
    yield point
    settled = 0
    while settled < 2:  # A second run checks the first, in a frame that suits the minimum.
        point, inverse, damped = inverse_hessian(point, accurate=True)
        reach = math.inf
        for _step in range(15 + len(point.theta)):
            before, last_reach = point, reach
            point, _, reach = line_search(point, scaled(times(inverse, point.gradient()), -1))
            yield point
            if reach <= tolerance or last_reach <= reach <= 16 * ACCURATE * EPSILON * point.size():
                settled += 1
                break
            step = subtract(point.theta, before.theta)
            inverse = secant_update(inverse, step, subtract(point.gradient(), before.gradient()))
    if damped:
        raise too_flat(point)


def _roughly_down(point: Point) -> Point:
    try:
        for count, reached in enumerate(_descend(point, ROUGH)):
            point = reached
            if count == 100:
                break
    except ConvergenceError:
        pass
    return point


def _other_starts(best: Point) -> Iterator[Point]:
    """Minima differ in which far rows they let saturate, so these starts vary just that.

    First come the iterates of the plain likelihood. Then every z is shrunk or stretched. Then
    each of the least certain rows is taken to z = 0, and far out.
    """
    before = point = best
    try:
        for count, point in zip(range(21), newton(Point(best.frame, best.theta))):
            if count % 3 == 1 and point.reach(before) > 1:
                before = FirthPoint(point.frame, point.theta)
                yield before
        if point.reach(before) > 1:
            yield FirthPoint(point.frame, point.theta)
        best, inverse, _ = inverse_hessian(best, accurate=True)
    except ConvergenceError:
        return
    outward = times(inverse, times(best.frame.columns, multiply(best.curvatures(), best.z)))
    for stretch in (-0.5, 0.5, 1.5):
        yield best.moved(outward, stretch)
    paths = [times(inverse, row) for row in best.frame.rows]
    variances = [sumprod(path, row) for path, row in zip(paths, best.frame.rows)]
    for i in sorted(range(len(paths)), key=lambda i: (-variances[i], abs(best.z[i])))[:6]:
        if variances[i] > 1:
            for z in (0, math.copysign(40, best.z[i])):
                yield best.moved(paths[i], (z - best.z[i]) / variances[i])
