"""A model that still has its training rows, and so can compute figures on demand."""

import math

from ._compat import Any, Callable, Matrix, Vector
from .errors import InputError
from .features import listed
from .inference import (
    covariance_root,
    null_loglik,
    residuals,
    sandwich,
    saturated_logliks,
    with_root,
)
from .likelihood import RatioTest, nested_test, profile_limit, term_test
from .linalg import leverages
from .model import Model
from .objective import Point
from .solvers.firth import FirthPoint


class FittedModel(Model):
    """What `fit` returns. It holds a private copy of the data, which saving leaves behind."""

    def __init__(self, optimum: Point):
        problem = optimum.problem
        fields = {
            "params": optimum.params(),
            "classes": problem.classes,
            "intercept": problem.intercept,
            "offset": problem.has_offset,
            "l1": problem.l1,
            "l2": problem.l2,
            "firth": isinstance(optimum, FirthPoint),
            "metadata": {},
        }
        super().__init__(fields, problem.features)
        self._optimum = optimum
        self._factored: "tuple[Point, Matrix] | None" = None

    def _information(self) -> tuple[Point, Matrix]:
        self._require_unpenalised("standard errors, tests, intervals and leverages")
        self._factored = self._factored or with_root(self._optimum)
        return self._factored

    def _figure(self, name: str) -> Any:
        if name not in self._fields:
            problem = self._optimum.problem
            recipes: dict[str, Callable[[], Any]] = {
                "observations": lambda: sum(problem.weights),
                "loglik": self._optimum.loglik,
                "null_loglik": lambda: null_loglik(problem),
                "saturated_loglik": lambda: sum(saturated_logliks(problem)),
                "covariance_root": lambda: covariance_root(*self._information()),
            }
            self._fields[name] = recipes[name]()
        return self._fields[name]

    def _sandwich(self) -> Matrix:
        self._require_unpenalised("robust standard errors", firth_too=True)
        return sandwich(*self._information())

    @property
    def robust_stderr(self) -> list[float]:
        """HC0. A row of weight w counts as w independent observations."""
        return [
            math.sqrt(row[j]) * e for j, (row, e) in enumerate(zip(self._sandwich(), self.stderr))
        ]

    @property
    def robust_covariance(self) -> Matrix:
        ratios, errors = self._sandwich(), self.stderr
        return [[a * r * b for r, b in zip(row, errors)] for row, a in zip(ratios, errors)]

    def _profile_intervals(self, width: float) -> list[tuple[float, float]]:
        best, root = self._information()
        return [
            (profile_limit(best, root, j, -width), profile_limit(best, root, j, width))
            for j in range(len(self.params))
        ]

    def test(self, *terms: str) -> RatioTest:
        """The likelihood-ratio test that these features, or single parameters, are all 0."""
        groups = {name: [name] for name in self.names}
        groups.update({feature.name: feature.columns for feature in self.features})
        if not terms or not all(groups.get(term) for term in terms):
            raise InputError(f"name terms to test, from {listed(sorted(groups))}")
        pinned = sorted({self.names.index(name) for term in terms for name in groups[term]})
        return term_test(self._information()[0], ", ".join(terms), pinned)

    def tests(self) -> list[RatioTest]:
        """A test of each feature given the others, a category's levels together."""
        return [self.test(feature.name) for feature in self.features if feature.columns]

    def test_against(self, smaller: "FittedModel") -> RatioTest:
        """The likelihood-ratio test of a model that this one contains, on the same rows."""
        if not isinstance(smaller, FittedModel):
            raise InputError("the smaller model must come straight from fit")
        for model in (self, smaller):
            model._require_unpenalised("tests between models", firth_too=True)
        return nested_test(smaller._optimum, self._optimum)

    def _by_input_row(self, values: Vector, dropped: float) -> list[float]:
        result = [dropped] * self._optimum.problem.given_rows
        for i, value in zip(self._optimum.problem.kept, values):
            result[i] = value
        return result

    def residuals(self, kind: str = "deviance") -> list[float]:
        """ "deviance", "pearson" or "response". A row of weight 0 gets 0, or NaN for a response."""
        return self._by_input_row(
            residuals(self._optimum, kind), math.nan if kind == "response" else 0.0
        )

    def leverage(self) -> list[float]:
        point, root = self._information()
        return self._by_input_row(leverages(point.frame.rows, point.curvatures(), root), 0.0)
