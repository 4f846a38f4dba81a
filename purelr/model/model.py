"""A model: a classifier, with the figures of its fit that need no training rows."""

import math

from ..data.counts import RowCounts
from ..data.features import Feature
from ..data.naming import design_for_rows
from ..data.values import read_flag, read_text, read_vector
from ..errors import InputError, PurelrError
from ..inference.distributions import normal_p, normal_width
from ..maths.logistic import odds, sigmoid
from ..maths.vector import norm, times_own_transpose, transposed
from ..runtime.hints import Any, Data, Iterable, Matrix, Numbers, PerRow, TableRow
from .classifier import Classifier
from .figures import FreshFigures, SavedFigures
from .parts import Parts
from .saved import read_saved, saved_form
from .summary import Summary


class Model(Classifier):
    """`fit`, `from_params` and `from_dict` make these."""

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
        self._known_figures = parts.figures
        self.row_counts: "RowCounts | None" = None  # Of a table just fitted, which can lose rows.

    def __repr__(self) -> str:
        return f"<purelr model of P({repr(self.classes[1])}), params={self.params}>"

    @staticmethod
    def from_params(
        params: Numbers, intercept: bool = True, names: "Iterable[str | Feature] | None" = None
    ) -> "Model":
        """A classifier of 0 against 1 with these parameters, the intercept first.

        It predicts, but has no figures of a fit.

        >>> model = Model.from_params([-3, 2])
        >>> model.predict([[1], [2]]), model.distance([[2]])
        ([0, 1], [0.5])
        """
        values, intercept = read_vector(params, "params"), read_flag(intercept, "intercept")
        if intercept and not values:
            raise InputError("params is empty, so it has no intercept")
        slopes = values[1:] if intercept else values
        return Model(Parts(values, design_for_rows([slopes], names), [0, 1], intercept))

    @property
    def baselines(self) -> dict[str, str]:
        """For each category that has one, the level that its others are measured against."""
        variables = [variable for term in self.design.terms for variable in term.variables]
        return {
            v.name: v.feature.levels[0] for v in variables if v.feature.levels and not v.every_level
        }

    @property
    def dropped_dependent(self) -> list[str]:
        """The columns that `drop_dependent` left out."""
        return [
            name
            for term in self.design.terms
            for name in term.dropped or ([] if term.columns else [term.name])
        ]

    # Figures of the fit.

    def _figures(self) -> "SavedFigures | FreshFigures":
        if self._known_figures is None:
            raise PurelrError("this model was made from parameters, so it has no figures of a fit")
        return self._known_figures

    def _require_unpenalised(self, figures: str, firth_too: bool = False) -> None:
        if self.l1 or self.l2:
            raise PurelrError(f"{figures} are withheld: a penalty biases the estimates on purpose")
        if self.firth and firth_too:
            raise PurelrError(
                f"{figures} are withheld: Firth's fit does not maximise the likelihood"
            )

    def _root(self) -> Matrix:
        self._require_unpenalised("standard errors, tests and intervals")
        root = self._figures().covariance_root
        assert root is not None
        return root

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
        return float(self._figures().loglik)

    @property
    def null_loglik(self) -> float:
        """Of the model with no slopes."""
        return float(self._figures().null_loglik)

    @property
    def deviance(self) -> float:
        return max(0.0, 2 * (self._figures().saturated_loglik - self.loglik))

    @property
    def null_deviance(self) -> float:
        return max(0.0, 2 * (self._figures().saturated_loglik - self.null_loglik))

    @property
    def aic(self) -> float:
        self._require_unpenalised("AIC and BIC", firth_too=True)
        return 2 * len(self.params) - 2 * self.loglik

    @property
    def bic(self) -> float:
        return self.aic + len(self.params) * (math.log(self.observations) - 2)

    @property
    def covariance(self) -> Matrix:
        """H⁻¹ at the optimum."""
        return times_own_transpose(self._root())

    @property
    def stderr(self) -> list[float]:
        return [norm(row) for row in self._root()]

    @property
    def z_values(self) -> list[float]:
        return [value / error for value, error in zip(self.params, self.stderr)]

    @property
    def p_values(self) -> list[float]:
        return [normal_p(z) for z in self.z_values]

    @property
    def odds_ratios(self) -> list[float]:
        return [odds(value) for value in self.params]

    @property
    def robust_stderr(self) -> list[float]:
        raise PurelrError("robust errors need the training rows, which a saved model lacks")

    def _profile_intervals(self, width: float) -> list[tuple[float, float]]:
        raise PurelrError("profile intervals need the training rows, which a saved model lacks")

    def intervals(
        self, level: float = 0.95, method: str = "wald", robust: bool = False
    ) -> list[tuple[float, float]]:
        """A (lower, upper) pair for each parameter. `method` is "wald" or "profile".

        A profile limit that floats cannot locate is NaN.
        """
        width, robust = normal_width(level), read_flag(robust, "robust")
        if read_text(method, "method") not in ("wald", "profile"):
            raise InputError(f"method must be 'wald' or 'profile', not {repr(method)}")
        if method == "profile":
            if robust:
                raise InputError(
                    "profile intervals come from the likelihood: they cannot be robust"
                )
            return self._profile_intervals(width)
        errors = self.robust_stderr if robust else self.stderr
        return [(b - width * e, b + width * e) for b, e in zip(self.params, errors)]

    def predict_interval(
        self, X: Data, offset: "PerRow | str" = None, level: float = 0.95
    ) -> list[tuple[float, float]]:
        """Wald intervals for the log-odds, turned into probabilities."""
        loadings, width = transposed(self._root()), normal_width(level)
        matrices, zs = self._read(X, offset)
        radii = []
        for matrix in matrices:
            slopes = [matrix.times(c[1:] if self.has_intercept else c) for c in loadings]
            if self.has_intercept:
                slopes = [[c[0] + value for value in some] for c, some in zip(loadings, slopes)]
            radii += [width * norm(row) for row in zip(*slopes)] or [0.0] * matrix.height
        return [(sigmoid(z - radius), sigmoid(z + radius)) for z, radius in zip(zs, radii)]

    def table(
        self, level: float = 0.95, method: str = "wald", robust: bool = False
    ) -> list[TableRow]:
        """name, estimate, stderr, z, p, lower and upper for each parameter; None where withheld."""
        method, robust = read_text(method, "method"), read_flag(robust, "robust")
        rows: list[TableRow] = [
            {
                "name": name,
                "estimate": estimate,
                "stderr": None,
                "z": None,
                "p": None,
                "lower": None,
                "upper": None,
            }
            for name, estimate in zip(self.names, self.params)
        ]
        has_inference = self._known_figures is not None and not (self.l1 or self.l2)
        if has_inference or robust or method != "wald":  # The last two raise the reason.
            errors = self.robust_stderr if robust else self.stderr
            limits = self.intervals(level, method, robust and method == "wald")
            for row, error, (lower, upper) in zip(rows, errors, limits):
                z = row["estimate"] / error
                row.update({"stderr": error, "z": z, "p": normal_p(z)})
                row["lower"] = None if math.isnan(lower) else lower
                row["upper"] = None if math.isnan(upper) else upper
        return rows

    def summary(self, level: float = 0.95, method: str = "wald", robust: bool = False) -> str:
        """The table as text, with the figures of the fit."""
        return Summary(self, level, method, robust).text()

    # Saving.

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON values. They never include training rows."""
        return saved_form(self, self._known_figures)

    @staticmethod
    def from_dict(saved: dict[str, Any]) -> "Model":
        """The model that `to_dict` described.

        >>> Model.from_dict(Model.from_params([-3, 2]).to_dict()).params
        [-3.0, 2.0]
        """
        return Model(read_saved(saved))

    def __reduce__(self) -> tuple[object, ...]:
        return Model.from_dict, (self.to_dict(),)  # So that a pickle holds no training rows.
