"""The options that a plain fit does without: kinds of weight, clusters, scaling and "cv"."""

from .check.answer import Answer
from .data.tables import require_same_index
from .data.training import Training
from .data.values import read_flag, shown
from .errors import InputError, Option
from .inference.settings import WEIGHT_KINDS
from .maths.blocks import Block
from .method import Method
from .model.fitted import FittedModel
from .optimum import find_optimum
from .penalties.cross_validation import cross_validate
from .penalties.folds import read_folds, read_groups
from .penalties.scaling import Scaling
from .runtime.hints import Any, Iterable
from .solvers.running import Step


class Extras:
    """`l2` and `l1` are numbers, for reading the problem. One that is to be chosen stands as 1."""

    def __init__(
        self,
        l2: Any,
        l1: Any,
        standardize: "bool | None" = None,
        folds: Any = None,
        seed: int = 0,
        weight_kind: "str | None" = None,
        clusters: Any = None,
        X: Any = None,
        has_weights: bool = True,
    ):
        given = (("l2", l2), ("l1", l1))
        chosen = [name for name, value in given if isinstance(value, str) and value == "cv"]
        if len(chosen) == 2:
            raise InputError(["only one of ", Option("l1"), " and ", Option("l2"), " can be 'cv'"])
        if folds is not None and not chosen:
            raise InputError(
                [Option("folds"), " needs ", Option("l1", "cv"), " or ", Option("l2", "cv")]
            )
        if not (
            weight_kind is None or (isinstance(weight_kind, str) and weight_kind in WEIGHT_KINDS)
        ):
            cause = f" must be 'frequency' or 'sampling', not {shown(weight_kind)}"
            raise InputError([Option("weight_kind"), cause])
        if weight_kind and not has_weights:
            raise InputError([Option("weight_kind"), " needs ", Option("weights")])
        require_same_index([("X", X), ("clusters", clusters), ("folds", folds)])
        self.l2, self.l1 = [1.0 if name in chosen else value for name, value in given]
        self.chosen = chosen[0] if chosen else ""
        self.scale = bool(chosen) if standardize is None else read_flag(standardize, "standardize")
        self.folds, self.seed = 5 if folds is None else folds, seed
        self.weight_kind, self.clusters = weight_kind, clusters
        self.are_used = bool(chosen or self.scale or weight_kind) or clusters is not None

    def fit(self, training: Training, method: Method) -> FittedModel:
        clusters = (
            None if self.clusters is None else read_groups(self.clusters, "clusters", training)
        )
        self._require_compatible(training, method)
        curve, problem = None, training.problem
        if self.chosen:
            folds = read_folds(self.folds, self.seed, training)
            curve = cross_validate(problem, self.chosen, folds, self.scale)
            setattr(problem, self.chosen, curve.chosen)
        is_scaled = self.scale and problem.penalised  # Scales change no other fit.
        answer = (_on_scaled_columns if is_scaled else find_optimum)(training, method)

        model = FittedModel(training, answer, clusters)
        model.standardized, model.cross_validation = is_scaled, curve
        inference = model.inference
        inference.weight_kind, inference.clusters = self.weight_kind, max(clusters or [-1]) + 1
        inference.rows = problem.row_count if self.weight_kind == "sampling" else 0
        inference.robust = bool(inference.design)
        return model

    def _require_compatible(self, training: Training, method: Method) -> None:
        problem = training.problem
        if self.clusters is not None and (problem.penalised or method.firth):
            raise InputError(
                "clusters do not combine with a penalty: they only change standard errors"
            )
        if self.weight_kind == "sampling" and method.firth:
            cause = " does not combine with sampling weights, on whose scale it would depend"
            raise InputError([Option("firth"), cause])
        if self.chosen and not problem.in_memory:
            raise InputError([Option(self.chosen, "cv"), " needs the rows in memory"])


def _on_scaled_columns(training: Training, method: Method) -> Answer:
    """A start, and the steps that are shown, stay in raw units."""
    problem, run = training.problem, method.run
    scaling, show = Scaling(problem), run.on_step
    if run.start is not None:
        run.start = scaling.from_raw(run.start)
    if show is not None:
        run.on_step = lambda s: show(Step(s.iteration, scaling.to_raw(s.params), s.loss))
    scaled = _with_blocks(training, scaling.applied(problem.blocks))
    return scaling.raw_answer(find_optimum(scaled, method), problem)


def _with_blocks(training: Training, blocks: Iterable[Block]) -> Training:
    problem = training.problem
    options = problem.intercept, training.has_offset, problem.l2, problem.l1
    return Training(training.design, training.classes, blocks, training.given_weights, *options)
