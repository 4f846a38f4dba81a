"""What is to be minimised: rows of data, in blocks, and the penalties."""

from ..runtime.hints import Iterable, Sequence, Vector
from .blocks import Block, joined
from .categories import Indicator


class Problem:
    """Minimise Σ row losses + l2/2·‖slopes‖² + l1·‖slopes‖₁, where z = offset + X·params.

    X has a column for each parameter, and so for each of `names`. `terms` says which term of the
    model each belongs to. An intercept is the parameter of a first column of ones; the others are
    the slopes. Every row has a weight above 0.
    """

    def __init__(
        self,
        blocks: Iterable[Block],
        names: Sequence[str],
        intercept: bool,
        l2: float = 0.0,
        l1: float = 0.0,
        terms: Sequence[str] = (),
    ):
        self.blocks, self.names, self.intercept = blocks, list(names), intercept
        self.l2, self.l1, self.penalised = l2, l1, l2 > 0 or l1 > 0
        self.terms, self.param_count = list(terms or names), len(names)
        self.slope_places = range(1 if intercept else 0, self.param_count)
        self.in_memory = isinstance(blocks, list)
        self.merged_from: "Problem | None" = None  # If its identical rows became one row here.
        self.copies: Sequence[int] = ()  # How many of those each row then stands for.
        self._peaks: list[float] = []

        self.block_count = self.row_count = 0
        self.successes = self.failures = self.total_weight = self.total_offset = 0.0
        for block in blocks:
            self.block_count += 1
            self.row_count += block.X.height
            self.successes += sum(block.outcomes.successes)
            self.failures += sum(block.outcomes.failures)
            self.total_weight += sum(block.outcomes.weights)
            self.total_offset += sum(block.offset) if block.largest_offset else 0.0

    @property
    def as_given(self) -> "Problem":
        return self.merged_from or self

    def with_blocks(self, blocks: Iterable[Block]) -> "Problem":
        return Problem(blocks, self.names, self.intercept, self.l2, self.l1, self.terms)

    def peaks(self) -> list[float]:
        """The largest |x| in each column."""
        if not self._peaks:
            self._peaks = [0.0] * self.param_count
            for block in self.blocks:
                self._peaks = list(map(max, self._peaks, map(_peak, block.X.columns)))
        return self._peaks

    def column(self, j: int) -> list[float]:
        return joined(block.X.columns[j] for block in self.blocks)

    def offset(self) -> list[float]:
        return joined(block.offset for block in self.blocks)

    def slope_names(self, places: Iterable[int]) -> list[str]:
        return [self.names[j] for j in places if j in self.slope_places]


def _peak(column: "Vector | Indicator") -> float:
    if isinstance(column, Indicator):
        return column.value if column.level in column.codes.codes else 0.0
    return max(map(abs, column))
