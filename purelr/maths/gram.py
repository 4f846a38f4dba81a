"""XᵀSX for a diagonal S, which is most of the work of a fit.

Method: entry (j, k) is a·b, where a and b are columns j and k times √S. It is found as

    a·b = (‖a‖² + ‖b‖² - ‖a - b‖²) / 2

because `math.dist` is by far Python's fastest loop. That is only as accurate as a dot product
when ‖a‖ is near ‖b‖, so a short column is stretched first.

Error: at most GRAM_ERROR·‖a‖·‖b‖ in each entry, as docs/error-bound.md derives.
"""

import math

from ..runtime.floats import ROUNDING
from ..runtime.hints import Matrix, Sequence, Vector
from ..runtime.portable import BLOCK_ROWS, as_vector, dist, mul
from .vector import symmetric

GRAM_ERROR = 6 * (BLOCK_ROWS + 12) * ROUNDING
SHORT_COLUMN = 1 / 4  # Of the longest. GRAM_ERROR depends on this.


def gram(columns: Sequence[Vector], weights: Vector) -> Matrix:
    """Xᵀ·diag(weights)·X, for at most BLOCK_ROWS rows."""
    roots, zero = as_vector(map(math.sqrt, weights)), as_vector([0.0] * len(weights))
    weighted = [as_vector(map(mul, column, roots)) for column in columns]
    lengths = [dist(a, zero) for a in weighted]
    longest = max(lengths, default=0.0)

    lower: Matrix = []
    earlier: list[tuple[Vector, float, float]] = []
    for a, length in zip(weighted, lengths):
        a_share = 1.0  # The true column is a·a_share.
        if length < SHORT_COLUMN * longest:
            a_share = length / longest
            if a_share > 0:
                a, length = as_vector([x / a_share for x in a]), longest
        a_squared = length * length
        products = [
            (a_squared + b_squared - (gap := dist(a, b)) * gap) * 0.5 * a_share * b_share
            for b, b_squared, b_share in earlier
        ]
        lower.append(products + [a_squared * a_share * a_share])
        earlier.append((a, a_squared, a_share))
    return symmetric(lower)
