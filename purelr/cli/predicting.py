"""The `predict` command."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import nullcontext

from ..data.cells import Notation
from ..data.features import Feature
from ..errors import InputError
from ..inference.metrics import cutoff
from ..maths.categories import matrix_of
from ..maths.logistic import sigmoid
from ..model.classifier import predictors
from ..model.model import Model
from ..tables.measuring import add_overflows
from .output import as_flag, note, replacing, require_writable
from .records import SPACES, filled
from .scoring import load_model, open_for
from .source import BOM
from .spreadsheet import as_lines
from .table import Batch, FileTable, columns_of


def run_predict(args: argparse.Namespace) -> int:
    require_writable([args.output], [args.file, args.model])
    model, cut = load_model(args), cutoff(args.threshold)
    negative, positive = map(str, model.classes)
    scored = skipped = 0
    with open_for(model, args, [args.offset] if args.offset else []) as (source, table, notation):
        width, added = len(table.names), ["probability", "prediction"]
        while set(added) & set(table.names):
            added = [f"new_{name}" for name in added]
        # A file goes back to the spreadsheet that it came from, and a pipe to a program.
        is_like_input = args.output and width > 1 and table.delimiter != SPACES
        delimiter, decimal = (table.delimiter, notation.decimal) if is_like_input else (",", ".")
        is_recoded = args.output and (args.encoding or "utf-8").lower() not in ("utf-8", "utf8")
        with replacing(args.output) if args.output else nullcontext(sys.stdout) as file:
            file.write(BOM if source.has_bom or is_recoded else "")  # It tells Excel of UTF-8.
            file.write(as_lines([table.header + added], delimiter))
            for (_, rows, faults), zs in _scores(model, table, notation, args.offset):
                lines = []
                for i, (cells, z) in enumerate(zip(rows, zs)):
                    outputs = [
                        repr(sigmoid(z)).replace(".", decimal),
                        positive if z > cut else negative,
                    ]
                    if i in faults:
                        note(f"not scored: {faults[i].message(as_flag)}")
                        outputs = ["", ""]
                    beyond = filled(cells[width:]) if len(cells) > width else []
                    lines.append([*map(str.strip, cells[:width]), *outputs, *beyond])
                file.write(as_lines(lines, delimiter))
                scored, skipped = scored + len(rows) - len(faults), skipped + len(faults)
            if skipped and not scored:
                raise InputError("no row could be scored")
    if skipped or table.empty_rows:
        note(f"rows: {scored} scored, {skipped} not scored, {table.empty_rows} empty and left out")
    return 0


def _scores(
    model: Model, table: FileTable, notation: Notation, offset: "str | None"
) -> Iterator[tuple[Batch, list[float]]]:
    """Each batch, with its log-odds. A row that has none is among its faults."""
    places = [table.index(feature.name) for feature in model.features]
    for numbers, rows, misshapen in table.batches():
        columns, faults = model.design.read_cells(columns_of(rows, places), numbers, notation)
        offsets = [0.0] * len(rows)
        if offset:
            (cells,) = columns_of(rows, [table.index(offset)])
            values, offset_faults = Feature(offset).read(cells, numbers, notation)
            offsets, faults = list(values), offset_faults | faults
        zs = predictors(model, matrix_of(columns, len(rows)), offsets)
        add_overflows(zs, numbers, faults)
        yield (numbers, rows, faults | misshapen), zs
