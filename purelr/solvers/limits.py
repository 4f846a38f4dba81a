"""Work that would take hours is refused before it starts."""

from ..data.indicators import with_codes
from ..errors import InputError, Option, Wording
from ..maths.categories import Indicator
from ..maths.problem import Problem

MOST_WORK = 5e10  # Of one step, which then takes some minutes.
MOST_PARAMETERS = 5000  # Their coordinates then take 700 MB.
FEWER: Wording = ["Use fewer columns or rows, or set ", Option("l1"), " above 0."]


def require_feasible(problem: Problem, hessians_a_step: int = 1) -> None:
    """For steps in all the columns. A category counts as one column in XᵀSX."""
    size, rows = problem.param_count, problem.row_count
    if hessians_a_step * (rows * size**2 + size**3) > MOST_WORK:
        columns = next(iter(with_codes(problem).blocks)).X.columns
        width = len({c.codes if isinstance(c, Indicator) else j for j, c in enumerate(columns)})
        _require_within_limit(problem, hessians_a_step * (rows * width**2 + size**3))


def require_feasible_span(problem: Problem) -> None:
    """For steps in the span of the rows."""
    if problem.param_count > MOST_PARAMETERS:
        cause = f"there are {problem.param_count} parameters, and the limit is {MOST_PARAMETERS}"
        raise InputError(cause, FEWER)
    _require_within_limit(problem, problem.row_count**2 * problem.param_count)


def _require_within_limit(problem: Problem, work: int) -> None:
    if work > MOST_WORK:
        raise InputError(
            f"{problem.row_count} rows and {problem.param_count} parameters would take hours: "
            f"each step needs about {work:.0e} operations, and the limit is {MOST_WORK:.0e}",
            FEWER,
        )
