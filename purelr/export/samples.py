"""A few made-up records with the oracle's probabilities, for a scorer to test itself on."""

import math
from typing import Union

from ..errors import InputError
from ..oracle.kernels import predict_proba
from .description import Description, Field

Record = dict[str, Union[str, float]]
STEPS = (0.5, 1.0, 0.75, 1.25, 0.6, 0.9)  # From a column's centre, in spreads.
WANTED = 3


def samples(description: Description) -> list[tuple[Record, float, float]]:
    """Each with its probability, and the error that doubles may make in that."""
    model, found = description.model, []
    for count, step in enumerate(STEPS):
        record = {
            f.name: _value(description, f, count + j, step)
            for j, f in enumerate(description.fields)
        }
        offset = float(record[description.offset_name]) if description.offset_name else 0.0
        try:
            row = model.encode(record)
        except InputError:  # It hit a mark of a missing value, or a term has no value there.
            continue
        (true,) = predict_proba(model.params, [row], intercept=model.has_intercept, offset=offset)
        size = sum(abs(b * (x - c)) for b, x, c in zip(model.coef, row, model.centres.values))
        found.append(
            (record, true, float(f"{max(1e-12, description.roundings * size / 2**53):.1g}"))
        )
    return found[:WANTED]


def _value(description: Description, field: Field, turn: int, step: float) -> Union[str, float]:
    if not field.is_number:
        place = turn % len(field.levels)
        if field.texts:
            return field.levels[place]
        code = list(field.codes)[place]
        return int(code) if code.is_integer() else code
    model, columns = description.model, description.model.design.columns
    for name, undo in ((field.name, float), (f"log({field.name})", math.exp)):
        if name in columns:
            j = columns.index(name)
            centre, spread = model.centres.values[j], model.centres.spreads[j]
            move = float(f"{step * (spread or 1 / max(abs(model.coef[j]), 1)):.2g}")
            if undo is float:
                return (
                    centre + round(move)
                    if model.centres.whole[j]
                    else float(f"{centre + move:.15g}")
                )
            return float(f"{undo(min(centre + move, 80)):.3g}")
    return step
