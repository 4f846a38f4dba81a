"""From a table's text to numbers: the rows that are complete, their outcome, and their features."""

import argparse
import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import compress

from ..errors import InputError
from ..runtime.hints import Any
from .cells import Notation
from .columns import Column
from .table import Table, folded

ROLES = ("target", "weights", "trials", "offset")


def read_roles(table: Table, args: argparse.Namespace) -> dict[str, int]:
    """The column for each role that has one."""
    names = {role: getattr(args, role) for role in ROLES}
    roles = {role: table.index(name, f"--{role}") for role, name in names.items() if name}
    if len(set(roles.values())) < len(roles):
        raise InputError("--target, --weights, --trials and --offset need a column each")
    return roles


class Dataset:
    """Some columns of a whole table. Once they are classified, `drop_incomplete` picks the rows."""

    def __init__(
        self,
        table: Table,
        args: argparse.Namespace,
        roles: dict[str, int],
        features: Sequence[int],
        categories: Collection[int],
    ):
        indices = [*roles.values(), *features]
        self.rows, cells = table.read_columns(indices)
        notation = Notation(args)
        notation.settle_decimal(
            table.delimiter,
            self.rows,
            {table.names[j]: cells[j] for j in indices if j not in categories},
        )
        columns = {j: Column(table.names[j], cells[j], self.rows, notation) for j in indices}
        self.roles = {role: columns[j] for role, j in roles.items()}
        self.features = {j: columns[j] for j in features}
        for role, column in self.roles.items():
            if role != "target" or "trials" in roles:
                column.require_numbers()
            elif len(set(map(folded, map(notation.level, set(column.cells) - column.absent)))) > 2:
                column.drop_doubtful_words()
            for cell, value in column.present_numbers() if role in ("weights", "trials") else ():
                if value < 0:
                    raise InputError(f"{column.at(cell)} is negative, which --{role} cannot be")
        self.last_row = table.last_row
        self.keep = [True] * len(self.rows)
        self.dropped: dict[str, int] = {}

    def drop_incomplete(self) -> None:
        """Drop rows with a missing cell or no weight, and count them by column."""
        counts = [self.roles[role] for role in ("weights", "trials") if role in self.roles]
        for column in [*self.roles.values(), *self.features.values()]:
            zeros = (
                [c for c, value in column.present_numbers() if not value]
                if column in counts
                else []
            )
            if unusable := column.absent.union(zeros):
                present = [cell not in unusable for cell in column.cells]
                self.dropped[column.name] = present.count(False)
                self.keep = list(map(all, zip(self.keep, present)))
        if not any(self.keep):
            raise InputError(
                f"no row is complete. {self.account()} Use --exclude, or --not-missing."
            )

    def account(self) -> str:
        text = f"Rows: {sum(self.keep)} used, {self.keep.count(False)} dropped."
        causes = ", ".join(f"{name} {count}" for name, count in self.dropped.items())
        return f"{text} Missing or of weight 0, by column: {causes}." if causes else text

    def counts(self) -> dict[str, Any]:
        used, dropped = sum(self.keep), self.keep.count(False)
        return {"rows_used": used, "rows_dropped": dropped, "dropped_by_column": self.dropped}

    def kept(self, column: Column) -> list[str]:
        return list(compress(column.cells, self.keep))

    def numbers(self, column: Column) -> list[float]:
        return list(compress(column.numbers, self.keep))  # type: ignore[arg-type]  # None is dropped.

    def offset(self) -> "list[float] | None":
        return self.numbers(self.roles["offset"]) if "offset" in self.roles else None

    def _require_no_totals(self) -> None:
        """With counts, a last row of totals would pass for one more group."""
        labelled = any(re.search(r"(?i)\b(totals?|sum|all)\b", cell) for cell in self.last_row)
        roles = ["trials", "target"] if "trials" in self.roles else ["weights"] * labelled
        counts = [self.numbers(self.roles[role]) for role in roles if role in self.roles]
        suspect = counts and self.keep[-1] and (labelled or len(counts[0]) > 4)
        if suspect and all(sum(values[:-1]) == values[-1] for values in counts):
            raise InputError(f"row {self.rows[-1]} is the total of the rows above it. Delete it.")

    def outcome(self) -> "tuple[list[Any], list[float] | None]":
        """y, as labels or proportions, and the weights."""
        self._require_no_totals()
        target = self.roles["target"]
        weights = self.numbers(self.roles["weights"]) if "weights" in self.roles else None
        if "trials" in self.roles:
            trials, successes = self.numbers(self.roles["trials"]), self.numbers(target)
            for row, count, total in zip(compress(self.rows, self.keep), successes, trials):
                if not (0 <= count <= total and count.is_integer()):
                    raise InputError(
                        f"row {row}, column {target.name!r}: {count:g} is not a count out of "
                        f"{total:g}. For proportions, give the trials as --weights."
                    )
            shares = [count / total for count, total in zip(successes, trials)]
            return shares, [w * n for w, n in zip(weights, trials)] if weights else trials
        if not target.words:
            values = self.numbers(target)
            if weights and min(values) >= 0 and max(values) <= 1:
                return values, weights
        cells = self.kept(target)
        levels = target.spellings(cells, ignore_case=True)
        labels = [levels[cell] for cell in cells]
        common = [label for label, _ in Counter(labels).most_common()]
        if len(common) > 2:
            raise InputError(
                f"{target.at(cells[labels.index(common[2])])} is a third value of the target, "
                f"after {common[0]!r} and {common[1]!r}. Recode it, or drop it with --missing. "
                "Counts need --trials, and proportions --weights."
            )
        if not target.words and all(value.is_integer() for value in values):
            return list(map(int, values)), weights
        return labels, weights
