"""The loss, its gradient and its Hessian, at one point of a frame."""

import math

from ._compat import (
    LARGE,
    Iterator,
    Matrix,
    Vector,
    add,
    long_sumprod,
    magnitude,
    repeat,
    repeated,
    sub,
    subtract,
    sumprod,
    vector,
)
from .errors import ConvergenceError
from .frame import Frame
from .linalg import gram, outer_square
from .logistic import row_curvatures, row_losses, row_slopes
from .vector import add_scaled, scaled, times

SATURATED = 1.1 * math.log(LARGE)  # Beyond this |z|, a row's curvature underflows to 0.


class Point:
    def __init__(self, frame: Frame, theta: Vector):
        self.frame, self.problem, self.theta = frame, frame.problem, theta
        self.z = frame.offset
        if any(theta):
            self.z = vector(map(sumprod, frame.rows, repeat(theta, len(frame.rows))))
            if frame.extent:
                self.z = vector(map(add, self.z, frame.offset))
        self._gradient: "list[float] | None" = None

    def moved(self, step: Vector, length: float = 1.0) -> "Point":
        return type(self)(self.frame, add_scaled(self.theta, length, step))

    def params(self) -> list[float]:
        return self.frame.params(self.theta)

    def slopes(self) -> list[float]:
        """The parameters that are penalised, with 0 for the intercept."""
        params = self.params()
        return [0.0] + params[1:] if self.problem.intercept else params

    def loglik(self) -> float:
        losses = row_losses(self.z, self.problem.successes, self.problem.failures)
        return -long_sumprod(losses, repeated(1.0, len(losses)))

    def loss(self) -> float:
        slopes = self.slopes()
        ridge = magnitude(slopes) * math.sqrt(self.problem.l2 / 2)
        return -self.loglik() + ridge * ridge + self.problem.l1 * sum(map(abs, slopes))

    def residuals(self) -> Vector:
        """The derivative of the loss in each row's z."""
        return row_slopes(self.z, self.problem.successes, self.problem.failures)

    def curvatures(self) -> Vector:
        return row_curvatures(self.z, self.problem.weights)

    def gradient(self) -> list[float]:
        """Σ w_i·(σ(z_i) - y_i)·x_i, plus the penalties' pull."""
        if self._gradient is None:
            frame, problem = self.frame, self.problem
            residuals = self.residuals()
            self._gradient = [long_sumprod(column, residuals) for column in frame.columns]
            if problem.l2:
                pull = times(frame.basis, self.slopes())
                self._gradient = add_scaled(self._gradient, problem.l2, pull)
            if frame.signs:
                # Along dependent columns this cancels, and what is left decides the answer.
                pull = [long_sumprod(direction, frame.signs) for direction in frame.basis]
                self._gradient = add_scaled(self._gradient, problem.l1, pull)
        return self._gradient

    def hessian(self) -> Matrix:
        """XᵀSX with S_ii = w_i·σ(z_i)·σ(-z_i), plus the ridge."""
        problem = self.problem
        matrix = gram(self.frame.columns, self.curvatures())
        if problem.l2:
            root, first = math.sqrt(problem.l2), int(problem.intercept)
            ridge = outer_square(
                [scaled(direction[first:], root) for direction in self.frame.basis]
            )
            matrix = [add_scaled(a, 1.0, b) for a, b in zip(matrix, ridge)]
        return matrix

    def size(self) -> float:
        """The scale against which steps in θ are long or short."""
        return 1 + magnitude(self.theta) + self.frame.extent

    def reach(self, other: "Point") -> float:
        """The size of a step: the most that it moves any z, or the share by which it moves θ.

        No row's curvature changes by more than a factor exp(reach). Rows that stay saturated
        have none to change.
        """
        most = max(map(abs, map(sub, self.z, other.z)))
        if magnitude(self.z) >= SATURATED and max(map(abs, self.z)) >= SATURATED:  # Cheap first.
            pairs = zip(self.z, other.z)
            moves = (
                abs(a - b) for a, b in pairs if min(a, b) < SATURATED and max(a, b) > -SATURATED
            )
            most = max(moves, default=0.0)
        share = magnitude(subtract(self.theta, other.theta)) / self.size()
        return max(most, share)

    def descends_to(self, other: "Point", reach: float) -> bool:
        """Whether the loss is lower there, judged from slopes, which round far less than losses.

        Along the step, the loss changes by first + ∫(1 - t)·curvature. The curvature
        integrates to last - first, and `reach` limits how much of it can come early.
        """
        step = subtract(other.theta, self.theta)
        first, last = sumprod(self.gradient(), step), sumprod(other.gradient(), step)
        return first + (last - first) * min(1, 0.51 + reach / 12) < 0


def last(
    iterates: Iterator[Point], limit: int = 1000, remedy: str = "the loss is too flat"
) -> Point:
    """Run a solver to its end, within `limit` steps after its first iterate."""
    final = next(iterates)
    for count, point in enumerate(iterates):
        if count == limit:
            message = f"the solver did not converge in {limit} steps: {remedy}"
            raise ConvergenceError(message, final.params())
        final = point
    return final


def last_value(iterates: Iterator[Point], limit: int = 1000) -> Point:
    """As `last`, for when only the least loss is wanted, which a flat valley does not hide."""

    def until_flat() -> Iterator[Point]:
        try:
            for point in iterates:
                yield point
        except ConvergenceError:
            if not magnitude(point.gradient()) * point.size() < 0.0001:
                raise

    return last(until_flat(), limit)
