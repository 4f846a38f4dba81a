"""A file's bytes, as lines of text."""

import io
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain, islice

from ..errors import InputError
from ..runtime.hints import Any

MAX_LINE = 4_000_000
BATCH = 64  # Lines checked at once.
BOM = "\ufeff"
BINARY = {
    b"PK\x03\x04": "is a zip, or a spreadsheet's binary file: save it as CSV (UTF-8)",
    b"\xd0\xcf\x11\xe0": "is a spreadsheet's binary file: save it as CSV (UTF-8)",
    b"\x1f\x8b": "is compressed: give it a name that ends in .gz, or decompress it",
}


class Source:
    """Text that can be read from its start once; or again, if it was opened for that."""

    def __init__(self, file: Any, path: str, encoding: str):
        try:
            self._text = io.TextIOWrapper(file, encoding, "surrogateescape", newline="")
        except LookupError:
            raise InputError(f"--encoding {encoding} is not a known text encoding") from None
        self.path, self.has_bom, self._was_read = path, False, False

    def lines(self) -> Iterator[str]:
        if self._was_read:
            self._text.seek(0)
        self._was_read = True
        return chain.from_iterable(self._batches())

    def _batches(self) -> Iterator[list[str]]:
        lines, number = iter(partial(self._text.readline, MAX_LINE), ""), 1
        while batch := self._next_batch(lines, number):
            text = "".join(batch)
            if len(text) >= MAX_LINE or not _is_text(text):
                for row, line in enumerate(batch, number):
                    if len(line) == MAX_LINE:
                        raise InputError(
                            f"row {row} is longer than the limit of {MAX_LINE:,} characters"
                        )
                    if not _is_text(line):
                        raise self._not_text(row)
            self.has_bom = self.has_bom or (number == 1 and text.startswith(BOM))
            yield [line.removeprefix(BOM) for line in batch] if BOM in text else batch
            number += len(batch)

    def _next_batch(self, lines: Iterator[str], number: int) -> list[str]:
        try:
            return list(islice(lines, BATCH))
        except UnicodeError:
            raise self._not_text(number) from None
        except Exception as error:  # gzip and zlib have several.
            if not self.path.lower().endswith(".gz") or isinstance(error, MemoryError):
                raise
            raise InputError(f"{self.path} is damaged, or is not gzip: {error}") from None

    def _not_text(self, row: int) -> InputError:
        return InputError(
            f"row {row} is not {self._text.encoding} text: name the file's encoding, "
            "as in --encoding cp1252 or --encoding utf-16"
        )


def _is_text(text: str) -> bool:
    try:
        text.encode()  # Fails on a byte that did not decode.
    except UnicodeError:
        return False
    return "\0" not in text


@contextmanager
def open_source(path: str, encoding: str, twice: bool = False) -> Iterator[Source]:
    piped = path == "-"
    location = sys.stdin.fileno() if piped else path
    # The file is not entered through the stack, which on Python 3.15 imports the slow `inspect`.
    with open(location, "rb", closefd=not piped) as raw, ExitStack() as stack:
        file: Any = raw
        is_compressed = path.lower().endswith(".gz")
        for start, cause in BINARY.items():
            if not is_compressed and raw.peek(4).startswith(start):
                raise InputError(f"{path} {cause}")
        if twice and (piped or not raw.seekable()):
            from shutil import copyfileobj  # Slow to import, and only a pipe needs them.
            from tempfile import TemporaryFile

            file = stack.enter_context(TemporaryFile())
            copyfileobj(raw, file)
            file.seek(0)
        if is_compressed:
            from gzip import GzipFile

            file = stack.enter_context(GzipFile(fileobj=file, mode="rb"))
        yield Source(file, path, encoding)
