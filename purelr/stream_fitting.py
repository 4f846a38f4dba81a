"""`fit_stream`: `fit`, for more rows than memory holds."""

from .data.features import Feature
from .data.streams import read_stream
from .extras import Extras
from .method import Method
from .model.fitted import FittedModel
from .optimum import find_optimum
from .runtime.hints import Any, Callable, Iterable, Label, Numbers
from .solvers.running import Step


def fit_stream(
    rows: Callable[[], Iterable[Any]],
    *,
    intercept: bool = True,
    l2: float = 0.0,
    l1: float = 0.0,
    firth: bool = False,
    positive: "Label | None" = None,
    names: "Iterable[str | Feature] | None" = None,
    solver: str = "newton",
    start: "Numbers | None" = None,
    max_iter: "int | None" = None,
    learning_rate: "float | None" = None,
    on_step: "Callable[[Step], object] | None" = None,
    standardize: bool = False,
    weight_kind: "str | None" = None,
) -> FittedModel:
    """Fit rows that are read many times, and never all held at once.

    `rows()` yields (x, y) or (x, y, weight), afresh at each call. The model may call it again for
    figures such as standard errors. If the rows have changed, that raises InputError. The options
    and the other errors are `fit`'s.

    >>> def rows():
    ...     for x, label in enumerate([0, 0, 1, 0, 1, 1], 1):
    ...         yield [x], label
    >>> [round(value, 6) for value in fit_stream(rows).params]
    [-4.249097, 1.214028]
    """
    extras = Extras(l2, l1, standardize, weight_kind=weight_kind)
    training = read_stream(rows, intercept, extras.l2, extras.l1, positive, names)
    method = Method(training.problem, solver, firth, start, max_iter, learning_rate, on_step)
    if extras.are_used:
        return extras.fit(training, method)
    return FittedModel(training, find_optimum(training, method))
