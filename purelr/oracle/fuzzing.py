"""Fresh problems from a seed, and the shrinking of one that fails."""

from collections.abc import Iterator
from typing import Any, Optional

from ..errors import PurelrError
from .dice import Dice
from .problems import sample
from .scoring import Ask, Result, try_case
from .suite import Case, Standard

Problem = dict[str, Any]
BY_ROW = ("X", "y", "weights", "offset")
MOST_TRIES = 400


def random_cases(seed: int, standard: Standard) -> Iterator[Case]:
    """Endless. Each is named for the seed that gives it first."""
    while True:
        case = _fair_case(f"random_{seed}", _random_problem(seed), standard)
        if case is not None:
            yield case
        seed += 1


def _random_problem(seed: int) -> Problem:
    dice = Dice(seed * 0x9E3779B97F4A7C15)  # Seeds that are near each other are spread apart.
    rows, columns = dice.pick([6, 12, 25, 50, 100]), 1 + dice.below(4)
    problem = sample(dice.below(2**31), rows, columns, dice.pick([0, 0.5, -2]))
    units = [
        (dice.pick([1, 1, 1, 16, 1024, 1 / 64]), dice.pick([0, 0, 0, 3, 100]))
        for _ in range(columns)
    ]
    problem["X"] = [
        [scale * (x + shift) for x, (scale, shift) in zip(row, units)] for row in problem["X"]
    ]
    options = {
        "weights": [dice.pick([0, 0.5, 1, 1, 2, 7]) for _ in range(rows)],
        "offset": [2 * dice.bell() for _ in range(rows)],
        "y": [dice.pick([label, label, 0.25, 0.5]) for label in problem["y"]],
        "intercept": False,
        "l2": dice.pick([0.125, 1, 20]),
        "l1": dice.pick([0.125, 1, 4]),
    }
    return {**problem, **{key: value for key, value in options.items() if dice.below(4) == 0}}


def _fair_case(name: str, problem: Problem, standard: Standard) -> Optional[Case]:
    """None if the oracle has no answer, or if the data are both dependent and separated."""
    case = Case(name, "random", 2, problem, standard)
    try:
        return None if case.solved == ("rank_deficient", None) else case
    except PurelrError:
        return None


def shrink(ask: Ask, case: Case, result: Result) -> Problem:
    """The simplest problem found that has the same true verdict, and fails in the same way."""
    problem, tried = case.problem, {repr(case.problem)}
    while True:
        for simpler in _simpler(problem):
            smaller = Case(case.name, case.group, case.grade, simpler, case.standard).problem
            if len(tried) > MOST_TRIES:
                return problem
            if repr(smaller) not in tried:
                tried.add(repr(smaller))
                if _fails_alike(ask, smaller, case, result):
                    problem = smaller
                    break
        else:
            return problem


def _fails_alike(ask: Ask, problem: Problem, case: Case, result: Result) -> bool:
    other = _fair_case(case.name, problem, case.standard)
    if other is None or other.solved[0] != case.solved[0]:
        return False
    return try_case(ask, other, explain=False).outcome == result.outcome


def _simpler(problem: Problem) -> Iterator[Problem]:
    """The boldest changes come first."""
    count, width = len(problem["y"]), len(problem["X"][0])
    for key in ("weights", "offset", "l1", "l2", "intercept"):
        yield {other: value for other, value in problem.items() if other != key}
    for j in range(width if width > 1 else 0):
        yield {**problem, "X": [row[:j] + row[j + 1 :] for row in problem["X"]]}
    size = count // 2
    while size:
        for first in range(0, count, size):
            cut = {key: problem[key][:first] + problem[key][first + size :] for key in BY_ROW}
            yield {**problem, **cut}
        size //= 2
    yield {**problem, "X": _ranks(problem["X"])}
    for rounded in (round, _one_digit, _two_digits):
        yield {**problem, "X": [list(map(rounded, row)) for row in problem["X"]]}
        for key in BY_ROW[1:]:
            yield {**problem, key: list(map(rounded, problem[key]))}
    for key in ("l1", "l2"):
        yield {**problem, key: 1 if problem[key] else 0}


def _ranks(X: list[list[float]]) -> list[list[float]]:
    """0, 1, 2, ... in each column's own order."""
    orders = [sorted(set(column)) for column in zip(*X)]
    return [[order.index(x) for x, order in zip(row, orders)] for row in X]


def _one_digit(value: float) -> float:
    return float(f"{value:.1g}")


def _two_digits(value: float) -> float:
    return float(f"{value:.2g}")
