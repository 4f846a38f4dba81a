"""Which neighbouring problem a wrong answer solves. This is evidence, not proof.

An answer that solves a problem makes that problem's gradient vanish. So each neighbour is
scored by the gradient that it leaves, times a price for every change that it assumes.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from ..coordinates.standard import raw_coordinates
from ..data.training import Training, read_training
from ..errors import InputError, PurelrError
from ..fitting import fit
from ..functions import solve
from ..maths.blocks import joined
from ..maths.objective import Point
from ..maths.problem import Problem
from ..maths.vector import dot, multiply, scaled, times
from .proof import plain

FITTED = 40  # A number fitted to the answer explains much by chance, so it counts as more.
STOPPED_EARLY = "the solver stopped early: no neighbouring problem explains this answer"


def diagnose(params: Sequence[float], training: Training) -> str:
    problem, asked = training.problem, plain(training)
    change = max(2, 1000 ** (1 / max(1, len(params))))  # Few parameters agree by chance more often.
    scored = []
    for cause, reading, changes in _readings(list(params), problem):
        try:
            neighbour = read_training(**{**asked, "l2": 0.0, "l1": 0.0, **changes}).problem
        except InputError:  # Standardising can leave the range of floats.
            continue
        if len(reading) == len(neighbour.names):
            for penalty, price, left in _Balance(reading, neighbour).penalties(problem, change):
                causes = [text for text in (cause, penalty) if text]
                scored.append((left * price * (change if cause else 1), len(causes), causes))
    best = min([item for item in scored if item[0] < math.inf], default=(0, 0, []))[2]
    return "; and ".join(best) or STOPPED_EARLY


def _readings(
    params: list[float], problem: Problem
) -> Iterator[tuple[str, list[float], dict[str, Any]]]:
    """(cause, the parameters in our order, changes to the problem)."""
    yield "", params, {}
    yield "the labels are flipped: this models the other class", scaled(params, -1), {}
    if len(set(_weights(problem))) > 1:
        yield "the weights were ignored", params, {"weights": None}
    if any(problem.offset()):
        yield "the offset was ignored", params, {"offset": None}
    if problem.intercept:
        yield "the intercept is misplaced: it is last, not first", params[-1:] + params[:-1], {}
        slopes = params[1:] if len(params) == len(problem.names) and params[0] == 0 else params
        if any(slopes):
            yield (
                "the intercept is missing: it was fitted without one",
                slopes,
                {"intercept": False},
            )
        cause = "the intercept is missing from the list"
        if len(params) < len(problem.names):
            yield cause, [_best_intercept(params, problem), *params], {}
    else:
        yield "an intercept was fitted, though none was asked for", params, {"intercept": True}
    rows = problem.row_count
    for count in (rows, max(1, rows - 1)):  # Both kinds of standard deviation are in use.
        columns = []
        for column in map(problem.column, problem.slope_places):
            mean, spread = _moments(column, [1.0] * rows, True)
            columns.append([(x - mean) / spread * math.sqrt(count / rows) for x in column])
        cause = "these are the coefficients of standardised columns"
        yield cause, params, {"X": list(zip(*columns)) or [()] * rows}


def _weights(problem: Problem) -> list[float]:
    return joined(block.outcomes.weights for block in problem.blocks)


def _best_intercept(slopes: list[float], problem: Problem) -> float:
    point = Point(raw_coordinates(problem), [0.0, *slopes])
    z, y = joined(map(point.z, point.blocks)), joined(b.outcomes.y for b in point.blocks)
    try:
        return fit([()] * len(z), y, weights=_weights(problem), offset=z).intercept
    except PurelrError:
        return 0.0


def _moments(
    column: Sequence[float], weights: Sequence[float], centred: bool
) -> tuple[float, float]:
    shares = scaled(weights, 1 / sum(weights))
    mean = dot(column, shares) if centred else 0.0
    spread = math.hypot(*[(x - mean) * math.sqrt(share) for x, share in zip(column, shares)])
    return mean, spread if spread > 1e-14 * abs(mean) else 1.0


class _Balance:
    """The data's gradient at an answer, which the right penalty would cancel."""

    def __init__(self, params: list[float], problem: Problem):
        self.params, self.problem = params, problem
        self.gradient = Point(raw_coordinates(problem), params).gradient()
        moments = [
            _moments(c, _weights(problem), problem.intercept)
            for c in map(problem.column, range(problem.param_count))
        ]
        self.means = [mean * (j in problem.slope_places) for j, (mean, _) in enumerate(moments)]
        self.spreads = [spread for _, spread in moments]

    def _standard(self, gradient: Sequence[float]) -> list[float]:
        """A gradient as it would be for standardised columns, so that its entries compare."""
        return [(g - m * gradient[0]) / s for g, m, s in zip(gradient, self.means, self.spreads)]

    def _left(self, factors: Sequence[float], l2: float, l1: float) -> float:
        rest = []
        for g, b, factor in zip(self.gradient, self.params, factors):
            limit = l1 * factor
            pull = math.copysign(limit, b) if b else max(-limit, min(limit, -g))
            rest.append(g + l2 * factor * factor * b + pull)
        return math.hypot(*self._standard(rest)) + 1e-13 * self.problem.total_weight

    def _fitted(self, factors: Sequence[float], kinds: Sequence[int]) -> list[float]:
        """[l2, l1] by least squares on the non-zero parameters; those not in `kinds` are 0."""
        ridge = multiply(multiply(factors, factors), self.params)
        lasso = [b and math.copysign(factor, b) for factor, b in zip(factors, self.params)]
        pulls = [self._standard((ridge, lasso)[kind]) for kind in kinds]
        pulls = [[b and x for x, b in zip(pull, self.params)] for pull in pulls]
        target = scaled(self._standard(self.gradient), -1)
        found = dict(zip(kinds, solve([times(pulls, p) for p in pulls], times(pulls, target))))
        return [found.get(0, 0.0), found.get(1, 0.0)]

    def penalties(self, asked: Problem, change: float) -> Iterator[tuple[str, float, float]]:
        """(cause, price, the gradient left) for each penalty that might have been used."""
        plain_factors = [float(j in self.problem.slope_places) for j in range(len(self.params))]
        forms = [
            ("", plain_factors),
            ("the penalty was put on standardised columns", multiply(plain_factors, self.spreads)),
        ]
        if self.problem.intercept:
            forms.append(("the intercept was penalised", [1.0] * len(self.params)))
        for form, factors in forms:
            options = [(asked.l2, asked.l1, 1.0), (0.0, 0.0, change), (1.0, 0.0, change)]
            for kinds in ([0], [1], [0, 1]):
                try:
                    l2, l1 = self._fitted(factors, kinds)
                except InputError:
                    continue
                if min(l2, l1) >= 0 and len(self.params) >= 2 * len(kinds):
                    options.append((l2, l1, (FITTED * change) ** len(kinds)))
            for l2, l1, price in options:
                causes = [text for text in (_wording(l2, l1, asked), form) if text]
                yield (
                    "; and ".join(causes),
                    price * (change if form else 1),
                    self._left(factors, l2, l1),
                )


def _wording(l2: float, l1: float, asked: Problem) -> str:
    if (l2, l1) == (asked.l2, asked.l1):
        return ""
    if not (l2 or l1):
        return "the penalty was ignored"
    used = " and ".join(f"{name}={value:.3g}" for name, value in (("l2", l2), ("l1", l1)) if value)
    default = " (scikit-learn's default, C=1)" if (l2, l1) == (1, 0) else ""
    if not (asked.l2 or asked.l1):
        return f"an unrequested penalty of {used} was applied{default}"
    ratio = (l2 + l1) / (asked.l2 + asked.l1)
    mean = ", as for a mean loss" if abs(ratio / asked.total_weight - 1) < 0.02 else ""
    return (
        f"the penalty is scaled differently: {used}{default}, {ratio:.3g} times the request{mean}"
    )
