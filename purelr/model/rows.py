"""The rows of a table of estimates."""

import math

from ..data.design import Design
from ..inference.distributions import normal_p
from ..maths.logistic import odds
from ..runtime.floats import NAN
from ..runtime.hints import Sequence, TableRow


def table_row(
    name: str,
    estimate: float,
    stderr: float = NAN,
    z: float = NAN,
    limits: tuple[float, float] = (NAN, NAN),
) -> TableRow:
    return {
        "name": name,
        "estimate": estimate,
        "stderr": _known(stderr),
        "z": _known(z),
        "p": None if math.isnan(z) else normal_p(z),
        "lower": _known(limits[0]),
        "upper": _known(limits[1]),
    }


def _known(value: float) -> "float | None":
    return None if math.isnan(value) else value


def as_odds_ratio(row: TableRow) -> TableRow:
    """The standard error is of the log, so it is left out."""
    z, lower, upper = [NAN if x is None else x for x in (row["z"], row["lower"], row["upper"])]
    return table_row(row["name"], odds(row["estimate"]), NAN, z, (odds(lower), odds(upper)))


def baseline_names(design: Design) -> dict[str, str]:
    """By the first column of each category that has a baseline, that baseline's name."""
    names = {}
    for term in design.terms:
        variable, levels = term.variables[0], term.variables[0].feature.levels
        if len(term.variables) == 1 and levels and term.columns and not variable.every_level:
            names[term.columns[0]] = f"{variable.name}[{levels[0]}]"
    return names


def with_baselines(rows: Sequence[TableRow], design: Design) -> list[TableRow]:
    names, result = baseline_names(design), []
    for row in rows:
        result += [table_row(names[row["name"]], 1.0), row] if row["name"] in names else [row]
    return result
