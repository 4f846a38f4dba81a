"""What `predict` and `evaluate` share: a saved model, and a file read as its own was."""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ..data.cells import Notation
from ..errors import InputError
from ..model.model import Model
from ..tables.marks import Marks
from ..tables.outcome import ROLES
from .output import note, read_json
from .source import Source, open_source
from .table import FileTable, columns_of


def read_model(path: str) -> Model:
    saved = read_json(path)
    try:
        return Model.from_dict(saved)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def load_model(args: argparse.Namespace) -> Model:
    """The model; and the options that it was fitted with become the defaults."""
    model = read_model(args.model)
    for name in (*ROLES, "encoding"):
        if getattr(args, name, None) is None:
            value = model.metadata.get(name)
            setattr(args, name, value if isinstance(value, str) else None)
    if args.header is None and isinstance(model.metadata.get("header"), bool):
        args.header = model.metadata["header"]
    if model.has_offset and not args.offset:
        raise InputError("the model was fitted with an offset: name its column with --offset")
    return model


@contextmanager
def open_for(
    model: Model, args: argparse.Namespace, roles: Sequence[str]
) -> Iterator[tuple[Source, FileTable, Notation]]:
    """`roles` names the other columns that will be read."""
    fitted, wanted = model.design.notation, [*roles, *(feature.name for feature in model.features)]
    with open_source(args.file, args.encoding or "utf-8", twice=not args.decimal) as source:
        decimal = args.decimal
        if not decimal:
            numeric = [*roles, *(f.name for f in model.features if f.levels is None)]
            decimal = _decimal(FileTable(source, args, wanted), numeric, model)
        table = FileTable(source, args, wanted)
        for text in table.notes:
            note(text)
        missing, not_missing = fitted.missing + args.missing, fitted.not_missing + args.not_missing
        yield (
            source,
            table,
            Notation(missing, not_missing, decimal, fitted.ignore_case or args.ignore_case),
        )


def _decimal(table: FileTable, names: Sequence[str], model: Model) -> str:
    """From the whole file, so that a row's place in it makes no difference. Or else the fit's."""
    marks, places = Marks(), [table.index(name) for name in names]
    for numbers, rows, _ in table.batches():
        for j, cells in zip(places, columns_of(rows, places)):
            marks.add(table.names[j], cells, numbers)
    usual = model.metadata.get("decimal")
    # Semicolons suggest decimal commas, whatever a file with other delimiters had.
    is_foreign = usual == "." and table.delimiter == ";" != model.metadata.get("delimiter")
    return marks.decimal(table.delimiter, usual if usual in (".", ",") and not is_foreign else "")
