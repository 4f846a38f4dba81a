"""How well a model predicts a table's target. `score` gives z, less any offset, for some of X."""

import math

from ..data.cells import MissingValue, Notation, place
from ..data.counts import RowCounts
from ..data.design import Design
from ..data.labels import Classes
from ..data.tables import Table
from ..errors import InputError
from ..inference.metrics import Metrics, metrics_of
from ..maths.categories import matrix_of
from ..maths.dense import Dense
from ..maths.vector import plus
from ..runtime.hints import Any, Callable, Label, Sequence, Vector
from .doubts import all_at_once
from .outcome import Outcome
from .reading import Store
from .rows import CompleteRows
from .survey import ABSENT, NUMBER, Column, Piece


def measure(
    design: Design,
    labels: Sequence[Label],
    score: Callable[[Dense], Vector],
    table: Table,
    notation: Notation,
    roles: dict[str, str],
    store: Store,
) -> tuple[Metrics, RowCounts]:
    """Rows with a missing value are dropped, as in a fit. Any other fault in a row is an error."""
    places = [
        table.index(name) for name in list(roles.values()) + [f.name for f in design.features]
    ]
    if len(set(places[: len(roles)])) < len(roles):
        raise InputError("the target, weights, trials and offset need a column each")
    columns = [Column(table.names[j], notation, False, None) for j in places]
    z_column, faults = Column("z", notation, False, None), {}
    for rows, cells in table.chunks(places):
        pieces = [column.add(some, rows) for column, some in zip(columns[: len(roles)], cells)]
        more_pieces, its_faults = _scored(design, score, cells[len(roles) :], rows, notation)
        store.append((rows, pieces + more_pieces))
        faults.update(its_faults)

    outcome, classes = Outcome(dict(zip(roles, columns)), False), Classes(labels)
    if doubts := outcome.doubts():
        raise all_at_once(doubts)
    complete = CompleteRows(store, columns + [z_column], columns, outcome.counts)
    outcome.require_no_totals(complete, table.last_cells)
    for label, row in outcome.found_labels(complete, doubts):
        if not (doubts or classes.has(label)):
            cause = f"{place(row, outcome.target.name, label)} is neither of the model's classes"
            raise InputError(f"{cause} {labels}")
    if doubts:
        raise all_at_once(doubts)

    zs: list[float] = []
    outcomes = []
    for rows, by_column in complete:
        for row in sorted(set(faults).intersection(rows)):
            raise faults[row]
        z = by_column[z_column][0] or ()
        zs += plus(z, outcome.numbers("offset", by_column)) if "offset" in roles else z
        outcomes.append(outcome.outcomes(classes, rows, by_column))
    return metrics_of(zs, outcomes), complete.counts


def _scored(
    design: Design,
    score: Callable[[Dense], Vector],
    cells: Sequence[Sequence[Any]],
    rows: Sequence[int],
    notation: Notation,
) -> tuple[list[Piece], dict[int, InputError]]:
    """A piece for each feature, to show where it is missing, and one for z; and faults by row."""
    pieces: list[Piece] = []
    values, faults = [], {}
    for feature, some in zip(design.features, cells):
        read, its_faults = feature.read(some, rows, notation)
        is_missing = [isinstance(its_faults.get(i), MissingValue) for i in range(len(rows))]
        pieces.append((None, [ABSENT if missing else NUMBER for missing in is_missing]))
        values.append(read)
        faults.update(its_faults)
    X = matrix_of(design.build(values, rows, faults), len(rows))
    z = score(X)
    add_overflows(z, rows, faults)
    kept_faults = {rows[i]: f for i, f in faults.items() if not isinstance(f, MissingValue)}
    return pieces + [(z, None)], kept_faults


def add_overflows(z: Vector, rows: Sequence[int], faults: dict[int, InputError]) -> None:
    """A row whose z is not finite joins the `faults`, unless it has one already."""
    for i, value in enumerate(z):
        if not math.isfinite(value) and i not in faults:
            faults[i] = InputError(f"row {rows[i]} is so large that its log-odds overflow")
