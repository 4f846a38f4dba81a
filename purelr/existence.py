"""Separation: floats propose a direction along which the loss falls for ever, and integers decide.

A row's margin is the change in its z, signed by its label. A proportion has both labels, so
its margin must be 0. The data are separated if a direction gives no margin below 0 and some above.
"""

from ._compat import Iterator, Sequence, Vector, subtract, vector
from .conditioning import require_full_rank
from .cone import Cone
from .errors import ConvergenceError, PurelrError, SeparationError
from .features import listed
from .frame import Standardised
from .objective import Point, last
from .problem import Problem
from .solvers.newton import newton
from .solvers.start import warm_start
from .vector import add_scaled, as_integers, integer_dot

STILL = 0.02  # Newton adds about 1 to the margins that run away. The rest move less than this.
PATIENCE = 200  # After this many steps, stop waiting for a good guess.


def require_both_classes(standard: Standardised, penalised: bool) -> None:
    problem = standard.problem
    if problem.intercept_is_infinite():
        if not penalised:
            require_full_rank(warm_start(standard.frame())[0])
        upward = any(problem.y)
        raise SeparationError(
            f"every row is of class {problem.classes[upward]!r}, so the intercept is infinite. "
            "Add rows of the other class, or set firth=True.",
            True,
            [1 if upward else -1] + [0] * len(problem.slopes),
        )


def watched(iterates: Iterator[Point]) -> Iterator[Point]:
    """Pass on Newton's iterates, and raise SeparationError once they give the data away."""
    before, tried = next(iterates), None
    problem = before.problem
    yield before
    try:
        for count, point in enumerate(iterates, 1):
            yield point
            if count > 5 and point.reach(before) > 10 * STILL:
                if min(_margins(problem, subtract(point.z, problem.offset))) > 0:
                    _decide(point, _fewest_columns(problem, point.params()))
                margins = _margins(problem, subtract(point.z, before.z))
                if min(margins) > -STILL and set(still := _still(margins)) != tried:
                    tried = set(still)
                    step = subtract(point.params(), before.params())
                    _decide_with_ties(point, step, still)
            if count == PATIENCE:
                _decide(point, point.params())
            before = point
    except ConvergenceError:
        _decide(before, before.params())
        raise


def _signs(problem: Problem) -> Vector:
    return vector(int(y > 0) - int(not_y > 0) for y, not_y in zip(problem.y, problem.not_y))


def _margins(problem: Problem, moves: Vector) -> Vector:
    return vector(sign * move if sign else -abs(move) for sign, move in zip(_signs(problem), moves))


def _still(margins: Vector) -> list[int]:
    """The rows that hardly move, the most doubtful first, so that a wrong guess fails fast."""
    return sorted([i for i, m in enumerate(margins) if m < STILL], key=lambda i: -margins[i])


def _by_effect(problem: Problem, guess: Vector) -> list[tuple[float, int]]:
    """(how far it moves z, j) for each slope, the least first."""
    spans = [
        max(column) - min(column) if problem.intercept else max(map(abs, column))
        for column in problem.columns
    ]
    return sorted([(abs(guess[j]) * spans[j], j) for j in problem.slopes])


def _fewest_columns(problem: Problem, params: Vector) -> Vector:
    """The strongest few slopes that still split the classes, so that the error can name them."""
    guess, z = [0.0] * len(params), [0.0] * len(problem.y)
    for _, j in reversed(_by_effect(problem, params)):
        guess[j], z = params[j], add_scaled(z, params[j], problem.columns[j])
        if problem.intercept:
            lowest = min([value for value, y in zip(z, problem.y) if y])
            guess[0] = -(lowest + max([value for value, y in zip(z, problem.y) if not y])) / 2
        if min(_margins(problem, [value + guess[0] * problem.intercept for value in z])) > 0:
            return guess
    return params


def _exact_rows(problem: Problem, columns: Sequence[int]) -> Iterator[list[int]]:
    for sign, row in zip(_signs(problem), zip(*[problem.columns[j] for j in columns])):
        yield [-cell if sign < 0 else cell for cell in as_integers(row)[0]] + [0]


def _decide(point: Point, guess: Vector) -> None:
    """Settle the question in integers alone, which is slow unless the guess is nearly right."""
    columns = range(len(guess))
    rows, cone = list(_exact_rows(point.problem, columns)), Cone(as_integers(guess)[0])
    for row, sign in zip(rows, _signs(point.problem)):
        if not sign:
            cone.tie(row)
    _raise_if_separated(point, columns, rows, cone)


def _decide_with_ties(point: Point, step: Vector, tied: Sequence[int]) -> None:
    """Seek a direction that leaves the `tied` rows at 0: in the columns that move, then in all."""
    problem = point.problem
    if not tied:
        return _decide(point, _fewest_columns(problem, step))
    effects = _by_effect(problem, step)
    for least in (STILL, 0):
        columns = [0] * int(problem.intercept) + [j for effect, j in effects if effect >= least]
        rows = list(_exact_rows(problem, columns))
        cone = Cone(as_integers([step[j] for j in columns])[0])
        for i in tied if rows else ():
            cone.tie(rows[i])
        redundant = [columns[k] for k in cone.free]  # On the tied rows, the others span these.
        others = [j for j in range(len(step)) if j not in redundant]
        if redundant and _overlap(problem, tied, others):
            return _raise_if_separated(point, columns, rows, cone)


def _overlap(problem: Problem, rows: Sequence[int], columns: Sequence[int]) -> bool:
    """Whether these rows have an optimum of their own, so that no direction can lift any."""
    intercept = problem.intercept and 0 in columns
    X = [[problem.columns[j][i] for j in columns[int(intercept) :]] for i in rows]
    signs = _signs(problem)
    try:
        part = Problem(X, [(signs[i] + 1) / 2 for i in rows], intercept=intercept)
        last(newton(*warm_start(Standardised(part).frame())), 40)
    except PurelrError:
        return False
    return True


def _raise_if_separated(
    point: Point, columns: Sequence[int], rows: Sequence[Sequence[int]], cone: Cone
) -> None:
    found = cone.search(rows)
    margins = [integer_dot(row, found + [0]) for row in rows]
    if min(margins) < 0 or max(margins) == 0:
        return
    require_full_rank(point)
    direction = [0] * len(point.problem.names)
    for j, value in zip(columns, found):
        direction[j] = value
    names = point.problem.slope_names([j for j, value in enumerate(direction) if value])
    split = len(rows) - margins.count(0)
    raise SeparationError(
        f"{'complete' if split == len(rows) else 'quasi-complete'} separation: "
        f"{'a combination of ' if len(names) > 1 else ''}{listed(names)} predicts {split} of "
        f"{len(rows)} rows perfectly, so no finite optimum exists. "
        "Set firth=True or l2 above 0, or drop or merge the columns involved.",
        split == len(rows),
        direction,
        names,
    )
