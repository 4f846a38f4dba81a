"""Where a solver begins. This is the only file that knows of the proposer."""

import math

from ..coordinates.standard import Standardised
from ..maths.objective import Point
from ..maths.problem import Problem
from ..runtime.hints import Callable

try:
    from .proposer import propose as propose
    from .proposer import propose_downhill as propose_downhill
except ImportError:  # That file may be deleted, at a cost in time only.

    def propose(standard: Standardised, point: Point) -> Point:
        return point

    def propose_downhill(
        point: Point, tolerance: float, lowers_loss: Callable[[Point, Point], bool]
    ) -> Point:
        return point


def null_params(problem: Problem) -> list[float]:
    """Parameters with no slopes, and the intercept that fits the share of successes."""
    params = [0.0] * problem.param_count
    if problem.intercept:
        params[0] = -problem.total_offset / problem.row_count
        if problem.successes and problem.failures:
            params[0] += math.log(problem.successes) - math.log(problem.failures)
    return params
