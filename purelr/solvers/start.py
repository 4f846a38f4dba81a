"""Where to begin."""

import math

from .._compat import SMALL_HEAP, Any, Matrix, Sequence
from ..conditioning import inverse_hessian
from ..errors import PurelrError
from ..frame import Frame, raw_frame
from ..objective import Point
from ..problem import Problem
from .newton import newton


def base_rate(frame: Frame) -> list[float]:
    """θ with slopes of 0, and the intercept that fits the share of successes."""
    problem, theta = frame.problem, [0.0] * len(frame.basis)
    successes, failures = sum(problem.successes), sum(problem.failures)
    if problem.intercept and successes and failures:
        theta[0] = (math.log(successes) - math.log(failures)) / frame.basis[0][0]
    return theta


def warm_start(frame: Frame) -> "tuple[Point, Matrix | None]":
    """For a tall problem, a rough fit to every few rows, with the H⁻¹ found there."""
    problem, theta = frame.problem, base_rate(frame)
    stride = min(9, len(frame.rows) // max(600, 15 * len(theta))) | 1  # Rows often come in pairs.
    if stride == 1 or problem.l2 or SMALL_HEAP:
        return Point(frame, theta), None
    whole: list[Sequence[Any]] = [frame.rows, problem.y, problem.weights, frame.offset]
    rows, y, weights, offset = [[v[i] for i in range(0, len(v), stride)] for v in whole]
    weights = [stride * w for w in weights]
    ridge = sum(weights) / len(weights) / 4  # The sample alone may be separated or singular.
    try:
        sample = Problem(rows, y, intercept=False, weights=weights, offset=offset, l2=ridge)
        start = before = Point(raw_frame(sample), theta)
        for count, rough in enumerate(newton(start)):
            if count > 12 or (count and rough.reach(before) < 0.7):
                break
            before = rough
        rough, inverse, _ = inverse_hessian(rough, accurate=False)
    except PurelrError:
        return Point(frame, theta), None
    return Point(frame, rough.params()), inverse if rough.frame is start.frame else None
