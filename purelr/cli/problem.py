"""From a file and a command's options to a problem."""

import argparse

from ..data.cells import Notation
from ..data.training import Training
from ..errors import InputError
from ..tables.building import build_training
from ..tables.formula import Formula
from ..tables.outcome import ROLES
from ..tables.reading import Reading
from ..tables.request import Request
from .output import note
from .source import open_source
from .spool import Spool
from .table import FileTable

FIT_MEMORY = 128_000_000  # A table that would take more to fit is streamed.


def read_problem(
    args: argparse.Namespace, may_stream: bool = False, kind: type[FileTable] = FileTable
) -> tuple[Reading, Training]:
    formula = None if args.formula is None else Formula(args.formula)
    if formula is None and args.target is None:
        raise InputError("name the column to predict, with --target or --formula")
    if formula is not None and args.target not in (None, formula.target):
        raise InputError(f"--target is {args.target!r}, but the formula's is {formula.target!r}")
    roles = {role: getattr(args, role) or None for role in ROLES}
    roles["clusters"] = getattr(args, "cluster", None)
    roles["target"] = args.target if formula is None else formula.target
    wanted = [str(roles["target"]), *args.features, *args.exclude]
    wanted += [use.token.text for use in formula.uses] if formula else []
    notation = Notation(args.missing, args.not_missing, args.decimal or "", args.ignore_case)
    with open_source(args.file, args.encoding or "utf-8") as source:
        table = kind(source, args, wanted)
        for text in table.notes:
            note(text)
        baselines = dict(map(_baseline, args.baseline))
        request = Request(
            table,
            formula,
            roles,
            args.features,
            args.exclude,
            args.categorical,
            baselines,
            args.intercept,
        )
        reading = Reading(request, notation, args.positive, Spool())
    for text in reading.notes:
        note(text)
    memory = FIT_MEMORY if may_stream else None
    l2, l1 = [1.0 if penalty == "cv" else penalty for penalty in (args.l2, args.l1)]
    return reading, build_training(reading, l2, l1, args.drop_dependent, memory)


def _baseline(text: str) -> tuple[str, str]:
    name, equals, level = text.partition("=")
    if not equals:
        raise InputError(f"--baseline takes COLUMN=LEVEL, not {text!r}")
    return name.strip(), level.strip()
