"""How well log-odds predict labels."""

import math

from ..data.counts import RowCounts
from ..data.labels import read_outcomes
from ..data.tables import require_same_index
from ..data.values import as_column, read_count, read_number, read_numbers
from ..errors import InputError, PurelrError
from ..maths.blocks import joined
from ..maths.logistic import Outcomes, logit, logloss, sigmoid
from ..runtime.hints import Iterable, Label, Labels, Numbers, PerRow, Sequence, Vector
from ..runtime.portable import accurate_sum
from .covariance import squared_errors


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
        self._z, self._outcomes = z, Outcomes(weights, y, joined(o.not_y for o in blocks))
        self.positives, self.negatives = sum(self._outcomes.successes), sum(self._outcomes.failures)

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

    def calibration(self, bins: int = 10) -> list[tuple[float, float, float]]:
        """(mean probability, observed rate, weight) for each equal-width bin that has rows."""
        bins = read_count(bins, "bins", 1)
        totals: dict[int, tuple[float, float, float]] = {}
        for z, s, f in self._rows():
            p = sigmoid(z)
            index = max(0, math.ceil(p * bins) - 1)
            expected, observed, weight = totals.get(index, (0.0, 0.0, 0.0))
            totals[index] = (expected + p * (s + f), observed + s, weight + s + f)
        return [(e / w, o / w, w) for _, (e, o, w) in sorted(totals.items()) if w]


def metrics_of(z: Vector, blocks: Sequence[Outcomes]) -> Metrics:
    """For labels that have been read already."""
    metrics = object.__new__(Metrics)
    metrics._set_rows(z, blocks)
    return metrics
