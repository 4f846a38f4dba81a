"""Where a solver begins. This is the only file that knows of the proposer."""

import math

from ..coordinates.standard import Standardised
from ..maths.firth import FirthPoint
from ..maths.objective import Point
from ..maths.problem import Problem
from ..runtime.hints import Callable, Matrix

try:
    from .proposer.firth import propose_downhill as propose_downhill
    from .proposer.firth import propose_firth as propose_firth
    from .proposer.lasso import propose_lasso as propose_lasso
    from .proposer.plain import propose as propose
    from .proposer.refits import propose_refit as propose_refit
except ImportError:  # Deleting that folder costs time, and can change which minimum Firth finds.

    def propose(standard: Standardised, point: Point) -> Point:
        return point

    def propose_lasso(standard: Standardised, point: Point) -> Point:
        return point

    def propose_downhill(
        start: FirthPoint, tolerance: float, lowers_loss: Callable[[Point, Point], bool]
    ) -> Point:
        return start

    def propose_firth(point: FirthPoint) -> Point:
        return point

    def propose_refit(best: Point, inverse: Matrix, j: int, width: float) -> "Point | None":
        return None


def null_params(problem: Problem) -> list[float]:
    """Parameters with no slopes, and the intercept that fits the share of successes."""
    params = [0.0] * problem.param_count
    if problem.intercept:
        params[0] = -problem.total_offset / problem.row_count
        if problem.successes and problem.failures:
            params[0] += math.log(problem.successes) - math.log(problem.failures)
    return params
