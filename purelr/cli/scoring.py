"""The `predict` and `evaluate` commands, which read a table by a saved model's names and levels."""

import argparse
import csv
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain, compress, islice

from ..data.features import Feature
from ..errors import InputError, listed
from ..inference.metrics import Metrics, cutoff
from ..maths.logistic import sigmoid
from ..model.model import Model
from ..model.summary import aligned
from ..runtime.hints import Any
from .cells import Notation, place
from .dataset import ROLES, Dataset, read_roles
from .output import as_json, note, read_json, replacing, require_writable, show
from .table import Row, Table, folded, open_table

SIGNED_NUMBER = re.compile(r"[-+][\d.,]*\d\.?([eE][-+]?\d+|%)?")
BATCH = 1000  # Rows held at once. The first batch settles the decimal mark.


def _load(args: argparse.Namespace) -> Model:
    """The model; and the options that it was fitted with become the defaults."""
    try:
        model = Model.from_dict(read_json(args.model))
    except InputError as error:
        raise InputError(
            str(error) if args.model in str(error) else f"{args.model}: {error}"
        ) from None
    for name, value in model.metadata.items():
        if name in ROLES and isinstance(value, str):
            setattr(args, name, value if getattr(args, name, None) is None else getattr(args, name))
        elif name in ("missing", "not_missing") and isinstance(value, list):
            getattr(args, name).extend(map(str, value))
    args.ignore_case = args.ignore_case or model.metadata.get("ignore_case") is True
    if model.has_offset and not args.offset:
        raise InputError("the model was fitted with an offset: name its column with --offset")
    return model


class Reader:
    """Turns the cells of one feature into that feature's part of a row of X."""

    def __init__(self, feature: Feature, notation: Notation, ignore_case: bool):
        self.feature, self.notation, self.ignore_case = feature, notation, ignore_case
        self.codes = {level: feature.encode(level) for level in feature.levels or ()}
        self.any_case = {folded(level): level for level in self.codes}

    def read(self, row: int, cell: str) -> list[float]:
        feature, notation = self.feature, self.notation
        if cell in self.codes:
            return self.codes[cell]
        value = notation.number(cell)
        if not (value is None or feature.levels or value in notation.sentinels):
            return [value]
        marked = value in notation.sentinels or folded(cell) in notation.missing_number
        if marked and folded(cell) not in self.any_case:
            raise InputError(f"row {row}, column {feature.name!r}: the value is missing")
        if not feature.levels:
            raise notation.not_a_number(row, feature.name, cell)
        level = notation.level(cell)
        known = level if level in self.codes else self.any_case.get(folded(level))
        if known is None:
            cause = f"is not one of the model's levels: {listed(feature.levels)}"
        elif known != level and not self.ignore_case:
            cause = f"differs from {known!r} only in case. Use --ignore-case if they are the same."
        else:
            return self.codes[known]
        raise InputError(f"{place(row, feature.name, cell)} {cause}")


def _as_text(cell: str) -> str:
    """A spreadsheet would run text that begins like a formula, unless a quote comes first."""
    cell = cell.replace("\r\n", "\n").replace("\r", "\n")  # csv would leave a lone \r unquoted.
    risky = cell[:1] in ("=", "+", "-", "@", "\t", "\n") and not SIGNED_NUMBER.fullmatch(cell)
    return "'" + cell if risky else cell


def _scores(
    model: Model, table: Table, notation: Notation, args: argparse.Namespace
) -> Iterator[tuple[list[str], "float | InputError"]]:
    """Each row's cells, with its log-odds or the reason why it has none."""
    features = model.features + [Feature(args.offset)] * bool(args.offset)
    readers = [
        (table.index(f.name, "the model"), Reader(f, notation, args.ignore_case)) for f in features
    ]
    head = list(islice(table.rows, BATCH))
    whole = [row for row in head if len(row[1]) >= len(table.header)]
    sample = {r.feature.name: [cells[j] for _, cells in whole] for j, r in readers if not r.codes}
    notation.settle_decimal(table.delimiter, [number for number, _ in whole], sample)

    def score(row: Row) -> "float | InputError":
        try:
            table.require_shape(row)
            x = [value for j, reader in readers for value in reader.read(row[0], row[1][j])]
        except InputError as error:
            return error
        try:
            offset = x.pop() if args.offset else None
            return model.decision_function([x], offset)[0]
        except InputError:
            return InputError(f"row {row[0]} is so large that its log-odds overflow")

    return ((row[1], score(row)) for row in chain(head, table.rows))


