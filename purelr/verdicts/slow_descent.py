"""Why gradient descent did not reach an optimum that exists."""

from ..coordinates.whitening import inflation
from ..errors import ConvergenceError, Option
from ..maths.cholesky import cholesky
from ..maths.objective import Point
from ..maths.vector import norm, scaled, times
from ..runtime.hints import Matrix, Vector

# Descent needs at least as many steps for each digit as the Hessian's inflation.
CORRELATED = 30
FAR_TOO_LOW = 0.1  # Of the highest rate that converges.


def why_descent_failed(at_optimum: Point, rate: "float | None", params: Vector) -> ConvergenceError:
    """`at_optimum` is in the coordinates that the descent used, and `params` is where it ended."""
    hessian = at_optimum.hessian()
    highest_rate = 2 / _largest_curvature(hessian)  # Beyond it, each step overshoots by more.
    L = cholesky(hessian)
    remedy: list["str | Option"]
    if rate is not None and rate > 0.99 * highest_rate:
        cause = "the rate is too high"
        remedy = ["Lower ", Option("learning_rate"), f" below {highest_rate:.2g}"]
    elif L is None or inflation(hessian, L) > CORRELATED:
        cause = "the columns are too correlated, with each other or with the intercept"
        remedy = ["Centre or combine them"]
    elif rate is None:
        cause = "it ran out of steps"
        remedy = ["Raise ", Option("max_iter")]
    elif rate < FAR_TOO_LOW * highest_rate:
        cause = "the rate is too low"
        remedy = ["Raise ", Option("learning_rate"), f" towards {highest_rate / 2:.2g}"]
    else:
        cause = "it ran out of steps, as it does when the columns' scales differ"
        remedy = ["Rescale them, or raise ", Option("max_iter")]
    remedy += [", or use ", Option("solver", "newton"), "."]
    return ConvergenceError(f"gradient descent did not converge: {cause}", remedy, params=params)


def _largest_curvature(hessian: Matrix) -> float:
    """The largest eigenvalue, roughly: repeated products turn any vector towards its direction."""
    v = max(hessian, key=norm)
    for _ in range(50):
        v = times(hessian, scaled(v, 1 / norm(v)))
    return norm(v)
