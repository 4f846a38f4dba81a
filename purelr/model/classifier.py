"""Prediction: all that a model can do with its parameters alone."""

import math

from ..data.features import INTERCEPT, Feature, column_names
from ..data.values import iterate, read_columns, read_numbers, read_per_row, read_rows
from ..errors import InputError, PurelrError, listed
from ..inference.metrics import Metrics, cutoff
from ..maths.logistic import sigmoid
from ..maths.problem import joined
from ..maths.vector import norm
from ..runtime.hints import Any, Label, Labels, PerRow, Records, Sequence, Vector
from ..runtime.portable import NOT_A_NUMBER, packed, sumprod


class Classifier:
    """P(classes[1]) = σ(z), where z = offset + intercept + x·coef.

    A row of X is numbers, or a dict of raw values by feature name.
    """

    def __init__(
        self,
        params: Vector,
        features: Sequence[Feature],
        classes: Sequence[Label],
        has_intercept: bool,
        has_offset: bool,
    ):
        self.params = [float(value) for value in params]
        self.features, self.classes = list(features), list(classes)
        self.has_intercept, self.has_offset = has_intercept, has_offset
        self._slope_names = column_names(features)
        self.names = [INTERCEPT] + self._slope_names if has_intercept else self._slope_names

    @property
    def intercept(self) -> float:
        return self.params[0] if self.has_intercept else 0.0

    @property
    def coef(self) -> list[float]:
        """The slopes."""
        return self.params[1:] if self.has_intercept else self.params[:]

    def encode(self, record: dict[str, Any]) -> list[float]:
        """The row of numbers for a raw record. Fields that the model does not use are ignored."""
        row: list[float] = []
        for feature in self.features:
            if feature.name not in record:
                raise InputError(f"the record has no field {repr(feature.name)}")
            row += feature.encode(record[feature.name])
        return row

    def _rows(self, X: Any) -> Sequence[Sequence[Any]]:
        names = self._slope_names
        labels = getattr(X, "columns", ())
        if isinstance(X, (list, tuple)) and X:  # Named tuples and pandas' rows have labels too.
            labels = X[0].index if hasattr(X[0], "iloc") else getattr(X[0], "_fields", ())
        given = [str(label) for label in labels]
        if given != names and any(label in names for label in given):
            raise InputError(f"X has columns {listed(given)}, but the model has {listed(names)}")
        return read_rows(X, len(names), self.encode)

    def _predictors(self, rows: Sequence[Sequence[Any]], offset: PerRow) -> list[float]:
        if offset is None and self.has_offset:
            raise InputError("this model was fitted with an offset: pass offset=, or offset=0")
        coef, intercept = self.coef, self.intercept
        offsets = joined(read_per_row(offset, "offset", len(rows), 0.0))
        try:
            z = [o + intercept + sumprod(list(packed(x)), coef) for x, o in zip(rows, offsets)]
        except NOT_A_NUMBER:
            z = [math.nan]
        if not all(map(math.isfinite, z)):
            read_columns(rows, self._slope_names)  # Raises for a bad cell.
            row = [math.isfinite(value) for value in z].index(False)
            raise InputError(f"row {row} of X is so large that its log-odds overflow", row=row)
        return z

    def decision_function(self, X: Records, offset: PerRow = None) -> list[float]:
        """The linear predictor z, which is the log-odds of classes[1]."""
        return self._predictors(self._rows(X), offset)

    def predict_proba(self, X: Records, offset: PerRow = None) -> list[float]:
        """σ(z), the probability of classes[1]."""
        return [sigmoid(z) for z in self.decision_function(X, offset)]

    def predict(self, X: Records, offset: PerRow = None, threshold: float = 0.5) -> list[Label]:
        """classes[1] where its probability is above the threshold, and classes[0] elsewhere."""
        cut, (negative, positive) = cutoff(threshold), self.classes
        return [positive if z > cut else negative for z in self.decision_function(X, offset)]

    def distance(self, X: Records, offset: PerRow = None, augmented: bool = False) -> list[float]:
        """z / ‖coef‖, the signed distance from the boundary z = 0.

        An `augmented` norm takes in the intercept.
        """
        length = norm(self.params if augmented else self.coef)
        if not length:
            raise PurelrError("every slope is 0, so the model has no boundary")
        return [z / length for z in self.decision_function(X, offset)]

    def evaluate(
        self, X: Records, y: Labels, weights: PerRow = None, offset: PerRow = None
    ) -> Metrics:
        """How well the model predicts these labels."""
        numeric, labels = self.classes in ([0, 1], [1, 0]), list(iterate(y, "y"))
        shares = list(read_numbers(labels, "y")) if numeric else []  # These may be proportions.
        for label in () if numeric else labels:
            known = (
                isinstance(label, (str, int, float, bool)) or hasattr(label, "__float__")
            ) and label in self.classes
            shares.append(self.classes.index(label) if known else -1)
        for row, share in enumerate(shares):
            if not 0 <= share <= 1:
                raise InputError(
                    f"row {row} of y, {repr(labels[row])}, is not in {self.classes}", row=row
                )
        z = self.decision_function(X, offset)
        return Metrics(shares, z, weights, 0 if self.classes == [1, 0] else 1)
