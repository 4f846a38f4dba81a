"""A model: what predicts, and the figures that need no training rows."""

import math

from ._compat import (
    NOT_A_NUMBER,
    Any,
    Iterable,
    Matrix,
    PerRow,
    Sequence,
    magnitude,
    packed,
    sumprod,
)
from .distributions import normal_p, normal_width
from .errors import InputError, PurelrError
from .features import INTERCEPT, Feature, column_names, listed
from .inputs import iterate, read_columns, read_numbers, read_per_row, read_rows
from .linalg import outer_square
from .logistic import exp_or_inf, sigmoid
from .metrics import Metrics, cutoff
from .saved import MODEL_FORMAT, MODEL_VERSION, read_saved
from .summary import summarise
from .vector import times, transposed


class Model:
    """P(classes[1]) = σ(offset + intercept + x·coef). `fit` and `from_dict` make these."""

    def __init__(self, fields: dict[str, Any], features: list[Feature]):
        self._fields = fields
        self.features = features
        self.params: list[float] = [float(value) for value in fields["params"]]
        self.classes: list[Any] = list(fields["classes"])
        self.has_intercept: bool = fields["intercept"]
        self.has_offset: bool = fields["offset"]
        self.l1: float = fields["l1"]
        self.l2: float = fields["l2"]
        self.firth: bool = fields["firth"]
        self.metadata: dict[str, Any] = dict(fields["metadata"])  # The owner's, saved as it is.
        self.names = [INTERCEPT] * int(self.has_intercept) + column_names(features)

    def __repr__(self) -> str:
        return f"<purelr model of P({repr(self.classes[1])}), params={self.params}>"

    @property
    def intercept(self) -> float:
        return self.params[0] if self.has_intercept else 0.0

    @property
    def coef(self) -> list[float]:
        return self.params[int(self.has_intercept) :]

    # Prediction. A row of X is numbers, or a dict of raw values by feature name.

    def encode(self, record: dict[str, Any]) -> list[float]:
        """The row of numbers for a raw record. Fields that the model does not use are ignored."""
        row: list[float] = []
        for feature in self.features:
            if feature.name not in record:
                raise InputError(f"the record has no field {repr(feature.name)}")
            row += feature.encode(record[feature.name])
        return row

    def _rows(self, X: Iterable[Any]) -> Sequence[Sequence[Any]]:
        names = self.names[int(self.has_intercept) :]
        labels = getattr(X, "columns", ())
        if isinstance(X, (list, tuple)) and X:  # Named tuples and pandas' rows have labels too.
            labels = X[0].index if hasattr(X[0], "iloc") else getattr(X[0], "_fields", ())
        given = [str(label) for label in labels]
        if given != names and any(label in names for label in given):
            raise InputError(f"X has columns {listed(given)}, but the model has {listed(names)}")
        return read_rows(X, len(names), self.encode)

    def _predictors(self, rows: Sequence[Sequence[Any]], offset: Any) -> list[float]:
        if offset is None and self.has_offset:
            raise InputError("this model was fitted with an offset: pass offset=, or offset=0")
        coef, intercept = self.coef, self.intercept
        offsets = read_per_row(offset, "offset", len(rows), 0.0)
        try:
            z = [o + intercept + sumprod(list(packed(x)), coef) for x, o in zip(rows, offsets)]
        except NOT_A_NUMBER:
            z = [math.nan]
        if not all(map(math.isfinite, z)):
            read_columns(rows, self.names[int(self.has_intercept) :])  # Raises for a bad cell.
            row = [math.isfinite(value) for value in z].index(False)
            raise InputError(f"row {row} of X is so large that its log-odds overflow", row)
        return z

    def decision_function(self, X: Iterable[Any], offset: PerRow = None) -> list[float]:
        """The linear predictor z, which is the log-odds of classes[1]."""
        return self._predictors(self._rows(X), offset)

    def predict_proba(self, X: Iterable[Any], offset: PerRow = None) -> list[float]:
        return [sigmoid(z) for z in self.decision_function(X, offset)]

    def predict(self, X: Iterable[Any], offset: PerRow = None, threshold: float = 0.5) -> list[Any]:
        """classes[1] where its probability is above the threshold, and classes[0] elsewhere."""
        cut = cutoff(threshold)
        return [self.classes[int(z > cut)] for z in self.decision_function(X, offset)]

    def predict_interval(
        self, X: Iterable[Any], offset: PerRow = None, level: float = 0.95
    ) -> list[tuple[float, float]]:
        """Wald intervals for the log-odds, turned into probabilities."""
        rows, loadings, width = self._rows(X), transposed(self._root()), normal_width(level)
        zs, lead = self._predictors(rows, offset), [1.0] * int(self.has_intercept)
        radii = [width * magnitude(times(loadings, lead + list(packed(row)))) for row in rows]
        return [(sigmoid(z - radius), sigmoid(z + radius)) for z, radius in zip(zs, radii)]

    def distance(
        self, X: Iterable[Any], offset: PerRow = None, augmented: bool = False
    ) -> list[float]:
        """Signed distance from the boundary z = 0. An `augmented` norm takes in the intercept."""
        length = magnitude(self.params if augmented else self.coef)
        if not length:
            raise PurelrError("every slope is 0, so the model has no boundary")
        return [z / length for z in self.decision_function(X, offset)]

    def evaluate(
        self, X: Iterable[Any], y: Iterable[Any], weights: PerRow = None, offset: PerRow = None
    ) -> Metrics:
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
                    f"row {row} of y, {repr(labels[row])}, is not in {self.classes}", row
                )
        z = self.decision_function(X, offset)
        return Metrics(shares, z, weights, 0 if self.classes == [1, 0] else 1)

    # Figures of the fit.

    def _figure(self, name: str) -> Any:
        return self._fields[name]

    def _require_unpenalised(self, figures: str, firth_too: bool = False) -> None:
        if self.l1 or self.l2:
            raise PurelrError(f"{figures} are withheld: a penalty biases the estimates on purpose")
        if self.firth and firth_too:
            raise PurelrError(
                f"{figures} are withheld: Firth's fit does not maximise the likelihood"
            )

    def _root(self) -> Matrix:
        self._require_unpenalised("standard errors, tests and intervals")
        root: Matrix = self._figure("covariance_root")
        return root

    @property
    def observations(self) -> float:
        """The sum of the weights."""
        return float(self._figure("observations"))

    @property
    def loglik(self) -> float:
        return float(self._figure("loglik"))

    @property
    def null_loglik(self) -> float:
        return float(self._figure("null_loglik"))

    @property
    def deviance(self) -> float:
        return max(0.0, 2 * (float(self._figure("saturated_loglik")) - self.loglik))

    @property
    def null_deviance(self) -> float:
        return max(0.0, 2 * (float(self._figure("saturated_loglik")) - self.null_loglik))

    @property
    def aic(self) -> float:
        self._require_unpenalised("AIC and BIC", firth_too=True)
        return 2 * len(self.params) - 2 * self.loglik

    @property
    def bic(self) -> float:
        return self.aic + len(self.params) * (math.log(self.observations) - 2)

    @property
    def covariance(self) -> Matrix:
        return outer_square(self._root())

    @property
    def stderr(self) -> list[float]:
        return [magnitude(row) for row in self._root()]

    @property
    def z_values(self) -> list[float]:
        return [value / error for value, error in zip(self.params, self.stderr)]

    @property
    def p_values(self) -> list[float]:
        return [normal_p(z) for z in self.z_values]

    @property
    def odds_ratios(self) -> list[float]:
        return [exp_or_inf(value) for value in self.params]

    @property
    def robust_stderr(self) -> list[float]:
        raise PurelrError("robust errors need the training rows, which a saved model lacks")

    def _profile_intervals(self, width: float) -> list[tuple[float, float]]:
        raise PurelrError("profile intervals need the training rows, which a saved model lacks")

    def intervals(
        self, level: float = 0.95, method: str = "wald", robust: bool = False
    ) -> list[tuple[float, float]]:
        """A (lower, upper) pair for each parameter. `method` is "wald" or "profile"."""
        width = normal_width(level)
        if method not in ("wald", "profile"):
            raise InputError(f"method must be 'wald' or 'profile', not {repr(method)}")
        if method == "profile":
            if robust:
                raise InputError(
                    "profile intervals come from the likelihood: they cannot be robust"
                )
            return self._profile_intervals(width)
        errors = self.robust_stderr if robust else self.stderr
        return [(b - width * e, b + width * e) for b, e in zip(self.params, errors)]

    def table(
        self, level: float = 0.95, method: str = "wald", robust: bool = False
    ) -> list[dict[str, Any]]:
        """name, estimate, stderr, z, p, lower and upper for each parameter; None where withheld."""
        keys = ("name", "estimate", "stderr", "z", "p", "lower", "upper")
        rows: list[list[Any]] = [[name, b] + [None] * 5 for name, b in zip(self.names, self.params)]
        if robust or method != "wald" or not (self.l1 or self.l2):
            errors = self.robust_stderr if robust else self.stderr
            limits = self.intervals(level, method, robust and method == "wald")
            for row, b, e, (lower, upper) in zip(rows, self.params, errors, limits):
                row[2:] = [e, b / e, normal_p(b / e), lower, upper]
        return [dict(zip(keys, row)) for row in rows]

    def summary(self, level: float = 0.95, method: str = "wald", robust: bool = False) -> str:
        return summarise(self, self.table(level, method, robust), level, method, robust)

    # Saving.

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON values. They never include training rows."""
        saved = {
            "format": MODEL_FORMAT,
            "version": MODEL_VERSION,
            "classes": list(self.classes),
            "features": [
                {"name": f.name, "levels": f.levels and f.levels[:]} for f in self.features
            ],
            "intercept": self.has_intercept,
            "offset": self.has_offset,
            "l1": self.l1,
            "l2": self.l2,
            "firth": self.firth,
            "params": list(self.params),
            "covariance_root": None if self.l1 or self.l2 else [row[:] for row in self._root()],
            "metadata": dict(self.metadata),
        }
        for name in ("observations", "loglik", "null_loglik", "saturated_loglik"):
            saved[name] = self._figure(name)
        return saved

    @staticmethod
    def from_dict(saved: dict[str, Any]) -> "Model":
        features = read_saved(saved)
        return Model(dict(saved), features)

    def __reduce__(self) -> tuple[Any, ...]:
        return Model.from_dict, (self.to_dict(),)  # So that a pickle holds no training rows.
