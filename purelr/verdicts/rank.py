"""Dependent columns, where the solver might not meet them by itself."""

from ..coordinates.standard import Standardised
from ..coordinates.whitening import require_full_rank
from ..errors import CollinearityError
from ..maths.integers import as_integers
from ..maths.objective import Point
from ..solvers.lasso import excesses, with_signs
from .simplex import Cone


def require_enough_rows(standard: Standardised) -> None:
    """Any n + 1 columns of n rows are dependent. Looking at those spares a huge Hessian."""
    problem = standard.problem
    if problem.row_count < problem.size and not problem.penalised:
        require_full_rank(standard.point([0.0] * problem.size, range(problem.row_count + 1)))


def require_unique_lasso(standard: Standardised, point: Point) -> None:
    """Raise if slopes whose derivative just equals l1 can leave 0, downhill, and change no z."""
    tied = {j: sign for excess, j, sign in excesses(standard, point) if excess > -1}
    signs = [tied.get(j, sign) for j, sign in enumerate(point.coordinates.signs)]
    dependences = []
    while True:
        try:
            require_full_rank(with_signs(standard, point.params(), signs))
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
