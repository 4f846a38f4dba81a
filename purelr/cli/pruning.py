"""Source text, less the definitions that some roots never reach. Comments stay with their code.

Method: go by names alone. A definition is reached if reached code mentions its name, and a method
if its class is reached too. That can keep too much, but never too little.
"""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple


class _Piece(NamedTuple):
    """A statement that is kept or dropped whole. One that `defines` nothing is always kept."""

    node: ast.stmt
    defines: Sequence[str]
    mentions: set[str]
    owner: str = ""  # A method's class.


def pruned(source: str, roots: Iterable[str]) -> str:
    """A method is a root as ".name". Where a name is defined again, only the last one stays."""
    source = _without(source, _superseded(ast.parse(source).body))
    pieces, reached = list(_pieces(ast.parse(source).body)), set(roots)
    while True:
        mentions = [piece.mentions for piece in pieces if _is_reached(piece, reached)]
        if reached.union(*mentions) == reached:
            break
        reached = reached.union(*mentions)
    unreached = [piece for piece in pieces if not _is_reached(piece, reached)]
    dropped = [piece.node for piece in unreached if not piece.owner or piece.owner in reached]
    return _without_empty_modules(_without(source, dropped))


def _superseded(body: Sequence[ast.stmt]) -> list[ast.stmt]:
    fresh = [node for node in body if not isinstance(node, ast.AugAssign)]
    last = {name: node for node in fresh for name in _defined(node)}
    return [node for node in fresh if any(last[name] is not node for name in _defined(node))]


def _is_reached(piece: _Piece, reached: set[str]) -> bool:
    if piece.owner:
        name = piece.defines[0]
        return piece.owner in reached and (name.startswith("__") or "." + name in reached)
    return not piece.defines or not reached.isdisjoint(piece.defines)


def _pieces(body: Sequence[ast.stmt]) -> Iterator[_Piece]:
    for node in body:
        if isinstance(node, ast.ClassDef):
            methods = [item for item in node.body if isinstance(item, ast.FunctionDef)]
            rest = [*node.bases, *(item for item in node.body if item not in methods)]
            yield _Piece(node, [node.name], set().union(*map(_mentions, rest)))
            yield from (_Piece(m, [m.name], _mentions(m), node.name) for m in methods)
        else:
            yield _Piece(node, _defined(node), _mentions(node))


def _defined(node: ast.stmt) -> list[str]:
    if isinstance(node, (ast.ClassDef, ast.FunctionDef)):
        return [node.name]
    if isinstance(node, (ast.AnnAssign, ast.AugAssign)):
        return [ast.unparse(node.target)]
    parts = [part for target in getattr(node, "targets", ()) for part in ast.walk(target)]
    return [part.id for part in parts if isinstance(part, ast.Name)]


def _mentions(root: ast.AST) -> set[str]:
    """Names, and attributes with a leading dot. Annotations and local variables do not count."""
    found: set[str] = set()
    local: set[str] = set()
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name):
            (found if isinstance(node.ctx, ast.Load) else local).add(node.id)
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
            found.add("." + node.attr)
        elif isinstance(node, ast.arg):
            local.add(node.arg)
        annotations = [getattr(node, key, None) for key in ("annotation", "returns")]
        waiting += [child for child in ast.iter_child_nodes(node) if child not in annotations]
    return found - local if isinstance(root, ast.FunctionDef) else found


def _without(source: str, nodes: Iterable[ast.stmt]) -> str:
    """Each statement goes with its decorators, and the comment above it."""
    lines = source.split("\n")
    for node in sorted(nodes, key=lambda node: -node.lineno):
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]) - 1
        while lines[first - 1].lstrip().startswith("#") and "====" not in lines[first - 1]:
            first -= 1
        del lines[first : node.end_lineno]
    return "\n".join(lines)


def _without_empty_modules(source: str) -> str:
    """Such as one that has only its docstring, imports and types left."""

    def is_empty(text: str) -> bool:
        rest = [n for n in ast.parse(text).body if not isinstance(n, (ast.Expr, ast.Import))]
        return all(isinstance(n, ast.If) and ast.unparse(n.test) == "TYPE_CHECKING" for n in rest)

    kept = [text for text in re.split(r"(?m)^(?=# ====)", source) if not is_empty(text)]
    return re.sub(r"\n{3,}(?= )", "\n\n", re.sub(r"\n{4,}", "\n\n\n", "".join(kept)))
