"""The problems next to the one that was asked: another reading of the answer, or other data."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..errors import PurelrError
from ..fitting import fit
from ..maths.vector import dot, multiply, scaled
from .formats import BINARY32
from .question import Question
from .uniqueness import Asked


class Neighbour(NamedTuple):
    """If `cause` is true, then `params` answer the problem that has these `changes`."""

    cause: str
    params: list[float]
    changes: Asked
    is_fitted: bool = False  # Whether the answer itself chose among many such neighbours.


def neighbours(
    params: list[float], question: Question, optimum: Sequence[float]
) -> Iterator[Neighbour]:
    """The first is the problem as it was asked. Some may have the wrong number of parameters."""
    asked = question.numbers
    yield Neighbour("", params, {})
    yield Neighbour("the labels are flipped: this models the other class", scaled(params, -1), {})
    if params and min(params) > 0:
        yield Neighbour("these are odds ratios: take their logs", list(map(math.log, params)), {})
    yield from _about_the_intercept(params, asked, len(optimum))
    yield from _about_the_order(params, asked, optimum)
    if len(set(question.training.given_weights()) - {None}) > 1:
        yield Neighbour("the weights were ignored", params, question.unweighted)
    yield from _about_the_data(params, asked)


def _about_the_intercept(params: list[float], asked: Asked, size: int) -> Iterator[Neighbour]:
    if not asked["intercept"]:
        cause = "an intercept was fitted, though none was asked for"
        yield Neighbour(cause, params, {"intercept": True})
        return
    yield Neighbour(
        "the intercept is misplaced: it is last, not first", params[-1:] + params[:-1], {}
    )
    slopes = params[1:] if len(params) == size and params[0] == 0 else params
    if any(slopes):
        cause = "the intercept is missing: it was fitted without one"
        yield Neighbour(cause, slopes, {"intercept": False})
    if len(params) < size:
        z = [offset + dot(x, params) for x, offset in zip(asked["X"], asked["offset"])]
        try:
            best = fit(**{**asked, "X": [()] * len(z), "offset": z}).intercept
        except PurelrError:
            return
        yield Neighbour("the intercept is missing from the list", [best, *params], {})


def _about_the_order(
    params: list[float], asked: Asked, optimum: Sequence[float]
) -> Iterator[Neighbour]:
    """The only order worth trying is the one that ranks the slopes as the optimum's are ranked."""
    first = int(asked["intercept"])
    if len(params) == len(optimum):
        places, ordered = range(first, len(params)), list(params)
        for j, value in zip(sorted(places, key=optimum.__getitem__), sorted(params[first:])):
            ordered[j] = value
        if ordered != params:
            yield Neighbour("the columns are in another order", ordered, {}, is_fitted=True)


def _about_the_data(params: list[float], asked: Asked) -> Iterator[Neighbour]:
    X, y, weights = asked["X"], asked["y"], asked["weights"]
    if any(asked["offset"]):
        yield Neighbour("the offset was ignored", params, {"offset": [0.0] * len(y)})
    share = dot(weights, y) / sum(weights)
    if set(y) == {0, 1} and share != 1 / 2:
        balanced = multiply(weights, [0.5 / (share if label else 1 - share) for label in y])
        yield Neighbour("the classes were weighted to balance", params, {"weights": balanced})
    rounded = [list(map(BINARY32.rounded, x)) for x in X]
    if rounded != X:
        yield Neighbour("the data were rounded to binary32", params, {"X": rounded})
    for count in (len(y), max(1, len(y) - 1)):  # Both kinds of standard deviation are in use.
        columns = []
        for column in zip(*X):
            mean, spread = moments(column, [1.0] * len(y), True)
            columns.append([(x - mean) / spread * math.sqrt(count / len(y)) for x in column])
        if columns:
            cause = "these are the coefficients of standardised columns"
            yield Neighbour(cause, params, {"X": list(zip(*columns))})


def moments(
    column: Sequence[float], weights: Sequence[float], centred: bool
) -> tuple[float, float]:
    """The mean, or 0; and the spread about that, or 1 for a constant."""
    shares = scaled(weights, 1 / sum(weights))
    mean = dot(column, shares) if centred else 0.0
    spread = math.hypot(*[(x - mean) * math.sqrt(share) for x, share in zip(column, shares)])
    return mean, spread if spread > 1e-14 * abs(mean) else 1.0
