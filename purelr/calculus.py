"""The objective and its derivatives at any parameters. The options are `fit`'s."""

import math

from ._compat import Any, Iterable, Matrix, long_sumprod
from .errors import InputError
from .existence import require_both_classes
from .fitting import require_compatible
from .frame import Standardised, raw_frame, rebased
from .inference import null_iterates, with_root
from .inputs import read_vector
from .objective import Point, last
from .problem import Problem
from .solvers.firth import FirthPoint


def _point(params: Iterable[float], problem: Problem, firth: bool) -> Point:
    require_compatible(problem, firth)
    point = Point(raw_frame(problem), list(read_vector(params, "params", len(problem.names))))
    if not all(map(math.isfinite, point.z)):
        raise InputError("params are so large that the log-odds overflow")
    if firth:  # The determinant needs a well-conditioned frame.
        frame = Standardised(problem).frame()
        point = with_root(
            Point(rebased(frame, point.theta, frame.basis), [0.0] * len(point.theta))
        )[0]
        return FirthPoint(point.frame, point.theta)
    return point


def loss(
    params: Iterable[float],
    X: Iterable[Iterable[Any]],
    y: Iterable[Any],
    *,
    firth: bool = False,
    **options: Any,
) -> float:
    """What `fit` minimises: a sum over the rows, penalties included."""
    return _point(params, Problem(X, y, **options), firth).loss()


def gradient(
    params: Iterable[float],
    X: Iterable[Iterable[Any]],
    y: Iterable[Any],
    *,
    firth: bool = False,
    **options: Any,
) -> list[float]:
    """Where l1 makes a corner, this is the smallest subgradient: so it is 0 just at the optimum."""
    problem = Problem(X, y, **options)
    point = _point(params, problem, firth)
    if firth:
        residuals = point.residuals()
        return [long_sumprod(column, residuals) for column in problem.columns]
    result = point.gradient()
    for j in problem.slopes:
        corner = max(-problem.l1, min(problem.l1, -result[j]))
        result[j] += math.copysign(problem.l1, point.theta[j]) if point.theta[j] else corner
    return result


def hessian(
    params: Iterable[float],
    X: Iterable[Iterable[Any]],
    y: Iterable[Any],
    *,
    firth: bool = False,
    **options: Any,
) -> Matrix:
    """XᵀSX, plus l2 on the slopes' diagonal."""
    if firth:
        raise InputError("hessian does not take firth: without it, it gives the information XᵀSX")
    matrix = _point(params, Problem(X, y, **options), firth).hessian()
    if not all(math.isfinite(entry) for row in matrix for entry in row):
        raise InputError("the Hessian is too large for floats: rescale the columns")
    return matrix


def l1_max(X: Iterable[Iterable[Any]], y: Iterable[Any], **options: Any) -> float:
    """The smallest l1 that makes every slope 0: the largest gradient at the null model."""
    options["l1"] = 1.0  # So that constant columns pass, as they do in an L1 fit.
    problem = Problem(X, y, **options)
    standard = Standardised(problem)
    require_both_classes(standard, penalised=True)
    residuals = last(null_iterates(standard)).residuals()
    pulls = [
        long_sumprod(standard.columns[j], residuals) / standard.scales[j] for j in problem.slopes
    ]
    return max(map(abs, pulls), default=0.0)
