"""Parameters with their error bounds, and whether those are tight enough to accept."""

import math

from ..maths.objective import Point
from ..runtime.floats import DOUBLE, ROUNDING
from ..runtime.hints import Vector
from .bound import enclose, parameter_errors
from .box import enclose_in_box

REQUIRED_DIGITS = 6 if DOUBLE else 2

# A parameter near 0 has no correct digits to speak of. So one that is too small to move any z
# by this much is judged as if it were that large.
NEGLIGIBLE_EFFECT = 0.01


class Answer:
    """A point whose parameters are each within `error_bound` of the true optimum's."""

    def __init__(self, point: Point, error_bound: Vector):
        self.point, self.params, self.error_bound = point, point.params(), list(error_bound)

    def _relative_error(self, j: int, enough: float) -> float:
        """Parameter j's bound over its size, or over the size of a negligible effect if larger.

        The second costs a pass over the rows, so it is skipped if the first is within `enough`.
        """
        error, size = self.error_bound[j], abs(self.params[j])
        if not error <= enough * size:
            size = max(size, NEGLIGIBLE_EFFECT / (self.point.problem.peaks()[j] or 1.0))
        return error / size if error else 0.0

    def is_accurate(self) -> bool:
        most = 10.0**-REQUIRED_DIGITS
        return all([self._relative_error(j, most) <= most for j in range(len(self.params))])

    def guaranteed_digits(self) -> int:
        """The significant digits that every parameter is sure to have."""
        worst = ROUNDING
        for j in range(len(self.params)):
            worst = max(worst, self._relative_error(j, worst))
        return math.floor(-math.log(worst) / math.log(10))


def anchor_for(point: Point, before: Point) -> Point:
    """Newton has computed a Hessian at the iterate before. That serves, in the same coordinates."""
    return before if before.coordinates is point.coordinates else point


def accepted(point: Point, theta_errors: "Vector | None") -> "Answer | None":
    if theta_errors is None:
        return None
    answer = Answer(point, parameter_errors(point, theta_errors))
    return answer if answer.is_accurate() else None


def check(point: Point, before: Point) -> "Answer | None":
    """The answer at `point`, if enough of its digits can be guaranteed.

    `before` is the solver's previous iterate, or the point itself. It only lends its Hessian.
    """
    assert len(point.theta) == point.problem.param_count and not point.problem.l1
    anchor = anchor_for(point, before)
    answer = accepted(point, enclose(point, anchor, anchor.hessian()))
    return answer or accepted(point, enclose_in_box(point))
