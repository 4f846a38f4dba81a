"""The sigmoid, the logloss, and a row's loss with its first two derivatives in z.

Method: exp is only ever taken of a negative number, so nothing overflows or is clipped. And
1 - σ(z) is found as σ(-z), so both tails keep their digits. The first three functions are within
4 units in the last place, if the platform's exp and log are within 1.

A row of weight w and label y counts as w·y successes and w·(1 - y) failures.
"""

from math import exp, log

from ..runtime.floats import INFINITY, SMALLEST
from ..runtime.hints import Vector
from ..runtime.portable import as_vector, log1p, mul

SATURATED = -log(SMALLEST)  # Beyond this |z|, σ(-|z|) underflows, and a row has no curvature.


def sigmoid(z: float) -> float:
    """σ(z) = 1 / (1 + e^-z), which is also e^z / (1 + e^z)."""
    if z < 0.0:
        e = exp(z)
        return e / (1.0 + e)
    return 1.0 / (1.0 + exp(-z))


def logit(p: float) -> float:
    """log(p / (1 - p)), the inverse of the sigmoid."""
    if p in (0, 1):
        return INFINITY if p == 1 else -INFINITY
    if p < 0.3:
        return log(p / (1 - p))
    return log1p((2 * p - 1) / (1 - p))  # Near ½ the odds would round to 1, but 2p - 1 is exact.


def logloss(margin: float) -> float:
    """-log σ(margin) = log(1 + e^-margin). The margin is z for a success, and -z for a failure."""
    if margin < 0.0:
        return log1p(exp(margin)) - margin
    return log1p(exp(-margin))


def odds(z: float) -> float:
    """e^z, which is infinite where it overflows."""
    try:
        return exp(z)
    except (OverflowError, ValueError):  # MicroPython raises the second.
        return INFINITY


class Outcomes:
    """Some rows' weights w and labels y. A label between 0 and 1 is a proportion of w trials.

    `not_y` is 1 - y. Both are kept because that subtraction can round; the smaller is exact.
    """

    def __init__(self, weights: Vector, y: Vector, not_y: Vector):
        self.weights, self.y, self.not_y = weights, y, not_y
        self.successes = as_vector(map(mul, weights, y))
        self.failures = as_vector(map(mul, weights, not_y))

    def losses(self, zs: Vector) -> list[float]:
        """-w·y·log σ(z) - w·(1 - y)·log(1 - σ(z)), for each row."""
        return [
            (s * logloss(z) if s else 0.0) + (f * logloss(-z) if f else 0.0)
            for z, s, f in zip(zs, self.successes, self.failures)
        ]

    def residuals(self, zs: Vector) -> list[float]:
        """w·(σ(z) - y), the loss's derivative. For z ≥ 0 it is found as w·((1 - y) - σ(-z))."""
        return [
            w * sigmoid(z) - s if z < 0.0 else f - w * sigmoid(-z)
            for z, w, s, f in zip(zs, self.weights, self.successes, self.failures)
        ]

    def curvatures(self, zs: Vector) -> list[float]:
        """w·σ(z)·(1 - σ(z)), the second derivative, which is the same at z and -z."""
        return [w * (p := sigmoid(-abs(z))) * (1.0 - p) for z, w in zip(zs, self.weights)]
