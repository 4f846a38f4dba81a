"""A matrix that keeps each category as codes, and so never touches its indicators' zeros.

A row has one level of a category. So Xθ looks that level's effect up, Xᵀr adds up each level's
rows, and two categories meet in one pass over the rows. XᵀSX then costs the square of the number of
categories, and not of their levels. No product rounds more than its dense form does.
"""

import math

from ..runtime.hints import Any, Callable, Iterable, Iterator, Matrix, Sequence, Vector
from ..runtime.portable import accurate_sum, add, as_vector, picker, sumprod
from .cholesky import Covariance
from .dense import Dense
from .vector import multiply, scaled, times

FEWEST_CODED = 2  # A category with fewer columns is faster as plain numbers.


class Codes:
    """Each row's level of one category, counted from 0."""

    def __init__(self, codes: Sequence[int], level_count: int):
        self.codes, self.level_count = codes, level_count
        self.spread = picker(codes)  # From a value for each level to one for each row.
        self._rows: "list[list[int]] | None" = None

    def rows(self, level: int) -> list[int]:
        if self._rows is None:
            self._rows = [[] for _ in range(self.level_count)]
            for i, code in enumerate(self.codes):
                self._rows[code].append(i)
        return self._rows[level]

    def count(self, level: int) -> int:
        is_large = self.level_count > FEWEST_CODED  # Then its products will need the rows anyway.
        return len(self.rows(level)) if is_large else self.codes.count(level)


class Indicator:
    """A column that is a positive `value` in the rows of one level, and 0 in the others."""

    def __init__(self, codes: Codes, level: int, value: float = 1.0):
        self.codes, self.level, self.value = codes, level, value

    def dense(self) -> Vector:
        by_level = [0.0] * self.codes.level_count
        by_level[self.level] = self.value
        return as_vector(self.codes.spread(by_level))

    def __iter__(self) -> Iterator[float]:
        return iter(self.dense())

    def __len__(self) -> int:
        return len(self.codes.codes)


class _Category:
    """The indicators that share some codes, at most one to a level.

    Each member is a place in the matrix, a level and a value.
    """

    def __init__(self, codes: Codes, members: Sequence[tuple[int, Indicator]]):
        self.codes = codes
        self.members = [(j, column.level, column.value) for j, column in members]
        self._pickers: list[Callable[[Vector], Vector]] = []

    def rows_with_an_entry(self) -> int:
        return sum([len(self.codes.rows(level)) for _, level, _ in self.members])

    def times(self, theta: Vector) -> Vector:
        effects = [0.0] * self.codes.level_count
        for j, level, value in self.members:
            effects[level] = value * theta[j]
        return self.codes.spread(effects)

    def sums(self, v: Vector, total: Callable[[Vector], float]) -> list[tuple[int, float]]:
        """Each indicator's place, and its dot product with v."""
        if not self._pickers:
            self._pickers = [picker(self.codes.rows(level)) for _, level, _ in self.members]
        return [
            (j, value * total(pick(v))) for (j, _, value), pick in zip(self.members, self._pickers)
        ]


