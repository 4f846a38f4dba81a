"""A problem's numbers exactly as they were given, where `fit` would round each to a double.

Everything here has already been read as doubles, and so checked. An exact number is a float if a
double holds it, and otherwise a Fraction.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Rational
from typing import Any, Union

from ..data.cells import BOOLEANS, PLAIN, Notation, folded, meaning, place
from ..data.design import Design
from ..data.labels import Classes
from ..data.terms import Term
from ..data.values import as_column, is_one_number, shown
from ..errors import InputError, Option, Wording

Number = Union[float, Fraction]
MOST_DIGITS = 2000  # In one number, and in the denominator that a problem's numbers share.
USE_DOUBLES: Wording = ["Use ", Option("as_floats", True), " to prove the nearest doubles."]


class _Unusable(Exception):
    """Why a cell has no exact value that a proof can use."""


def simplest(value: Fraction) -> Number:
    double = float(value)
    return double if double.as_integer_ratio() == value.as_integer_ratio() else value


def _exact(cell: Any, notation: Notation) -> Number:
    if getattr(cell, "shape", None) == ():  # NumPy's scalars.
        cell = cell.item()
    if isinstance(cell, float):
        return float(cell)
    if isinstance(cell, str):
        if notation.number(cell) is None:  # A word, such as TRUE.
            if folded(cell) not in BOOLEANS:
                raise _Unusable("is not a plain number")
            return BOOLEANS[folded(cell)]
        cell = _as_decimal(notation.with_point(cell))
    if cell != 0 and float(cell) == 0:
        raise _Unusable("is too small for a double")
    if isinstance(cell, Decimal) and len(cell.as_tuple().digits) > MOST_DIGITS:
        raise _Unusable(f"has more than {MOST_DIGITS} digits")
    if isinstance(cell, Rational):
        return simplest(Fraction(int(cell.numerator), int(cell.denominator)))
    if hasattr(cell, "as_integer_ratio"):
        return simplest(Fraction(*cell.as_integer_ratio()))
    if cell == float(cell):
        return float(cell)
    raise _Unusable("is of a type whose exact value is unknown")


def _as_decimal(text: str) -> Decimal:
    try:
        value = Decimal(text.strip())
    except ArithmeticError:
        value = Decimal("NaN")  # As the caller's context may have it.
    if value.is_nan():
        raise _Unusable("has an exponent that is out of range")
    return value


def exact_column(
    cells: Iterable[Any], rows: Iterable[int], name: str, notation: Notation = PLAIN
) -> list[Number]:
    values, known = [], {}
    for cell, row in zip(cells, rows):
        try:
            if isinstance(cell, str) and cell not in known:
                known[cell] = _exact(cell, notation)
            values.append(known[cell] if isinstance(cell, str) else _exact(cell, notation))
        except _Unusable as reason:
            raise InputError(
                f"{place(row, name, cell)} {reason}", USE_DOUBLES, [name], row
            ) from None
    return values


def exact_number(value: Any, name: str) -> Number:
    try:
        return _exact(value, PLAIN)
    except _Unusable as reason:
        raise InputError([Option(name), f": {shown(value)} {reason}"], USE_DOUBLES) from None


def exact_per_row(values: Any, name: str, count: int, default: float) -> list[Number]:
    if values is None or is_one_number(values):
        return [exact_number(default if values is None else values, name)] * count
    return exact_column(as_column(values, name), range(count), name)


def exact_labels(
    labels: Sequence[Any],
    rows: Sequence[int],
    name: str,
    classes: Classes,
    notation: Notation = PLAIN,
) -> list[Number]:
    """Each row's share of the positive class; but of the class 1, where those are [1, 0]."""
    if not classes.take_shares:
        numbers = [notation.number(label) for label in labels]
        _require_one_number_each(labels, numbers, rows, name, notation)
        found = [meaning(label) if x is None else x for label, x in zip(labels, numbers)]
        return [float(value == meaning(classes.labels[1])) for value in found]
    shares = exact_column(labels, rows, name, notation)
    for row, label, share in zip(rows, labels, shares):
        if not 0 <= share <= 1:
            raise InputError(
                f"{place(row, name, label)} is outside [0, 1]", USE_DOUBLES, [name], row
            )
    if meaning(classes.labels[1]) == 0 and classes.labels != [1, 0]:  # They are text.
        return [simplest(1 - Fraction(share)) for share in shares]
    return shares


def _require_one_number_each(
    cells: Sequence[Any], groups: Sequence[Any], rows: Sequence[int], name: str, notation: Notation
) -> None:
    """Labels and levels were told apart as doubles, which must not have merged any."""
    first: dict[Any, Number] = {}
    for (cell, group), row in dict(zip(zip(cells, groups), rows)).items():
        if notation.number(cell) is not None:
            (value,) = exact_column([cell], [row], name, notation)
            if first.setdefault(group, value) != value:
                cause = (
                    f"{place(row, name, cell)} is too near another value for doubles to part them"
                )
                raise InputError(cause, "Rename it.", [name], row)


def exact_columns(
    design: Design, cells: Mapping[str, Sequence[Any]], rows: Sequence[int], notation: Notation
) -> list[list[Number]]:
    """The columns of X, less the intercept's, from each feature's raw cells."""
    numbers: dict[str, list[Number]] = {}
    patterns: dict[str, Sequence[Any]] = {}  # With every number 1, a term builds its indicators.
    for feature in design.features:
        name = feature.name
        if feature.levels is None:
            numbers[name] = exact_column(cells[name], rows, name, notation)
            patterns[name] = [1.0] * len(rows)
        else:
            patterns[name] = feature.read(cells[name], rows, notation)[0]
            _require_one_number_each(cells[name], patterns[name], rows, name, notation)
    columns = []
    for term in design.terms:
        product = _product(term, numbers, len(rows)) if term.columns else []
        for indicator in term.build(patterns, rows, {}):
            columns.append([value if is_on else 0.0 for value, is_on in zip(product, indicator)])
    return columns


def _product(term: Term, numbers: Mapping[str, list[Number]], count: int) -> list[Number]:
    """Of the term's variables that are numbers."""
    variables = [variable for variable in term.variables if variable.feature.levels is None]
    if len(variables) == 1 and variables[0].transform is None:
        return numbers[variables[0].feature.name]
    product = [Fraction(1)] * count
    for variable in variables:
        name, power = variable.feature.name, variable.transform or 1
        if isinstance(power, str):
            raise InputError(f"{variable.name} has no exact value", USE_DOUBLES, [name])
        product = [value * Fraction(x) ** power for value, x in zip(product, numbers[name])]
    return list(map(simplest, product))


def require_short_denominator(values: Iterable[Number]) -> None:
    common, most = 1, 10**MOST_DIGITS
    for denominator in {value.denominator for value in values if isinstance(value, Fraction)}:
        common = math.lcm(common, denominator)
        if common > most:
            cause = f"the numbers' common denominator has more than {MOST_DIGITS} digits"
            raise InputError(cause, USE_DOUBLES)
