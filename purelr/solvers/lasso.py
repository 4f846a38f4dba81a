"""L1 and elastic net, by an active set.

With the signs of the non-zero slopes fixed, the penalty is linear, and Newton applies. A slope
leaves the set when a step takes it through 0, and enters when its gradient exceeds l1. When
none does either, the optimality conditions hold.
"""

import math

from .._compat import EPSILON, Iterator, Vector, hypot, long_sumprod, sumprod
from ..conditioning import require_full_rank
from ..errors import CollinearityError
from ..frame import Standardised
from ..objective import Point
from ..vector import add_scaled, scaled
from .newton import newton
from .start import base_rate


def lasso(standard: Standardised) -> Iterator[Point]:
    """Yield the start and the iterates after it."""
    problem = standard.problem
    frame = standard.frame(range(int(problem.intercept)))
    point, signs, seen = Point(frame, base_rate(frame)), [0.0] * len(problem.names), set()
    yield point
    while True:
        params, step = point.params(), None
        try:
            for point in newton(point):  # noqa: B020
                target = point.params()
                if any(sign and sign * value <= 0 for sign, value in zip(signs, target)):
                    step = add_scaled(target, -1, params)
                    break
                params = target
                yield point
        except CollinearityError as error:  # z is constant on this line, so follow the penalty.
            step = scaled(error.direction, -math.copysign(1, sumprod(error.direction, signs)))
        if step:
            params, signs = _to_first_zero(params, step, signs)
        else:
            excess = excess_gradients(standard, point)
            worst = sorted([(-e, j, sign) for j, e, sign in excess if e > 1 and not signs[j]])
            if not worst or tuple(signs) in seen:  # Only rounding can lead back to the same signs.
                break
            seen.add(tuple(signs))
            active = len(point.theta)
            for _, j, sign in worst[: max(1, min(active + 20, (len(point.z) - active) // 4))]:
                signs[j] = sign
        point = _restart(standard, params, signs)
    tied = [j for j, e, _ in excess if e > -1 and not signs[j]]
    if tied and any(signs) and not problem.l2:  # Weight could move to a tied, dependent column.
        require_full_rank(_restart(standard, params, [s or j in tied for j, s in enumerate(signs)]))
    yield point


def excess_gradients(standard: Standardised, point: Point) -> list[tuple[int, float, float]]:
    """For each slope: j, |gradient| - l1 in units of its rounding error, and the downhill sign."""
    residuals = point.residuals()
    noise = 16 * EPSILON * hypot(*residuals) * math.sqrt(len(residuals))
    result = []
    for j in point.problem.slopes:
        pull = long_sumprod(standard.columns[j], residuals)
        excess = abs(pull) - point.problem.l1 * standard.scales[j]
        result.append((j, excess / noise if noise else -2.0, -math.copysign(1, pull)))
    return result


def _to_first_zero(params: Vector, step: Vector, signs: Vector) -> tuple[list[float], list[float]]:
    shares = [
        math.inf if not sign or sign * move > 0 or (value and not move) else value and -value / move
        for value, move, sign in zip(params, step, signs)
    ]
    first = min(shares)
    signs = [0.0 if share == first else sign for share, sign in zip(shares, signs)]
    return add_scaled(params, first, step), signs


def _restart(standard: Standardised, params: Vector, signs: Vector) -> Point:
    free = [j for j, sign in enumerate(signs) if sign or j not in standard.problem.slopes]
    frame = standard.frame(free, list(signs))
    return Point(frame, standard.theta(params, free))
