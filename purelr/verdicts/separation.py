"""Separation: floats propose a direction along which the loss falls for ever, and integers decide.

A row's margin is the change in its z, signed by its label. A proportion has both labels, so
its margin must be 0. The data are separated if a direction gives no margin below 0 and some above.
"""

from ..check.answer import check
from ..coordinates.standard import Standardised
from ..coordinates.whitening import require_full_rank
from ..errors import Option, PurelrError, SeparationError, listed
from ..maths.blocks import Block, joined
from ..maths.dense import Dense
from ..maths.integers import as_integers, integer_dot
from ..maths.logistic import Outcomes
from ..maths.objective import Point
from ..maths.problem import Problem
from ..maths.vector import minus, plus_scaled
from ..runtime.hints import Iterator, Label, Sequence, Vector
from ..runtime.portable import BLOCK_ROWS, as_vector
from ..solvers.line_search import step_size
from ..solvers.newton import damped_newton
from ..solvers.running import Run
from ..solvers.start import null_params, propose
from .simplex import Cone

STILL = 0.02  # Newton adds about 1 to the margins that run away. The rest move less than this.
UNWATCHED_STEPS = 5  # An ordinary fit has settled by then, and need not pay for watching.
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
        f"every row is of class {repr(label)}, so the intercept is infinite",
        ["Add rows of the other class, or set ", Option("firth", True), "."],
        direction=[way] + [0] * len(problem.slope_places),
        complete=True,
    )


def watched(iterates: Iterator[Point]) -> Iterator[Point]:
    """Pass on a solver's iterates, and raise SeparationError once they give the data away."""
    before, search = next(iterates), None
    yield before
    for count, point in enumerate(iterates, 1):
        yield point
        if count > UNWATCHED_STEPS and step_size(before, point) > 10 * STILL:
            search = search or _Search(point.problem)
            search.try_step(before, point)
        if count == PATIENCE:
            require_overlap(point)
        before = point


def require_overlap(point: Point) -> None:
    """Raise SeparationError if a limited search in integers, from this point, shows it."""
    _Search(point.problem).decide(point, point.params())


def _every_z(point: Point) -> list[float]:
    return joined(map(point.z, point.blocks))


