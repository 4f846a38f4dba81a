"""A table's chunks: in memory while they are few, and then in a temporary file."""

from collections.abc import Iterator

from ..runtime.hints import Any
from ..tables.survey import Chunk

CELLS_IN_MEMORY = 2_000_000


class Spool:
    """The file has no name, so nothing is left behind however the process ends."""

    def __init__(self) -> None:
        self._held: list[Chunk] = []
        self._cells = 0
        self._file: Any = None
        self._starts: list[int] = []

    def append(self, chunk: Chunk) -> None:
        self._cells += len(chunk[0]) * len(chunk[1])
        if self._cells <= CELLS_IN_MEMORY:
            self._held.append(chunk)
            return
        import pickle  # Slow to import, and only a large table needs them.
        import tempfile
        import weakref

        if self._file is None:
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        self._starts.append(self._file.seek(0, 2))
        pickle.dump(chunk, self._file)

    def __iter__(self) -> Iterator[Chunk]:
        yield from self._held
        for start in self._starts:
            import pickle

            self._file.seek(start)
            yield pickle.load(self._file)
