"""Identical rows, as one row with their total weight. The objective is exactly the same."""

from ..maths.blocks import Block
from ..maths.categories import Codes, Indicator, matrix_of
from ..maths.logistic import Outcomes
from ..maths.problem import Problem
from ..maths.vector import multiply
from ..runtime.floats import EPSILON
from ..runtime.hints import Any, Iterator, Sequence, Vector
from ..runtime.host import MICRO
from ..runtime.portable import as_vector
from .values import in_blocks

# These affect how soon the optimum is found, and not where it is.
FEWEST_TO_MERGE = 200
MOSTLY_DISTINCT = 0.98  # A first block with this share of distinct rows ends the attempt.
WORTHWHILE = 0.8  # The largest share of the rows that may be left.
MOST_STREAM_CELLS = 1_000_000  # A stream's distinct rows must fit in memory.


def merged(problem: Problem) -> Problem:
    """Or the problem itself, if few rows repeat, or if adding their weights could round."""
    if MICRO or problem.row_count < FEWEST_TO_MERGE or problem.total_weight * EPSILON > 1 / 2:
        return problem
    first = next(iter(problem.blocks))
    parts, many = _parts(first), MOSTLY_DISTINCT * first.X.height
    glances = (set(part[:FEWEST_TO_MERGE]) for part in parts)  # One column often settles it.
    if any(len(seen) == FEWEST_TO_MERGE for seen in glances) or len(set(zip(*parts))) > many:
        return problem
    from collections import Counter  # Not on every runtime.

    most = WORTHWHILE * problem.row_count
    if not problem.in_memory:
        most = min(most, MOST_STREAM_CELLS / len(parts))
    counts: Counter[tuple[float, ...]] = Counter()
    for block in problem.blocks:
        counts.update(zip(*_parts(block)))
        if len(counts) > most or not all(map(float.is_integer, set(block.outcomes.weights))):
            return problem
    result = problem.with_blocks(
        [_block_like(first, rows, counts) for _, rows in in_blocks(list(counts))]
    )
    result.merged_from, result.copies = problem, list(counts.values())
    return result


def by_given_block(problem: Problem, values: Vector) -> Iterator[tuple[Block, Vector]]:
    """From a value for each row of the problem, each block as it was given, with its values."""
    places: dict[tuple[float, ...], int] = {}  # Merged rows are in order of first appearance.
    first = 0
    for block in problem.as_given.blocks:
        if problem.copies:
            own = [places.setdefault(row, len(places)) for row in zip(*_parts(block))]
            if len(places) <= len(values):  # Or else a stream has changed, and will say so.
                yield block, [values[place] for place in own]
        else:
            yield block, values[first : first + block.X.height]
        first += block.X.height


def _parts(block: Block) -> list[Sequence[Any]]:
    """All that can tell two rows apart. A category's indicators share one part, their codes."""
    parts: dict[Any, Sequence[Any]] = {}
    for j, column in enumerate(block.X.columns):
        if isinstance(column, Indicator):
            parts[column.codes] = column.codes.codes
        else:
            parts[j] = column
    outcomes = block.outcomes
    return list(parts.values()) + [block.offset, outcomes.weights, outcomes.y, outcomes.not_y]


def _block_like(pattern: Block, rows: Sequence[Any], counts: dict[Any, int]) -> Block:
    parts = iter(zip(*rows))
    codes: dict[Codes, Codes] = {}
    columns: list[Any] = []
    for column in pattern.X.columns:
        if isinstance(column, Indicator):
            if column.codes not in codes:
                codes[column.codes] = Codes(next(parts), column.codes.level_count)
            columns.append(Indicator(codes[column.codes], column.level, column.value))
        else:
            columns.append(as_vector(next(parts)))
    offset, weights, y, not_y = map(as_vector, parts)
    totals = as_vector(multiply(weights, [counts[row] for row in rows]))
    return Block(matrix_of(columns, len(rows)), offset, Outcomes(totals, y, not_y))
