"""`fit`: read the data, find the optimum, and make a model of it."""

from .data.features import Feature
from .data.training import read_training
from .extras import Extras
from .method import Method
from .model.fitted import FittedModel
from .optimum import find_optimum
from .runtime.hints import Callable, Data, Iterable, Label, Labels, Numbers, PerRow
from .solvers.running import Step


def fit(
    X: Data,
    y: Labels,
    *,
    intercept: bool = True,
    weights: PerRow = None,
    offset: PerRow = None,
    l2: "float | str" = 0.0,
    l1: "float | str" = 0.0,
    firth: bool = False,
    positive: "Label | None" = None,
    names: "Iterable[str | Feature] | None" = None,
    solver: str = "newton",
    start: "Numbers | None" = None,
    max_iter: "int | None" = None,
    learning_rate: "float | None" = None,
    on_step: "Callable[[Step], object] | None" = None,
    standardize: "bool | None" = None,
    folds: "int | Iterable[object] | None" = None,
    seed: int = 0,
    weight_kind: "str | None" = None,
    clusters: "Iterable[object] | None" = None,
) -> FittedModel:
    """Fit P(y) = σ(offset + intercept + x·slopes), and bound the error of every parameter.

    It minimises Σ weight·logloss + l2/2·‖slopes‖² + l1·‖slopes‖₁. Under Firth the bound claims
    less, and `start`, `max_iter` and `on_step` have less say: see docs/api.md.

    Args:
        X: A row of numbers for each observation, or a table whose columns have names.
        y: Two labels, such as 0 and 1 or "no" and "yes"; or proportions.
        intercept: Whether to fit one. It is never penalised.
        weights: How many times each row counts, or the trials behind each proportion.
        offset: A known part of each row's log-odds.
        l2, l1: The ridge and lasso penalties. One may be "cv", to choose it by cross-validation.
        firth: Use Firth's penalty, which keeps the answer finite on separated data.
        positive: The class to model. By default it is the later in sort order.
        names: The columns' names.
        solver: "newton", or "gd" for gradient descent.
        start: The parameters to start from, the intercept first.
        max_iter: The most steps to take.
        learning_rate: A fixed α for gradient descent, which then runs on the raw columns.
        on_step: Called with a `Step` for the start and for each of the solver's iterates.
        standardize: Put the penalty on standardised columns. Only "cv" does so by default.
        folds, seed: For "cv": how many folds, by default 5, or each row's; and their shuffle.
        weight_kind: "frequency" or "sampling". The second gets sandwich standard errors.
        clusters: A label for each row. Rows that share one may be correlated.

    Raises:
        InputError: The data or options make no problem.
        CollinearityError: No optimum is unique.
        SeparationError: No optimum is finite.
        ConvergenceError: Six digits cannot be guaranteed, or the steps ran out.

    >>> model = fit([[1], [2], [3], [4], [5], [6]], [0, 0, 1, 0, 1, 1])
    >>> [round(value, 6) for value in model.params]
    [-4.249097, 1.214028]
    >>> max(model.error_bound) < 1e-12
    True
    """
    extras = Extras(l2, l1, standardize, folds, seed, weight_kind, clusters, X, weights is not None)
    training = read_training(
        X, y, intercept, weights, offset, extras.l2, extras.l1, positive, names
    )
    method = Method(training.problem, solver, firth, start, max_iter, learning_rate, on_step)
    if extras.are_used:  # None of these is part of a plain fit.
        return extras.fit(training, method)
    return FittedModel(training, find_optimum(training, method))
