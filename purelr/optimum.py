"""From a problem to an answer: propose a start, solve, and check.

Every answer leaves through the check. If the check fails, a second attempt goes on from there in
whitened coordinates, except in gradient descent. If that fails too, the verdicts say why.
"""

from .check.answer import Answer, check
from .check.ridge import check_by_ridge
from .check.zeros import check_with_zeros
from .coordinates.exact import recentred
from .coordinates.row_span import in_row_span
from .coordinates.standard import Standardised, raw_coordinates
from .coordinates.whitening import in_better_coordinates, require_full_rank
from .data.indicators import with_codes
from .data.merging import merged
from .data.training import Training
from .errors import CollinearityError, ConvergenceError, too_flat
from .maths.firth import FirthPoint
from .maths.objective import Point
from .method import Method
from .solvers.descent import adaptive_descent, textbook_descent, until_still
from .solvers.firth import first_starts, firth_descent, lowest_found
from .solvers.lasso import lasso, lasso_start
from .solvers.limits import require_feasible
from .solvers.newton import damped_newton
from .solvers.running import NEWTON_STEPS, Run
from .solvers.start import null_params, propose, propose_firth, propose_lasso
from .verdicts.last_bits import require_held, require_real_overlap
from .verdicts.rank import require_independent, require_plausible_rank, require_unique_lasso
from .verdicts.separation import require_both_classes, require_overlap, watched_for_separation
from .verdicts.slow_descent import why_descent_failed


def find_optimum(training: Training, method: Method) -> Answer:
    problem = merged(with_codes(training.problem))  # The same objective, in less space.
    try:
        standard = Standardised(problem)
        require_plausible_rank(standard)
        if method.firth:
            return by_firth(standard, method.run)
        require_both_classes(standard, training.classes)
        if method.descent:
            return by_descent(standard, method.run, method.learning_rate)
        if problem.l1:
            return by_lasso(standard, method.run)
        if method.in_row_span:
            return by_row_span(standard, method.run)
        return by_newton(standard, method.run)
    except CollinearityError:
        if not problem.l1 and problem.as_given.row_count >= problem.param_count:
            require_independent(problem)  # The solver met one dependence. This lists them all.
        raise


def by_newton(standard: Standardised, run: Run) -> Answer:
    """The path of a plain fit, and of a ridge."""
    if run.start is None:
        return _solve_and_check(
            propose(standard, standard.point(null_params(standard.problem))), run
        )
    return _solve_and_check(standard.point(run.start), run)


def _solve_and_check(point: Point, run: Run) -> Answer:
    problem = point.problem
    for attempt in (1, 2):
        start = point if attempt == 1 else in_better_coordinates(point, fully=True)
        point, before = run.finish(watched_for_separation(damped_newton(start)), may_drift=True)
        answer = check(point, before)
        if answer is not None:
            if not problem.l2:
                require_real_overlap(point, before)
            return answer

    if problem.l2:  # A ridge always has an optimum, but may be too faint to show it.
        require_independent(problem)
    else:
        require_overlap(point)
        require_held(point)
    raise too_flat(point.params())


def by_row_span(standard: Standardised, run: Run) -> Answer:
    """A ridge with far more columns than rows. If it is too faint for this, all columns go on."""
    point, _ = run.finish(damped_newton(in_row_span(standard, null_params(standard.problem))))
    answer = check_by_ridge(Standardised(standard.problem, keep_baselines=True), point)
    if answer is not None:
        return answer
    require_feasible(standard.problem)
    return _solve_and_check(standard.point(point.params()), run)


def by_lasso(standard: Standardised, run: Run) -> Answer:
    if run.start is None:
        point = propose_lasso(standard, lasso_start(standard, null_params(standard.problem)))
    else:
        point = lasso_start(standard, run.start)

    for attempt in (1, 2):
        start = point if attempt == 1 else in_better_coordinates(point, fully=True)
        point, before = run.finish(lasso(standard, start))
        answer = check_with_zeros(standard, point, before)
        if answer is not None:
            return answer
    require_unique_lasso(standard, point)
    raise too_flat(point.params())


def by_firth(standard: Standardised, run: Run) -> Answer:
    """The check sees the adjusted data, with the leverages held where the descent left them."""
    coordinates = standard.point(null_params(standard.problem)).coordinates
    require_full_rank(coordinates)
    starts = first_starts(coordinates)
    if run.start is not None:
        starts.append(FirthPoint(coordinates, standard.point(run.start).theta))
    ends = [lowest_found(propose_firth(start)) for start in starts]
    point = min(ends, key=lambda end: end.loss())
    final_descent = Run(run.max_iter, run.on_step, None, run.limit_was_chosen)

    for attempt in (1, 2):
        start = point if attempt == 1 else in_better_coordinates(point, fully=True)
        point, _ = final_descent.finish(firth_descent(start))
        assert isinstance(point, FirthPoint)
        answer = check(point.on_adjusted_data(), point.on_adjusted_data())
        if answer is not None:
            return Answer(point, answer.error_bound)
    raise too_flat(point.params(), firth=True)


def by_descent(standard: Standardised, run: Run, rate: "float | None") -> Answer:
    """With a rate, the textbook's steps on the raw columns. Without, adaptive ones."""
    problem = standard.problem
    if rate is None:
        start = standard.point(null_params(standard.problem) if run.start is None else run.start)
        iterates = watched_for_separation(adaptive_descent(start))
    else:
        start = Point(raw_coordinates(problem), run.start or [0.0] * problem.param_count)
        iterates = until_still(textbook_descent(start, rate))
    try:
        point = run.finish(iterates)[0]
    except ConvergenceError as error:  # A better error is raised below.
        params = error.params
    else:
        params = point.params()
        if rate is not None:  # The check needs standardised columns.
            point = recentred(point, standard.point(params).coordinates)
        answer = check(point, point)
        if answer is not None:
            return answer

    # Descent has failed. Newton's method is consulted only to tell the user why.
    optimum = by_newton(standard, Run(NEWTON_STEPS)).params
    at_optimum = standard.point(optimum) if rate is None else Point(start.coordinates, optimum)
    raise why_descent_failed(at_optimum, rate, params)
