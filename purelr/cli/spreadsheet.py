"""Rows as delimited text, in which a spreadsheet takes every cell for text or a number."""

import re
from collections.abc import Sequence

from ..model.layout import csv_text

SIGNED_NUMBER = re.compile(r"[-+]?[\d.,]*\d\.?([eE][-+]?\d+|%)?")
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
    return csv_text(cell)
