"""The charts of a model, and of its predictions."""

import math
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any, NamedTuple

from ..data.training import Training
from ..inference.metrics import Metrics
from ..maths.blocks import joined
from ..model.fitted import FittedModel
from ..model.model import Model
from ..penalties.curve import CrossValidation
from ..runtime.hints import TableRow
from .plot import BLUE, GREY, ORANGE, Plot, grid, span, whiskers


class Chart(NamedTuple):
    kind: str
    svg: str
    caption: str

    def __repr__(self) -> str:
        return f"<chart {self.kind!r}: {self.caption}>"

    def html(self) -> str:
        return f"<figure>{self.svg}<figcaption>{escape(self.caption)}</figcaption></figure>"

    def _repr_html_(self) -> str:
        return self.html()

    def _repr_svg_(self) -> str:
        return self.svg


def model_charts(model: Model) -> Iterator[Chart]:
    """A saved model has only those that need no rows."""
    if model.coef:
        yield _odds_ratios(model.table()[model.has_intercept :], model.inference.level)
    if model.cross_validation is not None:
        yield _held_out_curve(model.cross_validation)
    if isinstance(model, FittedModel):
        yield from _data_chart(model, model._training)
        yield from metric_charts(model.training_metrics())


def _odds_ratios(rows: Sequence[TableRow], level: float) -> Chart:
    triples = [(row["name"], row["estimate"], row["lower"], row["upper"]) for row in rows]
    limits = f", with {100 * level:g}% limits" * any(row["lower"] is not None for row in rows)
    caption = (
        f"Odds ratios{limits}, for one unit or against the baseline. The scale is logarithmic."
    )
    return Chart("odds_ratios", whiskers(triples), caption)


def _held_out_curve(curve: CrossValidation) -> Chart:
    xs = [math.log10(penalty) for penalty in curve.penalties]
    ranges = [(loss - e, loss + e) for loss, e in zip(curve.losses, curve.errors)]
    heights = span(end for pair in ranges for end in pair)
    plot = Plot(f"log₁₀ of {curve.kind}", "held-out logloss", span(xs), heights)
    for x, ends in zip(xs, ranges):
        plot.line([(x, end) for end in ends], GREY, width=1)
    plot.line([(math.log10(curve.chosen), y) for y in heights], ORANGE, "chosen", 1)
    plot.line(zip(xs, curve.losses))
    plot.dots(list(zip(xs, curve.losses)))
    caption = "Cross-validation. Each bar is one standard error over the folds, either way."
    return Chart("cross_validation", plot.svg(), caption)


def _data_chart(model: Model, training: Training) -> Iterator[Chart]:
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
        yield Chart("data", plot.svg(), f"The data, and the fitted probability{at_zero}.")
    else:
        plot = Plot(names[0], names[1], x_range, span(row[1] for row in X))
        plot.dots([row for row, share in zip(X, shares) if share <= 0.5], ORANGE, str(negative))
        plot.dots([row for row, share in zip(X, shares) if share > 0.5], BLUE, str(positive))
        plot.level_line(model.intercept, model.coef[0], model.coef[1])
        caption = f"The data, and the boundary where the probability is ½{at_zero}."
        yield Chart("data", plot.svg(), caption)


def metric_charts(metrics: Metrics) -> Iterator[Chart]:
    unit, diagonal = span([0, 1]), [(0.0, 0.0), (1.0, 1.0)]
    if metrics.positives and metrics.negatives:
        plot = Plot("false positive rate", "true positive rate", unit, unit)
        plot.line(diagonal, GREY, width=1)
        plot.line(metrics.roc())
        yield Chart("roc", plot.svg(), "ROC curve. Guessing would follow the diagonal.")
    bins = [(predicted, observed) for predicted, observed, _ in metrics.calibration(by="quantile")]
    reach = span([0, *(value for pair in bins for value in pair)])
    plot = Plot("mean predicted probability", "observed rate", reach, reach)
    plot.line(diagonal, GREY, width=1)
    plot.line(bins)
    plot.dots(bins)
    caption = "Calibration, by tenths of the rows. Honest probabilities lie near the diagonal."
    yield Chart("calibration", plot.svg(), caption)


def loss_chart(losses: Sequence[float]) -> Chart:
    steps = [(float(i), loss) for i, loss in enumerate(losses) if math.isfinite(loss)]
    plot = Plot("iteration", "loss", span([0, max(4, len(losses) - 1)]), span(losses))
    plot.line(steps)
    plot.dots(steps)
    return Chart("loss", plot.svg(), "The loss by iteration.")
