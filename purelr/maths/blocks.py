"""Data are blocks of rows that can be read again, and every figure is a sum over blocks.

A list of blocks is held in memory. Any other iterable is a stream: its blocks are made afresh at
each reading, and nothing that has an entry for each row is kept.
"""

from ..runtime.hints import Callable, Iterable, Iterator, Sequence, Vector
from .categories import matrix_of, picked_rows
from .dense import Dense
from .logistic import Outcomes


class Block:
    """Some rows: their part of X, their offsets, and their weights and labels."""

    def __init__(self, X: Dense, offset: Vector, outcomes: Outcomes):
        self.X, self.offset, self.outcomes = X, offset, outcomes
        self.largest_offset = max(map(abs, offset)) if any(offset) else 0.0


def picked_block(block: Block, rows: Sequence[int]) -> Block:
    """The same block, in these rows only."""
    outcomes = block.outcomes
    offset, weights, y, not_y = picked_rows(
        [block.offset, outcomes.weights, outcomes.y, outcomes.not_y], rows
    )
    X = matrix_of(picked_rows(block.X.columns, rows), len(rows))
    return Block(X, offset, Outcomes(weights, y, not_y))


class Stream:
    """Blocks that `read` makes afresh each time."""

    def __init__(self, read: Callable[[], Iterator[Block]]):
        self.read = read

    def __iter__(self) -> Iterator[Block]:
        return self.read()


class _Derived:
    """A stream whose blocks are made from those of other streams over the same rows."""

    def __init__(self, make: Callable[..., Block], sources: Sequence[Iterable[Block]]):
        self.make, self.sources = make, sources

    def __iter__(self) -> Iterator[Block]:
        return (blocks[0] for blocks in together(self))


def derived(make: Callable[..., Block], *sources: Iterable[Block]) -> Iterable[Block]:
    """`make` of each block of the sources: made now if they are in memory, and else on reading."""
    if isinstance(sources[0], list):
        return list(map(make, *sources))
    return _Derived(make, sources)


def with_columns(blocks: Iterable[Block], places: Sequence[int]) -> Iterable[Block]:
    """The same rows, in these columns only."""

    def narrowed(block: Block) -> Block:
        X = matrix_of([block.X.columns[j] for j in places], block.X.height)
        return Block(X, block.offset, block.outcomes)

    return derived(narrowed, blocks)


def together(*sources: Iterable[Block]) -> Iterator[Sequence[Block]]:
    """The matching blocks of sources that hold the same rows. A stream is read only once."""
    return zip(*sources) if isinstance(sources[0], list) else _from_one_reading(sources)


def _from_one_reading(sources: Sequence[Iterable[Block]]) -> Iterator[Sequence[Block]]:
    root = sources[0]
    while isinstance(root, _Derived):
        root = root.sources[0]
    for block in root:
        made = {id(root): block}
        yield [_block_of(source, made) for source in sources]


def _block_of(source: Iterable[Block], made: dict[int, Block]) -> Block:
    if id(source) not in made:
        assert isinstance(source, _Derived)
        made[id(source)] = source.make(*[_block_of(other, made) for other in source.sources])
    return made[id(source)]


def joined(pieces: Iterable[Iterable[float]]) -> list[float]:
    """One list with an entry for every row, from one piece for each block."""
    values: list[float] = []
    for piece in pieces:
        values.extend(piece)
    return values
