"""Inverting the Hessian without losing digits, by changing frame when it is ill-conditioned."""

import math

from ._compat import EPSILON, Matrix, Sequence, Vector, magnitude, multiply, repeated
from .errors import ConvergenceError
from .frame import rebased
from .linalg import add_diagonal, cholesky, gram, inverse_root, outer_square
from .objective import Point
from .vector import scaled, times, transposed

# Limits on the variance inflation max H_jj·(H⁻¹)_jj, which multiplies rounding errors.
ACCURATE = EPSILON**-0.2  # For an answer.
USABLE = EPSILON**-0.6  # For a step towards one.


def conditioned(
    point: Point, limit: float = ACCURATE, of_data: bool = False
) -> "tuple[Point, Matrix | None]":
    """The same point in a frame where H is well conditioned, and R with R·Rᵀ = H⁻¹ there.

    Taking R's columns as the basis turns H into the identity, even if R is rough. Dependent
    columns show as a direction in which nothing is left. R is None if H is singular otherwise.
    With `of_data`, H is plain XᵀX: no weights, curvatures or ridge.
    """
    found, was_rough = point, False
    for _ in range(5):
        matrix = (
            gram(found.frame.columns, repeated(1.0, len(point.z))) if of_data else found.hessian()
        )
        diagonal = [row[j] for j, row in enumerate(matrix)]
        lower = cholesky(matrix)
        rough = lower is None  # Then a shifted factor points the way, and another must follow it.
        if rough:
            lower = cholesky(add_diagonal(matrix, scaled(diagonal, 64 * len(matrix) * EPSILON)))
        if lower is None:
            break
        root = inverse_root(lower)
        worst = max([math.sqrt(h) * magnitude(row) for h, row in zip(diagonal, root)], default=0)
        if worst <= math.sqrt(limit) and not (rough or was_rough):
            return found, root
        steps = [scaled(column, 1 / column[j]) for j, column in enumerate(transposed(root))]
        l2 = 0.0 if of_data else point.problem.l2
        basis = [found.frame.displacement(step) for step in steps]
        found = _restarted(found, basis, math.inf if rough and l2 else l2)
        limit, was_rough = ACCURATE, rough
    return point, None


def _restarted(point: Point, basis: Matrix, l2: float) -> Point:
    return type(point)(rebased(point.frame, point.params(), basis, l2), [0.0] * len(basis))


def require_full_rank(point: Point) -> Point:
    """Raise CollinearityError if the columns are dependent, whatever the weights, z and ridge."""
    return conditioned(point, of_data=True)[0]


def inverse_hessian(point: Point, accurate: bool) -> tuple[Point, Matrix, bool]:
    """As `conditioned`, but with H⁻¹ itself, and whether it had to be damped.

    Where rows are so saturated that H is singular, it is damped until it gives a bounded step.
    """
    if accurate and magnitude(point.theta) > ACCURATE / 4:  # So large a θ cancels digits of z.
        point = _restarted(point, point.frame.basis, point.problem.l2)
    point, root = conditioned(point, ACCURATE if accurate else USABLE)
    if root is not None:
        return point, outer_square(root), False
    if not point.problem.l2:
        require_full_rank(point)
    matrix = point.hessian()
    damping = magnitude(point.gradient()) / point.size()
    shift = [damping + math.sqrt(EPSILON) * row[j] for j, row in enumerate(matrix)]
    lower = cholesky(add_diagonal(matrix, shift))
    if lower is None:
        raise too_flat(point)
    return point, outer_square(inverse_root(lower)), True


def require_determined(point: Point, inverse: Matrix) -> None:
    """Raise unless this optimum stands clear of rounding, in the arithmetic and in the data.

    Rounding moves the gradient in proportion to the residuals, and the optimum by H⁻¹ times
    that. Unless some |z| is large, the curvatures are about as large as the residuals.
    """
    if max(map(abs, point.z)) < -0.3 * math.log(EPSILON):
        return
    frame, problem, residuals = point.frame, point.problem, point.residuals()

    def noise(columns: Sequence[Vector]) -> list[float]:
        return [EPSILON * magnitude(multiply(column, residuals)) for column in columns]

    def moves(gradient: Vector) -> float:
        return point.reach(point.moved(times(inverse, gradient)))

    data = noise(problem.columns)
    in_frame = times([[abs(x) for x in direction] for direction in frame.basis], data)
    if not (moves(noise(frame.columns)) < math.sqrt(EPSILON) and moves(in_frame) < 0.05):
        raise too_flat(point)


def too_flat(point: Point) -> ConvergenceError:
    return ConvergenceError(
        "the loss is flat to within rounding, so floats cannot locate its optimum. Either the "
        "classes overlap only by rounding error, which calls for l2 above 0 or firth=True, or "
        "the offsets, weights, penalty, outliers or correlations are extreme.",
        point.params(),
    )
