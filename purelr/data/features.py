"""A column that a model reads: a number, or a category with its levels."""

from ..errors import InputError, Option, Wording, listed
from ..runtime.hints import Any, Iterable, Sequence
from .cells import BOOLEANS, PLAIN, Notation, folded, meaning, missing_value, place
from .values import iterate, read_text


class Feature:
    """A numeric column; or, given `levels`, a category, whose first level is its baseline.

    Where every level is a number, cells match them by value, so that 2, 2.0 and "02" are one.

    >>> Feature("colour", ["red", "green", "blue"]).columns
    ['colour[green]', 'colour[blue]']
    """

    def __init__(self, name: str, levels: "Iterable[object] | None" = None):
        self.name = read_text(name, "name")
        self.levels = None if levels is None else [str(v) for v in iterate(levels, "levels")]
        if self.levels is None:
            self.columns = [name]
        elif len(set(self.levels)) == len(self.levels) > 0:
            self.columns = [f"{name}[{level}]" for level in self.levels[1:]]
        else:
            raise InputError(f"the levels of {name} must be distinct, and at least one")
        self.by_value = all(PLAIN.number(level) is not None for level in self.levels or ())
        self._codes = {level: code for code, level in enumerate(self.levels or ())}
        self._spellings: dict[str, int] = {}

    def __repr__(self) -> str:
        levels = "" if self.levels is None else f", {repr(self.levels)}"
        return f"Feature({repr(self.name)}{levels})"

    def read(
        self, cells: Sequence[Any], rows: Sequence[int], notation: Notation
    ) -> tuple[Sequence[Any], dict[int, InputError]]:
        """Each cell's number or code; and, by place among the cells, why any has none."""
        if self.levels is None:
            numbers = notation.numbers(cells)
            if numbers is not None:
                return numbers, {}
        known: dict[str, Any] = dict(self._codes)
        values, faults = [], {}
        for i, cell in enumerate(cells):
            is_text = isinstance(cell, str)
            if is_text and cell in known:
                values.append(known[cell])
                continue
            try:
                read = self._number if self.levels is None else self._code
                values.append(read(cell, rows[i], notation))
            except InputError as error:
                faults[i] = error
                values.append(1.0 if self.levels is None else 0)  # Never used.
            else:
                if is_text:
                    known[cell] = values[-1]
        return values, faults

    def _number(self, cell: Any, row: int, notation: Notation) -> float:
        value = notation.number(cell)
        if value is None and isinstance(cell, str):
            value = BOOLEANS.get(folded(cell))
        if value is None or value in notation.sentinels:
            raise notation.bad_number(row, self.name, cell)
        return value

    def _code(self, cell: Any, row: int, notation: Notation) -> int:
        assert self.levels is not None
        if not isinstance(cell, str) and notation.is_missing(cell, among_numbers=False):
            raise missing_value(row, self.name)
        spelled = notation.level(cell, self.by_value)
        code = self._codes.get(spelled, self._other_spellings().get(spelled))
        if code is None and self._is_yes_or_no():
            code = self._other_spellings().get(str(meaning(cell)))
        if code is not None:
            return code
        if notation.is_missing(cell, among_numbers=True):
            raise missing_value(row, self.name)
        for code, level in enumerate(self.levels):
            if folded(level) == folded(spelled):
                if notation.ignore_case:
                    return code
                cause = f"{place(row, self.name, cell)} differs from {repr(level)} only in case"
                remedy: Wording = ["Use ", Option("ignore_case", True), " if they are the same."]
                raise InputError(cause, remedy, [self.name], row)
        cause = (
            f"{place(row, self.name, cell)} is not one of the model's levels: {listed(self.levels)}"
        )
        raise InputError(cause, "", [self.name], row)

    def _is_yes_or_no(self) -> bool:
        """Then True, "TRUE" and 1 are all the same level."""
        return all(meaning(level) in (0, 1) for level in self._codes)

    def _other_spellings(self) -> dict[str, int]:
        if not self._spellings:
            for code, level in enumerate(self.levels or ()):
                self._spellings.setdefault(PLAIN.level(level, self.by_value), code)
                if self._is_yes_or_no():
                    self._spellings.setdefault(str(meaning(level)), code)
        return self._spellings


def read_features(names: Any) -> list[Feature]:
    """From names and `Feature`s, even those of another copy of purelr."""
    features = []
    for name in iterate(names, "names"):
        is_feature = hasattr(name, "name") and hasattr(name, "levels")
        features.append(Feature(name.name, name.levels) if is_feature else Feature(str(name)))
    return features
