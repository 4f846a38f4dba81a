"""The two models that deviances are measured against: no slopes, and a perfect fit."""

import math

from ..coordinates.standard import Standardised
from ..maths.blocks import together
from ..maths.logistic import Outcomes, logloss
from ..maths.objective import Point
from ..maths.problem import Problem
from ..maths.vector import sum_of_vectors
from ..runtime.portable import log1p
from ..solvers.newton import damped_newton
from ..solvers.running import NEWTON_STEPS, Run
from ..solvers.start import null_params


def null_fit(standard: Standardised) -> Point:
    """The fit with no slopes, but the same weights, offset and intercept setting."""
    start = standard.point(
        null_params(standard.problem), range(standard.problem.slope_places.start)
    )
    return Run(NEWTON_STEPS).finish(damped_newton(start))[0]


def largest_null_pull(standard: Standardised) -> float:
    """The largest derivative of any slope where they all are 0: the least l1 that keeps them so."""
    null, slopes = null_fit(standard), standard.problem.slope_places
    pairs = together(standard.blocks, null.blocks)
    pulls = sum_of_vectors(whole.X.transposed_times(null.residuals(b)) for whole, b in pairs)
    return max([abs(pulls[j]) / standard.scales[j] for j in slopes], default=0.0)


def null_loglik(problem: Problem) -> float:
    if problem.intercept and not (problem.successes and problem.failures):
        return 0.0  # The limit, which only a Firth fit can ask for.
    if any(block.largest_offset for block in problem.blocks):
        return null_fit(Standardised(problem)).loglik()
    z = null_params(problem)[0] if problem.intercept else 0.0  # The same in every row.
    return -problem.successes * logloss(z) - problem.failures * logloss(-z)


def saturated_logliks(outcomes: Outcomes) -> list[float]:
    """Each row's log-likelihood at p = y, which is 0 unless y is a proportion."""
    shares = zip(map(min, outcomes.y, outcomes.not_y), outcomes.weights)
    return [w * (y * math.log(y) + (1 - y) * log1p(-y)) if y else 0.0 for y, w in shares]
