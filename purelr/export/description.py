"""What every scorer computes: some fields are read, and z is a sum of addends made from them."""

import json
import math
from collections.abc import Iterator, Sequence
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple, Union

from .. import __version__
from ..data.cells import PLAIN, meaning
from ..data.design import INTERCEPT
from ..data.features import Feature
from ..data.terms import Term
from ..errors import InputError, Option
from ..model.centres import (
    MOST_MOVED,
    could_move,
    is_plain_number,
    roundings_in_input,
    roundings_in_sum,
)
from ..model.model import Model
from ..oracle.formats import BINARY32
from ..runtime.portable import tidied

TO_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)
USUAL_REACH = 4  # In spreads. A scorer for 32-bit floats should take any row within this.


class Field(NamedTuple):
    """A raw input. A category has the place of its level for each of its `texts`, or `codes`."""

    name: str
    texts: dict[str, int]
    codes: dict[float, int]
    levels: Sequence[str] = ()

    @property
    def takes_true_and_false(self) -> bool:
        """As 1 and 0. Among other codes, they would be unseen levels."""
        return set(self.codes) <= {0, 1}

    @property
    def is_number(self) -> bool:
        return not (self.texts or self.codes)


class Addend(NamedTuple):
    """effects[Σ stride·level] · (Π factors - centre). Fields go by their place.

    Rounding the inputs can add `slack` roundings to it, unless its `exact_field` is an integer.
    """

    name: str
    effects: list[float]
    strides: Sequence[tuple[int, int]] = ()  # A category, and its stride.
    factors: "Sequence[tuple[int, Union[str, int, None]]]" = ()  # A number, and its transform.
    centre: float = 0
    slack: float = 0
    exact_field: "int | None" = None


class Description:
    def __init__(self, model: Model):
        self.model, notation = model, model.design.notation
        self.decimal, self.ignore_case = notation.decimal, notation.ignore_case
        self.sentinels, self.missing = sorted(notation.sentinels), notation.missing
        self.fields = [_field(feature, self.ignore_case) for feature in model.features]
        self.roundings = roundings_in_sum(model.design)
        self.addends = [Addend(INTERCEPT, [model.centres.level(model.intercept, model.coef)])]
        self.addends += self._of_terms()
        self.offset_name = self._offset_name() if model.has_offset else None
        if self.offset_name is not None:
            self.addends.append(Addend(self.offset_name, [1.0], (), [(len(self.fields), None)]))
            self.fields.append(Field(self.offset_name, {}, {}))

    def _offset_name(self) -> str:
        name = self.model.metadata.get("offset")
        if isinstance(name, str):
            return name
        return "(offset)" if "offset" in (field.name for field in self.fields) else "offset"

    def _of_terms(self) -> Iterator[Addend]:
        places, first = {field.name: j for j, field in enumerate(self.fields)}, 0
        for term in (term for term in self.model.design.terms if term.columns):
            slopes = self.model.coef[first : first + len(term.columns)]
            centre, first = self.model.centres.values[first], first + len(slopes)
            yield _addend(term, slopes, centre, places)

    @property
    def title(self) -> str:
        """It is safe in any language's comment."""
        label = json.dumps(str(self.model.classes[1]))
        for mark in "*<?":
            label = label.replace(mark, f"\\u{ord(mark):04x}")
        return (
            f"The probability of {label}, by logistic regression. purelr {__version__} wrote this."
        )

    def require_float32_will_do(self) -> None:
        """For rows like those of the fit. The Python and C scorers also test each row."""
        for addend in self.addends:
            if not all(
                math.isfinite(BINARY32.rounded(v)) for v in [addend.centre, *addend.effects]
            ):
                raise _too_coarse(addend.name, "is out of the range of 32-bit floats", 0)
        total = sum(map(self._usual_roundings, self.addends))
        if len(self.addends) == 1 or not could_move(0.0, total, BINARY32.roundoff):
            return
        suspects = [addend for addend in self.addends[1:] if addend.factors] or self.addends[1:]
        worst = max(suspects, key=self._usual_roundings)
        knows_columns = any(self.model.centres.spreads)  # If not, only the intercept shows it.
        name = worst.name if knows_columns else " or ".join(addend.name for addend in suspects)
        cause = f"could move a probability by more than {MOST_MOVED} in 32-bit floats"
        raise _too_coarse(name, cause, worst.centre)

    def _usual_roundings(self, addend: Addend) -> float:
        """The error that this addend may put in z, in roundings, if whole numbers come as ints."""
        model = self.model
        columns = zip(model.design.term_names, model.coef, model.centres.spreads)
        sizes = [
            USUAL_REACH * abs(b) * spread for name, b, spread in columns if name == addend.name
        ]
        size = abs(addend.effects[0]) if addend is self.addends[0] else max(sizes, default=0.0)
        return self.roundings * size + (addend.slack if addend.exact_field is None else 0.0)


def _too_coarse(name: str, cause: str, centre: float) -> InputError:
    mend = f"Subtract {centre} from it" if centre else "Centre or rescale it"
    remedy = [f"{mend} and fit again, or leave out ", Option("float32"), "."]
    return InputError(f"{name} {cause}", remedy, [name])  # type: ignore[arg-type]


def _addend(term: Term, slopes: Sequence[float], centre: float, places: dict[str, int]) -> Addend:
    strides, factors, stride = [], [], 1
    for variable in term.variables:
        place, levels = places[variable.feature.name], variable.feature.levels
        if levels is None:
            factors.append((place, variable.transform))
        else:
            strides.append((place, stride))
            stride *= len(levels)
    effects = [slopes[column - 1] if column else 0.0 for column in term.column_of_mix()]
    slack = max(map(abs, slopes)) * roundings_in_input(term, centre)
    is_exact = is_plain_number(term) and isinstance(centre, int) and centre != 0
    exact_field = factors[0][0] if is_exact else None
    return Addend(term.name, effects, strides, factors, centre, float(f"{slack:.3g}"), exact_field)


def _field(feature: Feature, ignore_case: bool) -> Field:
    """Levels that are numbers, or true and false, match by value. Long codes stay text."""
    levels = feature.levels or []
    values = [meaning(level) for level in levels]
    codes = {v: k for k, v in enumerate(values) if not isinstance(v, str) and abs(v) < 1e15}
    are_numbers = feature.by_value and all(PLAIN.number(level) is not None for level in levels)
    if len(codes) == len(levels) and (are_numbers or set(codes) <= {0, 1}):
        return Field(feature.name, {}, codes, levels)
    texts: dict[str, int] = {}
    for place, level in enumerate(levels):
        spellings = [level, tidied(level)]
        if ignore_case:  # Some languages lower only A to Z.
            spellings = [s for text in spellings for s in (text.translate(TO_LOWER), text.lower())]
        for text in spellings:
            if texts.setdefault(text, place) != place:
                cause = f"two levels of {feature.name} differ only in their spaces or letter case"
                raise InputError(cause, "Rename one.", [feature.name])
    return Field(feature.name, texts, {}, levels)


def require_encodable(text: str) -> str:
    """For languages whose text ends at a NUL, and is UTF-8."""
    if "\0" in text or any("\ud800" <= letter <= "\udfff" for letter in text):
        raise InputError(f"{text!r} has a character that this language cannot hold", "Rename it.")
    return text
