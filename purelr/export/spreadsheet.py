"""A scorer that is one formula, for row 2 of a sheet that has its names in row 1."""

from collections.abc import Sequence

from ..errors import InputError
from .arithmetic import Spelling
from .description import Description, Field

LONGEST_FORMULA, LONGEST_TEXT = 8192, 255  # Excel's limits.


class _Sheet(Spelling):
    """A formula has no variables, so each use of a field reads it again."""

    def __init__(self, description: Description):
        self.description = description

    def number(self, value: float) -> str:
        return repr(float(value)).upper()

    def lookup(self, effects: Sequence[float], index: str) -> str:
        return f"INDEX({{{','.join(map(self.number, effects))}}},1,1+{index})"

    def power(self, x: str, exponent: int) -> str:
        return f"POWER({x},{exponent})"

    def function(self, name: str, x: str) -> str:
        return f"{'LN' if name == 'log' else 'SQRT'}({x})"

    def field(self, j: int) -> str:
        field, sentinels = self.description.fields[j], self.description.sentinels
        cell = f"OFFSET($A2,0,{_place('$A$1:$ZZ$1', _text(field.name))}-1)"
        number = f"AVERAGE({cell})"  # Unlike the cell itself, this fails if it is empty or text.
        if field.is_number and sentinels:
            marks = ",".join(map(self.number, sentinels))
            return f"IF(ISNUMBER(MATCH({number},{{{marks}}},0)),NA(),{number})"
        if field.is_number:
            return number
        if not field.takes_true_and_false:
            return f"(MATCH({number},{{{','.join(map(self.number, field.codes))}}},0)-1)"
        return self._level(field, f"TRIM({cell})")

    def _level(self, field: Field, text: str) -> str:
        places = field.texts
        if field.codes:  # A sheet may hold them as numbers, as booleans or as text.
            words = {0.0: ("0", "false"), 1.0: ("1", "true")}
            places = {word: k for code, k in field.codes.items() for word in words[code]}
        if field.codes or self.description.ignore_case:
            text = f"LOWER({text})"
        found = _place(f"{{{','.join(map(_text, places))}}}", text)
        if list(places.values()) == list(range(len(places))):
            return f"({found}-1)"
        return f"INDEX({{{','.join(map(str, places.values()))}}},1,{found})"


def as_formula(description: Description) -> str:
    z = "+".join(map(_Sheet(description).addend, description.addends))
    formula = f"=IFERROR(1/(1+EXP(MIN(709,-({z})))),NA())"
    if len(formula) > LONGEST_FORMULA:
        raise InputError(
            f"the formula would have {len(formula)} characters, and the limit is {LONGEST_FORMULA}",
            "Use fewer features, or add the probabilities to the file with the predict command.",
        )
    return formula + "\n"


def _place(texts: str, wanted: str) -> str:
    """Counted from 1. MATCH alone would ignore letter case, and take * and ? for wildcards."""
    return f"SUMPRODUCT(MATCH(1,1*EXACT({texts},{wanted}),0))"


def _text(text: str) -> str:
    if len(text) > LONGEST_TEXT or not text.replace("\xa0", " ").isprintable():
        cause = f"{text[:40]!r} has a control character, or more than {LONGEST_TEXT} characters"
        raise InputError(cause, "A formula cannot hold it, so rename it.")
    return '"' + text.replace('"', '""') + '"'
