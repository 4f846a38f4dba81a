"""The directions d with a·d ≥ 0 for every row a, found by a simplex method in integers."""

from ..maths.integers import integer_dot
from ..runtime.hints import Sequence
from ..runtime.portable import gcd

WORK = 3_000_000  # About two seconds of pivots.


class Cone:
    """A direction, and edges along which it may move without disturbing the rows tied at 0.

    Only directions matter, so any vector may be rescaled by a positive factor. To keep a·d ≥ 1
    meaningful, d carries its denominator as a last entry. Edges end in 0, and so must rows.
    """

    def __init__(self, start: Sequence[int]):
        size = len(start)
        self.point = list(start) + [1]
        self.edges = [[1 if j == k else 0 for k in range(size + 1)] for j in range(size)]
        self.work = WORK
        self.free = list(range(size))  # Edge k is the only one that moves coordinate free[k].

    def tie(self, row: Sequence[int]) -> None:
        """Keep row·d = 0 from now on, at the cost of the first edge that would change it."""
        for k, edge in enumerate(self.edges):
            if integer_dot(row, edge):
                del self.edges[k], self.free[k]
                self.edges = [_slide(other, edge, row) for other in self.edges]
                self.point = _slide(self.point, edge, row)
                return

    def search(self, rows: Sequence[Sequence[int]]) -> list[int]:
        """A direction that is positive on every row where any can be, and 0 on the others.

        It is all zeros if there is none, or if the search would take too long.
        """
        while self.work > 0:
            rows = [row for row in rows if any(integer_dot(row, edge) for edge in self.edges)]
            ties = self._lift(rows)
            if self.work > 0 and not ties:
                return _reduced(self.point[:-1])
            for row in ties:
                self.tie(row)
        return [0] * (len(self.point) - 1)

    def _lift(self, rows: Sequence[Sequence[int]]) -> Sequence[Sequence[int]]:
        """Move until row·d ≥ 1 for all rows; or return rows that a positive combination cancels.

        Edge k raises row held[k] from 1, and moves no other held row. Always choosing the
        lowest index is Bland's rule, which cannot cycle.
        """
        held = [-1] * len(self.edges)
        while self.work > 0:
            for i, row in enumerate(rows):  # noqa: B007
                if integer_dot(row, self.point) < self.point[-1]:
                    break
            else:
                return []
            rates = [integer_dot(row, edge) for edge in self.edges]
            usable = [(held[k], k) for k, r in enumerate(rates) if r > 0 or (r and held[k] < 0)]
            if not usable:
                return [row] + [rows[held[k]] for k, rate in enumerate(rates) if rate]
            k = min(usable)[1]
            edge = [x if rates[k] > 0 else -x for x in self.edges[k]]
            self.edges = [_slide(other, edge, row) for other in self.edges]
            self.point = _slide(self.point, edge, list(row[:-1]) + [-1])
            self.edges[k], held[k] = edge, i
            self.work -= len(held) * len(row) ** 2  # The integers lengthen with the width.
        return []


def _slide(v: list[int], edge: Sequence[int], row: Sequence[int]) -> list[int]:
    """v, moved along the edge until row·v = 0."""
    value = integer_dot(row, v)
    if not value:
        return v
    rate = integer_dot(row, edge)
    if rate < 0:
        rate, value = -rate, -value
    return _reduced([rate * a - value * b for a, b in zip(v, edge)])


def _reduced(v: list[int]) -> list[int]:
    common = gcd(*v) or 1
    return [x // common for x in v]
