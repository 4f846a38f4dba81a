"""From a problem to an answer: propose a start, solve, and check.

Every answer leaves through the check. Where it fails, the verdicts say why.
"""

from .check.answer import Answer, check
from .check.zeros import check_with_zeros
from .coordinates.exact import exact_coordinates
from .coordinates.standard import Standardised, raw_coordinates
from .coordinates.whitening import require_full_rank, whitened
from .data.training import Training
from .errors import ConvergenceError
from .maths.firth import FirthPoint
from .maths.objective import Point
from .method import Method
from .runtime.hints import Callable, Iterator, Vector
from .solvers.descent import adaptive_descent, textbook_descent, until_still
from .solvers.firth import firth_descent, lowest_found
from .solvers.lasso import lasso, lasso_start
from .solvers.newton import damped_newton, in_better_coordinates
from .solvers.running import NEWTON_STEPS, Run, too_flat
from .solvers.start import base_rate, propose
from .verdicts.last_bits import require_real_overlap
from .verdicts.rank import require_enough_rows, require_unique_lasso
from .verdicts.separation import require_both_classes, require_overlap, watched
from .verdicts.slow_descent import why_descent_failed


def find_optimum(training: Training, method: Method) -> Answer:
    standard = Standardised(training.problem)
    require_enough_rows(standard)
    if method.firth:
        return by_firth(standard, method.run)
    require_both_classes(standard, training.classes)
    if method.descent:
        return by_descent(standard, method.run, method.learning_rate)
    if training.problem.l1:
        return by_lasso(standard, method.run)
    return by_newton(standard, method.run)


def solve_and_check(
    start: Point,
    solver: Callable[[Point], Iterator[Point]],
    checker: Callable[[Point, Point], "Answer | None"],
    explain: Callable[[Point], object],
    run: Run,
) -> Answer:
    """Solve and check. If that fails, try once more in better coordinates, and then say why."""
    point, before = run.finish(solver(start))
    answer = checker(point, before)
    if answer is None:
        point, before = run.finish(solver(whitened(point, limit=0) or in_better_coordinates(point)))
        answer = checker(point, before)
    if answer is None:
        explain(point)
        raise too_flat(point)
    return answer


def by_newton(standard: Standardised, run: Run) -> Answer:
    if run.start is None:
        start = propose(standard, standard.point(base_rate(standard)))
    else:
        start = standard.point(run.start)
    if standard.problem.l2:  # A ridge always has an optimum, but may be too faint to show it.
        return solve_and_check(start, damped_newton, check, lambda _: require_full_rank(start), run)

    def solver(point: Point) -> Iterator[Point]:
        return watched(damped_newton(point))

    def checker(point: Point, before: Point) -> "Answer | None":
        answer = check(point, before)
        if answer is not None:
            require_real_overlap(point, before)
        return answer

    return solve_and_check(start, solver, checker, require_overlap, run)


def by_lasso(standard: Standardised, run: Run) -> Answer:
    if run.start is None:
        start = propose(standard, lasso_start(standard, base_rate(standard)))
    else:
        start = lasso_start(standard, run.start)
    return solve_and_check(
        start,
        lambda point: lasso(standard, point),
        lambda point, before: check_with_zeros(standard, point, before),
        lambda point: require_unique_lasso(standard, point),
        run,
    )


def by_firth(standard: Standardised, run: Run) -> Answer:
    """The check sees the adjusted data, with the leverages held where the descent left them."""

    def checker(point: Point, before: Point) -> "Answer | None":
        assert isinstance(point, FirthPoint)
        adjusted = point.on_adjusted_data()
        answer = check(adjusted, adjusted)
        return None if answer is None else Answer(point, answer.error_bound)

    first = standard.point(base_rate(standard) if run.start is None else run.start)
    if run.start is None:  # The determinant is largest where z is near 0.
        first = Point(first.coordinates, [0.0] * len(first.theta))
    first = require_full_rank(first)
    start = lowest_found(FirthPoint(first.coordinates, first.theta))
    run.start = None  # The winning descent need not be from there.
    return solve_and_check(start, firth_descent, checker, require_full_rank, run)


def by_descent(standard: Standardised, run: Run, rate: "float | None") -> Answer:
    """With a rate, the textbook's steps from 0 on the raw columns. Without, adaptive ones."""
    problem = standard.problem
    if rate is None:
        start = standard.point(base_rate(standard) if run.start is None else run.start)
        iterates = adaptive_descent(start) if problem.l2 else watched(adaptive_descent(start))
    else:
        start = Point(raw_coordinates(problem), run.start or [0.0] * problem.size)
        iterates = textbook_descent(start, rate)
    try:
        point = run.finish(until_still(iterates))[0]
    except ConvergenceError as error:
        params = error.params
    else:
        params = point.params()
        answer = check(point, point) if rate is None else None
        answer = answer or _check_parameters(standard, params)
        if answer is not None:
            return answer

    # Descent has failed. Newton's method is consulted only to tell the user why.
    optimum = by_newton(standard, Run(NEWTON_STEPS)).params
    at_optimum = standard.point(optimum) if rate is None else Point(start.coordinates, optimum)
    raise why_descent_failed(at_optimum, rate, params)


def _check_parameters(standard: Standardised, params: Vector) -> "Answer | None":
    """The check of exactly these parameters, in coordinates centred on them."""
    problem = standard.problem
    axes = [standard.axis(j) for j in range(problem.size)]
    point = Point(exact_coordinates(problem, params, axes, ()), [0.0] * problem.size)
    return check(point, point)
