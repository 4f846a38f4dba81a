"""Coordinates θ for the parameters: params = origin + B·θ.

The loss is the same function in any coordinates, and Newton's steps are the same steps. Only the
rounding differs, so the solvers work where the columns are well scaled. Then

    z = offset + X·params = (offset + X·origin) + (X·B)·θ

has the textbook's form again, with a new offset and a new X. The blocks here hold those two.
"""

import math

from ..errors import InputError
from ..runtime.hints import Iterable, Matrix, Vector
from .blocks import Block
from .problem import Problem
from .vector import plus, scaled, times, times_own_transpose


class Coordinates:
    """`axes[k]` is column k of B: the change in the parameters for a unit of θ_k.

    There may be fewer axes than parameters, which holds some parameters fixed. Under l1, `signs`
    has the sign of each slope that may move, and 0 elsewhere, so that |slope| = sign·slope.
    """

    def __init__(
        self,
        problem: Problem,
        origin: Vector,
        axes: Matrix,
        blocks: Iterable[Block],
        signs: Vector = (),
    ):
        self.problem, self.origin, self.axes = problem, origin, axes
        self.blocks, self.signs = blocks, signs
        self.B = [[axis[j] for axis in axes] for j in range(problem.param_count)]
        self._largest_offset: "float | None" = None
        self._ridge_hessian: Matrix = []
        self._its_l2: "float | None" = None  # Cross-validation changes the problem's.

    def largest_offset(self) -> float:
        if self._largest_offset is None:
            self._largest_offset = max(block.largest_offset for block in self.blocks)
        return self._largest_offset

    def params(self, theta: Vector) -> list[float]:
        params = plus(self.origin, times(self.B, theta))
        if not all(map(math.isfinite, params)):
            raise InputError("a coefficient is too large for a float", "Rescale the columns.")
        return params

    def ridge_hessian(self) -> Matrix:
        """l2·BᵀB, over the rows of B that belong to slopes. It is the same at every θ."""
        l2, first = self.problem.l2, self.problem.slope_places.start
        if l2 != self._its_l2:
            rooted = [scaled(axis[first:], math.sqrt(l2)) for axis in self.axes]
            self._ridge_hessian, self._its_l2 = times_own_transpose(rooted), l2
        return self._ridge_hessian
