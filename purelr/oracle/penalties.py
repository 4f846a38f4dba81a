"""The penalties that might have been used, each with the gradient that it would leave."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..coordinates.standard import raw_coordinates
from ..errors import InputError
from ..functions import solve
from ..maths.blocks import joined
from ..maths.objective import Point
from ..maths.problem import Problem
from ..maths.vector import multiply, scaled, times
from .neighbours import moments

ON_STANDARDISED = "the penalty was put on standardised columns"
ON_INTERCEPT = "the intercept was penalised"


class Penalty(NamedTuple):
    l2: float
    l1: float
    form: str = ""  # Or ON_STANDARDISED, or ON_INTERCEPT.
    fitted: int = 0  # How many of l2 and l1 were fitted to the answer.


class Balance:
    """The data's gradient at an answer, which the right penalty would cancel."""

    def __init__(self, params: list[float], problem: Problem):
        self.params, self.problem = params, problem
        self.gradient = Point(raw_coordinates(problem), params).gradient()
        weights = joined(block.outcomes.weights for block in problem.blocks)
        found = [moments(problem.column(j), weights, problem.intercept) for j in range(len(params))]
        self.means = [mean * (j in problem.slope_places) for j, (mean, _) in enumerate(found)]
        self.spreads = [spread for _, spread in found]

    def penalties(
        self, l2: float, l1: float, total_weight: float
    ) -> Iterator[tuple[Penalty, float]]:
        """Those near the l2 and l1 that were asked for, and those that fit the answer best."""
        plain = [float(j in self.problem.slope_places) for j in range(len(self.params))]
        forms = {"": plain, ON_STANDARDISED: multiply(plain, self.spreads)}
        if self.problem.intercept:
            forms[ON_INTERCEPT] = [1.0] * len(self.params)
        usual = [(l2, l1), (0.0, 0.0), (1.0, 0.0), (l1, l2)]
        usual += [(l2 * k, l1 * k) for k in (2, 1 / 2, total_weight, 1 / total_weight)]
        for form, factors in forms.items():
            options = [Penalty(*pair, form) for pair in dict.fromkeys(usual)]
            for kinds in ([0], [1], [0, 1]):
                fitted = self._fitted(factors, kinds)
                if min(fitted) >= 0 and max(fitted) > 0 and len(self.params) > len(kinds):
                    options.append(Penalty(fitted[0], fitted[1], form, len(kinds)))
            for penalty in options:
                if penalty.l2 or penalty.l1 or not form:
                    yield penalty, self._left(factors, penalty.l2, penalty.l1)

    def _standard(self, gradient: Sequence[float]) -> list[float]:
        """A gradient as it would be for standardised columns, so that its entries compare."""
        return [(g - m * gradient[0]) / s for g, m, s in zip(gradient, self.means, self.spreads)]

    def _left(self, factors: Sequence[float], l2: float, l1: float) -> float:
        rest = []
        for g, b, factor in zip(self.gradient, self.params, factors):
            limit = l1 * factor
            pull = math.copysign(limit, b) if b else max(-limit, min(limit, -g))
            rest.append(g + l2 * factor * factor * b + pull)
        return math.hypot(*self._standard(rest)) / self.problem.total_weight + 1e-13

    def _fitted(self, factors: Sequence[float], kinds: Sequence[int]) -> list[float]:
        """[l2, l1] by least squares on the non-zero parameters; those not in `kinds` are 0."""
        ridge = multiply(multiply(factors, factors), self.params)
        lasso = [b and math.copysign(factor, b) for factor, b in zip(factors, self.params)]
        pulls = [self._standard((ridge, lasso)[kind]) for kind in kinds]
        pulls = [[b and x for x, b in zip(pull, self.params)] for pull in pulls]
        target = scaled(self._standard(self.gradient), -1)
        try:
            found = dict(zip(kinds, solve([times(pulls, p) for p in pulls], times(pulls, target))))
        except InputError:
            found = {}
        return [found.get(0, 0.0), found.get(1, 0.0)]


def wording(penalty: Penalty, asked: Penalty, total_weight: float) -> str:
    """Of the amounts alone. It is empty if they are as asked."""
    l2, l1 = penalty.l2, penalty.l1
    if (l2, l1) == (asked.l2, asked.l1):
        return ""
    if not (l2 or l1):
        return "the penalty was ignored"
    used = " and ".join(f"{name}={value:.3g}" for name, value in (("l2", l2), ("l1", l1)) if value)
    used += " was applied" if not (asked.l2 or asked.l1) else ""
    used += " (scikit-learn's default, C=1)" if (l2, l1) == (1, 0) else ""
    if not (asked.l2 or asked.l1):
        return f"an unrequested penalty of {used}"
    if not math.isclose(l2 * asked.l1, l1 * asked.l2, rel_tol=0.01):
        return f"the penalty is of another kind: {used}"
    ratio = (l2 + l1) / (asked.l2 + asked.l1)
    mean = ", as for a mean loss" if abs(ratio / total_weight - 1) < 0.02 else ""
    return f"the penalty is scaled differently: {used}, {ratio:.3g} times the request{mean}"
