"""The sigmoid, its inverse, and a row's loss with its first two derivatives in z.

Method: all come from e = exp(-|z|), which lies in [0, 1]. So nothing overflows, nothing is
clipped, and 1 - p is never found by subtraction. The scalar functions accept infinities,
and are within 4 units in the last place if the platform's exp and log are within 1.

A row of weight w and positive share y has w·y successes and w·(1 - y) failures.
"""

from math import exp, inf, log

from ._compat import Vector, log1p, vector
from .inputs import read_number


def sigmoid(z: float) -> float:
    """σ(z) = 1 / (1 + exp(-z))."""
    if type(z) is not float or z != z:
        z = read_number(z, "z")
    e = exp(-abs(z))
    return e / (1 + e) if z < 0 else 1 / (1 + e)


def logit(p: float) -> float:
    """log(p / (1 - p)), the inverse of the sigmoid: -inf at 0 and inf at 1."""
    p = read_number(p, "p", 0, 1)
    if p in (0, 1):
        return inf if p else -inf
    # Near 1/2 the odds would round to 1, but 2p - 1 is exact.
    return log(p / (1 - p)) if p < 0.3 else log1p((2 * p - 1) / (1 - p))


def logloss(margin: float) -> float:
    """log(1 + exp(-margin)), where margin = y·z for a label y of ±1."""
    return row_losses([read_number(margin, "margin")], [1.0], [0.0])[0]


def row_losses(zs: Vector, successes: Vector, failures: Vector) -> Vector:
    """-successes·log σ(z) - failures·log σ(-z)."""
    return vector(
        (s + f) * log1p(exp(-abs(z))) + (-s * z if z < 0 else f * z if f else 0.0)
        for z, s, f in zip(zs, successes, failures)
    )


def row_slopes(zs: Vector, successes: Vector, failures: Vector) -> Vector:
    """w·(σ(z) - y), as failures·σ(z) - successes·σ(-z) so that both tails keep their digits."""
    return vector(
        (f * (e := exp(z)) - s) / (1.0 + e) if z < 0.0 else (f - s * (e := exp(-z))) / (1.0 + e)
        for z, s, f in zip(zs, successes, failures)
    )


def row_curvatures(zs: Vector, weights: Vector) -> Vector:
    """w·σ(z)·σ(-z)."""
    return vector(w * (e := exp(-abs(z))) / ((1.0 + e) * (1.0 + e)) for z, w in zip(zs, weights))


def row_squared_errors(zs: Vector, successes: Vector, failures: Vector) -> Vector:
    """Σ (label - σ(z))² over each row's trials."""
    rows = zip(zs, successes, failures)
    return vector(s * sigmoid(-z) ** 2 + f * sigmoid(z) ** 2 for z, s, f in rows)


def exp_or_inf(z: float) -> float:
    """The odds for log-odds z."""
    try:
        return exp(z)
    except (OverflowError, ValueError):  # MicroPython raises the second.
        return inf
