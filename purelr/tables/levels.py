"""A category's levels, from the words in the rows that are used."""

from ..data.cells import Notation, folded, in_order, meaning
from ..data.features import Feature
from ..data.tables import suggestion
from ..errors import InputError, Option
from ..runtime.hints import Any, Sequence
from .doubts import Doubt
from .survey import FIRST_WORD, Column


def read_levels(
    column: Column, counts: dict[int, int], baseline: Any, notation: Notation, doubts: list[Doubt]
) -> tuple[Feature, list[int]]:
    """The feature, and the place among its levels for each of the column's codes.

    `counts` has the rows of each code. Where spellings differ, the commonest names the level.
    """
    words = {code: column.words[code - FIRST_WORD] for code in counts}
    is_declared_text = column.declared is not None and any(
        isinstance(w, str) for w in words.values()
    )
    by_value = not is_declared_text and all(
        notation.number(word) is not None for word in words.values()
    )
    level_of: dict[int, str] = {}
    commonest: dict[str, str] = {}
    in_doubt = False
    for code in sorted(counts, key=lambda code: (-counts[code], str(words[code]))):
        level = notation.level(words[code], by_value)
        level_of[code] = (
            level
            if column.declared and not notation.ignore_case
            else commonest.setdefault(folded(level), level)
        )
        if in_doubt:
            continue
        if "\n" in str(words[code]).strip() or "\r" in str(words[code]).strip():
            cause, in_doubt = f"{column.at(code)} runs over several lines", True
            doubts.append(
                Doubt(cause, "Is a quote misplaced?", column.name, column.row_of(code), None)
            )
        elif level_of[code] != level and not notation.ignore_case:
            cause = f"{column.at(code)} differs from {repr(level_of[code])} only in case"
            setting, in_doubt = Option("ignore_case", True), True
            remedy: "list[str | Option]" = [
                "Use ",
                setting,
                " if they are the same, or rename one.",
            ]
            doubts.append(Doubt(cause, remedy, column.name, column.row_of(code), setting))

    declared = [notation.level(level, by_value) for level in column.declared or ()]
    levels = in_order(set(level_of.values()))
    levels.sort(key=lambda level: declared.index(level) if level in declared else len(declared))
    if baseline is not None:
        first = _find_level(baseline, levels, column.name)
        levels = [first] + [level for level in levels if level != first]
    feature = Feature(column.name, levels)
    feature.by_value = by_value
    places = {level: place for place, level in enumerate(levels)}
    codes = range(FIRST_WORD + len(column.words))
    return feature, [places[level_of[code]] if code in level_of else 0 for code in codes]


def _find_level(wanted: Any, levels: Sequence[str], column: str) -> str:
    matching = [level for level in levels if level == str(wanted)]
    matching += [level for level in levels if meaning(level) == meaning(wanted)]
    if not matching:
        cause: "list[str | Option]" = [
            Option("baseline"),
            f": {repr(column)} has no value {repr(wanted)}",
        ]
        raise InputError(cause, suggestion(str(wanted), levels), [column])
    return matching[0]
