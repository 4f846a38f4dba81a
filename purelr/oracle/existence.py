"""Whether the exact numbers have one optimum, decided in integers. Nothing here is trusted."""

from collections import Counter
from collections.abc import Sequence

from ..verdicts.directions import widest_split
from ..verdicts.simplex import Cone
from .verifier import Data, dot

Row = tuple[list[int], int, int]  # As `widest_split` takes them: signed cells, sign and count.


def _rows(data: Data, places: Sequence[int]) -> list[Row]:
    signs = [1 if s == w else -1 if s == 0 else 0 for s, w in zip(data.successes, data.weights)]
    tally = Counter(zip(signs, *(data.columns[j] for j in places)))
    return [
        ([-cell if sign < 0 else cell for cell in cells] + [0], sign, count)
        for (sign, *cells), count in tally.items()
    ]


def count_dependences(data: Data, places: Sequence[int]) -> int:
    cone = Cone([0] * len(places))
    for row, _, _ in _rows(data, places):
        cone.tie(row)
        if not cone.edges:
            break
    return len(cone.edges)


def separating_direction(data: Data, guess: Sequence[int]) -> tuple[list[int], int]:
    """A direction along which the loss falls for ever, and how many rows it splits, or 0.

    The guess is kept unless a search splits more rows. That keeps the columns to blame few.
    """
    unpenalised = range(data.intercept) if data.l1 or data.l2 else range(data.size)
    moved = [j for j in unpenalised if guess[j] or j < data.intercept]
    best, most = list(guess), _rows_split(data, guess)
    for places in dict.fromkeys([tuple(moved), tuple(unpenalised)]):
        if most == len(data.rows):
            break
        found, split = widest_split(Cone([guess[j] for j in places]), _rows(data, places).__iter__)
        if split > most:
            best, most = [dict(zip(places, found)).get(j, 0) for j in range(data.size)], split
    return best, most


def _rows_split(data: Data, direction: Sequence[int]) -> int:
    """Or 0, if the direction harms a row or is penalised."""
    if (data.l1 or data.l2) and any(direction[j] for j in data.slopes):
        return 0
    split = 0
    for row, sign, count in _rows(data, range(data.size)):
        margin = dot(row, direction)
        if margin < 0 or (margin and not sign):
            return 0
        split += count if margin else 0
    return split