class Coded(Dense):
    """A matrix whose columns are numbers or `Indicator`s."""

    def __init__(self, columns: Sequence[Any], height: int):
        super().__init__(columns, height)
        by_codes: dict[Codes, list[tuple[int, Indicator]]] = {}
        in_order: list[Codes] = []
        for j, column in enumerate(columns):
            if isinstance(column, Indicator):
                if column.codes not in by_codes:
                    in_order.append(column.codes)
                by_codes.setdefault(column.codes, []).append((j, column))
        self._categories = [
            _Category(codes, by_codes[codes])
            for codes in in_order
            if len(by_codes[codes]) >= FEWEST_CODED
        ]
        coded = {j for category in self._categories for j, _, _ in category.members}
        self._places = [j for j in range(len(columns)) if j not in coded]
        self._plain: "Dense | None" = None

    def _numbers(self) -> Dense:
        """The columns that are not kept as codes."""
        if self._plain is None:
            columns: list[Any] = [self.columns[j] for j in self._places]
            vectors = [c.dense() if isinstance(c, Indicator) else c for c in columns]
            self._plain = Dense(vectors, self.height)
        return self._plain

    def times(self, theta: Vector) -> list[float]:
        product: Iterable[float] = self._numbers().times([theta[j] for j in self._places])
        for category in self._categories:
            product = map(add, product, category.times(theta))
        return list(product)

    def transposed_times(self, r: Vector) -> list[float]:
        result = [0.0] * len(self.columns)
        for j, total in zip(self._places, self._numbers().transposed_times(r)):
            result[j] = total
        for category in self._categories:
            for j, total in category.sums(r, accurate_sum):
                result[j] = total
        return result

    def gram(self, s: Vector) -> Matrix:
        if not self._categories:
            return self._numbers().gram(s)
        result = [[0.0] * len(self.columns) for _ in self.columns]
        for j, row in zip(self._places, self._numbers().gram(s)):
            for k, entry in zip(self._places, row):
                result[j][k] = entry
        for k, column in zip(self._places, self._numbers().columns):
            weighted = multiply(column, s)
            for category in self._categories:
                for j, total in category.sums(weighted, sum):
                    result[j][k] = result[k][j] = total
        for category in self._categories:
            for (j, total), (_, _, value) in zip(category.sums(s, sum), category.members):
                result[j][j] = total * value
        for first, second in self._pairs():
            _add_crossing(result, first, second, s)
        return result

    def row_lengths(self, covariance: Covariance) -> list[float]:
        """√(xᵀ·C·x), as a sum over pairs of numbers and categories."""
        if not self._categories:
            return super().row_lengths(covariance)
        C, numbers, squares = covariance.matrix(), self._numbers(), [0.0] * self.height
        with_numbers = [[row[k] for k in self._places] for row in C]
        if self._places:  # x·(C·x), over the numbers alone.
            products = zip(*[numbers.times(with_numbers[j]) for j in self._places])
            squares = list(map(sumprod, numbers.rows(), products))
        for category in self._categories:
            for j, level, value in category.members:  # Adds x_j²·C_jj + 2·x_j·Σ C_jk·number_k.
                twice, own = scaled(with_numbers[j], 2 * value), C[j][j] * value * value
                rows = category.codes.rows(level)
                for i, crossed in zip(rows, times(picker(rows)(numbers.rows()), twice)):
                    squares[i] += own + crossed
        for first, second in self._pairs():
            _add_looked_up(squares, C, first, second)
        return [math.sqrt(abs(square)) for square in squares]

    def _pairs(self) -> list[tuple[_Category, _Category]]:
        """Each pair once. Only the first's rows are visited, so it is the one with fewer."""
        ordered = sorted(self._categories, key=_Category.rows_with_an_entry)
        return [(first, second) for k, second in enumerate(ordered) for first in ordered[:k]]

    def absolute(self) -> Dense:
        columns = [c if isinstance(c, Indicator) else as_vector(map(abs, c)) for c in self.columns]
        return Coded(columns, self.height)


def _add_crossing(result: Matrix, first: _Category, second: _Category, s: Vector) -> None:
    """The entries of XᵀSX for a level of each: the sum of S over the rows that have both."""
    codes = second.codes.codes
    for j, a, a_value in first.members:
        sums = [0.0] * second.codes.level_count
        for i in first.codes.rows(a):
            sums[codes[i]] += s[i]
        for k, b, b_value in second.members:
            result[j][k] = result[k][j] = sums[b] * a_value * b_value


def _add_looked_up(squares: list[float], C: Matrix, first: _Category, second: _Category) -> None:
    """Each row's share of xᵀ·C·x from this pair of categories, taken both ways round."""
    codes = second.codes.codes
    for j, a, a_value in first.members:
        shares = [0.0] * second.codes.level_count
        for k, b, b_value in second.members:
            shares[b] = 2 * a_value * C[j][k] * b_value
        for i in first.codes.rows(a):
            squares[i] += shares[codes[i]]


def matrix_of(columns: Sequence[Any], height: int) -> Dense:
    """The matrix with these columns, each a vector or an `Indicator`."""
    if Indicator in map(type, columns):
        return Coded(columns, height)
    return Dense(columns, height)


def picked_rows(columns: Sequence[Any], rows: Sequence[int]) -> list[Any]:
    """The same columns, in these rows only."""
    pick = picker(rows)
    new_codes: dict[Codes, Codes] = {}
    result: list[Any] = []
    for column in columns:
        if isinstance(column, Indicator):
            old = column.codes
            if old not in new_codes:
                new_codes[old] = Codes(pick(old.codes), old.level_count)
            result.append(Indicator(new_codes[old], column.level, column.value))
        else:
            result.append(as_vector(pick(column)))
    return result
