"""Tables and notes as HTML, in which a user's text stays text."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any


def _escaped(text: str) -> str:
    """A notebook would take text between two dollar signs for mathematics."""
    return escape(text).replace("$", "<span>$</span>")


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.5g}"
    return "" if value is None else _escaped(str(value))


def table(header: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    head = "".join(f"<th>{_cell(name)}</th>" for name in header)
    body = "".join(f"<tr>{''.join(f'<td>{_cell(v)}</td>' for v in row)}</tr>\n" for row in rows)
    return f"<div><table>\n<tr>{head}</tr>\n{body}</table></div>"


def records(rows: Sequence[Mapping[str, Any]]) -> str:
    keys = [key for key in rows[0] if any(row[key] is not None for row in rows)]
    return table(keys, ([row[key] for key in keys] for row in rows))


def notes(lines: Iterable[str]) -> str:
    return f"<p>{'<br>'.join(map(_escaped, lines))}</p>"
