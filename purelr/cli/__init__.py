"""The command line. Exit status: 0 done, 1 no valid answer or failed check, 2 bad input."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ..errors import InputError, PurelrError
from .arguments import parse
from .output import note

FLAGS = {  # The library's words for its options, and ours.
    "firth=True": "--firth",
    "l2 above 0": "--l2 above 0",
    "raise l2": "raise --l2",
    "raise max_iter": "raise --max-iter",
    "learning_rate": "--learning-rate",
    "solver='gd'": "--solver gd",
}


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
        message = str(error)
        for words, flag in FLAGS.items():
            message = message.replace(words, flag)
        note(message)
        return 2 if isinstance(error, InputError) else 1
