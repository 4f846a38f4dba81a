"""A few rows in place of them all: a sample, or those that are not yet fitted well."""

from ...maths.blocks import Block, joined, picked_block
from ...maths.categories import Codes, Indicator, matrix_of
from ...maths.coordinates import Coordinates
from ...maths.logistic import Outcomes
from ...maths.objective import Point
from ...maths.vector import diagonal, plus_diagonal, scaled, times
from ...runtime.hints import Any, Matrix, Sequence
from ...runtime.host import MICRO
from ...runtime.portable import BLOCK_ROWS, as_vector
from ..line_search import line_search
from .inverses import inverse_hessian, inverse_of

SAMPLE_ROWS, SAMPLE_ROWS_A_COLUMN = 500, 25  # About the least that give a useful Hessian.
SHORTEST_STRIDE, LONGEST_STRIDE = 3, 5  # A fuller or thinner sample costs more than it saves.
STREAM_SAMPLE_CELLS = 300_000  # A stream's sample is held in memory.
LEAST_CURVATURE = 0.2  # Of the mean. The columns are all of about one size.
SURE_LOSS = 1e-5  # A row with less, for each unit of weight, has hardly any say.
SETTLED_LOSS = 1.002  # A row's loss that grows by less than this factor has not risen.
MOST_SHRINKING_STEPS = 25


def sample_of(point: Point) -> Coordinates:
    """The same coordinates on every few rows, with weights raised to match; or on them all."""
    whole, problem = point.coordinates, point.problem
    stride = problem.row_count // max(SAMPLE_ROWS, SAMPLE_ROWS_A_COLUMN * len(point.theta))
    if stride < SHORTEST_STRIDE or MICRO:
        return whole
    if problem.in_memory:
        stride = min(stride, LONGEST_STRIDE)
    else:  # Each pass is dear, and memory is not to grow with the rows.
        cells = problem.row_count * problem.param_count
        stride = max(SHORTEST_STRIDE, cells // STREAM_SAMPLE_CELLS)
    return thinned(whole, stride | 1)  # Odd, because rows often come in pairs.


def thinned(whole: Coordinates, stride: int) -> Coordinates:
    parts = [_every_few_rows(block, stride) for block in whole.blocks]
    return Coordinates(whole.problem, whole.origin, whole.axes, _stacked(parts))


def _every_few_rows(block: Block, stride: int) -> Block:
    rows = range(min(stride // 2, block.X.height - 1), block.X.height, stride)
    picked, share = picked_block(block, rows), block.X.height / len(rows)
    old = picked.outcomes
    return Block(picked.X, picked.offset, Outcomes(scaled(old.weights, share), old.y, old.not_y))


def inverse_from_sample(sample: Point) -> "Matrix | None":
    """A sample may be singular, or miss a rare column's rows. So its diagonal is raised."""
    entries, one_row = diagonal(sample.hessian()), sample.problem.total_weight / _row_count(sample)
    least = LEAST_CURVATURE * sum(entries) / max(len(entries), 1)
    added = [max(one_row / 4, least - entry) for entry in entries]  # A row has S ≤ w/4.
    return inverse_of(plus_diagonal(sample.hessian(), added))


def without_sure_rows(point: Point) -> Point:
    """Newton's steps on ever fewer rows, where most are already fitted all but perfectly.

    They end once no row's loss rises: at an optimum, or on a direction that separates.
    """
    if MICRO or not point.problem.in_memory:
        return point
    part = _unsure_part(point)
    if _row_count(part) > _row_count(point) / 2:
        return point
    for _ in range(MOST_SHRINKING_STEPS):
        inverse = inverse_hessian(part)
        if inverse is None:
            break
        before, part = part, line_search(part, scaled(times(inverse, part.gradient()), -1.0))[0]
        if all(new <= SETTLED_LOSS * old for old, new in zip(_losses(before), _losses(part))):
            break
        if _row_count(part) > SAMPLE_ROWS_A_COLUMN * len(part.theta):
            part = _unsure_part(part)
    guess = Point(point.coordinates, part.theta)
    return guess if guess.loss() < point.loss() else point


def _unsure_part(point: Point) -> Point:
    whole, parts = point.coordinates, []
    for block in point.blocks:
        pairs = zip(block.outcomes.losses(point.z(block)), block.outcomes.weights)
        rows = [i for i, (loss, weight) in enumerate(pairs) if loss > SURE_LOSS * weight]
        if rows:
            parts.append(picked_block(block, rows))
    if not parts:
        return point
    return Point(Coordinates(point.problem, whole.origin, whole.axes, _stacked(parts)), point.theta)


def _losses(point: Point) -> list[float]:
    return joined(block.outcomes.losses(point.z(block)) for block in point.blocks)


def _row_count(point: Point) -> int:
    return sum([block.X.height for block in point.blocks])


def _stacked(blocks: Sequence[Block]) -> list[Block]:
    """The same rows in fewer blocks, since each costs some time however few its rows.

    They may pass BLOCK_ROWS, which matters only to the check, and that never sees them.
    """
    group = BLOCK_ROWS // max([block.X.height for block in blocks]) + 1
    return [_as_one(blocks[first : first + group]) for first in range(0, len(blocks), group)]


def _as_one(blocks: Sequence[Block]) -> Block:
    if len(blocks) == 1:
        return blocks[0]
    codes: dict[Codes, Codes] = {}
    columns: list[Any] = []
    for pieces in zip(*[block.X.columns for block in blocks]):
        first = pieces[0]
        if not isinstance(first, Indicator):
            columns.append(as_vector(joined(pieces)))
            continue
        if first.codes not in codes:
            every_code = [code for piece in pieces for code in piece.codes.codes]
            codes[first.codes] = Codes(every_code, first.codes.level_count)
        columns.append(Indicator(codes[first.codes], first.level, first.value))
    others = [(b.offset, b.outcomes.weights, b.outcomes.y, b.outcomes.not_y) for b in blocks]
    offset, weights, y, not_y = map(joined, zip(*others))
    return Block(matrix_of(columns, len(offset)), offset, Outcomes(weights, y, not_y))
