"""Data whose columns have names, from any container. Nothing is imported for those."""

from ..errors import InputError, listed
from ..maths.blocks import joined
from ..runtime.hints import Any, Iterator, Sequence
from .cells import folded
from .values import SEQUENCES, as_sequence, in_blocks, is_boolean, is_date, iterate, read_per_row


class Table:
    """Named columns, read some rows at a time. A file is one too."""

    names: list[str]
    delimiter = ""  # A file's, which says something of how it writes numbers.
    unnamed: Sequence[str] = ()  # What a file's columns with no header are called.
    last_cells: Sequence[Any] = ()  # Of the last row, once it is read.

    def chunks(self, places: Sequence[int]) -> Iterator[tuple[Sequence[int], list[Sequence[Any]]]]:
        """Some rows' numbers, and their cells in each of these columns."""
        raise NotImplementedError

    def declared_levels(self, j: int) -> "list[Any] | None":
        """None, unless the column's type is a category. Then its levels, if they have an order."""
        return None

    def holds_booleans(self, j: int) -> bool:
        return False

    def describe(self) -> str:
        return "the table"

    def find(self, name: str) -> "int | None":
        """The column of this name, in any letter case."""
        found = [j for j, known in enumerate(self.names) if known == name]
        found = found or [j for j, known in enumerate(self.names) if folded(known) == folded(name)]
        if len(found) > 1:
            raise InputError(f"{repr(name)} could be {listed([self.names[j] for j in found])}")
        return found[0] if found else None

    def index(self, name: str) -> int:
        j = self.find(name)
        if j is None:
            cause = f"{self.describe()} has no column {repr(name)}"
            raise InputError(cause, suggestion(name, self.names), [name])
        return j


def suggestion(name: str, known: Sequence[str]) -> str:
    spellings = {folded(text): text for text in known}
    try:
        from difflib import get_close_matches  # Slow to import, and not on every runtime.

        close = get_close_matches(folded(name), spellings, n=1)
    except ImportError:
        close = []
    close = close or [text for text in spellings if text.strip(",;|'\" ") == folded(name)]
    return f"Did you mean {repr(spellings[close[0]])}?" if close else f"There are: {listed(known)}."


def require_distinct(names: Sequence[str]) -> None:
    if len(set(names)) < len(names):
        repeated = [name for name in names if names.count(name) > 1]
        raise InputError(f"two columns are named {repr(repeated[0])}", columns=repeated[:1])


class ColumnTable(Table):
    """Each column is a container of its own: a list, an array, or a series of any library."""

    def __init__(self, names: Sequence[Any], columns: Sequence[Any], height: int):
        self.names, self.columns, self.height = list(map(str, names)), list(columns), height
        # The names that pandas gives to nameless columns.
        self.is_numbered = all(type(name) is int and name == j for j, name in enumerate(names))
        require_distinct(self.names)
        self.unnamed = [name for name in self.names if name in ("", "Unnamed: 0")]
        self._cells: dict[int, Sequence[Any]] = {}

    def name_for(self, role: str, value: Any) -> str:
        """The column that a value names; or the name under which its numbers now join the table."""
        if isinstance(value, str):
            return value
        self.names.append(f"({role})")
        self.columns.append(joined(read_per_row(value, role, self.height, 0.0)))
        return self.names[-1]

    def cells(self, j: int) -> Sequence[Any]:
        if j not in self._cells:
            what, column = f"column {repr(self.names[j])}", self.columns[j]
            # Dates stay as they are, to be refused with their place.
            self._cells[j] = as_sequence(
                list(column) if is_date(column) else column, what, self.height
            )
        return self._cells[j]

    def chunks(self, places: Sequence[int]) -> Iterator[tuple[Sequence[int], list[Sequence[Any]]]]:
        columns = [self.cells(j) for j in places]
        self.last_cells = [column[-1] for column in columns if column]
        for first, rows in in_blocks(range(self.height)):
            yield rows, [column[first : first + len(rows)] for column in columns]

    def declared_levels(self, j: int) -> "list[Any] | None":
        return declared_levels(self.columns[j])

    def holds_booleans(self, j: int) -> bool:
        for cell in self.cells(j):
            if isinstance(cell, (bool, int, str)) or is_boolean(cell):
                return is_boolean(cell)
        return False


def declared_levels(column: Any) -> "list[Any] | None":
    """As `Table.declared_levels`, for a column of pandas, polars or pyarrow."""
    kind = getattr(column, "dtype", None)
    kind = getattr(column, "type", None) if kind is None else kind
    name = type(kind).__name__
    if name in ("CategoricalDtype", "Enum"):
        return list(iterate(kind.categories, "the categories"))  # type: ignore[union-attr]
    if name == "DictionaryType" and kind.ordered:  # type: ignore[union-attr]
        levels: list[Any] = []
        for chunk in getattr(column, "chunks", [column]):
            levels += [level for level in chunk.dictionary.to_pylist() if level not in levels]
        return levels
    return [] if name in ("Categorical", "DictionaryType") else None


