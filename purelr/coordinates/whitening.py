"""Better coordinates, for when a Hessian is ill-conditioned.

If H = L·Lᵀ, then taking the columns of L⁻ᵀ as axes turns H into the identity. That is called
whitening. It works even if L is rough, because the new columns come exactly from the raw data:
a second round mends what the first one left.
"""

from ..maths.cholesky import PIVOT_ROUNDING, cholesky, inverse_root, root_inverse_diagonal
from ..maths.objective import Point
from ..maths.vector import diagonal, plus_diagonal, scaled, sum_of_matrices, times, transposed
from ..runtime.floats import EPSILON
from ..runtime.hints import Callable, Matrix
from .exact import recentred

# Rounding errors are multiplied by the inflation. Up to this limit, an answer keeps at least
# four fifths of its digits.
WELL_CONDITIONED: float = EPSILON**-0.2
ROUNDS = 5  # Each gains about half the precision, so more would find nothing new.


def inflation(matrix: Matrix, L: Matrix) -> float:
    """max H_jj·(H⁻¹)_jj. It is 1 for uncorrelated columns, and grows as they near dependence."""
    pairs = zip(diagonal(matrix), root_inverse_diagonal(L))
    return max([entry * root * root for entry, root in pairs], default=1.0)


def whitened(point: Point, limit: float = WELL_CONDITIONED) -> "Point | None":
    """The same point, whitened if its Hessian's inflation is past the limit; None if singular."""
    return _whitened(point, limit, lambda at: at.hessian(), ridge_counts=True)


def require_full_rank(point: Point) -> Point:
    """Raise CollinearityError if the columns are dependent, whatever the weights, z and ridge.

    Otherwise return the same point, where XᵀX is well conditioned.
    """

    def plain_gram(at: Point) -> Matrix:
        return sum_of_matrices(block.X.gram([1.0] * block.X.height) for block in at.blocks)

    return _whitened(point, WELL_CONDITIONED, plain_gram, ridge_counts=False) or point


def _whitened(
    point: Point, limit: float, matrix_at: Callable[[Point], Matrix], ridge_counts: bool
) -> "Point | None":
    last_was_rough = False
    for _ in range(ROUNDS):
        matrix = matrix_at(point)
        L = cholesky(matrix)
        if L is not None and not last_was_rough and inflation(matrix, L) <= limit:
            return point
        last_was_rough = L is None
        if L is None:  # A slightly raised diagonal still points the way.
            raised = scaled(diagonal(matrix), PIVOT_ROUNDING * len(matrix))
            L = cholesky(plus_diagonal(matrix, raised))
        if L is None:
            return None
        # Each new axis keeps all of its old self, so that exact copies cancel exactly.
        steps = [scaled(step, 1 / step[k]) for k, step in enumerate(transposed(inverse_root(L)))]
        point = recentred(point, [times(point.coordinates.B, step) for step in steps], ridge_counts)
        limit = WELL_CONDITIONED
    return None
