"""How far each figure of an optimum moves when the inputs are rounded. This is an estimate.

Method: give every input, and every product in z, an independent relative error of 1. To first
order the gradient then changes by a vector of length ν, in the norm of H⁻¹. That moves parameter j
by at most ν·√(H⁻¹)_jj, and row i's z by ν·√(x_iᵀH⁻¹x_i). Multiply by a format's roundoff.
"""

import decimal
from collections.abc import Iterable, Sequence
from decimal import Decimal
from operator import mul
from typing import Any

from .verifier import Data, context

DIGITS = 38  # Nearly dependent doubles can cancel 20 of them.


class Sensitivity:
    """`params`, `z` and `loglik` move by this much; `stderr` by this share of itself.

    `spare_l1` is how far each parameter's derivative is from l1, in units of its own movement.
    """

    def __init__(self, data: Data, witness: dict[str, Any]):
        with decimal.localcontext(context(DIGITS)):
            self._estimate(data, witness)

    def _estimate(self, data: Data, witness: dict[str, Any]) -> None:
        params, free = [Decimal(text) for text in witness["centre"]], witness["free"]
        basis = [[+Decimal(text) for text in row] for row in witness["basis"]]  # H⁻¹ is B·Bᵀ.
        l2, l1 = (Decimal(value.numerator) / value.denominator for value in (data.l2, data.l1))
        x_unit, w_unit = Decimal(data.x_unit), Decimal(data.w_unit)
        offset, *columns = ([x / x_unit for x in c] for c in (data.offset, *data.columns))
        axes = list(zip(*basis))

        own_shifts, lengths, residuals, curvatures, residual_shifts = [], [], [], [], []
        for i, (weight, successes) in enumerate(zip(data.weights, data.successes)):
            terms = [offset[i], *(column[i] * b for column, b in zip(columns, params))]
            p, q = _probabilities(sum(terms, Decimal(0)))
            rising, falling = (weight - successes) * p / w_unit, successes * q / w_unit
            free_cells = [columns[j][i] for j in free]
            own_shifts.append(_norm(terms))
            lengths.append(_norm([_dot(axis, free_cells) for axis in axes]))
            residuals.append(rising - falling)
            curvatures.append(weight * p * q / w_unit)
            residual_shifts.append(curvatures[-1] * own_shifts[-1] + rising + falling)

        spreads = dict(zip(free, map(_norm, basis)))
        pulls = [l2 * abs(b) + l1 if j in data.slopes else Decimal(0) for j, b in enumerate(params)]
        through_cells = [
            spread * _norm([pulls[j], *map(mul, columns[j], residuals)])
            for j, spread in spreads.items()
        ]
        nu = _norm([*map(mul, residual_shifts, lengths), *through_cells])
        z_shifts = [nu * length + own for length, own in zip(lengths, own_shifts)]

        self.params = [float(nu * spreads.get(j, 0) + abs(b)) for j, b in enumerate(params)]
        self.z = list(map(float, z_shifts))
        self.loglik = float(_norm(list(map(mul, residuals, z_shifts))))
        leverages = [s * length * length for s, length in zip(curvatures, lengths)]
        widths = [_norm(list(map(mul, columns[j], map(Decimal.sqrt, curvatures)))) for j in free]
        self.stderr = float(_dot(leverages, z_shifts) + _dot(widths, spreads.values()))
        shifts = [a + s * shift for a, s, shift in zip(residual_shifts, curvatures, z_shifts)]
        self.spare_l1 = [
            float((l1 - abs(_dot(column, residuals))) / (l1 + _dot(map(abs, column), shifts)))
            for column in (columns if l1 else ())
        ]


def _probabilities(z: Decimal) -> tuple[Decimal, Decimal]:
    small = context(12).exp(-abs(z))
    large = 1 / (1 + small)
    return (large, small * large) if z >= 0 else (small * large, large)


def _dot(a: Iterable[Decimal], b: Iterable[Decimal]) -> Decimal:
    return sum(map(mul, a, b), Decimal(0))


def _norm(values: Sequence[Decimal]) -> Decimal:
    return context(12).sqrt(_dot(values, values))
