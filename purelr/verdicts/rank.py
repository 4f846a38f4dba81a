"""Dependent columns, where the solver might not meet them by itself."""

from ..coordinates.spreads import is_constant
from ..coordinates.standard import Standardised
from ..coordinates.whitening import require_full_rank
from ..errors import CollinearityError, Option, counted
from ..maths.coordinates import Coordinates
from ..maths.integers import as_integers
from ..maths.objective import Point
from ..maths.problem import Problem
from ..solvers.lasso import excesses, with_signs
from .simplex import Cone


def require_independent(problem: Problem) -> None:
    """Raise CollinearityError, with every dependence, if there is any."""
    standard = Standardised(problem, keep_baselines=True)
    require_full_rank(_coordinates(standard, problem.param_count), _constants(standard))


def require_plausible_rank(standard: Standardised) -> None:
    """The two kinds of dependence that show at a glance."""
    problem = standard.problem
    if problem.penalised:
        return
    rows = problem.as_given.row_count
    if rows < problem.param_count:  # Any n + 1 columns will do, which spares a huge XᵀX.
        try:
            require_full_rank(_coordinates(standard, rows + 1), _constants(standard))
        except CollinearityError as error:
            raise CollinearityError(
                f"there are {problem.param_count} parameters but only "
                f"{counted(rows, 'row')}, so the columns are dependent",
                ["Drop some, or set ", Option("l2"), " or ", Option("l1"), " above 0."],
                error.columns,
                error.direction,
                error.redundant,
            ) from None
    if _constants(standard):
        require_full_rank(_coordinates(standard, problem.param_count), _constants(standard))


def _constants(standard: Standardised) -> list[int]:
    return [j for j, mean in enumerate(standard.means) if is_constant(mean, standard.spreads[j])]


def _coordinates(standard: Standardised, count: int) -> Coordinates:
    return standard.point([0.0] * standard.problem.param_count, range(count)).coordinates


def require_unique_lasso(standard: Standardised, point: Point) -> None:
    """Raise if slopes whose derivative just equals l1 can leave 0, downhill, and change no z."""
    within_error = [found for found in excesses(standard, point) if found[0] > -1]
    tied = {j: sign for _, j, sign in within_error}
    signs = [tied.get(j, sign) for j, sign in enumerate(point.coordinates.signs)]
    dependences = []
    while True:
        try:
            require_full_rank(with_signs(standard, point.params(), signs).coordinates)
            break
        except CollinearityError as error:
            involved = [j for j in tied if error.direction[j] and signs[j]]
            if not involved:
                raise
            dependences.append(error)
            signs[max(involved)] = 0.0

    # Is there a mix of these dependences that moves no tied slope the wrong way?
    moves = [[sign * error.direction[j] for error in dependences] for j, sign in tied.items()]
    mix = Cone([0] * len(dependences)).search([as_integers(row)[0] + [0] for row in moves])
    for dependence, share in zip(dependences, mix):
        if share:
            raise dependence
