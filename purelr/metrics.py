"""How well log-odds predict labels."""

import math

from ._compat import Any, Iterable, PerRow, Vector, long_sumprod, multiply
from .errors import InputError, PurelrError
from .inputs import read_count, read_number, read_vector
from .labels import read_labels
from .logistic import logit, row_losses, row_squared_errors, sigmoid
from .problem import read_weights


def cutoff(threshold: float) -> float:
    """The z above which the prediction is positive. Unlike a probability, z does not round to ½."""
    return logit(read_number(threshold, "threshold", 0, 1))


class Metrics:
    """Figures for labels `y` and linear predictors `z`. A row of weight w counts w times."""

    def __init__(
        self, y: Iterable[Any], z: Iterable[float], weights: PerRow = None, positive: Any = None
    ):
        self._z = read_vector(z, "z")
        if not self._z:
            raise InputError("z has no rows")
        counts = read_weights(weights, len(self._z))
        classes, upper, lower = read_labels(y, counts, positive)
        if positive is None and isinstance(classes[0], str) and not any(lower):
            raise InputError(f"every label is {repr(classes[1])}: say which class is positive=")
        self._successes, self._failures = multiply(counts, upper), multiply(counts, lower)
        self.positives, self.negatives = sum(self._successes), sum(self._failures)

    def _rows(self) -> Iterable[tuple[float, float, float]]:
        return zip(self._z, self._successes, self._failures)

    def _mean(self, values: Vector) -> float:
        return long_sumprod(values, [1.0] * len(values)) / (self.positives + self.negatives)

    def _require_both_classes(self, figure: str) -> None:
        if not (self.positives and self.negatives):
            raise PurelrError(f"{figure} needs rows of both classes")

    def logloss(self) -> float:
        """The mean, with no clipping."""
        return self._mean(row_losses(self._z, self._successes, self._failures))

    def brier(self) -> float:
        return self._mean(row_squared_errors(self._z, self._successes, self._failures))

    def mcfadden(self) -> float:
        """R²: the share of logloss saved, against always predicting these labels' own rate."""
        self._require_both_classes("McFadden's R²")
        z = math.log(self.positives) - math.log(self.negatives)
        return 1 - self.logloss() / self._mean(row_losses([z], [self.positives], [self.negatives]))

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
