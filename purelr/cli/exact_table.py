"""A file's cells as exact numbers, for a proof."""

import argparse
from collections.abc import Iterator, Sequence
from fractions import Fraction

from ..data.cells import place
from ..errors import InputError
from ..oracle.exact import (
    USE_DOUBLES,
    Number,
    exact_column,
    exact_columns,
    exact_labels,
    exact_number,
    require_short_denominator,
    simplest,
)
from ..oracle.existence import count_dependences
from ..oracle.question import Question, as_rows
from ..oracle.verifier import Data
from ..runtime.hints import Any
from ..tables.reading import Reading
from .problem import read_problem
from .table import FileTable


class KeptTable(FileTable):
    """It keeps the text of the cells that were read: by row number, and then by column name."""

    def chunks(self, places: Sequence[int]) -> Iterator[tuple[Sequence[int], list[Sequence[Any]]]]:
        self.kept: dict[int, dict[str, str]] = {}
        names = [self.names[j] for j in places]
        for rows, columns in super().chunks(places):
            self.kept.update(zip(rows, (dict(zip(names, cells)) for cells in zip(*columns))))
            yield rows, columns


def read_file_question(args: argparse.Namespace, as_floats: bool) -> tuple[Reading, Question]:
    reading, training = read_problem(args, kind=FileTable if as_floats else KeptTable)
    table, roles, notation = reading.request.table, reading.request.roles, reading.notation
    if not isinstance(table, KeptTable):
        return reading, Question(training)
    rows = [row for some, _ in reading.rows for row in some]
    for name in [roles[role] for role in ("weights", "trials") if role in roles]:
        zeros = [row for row, kept in table.kept.items() if notation.number(kept[name]) == 0]
        exact_column([table.kept[row][name] for row in zeros], zeros, name, notation)  # Or tiny?
    cells = {name: [table.kept[row][name] for row in rows] for name in reading.columns}

    def numbers(role: str, default: float) -> list[Number]:
        if role not in roles:
            return [default] * len(rows)
        return exact_column(cells[roles[role]], rows, roles[role], notation)

    target, weights = roles["target"], numbers("weights", 1.0)
    if "trials" in roles:
        trials = numbers("trials", 1.0)
        y = _shares(numbers("target", 0.0), trials, rows, target)
        weights = [simplest(Fraction(w) * Fraction(n)) for w, n in zip(weights, trials)]
    else:
        y = exact_labels(cells[target], rows, target, reading.classes, notation)
    exact = {
        "X": as_rows(exact_columns(training.design, cells, rows, notation), len(rows)),
        "y": y,
        "weights": weights,
        "offset": numbers("offset", 0.0),
        "l2": exact_number(args.l2.text, "l2"),
        "l1": exact_number(args.l1.text, "l1"),
    }
    question = Question(training, exact)
    if training.design is not reading.design:
        every_column = exact_columns(reading.design, cells, rows, notation)
        _require_exact_dependences(question, as_rows(every_column, len(rows)))
    return reading, question


def _require_exact_dependences(question: Question, full_X: list[list[Number]]) -> None:
    """--drop-dependent decides in doubles, and must have dropped nothing that adds to the model."""
    require_short_denominator(value for row in full_X for value in row)
    full = Data({**question.numbers, "X": full_X}, "exact")
    dropped = [name for term in question.training.design.terms for name in term.dropped]
    if count_dependences(full, range(full.size)) < len(dropped):
        cause = f"of {', '.join(dropped)}, some column is dependent only to within rounding"
        raise InputError(cause, ["Leave it out with --exclude. ", *USE_DOUBLES], dropped)


def _shares(
    successes: Sequence[Number], trials: Sequence[Number], rows: Sequence[int], name: str
) -> list[Number]:
    for k, n, row in zip(successes, trials, rows):
        if k > n:  # By less than doubles show.
            cause = f"{place(row, name, str(k))} is more than its {n} trials"
            raise InputError(cause, USE_DOUBLES, [name], row)
    return [simplest(Fraction(k) / Fraction(n)) for k, n in zip(successes, trials)]
