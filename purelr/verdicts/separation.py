"""Separation: floats propose a direction along which the loss falls for ever, and integers decide.

A row's margin is the change in its z, signed by its label. A proportion has both labels, so
its margin must be 0. The data are separated if a direction gives no margin below 0 and some above.
"""

from ..check.bound import enclose
from ..coordinates.standard import Standardised
from ..coordinates.whitening import require_full_rank
from ..errors import Option, PurelrError, SeparationError
from ..maths.blocks import Block, Stream, together, with_columns
from ..maths.categories import Indicator, matrix_of, picked_rows
from ..maths.logistic import Outcomes
from ..maths.objective import Point
from ..maths.problem import Problem
from ..maths.vector import minus, plus_scaled
from ..runtime.floats import INFINITY
from ..runtime.hints import Iterable, Iterator, Label, Sequence, Vector
from ..runtime.portable import picker
from ..solvers.line_search import step_size
from ..solvers.newton import damped_newton
from ..solvers.start import null_params, propose
from .directions import cone_from, exact_rows, label_signs, raise_if_separated

STILL = 0.02  # Newton adds about 1 to the margins that run away. The rest move less than this.
RUNNING = 0.2  # A smaller step than this has no row that runs away.
UNWATCHED_STEPS, FEW_ROWS = 5, 100  # With fewer rows, the first steps are long in any fit.
PATIENCE = 200  # After this many steps, stop waiting for a good guess.
OVERLAP_STEPS = 40  # Rows that overlap have an optimum within this many.


def require_both_classes(standard: Standardised, classes: Sequence[Label]) -> None:
    problem = standard.problem
    if not problem.intercept or (problem.successes and problem.failures):
        return
    if not problem.penalised:
        require_full_rank(standard.point(null_params(standard.problem)).coordinates)
    label, way = (classes[1], 1) if problem.successes else (classes[0], -1)
    raise SeparationError(
        f"every row is of one class, {repr(label)}, so the intercept is infinite",
        ["Add rows of the other class, or set ", Option("firth", True), "."],
        direction=[way] + [0] * len(problem.slope_places),
        complete=True,
    )


def watched_for_separation(iterates: Iterator[Point]) -> Iterator[Point]:
    """Pass on a solver's iterates, and raise SeparationError once they give the data away."""
    before, tried = next(iterates), None
    yield before
    if before.problem.l2:  # A ridge always has an optimum.
        yield from iterates
        return
    for count, point in enumerate(iterates, 1):
        yield point
        is_watched = count > UNWATCHED_STEPS or point.problem.row_count >= FEW_ROWS
        if is_watched and step_size(before, point) > RUNNING:
            tried = _try_step(before, point, tried)
        if count == PATIENCE:
            require_overlap(point)
        before = point


def require_overlap(point: Point) -> None:
    """Raise SeparationError if a limited search in integers, from this point, shows it."""
    _decide(point, point.params())


def _decide(point: Point, guess: Vector) -> None:
    """Settle the question in integers alone, which is slow unless the guess is nearly right."""
    places = range(len(guess))
    raise_if_separated(point, places, cone_from(guess, places))


def _margins(block: Block, moves: Vector) -> list[float]:
    return [sign * move if sign else -abs(move) for sign, move in zip(label_signs(block), moves)]


def _try_step(before: Point, point: Point, tried: "int | None") -> "int | None":
    """The iterate itself may split the classes. Or its step may, but for rows that tie.

    Returns how many rows tied in the last guess that was tested, so that it is not tested again.
    """
    splits, runs, tied = True, True, 0
    for raw, old, new in together(point.problem.blocks, before.blocks, point.blocks):
        splits = splits and min(_margins(raw, minus(point.z(new), raw.offset))) > 0
        margins = _margins(raw, minus(point.z(new), before.z(old)))
        runs = runs and min(margins) > -STILL
        tied += len([margin for margin in margins if margin < STILL])
        if not (splits or runs):
            return tried
    if splits:
        _decide(point, _fewest_columns(point.problem, point.params()))
    if not runs or tied == tried:
        return tried
    step = minus(point.params(), before.params())
    if tied:
        _decide_with_ties(point, step, _still_rows(before, point))
    else:
        _decide(point, _fewest_columns(point.problem, step))
    return tied


