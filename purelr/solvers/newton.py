"""Damped Newton: θ ← θ - H⁻¹∇, keeping one H⁻¹ for as long as the steps shrink fast."""

import math

from .._compat import EPSILON, Iterator, Matrix, Sequence, subtract
from ..conditioning import ACCURATE, USABLE, holding, inverse_hessian, require_determined, too_flat
from ..linalg import secant_update
from ..objective import Point
from ..vector import scaled, times
from .line_search import NEGLIGIBLE, line_search

NEAR = 0.1  # After a step of less reach than this, the Hessian has all but settled.


def newton(
    point: Point, inverse: "Matrix | None" = None, pinned: Sequence[int] = (), near: bool = False
) -> Iterator[Point]:
    """Yield the iterates after `point`. `inverse` is a guess at H⁻¹, if there is one.

    `drift` is the total reach since an accurate H was taken. H has changed by about that share,
    so a full step leaves an error of about drift·reach. A Newton step of reach below 1 also
    shows that the optimum exists: see docs/mathematics.md.
    """
    drift = reach = math.inf
    while True:
        stuck = False
        if inverse is None:
            point, inverse, genuine = inverse_hessian(point, ACCURATE if near else USABLE)
            inverse = holding(inverse, point.frame, pinned)
            drift, stuck = 0.0 if near and genuine else math.inf, near and not genuine
        before, last_reach = point, reach
        point, length, reach = line_search(point, scaled(times(inverse, point.gradient()), -1))
        drift += reach
        near = reach < NEAR
        yield point
        if length == 1 and drift < 0.5 and drift * reach <= 16 * EPSILON:
            return require_determined(point, inverse)
        if not reach > NEGLIGIBLE and (stuck or length < 1):
            raise too_flat(point)
        if length < 1 or reach > 0.9 * last_reach or (near and drift > 0.5):
            inverse = None
        else:
            step = subtract(point.theta, before.theta)
            inverse = secant_update(inverse, step, subtract(point.gradient(), before.gradient()))
