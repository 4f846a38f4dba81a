"""`fit`'s design: from its `names`, from the names and types that X carries, or from neither."""

from ..errors import InputError
from ..runtime.hints import Any, Sequence
from .cells import PLAIN, in_order
from .design import Design
from .features import Feature, read_features
from .tables import ColumnTable


def design_for_rows(rows: Sequence[Any], names: Any) -> Design:
    for i, row in enumerate(rows if set(map(type, rows)) & {dict} else ()):
        if isinstance(row, dict):
            raise InputError(f"row {i} of X has names, but other rows have none", row=i)
    width = len(rows[0])
    features = [Feature(f"x{j}") for j in range(width)] if names is None else read_features(names)
    design = Design(features)
    if len(design.columns) != width:
        raise InputError(f"names describes {len(design.columns)} columns, but there are {width}")
    return design


def design_for_table(table: ColumnTable, names: Any) -> Design:
    """`names` picks columns by name. Names that are all new to the table rename its columns."""
    features = read_features(table.names if names is None else names)
    design = Design(features)
    are_new = all(f.levels is None and table.find(f.name) is None for f in features)
    if (are_new or table.is_numbered) and len(design.columns) == len(table.names):
        table.names = list(design.columns)
    return Design([_as_declared(feature, table) for feature in features])


def _as_declared(feature: Feature, table: ColumnTable) -> Feature:
    """A column whose type is a category is one, with those of its levels that occur."""
    j = table.find(feature.name) if feature.levels is None else None
    declared = None if j is None else table.declared_levels(j)
    if j is None or declared is None:
        return feature
    present = {
        cell
        for cell in table.cells(j)
        if isinstance(cell, str) or not PLAIN.is_missing(cell, False)
    }
    levels = [level for level in declared if level in present] if declared else in_order(present)
    return Feature(feature.name, [PLAIN.level(level, by_value=False) for level in levels] or None)
