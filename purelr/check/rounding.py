"""How wrong each computed quantity can be. u is ROUNDING, and p the number of parameters.

Each constant is derived under its letter in "Rounding", in docs/error-bound.md.
"""

from ..maths.blocks import Block
from ..maths.dense import Dense
from ..maths.gram import GRAM_ERROR
from ..maths.logistic import sigmoid
from ..maths.objective import Point
from ..maths.problem import Problem
from ..maths.vector import absolute, dot, plus, plus_scaled, scaled, times
from ..runtime.floats import INFINITY, ROUNDING, SMALLEST
from ..runtime.hints import Vector
from ..runtime.portable import BLOCK_ROWS

SLACK = 1.01  # Covers the rounding in the check itself, which no subtraction magnifies.


def z_roundings(point: Point, block: Block, abs_X: Dense) -> list[float]:
    """(a) δz: the rounding in each row's z. `abs_X` is the block's |X|."""
    of_terms, of_offset = (len(point.theta) + 3) * ROUNDING, 3 * ROUNDING
    errors = abs_X.times(scaled(absolute(point.theta), of_terms))
    return (
        plus_scaled(errors, of_offset, absolute(block.offset)) if block.largest_offset else errors
    )


def residual_errors(point: Point, block: Block, z_errors: Vector) -> list[float]:
    """(b) δr: a residual's error if z is so far off, with its share of Xᵀr's error."""
    share = 6 * ROUNDING + _sum_error(point.problem)  # q
    of_tail, outcomes = share + 8 * ROUNDING, block.outcomes
    rows = zip(point.z(block), z_errors, outcomes.weights, outcomes.successes, outcomes.failures)
    return [
        w * sigmoid(error - abs(z)) * (error + of_tail) + share * (s if z < 0.0 else f)
        for z, error, w, s, f in rows
    ]


def _sum_error(problem: Problem) -> float:
    """(b) The error of adding within and then across blocks, as a share of the terms' sizes."""
    terms = BLOCK_ROWS + problem.block_count
    if terms * ROUNDING > (SLACK - 1) / 2:  # Only with 32-bit floats, and millions of rows.
        return INFINITY
    return ROUNDING + 2 * (terms * ROUNDING) ** 2


def parameter_roundings(point: Point) -> list[float]:
    """(c) δβ: the rounding in each entry of origin + B·θ."""
    terms = times(map(absolute, point.coordinates.B), absolute(point.theta))
    of_terms = (len(point.theta) + 1) * ROUNDING
    pairs = zip(terms, point.params())
    return [of_terms * size + ROUNDING * abs(value) + SMALLEST for size, value in pairs]


def penalty_errors(point: Point) -> list[float]:
    """(d) The rounding in each entry of the penalties' gradient."""
    errors = _ridge_errors(point) if point.problem.l2 else [0.0] * len(point.theta)
    return plus(errors, _lasso_errors(point)) if point.coordinates.signs else errors


def _ridge_errors(point: Point) -> list[float]:
    problem = point.problem
    of_slope = (problem.param_count + 3) * ROUNDING
    by_slope = plus_scaled(parameter_roundings(point), of_slope, absolute(point.params()))
    if problem.intercept:
        by_slope[0] = 0.0
    return [  # SMALLEST covers underflow.
        problem.l2 * (dot(absolute(axis), by_slope) + SMALLEST) for axis in point.coordinates.axes
    ]


def _lasso_errors(point: Point) -> list[float]:
    problem = point.problem
    of_terms, first = (problem.param_count * ROUNDING) ** 2, problem.slope_places.start
    return [
        problem.l1 * (of_terms * sum(absolute(axis[first:]))) + 3 * ROUNDING * abs(result)
        for axis, result in zip(point.coordinates.axes, point.lasso_gradient())
    ]


def hessian_error(problem: Problem) -> float:
    """(e) ε: the rounding in forming and factoring a Hessian, as a share of √(H_jj·H_kk)."""
    return GRAM_ERROR + (problem.block_count + 4 * problem.param_count + 20) * ROUNDING


def underflow_error(problem: Problem) -> float:
    """(f) τ: more than underflow can take from any one entry of the gradient or the Hessian."""
    return 16 * problem.row_count * (problem.row_count + problem.total_weight) * SMALLEST
