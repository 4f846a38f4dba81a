"""Whether a column holds numbers or categories. Where that is in doubt, it is an error."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ..errors import InputError
from .cells import Notation, place
from .table import folded, suggestion

MONTH = (
    "(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    "|oct(ober)?|nov(ember)?|dec(ember)?)"
)
DATE = (
    r"\d{1,4}([-/.] ?)\d\d?\1\d{1,4}(?![\d.]).*|\d{4}-\d\d|\d\d?:\d\d.*"
    rf"|([a-z]+,? )?(\d+\W*)?{MONTH}\W*\d.*|\d\d?\W*{MONTH}"
)
PACKED_DATE = r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d"
# Digits with a currency, unit or separator. Not 1st, 18-24 or B12, which are levels.
CURRENCY = r"[a-z]{1,2}\$|usd|eur|gbp|chf|jpy|cny|inr|cad|aud|sek|nok|dkk|pln|rs|kr"
DRESSED = rf"({CURRENCY})?\W*\d[\d.,'’\s]*(?!(st|nd|rd|th)\b)([^\d\u2013-][^\u2013-]*)?"
IDENTIFIER = (
    r"(?i:(.*[\W_])?(id|uuid|key|identifier)|index|row.?(names?|num\w*)?|no\.?|#|column \d+"
    r"|unnamed.*)|.*[a-z](Id|ID)"
)


class Column:
    """`numbers` has a float or None for each cell. The other cells are `absent`, or `words`."""

    def __init__(self, name: str, cells: list[str], rows: Sequence[int], notation: Notation):
        self.name, self.cells, self.rows, self.notation = name, cells, rows, notation
        self.numbers = list(map(notation.number, cells))
        marks = {None, *notation.sentinels}
        others = {c: n for c, n in zip(cells, self.numbers) if n in marks}
        self.words = [
            c for c, n in others.items() if n is None and folded(c) not in notation.missing
        ]
        self.absent = set(others).difference(self.words)

    def present_numbers(self) -> Iterator[tuple[str, float]]:
        pairs = zip(self.cells, self.numbers)
        return ((cell, n) for cell, n in pairs if n is not None and cell not in self.absent)

    def at(self, cell: str) -> str:
        return place(self.rows[self.cells.index(cell)], self.name, cell)

    def drop_doubtful_words(self) -> None:
        """Take words such as None as missing, where they cannot be levels."""
        self.absent.update(c for c in self.words if folded(c) in self.notation.missing_number)
        self.words = [cell for cell in self.words if cell not in self.absent]

    def require_numbers(self, more: str = "") -> None:
        self.drop_doubtful_words()
        if self.words:
            row = self.rows[self.cells.index(self.words[0])]
            raise self.notation.not_a_number(row, self.name, self.words[0], more)

    def is_numeric(self, chosen: bool) -> bool:
        """`chosen` says that the user named it, so that it is not in the model by oversight."""

        def refuse(cell: str, kind: str, remedy: str) -> InputError:
            return InputError(
                f"{self.at(cell)} looks like {kind}. Leave it out with --exclude, or {remedy}."
            )

        first = next(self.present_numbers(), None)
        if first and not self.words and not chosen:
            if all(re.fullmatch(PACKED_DATE, cell) for cell, _ in self.present_numbers()):
                raise refuse(first[0], "a date", "name it in --features")
            if all(number.is_integer() for _, number in self.present_numbers()):
                values = {number for _, number in self.present_numbers()}
                running = max(values) - min(values) + 1 == len(values) == len(self.cells) > 50
                if running or re.fullmatch(IDENTIFIER, self.name):
                    raise refuse(
                        first[0], "an identifier", "name it in --features or --categorical"
                    )
        dates = [cell for cell in self.words if re.fullmatch(DATE, cell, re.I)]
        if not first and 2 * len(dates) > len(self.words):
            raise refuse(dates[0], "a date or time", "turn it into a number, or use --categorical")
        dressed = [cell for cell in self.words if re.fullmatch(DRESSED, cell, re.I)]
        if first or 2 * len(dressed) > len(self.words):
            self.require_numbers(", or --categorical if the column is a category")
            return True
        if len(self.words) > max(9, len(self.cells) // 2):
            raise refuse(self.words[0], "an identifier or free text", "use --categorical")
        return False

    def spellings(self, cells: Iterable[str], ignore_case: bool) -> dict[str, str]:
        """The level for each of these cells: the commonest of its spellings."""
        levels: dict[str, str] = {}
        chosen: dict[str, str] = {}
        for cell, _ in sorted(Counter(cells).items(), key=lambda item: (-item[1], item[0])):
            level = self.notation.level(cell)
            levels[cell] = chosen.setdefault(folded(level), level)
            if "\n" in cell or "\r" in cell:
                raise InputError(f"{self.at(cell)} runs over several lines. Is a quote misplaced?")
            if levels[cell] != level and not ignore_case:
                raise InputError(
                    f"{self.at(cell)} differs from {levels[cell]!r} only in case. "
                    "Use --ignore-case if they are the same, or rename one."
                )
        return levels

    def in_order(self, levels: Iterable[str]) -> list[str]:
        """By value if they are all numbers, and otherwise alphabetically."""
        distinct = set(levels)
        try:
            return sorted(distinct, key=lambda level: (float(level), level))
        except ValueError:
            return sorted(distinct, key=folded)

    def find(self, wanted: str, levels: Sequence[str], option: str) -> str:
        for level in levels:
            if folded(level) in (folded(wanted), self.notation.level(wanted)):
                return level
        raise InputError(
            f"{option}: {self.name!r} has no value {wanted!r}. {suggestion(wanted, levels)}"
        )
