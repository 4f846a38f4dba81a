"""Damped Newton: θ ← θ - H⁻¹∇, keeping one H⁻¹ for as long as the steps shrink."""

import math

from .._compat import EPSILON, Iterator, Matrix, subtract, sumprod
from ..conditioning import inverse_hessian, require_determined, too_flat
from ..linalg import secant_update
from ..objective import Point
from ..vector import scaled, times
from .line_search import NEGLIGIBLE, line_search

NEAR = 0.1  # After a step of less reach than this, the Hessian has all but settled.
SAFE = 1.5  # A true Newton step of less reach than this always descends.


def newton(point: Point, inverse: "Matrix | None" = None, near: bool = False) -> Iterator[Point]:
    """Yield `point` and the iterates after it. `inverse` is a guess at H⁻¹, if there is one.

    `drift` is the total reach since an accurate H was taken. H has changed by about that share,
    so a full step leaves an error of about drift·reach. A short Newton step also shows that the
    optimum exists: see docs/mathematics.md.
    """
    drift = reach = math.inf
    noise = EPSILON**1.5 * sum(point.problem.weights)
    yield point
    while True:
        safe, damped = NEGLIGIBLE, False
        if inverse is None:
            point, inverse, damped = inverse_hessian(point, accurate=near)
            safe, drift = NEGLIGIBLE if damped else SAFE, 0.0 if near and not damped else math.inf

        before, last_reach = point, reach
        step = scaled(times(inverse, point.gradient()), -1)
        point, length, reach = line_search(point, step, safe)
        yield point

        drift += reach
        if length == 1 and drift < 0.5 and drift * reach <= 16 * EPSILON:
            return require_determined(point, inverse)
        if damped and near and not reach > NEGLIGIBLE:
            raise too_flat(point)
        near, slow = reach < NEAR, reach > 0.9 * last_reach
        if slow and drift < 0.5:  # Is it rounding that keeps the steps from shrinking?
            require_determined(point, inverse)
        if damped or slow or length < 1 or (near and drift > 0.5):
            inverse = None
        elif -sumprod(step, before.gradient()) > noise:
            inverse = secant_update(inverse, step, subtract(point.gradient(), before.gradient()))
