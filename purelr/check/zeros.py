"""The check under l1, which must also show that the slopes left at 0 belong there.

The numbers (8) and (9) are those of docs/error-bound.md.
"""

from ..coordinates.standard import Standardised
from ..maths.blocks import Block, derived, together
from ..maths.categories import matrix_of
from ..maths.cholesky import cholesky, forward_substitute
from ..maths.coordinates import Coordinates
from ..maths.objective import Point
from ..maths.vector import dot, plus, scaled, sum_of_vectors
from ..runtime.floats import ROUNDING
from ..runtime.hints import Matrix, Vector
from ..runtime.portable import as_vector
from .answer import Answer, anchor_for
from .bound import enclose, parameter_errors
from .box import enclose_in_box
from .rounding import SLACK, parameter_roundings, residual_errors, underflow_error, z_roundings


def check_with_zeros(standard: Standardised, point: Point, before: Point) -> "Answer | None":
    """As `check`, for a point whose coordinates move only the slopes that have a sign."""
    signs, slope_places = point.coordinates.signs, point.problem.slope_places
    held = [j for j in slope_places if not signs[j]]
    assert len(point.theta) + len(held) == point.problem.param_count
    assert not any(point.coordinates.origin[j] or any(point.coordinates.B[j]) for j in held)
    if not _keeps_signs(point, parameter_roundings(point)):
        return None  # (8) The gradient has taken each |slope| to be sign·slope.
    anchor = anchor_for(point, before)
    answer = _with_zeros(standard, point, enclose(point, anchor, anchor.hessian()))
    if answer is None:
        widths = enclose_in_box(point)  # This needs a smooth loss, so no sign may change in it.
        if widths is not None and _keeps_signs(point, parameter_errors(point, widths)):
            answer = _with_zeros(standard, point, widths)
    return answer


def _keeps_signs(point: Point, errors: Vector) -> bool:
    triples = zip(point.coordinates.signs, point.params(), errors)
    return all(sign * value >= error for sign, value, error in triples if sign)


def _with_zeros(
    standard: Standardised, point: Point, theta_errors: "Vector | None"
) -> "Answer | None":
    """Show that each slope held at 0 stays there. Free any that might not, and enclose again."""
    problem, enclosed = point.problem, point
    held = {j for j in problem.slope_places if not point.coordinates.signs[j]}
    tied: dict[int, float] = {}  # Zeros that may move, and the one way in which each may.
    # The corner of l1·|slope| outweighs any derivative smaller than this.
    corners = [problem.l1 * scale * (1 - 4 * ROUNDING) for scale in standard.scales]
    while theta_errors is not None:
        derivatives, errors = _derivatives(standard, enclosed, theta_errors)
        if not all(sign * derivatives[j] + errors[j] < corners[j] for j, sign in tied.items()):
            return None  # (9) Rounding hides even which way a tied slope might go.
        doubtful = [j for j in held if not abs(derivatives[j]) + errors[j] < corners[j]]  # (8)
        if not doubtful:
            bounds = parameter_errors(enclosed, theta_errors)
            answer = Answer(point, [0.0 if j in held else b for j, b in enumerate(bounds)])
            return answer if answer.is_accurate() else None
        for j in doubtful:
            held.remove(j)
            tied[j] = 1.0 if derivatives[j] < 0 else -1.0
        enclosed = _with_ties_free(standard, point, tied)
        theta_errors = enclose(enclosed, enclosed, _uncoupled(enclosed.hessian(), len(point.theta)))
    return None


def _derivatives(
    standard: Standardised, point: Point, theta_errors: Vector
) -> tuple[Vector, Vector]:
    """(8) The rows' gradient in every standard coordinate, and how far it is from the optimum's."""
    derivatives, errors = [], []
    for block, every_column in together(point.blocks, standard.blocks):
        abs_X = block.X.absolute()
        moves = plus(z_roundings(point, block, abs_X), abs_X.times(theta_errors))
        strays = residual_errors(point, block, scaled(moves, SLACK))
        derivatives.append(every_column.X.transposed_times(point.residuals(block)))
        errors.append(every_column.X.absolute().transposed_times(strays))
    underflow = underflow_error(point.problem)
    return sum_of_vectors(derivatives), [SLACK * e + underflow for e in sum_of_vectors(errors)]


def _with_ties_free(standard: Standardised, point: Point, tied: dict[int, float]) -> Point:
    """(9) The same parameters, with an axis added for each tied slope, pointing its way."""
    here, places = point.coordinates, sorted(tied)
    signs = [tied.get(j, sign) for j, sign in enumerate(here.signs)]

    def widened(block: Block, every_column: Block) -> Block:
        added = [as_vector(scaled(every_column.X.columns[j], tied[j])) for j in places]
        return Block(
            matrix_of(list(block.X.columns) + added, block.X.height), block.offset, block.outcomes
        )

    axes = here.axes + [scaled(standard.axis(j), tied[j]) for j in places]
    blocks = derived(widened, here.blocks, standard.blocks)
    coordinates = Coordinates(point.problem, here.origin, axes, blocks, signs)
    return Point(coordinates, list(point.theta) + [0.0] * len(places))


def _uncoupled(hessian: Matrix, untied: int) -> Matrix:
    """(9) The Hessian with some entries lowered, each between two tied coordinates.

    Those coordinates only grow, so this only understates the curvature. It lets two copies of a
    column, which would make the Hessian singular, each be bounded.
    """
    L = cholesky([row[:untied] for row in hessian[:untied]])
    if L is None:
        return hessian
    through_others = [forward_substitute(L, row) for row in hessian]
    lowered = [list(row) for row in hessian]
    for j in range(untied, len(hessian)):
        for k in range(untied, j):
            entry = min(hessian[j][k], dot(through_others[j], through_others[k]))
            lowered[j][k] = lowered[k][j] = entry
    return lowered
