"""A scorer for any Python, down to MicroPython in a small heap."""

from collections.abc import Sequence

from ..model.centres import MOST_MOVED
from .arithmetic import Spelling
from .description import Addend, Description, Field
from .samples import samples

TEMPLATE = """\
# {title}
# predict_proba takes a dict of raw values, and raises ValueError for one that it cannot score.

from math import {imports}

ROUNDING = 2.0**-53 if 1.0 + 2.0**-30 > 1.0 else 2.0**-24


def addends(record):
    # A term's name, its share of the log-odds, and the roundings that its input may add to that.
{readings}    return (
{addends}    )


def log_odds(record):
    terms = addends(record)
    z = sum(term[1] for term in terms)
    errors = [({roundings} * abs(share) + slack, name) for name, share, slack in terms]
    error = ROUNDING * sum(pair[0] for pair in errors)
    if not sigmoid(error - abs(z)) - sigmoid(-abs(z)) <= {most}:
        raise ValueError("these floats are too short for " + max(errors[1:] or errors)[1])
    return z


def predict_proba(record):
    return sigmoid(log_odds(record))


def sigmoid(z):
    return 1 / (1 + exp(-z)) if z >= 0 else exp(z) / (1 + exp(z))


def number(record, name, takes_truth=True):
    value = record.get(name)
    is_truth = str(value).strip().lower() in ("false", "true")
    try:
        if isinstance(value, str):
            text = value.strip().lower().replace("_", "!"){decimal}
            text = {{"false": "0", "true": "1"}}.get(text, text)
            value = int(text) if text.lstrip("+-").isdigit() else float(text)
        elif not isinstance(value, int):  # An int stays exact until its centre is subtracted.
            value = float(value)
        if abs(value) < 1e300 and (takes_truth or not is_truth){sentinels}:
            return value
    except (TypeError, ValueError, OverflowError):
        pass
    raise ValueError(name + " is missing, or is not a number")


def text(record, name):
    value = record.get(name)
    if isinstance(value, float) and value % 1 == 0 and abs(value) * ROUNDING < 1:
        value = int(value)
    return None if value is None or value != value else " ".join(str(value).split()){lower}


def level(name, value, places):
    if value not in places or (isinstance(value, float) and abs(value) * ROUNDING >= 1):
        raise ValueError(name + " is missing, or is not one of the model's levels")
    return places[value]


def self_test():
    # The probabilities are correctly rounded, by purelr's oracle.
    for record, true, limit in (
{samples}    ):
        if not abs(predict_proba(record) - true) <= (limit if ROUNDING < 1e-9 else {most}):
            raise ValueError("this scorer computes wrongly here")
    return "The scorer passes its checks."


if __name__ == "__main__":
    print(self_test())
"""


class _Python(Spelling):
    def power(self, x: str, exponent: int) -> str:
        return " * ".join([x] * exponent)  # It overflows to infinity, where ** would raise.


def as_python(description: Description) -> str:
    transforms = {t for addend in description.addends for _, t in addend.factors}
    comma, sentinels = description.decimal == ",", description.sentinels
    return TEMPLATE.format(
        title=description.title,
        imports=", ".join(["exp", *(name for name in ("log", "sqrt") if name in transforms)]),
        readings=_lines([f"x{j} = {_reading(f)}" for j, f in enumerate(description.fields)], 1),
        addends=_lines([_addend(addend) for addend in description.addends], 2),
        roundings=description.roundings,
        most=MOST_MOVED,
        decimal='.replace(".", "!").replace(",", ".")' if comma else "",
        sentinels=f" and value not in {tuple(sentinels)}" if sentinels else "",
        lower=".lower()" if description.ignore_case else "",
        samples=_lines([f"{sample!a}," for sample in samples(description)], 2),
    )


def _reading(field: Field) -> str:
    name = ascii(field.name)
    if field.is_number:
        return f"number(record, {name})"
    codes = {int(code) if code.is_integer() else code: k for code, k in field.codes.items()}
    if field.texts:
        return f"level({name}, text(record, {name}), {field.texts!a})"
    truth = "" if field.takes_true_and_false else ", False"
    return f"level({name}, number(record, {name}{truth}), {codes!a})"


def _addend(addend: Addend) -> str:
    slack = repr(addend.slack) if addend.slack else "0"
    if addend.exact_field is not None:
        slack = f"0 if isinstance(x{addend.exact_field}, int) else {slack}"
    return f"({addend.name!a}, {_Python().addend(addend)}, {slack}),"


def _lines(lines: Sequence[str], depth: int) -> str:
    return "".join("    " * depth + line + "\n" for line in lines)
