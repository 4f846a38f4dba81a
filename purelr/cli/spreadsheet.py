"""Rows as delimited text, in which a spreadsheet takes every cell for text or a number."""

import re
from collections.abc import Sequence

FORMULA_STARTS = tuple("=+-@\t\n\r＝＋－＠")  # OWASP's list for CSV injection.
SIGNED_NUMBER = re.compile(r"[-+]?[\d.,]*\d\.?([eE][-+]?\d+|%)?")
# A spreadsheet may split at any of these, whichever the file uses.
SPECIAL = re.compile('[,;|\t"\n\r]')
NEEDS_A_LOOK = re.compile('[,;|\t"\n\r=+@＝＋－＠]|-(?!\\d+\\.?\\d*(e-?\\d+)?\0)')


def as_lines(rows: Sequence[Sequence[str]], delimiter: str) -> str:
    lines = []
    for cells in rows:
        if NEEDS_A_LOOK.search("\0".join(cells) + "\0"):
            cells = [_as_text(cell, delimiter) for cell in cells]
        lines.append(delimiter.join(cells) + "\n")
    return "".join(lines)


def _as_text(cell: str, delimiter: str) -> str:
    if SIGNED_NUMBER.fullmatch(cell):
        return f'"{cell}"' if delimiter in cell else cell
    cell = cell.replace("\r\n", "\n").replace("\r", "\n")
    if cell.startswith(FORMULA_STARTS):
        cell = "'" + cell
    return '"' + cell.replace('"', '""') + '"' if SPECIAL.search(cell) else cell
