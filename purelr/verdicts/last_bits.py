"""An optimum that exists only by the grace of rounding."""

import math

from ..check.answer import anchor_for
from ..errors import CollinearityError, ConvergenceError, Option, Wording, too_flat
from ..maths.blocks import Block, Stream, picked_block, together
from ..maths.cholesky import cholesky, solve_factored
from ..maths.objective import Point
from ..maths.problem import Problem
from ..maths.vector import absolute, minus, multiply, norm, times
from ..runtime.floats import EPSILON
from ..runtime.hints import Iterator
from ..solvers.line_search import step_size
from .directions import culprits, label_signs
from .rank import require_independent

# Below this |z|, every row's curvature is above the cube root of ε, and holds the optimum firmly.
STEEP = -math.log(EPSILON) / 3
MOVED_BY_LAST_BITS = 0.05  # In z. An optimum that moves further says nothing about the data.
SOFTEN: Wording = ["Set ", Option("firth", True), " or ", Option("l2"), " above 0."]


def require_real_overlap(point: Point, before: Point) -> None:
    """Raise if the classes overlap only in the data's last bits, as 0.1 + 0.2 and 0.3 do.

    The check has bounded the optimum of the floats as given. This asks whether that optimum
    would survive a change in their last bits, which moves the gradient by about ε·‖x∘r‖.
    """
    if max(max(map(abs, point.z(block))) for block in point.blocks) < STEEP:
        return
    lengths = [0.0] * point.problem.param_count
    for raw, block in together(point.problem.blocks, point.blocks):
        residuals = point.residuals(block)
        lengths = [norm([a] + multiply(c, residuals)) for a, c in zip(lengths, raw.X.columns)]
    change = [EPSILON * length for length in lengths]

    L = cholesky(anchor_for(point, before).hessian())
    if L is None:
        raise too_flat(point.params())
    step = solve_factored(L, times(map(absolute, point.coordinates.axes), change))
    if not step_size(point, point.moved(step)) < MOVED_BY_LAST_BITS:
        require_held(point)
        raise ConvergenceError(
            "the classes overlap only by rounding error, so the data do not determine an optimum",
            SOFTEN,
            params=point.params(),
        )


def require_held(point: Point) -> None:
    """Raise, naming them, if some columns matter only to rows that are all but perfectly fitted."""
    problem = point.problem

    def other_rows() -> Iterator[Block]:
        for raw, block in together(problem.blocks, point.blocks):
            signs, z = label_signs(raw), point.z(block)
            margins = map(min, multiply(signs, z), multiply(signs, minus(z, raw.offset)))
            rows = [i for i, margin in enumerate(margins) if margin < STEEP]
            if rows:
                yield picked_block(raw, rows)

    others = Problem(Stream(other_rows), problem.names, problem.intercept)
    if not 0 < others.row_count < problem.row_count:
        return
    try:
        require_independent(others)
    except CollinearityError as error:
        named = culprits(problem, [problem.names.index(name) for name in error.columns])
        raise ConvergenceError(
            f"the classes overlap only by rounding error, or by too little to find: {named} "
            "predicts some rows all but perfectly, and makes no difference to the others",
            SOFTEN,
            error.columns,
            params=point.params(),
        ) from None
