"""From a table and a request to a design, with every doubt that was met on the way."""

from ..data.cells import Notation
from ..data.design import Design
from ..data.features import Feature
from ..errors import InputError, Option
from ..runtime.floats import INFINITY
from ..runtime.hints import TYPE_CHECKING, Any, Iterator, Sequence
from .doubts import Doubt, all_at_once, decide_kind, is_identifier, require_numbers
from .expansion import coded
from .levels import read_levels
from .marks import Marks
from .outcome import Outcome
from .request import Request
from .rows import CompleteRows
from .survey import Chunk, Column, survey

if TYPE_CHECKING:
    from typing import Protocol

    class Store(Protocol):
        def append(self, chunk: Chunk) -> None: ...
        def __iter__(self) -> Iterator[Chunk]: ...

else:
    Store = object


class Reading:
    """A table, read once into `store`: its complete rows, its classes, its design and its doubts.

    `places` turns the code of each category's cell into the place of its level.
    """

    def __init__(
        self,
        request: Request,
        notation: Notation,
        positive: Any = None,
        store: "Store | None" = None,
    ):
        self.request = request
        self.doubts: list[Doubt] = []
        self.notes: list[str] = []
        store = [] if store is None else store
        self._survey(notation, store)
        self._decide_kinds()
        used = list(self.outcome.roles.values()) + [
            self.columns[n] for n in request.feature_names()
        ]
        try:
            self.rows = CompleteRows(
                store, list(self.columns.values()), list(dict.fromkeys(used)), self.outcome.counts
            )
            self.classes = self.outcome.classes(self.rows, positive, self.doubts)
            self.outcome.require_no_totals(self.rows, request.table.last_cells)
            self.design = self._design()
        except InputError:
            if not self.doubts:
                raise
            raise all_at_once(self.doubts) from None

    def _survey(self, notation: Notation, store: Store) -> None:
        request, table = self.request, self.request.table
        names = list(dict.fromkeys(list(request.roles.values()) + request.feature_names()))
        places, self.columns = [table.names.index(name) for name in names], {}
        for name, j in zip(names, places):
            declared = table.declared_levels(j)
            is_category = (
                name in request.categorical or declared is not None or table.holds_booleans(j)
            )
            is_category = (
                is_category
                and name not in request.roles.values()
                and name not in request.must_be_numbers()
            )
            self.columns[name] = Column(name, notation, is_category, declared)
            if name == request.roles.get("clusters"):
                self.columns[name] = Column(name, notation, True, declared, INFINITY)
        marks = None if notation.decimal else Marks()
        survey(table, places, list(self.columns.values()), store.append, marks)
        roles = {role: self.columns[name] for role, name in request.roles.items()}
        self.outcome = Outcome(
            roles, table.holds_booleans(table.names.index(request.roles["target"]))
        )
        self.notation = notation if marks is None else notation.with_decimal(self._decimal(marks))
        self.knows_decimal = marks is None or bool(marks.sure["."] or marks.sure[","])

    def _decimal(self, marks: Marks) -> str:
        """Each number was read by its own mark, which is right only if they all agree."""
        try:
            decimal = marks.decimal(self.request.table.delimiter)
        except InputError as error:
            setting = [part for part in error.remedy_parts if isinstance(part, Option)][0]
            self.doubts.append(
                Doubt(error.cause, error.remedy_parts, error.columns[0], error.row, setting)
            )
            return "."
        for (name, mark), (row, cell) in marks.examples.items():
            if mark != decimal:
                stray = Notation(decimal=decimal).bad_number(row, name, cell)
                self.doubts.append(Doubt(stray.cause, stray.remedy_parts, name, row, None))
        return decimal

    def _decide_kinds(self) -> None:
        """A column in doubt is set aside, so that the doubts about the others are found too."""
        request = self.request
        role_doubts, names = self.outcome.doubts(), request.feature_names()
        self.doubts += role_doubts
        for doubt in role_doubts:
            column = self.columns[doubt.column]
            column.absent.update([code for code, _ in column.present_words()])
        for name in names:
            column, was_chosen = self.columns[name], name in request.chosen or len(names) == 1
            if (
                name in request.table.unnamed
                and name not in request.chosen
                and self._is_padding(column)
            ):
                request.leave_out(name)
            elif name in request.must_be_numbers() or name in request.roles.values():
                self._note(column, require_numbers(column))
            elif not column.is_category:
                self._note(column, decide_kind(column, was_chosen))

    def _is_padding(self, column: Column) -> bool:
        """A column with no name may be empty, or hold the row names that R and pandas write."""
        if not column.number_count + len(column.words):
            return True
        is_first = column.name == self.request.table.names[0]
        are_names = is_identifier(column) or len(column.words) == column.cell_count
        if is_first and are_names and not column.is_category:
            self.notes.append(
                "The first column has no name. It is taken for row names, and left out."
            )
            return True
        return False

    def _note(self, column: Column, doubt: "Doubt | None") -> None:
        if doubt is None:
            return
        self.doubts.append(doubt)
        if doubt.setting is not None and doubt.setting.name == "missing":
            column.absent.update([code for code, _ in column.present_words()])
        else:
            self.request.leave_out(column.name)

    def _design(self) -> Design:
        request = self.request
        columns = [self.columns[name] for name in request.feature_names()]
        tallies: dict[Column, dict[int, int]] = {c: {} for c in columns if c.is_category}
        for _, pieces in self.rows if tallies else ():
            for column, tally in tallies.items():
                _count(pieces[column][1] or (), tally)
        features: dict[str, Feature] = {}
        self.places: dict[Column, list[int]] = {}
        for column in columns:
            features[column.name] = Feature(column.name)
            if column.is_category:
                baseline = request.baselines.get(column.name)
                features[column.name], self.places[column] = read_levels(
                    column, tallies[column], baseline, self.notation, self.doubts
                )
        terms = coded(request.terms, features, request.intercept)
        return Design(list(features.values()), terms, self.notation)


def _count(codes: Sequence[int], tally: dict[int, int]) -> None:
    from collections import Counter  # Not on every runtime.

    for code, count in Counter(codes).items():
        tally[code] = tally.get(code, 0) + count
