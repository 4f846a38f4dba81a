"""Whether probabilities are borne out, in groups of rows. A row is (z, successes, failures)."""

import math

from ..errors import PurelrError
from ..maths.logistic import sigmoid
from ..runtime.floats import INFINITY
from ..runtime.hints import Iterable, Sequence
from .distributions import ChiSquaredTest


class Group:
    def __init__(self) -> None:
        self.weight = self.successes = self.expected = self.expected_failures = 0.0

    def add(self, z: float, successes: float, failures: float) -> None:
        self.weight += successes + failures
        self.successes += successes
        self.expected += (successes + failures) * sigmoid(z)
        self.expected_failures += (successes + failures) * sigmoid(-z)


def by_width(rows: Iterable[tuple[float, float, float]], count: int) -> list[Group]:
    groups: dict[int, Group] = {}
    for row in rows:
        groups.setdefault(max(0, math.ceil(sigmoid(row[0]) * count) - 1), Group()).add(*row)
    return [groups[index] for index in sorted(groups) if groups[index].weight]


def by_quantile(rows: Iterable[tuple[float, float, float]], count: int) -> list[Group]:
    """As R's cut at its default quantiles, with each whole weight as that many rows."""
    ranked = sorted([row for row in rows if row[1] + row[2]])
    weights = [successes + failures for _, successes, failures in ranked]
    are_counts = all(abs(weight - round(weight)) < 1e-9 * weight for weight in weights)
    weights = list(map(round, weights)) if are_counts else weights
    last_place = sum(weights) - (1 if are_counts else 0)
    groups: dict[float, Group] = {}
    place, index, last_z = 0.0, 0.0, None
    for row, weight in zip(ranked, weights):
        if row[0] != last_z:  # Its first observation decides, by the quantiles that lie below it.
            index, last_z = math.ceil(place * count / last_place) - 1 if place else 0, row[0]
        groups.setdefault(index, Group()).add(*row)
        place += weight
    return [groups[index] for index in sorted(groups)]


def hosmer_lemeshow(groups: Sequence[Group], spent: int) -> ChiSquaredTest:
    """Σ (observed - expected)² / expected, over both classes in each group."""
    if len(groups) <= spent:
        raise PurelrError(f"the Hosmer-Lemeshow test needs {spent + 1} different probabilities")
    statistic = 0.0
    for group in groups:
        miss, spread = group.successes - group.expected, group.expected * group.expected_failures
        if miss:
            statistic += miss * miss * group.weight / spread if spread else INFINITY
    return ChiSquaredTest("Hosmer-Lemeshow", len(groups) - spent, statistic)
