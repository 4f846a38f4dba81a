"""The penalty whose fits best predict the rows that they did not see.

Method: each fold follows a path of falling penalties, and starts each fit from the last. These fits
only choose the penalty, so they skip the check. The final fit, on every row, is like any other.
"""

import math

from ..coordinates.standard import Standardised
from ..data.indicators import with_codes
from ..data.merging import merged
from ..errors import ConvergenceError, InputError, Option
from ..inference.null import largest_null_pull
from ..maths.blocks import Block, picked_block
from ..maths.problem import Problem
from ..maths.vector import dot, minus, plus, plus_scaled
from ..runtime.hints import Iterable, Sequence, Vector
from ..solvers.lasso import lasso, lasso_start
from ..solvers.newton import damped_newton
from ..solvers.running import MANY_STEPS, Run
from ..solvers.start import null_params
from .curve import CrossValidation
from .scaling import Scaling

PENALTIES = 20
LASSO_RANGE = 1e-3  # From the l1 that zeroes every slope, down to this share of it.
RIDGE_TOP, RIDGE_RANGE = 30, 1e-6  # For each observation, on columns of variance 1.
MOST_RISES = 4  # The path ends once so many in a row are worse than the one before.
LAST_STEP = 3e-3  # The error that Newton leaves is below the square of this.


def cross_validate(
    problem: Problem, kind: str, folds: Sequence[int], scale: bool
) -> CrossValidation:
    """`kind` is the penalty to choose: "l1" or "l2". The problem gives the other."""
    problem = with_codes(problem)
    parts = [_Fold(problem, [fold == k for fold in folds], scale) for k in range(max(folds) + 1)]
    shares = [part.held_out_weight / problem.total_weight for part in parts]
    penalties: list[float] = []
    losses: list[float] = []
    errors: list[float] = []
    for penalty in _path(merged(problem), kind, scale):
        l2, l1 = (problem.l2, penalty) if kind == "l1" else (penalty, problem.l1)
        try:
            by_fold = [part.held_out_loss(l2, l1) for part in parts]
        except ConvergenceError:  # So small a penalty no longer holds some fold's optimum.
            if not losses:
                raise
            break
        mean = dot(shares, by_fold)
        variance = dot(shares, [(loss - mean) ** 2 for loss in by_fold]) / (len(parts) - 1)
        penalties.append(penalty)
        losses.append(mean)
        errors.append(math.sqrt(variance))
        if _is_past_the_best(losses, errors):
            break
    curve = CrossValidation(kind, penalties, losses, errors)
    curve.folds = list(folds)
    return curve


def _is_past_the_best(losses: list[float], errors: Vector) -> bool:
    recent, best = losses[-MOST_RISES - 1 :], losses.index(min(losses))
    is_rising = len(recent) > MOST_RISES and all(a < b for a, b in zip(recent, recent[1:]))
    return is_rising and losses[-1] > losses[best] + errors[best]


def _path(problem: Problem, kind: str, scale: bool) -> list[float]:
    scaling = Scaling(problem)
    if kind == "l2":
        variances = [1.0 if scale else scaling.spreads[j] ** 2 for j in problem.slope_places]
        top = RIDGE_TOP * problem.total_weight * max(variances, default=0.0)
        span = RIDGE_RANGE * min(variances) / max(variances) if top else 0.0
    else:
        standard = Standardised(
            problem.with_blocks(scaling.applied(problem.blocks)) if scale else problem
        )
        top, span = largest_null_pull(standard), LASSO_RANGE
    if not top:
        raise InputError([Option(kind, "cv"), " has nothing to choose: no column has any effect"])
    return [top * span ** (k / (PENALTIES - 1)) for k in range(PENALTIES)]


class _Fold:
    """The rows that one fit sees, which alone decide the scaling; and those that judge it."""

    def __init__(self, whole: Problem, is_held_out: Sequence[bool], scale: bool):
        seen = _picked(whole, [not held for held in is_held_out])
        if whole.intercept and not (seen.successes and seen.failures):
            raise InputError(
                "one fold holds out every row of a class", "Add rows of it, or give a penalty."
            )
        self.held_out: Iterable[Block] = _picked(whole, is_held_out).blocks
        if scale:
            scaling = Scaling(seen)
            seen = seen.with_blocks(scaling.applied(seen.blocks))
            self.held_out = scaling.applied(self.held_out)
        self.held_out_weight = sum([sum(block.outcomes.weights) for block in self.held_out])
        self.standard, self.share = Standardised(seen, True), seen.total_weight / whole.total_weight
        self.params = self.earlier = null_params(seen)

    def held_out_loss(self, l2: float, l1: float) -> float:
        """The mean logloss. Penalties are on the summed loss, so they shrink with the rows."""
        problem = self.standard.problem
        problem.l2, problem.l1 = l2 * self.share, l1 * self.share
        if l1:
            iterates = lasso(self.standard, lasso_start(self.standard, self._start()), LAST_STEP)
        else:
            iterates = damped_newton(self.standard.point(self._start()), LAST_STEP)
        self.earlier, self.params = self.params, Run(MANY_STEPS).finish(iterates)[0].params()
        losses = [
            sum(block.outcomes.losses(plus(block.offset, block.X.times(self.params))))
            for block in self.held_out
        ]
        return sum(losses) / self.held_out_weight

    def _start(self) -> Vector:
        """On along the path, unless that takes a slope through 0."""
        ahead = plus_scaled(self.params, 0.7, minus(self.params, self.earlier))
        return [guess if guess * value > 0 else value for guess, value in zip(ahead, self.params)]


def _picked(problem: Problem, is_wanted: Sequence[bool]) -> Problem:
    blocks, first = [], 0
    for block in problem.blocks:
        rows = [i for i in range(block.X.height) if is_wanted[first + i]]
        blocks += [picked_block(block, rows)] if rows else []
        first += block.X.height
    return merged(problem.with_blocks(blocks))
