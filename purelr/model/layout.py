"""Rows of cells as text, Markdown or CSV. In each, a user's text stays text."""

from ..runtime.hints import Iterable, Sequence

FORMULA_STARTS = "=+-@\t\n\r＝＋－＠"  # OWASP's list for CSV injection.
CSV_MARKS = ',;|\t"\n\r'  # A spreadsheet may split at any of these, whichever the file uses.
MARKDOWN_MARKS = "\\`*_[]<>|~&$"


def as_cell(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else "" if value is None else str(value)


def aligned(rows: Sequence[Iterable[object]]) -> str:
    """A table with its first column flush left and the rest flush right."""
    cells = [list(map(as_cell, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    lines = []
    for row in cells:
        gaps = [" " * (width - len(cell)) for cell, width in zip(row, widths)]
        lines.append(row[0] + gaps[0] + "".join(["  " + g + c for g, c in zip(gaps[1:], row[1:])]))
    return "\n".join([line.rstrip() for line in lines])


def markdown_text(text: str) -> str:
    return "".join(["\\" + c if c in MARKDOWN_MARKS else c for c in " ".join(text.split())])


def markdown(rows: Sequence[Sequence[object]]) -> str:
    lines = [[markdown_text(as_cell(value)) for value in row] for row in rows]
    lines.insert(1, [":--"] + ["--:"] * (len(rows[0]) - 1))
    return "\n".join(["| " + " | ".join(line) + " |" for line in lines])


def csv_text(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text and text[0] in FORMULA_STARTS:
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if any(c in text for c in CSV_MARKS) else text


def csv(rows: Sequence[Iterable[object]]) -> str:
    """Numbers keep every digit."""

    def cell(value: object) -> str:
        return csv_text(value) if isinstance(value, str) else "" if value is None else repr(value)

    return "\n".join([",".join(map(cell, row)) for row in rows])
