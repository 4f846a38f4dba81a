"""Coordinates in which a problem is well scaled.

Solvers never see the raw columns. They move θ, where params = origin + Σ θ_j·basis[j], so that
z = (offset + X·origin) + Σ θ_j·(X·basis[j]). A frame holds those bracketed vectors.
"""

import math
from array import array

from ._compat import (
    EPSILON,
    LARGE,
    Matrix,
    Sequence,
    Vector,
    dist,
    magnitude,
    multiply,
    repeated,
    rows_of,
    sumprod,
    vector,
)
from .errors import CollinearityError, InputError
from .features import listed
from .problem import Problem
from .vector import add_scaled, as_float, as_integers, integer_dot, scaled

# Columns are dependent if a combination cancels to this share of its terms. That takes in
# sums which were saved to 15 digits, as spreadsheets do.
DEPENDENT = 64 * EPSILON


class Frame:
    def __init__(
        self,
        problem: Problem,
        origin: Vector,
        basis: Matrix,
        columns: Sequence[Vector],
        offset: Vector,
        signs: "Vector | None" = None,
        whole: "Frame | None" = None,
    ):
        self.problem = problem
        self.origin, self.basis = origin, basis
        self.columns, self.offset = columns, offset
        self.signs = signs  # With the slopes' signs fixed, the L1 penalty is linear.
        self.whole = whole  # The frame that this one was cut from, by `pinned`.
        self.rows = rows_of(columns) if columns else [()] * len(offset)
        self.extent = max(map(abs, offset))

    def params(self, theta: Vector) -> list[float]:
        params = add_scaled(self.origin, 1.0, self.displacement(theta))
        if not all(map(math.isfinite, params)):
            raise InputError("a coefficient is too large for a float: rescale the columns")
        return params

    def displacement(self, step: Vector) -> list[float]:
        """A step in θ as a step in the parameters."""
        return [sumprod(self.parameter(j), step) for j in range(len(self.origin))]

    def parameter(self, j: int) -> list[float]:
        """The derivative of parameter j in θ."""
        return [direction[j] for direction in self.basis]


def raw_frame(problem: Problem) -> Frame:
    """θ is the parameters themselves."""
    size = len(problem.names)
    identity = [[float(j == k) for k in range(size)] for j in range(size)]
    columns = [vector(column) for column in problem.columns]
    return Frame(problem, [0.0] * size, identity, columns, problem.offset)


class Standardised:
    """Every column as (x - centre)·scale, from which frames on any subset are cheap."""

    def __init__(self, problem: Problem):
        self.problem = problem
        self.centres: list[float] = []
        self.scales: list[float] = []
        self.columns: list[Vector] = []
        count = len(problem.weights)
        self.shift = sum(problem.offset) / count if problem.intercept else 0.0
        self.offset = (
            vector(x - self.shift for x in problem.offset) if self.shift else problem.offset
        )
        for j, column in enumerate(problem.columns):
            values = vector(column)
            mean = sum(values) / count if problem.intercept and j else 0.0
            spread = dist(values, repeated(mean, count)) / math.sqrt(count)
            if spread <= DEPENDENT * abs(mean):  # Averaging a constant can round.
                mean = values[0]
                spread = dist(values, repeated(mean, count)) / math.sqrt(count)
                if spread <= DEPENDENT * abs(mean) and not (problem.l2 or problem.l1):
                    size = len(problem.columns)
                    raise collinear(problem, [-mean * (k == 0) + (k == j) for k in range(size)])
            scale = _scale(problem, j, spread, float(j in problem.slopes))
            # A round centre leaves integers, and most other data, exact.
            centre = mean - math.fmod(mean, 1 / scale) if spread else mean
            if centre or scale != 1:
                values = vector((x - centre) * scale for x in values)
            self.centres.append(centre)
            self.scales.append(scale)
            self.columns.append(values)

    def frame(self, free: "Sequence[int] | None" = None, signs: "Vector | None" = None) -> Frame:
        """The frame that moves the `free` parameters, by default all, and leaves the rest 0."""
        problem, size = self.problem, len(self.columns)
        free = range(size) if free is None else free
        basis = [[0.0] * size for _ in free]
        for direction, j in zip(basis, free):
            direction[0] = -self.centres[j] * self.scales[j]
            direction[j] = self.scales[j]
        origin = [-self.shift if j == 0 else 0.0 for j in range(size)]
        return Frame(problem, origin, basis, [self.columns[j] for j in free], self.offset, signs)

    def theta(self, params: Vector, free: Sequence[int]) -> list[float]:
        """Where these parameters lie in `frame(free)`."""
        theta = [params[j] / self.scales[j] for j in free]
        if self.problem.intercept:
            moved = self.shift + sum(params[j] * self.centres[j] for j in free)
            theta[0] += moved / self.scales[0]
        return theta


