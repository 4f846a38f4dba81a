"""Where each column lies, and how widely."""

import math

from ..maths.categories import Codes, Indicator
from ..maths.problem import Problem
from ..maths.vector import norm, plus, scaled
from ..runtime.hints import Any, Iterator, Sequence, Vector
from ..runtime.portable import as_vector, dist
from .dependence import DEPENDENT


def means_and_spreads(problem: Problem) -> tuple[list[float], list[float]]:
    """The mean of each column that is to be centred, or 0; and its root-mean-square about that."""
    means = [0.0] * problem.param_count
    if problem.intercept:
        for block in problem.blocks:
            means = plus(
                means, [0.0 if isinstance(c, Indicator) else sum(c) for c in block.X.columns]
            )
        means = [0.0] + scaled(means[1:], 1 / problem.row_count)
    spreads = _spreads(problem, means)
    constant = [j for j, mean in enumerate(means) if mean and is_constant(mean, spreads[j])]
    if constant:  # Averaging a constant can round.
        first_block = next(iter(problem.blocks))
        for j in constant:
            means[j] = first_block.X.columns[j][0]
        spreads = _spreads(problem, means)
    return means, spreads


def is_constant(mean: float, spread: float) -> bool:
    return spread <= DEPENDENT * abs(mean)


def _spreads(problem: Problem, means: Vector) -> list[float]:
    lengths = [0.0] * problem.param_count
    for block in problem.blocks:
        lengths = list(map(_longer, lengths, block.X.columns, means))
    return scaled(lengths, 1 / math.sqrt(problem.row_count))


def _longer(length: float, column: Any, mean: float) -> float:
    """The length of a centred column, once this block's part of it is added."""
    if isinstance(column, Indicator):
        return norm([length, column_length(column)])
    return norm([length, dist(as_vector(column), as_vector([mean] * len(column)))])


def column_length(column: Any) -> float:
    if isinstance(column, Indicator):
        return column.value * math.sqrt(column.codes.count(column.level))
    return norm(column)


def rare_baselines(problem: Problem, spreads: Vector) -> Iterator[tuple[int, Sequence[int], float]]:
    """For each category whose baseline is not its commonest level: the column of the commonest,
    all its columns, and the spread of the baseline's indicator.
    """
    categories: dict[Codes, list[int]] = {}
    for j, column in enumerate(next(iter(problem.blocks)).X.columns):
        if isinstance(column, Indicator) and column.value == 1:
            categories.setdefault(column.codes, []).append(j)
    for codes, places in categories.items():
        counts = [round(spreads[j] ** 2 * problem.row_count) for j in places]
        baseline_count = problem.row_count - sum(counts)
        if 0 < baseline_count < max(counts) and len(places) == codes.level_count - 1:
            commonest = places[counts.index(max(counts))]
            yield commonest, places, math.sqrt(baseline_count / problem.row_count)
