"""The covariance of the parameters: H⁻¹ at the optimum, or the sandwich."""

from ..coordinates.whitening import WELL_CONDITIONED, whitened
from ..errors import too_flat
from ..maths.blocks import joined
from ..maths.cholesky import cholesky, inverse_root
from ..maths.firth import leverages
from ..maths.logistic import Outcomes, sigmoid
from ..maths.objective import Point
from ..maths.vector import norm, scaled, sum_of_matrices, times, transposed
from ..runtime.hints import Matrix, Vector


class Information:
    """XᵀSX at an optimum, in well-conditioned coordinates, where root·rootᵀ is its inverse."""

    def __init__(self, optimum: Point):
        plain = Point(optimum.coordinates, optimum.theta) if type(optimum) is not Point else optimum
        point = whitened(plain, 4 * WELL_CONDITIONED)  # Loose enough to keep the solver's choice.
        L = None if point is None else cholesky(point.hessian())
        if point is None or L is None:
            raise too_flat(optimum.params())
        self.point, self.root = point, inverse_root(L)

    def covariance_root(self) -> Matrix:
        """The root for the parameters themselves. Unlike its square, it cannot overflow."""
        columns = transposed(self.root)
        return [times(columns, row) for row in self.point.coordinates.B]

    def sandwich(self) -> Matrix:
        """HC0, H⁻¹·(Σ score·scoreᵀ)·H⁻¹, in units of the plain standard errors.

        Each trial is one observation, whose score is σ(-z)·x for a success or σ(z)·x for a failure.
        """
        point = self.point
        meat = sum_of_matrices(
            block.X.gram(squared_errors(block.outcomes, point.z(block))) for block in point.blocks
        )
        bread = [times(self.root, scaled(row, 1 / norm(row))) for row in self.covariance_root()]
        return [times(bread, times(meat, row)) for row in bread]

    def leverages(self) -> list[float]:
        point = self.point
        return joined(leverages(b, point.curvatures(b), self.root) for b in point.blocks)


def squared_errors(outcomes: Outcomes, zs: Vector) -> list[float]:
    """Σ (label - σ(z))² over each row's trials."""
    rows = zip(zs, outcomes.successes, outcomes.failures)
    return [s * sigmoid(-z) ** 2 + f * sigmoid(z) ** 2 for z, s, f in rows]
