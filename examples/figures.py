"""Draw the figures of docs/mathematics.md into a folder: python examples/figures.py FOLDER"""

import math
import sys
from itertools import islice
from pathlib import Path

import purelr
from purelr.display.plot import BLUE, GREY, ORANGE, Plot, grid

X = [[-3, -1], [-2, 1], [-1.5, -2], [-1, 0.5], [0, -1.5], [1, 1], [-0.5, 0], [0.5, 2]]
X += [[1, -0.5], [2, 0.5], [2.5, 2], [3, -1]]
y = [0] * 6 + [1] * 6


def sigmoid():
    plot = Plot("z", "σ(z)", (-6, 6), (-0.04, 1.04))
    plot.line((z, purelr.sigmoid(z)) for z in grid(-6, 6))
    return plot


def logloss():
    plot = Plot("margin", "loss", (-4, 4), (-0.15, 4.2))
    plot.line([(-4, 4), (0, 0), (4, 0)], GREY, "its asymptotes", width=1)
    plot.line(((margin, purelr.logloss(margin)) for margin in grid(-4, 4)), BLUE, "logloss")
    return plot


def boundary():
    model, point = purelr.fit(X, y), X[10]
    plot = Plot("x0", "x1", (-4.08, 4.08), (-3, 3))  # The same scale on both axes.
    plot.level_line(*model.params)
    plot.dots(X[:6], ORANGE, "class 0")
    plot.dots(X[6:], BLUE, "class 1")
    (distance,) = model.distance([point])
    foot = [x - distance * b / purelr.norm(model.coef) for x, b in zip(point, model.coef)]
    plot.line([point, foot], GREY, f"distance {distance:.2f}")
    return plot


def solvers():
    best = purelr.fit(X, y).params
    plot = Plot("iteration", "correct digits", (0, 40), (-0.5, 16.5))
    for label, colour, steps in [
        ("Newton", BLUE, islice(purelr.newton(X, y), 10)),
        ("gradient descent", ORANGE, islice(purelr.gradient_descent(X, y, 0.3), 41)),
    ]:
        errors = [max(math.dist(step.params, best), 1e-16) for step in steps]
        plot.line(enumerate(-math.log10(error) for error in errors), colour, label)
    return plot


for draw in (sigmoid, logloss, boundary, solvers):
    Path(sys.argv[1], f"{draw.__name__}.svg").write_text(draw().svg() + "\n", encoding="utf-8")
