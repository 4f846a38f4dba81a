"""Vector arithmetic."""

import math

from ..runtime.hints import Iterable, Matrix, Vector
from ..runtime.portable import accurate_sumprod, add, hypot, lost_in_sum, mul, sub, sumprod


def dot(a: Vector, b: Vector) -> float:
    """a·b = Σ a_i·b_i, added up so carefully that the number of terms costs no digits."""
    return accurate_sumprod(a, b)


def norm(v: Vector) -> float:
    """‖v‖ = √(Σ v_i²), scaled inside so that the squares neither overflow nor underflow."""
    return hypot(*v)


def plus(a: Vector, b: Vector) -> list[float]:
    return list(map(add, a, b))


def minus(a: Vector, b: Vector) -> list[float]:
    return list(map(sub, a, b))


def multiply(a: Vector, b: Vector) -> list[float]:
    """Entry by entry."""
    return list(map(mul, a, b))


def absolute(v: Vector) -> list[float]:
    return [abs(x) for x in v]


def scaled(v: Vector, factor: float) -> list[float]:
    return [x * factor for x in v]


def plus_scaled(a: Vector, factor: float, b: Vector) -> list[float]:
    """a + factor·b."""
    return [x + factor * y for x, y in zip(a, b)]


def sum_of_vectors(vectors: Iterable[Vector]) -> list[float]:
    """Added up as carefully as in `dot`, and one at a time, so that none need be kept."""
    totals: list[float] = []
    lost: list[float] = []
    for vector in vectors:
        if totals:
            before, totals = totals, plus(totals, vector)
            just_lost = list(map(lost_in_sum, before, vector, totals))
            lost = plus(lost, just_lost) if lost else just_lost
        else:
            totals = list(vector)
    if not lost:
        return totals
    return [total + rest if math.isfinite(total) else total for total, rest in zip(totals, lost)]


def sum_of_matrices(matrices: Iterable[Matrix]) -> Matrix:
    total: Matrix = []
    for matrix in matrices:
        total = [plus(a, b) for a, b in zip(total, matrix)] if total else matrix
    return total


def times(rows: Iterable[Vector], v: Vector) -> list[float]:
    """The product of a matrix and a vector: each row's dot product with v."""
    return [sumprod(row, v) for row in rows]


def transposed(rows: Iterable[Vector]) -> Matrix:
    return [list(column) for column in zip(*rows)]


def identity(size: int) -> Matrix:
    return [[1.0 if j == k else 0.0 for k in range(size)] for j in range(size)]


def diagonal(matrix: Matrix) -> list[float]:
    return [row[j] for j, row in enumerate(matrix)]


def plus_diagonal(matrix: Matrix, entries: Vector) -> Matrix:
    return [row[:j] + [row[j] + entries[j]] + row[j + 1 :] for j, row in enumerate(matrix)]


def symmetric(lower: Matrix) -> Matrix:
    """The whole of a symmetric matrix, from the rows of its lower triangle."""
    return [row + [below[j] for below in lower[j + 1 :]] for j, row in enumerate(lower)]


def times_own_transpose(rows: Matrix) -> Matrix:
    """M·Mᵀ."""
    return symmetric([times(rows[: j + 1], row) for j, row in enumerate(rows)])