def field_names(record: Any) -> "list[Any] | None":
    """The names in a row, if any: a dict, a named tuple, or a database's or NumPy's row."""
    if hasattr(record, "_fields"):
        return list(record._fields)
    if hasattr(record, "keys"):
        keys = list(record.keys())
        is_numbered = hasattr(record, "iloc") and not any(isinstance(key, str) for key in keys)
        return None if is_numbered else keys
    names = getattr(getattr(record, "dtype", None), "names", None)
    return None if names is None else list(names)


def read_container(X: Any, what: str = "X") -> "ColumnTable | list[Any]":
    """A table, if the data carry names. Otherwise their rows, of which some may be dicts."""
    if isinstance(X, ColumnTable):
        return X
    if hasattr(X, "column_names"):  # pyarrow.
        return ColumnTable(X.column_names, X.columns, X.num_rows)
    if hasattr(X, "get_columns"):  # polars.
        return ColumnTable(X.columns, X.get_columns(), X.height)
    if hasattr(X, "iloc") and hasattr(X, "columns"):  # pandas.
        return ColumnTable(X.columns.tolist(), [column for _, column in X.items()], len(X))
    names = None if hasattr(X, "toarray") else field_names(X)
    if names is not None:
        return _from_fields(names, _field_values(X, names))
    if isinstance(X, list) and set(map(type, X)) <= set(SEQUENCES):
        return X
    rows = [_copied(row, i, what) for i, row in enumerate(iterate(X, what))]
    if rows and all(isinstance(row, dict) for row in rows):
        return _from_records(rows)
    description = getattr(X, "description", None)  # A database cursor's.
    if rows and description:
        return ColumnTable([field[0] for field in description], list(zip(*rows)), len(rows))
    return rows


def _field_values(record: Any, names: Sequence[Any]) -> list[Any]:
    return list(record) if hasattr(record, "_fields") else [record[name] for name in names]


def _copied(row: Any, i: int, what: str) -> Any:
    """Each row is copied as it comes, since a generator may reuse its buffer."""
    if type(row) in SEQUENCES:
        return row[:]
    names = field_names(row)
    if names is None:
        try:
            return list(iterate(row, f"row {i} of {what}"))
        except InputError as error:
            fix = f"For one column, pass [[x] for x in {what}]. For one row, pass [{what}]."
            raise InputError(error.cause, error.remedy or fix, row=i) from None
    if None in names:  # Where csv.DictReader puts cells that have no name.
        raise InputError(f"row {i} of {what} has more cells than names", row=i)
    record = dict(zip(names, _field_values(row, names)))
    if len(record) < len(names):
        raise InputError(f"row {i} of {what} has two fields of one name", row=i)
    return record


def _from_fields(names: Sequence[Any], fields: Sequence[Any]) -> ColumnTable:
    """A dict of columns, or one record."""
    are_columns = [
        (isinstance(f, SEQUENCES) or hasattr(f, "__len__"))  # MicroPython's lists have none.
        and getattr(f, "shape", None) != ()
        and not isinstance(f, (str, bytes))
        for f in fields
    ]
    if not all(are_columns):
        return ColumnTable(names, [[field] for field in fields], 1)
    require_same_index([(f"column {repr(name)}", field) for name, field in zip(names, fields)])
    return ColumnTable(names, fields, len(fields[0]) if fields else 1)


def _from_records(records: Sequence[dict[Any, Any]]) -> ColumnTable:
    """A field that a record lacks is a missing value."""
    names = list(records[0])
    known = set(names)
    for record in records:
        if not known.issuperset(record):
            names += [name for name in record if name not in known]
            known.update(record)
    columns = [[record.get(name) for record in records] for name in names]
    return ColumnTable(names, columns, len(records))


def require_same_index(arguments: Sequence[tuple[str, Any]]) -> None:
    """pandas pairs rows by index, and purelr by position. So the two must agree."""
    indexed = []
    for what, value in arguments:
        if value is None or type(value) in SEQUENCES:
            continue
        if isinstance(value, dict) and not hasattr(value, "toarray") and value:
            value = next(iter(value.values()))
        if hasattr(getattr(value, "index", None), "equals"):
            indexed.append((what, value.index))
    for what, index in indexed[1:]:
        if len(index) == len(indexed[0][1]) and not index.equals(indexed[0][1]):
            raise InputError(
                f"{indexed[0][0]} and {what} have different indexes, so their rows may not match",
                "Align them with .loc or .reindex; or, if they are in order, use .to_numpy().",
            )
