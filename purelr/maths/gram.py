"""XᵀSX for a diagonal S, which is most of the work of a fit.

Entry (j, k) is Σ_i S_i·x_ij·x_ik. That is a·b, where a and b are columns j and k times √S.

Method: `math.dist` is by far Python's fastest loop, and ‖a - b‖² = ‖a‖² + ‖b‖² - 2·a·b. So each
dot product is found from a distance. A short column would be lost in ‖a - b‖, so it is first
stretched to the longest one's length, and the product is scaled back.

Error: at most GRAM_ERROR·‖a‖·‖b‖ in each entry, as docs/error-bound.md derives.
"""

import math

from ..runtime.floats import ROUNDING
from ..runtime.hints import Matrix, Sequence, Vector
from ..runtime.portable import BLOCK_ROWS, as_vector, dist, mul

GRAM_ERROR = 6 * (BLOCK_ROWS + 12) * ROUNDING
SHORT_COLUMN = 1 / 4  # Of the longest. GRAM_ERROR depends on this.


def gram(columns: Sequence[Vector], s: Vector) -> Matrix:
    """Xᵀ·diag(s)·X, for at most BLOCK_ROWS rows."""
    roots, zero = as_vector(map(math.sqrt, s)), as_vector([0.0] * len(s))
    weighted = [as_vector(map(mul, column, roots)) for column in columns]
    lengths = [dist(a, zero) for a in weighted]
    longest = max(lengths) if lengths else 0.0
    stretched = [_stretched(a, length, longest) for a, length in zip(weighted, lengths)]
    matrix = [[0.0] * len(columns) for _ in columns]
    for j, (a, a_square, a_share) in enumerate(stretched):
        matrix[j][j] = lengths[j] * lengths[j]
        for k in range(j):
            b, b_square, b_share = stretched[k]
            gap = dist(a, b)
            product = (a_square + b_square - gap * gap) * 0.5 * a_share * b_share
            matrix[j][k] = matrix[k][j] = product
    return matrix


def _stretched(a: Vector, length: float, longest: float) -> tuple[Vector, float, float]:
    """(v, ‖v‖², share), where a = share·v and v is not short, unless share is 0."""
    if not length < SHORT_COLUMN * longest:  # A NaN passes through as it is.
        return a, length * length, 1.0
    share = length / longest  # If it is 0, so is every product, whatever v is.
    return (as_vector([x / share for x in a]) if share else a), longest * longest, share
