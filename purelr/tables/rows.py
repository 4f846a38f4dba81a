"""The rows of a surveyed table that are complete, and have weight."""

from ..data.counts import RowCounts
from ..errors import InputError, Option
from ..runtime.hints import Iterable, Iterator, Sequence
from ..runtime.portable import picker
from .survey import Chunk, Column, Piece


class CompleteRows:
    """Only the `used` columns can cost a row. A 0 does so in those that hold `counts`."""

    def __init__(
        self,
        store: Iterable[Chunk],
        columns: Sequence[Column],
        used: Sequence[Column],
        counts: Sequence[Column],
    ):
        self._store, self._columns = store, columns
        self._used, self._counts = [columns.index(column) for column in used], counts
        given, kept, by_column = 0, 0, {column.name: 0 for column in used}
        for rows, pieces in store:
            unusable = self._unusable(pieces)
            given, kept = given + len(rows), kept + len(rows) - len(set().union(*unusable))
            for column, places in zip(used, unusable):
                by_column[column.name] += len(places)
        self.counts = RowCounts(kept, given - kept, {name: n for name, n in by_column.items() if n})
        if not kept:
            raise InputError(
                f"no row is complete. {self.counts.account()[:-1]}"
                if given
                else "the table has no rows",
                ["Use ", Option("exclude"), ", or ", Option("not_missing"), "."] if given else "",
            )

    def _unusable(self, pieces: Sequence[Piece]) -> list[list[int]]:
        """For each used column, the places of the rows that it costs."""
        result = []
        for k in self._used:
            column, (numbers, codes), places = self._columns[k], pieces[k], []
            if column in self._counts and numbers is not None:  # A missing cell holds 0 too.
                places = [i for i, value in enumerate(numbers) if not value]
            elif codes is not None and not column.absent.isdisjoint(codes):
                places = [i for i, code in enumerate(codes) if code in column.absent]
            result.append(places)
        return result

    def with_places(
        self,
    ) -> Iterator[tuple[int, Sequence[int], Sequence[int], dict[Column, Piece]]]:
        """For each chunk: its size; and its complete rows' places, numbers and pieces."""
        for rows, pieces in self._store:
            size = len(rows)
            lost = set().union(*self._unusable(pieces)) if self.counts.dropped else ()
            places: Sequence[int] = range(size)
            if lost:
                places = [i for i in places if i not in lost]
                pick = picker(places)
                rows = pick(rows)
                pieces = [
                    (n if n is None else pick(n), c if c is None else pick(c)) for n, c in pieces
                ]
            yield size, places, rows, dict(zip(self._columns, pieces))

    def __iter__(self) -> Iterator[tuple[Sequence[int], dict[Column, Piece]]]:
        return ((rows, pieces) for _, _, rows, pieces in self.with_places() if rows)
