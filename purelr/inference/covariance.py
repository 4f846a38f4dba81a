"""The covariance of the parameters: H⁻¹ at the optimum."""

from ..coordinates.whitening import WELL_CONDITIONED, inflation, whitened
from ..errors import too_flat
from ..maths.blocks import joined
from ..maths.cholesky import Covariance, inverse_root_of
from ..maths.firth import leverages
from ..maths.objective import Point
from ..maths.vector import times, transposed
from ..runtime.hints import Matrix

MOST_INFLATION = 4 * WELL_CONDITIONED  # Loose enough to keep the solver's coordinates.


class Information:
    """XᵀSX at an optimum, in well-conditioned coordinates, and its inverse, the `covariance`."""

    def __init__(self, optimum: Point):
        plain = Point(optimum.coordinates, optimum.theta) if optimum.is_firth else optimum
        point: "Point | None" = plain
        root = inverse_root_of(plain.hessian())
        if root is None or not inflation(plain.hessian(), root) <= MOST_INFLATION:
            point = whitened(plain, MOST_INFLATION)
            root = None if point is None else inverse_root_of(point.hessian())
        if point is None or root is None:
            raise too_flat(optimum.params(), optimum.is_firth)
        self.point: Point = point
        self.covariance = Covariance(root)

    def covariance_root(self) -> Matrix:
        """The root for the parameters themselves. Unlike its square, it cannot overflow."""
        columns = transposed(self.covariance.root)
        return [times(columns, row) for row in self.point.coordinates.B]

    def leverages(self) -> list[float]:
        point = self.point
        return joined(leverages(b, point.curvatures(b), self.covariance) for b in point.blocks)
