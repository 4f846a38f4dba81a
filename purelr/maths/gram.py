"""XᵀSX for a diagonal S, which is most of the work of a fit.

Entry (j, k) is Σ_i S_i·x_ij·x_ik. That is a·b, where a and b are columns j and k times √S.

Method: `math.dist` is by far Python's fastest loop, and ‖a - b‖² = ‖a‖² + ‖b‖² - 2·a·b. So each
dot product is found from a distance.

Error: at most GRAM_ERROR·‖a‖·‖b‖ in each entry, as docs/error-bound.md derives.
"""

import math

from ..runtime.floats import ROUNDING
from ..runtime.hints import Matrix, Sequence, Vector
from ..runtime.portable import BLOCK_ROWS, as_vector, dist, mul
from .vector import symmetric

GRAM_ERROR = 6 * (BLOCK_ROWS + 12) * ROUNDING
SHORT_COLUMN = 1 / 4  # Of the longest. GRAM_ERROR depends on this.


def gram(columns: Sequence[Vector], s: Vector) -> Matrix:
    """Xᵀ·diag(s)·X, for at most BLOCK_ROWS rows."""
    roots, zero = as_vector(map(math.sqrt, s)), as_vector([0.0] * len(s))
    weighted = [as_vector(map(mul, column, roots)) for column in columns]
    lengths = [dist(a, zero) for a in weighted]
    longest = max(lengths, default=0.0)
    vectors = [_Stretched(a, length, longest) for a, length in zip(weighted, lengths)]
    return symmetric(
        [[a.dot(b) for b in vectors[:j]] + [a.dot_self] for j, a in enumerate(vectors)]
    )


class _Stretched:
    """A vector, as `share` times one that is not short. A short one would be lost in ‖a - b‖."""

    def __init__(self, entries: Vector, length: float, longest: float):
        self.dot_self, self.share = length * length, 1.0
        if length < SHORT_COLUMN * longest:
            self.share = share = length / longest
            if share > 0:
                entries, length = as_vector([x / share for x in entries]), longest
        self.entries, self.square = entries, length * length

    def dot(self, other: "_Stretched") -> float:
        gap = dist(self.entries, other.entries)
        return (self.square + other.square - gap * gap) * 0.5 * self.share * other.share
