"""The slim file: the core's own text, less what a plain or ridge fit of numbers does without."""

import ast

from .amalgamate import heading, joined_modules
from .pruning import pruned

NAMES = ["fit", "fit_stream", "Model", "sigmoid", "__version__"]
NAMES += ["PurelrError", "InputError", "CollinearityError", "SeparationError", "ConvergenceError"]
NOTE_KEYS = ("annotation", "returns")
METHODS = ["from_params", "predict", "predict_proba", "decision_function"]


def slim_file() -> str:
    source = joined_modules(["__init__.py", "cli/stand_ins.py"])
    body = pruned(source, NAMES + ["." + name for name in METHODS])
    return heading("what a board needs to fit and predict") + _with_quoted_annotations(body)


def _with_quoted_annotations(source: str) -> str:
    """They may name what was left out. MicroPython has no `from __future__ import annotations`."""
    notes = [getattr(n, key, None) for n in ast.walk(ast.parse(source)) for key in NOTE_KEYS]
    lines = source.encode().split(b"\n")  # Columns count bytes.
    for note in sorted(filter(None, notes), key=lambda n: (n.lineno, n.col_offset), reverse=True):
        if not isinstance(note, ast.Constant):
            first, last = note.lineno - 1, note.end_lineno - 1
            quoted = repr(ast.unparse(note).replace("'", "")).replace("'", '"').encode()
            before, after = lines[first][: note.col_offset], lines[last][note.end_col_offset :]
            lines[first : last + 1] = [before + quoted + after]
    return b"\n".join(lines).decode()
