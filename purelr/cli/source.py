"""A file's bytes, as lines of text."""

import io
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ..errors import InputError

MAX_LINE = 4_000_000
MAX_BYTES = 1_000_000_000
MAX_CELLS = 20_000_000


@contextmanager
def open_lines(path: str, encoding: str, counted: bool) -> Iterator[tuple[Iterator[str], int]]:
    """The lines; and if `counted`, how many, so that a vast table is refused before it is held."""
    with ExitStack() as stack:
        piped = path == "-"
        file = stack.enter_context(
            open(sys.stdin.fileno() if piped else path, "rb", closefd=not piped)
        )
        if file.peek(4)[:4] in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
            raise InputError(f"{path} is a spreadsheet's binary file: save it as CSV (UTF-8)")
        count, copy = 0, None
        if counted:
            if piped or not file.seekable():
                from tempfile import TemporaryFile  # Slow to import, and only a pipe needs it.

                copy = stack.enter_context(TemporaryFile())
            size = 0
            while chunk := file.read(1 << 20):
                size, count = size + len(chunk), count + (chunk.count(b"\n") or chunk.count(b"\r"))
                if size > MAX_BYTES:
                    raise InputError(f"the table is larger than the limit of {MAX_BYTES:,} bytes")
                require_within_limit(count)
                if copy:
                    copy.write(chunk)
            (copy or file).seek(0)
        try:
            text = io.TextIOWrapper(copy or file, encoding, "surrogateescape", newline="")
        except LookupError:
            raise InputError(f"--encoding {encoding} is not a known text encoding") from None
        yield _lines(text), count


def _lines(text: io.TextIOWrapper) -> Iterator[str]:
    number = 1
    try:
        while line := text.readline(MAX_LINE):
            if len(line) == MAX_LINE:
                raise InputError(
                    f"row {number} is longer than the limit of {MAX_LINE:,} characters"
                )
            if "\0" in line:
                raise UnicodeError
            line.encode()  # Fails on a byte that did not decode.
            yield line.removeprefix("\ufeff")
            number += 1
    except UnicodeError:
        raise InputError(
            f"row {number} is not {text.encoding} text: name the file's encoding, "
            "as in --encoding cp1252 or --encoding utf-16"
        ) from None


def require_within_limit(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(
            f"the table has more than the limit of {MAX_CELLS:,} cells (rows times terms). "
            "Use fewer rows, or fewer columns with --features."
        )
