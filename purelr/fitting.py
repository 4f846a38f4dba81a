"""`fit`: from the caller's data, through a solver, to a model or a verdict."""

from ._compat import LARGE, Any, Callable, Iterable, Iterator, PerRow
from .conditioning import require_full_rank
from .errors import InputError, PurelrError
from .existence import require_both_classes, watched
from .fitted import FittedModel
from .frame import Standardised, raw_frame
from .inputs import read_count, read_number
from .objective import Point, last
from .problem import Problem
from .solvers.descent import gradient_descent
from .solvers.firth import FirthPoint, firth_search
from .solvers.lasso import lasso
from .solvers.newton import newton
from .solvers.start import base_rate, warm_start


class Step:
    """One iterate, as `on_step` sees it. Iteration 0 is the start."""

    def __init__(self, iteration: int, point: Point):
        self.iteration, self.params, self.loss = iteration, point.params(), point.loss()


def fit(
    X: Iterable[Iterable[Any]],
    y: Iterable[Any],
    *,
    solver: str = "newton",
    intercept: bool = True,
    weights: PerRow = None,
    offset: PerRow = None,
    l2: float = 0.0,
    l1: float = 0.0,
    firth: bool = False,
    positive: Any = None,
    names: "Iterable[Any] | None" = None,
    max_iter: "int | None" = None,
    learning_rate: "float | None" = None,
    on_step: "Callable[[Step], object] | None" = None,
) -> FittedModel:
    """Minimise Σ weight·logloss + l2/2·|slopes|² + l1·|slopes|₁. See docs/api.md."""
    problem = Problem(
        X,
        y,
        intercept=intercept,
        weights=weights,
        offset=offset,
        l2=l2,
        l1=l1,
        positive=positive,
        names=names,
    )
    require_compatible(problem, firth, solver, learning_rate)
    if max_iter is None:
        max_iter = 10_000 if solver == "gd" or l1 else 1000
    max_iter = read_count(max_iter, "max_iter", 0)
    if learning_rate is not None:
        learning_rate = read_number(learning_rate, "learning_rate", 1 / LARGE, LARGE)
    if solver == "gd":
        iterates = _gd_iterates(problem, learning_rate, max_iter if on_step else 0)
    else:
        iterates = _firth_iterates(problem) if firth else newton_iterates(problem)
    if on_step:
        iterates = _shown(iterates, on_step, max_iter)
    remedy = "raise max_iter" + (", or change learning_rate" if learning_rate else "")
    return FittedModel(last(iterates, max_iter, remedy))


def require_compatible(
    problem: Problem, firth: bool, solver: str = "newton", learning_rate: "float | None" = None
) -> None:
    if solver not in ("newton", "gd"):
        raise InputError(f"solver must be 'newton' or 'gd', not {repr(solver)}")
    if firth not in (True, False):
        raise InputError(f"firth must be True or False, not {repr(firth)}")
    if firth and (problem.l1 or problem.l2):
        raise InputError("firth does not combine with l1 or l2: it is a penalty of its own")
    if solver == "gd" and (firth or problem.l1):
        raise InputError(
            "solver='gd' needs a smooth, convex loss, so it takes neither l1 nor firth"
        )
    if solver != "gd" and learning_rate is not None:
        raise InputError("learning_rate needs solver='gd': Newton's method chooses its own steps")


def _shown(
    iterates: Iterator[Point], show: Callable[[Step], object], limit: int
) -> Iterator[Point]:
    for count, point in enumerate(iterates):
        if count <= limit:
            show(Step(count, point))
        yield point


def _standardised(problem: Problem) -> Standardised:
    standard, rows = Standardised(problem), len(problem.y)
    if rows < len(problem.names) and not (problem.l1 or problem.l2):  # Spare a huge Hessian.
        require_full_rank(Point(standard.frame(range(rows + 1)), [0.0] * (rows + 1)))
    return standard


def newton_iterates(problem: Problem) -> Iterator[Point]:
    standard = _standardised(problem)
    require_both_classes(standard, bool(problem.l1 or problem.l2))
    if problem.l1:
        yield from lasso(standard)
        return
    iterates = newton(*warm_start(standard.frame()))
    yield from iterates if problem.l2 else watched(iterates)


def _firth_iterates(problem: Problem) -> Iterator[Point]:
    frame = _standardised(problem).frame()
    start = require_full_rank(Point(frame, [0.0] * len(problem.names)))
    return firth_search(FirthPoint(start.frame, start.theta))


def _gd_iterates(problem: Problem, rate: "float | None", shown: int) -> Iterator[Point]:
    """Newton gives the verdict and the stopping point. The steps are gradient descent's own."""
    if rate:
        start = Point(raw_frame(problem), [0.0] * len(problem.names))
    else:
        frame = Standardised(problem).frame()
        start = Point(frame, base_rate(frame))
    try:
        optimum = last(newton_iterates(problem))
    except PurelrError:
        if rate:  # Someone comparing iterates still gets them, though they lead nowhere.
            for _, point in zip(range(shown + 1), gradient_descent(start, None, rate)):
                yield point
        raise
    yield from gradient_descent(start, optimum, rate)
