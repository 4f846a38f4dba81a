"""Where a solver begins. This is the only file that knows of the proposer."""

import math

from ..coordinates.standard import Standardised
from ..maths.objective import Point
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


def base_rate(standard: Standardised) -> list[float]:
    """Parameters with no slopes, and the intercept that fits the share of successes."""
    problem = standard.problem
    params = [0.0] * problem.size
    if problem.intercept:
        params[0] = -standard.offset_centre
        if problem.successes and problem.failures:
            params[0] += math.log(problem.successes) - math.log(problem.failures)
    return params
