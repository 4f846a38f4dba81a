"""The textbook's two methods, step by step: no line search, no stopping rule and no check."""

from .coordinates.standard import Standardised, raw_coordinates
from .data.features import Feature
from .data.training import read_training
from .errors import InputError
from .maths.objective import Point
from .maths.problem import Problem
from .method import read_rate, read_start
from .runtime.hints import Data, Iterable, Iterator, Label, Labels, Numbers, PerRow, Vector
from .solvers.descent import textbook_descent
from .solvers.newton import textbook_newton
from .solvers.running import Step, as_step


def newton(
    X: Data,
    y: Labels,
    start: "Numbers | None" = None,
    *,
    intercept: bool = True,
    weights: PerRow = None,
    offset: PerRow = None,
    l2: float = 0.0,
    l1: float = 0.0,
    positive: "Label | None" = None,
    names: "Iterable[str | Feature] | None" = None,
) -> Iterator[Step]:
    """The start, by default 0, and then θ ← θ - H⁻¹∇ for as long as you ask.

    The options are `fit`'s. Dependent columns raise CollinearityError, and any other singular
    Hessian raises ConvergenceError.

    >>> steps = newton([[0], [0], [1], [1], [1], [1]], [0, 1, 0, 1, 1, 1])
    >>> [round(next(steps).params[1], 4) for _ in range(4)]
    [0.0, 1.0, 1.0963, 1.0986]
    """
    problem = read_training(X, y, intercept, weights, offset, l2, l1, positive, names).problem
    first = _first(start, problem)
    return _as_steps(textbook_newton(Standardised(problem).point(first)), first)


def gradient_descent(
    X: Data,
    y: Labels,
    learning_rate: float,
    start: "Numbers | None" = None,
    *,
    intercept: bool = True,
    weights: PerRow = None,
    offset: PerRow = None,
    l2: float = 0.0,
    l1: float = 0.0,
    positive: "Label | None" = None,
    names: "Iterable[str | Feature] | None" = None,
) -> Iterator[Step]:
    """The start, by default 0, and then θ ← θ - α∇ for as long as you ask.

    The options are `fit`'s. The loss is a sum over the rows, not a mean. An overflow raises
    ConvergenceError.

    >>> steps = gradient_descent([[-1], [1]], [0, 1], learning_rate=1)
    >>> [round(next(steps).params[1], 4) for _ in range(4)]
    [0.0, 1.0, 1.5379, 1.8916]
    """
    problem = read_training(X, y, intercept, weights, offset, l2, l1, positive, names).problem
    first, rate = _first(start, problem), read_rate(learning_rate)
    return _as_steps(textbook_descent(Point(raw_coordinates(problem), first), rate), first)


def _first(start: "Numbers | None", problem: Problem) -> Vector:
    if problem.l1:
        raise InputError("the textbook's steps need a smooth loss, so they take no l1", "Use fit.")
    return read_start(start, problem) or [0.0] * problem.param_count


def _as_steps(iterates: Iterator[Point], start: Vector) -> Iterator[Step]:
    return (as_step(iteration, point, start) for iteration, point in enumerate(iterates))
