"""Guesses at H⁻¹."""

from ...maths.cholesky import inverse_root_of
from ...maths.objective import Point
from ...maths.vector import dot, minus, norm, plus_scaled, scaled, times, times_own_transpose
from ...runtime.floats import LARGE
from ...runtime.hints import Matrix, Vector

MOST_EXPLAINED = 0.6  # Beyond this, the classes are too far apart for `enlarged` to be right.
FLATTENING_RATE, MOST_FLATTENING = 0.5, 2.0  # The first is for each unit by which ‖θ‖ grows.


def inverse_of(matrix: Matrix) -> "Matrix | None":
    root = inverse_root_of(matrix)
    return None if root is None else times_own_transpose(root)


def inverse_hessian(point: Point) -> "Matrix | None":
    return inverse_of(point.hessian())


def enlarged(inverse: "Matrix | None", start: Point) -> "Matrix | None":
    """From H⁻¹ where there are no slopes, a guess at H⁻¹ at the optimum.

    Newton's first step is a least-squares fit. For normal columns it falls short of the optimum
    by the share of the labels' variance that it explains (Haggstrom 1983).
    """
    if inverse is None:
        return None
    gradient = start.gradient()
    explained = dot(gradient, times(inverse, gradient)) / start.problem.total_weight
    return [scaled(row, 1 / (1 - min(explained, MOST_EXPLAINED))) for row in inverse]


def corrected(inverse: Matrix, before: Point, after: Point, stretch: float = 1.0) -> Matrix:
    """The BFGS update: the nearest H⁻¹ that maps this change of gradient to stretch·step."""
    step, change = step_and_change(before, after)
    return nearest_mapping(inverse, change, scaled(step, stretch))


def flattening(before: Point, after: Point) -> float:
    """A guess at the mean curvature along a step, over that at its end.

    A change of gradient shows only the mean, and the loss flattens as θ grows.
    """
    growth = norm(after.theta) - norm(before.theta)
    return min(1 + FLATTENING_RATE * max(growth, 0.0), MOST_FLATTENING)


def step_and_change(before: Point, after: Point) -> tuple[Vector, Vector]:
    return minus(after.theta, before.theta), minus(after.gradient(), before.gradient())


def nearest_mapping(matrix: Matrix, given: Vector, wanted: Vector) -> Matrix:
    """A positive definite matrix near this one, whose product with `given` is `wanted`.

    This is BFGS's formula, gathered into matrix + s·vᵀ + v·sᵀ.
    """
    curvature = dot(wanted, given)
    if not curvature > 1 / LARGE:
        return matrix
    s, predicted = scaled(wanted, 1 / curvature), times(matrix, given)
    v = plus_scaled(scaled(predicted, -1.0), (curvature + dot(predicted, given)) / 2, s)
    return [
        [entry + si * vj + vi * sj for entry, sj, vj in zip(row, s, v)]
        for row, si, vi in zip(matrix, s, v)
    ]
