"""Newton's method in `decimal`, until the verifier is satisfied. Nothing here is trusted."""

import decimal
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache
from operator import mul
from typing import Any

from ..errors import ProofError
from .verifier import MAX_PRECISION, Data, Evaluation, Rejected, context, enclose, optimum_claims

MOST_APPROACHES = 300


def refine(
    data: Data, start: "Sequence[float | Decimal]", digits: int
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The claims about the optimum near `start`, and the witness that proves them."""
    centre, reason = [_exactly(value) for value in start], "the loss is too flat"
    settled = False  # Whether the gradient is accurate enough to say which L1 slopes may enter.
    for attempt, precision in enumerate(_precisions(digits)):
        with decimal.localcontext(context(precision)):
            centre = [_tidy(value) for value in centre]
            at = Evaluation(data, [Fraction(value) for value in centre], precision)
            at.hessian = cache(at.hessian)  # type: ignore[method-assign]  # `enclose` asks again.
            pulls = _pulls(at, settled)
            free = tuple(sorted(pulls))
            basis = _inverse_root([[_decimal(x) for x in row] for row in at.hessian(free)])
            if basis is None:
                reason, settled = "the Hessian is singular there", False
                continue
            if _is_noisy(at, free, basis):
                continue
            if attempt and precision > digits:  # A float start is never close enough.
                try:
                    found = enclose(at, free, [[Fraction(x) for x in row] for row in basis])
                    return optimum_claims(found, digits), {
                        "precision": precision,
                        "centre": [f"{value:E}" for value in centre],
                        "free": list(free),
                        "basis": [[f"{value:E}" for value in row] for row in basis],
                    }
                except Rejected as rejection:
                    reason = str(rejection)
                except OverflowError:
                    raise ProofError("a figure is too large for a float") from None
            for j, change in zip(free, _step(basis, [at.gradient[j] + pulls[j] for j in free])):
                centre[j] += change
                if Fraction(centre[j]) * pulls[j] < 0:  # An L1 slope stops at 0.
                    centre[j] = Decimal(0)
            settled = True
            if any(abs(value) > 10**400 for value in centre):
                break
    raise ProofError(f"no proof was found with {MAX_PRECISION} working digits: {reason}")


def approach(data: Data) -> list[Decimal]:
    """A start for `refine` that owes nothing to floats: damped Newton from 0, with no l1."""
    centre, free, precision = [Decimal(0)] * data.size, range(data.size), 60
    for _ in range(MOST_APPROACHES):
        with decimal.localcontext(context(precision)):
            at = Evaluation(data, [Fraction(value) for value in centre], precision)
            basis = _inverse_root([[_decimal(x) for x in row] for row in at.hessian(free)])
            if basis is None or _is_noisy(at, free, basis):
                precision *= 2
                if precision > MAX_PRECISION:
                    break
                continue
            step = _step(basis, at.gradient)
            moves, unit = data.predictors([Fraction(change) for change in step], offset=0)
            largest = Fraction(max(map(abs, moves)), unit)
            if largest < 1e-16:
                return centre
            length = _step_length(at, step) if largest > 0.1 else Decimal(1)
            centre = [_tidy(value + length * change) for value, change in zip(centre, step)]
    raise ProofError("no proof was found: Newton's method in decimal did not reach an optimum")


def _step_length(at: Evaluation, step: Sequence[Decimal]) -> Decimal:
    """A power of 2 at which the loss is still falling, and twice which it is not."""

    def is_falling(length: Decimal) -> bool:
        params = [value + Fraction(length * change) for value, change in zip(at.params, step)]
        gradient = Evaluation(at.data, params, at.precision).gradient
        slope = sum(g * Fraction(change) for g, change in zip(gradient, step))
        noise = sum(peak * abs(Fraction(c)) for peak, c in zip(at.data.peaks, step))
        return bool(slope < -noise * at.error * at.data.total)

    length = Decimal(1)
    while length > Decimal("1e-400") and not is_falling(length):
        length /= 2
    while 1 <= length < 64 and is_falling(2 * length):
        length *= 2
    return length


def _step(basis: list[list[Decimal]], gradient: Sequence[Fraction]) -> list[Decimal]:
    """-H⁻¹·gradient, where H⁻¹ is basis·basisᵀ."""
    rounded = [_decimal(value) for value in gradient]
    turned = [_dot(column, rounded) for column in zip(*basis)]
    return [-_dot(row, turned) for row in basis]


def _is_noisy(at: Evaluation, free: Sequence[int], basis: list[list[Decimal]]) -> bool:
    """Whether a step would be mostly rounding error."""
    reach = sum(at.data.peaks[j] * Fraction(max(map(abs, row))) for j, row in zip(free, basis))
    return bool(at.error * at.data.total * reach**2 > 1e-20)


def _precisions(digits: int) -> Iterator[int]:
    """Each step doubles the correct digits. At the goal, try twice before going further."""
    goal = digits + 30
    yield from [goal >> k for k in range(5, 0, -1) if goal >> k >= 30]
    while goal < MAX_PRECISION:
        yield from (goal, goal)
        goal *= 2
    yield from (MAX_PRECISION, MAX_PRECISION)


def _pulls(at: Evaluation, may_enter: bool) -> dict[int, Fraction]:
    """The L1 penalty's gradient, for each parameter that is not clearly held at 0 by it."""
    data, pulls = at.data, {}
    for j, (value, slope) in enumerate(zip(at.params, at.gradient)):
        l1 = data.l1 if j in data.slopes else Fraction(0)
        if value or not l1 or (may_enter and abs(slope) >= l1 - l1 / 10 ** (at.precision // 2)):
            pulls[j] = l1 if (value or -slope) > 0 else -l1
    return pulls


def _inverse_root(matrix: list[list[Decimal]]) -> "list[list[Decimal]] | None":
    """T with Tᵀ·matrix·T = I, by Gram-Schmidt in the matrix's inner product."""
    axes: list[list[Decimal]] = []
    for j, row in enumerate(matrix):
        overlaps = [_dot(axis, row) for axis in axes]
        pivot = row[j] - _dot(overlaps, overlaps)
        if pivot <= 0:
            return None
        axis = [-_dot(entries, overlaps) for entries in zip(*axes)] or [Decimal(0)] * len(row)
        axis[j], length = Decimal(1), pivot.sqrt()
        axes.append([_tidy(value / length) for value in axis])
    return [list(row) for row in zip(*axes)]


def _dot(a: Sequence[Decimal], b: Sequence[Decimal]) -> Decimal:
    return sum(map(mul, a, b), Decimal(0))


def _exactly(value: "float | Decimal") -> Decimal:
    return value if isinstance(value, Decimal) else Decimal.from_float(value)


def _decimal(value: Fraction) -> Decimal:
    return Decimal(value.numerator) / value.denominator


def _tidy(value: Decimal) -> Decimal:
    """Rounded, and 0 if so small that it would only lengthen the integers."""
    return +value if value and value.adjusted() > -700 - decimal.getcontext().prec else Decimal(0)
