"""What a notebook shows: the report's own tables and charts."""

from collections.abc import Sequence

from ..errors import InputError
from ..inference.metrics import Metrics
from ..model.model import Model
from ..model.summary import Summary
from .charts import Chart, metric_charts, model_charts
from .html_tables import notes, table


class Charts:
    """Some charts, which a notebook displays one after another."""

    def __init__(self, charts: Sequence[Chart]):
        self.charts = list(charts)

    def __repr__(self) -> str:
        return f"<charts: {', '.join(chart.kind for chart in self.charts)}>"

    def _repr_html_(self) -> str:
        return "\n".join(chart.html() for chart in self.charts)


def as_table(summary: Summary) -> str:
    header, *rows = summary.cells()
    return notes([summary.title, *summary.above]) + table(header, rows) + notes(summary.below)


def of_model(model: Model, kind: object) -> "Chart | Charts":
    return _chosen(list(model_charts(model)), kind)


def of_metrics(metrics: Metrics, kind: object) -> "Chart | Charts":
    return _chosen(list(metric_charts(metrics)), kind)


def _chosen(charts: Sequence[Chart], kind: object) -> "Chart | Charts":
    for chart in charts:
        if isinstance(kind, str) and chart.kind == kind:
            return chart
    if kind is not None:
        kinds = ", ".join(repr(chart.kind) for chart in charts) or "none"
        raise InputError(f"there is no such chart here. The kinds that apply are: {kinds}")
    return Charts(charts)
