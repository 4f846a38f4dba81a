"""One self-contained HTML page about a fit."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape

from ..data.training import Training
from ..inference.metrics import Metrics, metrics_of
from ..maths.blocks import joined
from ..maths.logistic import odds
from ..maths.vector import plus
from ..model.model import Model
from ..model.summary import Summary
from ..runtime.hints import Any
from .evaluating import figures
from .plot import BLUE, GREY, ORANGE, Plot, grid, span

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
figure, figure > svg { max-width: 100% } td svg { display: block }
figcaption { color: #555; font-size: 0.9em }
"""


def _cell(value: Any) -> str:
    return f"{value:.5g}" if isinstance(value, float) else escape(str(value))


def _table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """The rows' cells are HTML already."""
    head = "".join(f"<th>{escape(name)}</th>" for name in header)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>\n" for row in rows)
    return f"<div><table>\n<tr>{head}</tr>\n{body}</table></div>"


def _records(records: Sequence[Mapping[str, Any]]) -> str:
    keys = [key for key in records[0] if any(record[key] is not None for record in records)]
    return _table(keys, ([_cell(record[key]) for key in keys] for record in records))


def _odds_ratios(terms: Sequence[Mapping[str, Any]]) -> str:
    has_limits = all(None not in (term["lower"], term["upper"]) for term in terms)
    keys = ["estimate", "lower", "upper"] if has_limits else ["estimate"]
    low, high = span([0.0, *(term[key] for term in terms for key in keys)])

    def bar(term: Mapping[str, Any]) -> str:
        one, dot, *ends = (
            300 * min(1, max(0, (v - low) / (high - low)))
            for v in [0, *(term[key] for key in keys)]
        )
        whisker = (
            f'<path d="M{ends[0]:.1f} 11H{ends[1]:.1f}" stroke="{BLUE}" stroke-width="2"/>'
            if ends
            else ""
        )
        return (
            f'<svg width="300" height="22"><path d="M{one:.1f} 0V22" stroke="{GREY}"/>{whisker}'
            f'<circle cx="{dot:.1f}" cy="11" r="3.5" fill="{BLUE}"/></svg>'
        )

    rows = ([_cell(t["name"]), *(_cell(odds(t[key])) for key in keys), bar(t)] for t in terms)
    return _table(["name", "odds ratio", *keys[1:], "log scale; the line is at 1"], rows)


def _data_chart(model: Model, training: Training) -> Iterator[tuple[Plot, str]]:
    names, (negative, positive), problem = model.design.columns, model.classes, training.problem
    if len(names) not in (1, 2) or names != [feature.name for feature in model.features]:
        return
    columns = [problem.column(j) for j in problem.slope_places]
    X: list[Any] = list(zip(*columns))
    shares = joined(block.outcomes.y for block in problem.blocks)
    x_range, at_zero = span(row[0] for row in X), " at an offset of 0" * model.has_offset
    if len(names) == 1:
        plot = Plot(names[0], f"P({positive})", x_range, span([0, 1]))
        plot.dots([(x, share) for (x,), share in zip(X, shares)], GREY)
        xs = grid(*x_range, 350)
        plot.line(zip(xs, model.predict_proba([[x] for x in xs], offset=0)))
        yield plot, f"The data, and the fitted probability{at_zero}."
    else:
        plot = Plot(names[0], names[1], x_range, span(row[1] for row in X))
        plot.dots([row for row, share in zip(X, shares) if share <= 0.5], ORANGE, str(negative))
        plot.dots([row for row, share in zip(X, shares) if share > 0.5], BLUE, str(positive))
        plot.level_line(model.intercept, model.coef[0], model.coef[1])
        yield plot, f"The data, and the boundary where the probability is ½{at_zero}."


def _metric_charts(metrics: Metrics, losses: Sequence[float]) -> Iterator[tuple[Plot, str]]:
    unit, diagonal = span([0, 1]), [(0.0, 0.0), (1.0, 1.0)]
    if metrics.positives and metrics.negatives:
        plot = Plot("false positive rate", "true positive rate", unit, unit)
        plot.line(diagonal, GREY, width=1)
        plot.line(metrics.roc())
        yield plot, "ROC curve. Guessing would follow the diagonal."
    plot = Plot("mean predicted probability", "observed rate", unit, unit)
    bins = [(predicted, observed) for predicted, observed, _ in metrics.calibration()]
    plot.line(diagonal, GREY, width=1)
    plot.line(bins)
    plot.dots(bins)
    yield plot, "Calibration, in ten bins. Honest probabilities lie near the diagonal."
    steps = [(float(i), loss) for i, loss in enumerate(losses) if math.isfinite(loss)]
    plot = Plot("iteration", "loss", span([0, max(4, len(losses) - 1)]), span(losses))
    plot.line(steps)
    plot.dots(steps)
    yield plot, "The loss by iteration."


def report(
    model: Model,
    training: Training,
    summary: Summary,
    tests: Sequence[Mapping[str, Any]],
    losses: Sequence[float],
) -> str:
    blocks, terms, notes = training.problem.blocks, summary.table, summary.above + summary.below
    z = joined(plus(block.offset, block.X.times(model.params)) for block in blocks)
    metrics = metrics_of(z, [block.outcomes for block in blocks])
    title = escape(f"Logistic regression for {model.metadata['target']} = {model.classes[1]}")
    parts = [f"<h1>{title}</h1>", f"<p>{'<br>'.join(map(escape, notes))}</p>"]
    if terms:
        parts += ["<h2>Coefficients</h2>", _records(terms)]
    if model.coef:
        parts += [
            "<h2>Odds ratios, for one unit or against the baseline</h2>",
            _odds_ratios(terms[model.has_intercept :]),
        ]
    if tests:
        parts += ["<h2>Likelihood-ratio tests</h2>", _records(tests)]
    parts += ["<h2>Fit, on the training rows</h2>", _records([figures(metrics, 0.5)])]
    for plot, caption in [*_data_chart(model, training), *_metric_charts(metrics, losses)]:
        parts.append(f"<figure>{plot.svg()}<figcaption>{caption}</figcaption></figure>")
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width">\n'
        f"<title>{title}</title>\n<style>{STYLE}</style>\n" + "\n".join(parts) + "\n</html>\n"
    )