def run_predict(args: argparse.Namespace) -> int:
    require_writable([args.output], [args.file, args.model])
    model, cut = _load(args), cutoff(args.threshold)
    notation, scored, skipped = Notation(args), 0, 0
    with open_table(args, [feature.name for feature in model.features], streamed=True) as table:
        scores, width = _scores(model, table, notation, args), len(table.header)
        added = ["probability", "prediction"]
        while set(added) & set(table.names):
            added = [f"new_{name}" for name in added]
        # A file goes back to the spreadsheet that it came from, and a pipe to a program.
        delimiter, decimal = (table.delimiter, notation.decimal) if args.output else (",", ".")
        with replacing(args.output) if args.output else nullcontext(sys.stdout) as file:
            writer = csv.writer(
                file, delimiter=delimiter if width > 1 else ",", lineterminator="\n"
            )
            writer.writerow(map(_as_text, table.header + added))
            for cells, z in scores:
                if isinstance(z, InputError):
                    note(f"not scored: {z}")
                    outputs, skipped = ["", ""], skipped + 1
                else:
                    outputs = [repr(sigmoid(z)).replace(".", decimal), str(model.classes[z > cut])]
                    scored += 1
                extra = cells[width:] if any(cells[width:]) else []
                writer.writerow(map(_as_text, (cells + [""] * width)[:width] + outputs + extra))
            if skipped and not scored:
                raise InputError("no row could be scored")
    if skipped or table.empty_rows:
        note(f"rows: {scored} scored, {skipped} not scored, {table.empty_rows} empty and left out")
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


def run_evaluate(args: argparse.Namespace) -> int:
    model = _load(args)
    if not args.target:
        raise InputError("the model does not name its target: use --target")
    with open_table(args, [args.target, *(feature.name for feature in model.features)]) as table:
        indices = [table.index(feature.name, "the model") for feature in model.features]
        categories = [j for j, feature in zip(indices, model.features) if feature.levels]
        data = Dataset(table, args, read_roles(table, args), indices, categories)
    columns = [data.features[j] for j in indices]
    for feature, column in zip(model.features, columns):
        if feature.levels:
            column.absent.difference_update(feature.levels)
        else:
            column.require_numbers()
    data.drop_incomplete()
    target, (y, weights) = data.roles["target"], data.outcome()
    readers = [Reader(feature, target.notation, args.ignore_case) for feature in model.features]
    X = [
        [value for reader, cell in zip(readers, cells) for value in reader.read(row, cell)]
        for row, *cells in zip(compress(data.rows, data.keep), *map(data.kept, columns))
    ]
    classes = {folded(target.notation.level(str(label))): label for label in model.classes}
    if not isinstance(y[0], float):  # Labels, not proportions.
        for label, cell in dict(zip(y, data.kept(target))).items():
            if folded(str(label)) not in classes:
                raise InputError(
                    f"{target.at(cell)} is neither of the model's classes {model.classes}"
                )
        y = [classes[folded(str(label))] for label in y]
    metrics = model.evaluate(X, y, weights, data.offset())
    result, bins = figures(metrics, args.threshold), metrics.calibration()
    if args.json:
        header = {"positive": str(model.classes[1]), **data.counts()}
        print(as_json({**header, **result, "calibration": bins}), end="")
    else:
        show(f"Predicting {model.classes[1]!r}. {data.account()}\n")
        show(
            aligned(
                [[name, "undefined" if value is None else value] for name, value in result.items()]
            )
        )
        show("\n" + aligned([["mean probability", "observed rate", "weight"], *bins]))
    return 0
