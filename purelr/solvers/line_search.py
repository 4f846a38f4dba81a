"""How large a step is, and how much of it to take."""

import math

from ..maths.blocks import together
from ..maths.logistic import SATURATED
from ..maths.objective import Point
from ..maths.vector import dot, minus, norm
from ..runtime.floats import EPSILON, LARGE
from ..runtime.hints import Callable, Vector
from ..runtime.portable import dist, sub

# A step of this size changes the loss by about its rounding error. After a Newton step of this
# size, the error that is left is about its square.
NEGLIGIBLE_STEP = 8 * math.sqrt(EPSILON)

# A nearly flat loss asks for absurd steps. Rather than halve one hundreds of times, cut it at
# once to this many times the point's own size.
LONGEST_RETRY = 16
LONGEST_STEP = math.sqrt(LARGE)  # Beyond this, a ridge would overflow.


def point_size(point: Point) -> float:
    """The scale against which steps in θ are long or short."""
    return 1 + norm(point.theta) + point.coordinates.largest_offset()


def step_size(before: Point, after: Point) -> float:
    """The most that a step moves any row's z, or the share by which it moves θ if that is more.

    No row's curvature changes by more than a factor e^size. A row that stays saturated has none
    to change, and does not count.
    """
    size = 0.0
    if before.coordinates is after.coordinates:
        size = dist(after.theta, before.theta) / point_size(before)
    for old_block, new_block in together(before.blocks, after.blocks):
        old, new = before.z(old_block), after.z(new_block)
        if norm(old) < SATURATED:  # So no row was saturated.
            size = max(size, max(map(abs, map(sub, old, new))))
        else:
            for a, b in zip(old, new):
                if not (min(a, b) > SATURATED or max(a, b) < -SATURATED):
                    size = max(size, abs(a - b))
    return size


def lowers_convex_loss(before: Point, after: Point) -> bool:
    """A convex loss that is still falling at the end of a step has fallen all the way.

    That test comes first: it needs only the next gradient, and it rounds far less than a loss.
    """
    step = minus(after.theta, before.theta)
    return dot(after.gradient(), step) <= 0 or after.loss() < before.loss()


def line_search(
    point: Point,
    step: Vector,
    safe_size: float = NEGLIGIBLE_STEP,
    lowers_loss: Callable[[Point, Point], bool] = lowers_convex_loss,
) -> tuple[Point, float]:
    """Take the full step if it lowers the loss, and otherwise halve it until it does.

    A step within `safe_size` is taken untested. Returns the new point, and the step's size.
    """
    length, step_norm = 1.0, norm(step)
    if not math.isfinite(step_norm):
        return point, 0.0
    while True:
        if length * step_norm < LONGEST_STEP:
            trial = point.moved(step, length)
            size = step_size(point, trial)
            if size <= safe_size or lowers_loss(point, trial):
                return trial, size
        length = min(length / 2, LONGEST_RETRY * point_size(point) / step_norm)
