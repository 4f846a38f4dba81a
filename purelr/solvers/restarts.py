"""Starts from which Firth's descent might reach a lower minimum than the best so far.

Minima differ in which rows they let saturate, so these starts vary just that. Each kind of start
was found by trial, and nothing proves that they reach every minimum.
"""

import math

from ..errors import PurelrError
from ..maths.cholesky import Covariance, cholesky, inverse_root, solve_factored
from ..maths.firth import leverages
from ..maths.objective import Point
from ..maths.vector import dot, multiply, scaled, sum_of_vectors
from ..runtime.floats import EPSILON
from ..runtime.hints import Iterator, Matrix, Vector
from .line_search import step_size
from .newton import damped_newton
from .rivals import UNCERTAIN

PLAIN_STEPS = 20  # Each adds about 1 to the z of the rows that run away.
FAR_Z = 40  # A row this far out has no say.
SLIGHT_LEVERAGE = 0.001  # Rows with less are not kept, so at most 1000·p are held in memory.
MOST_PUSHED, MOST_LET_GO = 6, 12  # Rows. Trying more seldom finds more.


def other_starts(best: Point) -> Iterator[Point]:
    """Starts of four kinds. The last three move by the plain Hessian, H = L·Lᵀ."""
    plain = Point(best.coordinates, best.theta)  # The same θ, without Firth's penalty.
    yield from _along_the_plain_fit(best, plain)
    L = cholesky(plain.hessian())
    if L is not None:
        covariance = Covariance(inverse_root(L))
        yield from map(best.moved, _stretching_every_z(plain, L))
        yield from map(best.moved, _pushing_uncertain_rows(plain, L, covariance))
        yield from map(best.moved, _letting_rows_go(plain, L, covariance))


def _along_the_plain_fit(best: Point, plain: Point) -> Iterator[Point]:
    """Every third of Newton's first iterates without the penalty, and the last."""
    last_start, iterates = best, []
    try:
        for _, point in zip(range(PLAIN_STEPS + 1), damped_newton(plain)):
            iterates.append(point)
    except PurelrError:  # They can overflow, though Firth's minimum does not.
        pass
    for point in iterates[1::3] + iterates[-1:]:
        if step_size(last_start, point) > 1:  # A nearer start would find the same minimum.
            last_start = best.at(point.coordinates, point.theta)
            yield last_start


def _stretching_every_z(plain: Point, L: Matrix) -> Iterator[Vector]:
    """Steps that multiply every z by a factor, as nearly as the columns allow.

    The step that would add z to z is its weighted least-squares fit, H⁻¹XᵀSz.
    """
    weighted_z = ((b, multiply(plain.curvatures(b), plain.z(b))) for b in plain.blocks)
    outward = solve_factored(L, sum_of_vectors(b.X.transposed_times(z) for b, z in weighted_z))
    for factor in (0.5, 1.5, 2.5):
        yield scaled(outward, factor - 1)


def _pushing_uncertain_rows(plain: Point, L: Matrix, covariance: Covariance) -> Iterator[Vector]:
    """Steps that take each of the least certain rows to z = 0, and far out.

    Rows rank by the standard error of z, and then by nearness to 0. Copies of a row count once.
    """
    uncertain = []
    for block in plain.blocks:
        rows = zip(block.X.row_lengths(covariance), plain.z(block), block.X.rows())
        uncertain += [(-error, abs(z), z, tuple(x)) for error, z, x in rows if error > UNCERTAIN]
        uncertain = sorted(set(uncertain))[:MOST_PUSHED]
    for _, _, z, x in uncertain:
        for goal in (0.0, math.copysign(FAR_Z, z)):
            yield _moving_a_row(x, goal - z, L)


def _letting_rows_go(plain: Point, L: Matrix, covariance: Covariance) -> Iterator[Vector]:
    """Steps that move an uncertain row out, until another is as near to z = 0 as it was.

    Where a gap separates the classes, the boundary can rest against the rows on either side of it.
    Those have the most leverage, though a cluster of near copies leaves each only a small share.
    """
    totals = _leverages_of_uncertain_rows(plain, covariance)
    for z, x in sorted(totals, key=lambda row: (-totals[row], row))[:MOST_LET_GO]:
        outward = _moving_a_row(x, math.copysign(1.0, z), L)
        length = min(_lengths_to_come_in(plain, outward, abs(z)), default=0.0)
        if 1 < length < 1 / EPSILON:  # A shorter step finds the same minimum; a longer is rounding.
            yield scaled(outward, length)


def _leverages_of_uncertain_rows(
    plain: Point, covariance: Covariance
) -> dict[tuple[float, tuple[float, ...]], float]:
    """The leverage of each distinct row (z, x), summed over its copies, unless each is slight."""
    totals: dict[tuple[float, tuple[float, ...]], float] = {}
    for block in plain.blocks:
        hats = leverages(block, plain.curvatures(block), covariance)
        errors = block.X.row_lengths(covariance)
        for hat, error, z, x in zip(hats, errors, plain.z(block), block.X.rows()):
            if hat > SLIGHT_LEVERAGE and error > UNCERTAIN:
                totals[z, tuple(x)] = totals.get((z, tuple(x)), 0.0) + hat
    return totals


def _moving_a_row(x: Vector, move: float, L: Matrix) -> Vector:
    """The step that adds `move` to the z of row x, and disturbs the others least: along H⁻¹x."""
    path = solve_factored(L, x)
    return scaled(path, move / dot(path, x))


def _lengths_to_come_in(plain: Point, step: Vector, distance: float) -> Iterator[float]:
    """For each row that is well beyond this distance from z = 0, how many steps bring it there."""
    for block in plain.blocks:
        for z, move in zip(plain.z(block), block.X.times(step)):
            if abs(z) > distance + 1 and z * move < 0:
                yield (abs(z) - distance) / abs(move)
