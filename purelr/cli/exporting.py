"""The `export` command."""

import argparse

from ..export import export
from .output import require_writable, write
from .scoring import read_model


def run_export(args: argparse.Namespace) -> int:
    require_writable([args.output], [args.model])
    text = export(read_model(args.model), args.to, float32=args.float32, prefix=args.prefix)
    if args.output:
        write(args.output, text)
    else:
        print(text, end="")
    return 0
