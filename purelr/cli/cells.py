"""What the text of a cell means: a number, a missing value, or a level."""

import argparse
import math
import re
from collections.abc import Sequence

from ..errors import InputError
from .table import folded, tidied

MISSING = {"", "na", "n/a", "n.a.", "nan", "null", "<na>", "#n/a", "#na", "\\n", "?", "."}
MISSING_NUMBER = {"none", "missing", "nil", "-", "--", "\u2013", "\u2014"}  # These can be levels.
SIGN = r"[-+\u2212]?"
GROUPED = SIGN + r"[1-9]\d{0,2}[.,]\d{3}$"  # 1,234 and 1.234 can each be read two ways.


def place(row: int, column: str, cell: str) -> str:
    return f"row {row}, column {column!r}: {cell[:40]!r}"


class Notation:
    """How one file writes its cells."""

    def __init__(self, args: argparse.Namespace):
        kept = set(map(folded, args.not_missing))
        self.missing = (MISSING | set(map(folded, args.missing))) - kept
        self.missing_number = self.missing | (MISSING_NUMBER - kept)
        self.decimal: str = args.decimal or ""
        marks = [re.sub("[.,]", self.decimal or ".", mark) for mark in args.missing]
        self.sentinels = set(map(self.number, marks)) - {None}

    def settle_decimal(
        self, delimiter: str, rows: Sequence[int], columns: dict[str, list[str]]
    ) -> None:
        """Take the decimal mark from the numbers that can be read only one way."""
        if self.decimal:
            return
        votes, doubt = {".": 0, ",": 0}, ""
        for name, cells in columns.items():
            text = "\n".join(cells)
            for mark in (mark for mark in votes if mark in text):
                if re.search(rf"^(?!{GROUPED}){SIGN}\d*[{mark}]\d+([eE][-+]?\d+)?$", text, re.M):
                    votes[mark] += 1
                elif grouped := re.search(f"^{GROUPED}", text, re.M):
                    hundreds = re.search(rf"^{SIGN}\d{{3}}$", text, re.M)  # As in 851 beside 2.445.
                    if mark == "," or delimiter == ";" or hundreds:
                        doubt = doubt or place(
                            next(row for row, cell in zip(rows, cells) if grouped[0] in cell),
                            name,
                            grouped[0],
                        )
        if doubt and not any(votes.values()):
            raise InputError(
                f"{doubt} may have a thousands separator. If so, remove the separators; "
                "if it is a decimal mark, name it with --decimal."
            )
        self.decimal = "," if votes[","] > votes["."] else "."

    def number(self, cell: str) -> "float | None":
        try:
            value = float(cell.replace(".", "!").replace(",", ".") if self.decimal == "," else cell)
        except ValueError:
            return self.number(_plain(cell)) if "\u2212" in cell else None
        return value if math.isfinite(value) and "_" not in cell else None

    def not_a_number(self, row: int, column: str, cell: str, more: str = "") -> InputError:
        return InputError(
            f"{place(row, column, cell)} is not a plain number. Remove any unit or thousands "
            f"separator, set --decimal, or use --missing if it marks a missing value{more}."
        )

    def level(self, cell: str) -> str:
        """One spelling for each level, so that the codes 1, 01 and 1.0 are the same."""
        value = self.number(cell)
        if value is None:
            return tidied(cell)
        whole = value.is_integer() and abs(value) < 1e15
        return str(int(value)) if whole else _plain(cell).replace(",", ".")


def _plain(cell: str) -> str:
    return cell.replace("\u2212", "-")  # The typographic minus.
