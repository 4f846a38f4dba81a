"""Prediction where floats have 32 bits: it is right to 0.001, or it says which feature is not."""

from ..data.design import INTERCEPT
from ..data.tables import ColumnTable
from ..maths.dense import Dense
from ..runtime.hints import TYPE_CHECKING, Any, Iterator, Sequence, Vector
from .centres import (
    READING,
    could_move,
    is_plain_number,
    roundings_in_input,
    roundings_in_sum,
    terms_by_column,
    too_coarse,
)

if TYPE_CHECKING:
    from .classifier import Classifier


def sure_predictors(
    model: "Classifier", data: Any, matrices: Sequence[Dense], offsets: Vector
) -> Iterator[float]:
    """Each row's z. `data` still has the cells as given, and so any integer that a float lost."""
    centres, terms, slopes = model.centres, terms_by_column(model.design), model.coef
    level, in_sum = centres.level(model.intercept, slopes), roundings_in_sum(model.design)
    in_level = in_sum * abs(level)
    rows = (row for X in matrices for row in X.rows())
    for i, (row, offset) in enumerate(zip(rows, offsets)):
        z, errors = offset + level, [(in_level + in_sum * abs(offset), INTERCEPT, 0)]
        for j, (x, slope, centre, term) in enumerate(zip(row, slopes, centres.values, terms)):
            whole = _whole_cell(data, i, j, term.name) if centre and is_plain_number(term) else None
            if whole is not None and isinstance(centre, int):
                gap, lost = float(whole - centre), 0.0
            else:
                gap, lost = x - centre, roundings_in_input(term, centre)
            if centres.saved_level is None:  # The level came from rounded parameters.
                lost += READING * abs(centre)
            z += slope * gap
            errors.append((abs(slope) * (in_sum * abs(gap) + lost), term.name, centre))
        if could_move(z, sum([error[0] for error in errors])):
            _, name, centre = max(errors[1:] or errors)
            raise too_coarse(i, name, centre if centres.saved_level is not None else 0)
        yield z


def _whole_cell(data: Any, i: int, j: int, name: str) -> "int | None":
    if isinstance(data, ColumnTable):
        cell = data.cells(data.index(name))[i]
    else:
        cell = data[i].get(name) if isinstance(data[i], dict) else data[i][j]
    try:
        return int(cell) if isinstance(cell, (int, str)) else None
    except ValueError:
        return None
