"""Checks a certificate from scratch. It has no optimiser, and imports nothing from purelr.

This file and docs/proof.md are all that an auditor must trust; the numbers (1) to (7) are the
steps of that proof. All arithmetic is exact, except where `decimal` rounds correctly.
"""

import decimal
import hashlib
import math
import re
import struct
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import chain
from operator import mul
from typing import Any

FORMAT, VERSION = "purelr-certificate", 2
MAX_DIGITS, MAX_PRECISION = 1000, 2400
Interval = tuple[Fraction, Fraction]


class Rejected(ValueError):
    """The certificate does not prove what it claims."""


def require(holds: bool, reason: str) -> None:
    if not holds:
        raise Rejected(reason)


def dot(a: Iterable[int], b: Iterable[int]) -> int:
    total: int = sum(map(mul, a, b))
    return total


def over_one_denominator(values: Iterable[Any]) -> tuple[list[int], int]:
    ratios = [value.as_integer_ratio() for value in values]
    common = math.lcm(*{denominator for _, denominator in ratios})
    return [numerator * (common // denominator) for numerator, denominator in ratios], common


def context(digits: int) -> decimal.Context:
    """A context that owes nothing to the caller's."""
    return decimal.Context(
        digits, decimal.ROUND_HALF_EVEN, -999_999, decimal.MAX_EMAX, 1, 0, [], []
    )


def read_input(value: Any, inputs: str) -> Any:
    """A number, or text such as "-1/10" or "0.1". Under "doubles", the double nearest to it."""
    if isinstance(value, str):
        require(bool(re.fullmatch(r"-?\d+([./]\d+)?", value)), "an input is malformed")
        value = Fraction(value)
    require(isinstance(value, (int, float, Fraction)), "an input is not a number")
    return float(value) + 0.0 if inputs == "doubles" else value


def fingerprint(numbers: Sequence[Any], inputs: str) -> str:
    if inputs == "doubles":
        return hashlib.sha256(struct.pack(f">{len(numbers)}d", *numbers)).hexdigest()
    text = " ".join("{:x}/{:x}".format(*number.as_integer_ratio()) for number in numbers)
    return hashlib.sha256(text.encode()).hexdigest()


class Data:
    """A problem in integers: x = column / x_unit, and weight = weights / w_unit."""

    def __init__(self, problem: dict[str, Any], inputs: str):
        require(inputs in ("exact", "doubles"), "its inputs are neither exact nor doubles")
        given = [problem[key] for key in ("X", "y", "weights", "offset")]
        require(len({len(part) for part in given}) == 1, "the problem's lengths differ")
        rows = [[read_input(v, inputs) for v in (y, w, o, *x)] for x, y, w, o in zip(*given)]
        rows = [row for row in rows if row[1] != 0]
        require(len({len(row) for row in rows}) == 1, "the problem's rows are ragged or absent")
        require(all(0 <= row[0] <= 1 and row[1] > 0 for row in rows), "a y or weight is invalid")
        self.l2, self.l1 = (Fraction(read_input(problem[key], inputs)) for key in ("l2", "l1"))
        require(self.l2 >= 0 and self.l1 >= 0, "a penalty is negative")
        flags = {problem["intercept"], problem["positive"]}
        require(flags <= {0, 1} and len(problem) == 8, "the problem has an unknown option")
        self.intercept, flipped = problem["intercept"] == 1, problem["positive"] == 0
        numbers = [len(rows), self.intercept, flipped, self.l2, self.l1, *chain(*rows)]
        self.inputs, self.sha256 = inputs, fingerprint(numbers, inputs)

        products = [Fraction(row[1]) * Fraction(row[0]) for row in rows]
        counts, self.w_unit = over_one_denominator([row[1] for row in rows] + products)
        self.weights, of_class_1 = counts[: len(rows)], counts[len(rows) :]
        self.successes = [w - s if flipped else s for w, s in zip(self.weights, of_class_1)]
        self.total = Fraction(sum(self.weights), self.w_unit)
        ones = [1.0] * self.intercept
        cells, self.x_unit = over_one_denominator(v for r in rows for v in (r[2], *ones, *r[3:]))
        self.size = len(cells) // len(rows) - 1
        self.offset, *self.columns = (cells[j :: self.size + 1] for j in range(self.size + 1))
        self.rows = list(zip(self.offset, *self.columns))
        self.peaks = [Fraction(max(map(abs, column)), self.x_unit) for column in self.columns]
        self.slopes = range(self.intercept, self.size)

    def predictors(self, params: Sequence[Fraction], offset: int = 1) -> tuple[list[int], int]:
        """Each row's z, exactly."""
        require(len(params) == self.size, "the number of parameters is wrong")
        factors, unit = over_one_denominator([offset, *params])
        return [dot(row, factors) for row in self.rows], unit * self.x_unit


def decays(zs: Iterable[int], z_unit: int, precision: int) -> list[int]:
    """exp(-|z|)·10**precision, to within 2, and never outside [0, 10**precision]."""
    halvings = precision // 10  # exp is far faster near 0, and squaring undoes each halving.
    c, results = context(precision + halvings + 3), []
    for z in zs:
        e = c.exp(c.divide(-abs(z), z_unit << halvings))
        for _ in range(halvings):
            e = c.multiply(e, e)
        results.append(int(c.scaleb(e, precision)))
    return results


class Evaluation:
    """(1) The loss without l1, and its derivatives, with each row's term within `error`·weight."""

    def __init__(self, data: Data, params: Sequence[Fraction], precision: int):
        self.data, self.params, self.precision = data, params, precision
        self.one = one = 10**precision
        self.error = Fraction(5, one)
        self.z, self.z_unit = data.predictors(params)
        self.decays = decays(self.z, self.z_unit, precision)
        tails = [e * one // (one + e) for e in self.decays]  # σ(-|z|)
        self.curvatures = [w * (q * (one - q) // one) for q, w in zip(tails, data.weights)]
        rows = zip(self.z, tails, data.weights, data.successes)
        residuals = [w * (q if z < 0 else one - q) - s * one for z, q, w, s in rows]
        unit = data.x_unit * data.w_unit * one
        self.gradient = [Fraction(dot(column, residuals), unit) for column in data.columns]
        for j in data.slopes:
            self.gradient[j] += data.l2 * params[j]

    def hessian(self, free: Sequence[int]) -> list[list[Fraction]]:
        data, matrix = self.data, [[Fraction(0)] * len(free) for _ in free]
        unit = data.x_unit**2 * data.w_unit * self.one
        for a, j in enumerate(free):
            weighted = list(map(mul, data.columns[j], self.curvatures))
            for b, k in enumerate(free[: a + 1]):
                matrix[a][b] = matrix[b][a] = Fraction(dot(weighted, data.columns[k]), unit)
            matrix[a][a] += data.l2 if j in data.slopes else 0
        return matrix

    def loglik(self) -> Fraction:
        """A row's loss is w·log(1 + exp(-|z|)) + w·max(z, 0) - successes·z."""
        data, c = self.data, context(self.precision + 2)
        products: dict[int, decimal.Decimal] = {}  # One logarithm serves rows of equal weight.
        for w, e in zip(data.weights, self.decays):
            products[w] = c.multiply(products.get(w, 1), c.scaleb(self.one + e, -self.precision))
        logs = sum(w * Fraction(c.ln(product)) for w, product in products.items())
        hinges = dot(data.weights, [max(z, 0) for z in self.z]) - dot(data.successes, self.z)
        return -(logs + Fraction(hinges, self.z_unit)) / data.w_unit


def enclose(
    at: Evaluation, free: Sequence[int], basis: Sequence[Sequence[Fraction]]
) -> dict[str, list[Interval]]:
    """Prove that one optimum exists, near `at`. Returns intervals for it and its figures."""
    data, size = at.data, len(free)
    require(
        list(free) == [j for j in range(data.size) if j in free], "free is not a set of columns"
    )
    require([len(row) for row in basis] == [size] * size, "the basis is not square")
    spans = [sum(map(abs, row), Fraction(0)) for row in basis]
    reach = sum((data.peaks[j] * span for j, span in zip(free, spans)), Fraction(0))  # (2)

    t, t_unit = over_one_denominator(value for row in basis for value in row)
    h, h_unit = over_one_denominator(value for row in at.hessian(free) for value in row)
    axes, unit = [t[k::size] for k in range(size)], t_unit**2 * h_unit
    images = [[dot(h[a::size], axis) for a in range(size)] for axis in axes]
    misses = [
        sum(abs(dot(axis, image) - unit * (a == b)) for b, image in enumerate(images))
        for a, axis in enumerate(axes)
    ]
    skew = Fraction(max(misses, default=0), unit) + at.error * data.total * reach**2
    require(skew <= Fraction(1, 2), "the basis does not bound the curvature")  # (3)

    subgradient = list(at.gradient)
    for j in data.slopes:
        corner = max(-data.l1, min(data.l1, -subgradient[j]))
        subgradient[j] += data.l1 if at.params[j] > 0 else -data.l1 if at.params[j] else corner
    g, g_unit = over_one_denominator(subgradient[j] for j in free)
    slope = Fraction(sum(abs(dot(axis, g)) for axis in axes), t_unit * g_unit)
    radius = 4 * (slope + at.error * data.total * reach)
    drift = reach * radius
    require(drift <= Fraction(1, 2), "the centre is not near an optimum")  # (4)

    radii = {j: span * radius for j, span in zip(free, spans)}
    for j in range(data.size):  # (5)
        pull = abs(at.gradient[j]) + data.total * data.peaks[j] * (at.error + drift / 4)
        if j in data.slopes and at.params[j] == 0 and pull < data.l1:
            radii[j] = Fraction(0)
        require(j in radii, f"parameter {j} is not shown to be 0")
    margin = data.total * (at.error + drift)
    loglik = at.loglik()
    found = {
        "params": [(value - radii[j], value + radii[j]) for j, value in enumerate(at.params)],
        "loglik": [(loglik - margin, loglik + margin)],  # (6)
    }
    if not (data.l1 or data.l2):  # (7)
        rows = [t[a * size : (a + 1) * size] for a in range(size)]
        roots, unit = [math.isqrt(dot(r, r) * at.one**2) for r in rows], t_unit * at.one
        low, high = (1 - skew - drift) / unit, (1 + skew + drift) / unit
        found["stderr"] = [(root * low, (root + 1) * high) for root in roots]
    return found


def last_place(value: Fraction, bits: int) -> Fraction:
    """The spacing, at this value, of binary numbers with about this many bits."""
    exponent = int(abs(value) * 2**1080).bit_length() - 1080  # It stops below the least float.
    return Fraction(2) ** (exponent - bits)


def settle(interval: Interval, bits: int) -> Interval:
    """A wider interval that rounds to one float. It depends only on the true value, if not 0."""
    if not any(interval):
        return interval
    first, second = (round(end / last_place(end, bits)) * last_place(end, bits) for end in interval)
    require(first == second, "a value is too near halfway between two roundings to settle")
    low, high = first - last_place(first, bits), first + last_place(first, bits)
    return (low, high) if float(low) == float(high) else settle(interval, 2 * bits)


def optimum_claims(found: dict[str, list[Interval]], digits: int) -> dict[str, Any]:
    claims: dict[str, Any] = {"kind": "optimum", "digits": digits}
    for name, intervals in found.items():
        bounds = [settle(interval, max(digits, 20) * 10 // 3 + 4) for interval in intervals]
        claims[name] = [{"value": float(a) + 0.0, "low": str(a), "high": str(b)} for a, b in bounds]
    return claims


def separation_claims(data: Data, direction: Sequence[int]) -> dict[str, Any]:
    """The loss falls for ever along an unpenalised direction that hurts no row and helps one."""
    moves, _ = data.predictors([Fraction(value) for value in direction], offset=0)
    margins = [move for move, s in zip(moves, data.successes) if s > 0]
    margins += [-move for move, s, w in zip(moves, data.successes, data.weights) if s < w]
    require(min(margins) >= 0 and max(margins) > 0, "the direction does not separate the classes")
    if data.l1 or data.l2:
        require(not any(direction[j] for j in data.slopes), "the penalty stops this direction")
    return {"kind": "separated", "strict": min(margins) > 0}


def read_decimal(text: str) -> Fraction:
    require(
        bool(re.fullmatch(r"-?\d(\.\d{1,2500})?(E[-+]\d{1,4})?", text)), "a number is malformed"
    )
    return Fraction(text)


def verify(certificate: Any, problem: dict[str, Any]) -> dict[str, Any]:
    """Return the certificate's claims if they hold for this problem. Otherwise raise Rejected."""
    try:
        require(certificate["format"] == FORMAT, "this is not a purelr certificate")
        require(certificate["version"] in (1, VERSION), "its format version needs another purelr")
        claims, witness = certificate["claims"], certificate["witness"]
        data = Data(problem, "doubles" if certificate["version"] == 1 else claims["inputs"])
        require(certificate["sha256"] == data.sha256, "it was made for other data or options")
        if claims["kind"] == "separated":
            proved = separation_claims(data, [int(text, 16) for text in witness["direction"]])
        else:
            digits, precision = claims["digits"], witness["precision"]
            require(digits in range(1, MAX_DIGITS + 1), "its digits are out of range")
            require(precision in range(1, MAX_PRECISION + 1), "its precision is out of range")
            at = Evaluation(
                data, [read_decimal(text) for text in witness["centre"]], int(precision)
            )
            basis = [[read_decimal(text) for text in row] for row in witness["basis"]]
            proved = optimum_claims(enclose(at, witness["free"], basis), int(digits))
        if certificate["version"] != 1:
            proved["inputs"] = data.inputs
        require(proved == claims, "its claims are not the ones that its witness proves")
    except Rejected:
        raise
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise Rejected(f"it is malformed ({type(error).__name__}: {error})") from None
    return proved
