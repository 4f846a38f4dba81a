"""The objective and its derivatives at any parameters: `maths/objective.py`, with input checks."""

import math

from .coordinates.exact import recentred
from .coordinates.standard import Standardised, raw_coordinates
from .coordinates.whitening import whitened
from .data.features import Feature
from .data.training import read_training
from .errors import InputError, too_flat
from .inference.null import largest_null_pull
from .maths.blocks import together
from .maths.firth import FirthPoint
from .maths.objective import Point
from .maths.problem import Problem
from .maths.vector import sum_of_vectors
from .method import read_firth, read_params
from .runtime.hints import Data, Iterable, Label, Labels, Matrix, Numbers, PerRow
from .verdicts.separation import require_both_classes


def loss(
    params: Numbers,
    X: Data,
    y: Labels,
    *,
    intercept: bool = True,
    weights: PerRow = None,
    offset: PerRow = None,
    l2: float = 0.0,
    l1: float = 0.0,
    firth: bool = False,
    positive: "Label | None" = None,
    names: "Iterable[str | Feature] | None" = None,
) -> float:
    """What `fit` minimises: a sum over the rows, penalties included. The options are `fit`'s.

    >>> round(loss([0, 0], [[1], [2]], [0, 1]), 4)  # Each row loses log 2.
    1.3863
    """
    problem = read_training(X, y, intercept, weights, offset, l2, l1, positive, names).problem
    return _point(params, problem, firth).loss()


def gradient(
    params: Numbers,
    X: Data,
    y: Labels,
    *,
    intercept: bool = True,
    weights: PerRow = None,
    offset: PerRow = None,
    l2: float = 0.0,
    l1: float = 0.0,
    firth: bool = False,
    positive: "Label | None" = None,
    names: "Iterable[str | Feature] | None" = None,
) -> list[float]:
    """Xᵀ(σ(z) - y), with weights and penalties.

    Where l1 makes a corner, this is the smallest subgradient: so it is 0 just at the optimum.

    >>> gradient([0, 0], [[1], [2]], [0, 1])
    [0.0, -0.5]
    """
    problem = read_training(X, y, intercept, weights, offset, l2, l1, positive, names).problem
    point = _point(params, problem, firth)
    if isinstance(point, FirthPoint):  # Its residuals come from other coordinates.
        point = point.on_adjusted_data()
        pairs = together(problem.blocks, point.blocks)
        return sum_of_vectors(raw.X.transposed_times(point.residuals(b)) for raw, b in pairs)
    result = point.gradient()
    for j in problem.slope_places:
        if point.theta[j]:
            result[j] += math.copysign(problem.l1, point.theta[j])
        else:
            result[j] -= max(-problem.l1, min(problem.l1, result[j]))
    return result


def hessian(
    params: Numbers,
    X: Data,
    y: Labels,
    *,
    intercept: bool = True,
    weights: PerRow = None,
    offset: PerRow = None,
    l2: float = 0.0,
    l1: float = 0.0,
    firth: bool = False,
    positive: "Label | None" = None,
    names: "Iterable[str | Feature] | None" = None,
) -> Matrix:
    """XᵀSX, plus l2 on the slopes' diagonal.

    >>> [[round(entry, 4) for entry in row] for row in hessian([0, 0], [[1], [2]], [0, 1])]
    [[0.5, 0.75], [0.75, 1.25]]
    """
    if firth:
        raise InputError("hessian does not take firth: without it, it gives the information XᵀSX")
    problem = read_training(X, y, intercept, weights, offset, l2, l1, positive, names).problem
    matrix = _point(params, problem, firth).hessian()
    if not all(math.isfinite(entry) for row in matrix for entry in row):
        raise InputError("the Hessian is too large for floats", "Rescale the columns.")
    return matrix


def l1_max(
    X: Data,
    y: Labels,
    *,
    intercept: bool = True,
    weights: PerRow = None,
    offset: PerRow = None,
    l2: float = 0.0,
    l1: float = 0.0,
    positive: "Label | None" = None,
    names: "Iterable[str | Feature] | None" = None,
) -> float:
    """The smallest l1 that makes every slope 0: the largest derivative where they all are 0.

    `l1` and `l2` make no difference to it.

    >>> l1_max([[1], [2]], [0, 1])
    0.5
    """
    # Any l1 above 0 lets constant columns pass, as they do in a lasso.
    training = read_training(X, y, intercept, weights, offset, l2, 1.0, positive, names)
    standard = Standardised(training.problem)
    require_both_classes(standard, training.classes)
    return largest_null_pull(standard)


def _point(params: Numbers, problem: Problem, firth: bool) -> Point:
    values = read_params(params, "params", problem)
    raw = Point(raw_coordinates(problem), values)
    if not read_firth(firth, problem):
        return raw
    # The determinant needs well-conditioned coordinates.
    point = recentred(raw, Standardised(problem).point(values).coordinates)
    better = whitened(point)
    if better is None:
        raise too_flat(values, firth=True)
    return FirthPoint(better.coordinates, better.theta)
