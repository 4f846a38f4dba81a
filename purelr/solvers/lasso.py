"""L1 and elastic net, by an active set.

With the signs of the non-zero slopes fixed, the penalty is linear, and Newton applies. A slope
leaves the set when a step takes it through 0, and enters when its gradient exceeds l1. When
none does either, the optimality conditions hold.
"""

import math

from .._compat import EPSILON, Iterator, Vector, long_sumprod, magnitude, sumprod
from ..conditioning import require_full_rank
from ..cone import Cone
from ..errors import CollinearityError
from ..frame import Standardised
from ..objective import Point
from ..vector import add_scaled, as_integers, scaled
from .line_search import NEGLIGIBLE
from .newton import newton
from .start import base_rate


def lasso(standard: Standardised) -> Iterator[Point]:
    """Yield the start and the iterates after it."""
    problem = standard.problem
    frame = standard.frame(range(int(problem.intercept)))
    point, signs = Point(frame, base_rate(frame)), [0.0] * len(problem.names)
    seen: set[tuple[float, ...]] = set()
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
            if problem.l2 and abs(sumprod(error.direction, signs)) <= NEGLIGIBLE * magnitude(
                error.direction
            ):
                raise
            step = scaled(error.direction, -math.copysign(1, sumprod(error.direction, signs)))
        if step:
            params, signs = _to_first_zero(params, step, signs)
        else:
            excess = [item for item in _excess_gradients(standard, point) if not signs[item[1]]]
            # A ridge too faint to show in the gradient still shares out a tie, so try those too.
            entering = [
                x for x in excess if x[0] > (-1 if problem.l2 and x[1] not in doubted else 1)
            ]
            entering.sort(reverse=True)
            least = 64 * EPSILON * point.size()
            faint = [j for j in problem.slopes if 0 < abs(params[j]) < least * standard.scales[j]]
            faint = [j for j in faint if j not in doubted and not entering]
            if tuple(signs) in seen or not (entering or faint):
                break  # Only rounding can lead back to the same signs.
            seen.add(tuple(signs))
            active = len(point.theta)
            for _, j, sign in entering[: max(1, min(active + 20, (len(point.z) - active) // 4))]:
                signs[j] = sign
            for j in faint:  # A tie leaves a speck. If it is real, it enters again.
                signs[j] = params[j] = 0.0
                doubted.add(j)
                seen.clear()
        point = _restart(standard, params, signs)
    if not problem.l2:
        _require_unique(standard, params, signs, {j: sign for e, j, sign in excess if e > -1})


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
    """For each slope: |gradient| - l1 in units of its rounding error, j, and the downhill sign."""
    residuals = point.residuals()
    unit, result = 16 * EPSILON * magnitude(residuals), []
    for j in point.problem.slopes:
        column = standard.columns[j]
        pull, noise = long_sumprod(column, residuals), unit * magnitude(column)
        excess = abs(pull) - point.problem.l1 * standard.scales[j]
        result.append((excess / noise if noise else -2.0, j, -math.copysign(1, pull)))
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
