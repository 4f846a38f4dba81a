"""Figures that come from the rows at the optimum: covariance, deviances and residuals."""

import math

from ._compat import Iterator, Matrix, Vector, log1p, magnitude, vector
from .conditioning import ACCURATE, conditioned, too_flat
from .errors import InputError
from .frame import Standardised
from .linalg import gram
from .logistic import exp_or_inf, row_losses, row_slopes, row_squared_errors
from .objective import Point, last_value
from .problem import Problem
from .solvers.newton import newton
from .solvers.start import base_rate
from .vector import add_scaled, scaled, times, transposed


def with_root(point: Point) -> tuple[Point, Matrix]:
    """The point in a well-conditioned frame, and R with R·Rᵀ = H⁻¹ there."""
    point, root = conditioned(point, 4 * ACCURATE)  # Loose enough to keep the solver's frame.
    if root is None:
        raise too_flat(point)
    return point, root


def covariance_root(point: Point, root: Matrix) -> Matrix:
    """R for the parameters themselves. Unlike R·Rᵀ, it neither overflows nor cancels in use."""
    columns = transposed(root)
    return [times(columns, point.frame.parameter(j)) for j in range(len(root))]


def sandwich(point: Point, root: Matrix) -> Matrix:
    """HC0, H⁻¹·(Σ score·scoreᵀ)·H⁻¹, in units of the plain standard errors.

    Each trial is one observation, with the score σ(-z)·x for a success or σ(z)·x for a failure.
    """
    problem = point.problem
    squares = row_squared_errors(point.z, problem.successes, problem.failures)
    meat = gram(point.frame.columns, squares)
    bread = [times(root, scaled(row, 1 / magnitude(row))) for row in covariance_root(point, root)]
    return [times(bread, times(meat, row)) for row in bread]


def null_iterates(standard: Standardised) -> Iterator[Point]:
    """The fit with no slopes, but the same weights, offset and intercept setting."""
    frame = standard.frame(range(int(standard.problem.intercept)))
    return newton(Point(frame, base_rate(frame)), near=True)


def null_loglik(problem: Problem) -> float:
    if problem.intercept_is_infinite():
        return 0.0  # The limit, which only a Firth fit can ask for.
    return last_value(null_iterates(Standardised(problem))).loglik()


def saturated_logliks(problem: Problem) -> Vector:
    """Each row's log-likelihood at p = y: 0 unless it is a proportion."""
    shares = zip(map(min, problem.y, problem.not_y), problem.weights)
    return vector(y and w * (y * math.log(y) + (1 - y) * log1p(-y)) for y, w in shares)


def residuals(point: Point, kind: str) -> Vector:
    problem = point.problem
    response = scaled(row_slopes(point.z, problem.y, problem.not_y), -1)
    if kind == "response":
        return response
    if kind == "pearson":  # (y - p) / √(p·(1 - p)) = y·exp(-z/2) - (1 - y)·exp(z/2).
        return [
            math.sqrt(w) * ((y and y * exp_or_inf(-z / 2)) - (not_y and not_y * exp_or_inf(z / 2)))
            for z, y, not_y, w in zip(point.z, problem.y, problem.not_y, problem.weights)
        ]
    if kind == "deviance":
        losses = row_losses(point.z, problem.successes, problem.failures)
        gaps = add_scaled(losses, 1.0, saturated_logliks(problem))
        for i, (y, not_y, r) in enumerate(zip(problem.y, problem.not_y, response)):
            if 2 * abs(r) < min(y, not_y):  # A close fit to a proportion, where that sum cancels.
                gaps[i] = -problem.weights[i] * (y * log1p(-r / y) + not_y * log1p(r / not_y))
        return [math.copysign(math.sqrt(max(0.0, 2 * gap)), r) for gap, r in zip(gaps, response)]
    raise InputError(f"kind must be 'deviance', 'pearson' or 'response', not {kind!r}")
