"""The command line. Exit status: 0 done, 1 no valid answer or failed check, 2 bad input."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ..errors import InputError, Option, PurelrError
from .arguments import parse
from .output import note


def as_flag(option: Option) -> str:
    """One of the library's options, as it is typed here."""
    flag = "--" + option.name.replace("_", "-")
    return f"{flag} {option.value}" if isinstance(option.value, str) else flag


def main(argv: "Sequence[str] | None" = None) -> int:
    args = parse(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # Pipes get UTF-8 and \n on every platform.
        sys.stdout.reconfigure(
            encoding=None if sys.stdout.isatty() else "utf-8", errors="replace", newline=""
        )
    try:
        status: int = getattr(import_module(args.module, __name__), f"run_{args.command}")(args)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit.
        return 141
    except KeyboardInterrupt:
        note("interrupted")
        return 130
    except ModuleNotFoundError as error:
        note(f"this copy of purelr cannot {args.command}: {error}")
        return 2
    except OSError as error:
        note(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return 2
    except PurelrError as error:
        note(error.message(as_flag))
        return 2 if isinstance(error, InputError) else 1
