"""The command line. Exit status: 0 done, 1 no valid answer or failed check, 2 bad input."""

import gc
import io
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from ..errors import InputError, PurelrError
from ..runtime.hints import Any
from ..runtime.host import CPYTHON
from .arguments import parse
from .output import as_flag, note


class Terminated(BaseException):
    """A signal to stop. As an exception, it lets temporary files and children be cleaned up."""


def main(argv: "Sequence[str] | None" = None) -> int:
    if CPYTHON:
        gc.set_threshold(100_000)  # Rows are many small objects, and hold no cycles to collect.
    _prepare_streams()
    args = parse(sys.argv[1:] if argv is None else argv)
    try:
        with _signals_as_exceptions():
            status: int = getattr(_module_of(args.command), f"run_{args.command}")(args)
            sys.stdout.flush()
        if argv is None and CPYTHON:
            gc.freeze()  # The process is about to end, and need not free its rows one by one.
        return status
    except KeyboardInterrupt:
        message, status = "interrupted", 130
    except Terminated as stop:
        message, status = "terminated", 128 + stop.args[0]
    except MemoryError:
        message, status = "out of memory. Use fewer rows or columns, or a larger machine.", 2
    except ModuleNotFoundError as error:
        message, status = f"this copy of purelr cannot {args.command}: {error}", 2
    except BrokenPipeError:
        message, status = "", 141
    except OSError as error:
        message, status = f"{error.filename}: {error.strerror}" if error.filename else str(error), 2
    except PurelrError as error:
        message, status = error.message(as_flag), 2 if isinstance(error, InputError) else 1
    _give_up_on_broken(sys.stdout)
    if message:
        note(message)
    _give_up_on_broken(sys.stderr)
    return status


def _module_of(command: str) -> object:
    """Only the one that is needed loads. Plain imports let PyInstaller and its like find them."""
    module: object
    if command == "fit":
        from . import fitting as module
    elif command == "predict":
        from . import predicting as module
    elif command == "evaluate":
        from . import evaluating as module
    elif command == "contrast":
        from . import contrasting as module
    elif command == "export":
        from . import exporting as module
    elif command in ("certify", "verify", "check"):
        from . import proving as module
    elif command in ("conform", "vectors"):
        from . import conform as module
    else:
        from . import vendor as module
    return module


def _prepare_streams() -> None:
    """A closed stream gets a stand-in, so that no file takes its number, and no note strays.

    Input is then empty, and notes are lost. Output still fails, because results must not be.
    """
    for name, flags, mode in [
        ("stdin", os.O_RDONLY, "r"),
        ("stdout", os.O_RDONLY, "w"),
        ("stderr", os.O_WRONLY, "w"),
    ]:
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.open(os.devnull, flags), mode, encoding="utf-8"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):  # Pipes get UTF-8 and \n on every platform.
        sys.stdout.reconfigure(
            encoding=None if sys.stdout.isatty() else "utf-8", errors="replace", newline=""
        )


def _give_up_on_broken(stream: Any) -> None:
    """Otherwise Python would try it again at exit, and print a traceback."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def _signals_as_exceptions() -> Iterator[None]:
    def stop(number: int, frame: object) -> None:
        raise Terminated(number)

    earlier = {}
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number is not None and signal.getsignal(number) == signal.SIG_DFL:  # Not under nohup.
            with suppress(ValueError):  # Only the main thread may.
                earlier[number] = signal.signal(number, stop)
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
