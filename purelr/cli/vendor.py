"""The `vendor` and `selftest` commands."""

import argparse
import os

from .. import selftest
from ..errors import InputError
from .amalgamate import single_file
from .output import require_writable, write


def run_vendor(args: argparse.Namespace) -> int:
    require_writable([args.output], [])
    if os.path.exists(args.output):
        with open(args.output, "rb") as file:
            if not file.read(10) == b'"""purelr ':
                raise InputError(
                    f"{args.output} exists and is not a copy of purelr: delete it first"
                )
    write(args.output, single_file())
    return 0


def run_selftest(args: argparse.Namespace) -> int:
    print(selftest())
    return 0
