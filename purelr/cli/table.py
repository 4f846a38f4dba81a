"""A delimited text file, as a header and a stream of rows. Rows are numbered by their line."""

import argparse
import csv
import io
import os
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice

from ..errors import InputError
from ..features import listed
from .output import note

Row = tuple[int, list[str]]
HEAD_LINES = 100  # The header must be among these.
MAX_LINE = 4_000_000
MAX_CELLS = 20_000_000
END = "\ufdd0"  # Not a character. It follows the last line, where only an open quote can catch it.


def folded(text: str) -> str:
    """The form in which names match: no case, and one spelling of each accent."""
    return unicodedata.normalize("NFC", text).casefold()


def suggestion(name: str, known: Sequence[str]) -> str:
    from difflib import get_close_matches  # Slow to import, and only an error needs it.

    spellings = {folded(text): text for text in known}
    close = get_close_matches(folded(name), spellings, n=1)
    return f"Did you mean {spellings[close[0]]!r}?" if close else f"There are: {listed(known)}."


@contextmanager
def open_table(args: argparse.Namespace, wanted: Sequence[str]) -> Iterator["Table"]:
    """`wanted` names columns that the header should have, which is how it is found."""
    with open(
        sys.stdin.fileno() if args.file == "-" else args.file, "rb", closefd=args.file != "-"
    ) as file:
        if file.peek(4)[:4] in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
            raise InputError(f"{args.file} is a spreadsheet's binary file: save it as CSV (UTF-8)")
        try:
            text = io.TextIOWrapper(file, args.encoding, "surrogateescape", newline="")
        except LookupError:
            raise InputError(f"--encoding {args.encoding} is not a known text encoding") from None
        yield Table(_lines(text), wanted, "\t" if args.delimiter == "tab" else args.delimiter)


def _lines(text: io.TextIOWrapper) -> Iterator[str]:
    number = 1
    try:
        while line := text.readline(MAX_LINE):
            if len(line) == MAX_LINE:
                raise InputError(
                    f"row {number} is longer than the limit of {MAX_LINE:,} characters"
                )
            if "\0" in line:
                raise UnicodeError
            line.encode()  # Fails on a byte that did not decode.
            yield line.removeprefix("\ufeff")
            number += 1
    except UnicodeError:
        raise InputError(
            f"row {number} is not {text.encoding} text: name the file's encoding, "
            "as in --encoding cp1252 or --encoding utf-16"
        ) from None


def _records(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """The rows that have something in them, without spaces around their cells."""
    reader, number = csv.reader(chain(lines, [END]), delimiter=delimiter, skipinitialspace=True), 1
    try:
        for cells in reader:
            if cells == [END]:
                return
            if cells and cells[-1].endswith(END):
                raise csv.Error
            if any(cells := list(map(str.strip, cells))):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        raise InputError(f"row {number} has a quote that is never closed, or a vast cell") from None


def _filled(cells: list[str]) -> list[str]:
    """Without the empty cells at the end."""
    return cells[: max(j for j, cell in enumerate(cells) if cell) + 1]


def _find_header(head: list[str], wanted: Sequence[str], delimiters: str) -> tuple[str, int]:
    """The delimiter and line of the first, widest row among those with most wanted names."""
    names, candidates = set(map(folded, wanted)), []
    for rank, delimiter in enumerate(delimiters):
        try:
            for number, cells in _records(head, delimiter):
                hits = len(names.intersection(map(folded, cells)))
                candidates.append((-hits, -len(_filled(cells)), number, rank))
        except InputError:  # The head may end inside a quoted cell.
            pass
    *_, number, rank = min(candidates, default=(1, 0))
    return delimiters[rank], number


class Table:
    def __init__(self, lines: Iterator[str], wanted: Sequence[str], delimiter: "str | None"):
        head = list(islice(lines, HEAD_LINES))
        self.delimiter, start = _find_header(head, wanted, delimiter or "\t;,|")
        self.rows = _records(chain(head, lines), self.delimiter)
        for number, cells in self.rows:
            if number >= start:
                break
            if len(_filled(cells)) > 2:
                note(f"row {number} is above the header, so it is not read")
        else:
            raise InputError("the file is empty")
        self.header_row, self.header = number, _filled(cells)
        self.names = [
            unicodedata.normalize("NFC", cell) or f"column {j}"
            for j, cell in enumerate(self.header, 1)
        ]
        first: dict[str, int] = {}
        for j, name in enumerate(self.names):
            if first.setdefault(name, j) != j:
                raise InputError(
                    f"row {self.header_row}: columns {first[name] + 1} and {j + 1} "
                    f"are both named {name!r}. Rename one."
                )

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
        if len(cells) < width or any(cells[width:]):
            raise InputError(
                f"row {number} has {len(cells)} cells, but the header has {width}. "
                f"Mend the row, quote any cell that holds {self.delimiter!r}, or set --delimiter."
            )
        if cells[:width] == self.header:
            raise InputError(f"row {number} repeats the header. Delete it.")

    def read_columns(self, indices: Sequence[int]) -> tuple[list[int], dict[int, list[str]]]:
        """The rest of the file: the rows' numbers, and these columns."""
        numbers: list[int] = []
        columns: dict[int, list[str]] = {j: [] for j in indices}
        while batch := list(islice(self.rows, 1000)):
            for row in batch:
                self.require_shape(row)
            numbers += [number for number, _ in batch]
            require_within_limit(len(numbers) * len(columns))
            for j, column in columns.items():
                column += [cells[j] for _, cells in batch]
        if not numbers:
            raise InputError("the file has a header, but no rows")
        return numbers, columns


def require_within_limit(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(
            f"the table has more than the limit of {MAX_CELLS:,} cells (rows times terms). "
            "Use fewer rows, or fewer columns with --features."
        )


def require_few_lines(path: str, width: int) -> None:
    """Count a file's lines quickly, so that a vast one is refused before it is held in memory."""
    if os.path.isfile(path):
        with open(path, "rb") as file:
            lines = -HEAD_LINES
            while chunk := file.read(1 << 20):
                lines += chunk.count(b"\n") or chunk.count(b"\r")
                require_within_limit(lines * width)