class _Search:
    """The rows of a problem, with the means to guess a direction and to test it exactly."""

    def __init__(self, problem: Problem):
        self.problem, self.offset = problem, problem.offset()
        self.columns = [problem.column(j) for j in range(problem.param_count)]
        self.signs = [  # 1 for a success, -1 for a failure, and 0 for a proportion.
            1 if not_y == 0 else -1 if y == 0 else 0
            for block in problem.blocks
            for y, not_y in zip(block.outcomes.y, block.outcomes.not_y)
        ]
        self.last_tied: "set[int] | None" = None

    def margins(self, moves: Vector) -> list[float]:
        return [sign * move if sign else -abs(move) for sign, move in zip(self.signs, moves)]

    def try_step(self, before: Point, point: Point) -> None:
        """The iterate itself may split the classes. Or its step may, but for rows that tie."""
        z = _every_z(point)
        if min(self.margins(minus(z, self.offset))) > 0:
            self.decide(point, self.fewest_columns(point.params()))
        margins = self.margins(minus(z, _every_z(before)))
        tied = [i for i, margin in enumerate(margins) if margin < STILL]
        if min(margins) > -STILL and set(tied) != self.last_tied:
            self.last_tied = set(tied)
            tied.sort(key=lambda i: -margins[i])  # So that a wrong guess fails fast.
            step = minus(point.params(), before.params())
            if tied:
                self.decide_with_ties(point, step, tied)
            else:
                self.decide(point, self.fewest_columns(step))

    def effects(self, guess: Vector) -> list[tuple[float, int]]:
        """(how far it moves z, j) for each slope, the least first."""
        spans = [
            max(column) - min(column) if self.problem.intercept else max(map(abs, column))
            for column in self.columns
        ]
        return sorted([(abs(guess[j]) * spans[j], j) for j in self.problem.slope_places])

    def fewest_columns(self, params: Vector) -> Vector:
        """The strongest few slopes that still split the classes, so that the error names them."""
        guess, z, intercept = [0.0] * len(params), [0.0] * len(self.signs), 0.0
        for _, j in reversed(self.effects(params)):
            guess[j], z = params[j], plus_scaled(z, params[j], self.columns[j])
            if self.problem.intercept:
                lowest_success = min([value for value, s in zip(z, self.signs) if s >= 0])
                highest_failure = max([value for value, s in zip(z, self.signs) if s <= 0])
                guess[0] = intercept = -(lowest_success + highest_failure) / 2
            if min(self.margins([value + intercept for value in z])) > 0:
                return guess
        return params

    def exact_rows(self, places: Sequence[int]) -> list[list[int]]:
        """These columns of each row, in integers, signed by its label, and in the cone's form."""
        return [
            [-cell if sign < 0 else cell for cell in as_integers(row)[0]] + [0]
            for sign, row in zip(self.signs, zip(*[self.columns[j] for j in places]))
        ]

    def decide(self, point: Point, guess: Vector) -> None:
        """Settle the question in integers alone, which is slow unless the guess is nearly right."""
        places = range(len(guess))
        rows, cone = self.exact_rows(places), Cone(as_integers(guess)[0])
        for row, sign in zip(rows, self.signs):
            if sign == 0:
                cone.tie(row)
        _raise_if_separated(point, places, rows, cone)

    def decide_with_ties(self, point: Point, step: Vector, tied: Sequence[int]) -> None:
        """Seek a direction that keeps the `tied` rows at 0: in the moving columns, then in all."""
        effects = self.effects(step)
        for least in (STILL, 0):
            places = list(range(self.problem.slope_places.start))
            places += [j for effect, j in effects if effect >= least]
            rows, cone = self.exact_rows(places), Cone(as_integers([step[j] for j in places])[0])
            for i in tied if rows else ():
                cone.tie(rows[i])
            redundant = [places[k] for k in cone.free]  # On the tied rows, the others span these.
            others = [j for j in range(len(step)) if j not in redundant]
            if redundant and self.overlap(tied, others):
                _raise_if_separated(point, places, rows, cone)
                return

    def overlap(self, rows: Sequence[int], places: Sequence[int]) -> bool:
        """Whether these rows have an optimum of their own, so that no direction can lift any."""
        blocks = []
        for first in range(0, len(rows), BLOCK_ROWS):
            some = rows[first : first + BLOCK_ROWS]
            X = Dense([as_vector([self.columns[j][i] for i in some]) for j in places], len(some))
            y = [(1 + self.signs[i]) / 2 for i in some]
            outcomes = Outcomes([1.0] * len(some), y, [1 - share for share in y])
            blocks.append(Block(X, [0.0] * len(some), outcomes))
        names = [self.problem.names[j] for j in places]
        try:
            standard = Standardised(Problem(blocks, names, self.problem.intercept and 0 in places))
            start = propose(standard, standard.point(null_params(standard.problem)))
            return check(*Run(OVERLAP_STEPS).finish(damped_newton(start))) is not None
        except PurelrError:
            return False


def _raise_if_separated(
    point: Point, places: Sequence[int], rows: Sequence[Sequence[int]], cone: Cone
) -> None:
    found = cone.search(rows)
    margins = [integer_dot(row, found + [0]) for row in rows]
    if min(margins, default=0) < 0 or max(margins, default=0) == 0:
        return
    require_full_rank(point.coordinates)
    direction = [0] * point.problem.param_count
    for j, value in zip(places, found):
        direction[j] = value
    names = point.problem.slope_names([j for j, value in enumerate(direction) if value])
    split = len(rows) - margins.count(0)
    raise SeparationError(
        f"{'complete' if split == len(rows) else 'quasi-complete'} separation: "
        f"{'a combination of ' if len(names) > 1 else ''}{listed(names)} predicts {split} of "
        f"{len(rows)} rows perfectly, so no finite optimum exists",
        [
            "Set ",
            Option("firth", True),
            " or ",
            Option("l2"),
            " above 0, or drop or merge the columns involved.",
        ],
        names,
        direction,
        complete=split == len(rows),
    )
