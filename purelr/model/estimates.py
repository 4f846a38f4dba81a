"""A classifier with the figures of its fit, and the inference that follows from them."""

import math

from ..data.design import Design
from ..data.tables import Table, read_container
from ..data.terms import Term
from ..data.values import read_flag, read_number, read_text
from ..errors import InputError, PurelrError
from ..inference.distributions import normal_p, normal_width
from ..inference.settings import Inference
from ..maths.logistic import odds, sigmoid
from ..maths.vector import (
    diagonal,
    dot,
    minus,
    norm,
    scaled,
    times,
    times_own_transpose,
    transposed,
)
from ..runtime.floats import EPSILON, NAN
from ..runtime.hints import Any, Data, Matrix, PerRow, TableRow, Vector
from .classifier import Classifier
from .figures import FreshFigures, SavedFigures
from .parts import Parts
from .rows import as_odds_ratio, table_row, with_baselines

NO_ROWS = "need the training rows, which a saved or pickled model lacks"


class Estimates(Classifier):
    """`inference` holds the defaults of `level`, `method` and `robust`."""

    def __init__(self, parts: Parts):
        super().__init__(
            parts.params,
            parts.design,
            parts.classes,
            parts.has_intercept,
            parts.has_offset,
            parts.metadata,
            parts.centres,
        )
        self.l1, self.l2, self.firth = parts.l1, parts.l2, parts.firth
        self.inference, self._known_figures = parts.inference, parts.figures

    # Figures of the fit.

    def _figures(self) -> "SavedFigures | FreshFigures":
        if self._known_figures is None:
            raise PurelrError("this model was made from parameters, so it has no figures of a fit")
        return self._known_figures

    def _likelihoods(self) -> "SavedFigures | FreshFigures":
        if self.inference.weight_kind == "sampling":
            self.inference.require_likelihood("log-likelihoods, deviances, AIC and BIC")
        return self._figures()

    def _require_unpenalised(self, figures: str, firth_too: bool = False) -> None:
        if self.l1 or self.l2:
            raise PurelrError(f"{figures} are withheld: a penalty biases the estimates on purpose")
        if self.firth and firth_too:
            raise PurelrError(
                f"{figures} are withheld: Firth's fit does not maximise the likelihood"
            )

    @property
    def error_bound(self) -> list[float]:
        """For each parameter, a bound on its distance from the true optimum, rounding included.

        Under Firth, that optimum is of the adjusted data, with the leverages held as they are.
        """
        bound = self._figures().error_bound
        if bound is None:
            raise PurelrError(
                "this model was saved without an error bound, or was read into 32-bit floats"
            )
        return list(bound)

    @property
    def guaranteed_digits(self) -> "int | None":
        """The significant digits that `error_bound` assures in every parameter, if there is one."""
        return None if self._known_figures is None else self._known_figures.guaranteed_digits

    @property
    def observations(self) -> float:
        """The sum of the weights."""
        return float(self._figures().observations)

    @property
    def loglik(self) -> float:
        return float(self._likelihoods().loglik)

    @property
    def null_loglik(self) -> float:
        """Of the model with no slopes."""
        return float(self._likelihoods().null_loglik)

    @property
    def deviance(self) -> float:
        return max(0.0, 2 * (self._likelihoods().saturated_loglik - self.loglik))

    @property
    def null_deviance(self) -> float:
        return max(0.0, 2 * (self._likelihoods().saturated_loglik - self.null_loglik))

    @property
    def aic(self) -> float:
        self._require_unpenalised("AIC and BIC", firth_too=True)
        return 2 * len(self.params) - 2 * self.loglik

    @property
    def bic(self) -> float:
        return self.aic + len(self.params) * (math.log(self.observations) - 2)

    # What a fitted model computes from its rows, and a saved one may have kept.

    def _meat(self) -> Matrix:
        if self.inference.meat is None:
            raise PurelrError(f"robust errors {NO_ROWS}")
        return self.inference.meat

    def _ratio_statistics(self) -> list[float]:
        if self.inference.statistics is None:
            raise PurelrError(f"profile intervals {NO_ROWS}")
        return self.inference.statistics

    def _profile_intervals(self, level: float) -> list[tuple[float, float]]:
        if self.inference.limits is None or level != self.inference.level:
            raise PurelrError(f"profile intervals at {level:g} {NO_ROWS}")
        return self.inference.limits

    # Standard errors. With R = `_root()`, the covariance is R·Rᵀ, or the sandwich R·meat·Rᵀ.

    def _root(self) -> Matrix:
        self._require_unpenalised("standard errors, tests and intervals")
        root = self._figures().covariance_root
        assert root is not None
        return root

    def _errors(self, loadings: Matrix, robust: bool) -> list[float]:
        """Of each sum a·params, given its loading Rᵀa. NaN, if clusters leave only rounding."""
        lengths = list(map(norm, loadings))
        if not robust:
            return lengths
        meat, units = self._meat(), [scaled(v, 1 / (n or 1)) for v, n in zip(loadings, lengths)]
        shares = [dot(unit, times(meat, unit)) for unit in units]  # Of the plain variance.
        least = len(meat) * EPSILON * max(diagonal(meat), default=0.0)
        least = max(least, EPSILON) if self.inference.clusters else -1.0
        return [
            n * math.sqrt(max(0.0, s)) if s > least or not n else NAN
            for s, n in zip(shares, lengths)
        ]

    @property
    def stderr(self) -> list[float]:
        return self._errors(self._root(), self.inference.robust)

    @property
    def robust_stderr(self) -> list[float]:
        """The sandwich's, HC0. Under clusters it is times G/(G - 1)."""
        return self._errors(self._root(), True)

    @property
    def covariance(self) -> Matrix:
        """H⁻¹ at the optimum; or the sandwich, if the model's errors are robust."""
        return (
            self.robust_covariance if self.inference.robust else times_own_transpose(self._root())
        )

    @property
    def robust_covariance(self) -> Matrix:
        root, meat = self._root(), self._meat()
        return [times(root, times(meat, row)) for row in root]

    # Tests and limits.

    def _chosen(self, level: Any = None, method: Any = None, robust: Any = None) -> Inference:
        return self.inference.changed(
            None if level is None else read_number(level, "level", 0, 1),
            None if method is None else read_text(method, "method"),
            None if robust is None else read_flag(robust, "robust"),
        )

    def _z_values(self, chosen: Inference) -> list[float]:
        if chosen.method == "profile":
            pairs = zip(self._ratio_statistics(), self.params)
            return [math.copysign(math.sqrt(statistic), value) for statistic, value in pairs]
        pairs = zip(self.params, self._errors(self._root(), chosen.robust))
        return [value / error if error else NAN for value, error in pairs]

    @property
    def z_values(self) -> list[float]:
        """Under the profile method, as for Firth, the signed roots of the likelihood ratios."""
        return self._z_values(self.inference)

    @property
    def p_values(self) -> list[float]:
        return [normal_p(z) for z in self.z_values]

    @property
    def odds_ratios(self) -> list[float]:
        return [odds(value) for value in self.params]

    def intervals(
        self,
        level: "float | None" = None,
        method: "str | None" = None,
        robust: "bool | None" = None,
    ) -> list[tuple[float, float]]:
        """A (lower, upper) pair for each parameter. `method` is "wald" or "profile".

        A profile limit that floats cannot locate is NaN.
        """
        chosen = self._chosen(level, method, robust)
        width, root = normal_width(chosen.level), self._root()
        if chosen.method == "profile":
            if robust:
                raise InputError(
                    "profile intervals come from the likelihood: they cannot be robust"
                )
            return list(self._profile_intervals(chosen.level))
        errors = self._errors(root, chosen.robust)
        return [(b - width * e, b + width * e) for b, e in zip(self.params, errors)]

    def _has_inference(self, chosen: Inference) -> bool:
        """A table shows estimates alone, unless it was asked for what is withheld."""
        is_asked = chosen.method != "wald" or (chosen.robust and not chosen.design)
        return is_asked or (self._known_figures is not None and not (self.l1 or self.l2))

    def table(
        self,
        level: "float | None" = None,
        method: "str | None" = None,
        robust: "bool | None" = None,
        odds_ratios: bool = False,
    ) -> list[TableRow]:
        """name, estimate, stderr, z, p, lower and upper for each parameter; None where withheld.

        With `odds_ratios`, the estimate and its limits are those, and each baseline has a row.
        """
        chosen = self._chosen(level, method, robust)
        if self._has_inference(chosen):
            limits = self.intervals(
                chosen.level, chosen.method, chosen.robust and chosen.method == "wald"
            )
            errors, zs = self._errors(self._root(), chosen.robust), self._z_values(chosen)
            rows = list(map(table_row, self.names, self.params, errors, zs, limits))
        else:
            rows = list(map(table_row, self.names, self.params))
        if read_flag(odds_ratios, "odds_ratios"):
            return with_baselines(list(map(as_odds_ratio, rows)), self.design)
        return rows

    def _wald_row(
        self, name: str, estimate: float, gradient: Vector, chosen: Inference
    ) -> TableRow:
        """For a function of the parameters that has this gradient: the delta method."""
        if not self._has_inference(chosen):
            return table_row(name, estimate)
        (error,) = self._errors([times(transposed(self._root()), gradient)], chosen.robust)
        radius = normal_width(chosen.level) * error
        z = estimate / error if error else NAN
        return table_row(name, estimate, error, z, (estimate - radius, estimate + radius))

    def contrast(
        self,
        record: Any,
        other: Any,
        level: "float | None" = None,
        robust: "bool | None" = None,
        odds_ratios: bool = False,
    ) -> TableRow:
        """The log-odds of `record` less those of `other`, as a row of `table`.

        Their offsets are taken as equal, unless both have the fit's offset column.
        """
        row, _ = self._contrast(record, other, self._chosen(level, None, robust))
        return as_odds_ratio(row) if read_flag(odds_ratios, "odds_ratios") else row

    def _contrast(self, record: Any, other: Any, chosen: Inference) -> tuple[TableRow, str]:
        """With its method. That is Wald's, unless it is one parameter's, whose profile is known."""
        name, pair = self.metadata.get("offset"), [record, other]
        has_offsets = self.has_offset and all(isinstance(r, dict) and name in r for r in pair)
        (X,), (first, second) = self._read(pair, None if has_offsets else 0)
        if X.height != 2:
            raise InputError("a contrast takes two records, each with one value in a field")
        rows = list(X.rows())
        gradient = ([0.0] if self.has_intercept else []) + minus(rows[0], rows[1])
        self._require_determined(pair, gradient)
        row = self._wald_row("contrast", first - second, gradient, chosen)
        moved = [j for j, change in enumerate(gradient) if change]
        if (
            chosen.method != "profile"
            or len(moved) != 1
            or (has_offsets and record[name] != other[name])
        ):
            return row, "wald"
        (j,) = moved
        z = math.copysign(1.0, gradient[j]) * self._z_values(chosen)[j]
        low, high = scaled(self._profile_intervals(chosen.level)[j], gradient[j])
        limits = (low, high) if gradient[j] > 0 else (high, low)
        return table_row("contrast", first - second, row["stderr"] or NAN, z, limits), "profile"

    def _require_determined(self, pair: list[Any], gradient: Vector) -> None:
        """Which column of a dependence was dropped is arbitrary, and must make no difference."""
        differing = [name for name, change in zip(self.names, gradient) if change]
        table = read_container(pair) if self.design.aliased else None
        if isinstance(table, Table):
            whole = Design(
                self.features, [Term(t.variables) for t in self.design.terms], self.design.notation
            )
            columns = map(list, next(whole.read(table))[1])
            differing = [name for name, (a, b) in zip(whole.columns, columns) if a != b]
        blamed = [name for name in differing if name in self.design.aliased]
        if blamed:
            cause = f"the records differ in {', '.join(blamed)}, whose effect the data leave open"
            raise PurelrError(cause, "It is part of a dependence. Fit without that.", blamed)

    def predict_interval(
        self, X: Data, offset: "PerRow | str" = None, level: "float | None" = None
    ) -> list[tuple[float, float]]:
        """Wald intervals for the log-odds, turned into probabilities."""
        axes, width = transposed(self._root()), normal_width(self._chosen(level).level)
        matrices, zs = self._read(X, offset)
        errors: list[float] = []
        for matrix in matrices:
            parts = [matrix.times(axis[1:] if self.has_intercept else axis) for axis in axes]
            if self.has_intercept:
                parts = [[axis[0] + value for value in part] for axis, part in zip(axes, parts)]
            errors += (
                self._errors(transposed(parts), self.inference.robust) or [0.0] * matrix.height
            )
        return [(sigmoid(z - width * e), sigmoid(z + width * e)) for z, e in zip(zs, errors)]