def _effects(problem: Problem, guess: Vector) -> list[tuple[float, int]]:
    """(how far it moves z, j) for each slope, the least first."""
    lows = [INFINITY if problem.intercept else 0.0] * problem.param_count
    highs = [-low for low in lows]
    for block in problem.blocks:
        for j, column in enumerate(block.X.columns):
            values = (0.0, 1.0) if isinstance(column, Indicator) else column
            lows[j], highs[j] = min(lows[j], min(values)), max(highs[j], max(values))
    return sorted([(abs(guess[j]) * (highs[j] - lows[j]), j) for j in problem.slope_places])


def _fewest_columns(problem: Problem, params: Vector) -> Vector:
    """The strongest few slopes that still split the classes, so that the error names them."""
    order = [j for _, j in reversed(_effects(problem, params))]
    lowest_successes, highest_failures = [INFINITY] * len(order), [-INFINITY] * len(order)
    for block in problem.blocks:
        signs, z = label_signs(block), [0.0] * block.X.height
        successes = picker([i for i, sign in enumerate(signs) if sign >= 0])
        failures = picker([i for i, sign in enumerate(signs) if sign <= 0])
        for k, j in enumerate(order):
            z = plus_scaled(z, params[j], block.X.columns[j])
            lowest_successes[k] = min(lowest_successes[k], min(successes(z), default=INFINITY))
            highest_failures[k] = max(highest_failures[k], max(failures(z), default=-INFINITY))
    guess = [0.0] * len(params)
    for j, low, high in zip(order, lowest_successes, highest_failures):
        guess[j] = params[j]
        boundary = (low + high) / 2 if problem.intercept else 0.0
        if high < boundary < low:
            return [-boundary] + guess[1:] if problem.intercept else guess
    return params


def _still_rows(before: Point, point: Point) -> Iterable[Block]:
    """The rows that a step hardly moves. Weights and offsets have no say in separation."""

    def read() -> Iterator[Block]:
        for raw, old, new in together(point.problem.blocks, before.blocks, point.blocks):
            margins = _margins(raw, minus(point.z(new), before.z(old)))
            rows = [i for i, margin in enumerate(margins) if margin < STILL]
            if rows:
                y = [(1 + sign) / 2 for sign in picker(rows)(label_signs(raw))]
                outcomes = Outcomes([1.0] * len(rows), y, [1 - share for share in y])
                X = matrix_of(picked_rows(raw.X.columns, rows), len(rows))
                yield Block(X, [0.0] * len(rows), outcomes)

    return list(read()) if point.problem.in_memory else Stream(read)


def _decide_with_ties(point: Point, step: Vector, tied: Iterable[Block]) -> None:
    """Seek a direction that keeps the `tied` rows at 0: in the moving columns, or else all."""
    problem = point.problem
    effects = _effects(problem, step)
    for least in (STILL, 0):
        places = list(range(problem.slope_places.start))
        places += [j for effect, j in effects if effect >= least]
        cone = cone_from(step, places)
        for row, _, _ in exact_rows(tied, places):
            cone.tie(row)
            if not cone.edges:
                break
        redundant = [places[k] for k in cone.free]  # On the tied rows, the others span these.
        others = [j for j in range(len(step)) if j not in redundant]
        if redundant and _overlap(problem, tied, others):
            raise_if_separated(point, places, cone)
            return


def _overlap(problem: Problem, rows: Iterable[Block], places: Sequence[int]) -> bool:
    """Whether these rows have an optimum of their own, so that no direction can lift any."""
    names, intercept = [problem.names[j] for j in places], problem.intercept and 0 in places
    try:
        standard = Standardised(Problem(with_columns(rows, places), names, intercept))
        start = propose(standard, standard.point(null_params(standard.problem)))
        iterates = zip(range(OVERLAP_STEPS), damped_newton(start))
        return any(enclose(point, point, point.hessian()) is not None for _, point in iterates)
    except PurelrError:
        return False
