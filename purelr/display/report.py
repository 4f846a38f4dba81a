"""One self-contained HTML page about a fit."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from ..model.fitted import FittedModel
from ..model.summary import Summary
from .charts import loss_chart, model_charts
from .html_tables import notes, records, table

STYLE = """
body { font: 15px/1.5 sans-serif; color: #1c1e21; max-width: 940px; margin: 2em auto }
html { padding: 0 1em }
h1, p, figcaption, td:first-child { overflow-wrap: anywhere }
h1 { font-size: 1.5em } h2 { font-size: 1.15em; margin-top: 1.8em }
div { overflow-x: auto } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 3px 10px; text-align: right; white-space: nowrap }
tr { border-bottom: 1px solid #e6e8eb }
th:first-child, td:first-child { text-align: left; white-space: normal; min-width: 9em }
figure { display: inline-block; vertical-align: top; width: 440px; margin: 1em 1em 0 0 }
figure, figure > svg { max-width: 100% }
figcaption { color: #555; font-size: 0.9em }
"""


def report(
    model: FittedModel,
    summary: Summary,
    sections: Mapping[str, Sequence[Mapping[str, Any]]],
    losses: Sequence[float],
) -> str:
    """`sections` has more tables, by their headings."""
    title = escape(f"Logistic regression for {model.metadata['target']} = {model.classes[1]}")
    header, *rows = summary.cells()
    parts = [f"<h1>{title}</h1>", notes(summary.above), table(header, rows), notes(summary.below)]
    for heading, lines in sections.items():
        parts += [f"<h2>{escape(heading)}</h2>", records(lines)] if lines else []
    parts.append("<h2>Charts</h2>")
    parts += [chart.html() for chart in [*model_charts(model), loss_chart(losses)]]
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width">\n'
        f"<title>{title}</title>\n<style>{STYLE}</style>\n" + "\n".join(parts) + "\n</html>\n"
    )
