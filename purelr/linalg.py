"""Symmetric positive definite matrices: building, factoring and inverting them."""

import math

from ._compat import (
    BLOCK_ROWS,
    EPSILON,
    LARGE,
    Iterable,
    Matrix,
    Sequence,
    Vector,
    dist,
    magnitude,
    multiply,
    repeated,
    sumprod,
    vector,
)
from .errors import InputError
from .inputs import iterate, read_vector
from .vector import add_scaled, scaled, times, transposed


def gram(columns: Sequence[Vector], weights: Vector) -> Matrix:
    """Xᵀ·diag(weights)·X."""
    lower = [[0.0] * (j + 1) for j in range(len(columns))]
    cells = [iter(column) for column in columns]
    for start in range(0, len(weights) if columns else 0, BLOCK_ROWS):
        roots = vector(map(math.sqrt, weights[start : start + BLOCK_ROWS]))
        _add_products(lower, [multiply(roots, rest) for rest in cells])
    return _mirrored(lower)


def _add_products(lower: Matrix, block: Sequence[Vector]) -> None:
    """Add each a·b, as (|a|² + |b|² - |a - b|²) / 2: `dist` is by far Python's fastest loop.

    That is as accurate as a dot product only if |a| is near |b|, so short vectors are stretched.
    """
    zero = repeated(0.0, len(block[0]))
    lengths = [dist(a, zero) for a in block]
    longest = max(lengths)
    parts = []
    for j, (a, length) in enumerate(zip(block, lengths)):
        unit = 1.0 if 4 * length > longest else length and length / longest
        if 0 < unit < 1:
            a, length = vector([x / unit for x in a]), longest
        parts.append((a, unit, length * length))
        lower[j] = [
            total + (length * length + square - (gap := dist(a, b)) * gap) * 0.5 * unit * other
            for total, (b, other, square) in zip(lower[j], parts)
        ]


def _mirrored(lower: Matrix) -> Matrix:
    return [row + [below[j] for below in lower[j + 1 :]] for j, row in enumerate(lower)]


def add_diagonal(matrix: Matrix, diagonal: Vector) -> Matrix:
    return [row[:j] + [row[j] + diagonal[j]] + row[j + 1 :] for j, row in enumerate(matrix)]


def cholesky(matrix: Sequence[Vector]) -> "Matrix | None":
    """The lower triangle L with L·Lᵀ = matrix, or None if a pivot is not safely positive."""
    lower: Matrix = []
    for j, row in enumerate(matrix):
        entries = substitute(lower, row)
        pivot = row[j] - sumprod(entries, entries)
        if not pivot > max(len(matrix) * EPSILON * row[j], 1 / LARGE):
            return None
        lower.append(entries + [math.sqrt(pivot)])
    return lower


def substitute(lower: Matrix, b: Vector) -> list[float]:
    """x with L·x = b, by forward substitution."""
    x: list[float] = []
    for row, value in zip(lower, b):
        x.append((value - sumprod(row[:-1], x)) / row[-1])
    return x


def inverse_root(lower: Matrix) -> Matrix:
    """The upper triangular R = L⁻ᵀ, padded with zeros. R·Rᵀ is the inverse of L·Lᵀ."""
    size = len(lower)
    return [
        [0.0] * j + substitute([row[j:] for row in lower[j:]], [1.0] + [0.0] * size)
        for j in range(size)
    ]


def outer_square(root: Matrix) -> Matrix:
    """R·Rᵀ."""
    return _mirrored([times(root[: j + 1], row) for j, row in enumerate(root)])


def leverages(rows: Sequence[Vector], weights: Vector, root: Matrix) -> list[float]:
    """The hat matrix's diagonal, weight·xᵀ·R·Rᵀ·x, where R·Rᵀ inverts the weighted Gram matrix."""
    columns = transposed(root)
    return [(math.sqrt(w) * magnitude(times(columns, x))) ** 2 for x, w in zip(rows, weights)]


def solve(A: Iterable[Iterable[float]], b: Iterable[float]) -> list[float]:
    """x with A·x = b, for a symmetric positive definite A."""
    right = read_vector(b, "b")
    rows = [read_vector(row, f"A[{i}]", len(right)) for i, row in enumerate(iterate(A, "A"))]
    if len(rows) != len(right):
        raise InputError(f"A has {len(rows)} rows, where {len(right)} are needed")
    for i, row in enumerate(rows):
        for j in range(i):
            if (
                abs(row[j] - rows[j][i])
                > 64 * EPSILON * abs(row[i]) ** 0.5 * abs(rows[j][j]) ** 0.5
            ):
                raise InputError(f"A is not symmetric at row {i}, column {j}", i, j)
    lower = cholesky(rows)
    if lower is None:
        raise InputError("A is not positive definite, to within rounding")
    x = substitute(lower, right)
    for j in range(len(x) - 1, -1, -1):  # Now Lᵀ, from the last row up.
        x[j] /= lower[j][j]
        x[:j] = add_scaled(x[:j], -x[j], lower[j])
    if not all(map(math.isfinite, x)):
        raise InputError("the solution is too large for a float")
    return x


def secant_update(inverse: Matrix, step: Vector, change: Vector) -> Matrix:
    """The BFGS correction: the nearest H⁻¹ that maps this change of gradient to this step."""
    curvature = sumprod(step, change)
    if not curvature > 1 / LARGE:
        return inverse
    s, u = scaled(step, 1 / curvature), times(inverse, change)
    v = add_scaled(scaled(u, -1), (curvature + sumprod(u, change)) / 2, s)
    return [
        [m + si * vj + vi * sj for m, sj, vj in zip(row, s, v)]
        for row, si, vi in zip(inverse, s, v)
    ]
