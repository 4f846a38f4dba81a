"""Newton's method: θ ← θ - H⁻¹∇.

The step goes to the lowest point of the quadratic that has the loss's gradient and Hessian. Far
from the optimum it can overshoot, so `fit` shortens a step that does not lower the loss.
"""

from ..coordinates.exact import recentred
from ..coordinates.whitening import WELL_CONDITIONED, inflation, require_full_rank, whitened
from ..errors import ConvergenceError, Option
from ..maths.cholesky import PIVOT_ROUNDING, cholesky, solve
from ..maths.objective import Point
from ..maths.vector import diagonal, norm, plus_diagonal, scaled
from ..runtime.floats import EPSILON, LARGE
from ..runtime.hints import Iterator, Matrix
from .line_search import NEGLIGIBLE_STEP, line_search, point_size

SAFE_STEP = 1.0  # A Newton step up to this size always lowers the loss: see docs/mathematics.md.

# Steps below this size shrink quadratically, and reach NEGLIGIBLE_STEP within six. If they go
# on for longer, they are following rounding errors.
SETTLING_STEP, MOST_SETTLING_STEPS = 0.5, 8

# A pivot below this share of its diagonal entry leaves a step with too few digits to be useful.
USABLE_PIVOT = EPSILON**0.6


def newton_step(point: Point) -> "tuple[Point, list[float] | None]":
    """The step -H⁻¹∇, or None if H is singular. The point comes back in the step's coordinates."""
    L = cholesky(point.hessian())
    if L is None or not _is_usable(point.hessian(), L):
        better = whitened(point)
        if better is None:
            return point, None
        return newton_step(better)
    step = scaled(solve(L, point.gradient()), -1.0)
    return point, step if norm(step) < LARGE else None


def _is_usable(hessian: Matrix, L: Matrix) -> bool:
    return all(L[j][j] ** 2 > USABLE_PIVOT * hessian[j][j] for j in range(len(L)))


def textbook_newton(point: Point) -> Iterator[Point]:
    """Full steps, for ever."""
    while True:
        yield point
        point, step = newton_step(point)
        if step is None:
            raise ConvergenceError(
                "the Hessian is singular, because the probabilities have reached 0 or 1",
                ["Start nearer the optimum, or set ", Option("l2"), " above 0."],
                params=point.params(),
            )
        point = point.moved(step)


def damped_newton(point: Point, negligible: float = NEGLIGIBLE_STEP) -> Iterator[Point]:
    """Full steps wherever they lower the loss, until one is negligible.

    If by then the coordinates are costing digits, it changes them, and carries on.
    """
    yield point
    settling_steps, refined = 0, False
    while True:
        before, step = newton_step(point)
        if step is None:
            point, size = line_search(before, _step_without_curvature(before))
        else:
            point, size = line_search(before, step, SAFE_STEP)
        yield point

        settling_steps = settling_steps + 1 if step is not None and size < SETTLING_STEP else 0
        if size <= negligible or settling_steps == MOST_SETTLING_STEPS:
            if refined or step is None or not costs_digits(before, before.hessian()):
                return
            point, settling_steps, refined = in_better_coordinates(point), 0, True


def _step_without_curvature(point: Point) -> list[float]:
    """Where rows are so saturated that H is singular, raise its diagonal to bound the step."""
    if not point.problem.l2:
        require_full_rank(point)
    hessian, gradient = point.hessian(), point.gradient()
    damping = norm(gradient) / point_size(point)
    raised = [damping + PIVOT_ROUNDING * len(hessian) * entry for entry in diagonal(hessian)]
    L = cholesky(plus_diagonal(hessian, raised))
    return [0.0] * len(gradient) if L is None else scaled(solve(L, gradient), -1.0)


def costs_digits(point: Point, hessian: Matrix) -> bool:
    """A large θ loses digits where Xθ cancels, and an ill-conditioned Hessian in the solve."""
    L = cholesky(hessian)
    if L is None or 4 * norm(point.theta) > WELL_CONDITIONED:
        return True
    return inflation(hessian, L) > WELL_CONDITIONED


def in_better_coordinates(point: Point) -> Point:
    """The same point, at θ = 0, and where its Hessian is well conditioned."""
    better = whitened(point) or point
    return recentred(better, better.coordinates.axes) if any(better.theta) else better
