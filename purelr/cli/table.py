"""A delimited text file, as a table."""

import argparse
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from ..data.tables import Table
from ..errors import InputError, counted
from ..runtime.hints import Any
from ..runtime.portable import BLOCK_ROWS, tidied
from .layout import HEAD_LINES, Layout
from .records import SPACES, batches, filled
from .source import Source

Batch = tuple[Sequence[int], list[list[str]], dict[int, InputError]]


class FileTable(Table):
    """It can be read once. `header` has the names as the file spells them."""

    def __init__(self, source: Source, args: argparse.Namespace, wanted: Sequence[str]):
        lines = source.lines()
        head = list(islice(lines, HEAD_LINES))
        chosen = {"tab": "\t", "space": SPACES}.get(args.delimiter, args.delimiter)
        layout = Layout(head, wanted, chosen, args.header)
        self.delimiter, self.header_row = layout.delimiter, layout.first_row
        self.notes = [
            f"row {number} is above the table, so it is not read"
            for number, cells in layout.above
            if len(filled(cells)) > 2 and self.delimiter != SPACES
        ]
        first = layout.rows[0][1]
        self.has_header, self.empty_rows, self._waiting = args.header is not False, 0, 0
        if self.has_header:
            self._repeated_header: "list[str] | None" = first
            first = [""] + first if layout.has_row_names else first
            self.header = filled(first)
        else:
            self._repeated_header = None
            width = max(len(filled(cells)[: len(first)]) for _, cells in layout.rows)
            self.header = [f"V{j}" for j in range(1, width + 1)]
        self._padded_width = len(first)
        self.names = [tidied(cell) or f"column {j}" for j, cell in enumerate(self.header, 1)]
        self.unnamed = [
            name for name, cell in zip(self.names, self.header) if cell in ("", "Unnamed: 0")
        ]
        self._require_distinct_names()
        self._lines = chain(head[self.header_row - 1 :], lines)

    def _require_distinct_names(self) -> None:
        first: dict[str, int] = {}
        for j, name in enumerate(self.names):
            if first.setdefault(name, j) != j:
                both = f"columns {first[name] + 1} and {j + 1}"
                cause = f"row {self.header_row}: {both} are both named {name!r}"
                raise InputError(cause, "Rename one.", [name])

    def describe(self) -> str:
        return f"the header in row {self.header_row}" if self.has_header else "the table"

    def batches(self) -> Iterator[Batch]:
        """Rows that are not empty, with their numbers; and, by place, why any is misshapen."""
        for numbers, rows in batches(self._lines, self.delimiter, BLOCK_ROWS, self.header_row):
            if self.has_header and numbers[0] == self.header_row:
                numbers, rows = numbers[1:], rows[1:]
            is_regular = set(map(len, rows)) == {len(self.names)} and all(map(any, rows))
            if is_regular and self._repeated_header not in rows:
                self.empty_rows, self._waiting = self.empty_rows + self._waiting, 0
                yield numbers, rows, {}
            elif (batch := self._sifted(numbers, rows))[1]:
                yield batch

    def _sifted(self, numbers: Sequence[int], rows: list[list[str]]) -> Batch:
        """Also counts the empty rows that lie between others."""
        kept_numbers: list[int] = []
        kept, faults = [], {}
        for number, cells in zip(numbers, rows):
            if not "".join(cells).strip():
                self._waiting += 1
                continue
            self.empty_rows, self._waiting = self.empty_rows + self._waiting, 0
            if fault := self._fault(number, cells):
                faults[len(kept_numbers)] = fault
            kept_numbers.append(number)
            kept.append(cells + [""] * (len(self.names) - len(cells)))
        return kept_numbers, kept, faults

    def _fault(self, number: int, cells: list[str]) -> "InputError | None":
        width = len(self.names)
        if cells == self._repeated_header or (
            cells[0].strip() == self.header[0] and filled(cells) == self.header
        ):
            return InputError(f"row {number} repeats the header", "Delete it.", row=number)
        if len(cells) < width or (len(cells) > self._padded_width and filled(cells[width:])):
            return InputError(
                f"row {number} has {counted(len(cells), 'cell')}, "
                f"but {self.describe()} has {width}",
                f"Mend the row, quote any cell that holds {self.delimiter!r}, or set --delimiter.",
                row=number,
            )
        return None

    def chunks(self, places: Sequence[int]) -> Iterator[tuple[Sequence[int], list[Sequence[Any]]]]:
        for numbers, rows, faults in self.batches():
            if faults:
                raise faults[min(faults)]
            self.last_cells = rows[-1]
            yield numbers, columns_of(rows, places)
        if not self.last_cells:
            raise InputError("the file has a header, but no rows")


def columns_of(rows: list[list[str]], places: Sequence[int]) -> list[Sequence[Any]]:
    columns = list(islice(zip(*rows), max(places, default=0) + 1))
    return [columns[j] for j in places]
