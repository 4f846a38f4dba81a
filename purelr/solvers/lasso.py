"""L1 and elastic net, by an active set (Osborne, Presnell and Turlach 2000).

While the signs of the non-zero slopes are fixed, the penalty is linear, and Newton applies. A
slope leaves the set when a step takes it through 0, and enters when its derivative exceeds l1.
When none does either, the optimality conditions hold.
"""

import math

from ..coordinates.standard import Standardised
from ..errors import CollinearityError
from ..maths.blocks import together
from ..maths.objective import Point
from ..maths.vector import dot, minus, norm, plus_scaled, scaled, sum_of_vectors
from ..runtime.floats import EPSILON, INFINITY
from ..runtime.hints import Iterator, Vector
from .line_search import NEGLIGIBLE_STEP, point_size
from .newton import damped_newton

SPECK = 64 * EPSILON  # A θ below this share of the point's size may be all rounding.
RESIDUAL_ROUNDING = 16 * EPSILON  # A typical relative error, that of z included.
ERROR_MARGIN = 4  # The error in one derivative may be this many times that seen in others.
MOST_ENTERING = 20  # Beyond doubling the set. Most of a larger batch would only leave again.


def with_signs(standard: Standardised, params: Vector, signs: Vector) -> Point:
    """These parameters, in coordinates that move the intercept and the slopes with a sign."""
    free = [j for j, sign in enumerate(signs) if sign or j not in standard.problem.slope_places]
    return standard.point(params, free, list(signs))


def lasso_start(standard: Standardised, params: Vector) -> Point:
    signs = [0.0] * len(params)
    for j in standard.problem.slope_places:
        signs[j] = math.copysign(1.0, params[j]) if params[j] else 0.0
    return with_signs(standard, params, signs)


def lasso(
    standard: Standardised, point: Point, negligible: float = NEGLIGIBLE_STEP
) -> Iterator[Point]:
    """Fit the active set, change it, and repeat until it no longer changes."""
    yield point
    seen: set[tuple[float, ...]] = set()  # Only rounding can lead back to the same signs.
    doubted: set[int] = set()
    while True:
        for reached in _newton_on_shrinking_set(standard, point, negligible):
            yield reached
        params, signs = reached.params(), list(reached.coordinates.signs)
        entering = _entering(standard, reached)
        specks = set() if entering else set(_specks(standard, reached)) - doubted
        if tuple(signs) in seen or not (entering or specks):
            return
        seen.add(tuple(signs))
        for j, sign in entering:
            signs[j] = sign
        for j in specks:  # A tie leaves a speck. If it is real, it enters again.
            signs[j] = params[j] = 0.0
            doubted.add(j)
            seen.clear()
        point = with_signs(standard, params, signs)


def _newton_on_shrinking_set(
    standard: Standardised, point: Point, negligible: float
) -> Iterator[Point]:
    """Newton's iterates, but a step that takes a slope through 0 stops there, and drops it."""
    while True:
        params, signs = point.params(), point.coordinates.signs
        iterates = damped_newton(point, negligible)
        next(iterates)
        try:
            for point in iterates:
                reached = point.params()
                if any(sign and sign * value <= 0 for sign, value in zip(signs, reached)):
                    step = minus(reached, params)
                    break
                params = reached
                yield point
            else:
                return
        except CollinearityError as error:  # No z changes along this line, so the penalty leads.
            step = scaled(error.direction, -math.copysign(1.0, dot(error.direction, signs)))
        point = _at_first_zero(standard, params, step, signs)


def _at_first_zero(standard: Standardised, params: Vector, step: Vector, signs: Vector) -> Point:
    lengths = {}  # How far along the step each slope reaches 0.
    for j, (value, move, sign) in enumerate(zip(params, step, signs)):
        if sign * move < 0:
            lengths[j] = -value / move
        elif sign and not move and not value:
            lengths[j] = 0.0
    shortest = min(lengths.values())
    params, signs = plus_scaled(params, shortest, step), list(signs)
    for j, length in lengths.items():
        if length == shortest:
            params[j] = signs[j] = 0.0
    return with_signs(standard, params, signs)


def excesses(standard: Standardised, point: Point) -> list[tuple[float, int, float]]:
    """For each slope at 0: |derivative| - l1 in units of its error, its place, and its way down.

    The other slopes should have no excess, so theirs shows how large that error really is.
    """
    problem, params = point.problem, point.params()
    parts, lengths = [], []
    for block, every_column in together(point.blocks, standard.blocks):
        residuals = point.residuals(block)
        parts.append(every_column.X.transposed_times(residuals))
        lengths.append(norm(residuals))
    derivatives = sum_of_vectors(parts)
    rounding = (
        RESIDUAL_ROUNDING * norm(lengths) * math.sqrt(problem.row_count)
    )  # By Cauchy-Schwarz.
    found, unit = [], 1.0
    for j in problem.slope_places:
        scale = standard.scales[j]
        derivative = derivatives[j] + problem.l2 * params[j] * scale
        error = rounding * standard.spreads[j] * scale
        excess = (abs(derivative) - problem.l1 * scale) / error if error else -INFINITY
        if not params[j]:
            found.append((excess, j, -math.copysign(1.0, derivative)))
        elif error:
            unit = max(unit, ERROR_MARGIN * abs(excess))
    return [(excess / unit, j, sign) for excess, j, sign in found]


def _entering(standard: Standardised, point: Point) -> list[tuple[int, float]]:
    """The slopes that most clearly should leave 0, each with its sign."""
    active = len(point.theta)
    room = (point.problem.row_count - active) // 4  # More columns than rows would be dependent.
    ranked = sorted(excesses(standard, point), reverse=True)
    most = max(1, min(active + MOST_ENTERING, room))
    return [(j, sign) for excess, j, sign in ranked[:most] if excess > 1]


def _specks(standard: Standardised, point: Point) -> list[int]:
    params, least = point.params(), SPECK * point_size(point)
    return [
        j for j in point.problem.slope_places if 0 < abs(params[j]) < least * standard.scales[j]
    ]
