"""What is to be minimised: rows of data, in blocks, and the penalties."""

from ..runtime.hints import Iterable, Sequence, Vector
from .dense import Dense
from .logistic import Outcomes


class Block:
    """Some rows. Every figure is a sum over blocks, and reaches X only through its methods."""

    def __init__(self, X: Dense, offset: Vector, outcomes: Outcomes):
        self.X, self.offset, self.outcomes = X, offset, outcomes
        self.largest_offset = max(map(abs, offset)) if any(offset) else 0.0


class Problem:
    """Minimise Σ row losses + l2/2·‖slopes‖² + l1·‖slopes‖₁, where z = offset + X·params.

    X has a column for each parameter, and so for each of `names`. An intercept is the parameter
    of a first column of ones; the others are the slopes. Every row has a weight above 0.
    `blocks` must give the same rows each time that it is read.
    """

    def __init__(
        self,
        blocks: Iterable[Block],
        names: Sequence[str],
        intercept: bool,
        l2: float = 0.0,
        l1: float = 0.0,
    ):
        self.blocks, self.names, self.intercept = blocks, list(names), intercept
        self.l2, self.l1, self.penalised = l2, l1, l2 > 0 or l1 > 0
        self.size = len(names)
        self.slopes = range(1 if intercept else 0, self.size)  # Their places among the parameters.

        self.block_count = self.row_count = 0
        self.successes = self.failures = self.total_weight = self.total_offset = 0.0
        for block in blocks:
            self.block_count += 1
            self.row_count += block.X.height
            self.successes += sum(block.outcomes.successes)
            self.failures += sum(block.outcomes.failures)
            self.total_weight += sum(block.outcomes.weights)
            self.total_offset += sum(block.offset)

    def peak(self, j: int) -> float:
        """The largest |x| in column j."""
        return max([max(map(abs, block.X.columns[j])) for block in self.blocks])

    def column(self, j: int) -> list[float]:
        return joined(block.X.columns[j] for block in self.blocks)

    def offset(self) -> list[float]:
        return joined(block.offset for block in self.blocks)

    def slope_names(self, places: Iterable[int]) -> list[str]:
        return [self.names[j] for j in places if j in self.slopes]


def joined(pieces: Iterable[Iterable[float]]) -> list[float]:
    """One list with an entry for every row, from one piece for each block."""
    return [value for piece in pieces for value in piece]
