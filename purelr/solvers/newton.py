"""Newton's method: θ ← θ - H⁻¹∇.

The step goes to the lowest point of the quadratic that has the loss's gradient and Hessian. Far
from the optimum it can overshoot, so `fit` shortens a step that does not lower the loss.
"""

from ..coordinates.whitening import costs_digits, in_better_coordinates, require_full_rank, whitened
from ..errors import ConvergenceError, Option
from ..maths.cholesky import PIVOT_ROUNDING, solve
from ..maths.objective import Point
from ..maths.vector import diagonal, norm, plus_diagonal, scaled
from ..runtime.floats import EPSILON, LARGE
from ..runtime.hints import Iterator
from .line_search import NEGLIGIBLE_STEP, line_search, point_size

SAFE_STEP = 1.0  # A Newton step up to this size always lowers the loss: see docs/mathematics.md.

# Steps below this size shrink quadratically, and reach NEGLIGIBLE_STEP within six. If they go
# on for longer, they are following rounding errors.
SETTLING_STEP, MOST_SETTLING_STEPS = 0.5, 8
MOST_CHANGES = 3  # Of coordinates. One is enough, unless the point then moves far.

# A solve loses as many digits as its least pivot has leading zeros. This leaves a step two fifths
# of them, which is enough for the next step to mend the rest.
USABLE_PIVOT = EPSILON**0.6


def newton_step(point: Point) -> "tuple[Point, list[float] | None]":
    """The step -H⁻¹∇, or None if H is singular. The point comes back in the step's coordinates."""
    solution = solve(point.hessian(), point.gradient(), USABLE_PIVOT)
    if solution is None:
        point = whitened(point) or point
        solution = solve(point.hessian(), point.gradient(), USABLE_PIVOT)
    if solution is None or not norm(solution) < LARGE:
        if not point.problem.l2:
            require_full_rank(point.coordinates)
        return point, None
    return point, scaled(solution, -1.0)


def textbook_newton(point: Point) -> Iterator[Point]:
    """Full steps, for ever."""
    while True:
        yield point
        point, step = newton_step(point)
        if step is None:
            raise ConvergenceError(
                "the Hessian is singular, because the probabilities have reached 0 or 1. Either "
                "the classes are separated, or the full steps have overshot",
                ["For the second, give another ", Option("start"), ", or use fit."],
                params=point.params(),
            )
        point = point.moved(step)


def damped_newton(point: Point, negligible: float = NEGLIGIBLE_STEP) -> Iterator[Point]:
    """Full steps wherever they lower the loss, until one is negligible.

    If by then the coordinates are costing digits, it changes them, and carries on.
    """
    yield point
    settling_steps = changes = 0
    while True:
        before, step = newton_step(point)  # `before` is this same point, whitened if need be.
        if step is None:
            point, size = line_search(before, _step_without_curvature(before))
        else:
            point, size = line_search(before, step, SAFE_STEP)
        yield point

        settling_steps = settling_steps + 1 if step is not None and size < SETTLING_STEP else 0
        if size <= negligible or settling_steps == MOST_SETTLING_STEPS:
            may_change = changes < MOST_CHANGES and step is not None
            if not (may_change and costs_digits(before, before.hessian())):
                return
            point, settling_steps, changes = in_better_coordinates(point), 0, changes + 1


def _step_without_curvature(point: Point) -> list[float]:
    """Where rows are so saturated that H is singular, raise its diagonal to bound the step."""
    hessian, gradient = point.hessian(), point.gradient()
    damping = norm(gradient) / point_size(point)
    raised = [damping + PIVOT_ROUNDING * len(hessian) * entry for entry in diagonal(hessian)]
    return scaled(solve(plus_diagonal(hessian, raised), gradient) or [0.0] * len(gradient), -1.0)
