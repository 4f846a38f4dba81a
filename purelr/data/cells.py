"""What one cell means: a number, a missing value or a level. It may be text, or any other value."""

import math

from ..errors import InputError, Option
from ..runtime.floats import DOUBLE, LARGE
from ..runtime.hints import Any, Iterable, Sequence, Vector
from ..runtime.portable import NOT_A_NUMBER, casefold, tidied
from .values import (
    DATE_REMEDY,
    float_or_nan,
    is_boolean,
    is_date,
    iterate,
    plain_numbers,
    read_flag,
    shown,
)

# The marks of R, pandas, SQL, SAS, Stata and spreadsheets. See also `Notation.is_missing`.
MISSING = set(
    [
        "na",
        "n/a",
        "n.a.",
        "nan",
        "-nan",
        "null",
        "(null)",
        "<null>",
        "<na>",
        "\\n",
        "?",
        ".",
        "._",
        "#n/a",
        "#na",
        "#nv",
        "#n/d",
        "#n/b",
    ]
)
MISSING |= {"", "#n/a n/a", "1.#qnan", "-1.#qnan", "1.#ind", "-1.#ind", "#getting_data"}
MISSING |= {"." + letter for letter in "abcdefghijklmnopqrstuvwxyz"}
MISSING_NUMBER = {"none", "missing", "nil", "nat", "-", "--", "\u2013", "\u2014"}  # Or levels.
LONG_CODE = 1e15 if DOUBLE else 2**24  # From here, a float would lose a code's last digits.
BOOLEANS = {"false": 0.0, "true": 1.0}


def folded(text: str) -> str:
    """The form in which names and labels match."""
    return casefold(tidied(text))


def place(row: int, column: str, cell: Any) -> str:
    text = shown(cell.strip() if isinstance(cell, str) else cell)
    return f"row {row}, column {repr(column)}: {text}"


def number_text(value: float) -> str:
    """One spelling for each number."""
    return str(int(value)) if value == int(value) and abs(value) < 1e15 else repr(value)


def read_words(words: Any, what: str) -> list[str]:
    """Several names or marks, or just one."""
    single = isinstance(words, (str, int, float))
    return [str(word) for word in ([words] if single else iterate(words, what))]


class Notation:
    """How a table writes its cells. While `decimal` is "", either mark is a decimal one."""

    def __init__(
        self,
        missing: Iterable[object] = (),
        not_missing: Iterable[object] = (),
        decimal: str = ".",
        ignore_case: bool = False,
    ):
        if not (isinstance(decimal, str) and decimal in ("", ".", ",")):
            raise InputError(f"decimal must be '.' or ',', not {shown(decimal)}")
        self.missing = read_words(missing, "missing")
        self.not_missing = read_words(not_missing, "not_missing")
        self.ignore_case = read_flag(ignore_case, "ignore_case")
        self._kept = set(map(folded, self.not_missing))
        self._added = set(map(folded, self.missing))
        self.decimal = ""
        self.sentinels = {value for value in map(self.number, self.missing) if value is not None}
        self.decimal = decimal

    def with_decimal(self, decimal: str) -> "Notation":
        return Notation(self.missing, self.not_missing, decimal, self.ignore_case)

    def with_point(self, text: str) -> str:
        """The text as `float` reads it. What `float` would wrongly accept is spoiled."""
        text = text.replace("_", "!").replace("\u2212", "-")  # That is the typographic minus.
        if self.decimal == ",":
            text = text.replace(".", "!")
        return text if self.decimal == "." else text.replace(",", ".")

    def number(self, cell: Any) -> "float | None":
        try:
            value = float(self.with_point(cell)) if isinstance(cell, str) else float_or_nan(cell)
        except NOT_A_NUMBER:
            return None
        return value if abs(value) <= LARGE else None

    def numbers(self, cells: Sequence[Any]) -> "Vector | None":
        """All the cells at once, if each is a number and none marks a missing value."""
        if self.number(cells[0]) is None:
            return None
        if isinstance(cells[0], str):
            try:
                text = "\0".join(cells)
                plain = self.with_point(text)
                values = list(map(float, cells if plain == text else plain.split("\0")))
            except NOT_A_NUMBER:
                return None
            if len(values) != len(cells):
                return None
            cells = values
        numbers = plain_numbers(cells)
        return (
            None
            if numbers is None or (self.sentinels and self.sentinels & set(numbers))
            else numbers
        )

    def is_missing(self, cell: Any, among_numbers: bool) -> bool:
        """Words such as "None" count only among numbers, since elsewhere they can be levels."""
        if self.sentinels and not is_boolean(cell) and self.number(cell) in self.sentinels:
            return True
        if not isinstance(cell, str):
            if cell is None or type(cell).__name__ in ("NAType", "NaTType", "MaskedConstant"):
                return True
            return _is_nan(cell)
        word = folded(cell)
        if word in self._kept:
            return False
        is_spreadsheet_error = (word[:1] == "#" and word[-1] in "!?") or word.startswith("err:5")
        return (
            word in MISSING
            or word in self._added
            or is_spreadsheet_error
            or (among_numbers and word in MISSING_NUMBER)
        )

    def level(self, cell: Any, by_value: bool) -> str:
        """A cell as a level's name. `by_value`, the codes 1, 01 and 1.0 are one level."""
        if is_boolean(cell) or (isinstance(cell, str) and not by_value):
            return tidied(str(cell))
        value = self.number(cell)
        if value is None:
            return tidied(str(cell))
        if abs(value) >= LONG_CODE:
            try:
                return str(int(cell)) if DOUBLE or not isinstance(cell, float) else f"about {cell}"
            except ValueError:
                return number_text(value) if DOUBLE else tidied(cell)
        return number_text(value)

    def bad_number(self, row: int, column: str, cell: Any) -> InputError:
        if self.is_missing(cell, among_numbers=True):
            return missing_value(row, column)
        if is_date(cell):
            return InputError(
                f"{place(row, column, cell)} is a date or time", DATE_REMEDY, [column], row
            )
        return InputError(
            f"{place(row, column, cell)} is not a plain number",
            [
                "Remove any unit or thousands separator, set ",
                Option("decimal"),
                ", or use ",
                Option("missing"),
                " if it marks a missing value.",
            ],
            [column],
            row,
        )


def _is_nan(cell: Any) -> bool:
    try:
        return math.isnan(cell)
    except NOT_A_NUMBER:
        return False


class MissingValue(InputError):
    """A cell that holds no value, which a fit would drop and a prediction cannot do without."""


def missing_value(row: int, column: str) -> InputError:
    return MissingValue(
        f"row {row}, column {repr(column)}: the value is missing", "", [column], row
    )


def meaning(label: Any) -> "float | str":
    """What a label or level stands for, however it is spelled: 1, "1.0" and "TRUE" are one."""
    value = PLAIN.number(label)
    if value is not None:
        return value
    word = folded(str(label))
    return BOOLEANS.get(word, word)


def in_order(labels: Iterable[Any]) -> list[Any]:
    """By value if they are all numbers, and otherwise alphabetically, whatever the letter case."""
    keys = {label: meaning(label) for label in labels}
    if str in map(type, keys.values()):
        keys = {label: folded(str(label)) for label in keys}
    return sorted(keys, key=lambda label: (keys[label], str(label)))


PLAIN = Notation()
