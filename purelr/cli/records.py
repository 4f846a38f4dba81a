"""Lines of delimited text, as rows of cells. Rows are numbered by the line on which they start."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from ..errors import InputError

END = "\ufdd0"  # Not a character. It follows the last line, where only an open quote can catch it.
SPACES = " "  # As a delimiter, this stands for any run of spaces and tabs.


def batches(
    lines: Iterable[str], delimiter: str, size: int, first_number: int = 1
) -> Iterator[tuple[Sequence[int], list[list[str]]]]:
    """Up to `size` rows at a time, with their numbers. A cell may still end in spaces."""
    if delimiter == SPACES:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(chain(lines, [END]), delimiter=delimiter, skipinitialspace=True)
    while True:
        rows: list[list[str]] = []
        first, is_broken = first_number + reader.line_num, False
        try:
            rows.extend(islice(reader, size))
        except csv.Error:
            is_broken = True
        numbers: Sequence[int] = range(first, first + len(rows))
        if is_broken or first_number + reader.line_num != first + len(rows):
            numbers = _numbered(rows, first, delimiter, is_broken)
        if rows[-1:] in ([], [[END]]):
            if len(rows) > 1:
                yield numbers[:-1], rows[:-1]
            return
        yield numbers, rows


def _numbered(rows: list[list[str]], number: int, delimiter: str, is_broken: bool) -> list[int]:
    """Where some quoted cell runs over several lines."""
    numbers = []
    for cells in rows:
        breaks = len(re.findall("\r\n|\r|\n", "\0".join(cells)))
        is_open = cells != [END] and "".join(cells).endswith(END)
        if is_open or (breaks and _swallows_rows(cells, breaks, delimiter)):
            break
        numbers.append(number)
        number += 1 + breaks
    if is_broken or len(numbers) < len(rows):
        raise InputError(
            f"row {number} has a quote that runs on into the rows below, or a vast cell",
            "Close the quote, or remove it.",
        )
    return numbers


def _swallows_rows(cells: list[str], breaks: int, delimiter: str) -> bool:
    """Whether a cell of several lines holds a row's worth of delimiters for each line."""
    inside = sum(cell.count(delimiter) for cell in cells if "\n" in cell or "\r" in cell)
    worth = breaks * (len(cells) - 1)
    return 0 < worth == inside or (breaks > 2 and 0 < 0.8 * worth <= inside)


def filled(cells: Sequence[str]) -> list[str]:
    """Without spaces around the cells, or empty cells at the end."""
    stripped = list(map(str.strip, cells))
    return stripped[: max((j + 1 for j, cell in enumerate(stripped) if cell), default=0)]
