"""How well log-odds predict labels."""

import math

from ..data.counts import RowCounts
from ..data.labels import read_outcomes
from ..data.tables import require_same_index
from ..data.values import as_column, read_count, read_flag, read_number, read_numbers, read_text
from ..errors import InputError, PurelrError
from ..maths.blocks import joined
from ..maths.logistic import Outcomes, logit, logloss
from ..runtime.hints import Any, Iterable, Label, Labels, Numbers, PerRow, Sequence, Vector
from ..runtime.portable import accurate_sum
from .calibration import by_quantile, by_width, hosmer_lemeshow
from .distributions import ChiSquaredTest
from .drawing import notebook
from .sandwich import squared_errors


def cutoff(threshold: float) -> float:
    """The z above which the prediction is positive. Unlike a probability, z does not round to ½."""
    return logit(read_number(threshold, "threshold", 0, 1))


class Metrics:
    """Figures for labels `y` and log-odds `z`, or `probabilities`.

    Scores that all lie from 0 to 1 could be either, and must be given by keyword. A row of weight
    w counts w times.

    >>> Metrics([0, 1, 1], probabilities=[0.25, 0.5, 0.75]).auc()
    1.0
    """

    def __init__(
        self,
        y: Labels,
        scores: "Numbers | None" = None,
        weights: PerRow = None,
        positive: "Label | None" = None,
        *,
        z: "Numbers | None" = None,
        probabilities: "Numbers | None" = None,
    ):
        given = [value for value in (scores, z, probabilities) if value is not None]
        if len(given) != 1:
            raise InputError("give one of z and probabilities")
        require_same_index([("y", y), ("the scores", given[0]), ("weights", weights)])
        what = "z" if probabilities is None else "probabilities"
        values = read_numbers(as_column(given[0], what), what)
        if not values:
            raise InputError(f"{what} has no rows")
        if probabilities is not None:
            values = [
                logit(read_number(p, f"row {i} of {what}", 0, 1)) for i, p in enumerate(values)
            ]
        elif scores is not None and min(values) >= 0 and 0 < max(values) <= 1:
            raise InputError(
                "every score lies from 0 to 1, so they may be probabilities and not log-odds",
                "Say which, with probabilities= or z=.",
            )
        classes, blocks = read_outcomes(y, weights, len(values), positive)
        self._set_rows(values, blocks)
        if positive is None and isinstance(classes.labels[0], str) and not self.negatives:
            raise InputError(
                f"every label is {repr(classes.labels[1])}: say which class is positive="
            )

    def _set_rows(self, z: Vector, blocks: Sequence[Outcomes]) -> None:
        weights, y = joined(o.weights for o in blocks), joined(o.y for o in blocks)
        self.row_counts: "RowCounts | None" = None  # Of a table, which can lose rows.
        self.has_sampling_weights = False
        self._z, self._outcomes = z, Outcomes(weights, y, joined(o.not_y for o in blocks))
        self.positives, self.negatives = sum(self._outcomes.successes), sum(self._outcomes.failures)

    def __repr__(self) -> str:
        auc = f", AUC {self.auc():.4g}" if self.positives and self.negatives else ""
        counts = f"{self.positives:g} positives and {self.negatives:g} negatives"
        return f"<Metrics of {counts}: logloss {self.logloss():.4g}{auc}>"

    def _rows(self) -> Iterable[tuple[float, float, float]]:
        return zip(self._z, self._outcomes.successes, self._outcomes.failures)

    def _mean(self, values: Vector) -> float:
        return accurate_sum(values) / (self.positives + self.negatives)

    def _require_both_classes(self, figure: str) -> None:
        if not (self.positives and self.negatives):
            raise PurelrError(f"{figure} needs rows of both classes")

    def logloss(self) -> float:
        """The mean, with no clipping."""
        return self._mean(self._outcomes.losses(self._z))

    def brier(self) -> float:
        return self._mean(squared_errors(self._outcomes, self._z))

    def mcfadden(self) -> float:
        """R²: the share of logloss saved, against always predicting these labels' own rate."""
        self._require_both_classes("McFadden's R²")
        z = math.log(self.positives) - math.log(self.negatives)
        return 1 - self.logloss() / self._mean(
            [self.positives * logloss(z), self.negatives * logloss(-z)]
        )

    def confusion(self, threshold: float = 0.5) -> dict[str, float]:
        """Counts keyed tp, fp, fn and tn. A probability above the threshold predicts positive."""
        cut = cutoff(threshold)
        counts = {"tp": 0.0, "fp": 0.0, "fn": 0.0, "tn": 0.0}
        for z, s, f in self._rows():
            counts["tp" if z > cut else "fn"] += s
            counts["fp" if z > cut else "tn"] += f
        return counts

    def accuracy(self, threshold: float = 0.5) -> float:
        counts = self.confusion(threshold)
        return (counts["tp"] + counts["tn"]) / sum(counts.values())

    def precision(self, threshold: float = 0.5) -> float:
        """The share of the positive predictions that are right."""
        counts = self.confusion(threshold)
        if not counts["tp"] + counts["fp"]:
            raise PurelrError("precision needs some probability above the threshold")
        return counts["tp"] / (counts["tp"] + counts["fp"])

    def recall(self, threshold: float = 0.5) -> float:
        """The share of the positives that are predicted so."""
        counts = self.confusion(threshold)
        if not self.positives:
            raise PurelrError("recall needs rows of the positive class")
        return counts["tp"] / (counts["tp"] + counts["fn"])

    def roc(self) -> list[tuple[float, float]]:
        """(false positive rate, true positive rate) from (0, 0) to (1, 1). Ties make one step."""
        self._require_both_classes("ROC")
        counts, previous = [(0.0, 0.0)], None
        for z, s, f in sorted([row for row in self._rows() if row[1] or row[2]], reverse=True):
            false, true = counts.pop() if z == previous else counts[-1]
            counts.append((false + f, true + s))
            previous = z
        return [(false / counts[-1][0], true / counts[-1][1]) for false, true in counts]

    def auc(self) -> float:
        """The chance that a positive outranks a negative, a tie counting half."""
        curve = self.roc()
        return sum((x1 - x0) * (y0 + y1) / 2 for (x0, y0), (x1, y1) in zip(curve, curve[1:]))

    def calibration(self, bins: int = 10, by: str = "width") -> list[tuple[float, float, float]]:
        """(mean probability, observed rate, weight) for each bin that has rows.

        Bins are of equal "width", or by "quantile", which never parts equal probabilities.
        """
        if read_text(by, "by") not in ("width", "quantile"):
            raise InputError(f"by must be 'width' or 'quantile', not {repr(by)}")
        groups = (by_width if by == "width" else by_quantile)(
            self._rows(), read_count(bins, "bins", 1)
        )
        return [(g.expected / g.weight, g.successes / g.weight, g.weight) for g in groups]

    def hosmer_lemeshow(self, bins: int = 10, held_out: bool = False) -> ChiSquaredTest:
        """A test of the calibration by quantile. Unless `held_out`, the fit costs it two df."""
        if self.has_sampling_weights:
            raise PurelrError(
                "the Hosmer-Lemeshow test is withheld: sampling weights invalidate it"
            )
        groups = by_quantile(self._rows(), read_count(bins, "bins", 1))
        return hosmer_lemeshow(groups, 0 if read_flag(held_out, "held_out") else 2)

    def plot(self, kind: "str | None" = None) -> Any:
        """The "roc" or "calibration" chart, or both. A notebook displays the result."""
        return notebook().of_metrics(self, kind)


def metrics_of(z: Vector, blocks: Sequence[Outcomes]) -> Metrics:
    """For labels that have been read already."""
    metrics = object.__new__(Metrics)
    metrics._set_rows(z, blocks)
    return metrics
