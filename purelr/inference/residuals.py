"""How far each row is from its fitted probability p, in three usual measures."""

import math

from ..maths.logistic import Outcomes, odds
from ..maths.vector import plus, scaled
from ..runtime.hints import Vector
from ..runtime.portable import log1p
from .null import saturated_logliks


def response_residuals(outcomes: Outcomes, zs: Vector) -> list[float]:
    """y - p."""
    return scaled(Outcomes([1.0] * len(zs), outcomes.y, outcomes.not_y).residuals(zs), -1.0)


def pearson_residuals(outcomes: Outcomes, zs: Vector) -> list[float]:
    """√w·(y - p) / √(p·(1 - p)), which is √w·(y·e^(-z/2) - (1 - y)·e^(z/2))."""
    return [
        math.sqrt(w) * ((y * odds(-z / 2) if y else 0.0) - (not_y * odds(z / 2) if not_y else 0.0))
        for z, y, not_y, w in zip(zs, outcomes.y, outcomes.not_y, outcomes.weights)
    ]


def deviance_residuals(outcomes: Outcomes, zs: Vector) -> list[float]:
    """±√(2·gap), where gap is the row's loss beyond that of a perfect fit."""
    gaps = plus(outcomes.losses(zs), saturated_logliks(outcomes))
    responses = response_residuals(outcomes, zs)
    for i, (y, not_y, r) in enumerate(zip(outcomes.y, outcomes.not_y, responses)):
        if 2 * abs(r) < min(y, not_y):  # A close fit to a proportion, where that sum cancels.
            gaps[i] = -outcomes.weights[i] * (y * log1p(-r / y) + not_y * log1p(r / not_y))
    return [math.copysign(math.sqrt(max(0.0, 2 * gap)), r) for gap, r in zip(gaps, responses)]


RESIDUALS = {
    "deviance": deviance_residuals,
    "pearson": pearson_residuals,
    "response": response_residuals,
}
