"""A model's features and terms: all that is needed to turn named data into X."""

from ..errors import InputError
from ..runtime.hints import Any, Iterator, Sequence, Vector
from .cells import PLAIN, Notation, missing_value
from .features import Feature
from .tables import Table, require_distinct
from .terms import Term, Variable

INTERCEPT = "(Intercept)"


class Design:
    """Without `terms`, each feature is a term by itself."""

    def __init__(
        self,
        features: Sequence[Feature],
        terms: "Sequence[Term] | None" = None,
        notation: Notation = PLAIN,
    ):
        self.features, self.notation = list(features), notation
        self.terms = [Term([Variable(f)]) for f in features] if terms is None else list(terms)
        self.columns = [name for term in self.terms for name in term.columns]
        self.aliased: list[str] = []  # The columns in any dependence for which one was dropped.
        self.term_names = [term.name for term in self.terms for _ in term.columns]  # By column.
        require_distinct(self.columns)
        require_distinct([feature.name for feature in features])

    def __repr__(self) -> str:
        return "<design: " + " + ".join([term.name for term in self.terms]) + ">"

    def without(self, columns: Sequence[str]) -> "Design":
        terms = [Term(term.variables, term.dropped + list(columns)) for term in self.terms]
        return Design(self.features, terms, self.notation)

    def build(
        self, values: Sequence[Sequence[Any]], rows: Sequence[int], faults: dict[int, InputError]
    ) -> list[Any]:
        """The columns of X, less the intercept's, from each feature's numbers or codes."""
        by_name = {feature.name: some for feature, some in zip(self.features, values)}
        return [column for term in self.terms for column in term.build(by_name, rows, faults)]

    def read_cells(
        self, cells: Sequence[Sequence[Any]], rows: Sequence[int], notation: Notation
    ) -> tuple[list[Any], dict[int, InputError]]:
        """The same, from each feature's raw cells; and, by place, why any row has no value."""
        values, faults = [], {}
        for feature, some in zip(self.features[::-1], list(cells)[::-1]):  # The first fault stays.
            read, its_faults = feature.read(some, rows, notation)
            values.append(read)
            faults.update(its_faults)
        return self.build(values[::-1], rows, faults), faults

    def locate(self, table: Table) -> "tuple[Design, list[int]]":
        """What to read, and where. The table has the raw features, or X's own columns."""
        design, places = self, [table.find(feature.name) for feature in self.features]
        if None in places:
            encoded = [_find_encoded(table, name) for name in self.columns]
            if None in encoded:
                table.index(self.features[places.index(None)].name)  # Raises, with a suggestion.
            design, places = Design([Feature(name) for name in self.columns]), encoded
        if len(set(places)) < len(places):
            raise InputError("two of the model's columns match one in the table", "Rename one.")
        return design, [j for j in places if j is not None]

    def read(self, table: Table) -> Iterator[tuple[Sequence[int], list[Any]]]:
        """Each block's rows and columns."""
        design, places = self.locate(table)
        for rows, cells in table.chunks(places):
            columns, faults = design.read_cells(cells, rows, self.notation)
            if faults:
                raise faults[min(faults)]
            if design is not self:
                self.require_possible(columns, rows[0])
            yield rows, columns

    def require_possible(self, columns: Sequence[Vector], first_row: int) -> None:
        """Refuse numbers in X's own columns that are surely raw codes, or missing values."""
        remaining = iter(columns)
        for term in self.terms:
            is_category = all(v.feature.levels is not None for v in term.variables)
            is_raw = not is_category and term.columns == [term.variables[0].feature.name]
            for name in term.columns:
                column = next(remaining)
                for row, value in enumerate(column if is_category or is_raw else (), first_row):
                    if is_category and not 0 <= value <= 1:
                        cause = f"row {row} of X has {value:g} in the indicator {name}"
                        raise InputError(cause, "Give raw values by name.", [name], row)
                    if is_raw and value in self.notation.sentinels:
                        raise missing_value(row, name)

    def limits_numbers(self) -> bool:
        """Whether `require_possible` could refuse anything."""
        return bool(self.notation.sentinels) or any(f.levels is not None for f in self.features)


def _find_encoded(table: Table, column: str) -> "int | None":
    """An indicator such as colour[red] may be spelled as pandas, R or patsy would spell it."""
    spellings = [column]
    if column.endswith("]") and column.count("[") == 1:
        name, level = column[:-1].split("[")
        spellings += [
            f"{name}_{level}",
            name + level,
            f"{name}[T.{level}]",
            f"{name}={level}",
            level,
        ]
    for spelling in spellings:
        j = table.find(spelling)
        if j is not None:
            return j
    return None
