"""The `vendor` and `selftest` commands."""

import argparse
import os

from .. import selftest
from ..errors import InputError
from .amalgamate import single_file
from .output import require_writable, write
from .slim import slim_file


def run_vendor(args: argparse.Namespace) -> int:
    require_writable([args.output], [])
    if os.path.exists(args.output):
        with open(args.output, "rb") as file:
            if not file.read(10) == b'"""purelr ':
                raise InputError(
                    f"{args.output} exists and is not a copy of purelr: delete it first"
                )
    try:
        text = slim_file() if args.only else single_file()
    except FileNotFoundError:
        raise InputError("this copy of purelr has no source files to vendor") from None
    write(args.output, text)
    return 0


def run_selftest(args: argparse.Namespace) -> int:
    print(selftest())
    return 0
