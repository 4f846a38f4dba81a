"""L1 and elastic net, by an active set.

With the signs of the non-zero slopes fixed, the penalty is linear, and Newton applies. A slope
leaves the set when a step takes it through 0, and enters when its gradient exceeds l1. When
none does either, the optimality conditions hold.
"""

import math

from .._compat import EPSILON, Iterator, Vector, long_sumprod, magnitude, sumprod
from ..conditioning import ACCURATE, require_full_rank, too_flat
from ..cone import Cone
from ..errors import CollinearityError
from ..frame import Standardised
from ..objective import Point
from ..vector import add_scaled, as_integers, scaled
from .newton import newton
from .start import base_rate


def lasso(standard: Standardised) -> Iterator[Point]:
    """Yield the start and the iterates after it."""
    problem = standard.problem
    frame = standard.frame(range(int(problem.intercept)))
    point, signs = Point(frame, base_rate(frame)), [0.0] * len(problem.names)
    seen: set[tuple[float, ...]] = set()
    tried: set[int] = set()
    doubted: set[int] = set()
    yield point
    while True:
        params, step = point.params(), None
        try:
            iterates = newton(point)
            next(iterates)
            for point in iterates:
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
            excess = _excess_gradients(standard, point)
            # Each tie is tried once too: if its column nearly depends on others, it may go far.
            entering = [x for x in excess if x[0] > (1 if x[1] in tried else -1)]
            entering.sort(reverse=True)
            least = 64 * EPSILON * point.size()
            faint = [j for j in problem.slopes if 0 < abs(params[j]) < least * standard.scales[j]]
            faint = [j for j in faint if j not in doubted and not entering]
            if tuple(signs) in seen or not (entering or faint):
                break  # Only rounding can lead back to the same signs.
            seen.add(tuple(signs))
            active = len(point.theta)
            for e, j, sign in entering[: max(1, min(active + 20, (len(point.z) - active) // 4))]:
                signs[j] = sign
                if e <= 1:
                    tried.add(j)
            for j in faint:  # A tie leaves a speck. If it is real, it enters again.
                signs[j] = params[j] = 0.0
                doubted.add(j)
                tried.add(j)
                seen.clear()
        point = _restart(standard, params, signs)
    tied = {j: sign for e, j, sign in excess if e > -1}
    _require_unique(standard, params, signs, tied)
    noise = 16 * EPSILON * magnitude(point.residuals())
    lost = [problem.l1 * standard.scales[j] < noise * magnitude(standard.columns[j]) for j in tied]
    if any(lost) or any(e > ACCURATE for e, _, _ in excess):  # Rounding chose these zeros.
        raise too_flat(point)


def _require_unique(
    standard: Standardised, params: Vector, signs: Vector, tied: dict[int, float]
) -> None:
    """Raise if slopes whose gradient just equals l1 can leave 0, downhill, and change no z."""
    free, errors = [tied.get(j, sign) for j, sign in enumerate(signs)], []
    for _ in tied:
        try:
            require_full_rank(_restart(standard, params, free))
            break
        except CollinearityError as error:
            errors.append(error)
            free[max([j for j in tied if error.direction[j]] or tied)] = 0.0
    rows = [
        as_integers([sign * e.direction[j] for e in errors])[0] + [0] for j, sign in tied.items()
    ]
    for dependence, share in zip(errors, Cone([0] * len(errors)).search(rows)):
        if share:
            raise dependence


def _excess_gradients(standard: Standardised, point: Point) -> list[tuple[float, int, float]]:
    """For each zero slope: |gradient| - l1 in units of its error, j, and the downhill sign.

    The other slopes should have an excess of 0, so theirs shows how large the error really is.
    """
    problem, params, residuals = point.problem, point.params(), point.residuals()
    unit, result = 16 * EPSILON * magnitude(residuals), []
    for j in problem.slopes:
        column, scale = standard.columns[j], standard.scales[j]
        pull = long_sumprod(column, residuals) + problem.l2 * params[j] * scale
        excess, noise = abs(pull) - problem.l1 * scale, unit * magnitude(column)
        result.append((excess / noise if noise else -math.inf, j, -math.copysign(1, pull)))
    error = max([1.0] + [4 * abs(e) for e, j, _ in result if params[j] and math.isfinite(e)])
    return [(e / error, j, sign) for e, j, sign in result if not params[j]]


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
