"""Step (1) of the bound, for a ridge that has too many columns to factor its Hessian.

The ridge alone limits how far a step can move each slope. Where that is too crude, some mix of the
rows limits it further. These are steps (10) and (11) of docs/error-bound.md.
"""

import math

from ..coordinates.exact import recentred
from ..coordinates.standard import Standardised
from ..maths.blocks import joined
from ..maths.cholesky import cholesky, solve_factored
from ..maths.objective import Point
from ..maths.vector import absolute, dot, multiply, norm, scaled, times, transposed
from ..runtime.floats import LARGE, ROUNDING
from ..runtime.hints import Matrix, Vector
from .answer import Answer, accepted
from .bound import enclose_at_rates
from .rounding import SLACK


def check_by_ridge(standard: Standardised, found: Point) -> "Answer | None":
    """`found` is in the span of the rows. In `standard`, each coordinate stands for one slope."""
    problem, first = standard.problem, standard.problem.slope_places.start
    point = recentred(found, standard.point([0.0] * problem.param_count).coordinates)
    rows = [list(row) for block in point.blocks for row in zip(*block.X.columns)]
    curvatures = [s if s > 1 / LARGE else 0.0 for s in joined(map(point.curvatures, point.blocks))]
    L = cholesky(found.hessian())
    if L is None or not any(curvatures):
        return None

    # (10) The rates that the ridge gives, and the most that they let the slopes move a z.
    crude = [SLACK / math.sqrt(problem.l2) / scale for scale in standard.scales]  # c
    reach = SLACK * max([norm(multiply(row, crude)[first:]) for row in rows])
    if problem.intercept:
        crude[0] = SLACK / math.sqrt(sum(curvatures)) + reach

    # (11) Better ones for the largest columns. Any mix is safe, and the best comes from H⁻¹.
    columns, rates = transposed(rows), list(crude)
    largest = sorted(problem.slope_places, key=lambda k: -crude[k])[: 2 * len(rows)]
    for k in list(range(first)) + largest:
        step = solve_factored(L, _changes(standard, found.coordinates.axes, k))
        moves = joined(block.X.times(step) for block in found.blocks)  # g
        mix = multiply(curvatures, moves)  # a
        rest = [dot(column, mix) - (j == k) for j, column in enumerate(columns)]  # ρ
        parts = multiply(absolute(rest), crude)
        rounding = 4 * ROUNDING * sum(absolute(mix)) * (reach + sum(crude[:first]))
        rate = math.sqrt(dot(mix, moves)) + sum(parts[:first]) + norm(parts[first:]) + rounding
        rates[k] = min(crude[k], SLACK * rate)
    return accepted(point, enclose_at_rates(point, point, rates))


def _changes(standard: Standardised, axes: Matrix, k: int) -> Vector:
    """How far each of these axes moves standardised coordinate k."""
    if k in standard.problem.slope_places:
        return scaled([axis[k] for axis in axes], 1 / standard.scales[k])
    return times(axes, [1.0] + standard.centres[1:])  # θ_0 is z at the centres.
