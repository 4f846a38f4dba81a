"""Whether a column holds numbers or categories. Where that is in doubt, the user must say."""

from ..data.cells import place
from ..data.values import is_date
from ..errors import InputError, Option, Wording
from ..runtime.hints import Any, Sequence
from .survey import FEW_NUMBERS, MOST_WORDS, Column

MONTH = (
    "(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    "|oct(ober)?|nov(ember)?|dec(ember)?)"
)
DATE = (
    r"\d{1,4}([-/.] ?)\d\d?\1\d{1,4}(?![\d.]).*|\d{4}-\d\d|\d\d?:\d\d.*"
    + r"|([a-z]+,? )?(\d+\W*)?MONTH\W*\d.*|\d\d?\W*MONTH".replace("MONTH", MONTH)
)
# Digits with a currency, unit or separator. Not 1st, 18-24 or B12, which are levels.
CURRENCY = r"[a-z]{1,2}\$|usd|eur|gbp|chf|jpy|cny|inr|cad|aud|sek|nok|dkk|pln|rs|kr"
DRESSED = "(" + CURRENCY + r")?\W*\d[\d.,'’\s]*(?!(st|nd|rd|th)\b)([^\d\u2013-][^\u2013-]*)?"
IDENTIFIER = (
    r"(?i:(.*[\W_])?(id|uuid|key|identifier)|index|row.?(names?|num\w*)?|no\.?|#|column \d+"
    r"|unnamed.*|)|.*[a-z](Id|ID)"
)
LONGEST_PATTERN = 100  # No date or amount is longer, and matching a vast cell would be slow.


class Doubt:
    """Something that the user must decide, and the `setting` that would most likely settle it."""

    def __init__(
        self, cause: str, remedy: Wording, column: str, row: "int | None", setting: "Option | None"
    ):
        self.cause, self.remedy, self.column, self.row = cause, remedy, column, row
        self.setting = setting


def all_at_once(doubts: Sequence[Doubt]) -> InputError:
    """One line for each doubt, and a last line with the options that settle them."""
    columns = list(dict.fromkeys([doubt.column for doubt in doubts if doubt.column]))
    if len(doubts) == 1:
        return InputError(doubts[0].cause, doubts[0].remedy, columns, doubts[0].row)
    lines: "list[str | Option]" = [f"{len(doubts)} things need a decision:"]
    merged: dict[str, Any] = {}
    for doubt in doubts:
        lines += [f"\n- {doubt.cause}. "] + (
            [doubt.remedy] if isinstance(doubt.remedy, str) else list(doubt.remedy)
        )
        if doubt.setting is not None:
            name, value = doubt.setting.name, doubt.setting.value
            is_list = isinstance(value, list)
            merged[name] = list(dict.fromkeys(merged.get(name, []) + value)) if is_list else value
    if not merged:
        return InputError(lines, "", columns, doubts[0].row)
    every = all(doubt.setting is not None for doubt in doubts)
    lines += ["\nThese options would settle " + ("them all" if every else "the rest")]
    remedy: "list[str | Option]" = ["Add:"]
    for name, value in merged.items():
        remedy += [" ", Option(name, value)]
    return InputError(lines, remedy, columns, doubts[0].row)


def _matches(pattern: str, word: Any, any_case: bool = True) -> bool:
    import re  # Slow to import, and not on every runtime.

    text = str(word).strip()
    return len(text) <= LONGEST_PATTERN and bool(
        re.fullmatch(pattern, text, re.I if any_case else 0)
    )


def _has_digit(word: Any) -> bool:
    return any(character.isdigit() for character in str(word))


def _leave_out(column: Column, row: int, cell: Any, kind: str, other: Wording) -> Doubt:
    setting = Option("exclude", [column.name])
    remedy: "list[str | Option]" = ["Leave it out with ", setting, ", or "]
    remedy += list(other) + ["."]
    return Doubt(
        f"{place(row, column.name, cell)} looks like {kind}", remedy, column.name, row, setting
    )


def is_identifier(column: Column) -> bool:
    """Whole numbers that count the rows or have such a name; or words that seldom repeat."""
    words = column.present_words()
    if column.first_number is None:
        return len(words) >= MOST_WORDS or len(words) > max(9, column.cell_count // 2)
    if words or not column.are_whole:
        return False
    count, ends = column.cell_count, column.lowest + column.highest
    counts_rows = column.highest - column.lowest + 1 == column.number_count == count > 50
    return (counts_rows and column.total == count * ends / 2) or _matches(
        IDENTIFIER, column.name, False
    )


def decide_kind(column: Column, was_chosen: bool) -> "Doubt | None":
    """Set `is_category`. A column that `was_chosen` by name is not in the model by oversight."""
    words, categorical = column.present_words(), Option("categorical")
    dates = [(code, w) for code, w in words if is_date(w) or (_has_digit(w) and _matches(DATE, w))]
    if column.first_number is None and 2 * len(dates) > len(words):
        code, word = dates[0]
        other: Wording = ["turn it into a number, or use ", categorical]
        return _leave_out(column, column.row_of(code), word, "a date or time", other)

    dressed = [word for _, word in words if _has_digit(word) and _matches(DRESSED, word)]
    if column.first_number is None and 2 * len(dressed) <= len(words):
        column.is_category = True
        if not is_identifier(column):
            return None
        code, word = words[0]
        return _leave_out(
            column, column.row_of(code), word, "an identifier or free text", ["use ", categorical]
        )

    doubt = require_numbers(column, may_be_category=True)
    if doubt or was_chosen or column.first_number is None:
        return doubt
    row, cell = column.first_number
    if column.are_whole and all(
        map(_is_packed_date, column.some_numbers | {column.lowest, column.highest})
    ):
        return _leave_out(column, row, cell, "a date", ["name it in ", Option("features")])
    if is_identifier(column):
        other = ["name it in ", Option("features"), " or ", categorical]
        return _leave_out(column, row, cell, "an identifier", other)
    return None


def _is_packed_date(value: float) -> bool:
    """Such as 20071130."""
    return 19000000 < value < 21000000 and 1 <= value // 100 % 100 <= 12 and 1 <= value % 100 <= 31


def require_numbers(column: Column, may_be_category: bool = False) -> "Doubt | None":
    column.drop_doubtful_words()
    words = column.present_words()
    if not words:
        return None
    code, word = words[0]
    if is_date(word):
        error = column.notation.bad_number(column.row_of(code), column.name, word)
        return Doubt(error.cause, error.remedy, column.name, error.row, None)
    is_mostly_numbers = 4 * column.number_count > 3 * column.cell_count
    may_be_codes = may_be_category and len(column.some_numbers) <= FEW_NUMBERS
    are_marks = len(words) <= 3 and not any(_has_digit(word) for _, word in words)
    are_marks = are_marks and column.number_count > 0 and (is_mostly_numbers or not may_be_codes)
    as_missing = Option("missing", [str(w).strip() for _, w in words] if are_marks else None)
    as_category = Option("categorical", [column.name])
    remedy: "list[str | Option]" = [
        "Remove any unit or thousands separator, set ",
        Option("decimal"),
    ]
    remedy += [", or use ", as_missing, " if it marks a missing value"]
    setting = as_missing if are_marks else None
    if may_be_category:
        remedy += [", or ", as_category, " if the column is a category"]
        has_few_values = may_be_codes and len(words) <= 5 * FEW_NUMBERS
        setting = setting or (as_category if has_few_values else Option("exclude", [column.name]))
    cause = f"{column.at(code)} is not a plain number"
    return Doubt(cause, remedy + ["."], column.name, column.row_of(code), setting)
