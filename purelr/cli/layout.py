"""What a file's first lines show: its delimiter, its header, and whether its rows have names."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from ..data.cells import Notation, folded
from ..errors import InputError
from .records import SPACES, batches, filled

HEAD_LINES = 100  # The header must be among these.
DELIMITERS = "\t;,|" + SPACES
LIBSVM = r"[-+]?[\d.]+(\s+(qid|\d+):[-+\d.eE]+)+\s*(#.*\s*)?"
EITHER_MARK = Notation(decimal="")

Row = tuple[int, list[str]]


class Layout:
    """`rows` has the head's rows from the header on, or from the first if there is no header.

    `wanted` names columns that the header should have, which is how it is found.
    """

    def __init__(
        self,
        head: list[str],
        wanted: Sequence[str],
        delimiter: "str | None",
        has_header: "bool | None",
    ):
        lines = [line for line in head if line.strip()][:5]
        if lines and all(":" in line and re.fullmatch(LIBSVM, line) for line in lines):
            raise InputError(
                "this is a LIBSVM file, in which each cell is index:value",
                "Write it as a table with a column for each index, or load it in Python.",
            )
        parsed = {mark: _rows(head, mark) for mark in delimiter or DELIMITERS}
        if not any(parsed.values()):
            list(batches(head, delimiter or ",", 1))  # Raises, if a quote is the cause.
            raise InputError("the file is empty")
        find = _first_data_row if has_header is False else _find_header
        self.delimiter, self.first_row = find(parsed, wanted)
        self.above = [row for row in parsed[self.delimiter] if row[0] < self.first_row]
        self.rows = parsed[self.delimiter][len(self.above) :]
        first, below = self.rows[0][1], [cells for _, cells in self.rows[1:]]
        self.has_row_names = has_header is not False and _lacks_first_name(
            first, below, self.delimiter != "," or head[self.rows[-1][0] - 1].startswith('"')
        )
        if (
            has_header is None
            and not self.has_row_names
            and _looks_like_data(filled(first), below, wanted)
        ):
            raise InputError(
                f"row {self.first_row} looks like data, and not like the columns' names",
                "Use --no-header, which names them V1, V2 and so on; "
                "or --header, if they are names.",
            )


def _rows(head: list[str], delimiter: str) -> list[Row]:
    """Those that are not empty."""
    rows = []
    with suppress(InputError):  # The head may end inside a quoted cell.
        for (number,), (cells,) in batches(head, delimiter, 1):
            if "".join(cells).strip(",;|\t \u00a0"):
                rows.append((number, cells))
    return rows


def _find_header(parsed: dict[str, list[Row]], wanted: Sequence[str]) -> tuple[str, int]:
    """The delimiter and line of the row with most wanted names that looks most like a header."""
    names, candidates = set(map(folded, wanted)), []
    for rank, (delimiter, rows) in enumerate(parsed.items()):
        widest = max((len(cells) for _, cells in rows), default=0)
        for number, cells in rows:
            words = [folded(cell) for cell in cells if cell.strip(",;| ")]
            is_odd = any(word.endswith(":") or not word.strip("0123456789.,-") for word in words)
            hits = len(names.intersection(words))
            ranks = -hits, len(words) < 2, delimiter == SPACES, is_odd, -len(words), number, rank
            candidates.append((ranks, delimiter, number))
            if hits == len(names) and not is_odd and len(words) == widest:
                break  # No later row can beat it.
    return min(candidates)[1:]


def _first_data_row(parsed: dict[str, list[Row]], wanted: Sequence[str]) -> tuple[str, int]:
    """The delimiter that splits most rows alike, and the first row that it splits."""
    candidates = []
    for rank, (delimiter, rows) in enumerate(parsed.items()):
        if rows:
            ((width, count),) = Counter(len(cells) for _, cells in rows).most_common(1)
            number = next(number for number, cells in rows if len(cells) >= min(2, width))
            is_weak = delimiter == SPACES and any(cell.endswith((",", ";")) for cell in rows[-1][1])
            # A comma comes last, since it may be a decimal mark.
            candidates.append(
                ((width < 2, is_weak, -count, delimiter == ",", rank), delimiter, number)
            )
    return min(candidates)[1:]


def _lacks_first_name(header: list[str], below: list[list[str]], is_unambiguous: bool) -> bool:
    """R writes a name before each row, and none above them. A decimal comma also adds a cell."""
    if not (below and is_unambiguous) or any(len(cells) != len(header) + 1 for cells in below):
        return False
    names = [cells[0] for cells in below]
    has_padding = not any(cells[-1].strip() for cells in below)
    return len(set(names)) == len(names) and not has_padding


def _looks_like_data(header: list[str], below: list[list[str]], wanted: Sequence[str]) -> bool:
    """Whether each name is like the cells under it. pandas names columns 0, 1, 2 and so on."""
    if len(header) > 2 and [name for name in header if name] == [
        str(j) for j in range(len(header) - header.count(""))
    ]:
        return False
    numbers = repeats = 0
    for j, name in enumerate(header):
        column = [cells[j].strip() for cells in below if j < len(cells)]
        present = [cell for cell in column if not EITHER_MARK.is_missing(cell, among_numbers=True)]
        if EITHER_MARK.number(name) is not None:
            numbers += 1
        elif name in column or EITHER_MARK.is_missing(name, among_numbers=True):
            repeats += 1
        elif folded(name) in map(folded, wanted) or (present and EITHER_MARK.numbers(present)):
            return False
    return bool(below) and (numbers > 0 or 2 * repeats > len(header))
