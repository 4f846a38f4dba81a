"""The core's modules, joined into one file that needs no package."""

import ast
import pkgutil
import posixpath
import re
import textwrap
from collections.abc import Sequence

from .. import __all__ as PUBLIC_NAMES
from .. import __version__

PACKAGE = __name__.rsplit(".", 2)[0]


# An old Python stops at the first syntax that it lacks, and prints that line.
FIRST_LINE = "(_syntax_check := None)  # purelr needs Python 3.9 or later.\n"


def heading(what: str) -> str:
    licence = "".join(line + "\n" for line in _as_comment(_read("LICENSE")))
    title = f'"""purelr {__version__}: {what}. `python -m purelr vendor` wrote it."""\n'
    return f"{title}# coding: utf-8\n{licence}# ruff: noqa\n{FIRST_LINE}"


def single_file() -> str:
    return (
        heading("the core, as one file")
        + joined_modules(["__init__.py", "estimator.py"])
        + '__all__ += ["LogisticRegression"]\n'
    )


def joined_modules(roots: Sequence[str]) -> str:
    modules: dict[str, _Module] = {}
    for path in roots:
        _collect(path, modules)
    # A public wrapper imports its formula under an alias, since they share a name. In one
    # namespace, the formula must go by that alias everywhere.
    aliases = {
        (source, name): alias
        for module in modules.values()
        for source, name, alias in module.imported
        if alias != name
    }
    return "".join(
        f"\n\n# {f' {path} ':=^96}\n{module.text(aliases)}" for path, module in modules.items()
    )


def _read(path: str) -> str:
    return (pkgutil.get_data(PACKAGE, path) or b"").decode().replace("\r\n", "\n")


def _as_comment(text: str, indent: int = 0) -> list[str]:
    return [f"{' ' * indent}# {line}".rstrip() for line in text.splitlines()]


def _with_fewer_docstrings(source: str) -> str:
    """Those of the module, and of its functions that have no public name, become comments.

    As strings, they would not leave the file room to compile in mpy-cross's default heap.
    """
    module, lines = ast.parse(source), source.split("\n")
    functions = [node for node in module.body if isinstance(node, ast.FunctionDef)]
    internal = [f for f in functions if f.name not in PUBLIC_NAMES and len(f.body) > 1]
    owners: list[ast.Module | ast.FunctionDef] = [module, *internal]
    for owner in reversed(owners):
        docstring = ast.get_docstring(owner)
        if docstring:
            place = owner.body[0]
            lines[place.lineno - 1 : place.end_lineno] = _as_comment(docstring, place.col_offset)
    return "\n".join(lines)


def _collect(path: str, modules: "dict[str, _Module]") -> None:
    """Add a module after those that it imports."""
    if path not in modules:
        module = _Module(path)
        for source, _, _ in module.imported:
            _collect(source, modules)
        modules[path] = module


def _is_relative(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and node.level > 0


class _Module:
    """A module's source, with its imports from this package taken out."""

    def __init__(self, path: str):
        self.path = path
        self.imported: list[tuple[str, str, str]] = []  # The source's path, a name, and its alias.
        source = _with_fewer_docstrings(_read(path))
        lines = source.split("\n")
        for node in reversed(ast.parse(source).body):
            replacement = self._without_imports(node, lines)
            if replacement is not None:
                lines[node.lineno - 1 : node.end_lineno] = replacement
        self.source = re.sub(r"\n{4,}", "\n\n\n", "\n".join(lines))

    def _without_imports(self, node: ast.stmt, lines: list[str]) -> "list[str] | None":
        """The lines that take a statement's place, or None to keep it."""
        if isinstance(node, ast.If) and all(map(_is_relative, node.body)):  # Only for annotations.
            return []
        if isinstance(node, ast.Try) and all(map(_is_relative, node.body)):  # A deletable module.
            try:
                _read(self._source_of(node.body[0]))
            except OSError:
                stand_ins = lines[node.handlers[0].body[0].lineno - 1 : node.end_lineno]
                return textwrap.dedent("\n".join(stand_ins)).split("\n")
            for statement in node.body:
                self._without_imports(statement, lines)
            return []
        if isinstance(node, ast.ImportFrom) and _is_relative(node):
            source = self._source_of(node)
            self.imported[:0] = [(source, a.name, a.asname or a.name) for a in node.names]
            return []
        return None

    def _source_of(self, node: ast.stmt) -> str:
        assert isinstance(node, ast.ImportFrom)
        target = posixpath.join(self.path, *[".."] * node.level, *str(node.module).split("."))
        return posixpath.normpath(target) + ".py"

    def text(self, aliases: dict[tuple[str, str], str]) -> str:
        """With each aliased function renamed, whether this module defines it or imports it."""
        known = {(source, name) for source, name, alias in self.imported if alias == name}
        renamed = {
            name: alias
            for (source, name), alias in aliases.items()
            if source == self.path or (source, name) in known
        }
        places = []
        for node in ast.walk(ast.parse(self.source)):
            if isinstance(node, ast.Name) and node.id in renamed:
                places.append((node.lineno, node.col_offset, node.id))
            elif isinstance(node, ast.FunctionDef) and node.name in renamed and not node.col_offset:
                places.append((node.lineno, len("def "), node.name))
        lines = self.source.encode().split(b"\n")  # Columns count bytes.
        for number, column, name in sorted(places, reverse=True):
            line = lines[number - 1]
            lines[number - 1] = line[:column] + renamed[name].encode() + line[column + len(name) :]
        return b"\n".join(lines).decode()
