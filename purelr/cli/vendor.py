"""The `vendor` and `selftest` commands."""

import argparse
import ast
import os
import pkgutil
import posixpath
import re

from .. import __version__, selftest
from ..errors import InputError
from .output import require_writable, write

PACKAGE = __name__.rsplit(".", 2)[0]


def _read(path: str) -> str:
    return (pkgutil.get_data(PACKAGE, path) or b"").decode().replace("\r\n", "\n")


def _collect(path: str, parts: dict[str, str]) -> None:
    """Add a module after those that it imports, less the imports, which one file does not need."""
    if path in parts:
        return
    source = _read(path)
    lines = source.split("\n")
    imports = [
        node for node in ast.parse(source).body if isinstance(node, ast.ImportFrom) and node.level
    ]
    for node in imports:
        target = posixpath.join(path, *[".."] * node.level, *str(node.module).split("."))
        _collect(posixpath.normpath(target) + ".py", parts)
    for node in reversed(imports):
        del lines[node.lineno - 1 : node.end_lineno]
    parts[path] = re.sub(r"\n{4,}", "\n\n\n", "\n".join(lines))


def single_file() -> str:
    parts: dict[str, str] = {}
    for path in ("__init__.py", "estimator.py"):
        _collect(path, parts)
    licence = "".join(f"# {line}".rstrip() + "\n" for line in _read("LICENSE").splitlines())
    title = (
        f'"""purelr {__version__}: the core, as one file. `python -m purelr vendor` wrote it."""\n'
    )
    body = "".join(f"\n\n# {f' {path} ':=^96}\n{text}" for path, text in parts.items())
    return f'{title}\n{licence}# ruff: noqa\n{body}__all__ += ["LogisticRegression"]\n'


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
