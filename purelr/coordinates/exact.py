"""Any other coordinates, computed from the raw data in integers and rounded once.

So however much cancels in offset + X·origin or in X·B, no digit of the data is lost. And if
nothing is left of some column, that is a fact about the data: they are dependent.
"""

import math

from ..maths.coordinates import Coordinates
from ..maths.dense import Dense
from ..maths.integers import as_float, as_integers, integer_dot
from ..maths.objective import Point
from ..maths.problem import Block, Problem
from ..maths.vector import absolute, multiply, norm, scaled
from ..runtime.hints import Iterable, Matrix, Vector
from ..runtime.portable import as_vector
from .dependence import DEPENDENT, dependent_columns
from .standard import scale_for

INVOLVED = 64  # A column is blamed for a dependence if its term is this many times the rounding.


def recentred(point: Point, axes: Matrix, ridge_counts: bool = True) -> Point:
    """The same point, as θ = 0 of coordinates with these axes."""
    signs = point.coordinates.signs
    coordinates = exact_coordinates(point.problem, point.params(), axes, signs, ridge_counts)
    return point.at(coordinates, [0.0] * len(axes))


def exact_coordinates(
    problem: Problem, origin: Vector, axes: Matrix, signs: Vector, ridge_counts: bool = True
) -> Coordinates:
    """Coordinates with this origin, and these axes, each rescaled by a power of two.

    Raises CollinearityError for an axis that changes no z, unless a ridge holds it and counts.
    """
    combined = [_combined(block, origin, axes) for block in problem.blocks]
    raw_lengths = _column_lengths(problem.blocks)
    scales = []
    for axis, length in zip(axes, _column_lengths(combined)):
        terms = absolute(multiply(axis, raw_lengths))
        if not (problem.l2 and ridge_counts):
            _require_something_left(problem, axis, terms, length)
        spread = length / math.sqrt(problem.row_count)
        slope_rate = norm(axis[problem.slopes.start :])
        scales.append(scale_for(problem, terms.index(max(terms)), spread, slope_rate))

    blocks = []
    for block in combined:
        columns = [as_vector(scaled(c, scale)) for c, scale in zip(block.X.columns, scales)]
        blocks.append(Block(Dense(columns, block.X.height), block.offset, block.outcomes))
    axes = [scaled(axis, scale) for axis, scale in zip(axes, scales)]
    return Coordinates(problem, origin, axes, blocks, signs)


def _combined(block: Block, origin: Vector, axes: Matrix) -> Block:
    """The block whose X is X·B, and whose offset is offset + X·origin."""
    used = [j for j, value in enumerate(origin) if value or any(axis[j] for axis in axes)]
    rows = [as_integers(row) for row in zip(block.offset, *[block.X.columns[j] for j in used])]

    def combination(of_offset: float, of_columns: Vector) -> Vector:
        factors, exponent = as_integers([of_offset] + [of_columns[j] for j in used])
        return as_vector(
            [as_float(integer_dot(cells, factors), unit + exponent) for cells, unit in rows]
        )

    X = Dense([combination(0.0, axis) for axis in axes], block.X.height)
    return Block(X, combination(1.0, origin), block.outcomes)


def _column_lengths(blocks: Iterable[Block]) -> list[float]:
    by_block = [[norm(column) for column in block.X.columns] for block in blocks]
    return [norm(lengths) for lengths in zip(*by_block)]


def _require_something_left(problem: Problem, axis: Vector, terms: Vector, length: float) -> None:
    rounding = DEPENDENT * sum(terms)
    if length <= rounding:
        direction = [x if term > INVOLVED * rounding else 0.0 for x, term in zip(axis, terms)]
        raise dependent_columns(problem, direction)
