"""The coordinates that every fit starts in: each column centred, and scaled to about 1."""

import math

from ..errors import InputError
from ..maths.coordinates import Coordinates
from ..maths.dense import Dense
from ..maths.objective import Point
from ..maths.problem import Block, Problem
from ..maths.vector import identity, multiply, norm
from ..runtime.floats import LARGE
from ..runtime.hints import Sequence, Vector
from ..runtime.portable import as_vector, dist
from .dependence import DEPENDENT, dependent_columns


def raw_coordinates(problem: Problem) -> Coordinates:
    """θ is the parameters themselves."""
    blocks = [
        Block(Dense(list(map(as_vector, b.X.columns)), b.X.height), b.offset, b.outcomes)
        for b in problem.blocks
    ]
    return Coordinates(problem, [0.0] * problem.size, identity(problem.size), blocks)


class Standardised:
    """Each column as (x - centre)·scale. A scale is a power of two, so only one step rounds.

    Only an intercept can make up for centring, so without one every centre is 0.
    """

    def __init__(self, problem: Problem):
        self.problem = problem
        self.offset_centre = problem.total_offset / problem.row_count if problem.intercept else 0.0
        self.centres, self.spreads, self.scales = [], [], []
        for j in range(problem.size):
            mean, spread = _mean_and_spread(problem, j) if j in problem.slopes else (0.0, 1.0)
            scale = scale_for(problem, j, spread, 1.0 if j in problem.slopes else 0.0)
            # A round centre leaves integers, and most other data, exact.
            self.centres.append(mean - math.fmod(mean, 1 / scale) if spread else mean)
            self.spreads.append(spread)
            self.scales.append(scale)
        self.blocks = [self._standardised(block) for block in problem.blocks]

    def _standardised(self, block: Block) -> Block:
        columns = list(map(_shifted_and_scaled, block.X.columns, self.centres, self.scales))
        offset = block.offset
        if self.offset_centre:
            offset = as_vector([value - self.offset_centre for value in offset])
        return Block(Dense(columns, block.X.height), offset, block.outcomes)

    def axis(self, j: int) -> list[float]:
        """The change in the parameters that adds standardised column j to z."""
        axis = [0.0] * self.problem.size
        axis[0] = -self.centres[j] * self.scales[j]
        axis[j] = self.scales[j]
        return axis

    def point(
        self, params: Vector, free: "Sequence[int] | None" = None, signs: Vector = ()
    ) -> Point:
        """These parameters, in coordinates that move the `free` ones and hold the rest at 0.

        By default all are free. The intercept always must be.
        """
        problem, blocks = self.problem, self.blocks
        if free is None:
            free = range(problem.size)
        else:
            blocks = [
                Block(Dense([b.X.columns[j] for j in free], b.X.height), b.offset, b.outcomes)
                for b in blocks
            ]
        origin, axes = [0.0] * problem.size, [self.axis(j) for j in free]
        theta = [params[j] / self.scales[j] for j in free]
        if problem.intercept:
            origin[0] = -self.offset_centre
            theta[0] += (self.offset_centre + sum(multiply(params, self.centres))) / self.scales[0]
        return Point(Coordinates(problem, origin, axes, blocks, signs), theta)


def _shifted_and_scaled(column: Vector, centre: float, scale: float) -> Vector:
    return as_vector([(x - centre) * scale for x in column] if centre or scale != 1 else column)


def _mean_and_spread(problem: Problem, j: int) -> tuple[float, float]:
    pieces = [as_vector(block.X.columns[j]) for block in problem.blocks]

    def spread_about(centre: float) -> float:
        distances = [dist(piece, as_vector([centre] * len(piece))) for piece in pieces]
        return norm(distances) / math.sqrt(problem.row_count)

    mean = sum(map(sum, pieces)) / problem.row_count if problem.intercept else 0.0
    spread = spread_about(mean)
    if spread <= DEPENDENT * abs(mean):  # Averaging a constant can round.
        mean = pieces[0][0]
        spread = spread_about(mean)
    if spread <= DEPENDENT * abs(mean) and not problem.penalised:
        direction = [0.0] * problem.size
        direction[0] = -mean
        direction[j] = 1.0
        raise dependent_columns(problem, direction)
    return mean, spread


def scale_for(problem: Problem, j: int, spread: float, slope_rate: float) -> float:
    """The power of two that brings a column's spread near 1. Column j takes any blame.

    A ridge acts as one more row, whose entry depends on how fast this column moves the slopes.
    """
    ridge = slope_rate * math.sqrt(problem.l2) / math.sqrt(problem.total_weight)
    spread = norm([spread, ridge])
    if 0 < spread < 1 / LARGE:
        name = problem.names[j]
        raise InputError(f"{name} varies by less than {1 / LARGE:g}", "Rescale it.", [name])
    _, exponent = math.frexp(spread / math.sqrt(2))
    return math.ldexp(1.0, -exponent)
