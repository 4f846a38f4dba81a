"""Columns of 0 and 1 that a caller made from a category, turned back into its codes.

Method: a column is read as one long integer, with a byte for each row. Two columns are never 1
together if their bitwise and is 0. And Σ level·column has each row's code in its byte.
"""

from ..maths.blocks import Block
from ..maths.categories import FEWEST_CODED, Codes, Indicator, matrix_of
from ..maths.problem import Problem
from ..runtime.hints import Any, Sequence
from ..runtime.host import MICRO

FEWEST_TO_CODE = 200  # Below this, looking takes longer than it saves.
MOST_COLUMNS = 255  # Of one category, whose codes must each fit in a byte.


def with_codes(problem: Problem) -> Problem:
    """The same problem. Each run of neighbouring columns that could be a category now is one."""
    if MICRO or not problem.in_memory or problem.row_count < FEWEST_TO_CODE:
        return problem
    runs: list[list[tuple[int, int]]] = [[]]  # Each column's place, and its integer.
    taken = 0  # The rows in which the last run has a 1.
    for j in problem.slope_places:
        ones = _as_integer([block.X.columns[j] for block in problem.blocks])
        if not ones or ones & taken or len(runs[-1]) == MOST_COLUMNS:
            runs.append([])
            taken = 0
        if ones:
            runs[-1].append((j, ones))
            taken |= ones
    runs = [run for run in runs if len(run) >= FEWEST_CODED]
    if not runs:
        return problem

    totals = [sum([level * ones for level, (_, ones) in enumerate(run, 1)]) for run in runs]
    every_code = [total.to_bytes(problem.row_count, "big") for total in totals]
    blocks, first = [], 0
    for block in problem.blocks:
        columns: list[Any] = list(block.X.columns)
        for run, run_codes in zip(runs, every_code):
            codes = Codes(list(run_codes[first : first + block.X.height]), len(run) + 1)
            for level, (j, _) in enumerate(run, 1):
                columns[j] = Indicator(codes, level)
        blocks.append(Block(matrix_of(columns, block.X.height), block.offset, block.outcomes))
        first += block.X.height
    return problem.with_blocks(blocks)


def _as_integer(pieces: Sequence[Any]) -> int:
    """Or 0, unless the column is plain numbers that are all 0 or 1."""
    parts = []
    for piece in pieces:
        if isinstance(piece, Indicator) or piece[0] not in (0, 1) or not {0, 1}.issuperset(piece):
            return 0
        parts.append(bytes(map(bool, piece)))
    return int.from_bytes(b"".join(parts), "big")
