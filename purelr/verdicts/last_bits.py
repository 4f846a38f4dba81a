"""An optimum that exists only by the grace of rounding."""

import math

from ..check.answer import anchor_for
from ..errors import ConvergenceError, Option, too_flat
from ..maths.blocks import together
from ..maths.cholesky import cholesky, solve_factored
from ..maths.objective import Point
from ..maths.vector import absolute, multiply, norm, times
from ..runtime.floats import EPSILON
from ..solvers.line_search import step_size

# Below this |z|, every row's curvature is above the cube root of ε, and holds the optimum firmly.
STEEP = -math.log(EPSILON) / 3
MOVED_BY_LAST_BITS = 0.05  # In z. An optimum that moves further says nothing about the data.


def require_real_overlap(point: Point, before: Point) -> None:
    """Raise if the classes overlap only in the data's last bits, as 0.1 + 0.2 and 0.3 do.

    The check has bounded the optimum of the floats as given. This asks whether that optimum
    would survive a change in their last bits, which moves the gradient by about ε·‖x∘r‖.
    """
    if max([max(map(abs, point.z(block))) for block in point.blocks]) < STEEP:
        return
    by_block = []
    for raw, block in together(point.problem.blocks, point.blocks):
        residuals = point.residuals(block)
        by_block.append([norm(multiply(column, residuals)) for column in raw.X.columns])
    change = [EPSILON * norm(lengths) for lengths in zip(*by_block)]

    L = cholesky(anchor_for(point, before).hessian())
    if L is None:
        raise too_flat(point.params())
    step = solve_factored(L, times(map(absolute, point.coordinates.axes), change))
    if not step_size(point, point.moved(step)) < MOVED_BY_LAST_BITS:
        raise ConvergenceError(
            "the classes overlap only by rounding error, so the data do not determine an optimum",
            ["Set ", Option("firth", True), " or ", Option("l2"), " above 0."],
            params=point.params(),
        )
