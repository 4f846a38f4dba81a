"""One reading of a table, which keeps each cell as a number or as the code of a word."""

from ..data.cells import Notation, place
from ..data.tables import Table
from ..errors import InputError
from ..runtime.hints import TYPE_CHECKING, Any, Callable, Sequence, Vector
from ..runtime.portable import packed, picker
from .marks import Marks

NUMBER, ABSENT, FIRST_WORD = 0, 1, 2  # The codes of cells.
MOST_WORDS = 5000  # A column with more is no category, and the rest share the last code.
FEW_NUMBERS = 12  # So few different numbers might be codes.
FEW_WORDS = 100

if TYPE_CHECKING:
    # Some rows of a column: their numbers, or None if none has one; their codes, or None if all do.
    Piece = tuple["Vector | None", "Sequence[int] | None"]
    Chunk = tuple[Sequence[int], list[Piece]]  # The rows' numbers, and a piece of each column.
else:
    Piece = Chunk = object


class Column:
    """What a column holds. A word is any cell that is neither a number nor missing.

    In a column known to be a category, every cell is a word. A `declared` level is never missing.
    """

    def __init__(
        self,
        name: str,
        notation: Notation,
        is_category: bool,
        declared: "Sequence[Any] | None",
        most_words: float = MOST_WORDS,
    ):
        self.name, self.notation = name, notation
        self._most_words = most_words
        self.is_category, self.declared = is_category, declared
        self.words: list[Any] = []
        self.word_rows: list[int] = []  # Where each first stands.
        self.absent = {ABSENT}  # The codes that stand for a missing value.
        self.cell_count = self.number_count = 0
        self.first_number: "tuple[int, Any] | None" = None
        self.some_numbers: set[float] = set()  # Until there are more than a few.
        self.are_whole, self.lowest, self.highest, self.total = True, 0.0, 0.0, 0.0  # While whole.
        self._codes: dict[Any, int] = {}

    def add(self, cells: Sequence[Any], rows: Sequence[int]) -> Piece:
        self.cell_count += len(cells)
        numbers = None if self.is_category else self.notation.numbers(cells)
        if numbers is not None:
            self._note_numbers(numbers, rows[0], cells[0])
            return numbers, None
        for _ in range(2):
            try:
                return None, picker(cells)(self._codes)
            except (KeyError, TypeError, ValueError):
                self._learn_words(cells, rows)
        return self._add_cell_by_cell(cells, rows)

    def _learn_words(self, cells: Sequence[Any], rows: Sequence[int]) -> None:
        """Give codes to a few new words at once, so that no loop need visit every cell."""
        new = set(cells).difference(self._codes) if set(map(type, cells)) == {str} else set()
        if len(new) <= FEW_WORDS and all(self.notation.number(cell) is None for cell in new):
            for i in sorted(map(cells.index, new)):
                self._new_code(cells[i], rows[i])

    def _add_cell_by_cell(self, cells: Sequence[Any], rows: Sequence[int]) -> Piece:
        numbers, codes = [], []
        for cell, row in zip(cells, rows):
            try:
                code, value = self._codes.get(cell), None
            except (TypeError, ValueError):  # It has no hash.
                raise self.unusable(row, cell) from None
            if code is None:
                value = None if self.is_category else self.notation.number(cell)
                is_number = value is not None and value not in self.notation.sentinels
                code = NUMBER if is_number else self._new_code(cell, row)
            numbers.append(value if code == NUMBER and value is not None else 0.0)
            codes.append(code)
        if NUMBER not in codes:
            return None, codes
        first = codes.index(NUMBER)
        self._note_numbers(
            [x for x, code in zip(numbers, codes) if code == NUMBER], rows[first], cells[first]
        )
        return packed(numbers), codes

    def _new_code(self, cell: Any, row: int) -> int:
        is_declared = isinstance(cell, str) and cell in (self.declared or ())
        if not is_declared and self.notation.is_missing(cell, among_numbers=False):
            if cell is None or isinstance(cell, str):  # Each NaN would be a new key.
                self._codes[cell] = ABSENT
            return ABSENT
        if len(self.words) < self._most_words:
            self._codes[cell] = FIRST_WORD + len(self.words)
            self.words.append(cell)
            self.word_rows.append(row)
        return FIRST_WORD + len(self.words) - 1

    def _note_numbers(self, numbers: Vector, first_row: int, first_cell: Any) -> None:
        if self.first_number is None:
            self.first_number = (first_row, first_cell)
            self.lowest = numbers[0]
            self.highest = numbers[0]
        self.number_count += len(numbers)
        if len(self.some_numbers) <= FEW_NUMBERS:
            self.some_numbers.update(numbers)
        self.are_whole = self.are_whole and all(map(float.is_integer, numbers))
        if self.are_whole:
            self.lowest = min(self.lowest, min(numbers))
            self.highest = max(self.highest, max(numbers))
            self.total += sum(numbers)

    def present_words(self) -> list[tuple[int, Any]]:
        """Each with its code."""
        return [pair for pair in enumerate(self.words, FIRST_WORD) if pair[0] not in self.absent]

    def row_of(self, code: int) -> int:
        return self.word_rows[code - FIRST_WORD]

    def at(self, code: int) -> str:
        return place(self.row_of(code), self.name, self.words[code - FIRST_WORD])

    def unusable(self, row: int, cell: Any) -> InputError:
        cause = f"{place(row, self.name, cell)} is neither a number nor text"
        return InputError(cause, "", [self.name], row)

    def drop_doubtful_words(self) -> None:
        """Take words such as None as missing, where they cannot be levels."""
        for code, word in self.present_words():
            if self.notation.is_missing(word, among_numbers=True):
                self.absent.add(code)


def survey(
    table: Table,
    places: Sequence[int],
    columns: Sequence[Column],
    keep: Callable[[Chunk], object],
    marks: "Marks | None",
) -> None:
    """Read these columns of the table, pass each chunk to `keep`, and gather any `marks`."""
    for rows, cells in table.chunks(places):
        pieces = [column.add(some, rows) for column, some in zip(columns, cells)]
        for column, some, (numbers, _) in zip(columns, cells, pieces):
            if marks is not None and numbers is not None and str in map(type, some):
                marks.add(column.name, some, rows)
        keep((rows, pieces))
