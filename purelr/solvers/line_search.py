"""How far to go along a direction of descent."""

import math

from .._compat import EPSILON, Vector, magnitude
from ..objective import Point

NEGLIGIBLE = math.sqrt(EPSILON)  # A step of this reach changes the loss by less than rounding.


def line_search(point: Point, step: Vector, safe: float = NEGLIGIBLE) -> tuple[Point, float, float]:
    """Halve the step until it descends, or has a reach that is known to be safe.

    Returns the new point, the share of the step taken, and its reach.
    """
    span, room = magnitude(step), 16 * point.size()
    length = 1.0 if span <= room else room / span  # A nearly flat loss asks for absurd steps.
    while True:
        trial = point.moved(step, length)
        reach = point.reach(trial)
        if not reach > safe or point.descends_to(trial, reach):
            return trial, length, reach
        length /= 2
