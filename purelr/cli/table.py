"""A delimited text file, as a header and a stream of rows. Rows are numbered by their line."""

import argparse
import csv
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice

from ..errors import InputError, listed
from .output import note
from .source import open_lines, require_within_limit

Row = tuple[int, list[str]]
HEAD_LINES = 100  # The header must be among these.
END = "\ufdd0"  # Not a character. It follows the last line, where only an open quote can catch it.


def tidied(text: str) -> str:
    """With one spelling of each accent, and single spaces."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def folded(text: str) -> str:
    """The form in which names match."""
    return tidied(text).casefold()


def suggestion(name: str, known: Sequence[str]) -> str:
    from difflib import get_close_matches  # Slow to import, and only an error needs it.

    spellings = {folded(text): text for text in known}
    close = get_close_matches(folded(name), spellings, n=1)
    return f"Did you mean {spellings[close[0]]!r}?" if close else f"There are: {listed(known)}."


@contextmanager
def open_table(
    args: argparse.Namespace, wanted: Sequence[str], streamed: bool = False
) -> Iterator["Table"]:
    """`wanted` names columns that the header should have, which is how it is found."""
    with open_lines(args.file, args.encoding, counted=not streamed) as (lines, count):
        yield Table(lines, count, wanted, "\t" if args.delimiter == "tab" else args.delimiter)


def _records(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """The rows, without spaces around their cells."""
    reader, number = csv.reader(chain(lines, [END]), delimiter=delimiter, skipinitialspace=True), 1
    try:
        for cells in reader:
            if cells == [END]:
                return
            breaks = reader.line_num - number
            if breaks and (cells[-1].endswith(END) or _swallows_rows(cells, breaks, delimiter)):
                raise csv.Error
            yield number, list(map(str.strip, cells))
            number = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"row {number} has a quote that runs on into the rows below, or a vast cell. "
            "Close the quote, or remove it."
        ) from None


def _swallows_rows(cells: list[str], breaks: int, delimiter: str) -> bool:
    """Whether a cell of several lines holds a row's worth of delimiters for each line."""
    inside = sum(cell.count(delimiter) for cell in cells if "\n" in cell or "\r" in cell)
    worth = breaks * (len(cells) - 1)
    return 0 < worth == inside or (breaks > 2 and 0 < 0.8 * worth <= inside)


def _filled(cells: list[str]) -> list[str]:
    """Without the empty cells at the end."""
    return cells[: max((j + 1 for j, cell in enumerate(cells) if cell), default=0)]


def _find_header(head: list[str], wanted: Sequence[str], delimiters: str) -> tuple[str, int]:
    """The delimiter and line of the row with most wanted names that looks most like a header."""
    names, candidates = set(map(folded, wanted)), []
    for rank, delimiter in enumerate(delimiters):
        with suppress(InputError):  # The head may end inside a quoted cell.
            for number, cells in _records(head, delimiter):
                if words := [folded(cell) for cell in cells if cell.strip(",;|")]:
                    odd = any(
                        word.endswith(":") or not word.strip("0123456789.,-") for word in words
                    )
                    hits = len(names.intersection(words))
                    candidates.append((-hits, len(words) < 2, odd, -len(words), number, rank))
    *_, number, rank = min(candidates, default=(1, delimiters.find(",")))
    return delimiters[rank], number


class Table:
    def __init__(
        self, lines: Iterator[str], count: int, wanted: Sequence[str], delimiter: "str | None"
    ):
        head = list(islice(lines, HEAD_LINES))
        self.delimiter, self.header_row = _find_header(head, wanted, delimiter or "\t;,|")
        self.line_count, self.empty_rows = count, 0
        records = _records(chain(head, lines), self.delimiter)
        for number, cells in records:
            if number >= self.header_row and any(cells):
                break
            if len(_filled(cells)) > 2:
                note(f"row {number} is above the header, so it is not read")
        else:
            raise InputError("the file is empty")
        self.rows = self._not_empty(records)
        self.header, self.padded_width = _filled(cells), len(cells)
        self.names = [tidied(cell) or f"column {j}" for j, cell in enumerate(self.header, 1)]
        first: dict[str, int] = {}
        for j, name in enumerate(self.names):
            if first.setdefault(name, j) != j:
                raise InputError(
                    f"row {self.header_row}: columns {first[name] + 1} and {j + 1} "
                    f"are both named {name!r}. Rename one."
                )

    def _not_empty(self, records: Iterator[Row]) -> Iterator[Row]:
        """Also counts the empty rows that lie between others."""
        waiting = 0
        for row in records:
            if any(row[1]):
                self.empty_rows, waiting = self.empty_rows + waiting, 0
                yield row
            else:
                waiting += 1

    def index(self, name: str, source: str) -> int:
        """The column of this name, in any letter case. `source` says who asks."""
        exact = [j for j, known in enumerate(self.names) if known == name]
        found = exact or [j for j, known in enumerate(self.names) if folded(known) == folded(name)]
        if len(found) > 1:
            raise InputError(
                f"{source}: {name!r} could be {listed([self.names[j] for j in found])}"
            )
        if not found:
            raise InputError(
                f"{source}: the header in row {self.header_row} has no column {name!r}. "
                + suggestion(name, self.names)
            )
        return found[0]

    def require_shape(self, row: Row) -> None:
        number, cells = row
        width = len(self.header)
        if len(cells) < width or (len(cells) > self.padded_width and any(cells[width:])):
            raise InputError(
                f"row {number} has {len(cells)} cells, but the header has {width}. "
                f"Mend the row, quote any cell that holds {self.delimiter!r}, or set --delimiter."
            )
        if cells[:width] == self.header:
            raise InputError(f"row {number} repeats the header. Delete it.")

    def read_columns(self, indices: Sequence[int]) -> tuple[list[int], dict[int, list[str]]]:
        """The rest of the file: the rows' numbers, and these columns."""
        require_within_limit((self.line_count - HEAD_LINES) * len(indices))
        numbers: list[int] = []
        columns: dict[int, list[str]] = {j: [] for j in indices}
        while batch := list(islice(self.rows, 1000)):
            for row in batch:
                self.require_shape(row)
            numbers += [number for number, _ in batch]
            for j, column in columns.items():
                column += [cells[j] for _, cells in batch]
            self.last_row = batch[-1][1]
        if not numbers:
            raise InputError("the file has a header, but no rows")
        return numbers, columns