def rebased(frame: Frame, origin: Vector, basis: Matrix, l2: float = 0.0) -> Frame:
    """The frame with this origin and basis, each entry computed in integers and rounded once.

    So however much cancels in X·basis, no digit of the data is lost. Dependent columns raise,
    unless a ridge of `l2` outweighs the rounding of what is left.
    """
    problem, count = frame.problem, len(frame.offset)
    used = [j for j, value in enumerate(origin) if value or any(d[j] for d in basis)]
    recipes = [as_integers([direction[j] for j in used] + [0.0]) for direction in basis]
    recipes.append(as_integers([origin[j] for j in used] + [1.0]))
    results = [array("d") for _ in recipes]
    for row in zip(*([problem.columns[j] for j in used] + [problem.offset])):
        cells, unit = as_integers(row)
        for result, (factors, exponent) in zip(results, recipes):
            result.append(as_float(integer_dot(cells, factors), unit + exponent))
    lengths = [magnitude(column) for column in problem.columns]
    directions, columns = [], []
    for direction, column in zip(basis, results):
        terms = [abs(term) for term in multiply(direction, lengths)]
        length, noise = magnitude(column), DEPENDENT * sum(terms)
        slopes = magnitude(direction[int(problem.intercept) :])
        ridge = slopes and slopes * math.sqrt(l2 / max(problem.weights))
        rounding = math.sqrt(length + EPSILON * noise) * math.sqrt(sum(terms)) * EPSILON**0.2
        if length <= noise and ridge <= rounding:
            raise collinear(problem, [x * (t > 64 * noise) for x, t in zip(direction, terms)])
        scale = _scale(problem, terms.index(max(terms)), length / math.sqrt(count), slopes)
        directions.append(scaled(direction, scale))
        columns.append(vector(scaled(column, scale)))
    return Frame(problem, origin, directions, columns, results[-1], frame.signs, frame.whole)


def pinned(frame: Frame, fixed: Sequence[int], origin: Vector, offset: Vector) -> Frame:
    """The part of a frame that leaves the `fixed` parameters at the origin, where z = offset."""
    basis, columns = list(frame.basis), list(frame.columns)
    for j in fixed:
        sizes = [abs(direction[j]) for direction in basis]
        largest = sizes.index(max(sizes))
        pivot, pivot_column = basis.pop(largest), columns.pop(largest)
        for k, direction in enumerate(basis):
            if direction[j]:
                columns[k] = vector(add_scaled(columns[k], -direction[j] / pivot[j], pivot_column))
                basis[k] = add_scaled(direction, -direction[j] / pivot[j], pivot)
                basis[k][j] = 0.0
    return Frame(frame.problem, origin, basis, columns, offset, whole=frame)


def _scale(problem: Problem, j: int, spread: float, slopes: float) -> float:
    """The power of two that brings column j near 1. The ridge on its `slopes` is one more row."""
    if problem.l2:
        ridge = slopes * math.sqrt(problem.l2) / math.sqrt(sum(problem.weights))
        spread = magnitude([spread, ridge])
    if 0 < spread < 1 / LARGE:
        raise InputError(f"{problem.names[j]} varies by less than {1 / LARGE:g}: rescale it")
    return math.ldexp(1.0, -math.frexp(spread * 0.7)[1])


def collinear(problem: Problem, direction: Vector) -> CollinearityError:
    involved = [j for j, value in enumerate(direction) if value]
    names = problem.slope_names(involved)
    if len(names) == 1:
        cause = f"{names[0]} is {'constant' if len(involved) > 1 else 'always 0'}"
    else:
        cause = f"{listed([problem.names[j] for j in involved])} are linearly dependent"
    remedy = "raise l2, which is too faint to count" if problem.l2 else "set l2 above 0"
    return CollinearityError(
        f"{cause}, exactly or to within rounding, so the optimum is not unique. "
        f"Drop {'it' if len(names) == 1 else 'one of these columns'}, or {remedy}.",
        names,
        direction,
    )
