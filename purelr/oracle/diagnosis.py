"""Why an answer is wrong. A cause is named only if solving with it reproduces the answer.

Method: an answer that solves a problem makes its gradient vanish. So the neighbouring problems are
ranked by the gradient that each leaves, and the first few are solved. Every change that one assumes
must bring its z far nearer to the answer's than they are without that change.
"""

import math
from collections.abc import Iterator, Sequence

from ..data.training import read_training
from ..errors import PurelrError
from ..maths.vector import dot, norm
from .formats import BINARY32
from .neighbours import Neighbour, moments, neighbours
from .penalties import ON_INTERCEPT, ON_STANDARDISED, Balance, Penalty, wording
from .question import Question
from .uniqueness import enough_columns

UNEXPLAINED = (
    "unexplained: no neighbouring problem has this answer. "
    "The solver may have stopped early, or lost digits to rounding or printing"
)

# The share of the miss that a change may leave. Early steps of gradient descent come within a
# twentieth of some ridge, and a number that is fitted to the answer explains more by chance.
LEFT, LEFT_IF_FITTED = 0.02, 0.002
# A fitted penalty can mimic an unfinished run. So it must reproduce the answer all but exactly if
# it explains only a gradient as faint as solvers stop at.
LEFT_IF_FAINT, FAINT = 1e-7, 3e-3
NEAR = 0.005  # In z: the root-mean-square miss of a solver that has about converged.
ROUNDING_IN_Z = 1e-13
MOST_SOLVED = 8
CHANGE, FITTED = 4, 40  # In the ranking, the price of each change, and of each fitted number.


def diagnose(
    params: Sequence[float], question: Question, optimum: Sequence[float], is_unique: bool
) -> str:
    if list(params) == list(map(BINARY32.rounded, optimum)):
        return "this is the optimum, rounded to binary32"
    trial = _Trial(list(params), question, optimum, is_unique)
    for _, neighbour, penalty in sorted(trial.candidates(), key=lambda c: c[0])[:MOST_SOLVED]:
        if trial.confirms(neighbour, penalty):
            amounts = wording(penalty, trial.penalty, trial.total_weight)
            return "; and ".join(text for text in (neighbour.cause, amounts, penalty.form) if text)
    as_asked = trial.neighbours[0]
    if not question.training.problem.penalised:
        by_firth = trial.miss(as_asked._replace(changes={"firth": True}), trial.penalty)
        if by_firth <= min(NEAR, LEFT_IF_FITTED * trial.miss_as_asked):
            return "Firth's penalty was applied"
    return UNEXPLAINED


class _Trial:
    """An answer, and the problem that was asked."""

    def __init__(
        self, params: list[float], question: Question, optimum: Sequence[float], is_unique: bool
    ):
        asked = question.numbers
        self.is_unique, self.gradient_as_asked = is_unique, math.inf
        self.asked, self.total_weight = asked, sum(asked["weights"])
        self.penalty = Penalty(asked["l2"], asked["l1"])
        self.neighbours = list(neighbours(params, question, optimum))
        self.miss_as_asked = self.miss(self.neighbours[0], self.penalty)

    def candidates(self) -> Iterator[tuple[float, Neighbour, Penalty]]:
        for neighbour in self.neighbours:
            try:
                problem = read_training(
                    **{**self.asked, **neighbour.changes, "l2": 0, "l1": 0}
                ).problem
            except PurelrError:  # A change can leave the range of floats.
                continue
            if len(neighbour.params) != problem.param_count:
                continue
            balance = Balance(neighbour.params, problem)
            for penalty, left in balance.penalties(
                self.penalty.l2, self.penalty.l1, self.total_weight
            ):
                changes = len(self._without_each_change(neighbour, penalty))
                if not changes:
                    self.gradient_as_asked = left
                if changes and left < math.inf:
                    yield left * CHANGE**changes * FITTED**penalty.fitted, neighbour, penalty

    def _without_each_change(
        self, neighbour: Neighbour, penalty: Penalty
    ) -> list[tuple[Neighbour, Penalty]]:
        simpler = [(self.neighbours[0], penalty)] if neighbour.cause else []
        if penalty[:2] != self.penalty[:2]:
            simpler.append((neighbour, self.penalty._replace(form=penalty.form)))
        if penalty.l2 and penalty.l1 and penalty.fitted:
            simpler += [(neighbour, penalty._replace(l2=0)), (neighbour, penalty._replace(l1=0))]
        if penalty.form:
            simpler.append((neighbour, penalty._replace(form="")))
        return simpler

    def confirms(self, neighbour: Neighbour, penalty: Penalty) -> bool:
        # With few parameters to spare, a near miss is likelier to be chance.
        spare = max(1, sum(map(bool, neighbour.params)) - penalty.fitted)
        left = LEFT_IF_FITTED if penalty.fitted or neighbour.is_fitted else LEFT
        if penalty.fitted and not self._could_be_refuted(neighbour, penalty):
            return False
        if penalty.fitted and self.gradient_as_asked < FAINT:
            left = LEFT_IF_FAINT
        left, miss = min(left, 1e-5 ** (1 / spare)), self.miss(neighbour, penalty)
        if not miss <= min(NEAR, left * self.miss_as_asked):
            return False
        rivals = self._without_each_change(neighbour, penalty)
        if penalty.fitted:  # Where a far larger one does as well, the solver just lost a column.
            rivals.append((neighbour, penalty._replace(l2=4 * penalty.l2, l1=4 * penalty.l1)))
        if penalty.form == ON_INTERCEPT:  # Or it never moved the intercept.
            without = {**neighbour.changes, "intercept": False}
            rivals.append((Neighbour("", neighbour.params[1:], without), penalty._replace(form="")))
        return all(miss <= left * self.miss(*rival) for rival in rivals)

    def _could_be_refuted(self, neighbour: Neighbour, penalty: Penalty) -> bool:
        """Some penalty gives any one slope. Then the only evidence is that it is a round number."""
        slopes = neighbour.params[{**self.asked, **neighbour.changes}["intercept"] :]
        are_round = all(
            math.isclose(size, float(f"{size:.2g}"), rel_tol=1e-6) for size in penalty[:2]
        )
        return sum(map(bool, slopes)) > penalty.fitted or are_round

    def miss(self, neighbour: Neighbour, penalty: Penalty) -> float:
        """How far the answer's z are from this problem's optimum's. Infinite, if it has none."""
        problem = {**self.asked, **neighbour.changes, "l2": penalty.l2, "l1": penalty.l1}
        rows = [[1.0] * problem["intercept"] + list(x) for x in problem["X"]]
        if len(neighbour.params) != len(rows[0]):
            return math.inf
        if penalty.form == ON_INTERCEPT:
            problem.update(X=rows, intercept=False)
        if penalty.form == ON_STANDARDISED:
            weights, centred = problem["weights"], problem["intercept"]
            spreads = [moments(column, weights, centred)[1] for column in zip(*problem["X"])]
            problem["X"] = [[x / s for x, s in zip(row, spreads)] for row in problem["X"]]
        found = enough_columns(problem)
        if found is None or (self.is_unique and len(found[0]) < len(problem["X"][0])):
            return math.inf
        ones = [1.0] * problem["intercept"]
        z = [dot(ones + list(x), found[1]) for x in problem["X"]]
        miss = norm([dot(row, neighbour.params) - value for row, value in zip(rows, z)])
        return miss / math.sqrt(len(z)) + ROUNDING_IN_Z if miss < math.inf else math.inf
