"""A model's figures as text."""

from ..errors import PurelrError
from ..maths.logistic import odds
from ..runtime.hints import TYPE_CHECKING, Iterable, Sequence

if TYPE_CHECKING:
    from .model import Model


def aligned(rows: Sequence[Iterable[object]]) -> str:
    """A table with its first column flush left and the rest flush right."""
    cells = [
        [f"{cell:.6g}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*cells)]
    lines = []
    for row in cells:
        gaps = [" " * (width - len(cell)) for cell, width in zip(row, widths)]
        lines.append(row[0] + gaps[0] + "".join(["  " + g + c for g, c in zip(gaps[1:], row[1:])]))
    return "\n".join(lines)


class Summary:
    """The parts of a summary: a `title`, lines `above` and `below` the `table`, and among the
    latter, those that say why a figure is `withheld`.
    """

    def __init__(self, model: "Model", level: float, method: str, robust: bool):
        negative, positive = model.classes
        self.title = f"Logistic regression for P({repr(positive)}), against {repr(negative)}"
        self.table = model.table(level, method, robust)
        self.above: list[str] = []
        self.below: list[str] = []
        self.withheld: list[str] = []
        try:
            observations = model.observations
        except PurelrError as reason:
            self._withhold(f"Only estimates are shown: {reason}.")
            return

        penalties = [f"{name}={v:g}" for name, v in (("l1", model.l1), ("l2", model.l2)) if v]
        firth = ["Firth's penalty"] if model.firth else []
        self.above.append(", ".join([f"{observations:.15g} observations"] + penalties + firth))
        baselines = [
            f"{f.name} = {f.levels[0]}"
            for f in model.features
            if f.levels and f.name in model.baselines
        ]
        if baselines:
            self.below.append(f"Baselines: {'; '.join(baselines)}.")
        if model.dropped_dependent:
            self.below.append(f"Dropped as dependent: {', '.join(model.dropped_dependent)}.")
        if penalties:
            self._withhold(
                "Standard errors, tests and intervals are withheld: the penalty invalidates them."
            )
        else:
            kind = "Wald" if method == "wald" else "profile-likelihood"
            errors = " Standard errors are robust (HC0)." if robust else ""
            self.below.append(f"lower and upper are {100 * level:g}% {kind} limits.{errors}")
        lost = [row["name"] for row in self.table if None in (row["lower"], row["upper"])]
        if lost and not penalties:
            self._withhold(f"Floats cannot locate a profile limit of {', '.join(lost)}.")
        self.below.append(
            f"Log-likelihood {model.loglik:.8g}, deviance {model.deviance:.8g}, "
            f"null deviance {model.null_deviance:.8g}"
        )
        try:
            self.below.append(f"AIC {model.aic:.8g}, BIC {model.bic:.8g}")
        except PurelrError as reason:
            self._withhold(f"{reason}.")
        digits = model.guaranteed_digits
        if digits is not None and model.firth:
            self.below.append(
                f"Guaranteed digits: {digits}, with Firth's leverages held fixed. "
                "The minimum is the lowest found."
            )
        elif digits is not None:
            self.below.append(f"Guaranteed digits: {digits}, in every estimate.")
        if model.row_counts is not None:
            self.below.append(model.row_counts.account())

    def _withhold(self, line: str) -> None:
        self.below.append(line)
        self.withheld.append(line)

    def text(self) -> str:
        keys = ["estimate", "stderr", "z", "p", "lower", "upper"]
        if any(row["stderr"] is None for row in self.table):
            keys = keys[:1]
        rows: list[Iterable[object]] = [[""] + keys + ["odds ratio"]]
        for row in self.table:
            rows.append([row.get(key) for key in ["name"] + keys] + [odds(row["estimate"])])
        return "\n".join([self.title] + self.above + ["", aligned(rows), ""] + self.below)
