"""A model that still has its training rows, and so can compute figures on demand."""

import math

from ..check.answer import Answer
from ..data.merging import by_given_block
from ..data.training import Training
from ..data.values import read_text
from ..errors import InputError, listed
from ..inference.covariance import Information
from ..inference.profiles import profile_limit
from ..inference.ratio_tests import RatioTest, nested_test, term_test
from ..inference.residuals import RESIDUALS
from ..maths.blocks import joined
from ..maths.firth import FirthPoint
from ..maths.objective import Point
from ..runtime.floats import NAN
from ..runtime.hints import Matrix, Vector
from .centres import Centres, find_centres
from .figures import FreshFigures
from .model import Model
from .parts import Parts


class FittedModel(Model):
    """What `fit` returns. It holds a private copy of the data, which saving leaves behind."""

    def __init__(self, training: Training, answer: Answer):
        self._training, self._optimum, self._fresh = training, answer.point, FreshFigures(answer)
        problem = training.problem
        parts = Parts(answer.params, training.design, training.classes, problem.intercept)
        parts.has_offset, parts.figures = training.has_offset, self._fresh
        parts.l1, parts.l2, parts.firth = (
            problem.l1,
            problem.l2,
            isinstance(answer.point, FirthPoint),
        )
        if not problem.in_memory:  # Predicting must not read a stream again.
            parts.centres = find_centres(self._optimum.problem, training.design)
        super().__init__(parts)

    def _find_centres(self) -> Centres:
        return find_centres(self._optimum.problem, self.design)

    def _information(self) -> Information:
        self._require_unpenalised("standard errors, tests, intervals and leverages")
        return self._fresh.information

    def _conditioned_optimum(self) -> Point:
        plain = self._information().point
        if plain is self._optimum:
            return plain
        return self._optimum.at(plain.coordinates, plain.theta)

    def _sandwich(self) -> Matrix:
        self._require_unpenalised("robust standard errors", firth_too=True)
        return self._information().sandwich()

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
        best, root = self._conditioned_optimum(), self._information().root
        return [
            (profile_limit(best, root, j, -width), profile_limit(best, root, j, width))
            for j in range(len(self.params))
        ]

    def test(self, *terms: str) -> RatioTest:
        """The likelihood-ratio test that these terms, or single parameters, are all 0."""
        groups = {name: [name] for name in self.names}
        groups.update({term.name: term.columns for term in self.design.terms})
        if not terms or not all(isinstance(term, str) and groups.get(term) for term in terms):
            raise InputError(f"name terms to test, from {listed(sorted(groups))}")
        fixed = sorted({self.names.index(name) for term in terms for name in groups[term]})
        return term_test(self._conditioned_optimum(), ", ".join(terms), fixed)

    def tests(self) -> list[RatioTest]:
        """A test of each term given the others, as in R's drop1.

        A term that is part of an interaction is left out: its test would depend on the baselines.
        """
        terms = [term for term in self.design.terms if term.columns]
        parts = [{variable.name for variable in term.variables} for term in terms]
        return [
            self.test(t.name) for t, own in zip(terms, parts) if not any(own < p for p in parts)
        ]

    def test_against(self, smaller: "FittedModel") -> RatioTest:
        """The likelihood-ratio test of a model that this one contains, on the same rows."""
        if not isinstance(smaller, FittedModel):
            raise InputError("the smaller model must come straight from fit")
        for model in (self, smaller):
            model._require_unpenalised("tests between models", firth_too=True)
        return nested_test(smaller._optimum, self._optimum)

    def _by_input_row(self, values: Vector, of_no_weight: float) -> list[float]:
        """A row that was dropped for a missing value gets NaN."""
        remaining = iter(values)
        return [
            NAN if weight is None else next(remaining) if weight else of_no_weight
            for weight in self._training.given_weights()
        ]

    def residuals(self, kind: str = "deviance") -> list[float]:
        """One for each input row. `kind` is "deviance", "pearson" or "response".

        A row of weight 0 gets 0, or NaN for a response.
        """
        if read_text(kind, "kind") not in RESIDUALS:
            raise InputError(f"kind must be 'deviance', 'pearson' or 'response', not {repr(kind)}")
        point = self._optimum
        z = by_given_block(point.problem, joined(map(point.z, point.blocks)))
        values = joined(RESIDUALS[kind](block.outcomes, some) for block, some in z)
        return self._by_input_row(values, NAN if kind == "response" else 0.0)

    def leverage(self) -> list[float]:
        """The hat matrix's diagonal, S·xᵀH⁻¹x: one for each input row."""
        problem, totals = self._optimum.problem, self._information().leverages()
        if problem.copies:  # Identical rows have equal shares.
            totals = [total / count for total, count in zip(totals, problem.copies)]
        return self._by_input_row(joined(h for _, h in by_given_block(problem, totals)), 0.0)
