"""The loss, its gradient and its Hessian, at one point θ:

    z        = offset + Xθ
    loss     = Σ w·logloss + l2/2·‖slopes‖² + l1·‖slopes‖₁
    gradient = Xᵀr, with r = w·(σ(z) - y)
    Hessian  = XᵀSX, with S = diag(w·σ(z)·(1 - σ(z)))

Each is a sum over blocks of rows, plus the penalties' part. The penalties are on the parameters,
origin + B·θ, so by the chain rule their derivatives in θ take a factor Bᵀ.
"""

import math

from ..runtime.hints import Matrix, Vector
from ..runtime.host import MICRO
from ..runtime.portable import accurate_sum
from .blocks import Block
from .coordinates import Coordinates
from .vector import dot, norm, plus, plus_scaled, sum_of_matrices, sum_of_vectors, times


class Point:
    """The objective at θ. Each figure is computed when it is first asked for, and kept."""

    is_firth = False

    def __init__(self, coordinates: Coordinates, theta: Vector):
        self.coordinates, self.theta = coordinates, theta
        self.problem, self.blocks = coordinates.problem, coordinates.blocks
        self._params: "list[float] | None" = None
        self._z: dict[Block, Vector] = {}
        self._loglik: "float | None" = None
        self._gradient: "list[float] | None" = None
        self._hessian: "Matrix | None" = None

    def at(self, coordinates: Coordinates, theta: Vector) -> "Point":
        """Another point of the same objective."""
        return Point(coordinates, theta)

    def moved(self, step: Vector, length: float = 1.0) -> "Point":
        """θ + length·step."""
        return self.at(self.coordinates, plus_scaled(self.theta, length, step))

    def params(self) -> list[float]:
        if self._params is None:
            self._params = self.coordinates.params(self.theta)
        return list(self._params)

    def slopes(self) -> list[float]:
        """The parameters, with 0 in place of the intercept, which is never penalised."""
        slopes = self.params()
        if self.problem.intercept:
            slopes[0] = 0.0
        return slopes

    def z(self, block: Block) -> Vector:
        """The linear predictor of each row: offset + Xθ."""
        if block in self._z:
            return self._z[block]
        z = block.X.times(self.theta)
        z = plus(block.offset, z) if block.largest_offset else z  # Most fits have no offset.
        if not isinstance(self.blocks, list):  # Of a stream, keep only the latest.
            self._z.clear()
        if not MICRO:  # A board has no memory to spare.
            self._z[block] = z
        return z

    def residuals(self, block: Block) -> Vector:
        return block.outcomes.residuals(self.z(block))

    def curvatures(self, block: Block) -> Vector:
        return block.outcomes.curvatures(self.z(block))

    def loglik(self) -> float:
        """The log-likelihood, which is minus the sum of the rows' losses."""
        if self._loglik is None:
            losses = ([accurate_sum(b.outcomes.losses(self.z(b)))] for b in self.blocks)
            self._loglik = -sum_of_vectors(losses)[0]
        return self._loglik

    def loss(self) -> float:
        if not self.problem.penalised:
            return -self.loglik()
        slopes = self.slopes()
        ridge_root = math.sqrt(self.problem.l2 / 2) * norm(slopes)  # ‖slopes‖² might overflow.
        return -self.loglik() + ridge_root * ridge_root + self.problem.l1 * sum(map(abs, slopes))

    def gradient(self) -> list[float]:
        if self._gradient is None:
            total = sum_of_vectors(map(self._gradient_of, self.blocks))
            if self.problem.l2:  # The ridge adds l2·Bᵀ·slopes.
                ridge = times(self.coordinates.axes, self.slopes())
                total = plus_scaled(total, self.problem.l2, ridge)
            if self.coordinates.signs:  # Only under l1.
                total = plus(total, self.lasso_gradient())
            self._gradient = total
        return self._gradient

    def _gradient_of(self, block: Block) -> Vector:
        """Xᵀr."""
        return block.X.transposed_times(self.residuals(block))

    def hessian(self) -> Matrix:
        if self._hessian is None:
            total = sum_of_matrices(map(self._hessian_of, self.blocks))
            if self.problem.l2:
                total = sum_of_matrices([total, self.coordinates.ridge_hessian()])
            self._hessian = total
        return self._hessian

    def _hessian_of(self, block: Block) -> Matrix:
        """XᵀSX."""
        return block.X.gram(self.curvatures(block))

    def lasso_gradient(self) -> list[float]:
        """Bᵀ·(l1·signs)."""
        signs = self.coordinates.signs
        return [self.problem.l1 * dot(axis, signs) for axis in self.coordinates.axes]
