"""Coordinates for a ridge that has far more columns than rows.

At its optimum l2·slopes = -Xᵀr, so the slopes are a combination of the rows. Newton's steps from
slopes of 0 stay in that span, and so need only as many coordinates as there are rows.
"""

import math

from ..maths.blocks import Block
from ..maths.coordinates import Coordinates
from ..maths.dense import Dense
from ..maths.objective import Point
from ..maths.problem import Problem
from ..maths.vector import dot, minus, norm, scaled, times, transposed
from ..runtime.floats import EPSILON
from ..runtime.hints import Matrix, Vector
from ..runtime.portable import as_vector
from .standard import Standardised, scale_for

FEWEST_WIDE = 50  # With fewer parameters, all of them cost little.


def is_wide_ridge(problem: Problem) -> bool:
    is_wide = problem.param_count > max(2 * problem.row_count, FEWEST_WIDE)
    return is_wide and problem.l2 > 0 and not problem.l1


def in_row_span(standard: Standardised, params: Vector) -> Point:
    """These parameters, whose slopes are 0, in coordinates that move only within the span."""
    problem, first = standard.problem, standard.problem.slope_places.start
    blocks = list(problem.blocks)
    centred = [[minus(row, standard.means) for row in zip(*b.X.columns)] for b in blocks]
    axes = [[1.0] + [0.0] * (problem.param_count - 1)] if problem.intercept else []
    for unit in _orthonormal([row[first:] for rows in centred for row in rows]):
        axis = [0.0] * first + unit
        length = norm([z for rows in centred for z in times(rows, axis)])
        axes.append(
            scaled(axis, scale_for(problem, first, length / math.sqrt(problem.row_count), 1))
        )
    spanned = [
        Block(Dense([as_vector(times(rows, a)) for a in axes], len(rows)), b.offset, b.outcomes)
        for b, rows in zip(blocks, centred)
    ]
    for axis in axes[first:]:
        axis[0] -= dot(axis, standard.means)  # The intercept makes up for the centring.
    theta = list(params[:first]) + [0.0] * (len(axes) - first)
    return Point(Coordinates(problem, [0.0] * len(params), axes, spanned), theta)


def _orthonormal(rows: Matrix) -> Matrix:
    """Gram-Schmidt, done twice for each row to remove what rounding left the first time."""
    units: Matrix = []
    for row in rows:
        rest, columns = row, transposed(units)
        for _ in range(2 if units else 0):
            rest = minus(rest, times(columns, times(units, rest)))
        if norm(rest) > 8 * EPSILON * norm(row):
            units.append(scaled(rest, 1 / norm(rest)))
    return units
