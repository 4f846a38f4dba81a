"""When columns count as linearly dependent, and what the user is told."""

from ..errors import CollinearityError, Option, listed
from ..maths.problem import Problem
from ..runtime.floats import EPSILON
from ..runtime.hints import Vector

# Columns are dependent if a combination of them cancels to this share of its terms. That takes
# in sums which were saved to 15 digits, as spreadsheets do.
DEPENDENT = 64 * EPSILON


def dependent_columns(problem: Problem, direction: Vector) -> CollinearityError:
    """The error for a direction that changes no z."""
    involved = [j for j, value in enumerate(direction) if value]
    names = problem.slope_names(involved)
    if len(names) > 1:
        cause = f"{listed([problem.names[j] for j in involved])} are linearly dependent"
    else:
        cause = f"{names[0]} is {'constant' if len(involved) > 1 else 'always 0'}"
    drop = "Drop one of these columns" if len(names) > 1 else "Drop it"
    return CollinearityError(
        f"{cause}, exactly or to within rounding, so the optimum is not unique",
        [f"{drop}, or raise ", Option("l2"), ", which is too faint to count."]
        if problem.l2
        else [f"{drop}, or set ", Option("l2"), " above 0."],
        names,
        direction,
    )
