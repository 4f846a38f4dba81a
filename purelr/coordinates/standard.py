"""The coordinates that every fit starts in: each column roughly centred, and scaled to about 1."""

import math

from ..errors import InputError
from ..maths.blocks import Block, derived, with_columns
from ..maths.categories import Indicator, matrix_of
from ..maths.coordinates import Coordinates
from ..maths.objective import Point
from ..maths.problem import Problem
from ..maths.vector import identity, multiply, norm
from ..runtime.floats import LARGE
from ..runtime.hints import Any, Sequence, Vector
from ..runtime.portable import as_vector
from .spreads import means_and_spreads, rare_baselines


def raw_coordinates(problem: Problem) -> Coordinates:
    """θ is the parameters themselves."""

    def unpacked(block: Block) -> Block:
        columns = [_standard_column(column, 0.0, 1.0) for column in block.X.columns]
        return Block(matrix_of(columns, block.X.height), block.offset, block.outcomes)

    count = problem.param_count
    return Coordinates(problem, [0.0] * count, identity(count), derived(unpacked, problem.blocks))


class Standardised:
    """Each column as (x - centre)·scale. A scale is a power of two, so only one step rounds.

    Only an intercept can make up for centring, so without one every centre is 0. Indicators are
    not centred, which keeps their zeros. But those of a category with a rare baseline add up to
    nearly the intercept's column. So the commonest level's column is swapped for the baseline's,
    unless `keep_baselines` or l1 asks that each coordinate stand for one slope.
    """

    def __init__(self, problem: Problem, keep_baselines: bool = False):
        self.problem = problem
        self.offset_centre = problem.total_offset / problem.row_count if problem.intercept else 0.0
        self.means, self.spreads = means_and_spreads(problem)
        self._swapped: dict[int, Sequence[int]] = {}  # A column, and those of its category.
        if problem.intercept and not (keep_baselines or problem.l1):
            for j, category, spread in rare_baselines(problem, self.spreads):
                self._swapped[j], self.spreads[j] = category, spread

        self.centres, self.scales = [], []
        for j, (mean, spread) in enumerate(zip(self.means, self.spreads)):
            slopes_moved = len(self._swapped.get(j, [j])) if j in problem.slope_places else 0
            scale = scale_for(problem, j, spread, math.sqrt(slopes_moved))
            # The mean, cut to a multiple of 1/scale. That leaves integers, and most data, exact.
            self.centres.append(mean - math.fmod(mean, 1 / scale) if spread else mean)
            self.scales.append(scale)
        self.blocks = derived(self._standardised, problem.blocks)

    def _standardised(self, block: Block) -> Block:
        columns = list(map(_standard_column, block.X.columns, self.centres, self.scales))
        for j in self._swapped:
            columns[j] = Indicator(columns[j].codes, 0, self.scales[j])
        offset = block.offset
        if self.offset_centre:
            offset = as_vector([value - self.offset_centre for value in offset])
        return Block(matrix_of(columns, block.X.height), offset, block.outcomes)

    def axis(self, j: int) -> list[float]:
        """The change in the parameters that adds standardised column j to z."""
        axis = [0.0] * self.problem.param_count
        if j in self._swapped:  # The baseline's indicator is 1 minus all the others.
            axis[0] = self.scales[j]
            for k in self._swapped[j]:
                axis[k] = -self.scales[j]
        else:
            axis[0] = -self.centres[j] * self.scales[j]
            axis[j] = self.scales[j]
        return axis

    def point(
        self, params: Vector, free: "Sequence[int] | None" = None, signs: Vector = ()
    ) -> Point:
        """These parameters, in coordinates that move the `free` ones and hold the rest at 0.

        By default all are free. The intercept always must be.
        """
        problem = self.problem
        places = range(problem.param_count) if free is None else free
        origin, effects = [0.0] * problem.param_count, list(params)
        if problem.intercept:
            origin[0] = -self.offset_centre
            effects[0] += self.offset_centre + sum(multiply(params, self.centres))
        for j, category in self._swapped.items():
            effects[0] += params[j]
            for k in category:
                effects[k] = -params[j] if k == j else params[k] - params[j]
        blocks = self.blocks if free is None else with_columns(self.blocks, free)
        coordinates = Coordinates(problem, origin, [self.axis(j) for j in places], blocks, signs)
        return Point(coordinates, [effects[j] / self.scales[j] for j in places])


def _standard_column(column: Any, centre: float, scale: float) -> Any:
    if isinstance(column, Indicator):
        return Indicator(column.codes, column.level, column.value * scale)
    return as_vector([(x - centre) * scale for x in column] if centre or scale != 1 else column)


def scale_for(problem: Problem, j: int, spread: float, slope_length: float) -> float:
    """The power of two that brings a column's spread near 1. Column j takes any blame.

    A ridge acts as one more row, whose entry depends on how far this column moves the slopes.
    """
    ridge = slope_length * math.sqrt(problem.l2) / math.sqrt(problem.total_weight)
    spread = norm([spread, ridge])
    if 0 < spread < 1 / LARGE:
        name = problem.names[j]
        raise InputError(f"{name} varies by less than {1 / LARGE:g}", "Rescale it.", [name])
    _, exponent = math.frexp(spread / math.sqrt(2))
    return math.ldexp(1.0, -exponent)
