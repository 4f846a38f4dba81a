"""A model that still has its training rows, and so can compute figures on demand."""

from ..check.answer import Answer
from ..data.merging import by_given_block
from ..data.training import Training
from ..data.values import read_text
from ..errors import InputError, Option, listed
from ..inference.covariance import Information
from ..inference.distributions import normal_width
from ..inference.effects import marginal_effects
from ..inference.metrics import Metrics, metrics_of
from ..inference.profiles import profile_limit
from ..inference.ratio_tests import RatioTest, nested_test, own_statistic, term_test
from ..inference.residuals import RESIDUALS
from ..inference.sandwich import meat_by_cluster, meat_by_row, meat_by_trial
from ..maths.blocks import Block, joined
from ..maths.objective import Point
from ..runtime.floats import EPSILON, NAN
from ..runtime.hints import Any, Callable, Iterable, Iterator, Matrix, Sequence, TableRow, Vector
from .centres import Centres, find_centres
from .figures import FreshFigures
from .model import Model
from .parts import Parts


class FittedModel(Model):
    """What `fit` returns. It holds a private copy of the data, which saving leaves behind."""

    def __init__(self, training: Training, answer: Answer, clusters: "Sequence[int] | None" = None):
        self._training, self._optimum, self._fresh = training, answer.point, FreshFigures(answer)
        problem = training.problem
        parts = Parts(answer.params, training.design, training.classes, problem.intercept)
        parts.has_offset, parts.figures = training.has_offset, self._fresh
        parts.l1 = problem.l1
        parts.l2 = problem.l2
        parts.firth = answer.point.is_firth
        if not problem.in_memory:  # Predicting must not read a stream again.
            parts.centres = find_centres(self._optimum.problem, training.design)
        parts.inference.method = "profile" if parts.firth else "wald"
        super().__init__(parts)
        self._clusters = clusters
        self._raw_values: "Callable[[], Iterable[Sequence[Any]]] | None" = None  # A table's.
        self._kept: dict[object, Any] = {}  # Figures that take many passes or refits.

    def __copy__(self) -> "FittedModel":
        """It shares the rows, which never change."""
        twin = object.__new__(FittedModel)
        twin.__dict__.update(self.__dict__)
        twin.params = self.params[:]
        twin.metadata = dict(self.metadata)
        twin.inference = self._chosen()
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> "FittedModel":
        from copy import deepcopy  # Only it calls this.

        twin = self.__copy__()
        twin.metadata = deepcopy(self.metadata, memo)
        return twin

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

    def _meat(self) -> Matrix:
        self._require_unpenalised("robust standard errors", firth_too=True)
        if "meat" not in self._kept:
            if self._clusters is not None:
                self._kept["meat"] = meat_by_cluster(self._information(), self._clusters)
            elif self.inference.weight_kind == "sampling":
                self._kept["meat"] = meat_by_row(self._information())
            else:
                self._require_known_weights()
                self._kept["meat"] = meat_by_trial(self._information())
        meat: Matrix = self._kept["meat"]
        return meat

    def _require_known_weights(self) -> None:
        """Proportions show that the weights count trials. Labels show nothing."""
        is_weighted = has_proportions = False
        for block in self._training.problem.blocks if self.inference.weight_kind is None else ():
            is_weighted = is_weighted or any(weight != 1 for weight in block.outcomes.weights)
            has_proportions = has_proportions or any(0 < y < 1 for y in block.outcomes.y)
        if is_weighted and not has_proportions:
            frequency = Option("weight_kind", "frequency")
            sampling = Option("weight_kind", "sampling")
            raise InputError(
                "robust errors depend on what the weights mean",
                [
                    "Fit with ",
                    frequency,
                    " if they count identical rows, or ",
                    sampling,
                    " if not.",
                ],
            )

    def _profile_intervals(self, level: float) -> list[tuple[float, float]]:
        if level not in self._kept:
            best = self._conditioned_optimum()
            covariance = self._information().covariance
            width = normal_width(level)
            self._kept[level] = [
                (
                    profile_limit(best, covariance, j, -width),
                    profile_limit(best, covariance, j, width),
                )
                for j in range(len(self.params))
            ]
        return list(self._kept[level])

    def _ratio_statistics(self) -> list[float]:
        if "statistics" not in self._kept:
            best, covariance = self._conditioned_optimum(), self._information().covariance
            self._kept["statistics"] = [
                own_statistic(best, covariance, j) for j in range(len(self.params))
            ]
        return list(self._kept["statistics"])

    def test(self, *terms: str) -> RatioTest:
        """The likelihood-ratio test that these terms, or single parameters, are all 0."""
        self.inference.require_likelihood("likelihood-ratio tests")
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
            model.inference.require_likelihood("likelihood-ratio tests")
        return nested_test(smaller._optimum, self._optimum)

    def marginal_effects(
        self, level: "float | None" = None, robust: "bool | None" = None
    ) -> list[TableRow]:
        """How each feature moves the probability, on average over the training rows.

        A number's effect is a derivative, and a level's is the difference from its baseline. The
        rows are as in `table`, by Wald's method.
        """
        chosen, problem = self._chosen(level, "wald", robust), self._training.problem
        effects = marginal_effects(
            problem, self.design, self.params, self._given_z(), self._raw_values
        )
        return [self._wald_row(name, value, gradient, chosen) for name, value, gradient in effects]

    def training_metrics(self) -> Metrics:
        """How well it predicts the rows that it was fitted to."""
        pairs = list(self._given_z())
        metrics = metrics_of(joined(z for _, z in pairs), [block.outcomes for block, _ in pairs])
        metrics.has_sampling_weights = self.inference.weight_kind == "sampling"
        return metrics

    def _given_z(self) -> Iterator[tuple[Block, Vector]]:
        """Each block as it was given, with its z."""
        point = self._optimum
        return by_given_block(point.problem, joined(map(point.z, point.blocks)))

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
        values = joined(RESIDUALS[kind](block.outcomes, z) for block, z in self._given_z())
        return self._by_input_row(values, NAN if kind == "response" else 0.0)

    def leverage(self) -> list[float]:
        """The hat matrix's diagonal, S·xᵀH⁻¹x: one for each input row."""
        problem, totals = self._optimum.problem, self._information().leverages()
        if problem.copies:  # Identical rows have equal shares.
            totals = [total / count for total, count in zip(totals, problem.copies)]
        return self._by_input_row(joined(h for _, h in by_given_block(problem, totals)), 0.0)

    def cooks_distance(self) -> list[float]:
        """About how far each input row moves the fit: r²·h / ((1 - h)²·p), for Pearson's r.

        It is NaN for a row that alone decides some parameter, since nothing could stand in for it.
        """
        count, pairs = len(self.params), zip(self.residuals("pearson"), self.leverage())
        return [
            (r / (1 - h)) ** 2 * h / max(count, 1) if h < 1 - 64 * EPSILON else NAN
            for r, h in pairs
        ]
