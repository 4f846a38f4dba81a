"""A model's table, with the notes that say how to read it."""

import math

from ..data.design import INTERCEPT
from ..errors import InputError, PurelrError
from ..inference.settings import Inference
from ..runtime.hints import TYPE_CHECKING, Any, TableRow
from .layout import aligned, csv, markdown, markdown_text
from .rows import as_odds_ratio, baseline_names

if TYPE_CHECKING:
    from .model import Model

FEW_CLUSTERS = 20
TABLE_KEYS = ["name", "estimate", "stderr", "z", "p", "lower", "upper"]


class Summary:
    """The parts of a summary: a `title`, lines `above` and `below` the `table`, and among the
    latter, those that say why a figure is `withheld`.
    """

    def __init__(self, model: "Model", inference: Inference, odds_ratios: bool = False):
        negative, positive = model.classes
        self.title = f"Logistic regression for P({repr(positive)}), against {repr(negative)}"
        self.model, self.inference, self.odds_ratios = model, inference, odds_ratios
        self.table = model.table(inference.level, inference.method, inference.robust, odds_ratios)
        self.has_errors = model._has_inference(inference)
        self.above: list[str] = []
        self.below: list[str] = []
        self.withheld: list[str] = []
        try:
            self._describe_fit()
        except PurelrError as reason:
            self._withhold(f"Only estimates are shown: {reason}.")
            return
        self._describe_terms()
        self._describe_inference()
        self._describe_figures()

    def _withhold(self, line: str) -> None:
        self.below.append(line)
        self.withheld.append(line)

    def _describe_fit(self) -> None:
        model, inference, curve = self.model, self.inference, self.model.cross_validation
        facts = [f"{model.observations:.15g} observations"]
        if inference.weight_kind == "sampling":
            facts = [f"{inference.rows} rows with sampling weights"]
        facts += [f"{inference.clusters} clusters"] if inference.clusters else []
        facts += [f"{name}={v:g}" for name, v in (("l1", model.l1), ("l2", model.l2)) if v]
        self.above.append(", ".join(facts + (["Firth's penalty"] if model.firth else [])))
        if model.standardized:
            self.above.append("The penalty is on standardised columns. Estimates are in raw units.")
        elif model.l1 or model.l2:
            self.above.append("The penalty is on the raw columns, so it depends on their units.")
        if curve is not None:
            loss = f"{min(curve.losses):.6g}"
            self.above.append(
                f"Cross-validation chose {curve.kind}, at a held-out logloss of {loss}."
            )

    def _describe_terms(self) -> None:
        model = self.model
        known = model.baselines
        baselines = [f"{f.name} = {known[f.name]}" for f in model.features if f.name in known]
        if baselines and not self.odds_ratios:
            self.below.append(f"Baselines: {'; '.join(baselines)}.")
        if model.dropped_dependent:
            self.below.append(f"Dropped as dependent: {', '.join(model.dropped_dependent)}.")
        if self.odds_ratios:
            self.below.append("Ratios are for one unit, or against the baseline.")
            if any(len(term.variables) > 1 for term in model.design.terms):
                self.below.append(
                    "A feature's own ratio holds where those that it interacts with are 0, or at "
                    "their baselines. An interaction's is a ratio of such ratios."
                )

    def _describe_inference(self) -> None:
        inference = self.inference
        if self.model.l1 or self.model.l2:
            self._withhold(
                "Standard errors, tests and intervals are withheld: the penalty invalidates them."
            )
            return
        source = "Wald's method"
        if inference.method == "profile":
            source = f"the {'penalised ' if self.model.firth else ''}profile likelihood"
        errors = {"robust": ", with robust errors (HC0)", "clustered": ", with clustered errors"}
        scale = "" if self.odds_ratios else "estimate, stderr, lower and upper are in log-odds. "
        if inference.method == "wald":
            source += errors.get(inference.errors, "")
        elif inference.robust:
            source += ", which is not robust. Only stderr is (HC0)"
        self.below.append(f"{scale}p and the {self.percent} limits are by {source}.")
        baselines = baseline_names(self.model.design).values()
        rows = [row for row in self.table if not (self.odds_ratios and row["name"] in baselines)]
        lost = [row["name"] for row in rows if None in (row["lower"], row["upper"])]
        if lost and inference.clusters:
            self._withhold(f"The clusters leave no error to measure in {', '.join(lost)}.")
        elif lost:
            self._withhold(f"Floats cannot locate a profile limit of {', '.join(lost)}.")
        if 0 < inference.clusters < FEW_CLUSTERS:
            self.below.append("With so few clusters, these errors may be far too small.")

    def _describe_figures(self) -> None:
        model, digits = self.model, self.model.guaranteed_digits
        try:
            self.below.append(
                f"Log-likelihood {model.loglik:.8g}, deviance {model.deviance:.8g}, "
                f"null deviance {model.null_deviance:.8g}"
            )
            self.below.append(f"AIC {model.aic:.8g}, BIC {model.bic:.8g}")
        except PurelrError as reason:
            self._withhold(f"{str(reason)[0].upper()}{str(reason)[1:]}.")
        if digits is not None and model.firth:
            self.below.append(
                f"Guaranteed digits: {digits}, with Firth's leverages held fixed. "
                "The minimum is the lowest found."
            )
        elif digits is not None:
            self.below.append(f"Guaranteed digits: {digits}, in every estimate.")
        if model.row_counts is not None:
            self.below.append(model.row_counts.account())

    @property
    def percent(self) -> str:
        return f"{100 * self.inference.level:g}%"

    def _ratio_cell(self, row: TableRow) -> str:
        """The intercept is compared with nothing, and nor is a category that has no baseline."""
        alone = [
            t
            for t in self.model.design.terms
            if t.variables[0].every_level and len(t.variables) == 1
        ]
        is_odds = row["name"] in [INTERCEPT] + [name for term in alone for name in term.columns]
        return ("odds " if is_odds else "") + _with_limits(row)

    def cells(self) -> list[list[object]]:
        """The table for a reader, with its header. An odds ratio is never beside other limits."""
        ratio = f"odds ratio ({self.percent} limits)" if self.has_errors else "odds ratio"
        if not self.odds_ratios:
            keys = TABLE_KEYS[: 7 if self.has_errors else 2]
            rows = [
                _in_order_of(row, keys) + [self._ratio_cell(as_odds_ratio(row))]
                for row in self.table
            ]
            return [[""] + keys[1:] + [ratio]] + rows  # type: ignore[return-value]
        baselines, lines = baseline_names(self.model.design).values(), [["", ratio, "p"]]
        for row in self.table:
            text = "1 (baseline)" if row["name"] in baselines else self._ratio_cell(row)
            lines.append([row["name"], text, "" if row["p"] is None else f"{row['p']:.3g}"])
        return [list(line if self.has_errors else line[:2]) for line in lines]

    def text(self, format: str = "text") -> str:
        if format == "text":
            return "\n".join(
                [self.title] + self.above + ["", aligned(self.cells()), ""] + self.below
            )
        if format == "markdown":
            above, below = [
                list(map(markdown_text, x)) for x in ([self.title] + self.above, self.below)
            ]
            return "\n\n".join(above + [markdown(self.cells())] + below)
        if format != "csv":
            raise InputError(f"format must be 'text', 'markdown' or 'csv', not {repr(format)}")
        keys = ["name", "estimate", "lower", "upper", "p"] if self.odds_ratios else TABLE_KEYS
        header = ["name", "odds_ratio" if self.odds_ratios else "estimate"] + keys[2:]
        return csv([header] + [_in_order_of(row, keys) for row in self.table])


def _in_order_of(row: Any, keys: list[str]) -> list[Any]:
    return [row[key] for key in keys]


def _with_limits(row: TableRow) -> str:
    if row["z"] is None and row["lower"] is None:
        return _ratio(row["estimate"])
    return f"{_ratio(row['estimate'])} ({_ratio(row['lower'])} to {_ratio(row['upper'])})"


def _ratio(value: "float | None") -> str:
    """Four digits, or enough to show two of its distance from 1."""
    if value is None:
        return "unknown"
    gap = abs(value - 1)
    digits = min(12, 2 - math.floor(math.log(gap) / math.log(10))) if 0 < gap < 0.01 else 4
    return ("{:." + str(digits) + "g}").format(value)
