"""The `evaluate` command."""

import argparse
import math
from collections.abc import Sequence

from ..data.cells import MissingValue, Notation, place
from ..data.counts import RowCounts
from ..data.labels import Classes
from ..errors import InputError
from ..inference.metrics import Metrics, metrics_of
from ..maths.categories import matrix_of
from ..maths.vector import plus
from ..model.classifier import predictors
from ..model.model import Model
from ..model.summary import aligned
from ..runtime.hints import Any
from ..tables.doubts import all_at_once
from ..tables.outcome import ROLES, Outcome
from ..tables.rows import CompleteRows
from ..tables.survey import ABSENT, NUMBER, Column, Piece
from .output import as_json, counts_as_json, show
from .scoring import load_model, open_for
from .spool import Spool
from .table import FileTable


def run_evaluate(args: argparse.Namespace) -> int:
    model = load_model(args)
    if not args.target:
        raise InputError("the model does not name its target: use --target")
    roles = {role: getattr(args, role) for role in ROLES if getattr(args, role)}
    with open_for(model, args, list(roles.values())) as (_, table, notation):
        metrics, counts = _measure(model, table, notation, roles)
    result, bins = figures(metrics, args.threshold), metrics.calibration()
    if args.json:
        header = {"positive": str(model.classes[1]), **counts_as_json(counts)}
        print(as_json({**header, **result, "calibration": bins}), end="")
    else:
        show(f"Predicting {model.classes[1]!r}. {counts.account()}\n")
        show(aligned([[name, "undefined" if v is None else v] for name, v in result.items()]))
        show("\n" + aligned([["mean probability", "observed rate", "weight"], *bins]))
    return 0


def figures(metrics: Metrics, threshold: float) -> dict[str, Any]:
    """None stands for a figure that needs both classes, where there is only one."""
    both = metrics.positives and metrics.negatives
    return {
        "logloss": metrics.logloss(),
        "brier": metrics.brier(),
        "auc": metrics.auc() if both else None,
        "mcfadden": metrics.mcfadden() if both else None,
        "threshold": threshold,
        "accuracy": metrics.accuracy(threshold),
        **metrics.confusion(threshold),
    }


def _measure(
    model: Model, table: FileTable, notation: Notation, roles: dict[str, str]
) -> tuple[Metrics, RowCounts]:
    """Rows with a missing value are dropped, as in a fit. Any other fault in a row is an error."""
    places = [table.index(name) for name in [*roles.values(), *(f.name for f in model.features)]]
    if len(set(places[: len(roles)])) < len(roles):
        raise InputError("the target, weights, trials and offset need a column each")
    columns = [Column(table.names[j], notation, False, None) for j in places]
    z_column, store, faults = Column("z", notation, False, None), Spool(), {}
    for rows, cells in table.chunks(places):
        pieces = [column.add(some, rows) for column, some in zip(columns[: len(roles)], cells)]
        more_pieces, its_faults = _scored(model, cells[len(roles) :], rows, notation)
        store.append((rows, pieces + more_pieces))
        faults.update(its_faults)

    outcome, classes = Outcome(dict(zip(roles, columns)), False), Classes(model.classes)
    if doubts := outcome.doubts():
        raise all_at_once(doubts)
    complete = CompleteRows(store, [*columns, z_column], columns, outcome.counts)
    outcome.require_no_totals(complete, table.last_cells)
    for label, row in outcome.found_labels(complete, doubts):
        if not (doubts or classes.has(label)):
            cause = f"{place(row, outcome.target.name, label)} is neither of the model's classes"
            raise InputError(f"{cause} {model.classes}")
    if doubts:
        raise all_at_once(doubts)

    zs: list[float] = []
    outcomes = []
    for rows, by_column in complete:
        for row in faults.keys() & rows:
            raise faults[row]
        z = by_column[z_column][0] or ()
        zs += plus(z, outcome.numbers("offset", by_column)) if "offset" in roles else z
        outcomes.append(outcome.outcomes(classes, rows, by_column))
    return metrics_of(zs, outcomes), complete.counts


def _scored(
    model: Model, cells: Sequence[Sequence[str]], rows: Sequence[int], notation: Notation
) -> tuple[list[Piece], dict[int, InputError]]:
    """A piece for each feature, to show where it is missing, and one for z; and faults by row."""
    pieces: list[Piece] = []
    values, faults = [], {}
    for feature, some in zip(model.features, cells):
        read, its_faults = feature.read(some, rows, notation)
        is_missing = [isinstance(its_faults.get(i), MissingValue) for i in range(len(rows))]
        pieces.append((None, [ABSENT if missing else NUMBER for missing in is_missing]))
        values.append(read)
        faults.update(its_faults)
    X = matrix_of(model.design.build(values, rows, faults), len(rows))
    z = predictors(model, X, [0.0] * len(rows))
    for i, value in enumerate(z):
        if not math.isfinite(value):
            faults.setdefault(
                i, InputError(f"row {rows[i]} is so large that its log-odds overflow")
            )
    kept_faults = {rows[i]: f for i, f in faults.items() if not isinstance(f, MissingValue)}
    return [*pieces, (z, None)], kept_faults
