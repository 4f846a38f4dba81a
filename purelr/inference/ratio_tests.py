"""Likelihood-ratio tests, which hold where Wald's do not."""

from ..coordinates.standard import Standardised
from ..coordinates.whitening import require_full_rank
from ..data.training import Training
from ..errors import CollinearityError, InputError
from ..maths.objective import Point
from ..maths.problem import Problem, joined
from ..maths.vector import minus
from ..runtime.hints import Sequence, Vector
from .distributions import chi_squared_p
from .refit import loss_rounding, refit


class RatioTest:
    """A likelihood-ratio test of `term`: twice the rise in the objective, against χ² on `df`."""

    def __init__(self, term: str, df: int, statistic: float):
        self.term, self.df, self.statistic = term, df, statistic
        self.p = chi_squared_p(statistic, df)

    def __repr__(self) -> str:
        return f"RatioTest({repr(self.term)}, df={self.df}, statistic={self.statistic}, p={self.p})"


def term_test(best: Point, term: str, fixed: Sequence[int]) -> RatioTest:
    """Test that the `fixed` parameters are all 0."""
    loss_rounding(best)
    problem, origin = best.problem, [0.0] * best.problem.size
    if problem.intercept and 0 not in fixed:
        origin[0] = -problem.total_offset / problem.row_count
    zs = [[value + origin[0] for value in block.offset] for block in problem.blocks]
    rise = refit(best, fixed, origin, zs).loss() - best.loss()
    return RatioTest(term, len(fixed), max(0.0, 2 * rise))


def nested_test(small: Point, large: Point) -> RatioTest:
    inner, outer = small.problem, large.problem
    if _counts(inner) != _counts(outer) or inner.size >= outer.size:
        raise InputError(
            "the second model must have more parameters, on the same labels and weights"
        )
    known = [outer.column(j) for j in range(outer.size)]
    needed = [inner.column(j) for j in range(inner.size)] + [minus(inner.offset(), outer.offset())]
    for name, column in zip(inner.names + ["the offset"], needed):
        if any(column) and column not in known and not _spans(known, column):
            raise InputError(f"the models are not nested: the second cannot express {name}")
    loss_rounding(large)
    rise = large.loglik() - small.loglik()
    return RatioTest("nested", outer.size - inner.size, max(0.0, 2 * rise))


def _counts(problem: Problem) -> tuple[list[float], list[float]]:
    outcomes = [block.outcomes for block in problem.blocks]
    return joined(o.successes for o in outcomes), joined(o.failures for o in outcomes)


def _spans(columns: Sequence[Vector], column: Vector) -> bool:
    rows = zip(*(list(columns) + [column]))
    widened = Training(rows, [0] * len(column), intercept=False).problem
    try:
        require_full_rank(Standardised(widened).point([0.0] * widened.size))
    except CollinearityError:
        return True
    return False
