"""Why gradient descent did not reach an optimum that exists."""

from ..coordinates.whitening import is_well_conditioned
from ..errors import ConvergenceError, Option
from ..maths.objective import Point
from ..maths.vector import diagonal, norm, scaled, times
from ..runtime.floats import LARGE
from ..runtime.hints import Matrix, Vector

# Descent needs at least as many steps for each digit as the Hessian's inflation, and as the ratio
# of its diagonal entries.
HARD = 30
FAR_TOO_LOW = 0.1  # Of the highest rate that converges.


def why_descent_failed(at_optimum: Point, rate: "float | None", params: Vector) -> ConvergenceError:
    """`at_optimum` is in the coordinates that the descent used, and `params` is where it ended."""
    cause, remedy = _cause_and_remedy(at_optimum.hessian(), rate)
    remedy += [", or use ", Option("solver", "newton"), "."]
    return ConvergenceError(f"gradient descent did not converge: {cause}", remedy, params=params)


def _cause_and_remedy(hessian: Matrix, rate: "float | None") -> "tuple[str, list[str | Option]]":
    curvatures = diagonal(hessian)
    if not all(1 / LARGE < curvature < LARGE for curvature in curvatures):
        return "the columns' scales are too extreme", ["Rescale them"]
    highest_rate = 2 / _largest_curvature(hessian)  # Beyond it, each step overshoots by more.
    if rate is not None and rate > 0.99 * highest_rate:
        return "the rate is too high", [
            "Lower ",
            Option("learning_rate"),
            f" below {highest_rate:.2g}",
        ]
    if not is_well_conditioned(hessian, HARD):
        cause = "the columns are too correlated, with each other or with the intercept"
        return cause, ["Centre or combine them"]
    if rate is not None and max(curvatures) > HARD * min(curvatures):
        return "the columns' scales differ too much", ["Rescale them"]
    if rate is not None and rate < FAR_TOO_LOW * highest_rate:
        return "the rate is too low", [
            "Raise ",
            Option("learning_rate"),
            f" towards {highest_rate / 2:.2g}",
        ]
    return "it ran out of steps", ["Raise ", Option("max_iter")]


def _largest_curvature(hessian: Matrix) -> float:
    """The largest eigenvalue, roughly: repeated products turn any vector towards its direction."""
    v = max(hessian, key=norm)
    for _ in range(50):
        v = times(hessian, scaled(v, 1 / norm(v)))
    return norm(v)
