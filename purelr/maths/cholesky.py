"""Solving A·x = b for a symmetric positive definite A, such as a Hessian.

Method: factor A = L·Lᵀ with L lower triangular, then solve L·y = b and Lᵀ·x = y, one unknown at a
time. L is kept as a list of rows, and row j has j + 1 entries.

Error: x exactly solves a system whose entry (j, k) differs from A's by at most about
3p·u·√(A_jj·A_kk), for p unknowns: see docs/error-bound.md.
"""

import math

from ..runtime.floats import EPSILON, LARGE
from ..runtime.hints import Matrix, Sequence, Vector
from ..runtime.portable import sumprod
from .vector import norm, times_own_transpose

# Raising a semidefinite matrix's diagonal by this share, for each row, lets it be factored.
PIVOT_ROUNDING = 64 * EPSILON


def solve(A: Sequence[Vector], b: Vector, least_pivot: float = 0.0) -> "list[float] | None":
    """x with A·x = b, or None where `cholesky` gives none."""
    L = cholesky(A, least_pivot)
    return None if L is None else solve_factored(L, b)


def cholesky(A: Sequence[Vector], least_pivot: float = 0.0) -> "Matrix | None":
    """L with L·Lᵀ = A, or None if A is not positive definite to within rounding.

    Or None if a pivot, which is the square of L_jj, is below the share `least_pivot` of A_jj.
    """
    least_pivot += len(A) * EPSILON  # Rounding alone can leave a pivot of this share.
    L: Matrix = [[] for _ in A]
    for j, row in enumerate(L):  # Column by column, so each row has j entries so far.
        pivot = A[j][j] - sumprod(row, row)
        if not (pivot > least_pivot * A[j][j] and pivot > 1 / LARGE):
            return None
        root = math.sqrt(pivot)
        for i in range(j + 1, len(A)):
            L[i].append((A[i][j] - sumprod(L[i], row)) / root)
        row.append(root)
    return L


def forward_substitute(L: Matrix, b: Vector) -> list[float]:
    """y with L·y = b, from the first row down."""
    y: list[float] = []
    for row, value in zip(L, b):
        y.append((value - sumprod(row[:-1], y)) / row[-1])
    return y


def back_substitute(L: Matrix, y: Vector) -> list[float]:
    """x with Lᵀ·x = y, from the last row up."""
    x = list(y)
    for j in reversed(range(len(x))):
        x[j] /= L[j][j]
        for k in range(j):
            x[k] -= L[j][k] * x[j]
    return x


def solve_factored(L: Matrix, b: Vector) -> list[float]:
    """x with A·x = b, given A's factor L."""
    return back_substitute(L, forward_substitute(L, b))


def inverse_root(L: Matrix) -> Matrix:
    """R = L⁻ᵀ, which is upper triangular, and has R·Rᵀ = A⁻¹.

    Its row j solves L·y = e_j. This is forward substitution, for every j at once.
    """
    R: Matrix = []
    for row in L:
        before, last = row[:-1], row[-1]
        for y in R:
            y.append(-sumprod(before, y) / last)
        R.append([0.0] * len(before) + [1 / last])
    return R


def inverse_root_of(A: Sequence[Vector]) -> "Matrix | None":
    """The same, from A itself; or None where `cholesky` gives none."""
    L = cholesky(A)
    return None if L is None else inverse_root(L)


def root_inverse_diagonal(L: Matrix) -> list[float]:
    """√(A⁻¹)_jj for each j."""
    return [norm(row) for row in inverse_root(L)]


class Covariance:
    """C = root·rootᵀ. It is H⁻¹ if `root` is the `inverse_root` of H's factor."""

    def __init__(self, root: Matrix):
        self.root = root
        self._matrix: "Matrix | None" = None

    def matrix(self) -> Matrix:
        if self._matrix is None:
            self._matrix = times_own_transpose(self.root)
        return self._matrix
