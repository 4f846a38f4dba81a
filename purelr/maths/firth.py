"""Firth's objective: the loss minus ½·log det(XᵀSX).

Its gradient is the plain gradient of adjusted data, in which each row has h/2 more successes and
h/2 more failures, where h is the row's leverage (Firth 1993; Heinze and Schemper 2002).
"""

import math

from ..errors import ConvergenceError
from ..runtime.hints import Matrix, Vector
from ..runtime.portable import as_vector, hypot
from .cholesky import cholesky, inverse_root
from .coordinates import Coordinates
from .logistic import Outcomes
from .objective import Point
from .problem import Block
from .vector import sum_of_matrices, transposed


def z_stderr(block: Block, root: Matrix) -> list[float]:
    """√(xᵀ·H⁻¹·x) for each row, the standard error of its z, where H⁻¹ = root·rootᵀ."""
    products = [block.X.times(column) for column in transposed(root)]
    return list(map(hypot, *products)) if products else [0.0] * block.X.height


def leverages(block: Block, curvatures: Vector, root: Matrix) -> list[float]:
    """h = S·xᵀ·H⁻¹·x for each row."""
    return [s * error * error for s, error in zip(curvatures, z_stderr(block, root))]


class FirthPoint(Point):
    """Firth's objective at θ. `hessian` is the adjusted data's, which stands in for the true one.

    The determinant is taken in `whole`, coordinates with triangular axes that move every
    parameter. They are the point's own, unless those hold some parameters fixed.
    """

    def __init__(self, coordinates: Coordinates, theta: Vector, whole: "Coordinates | None" = None):
        super().__init__(coordinates, theta)
        self.whole = whole if len(theta) < self.problem.size and whole else coordinates
        self._pairs = list(zip(self.blocks, self.whole.blocks))
        self._plain_curvatures = {b: b.outcomes.curvatures(self.z(b)) for b in self.blocks}
        self.information = sum_of_matrices(
            whole_block.X.gram(self._plain_curvatures[block]) for block, whole_block in self._pairs
        )
        self.factor = cholesky(self.information)  # None where the determinant underflows.
        self._adjusted: dict[Block, Outcomes] = {}

    def at(self, coordinates: Coordinates, theta: Vector) -> "FirthPoint":
        return FirthPoint(coordinates, theta, self.whole)

    def loss(self) -> float:
        if self.factor is None:
            return math.inf
        # det(XᵀSX) = (det L / det B)², and a triangular determinant is its diagonal's product.
        diagonals = [(row[j], self.whole.B[j][j]) for j, row in enumerate(self.factor)]
        return -self.loglik() - sum([math.log(of_L) - math.log(of_B) for of_L, of_B in diagonals])

    def residuals(self, block: Block) -> Vector:
        return self._adjusted_outcomes(block).residuals(self.z(block))

    def curvatures(self, block: Block) -> Vector:
        return self._adjusted_outcomes(block).curvatures(self.z(block))

    def on_adjusted_data(self) -> Point:
        """The plain objective of the adjusted data, with the leverages held as they are here."""
        here = self.coordinates
        blocks = [Block(b.X, b.offset, self._adjusted_outcomes(b)) for b in self.blocks]
        return Point(Coordinates(self.problem, here.origin, here.axes, blocks), self.theta)

    def _adjusted_outcomes(self, block: Block) -> Outcomes:
        if self.factor is None:
            raise ConvergenceError(
                "Firth's penalty is too flat for floats here, because the rows are saturated",
                "Look for extreme offsets or weights.",
                params=self.params(),
            )
        if not self._adjusted:
            root = inverse_root(self.factor)
            for own, whole_block in self._pairs:
                hats = leverages(whole_block, self._plain_curvatures[own], root)
                self._adjusted[own] = _with_halves(own.outcomes, hats)
        return self._adjusted[block]


def _with_halves(outcomes: Outcomes, hats: Vector) -> Outcomes:
    weights, y, not_y = [], [], []
    for w, s, f, h in zip(outcomes.weights, outcomes.successes, outcomes.failures, hats):
        smaller_share = (min(s, f) + h / 2) / (w + h)
        weights.append(w + h)
        y.append(smaller_share if s < f else 1 - smaller_share)
        not_y.append(1 - smaller_share if s < f else smaller_share)
    return Outcomes(as_vector(weights), as_vector(y), as_vector(not_y))
