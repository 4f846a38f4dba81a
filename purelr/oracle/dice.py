"""Seeded numbers that are the same on every platform and in every version of Python."""

from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")


class Dice:
    def __init__(self, seed: int):
        self._state = seed

    def _next(self) -> int:
        self._state = (self._state * 6364136223846793005 + 1442695040888963407) % 2**64  # MMIX.
        return self._state

    def bell(self) -> float:
        """About normal, on a grid of 1/64."""
        state = self._next()
        return (sum(state >> shift & 127 for shift in (36, 43, 50, 57)) - 254) / 64

    def below(self, count: int) -> int:
        return (self._next() >> 32) % count

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.below(len(items))]
