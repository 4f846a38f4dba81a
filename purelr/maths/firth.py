"""Firth's objective: the loss minus ½·log det(XᵀSX).

Its gradient is the plain gradient of adjusted data, in which each row has h/2 more successes and
h/2 more failures, where h is the row's leverage (Firth 1993; Heinze and Schemper 2002).
"""

import math

from ..errors import too_flat
from ..runtime.floats import INFINITY
from ..runtime.hints import Matrix, Vector
from ..runtime.portable import as_vector
from .blocks import Block, derived, together
from .cholesky import Covariance, cholesky, inverse_root
from .coordinates import Coordinates
from .logistic import Outcomes
from .objective import Point
from .vector import diagonal, plus_scaled, sum_of_matrices


def leverages(block: Block, curvatures: Vector, covariance: Covariance) -> list[float]:
    """h = S·xᵀ·H⁻¹·x for each row."""
    return [s * error * error for s, error in zip(curvatures, block.X.row_lengths(covariance))]


class FirthPoint(Point):
    """Firth's objective at θ. `hessian` is the adjusted data's, which stands in for the true one.

    The determinant is taken in `whole`, coordinates that move every parameter. They are the
    point's own, unless those hold some parameters fixed.
    """

    is_firth = True

    def __init__(self, coordinates: Coordinates, theta: Vector, whole: "Coordinates | None" = None):
        super().__init__(coordinates, theta)
        self.whole = whole if whole and len(theta) < self.problem.param_count else coordinates
        self._information: "Matrix | None" = None
        self._factor: "Matrix | None" = None
        self._covariance: "Covariance | None" = None
        self._adjusted: "Point | None" = None

    def at(self, coordinates: Coordinates, theta: Vector) -> "FirthPoint":
        return FirthPoint(coordinates, theta, self.whole)

    def information(self) -> Matrix:
        """XᵀSX."""
        if self._information is None:
            self._information = sum_of_matrices(
                whole_block.X.gram(self.curvatures(block))
                for block, whole_block in together(self.blocks, self.whole.blocks)
            )
        return self._information

    def factor(self) -> "Matrix | None":
        """Its L, or None where the determinant underflows."""
        if self._factor is None:
            self._factor = cholesky(self.information())
        return self._factor

    def covariance(self) -> Covariance:
        """Its inverse."""
        if self._covariance is None:
            L = self.factor()
            if L is None:
                raise too_flat(self.params(), firth=True)
            self._covariance = Covariance(inverse_root(L))
        return self._covariance

    def loss(self) -> float:
        """det(XᵀSX) = (det L / det B)², and det L is the product of its diagonal."""
        L = self.factor()
        if L is None:
            return INFINITY
        log_det_L = sum(map(math.log, diagonal(L)))
        return -self.loglik() - log_det_L + _log_abs_determinant(self.whole.B)

    def gradient(self) -> list[float]:
        return self.on_adjusted_data().gradient()

    def hessian(self) -> Matrix:
        return self.on_adjusted_data().hessian()

    def on_adjusted_data(self) -> Point:
        """The plain objective of the adjusted data, with the leverages held as they are here."""
        if self._adjusted is None:
            covariance, here = self.covariance(), self.coordinates

            def adjusted(block: Block, whole_block: Block) -> Block:
                hats = leverages(whole_block, self.curvatures(block), covariance)
                return Block(block.X, block.offset, _with_halves(block.outcomes, hats))

            blocks = derived(adjusted, self.blocks, self.whole.blocks)
            self._adjusted = Point(
                Coordinates(self.problem, here.origin, here.axes, blocks), self.theta
            )
        return self._adjusted


def _log_abs_determinant(matrix: Matrix) -> float:
    """By elimination, of which a nearly triangular matrix needs little."""
    rows, total = list(matrix), 0.0
    for k in range(len(matrix)):
        sizes = [abs(row[k]) for row in rows]
        pivot = rows.pop(sizes.index(max(sizes)))
        rows = [plus_scaled(row, -row[k] / pivot[k], pivot) if row[k] else row for row in rows]
        total += math.log(abs(pivot[k]))
    return total


def _with_halves(outcomes: Outcomes, hats: Vector) -> Outcomes:
    weights, y, not_y = [], [], []
    for w, s, f, h in zip(outcomes.weights, outcomes.successes, outcomes.failures, hats):
        smaller_share = (min(s, f) + h / 2) / (w + h)
        weights.append(w + h)
        y.append(smaller_share if s < f else 1 - smaller_share)
        not_y.append(1 - smaller_share if s < f else smaller_share)
    return Outcomes(as_vector(weights), as_vector(y), as_vector(not_y))
