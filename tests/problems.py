"""What the tests share: seeded problems, ordinary and nasty, and stored answers."""

import copy
import importlib
import json
import math
import os
import random
import shutil
from pathlib import Path

import pytest

from purelr import sigmoid

ROOT = Path(__file__).resolve().parent.parent
PENGUINS = ROOT / "examples" / "penguins.csv"


def ordinary(seed=0, rows=80, columns=3):
    rng = random.Random(seed)
    slopes = [rng.gauss(0, 1 / math.sqrt(columns)) for _ in range(columns)]
    X = [[rng.gauss(0, 1) for _ in slopes] for _ in range(rows)]
    y = [int(rng.random() < sigmoid(sum(a * b for a, b in zip(x, slopes)) - 0.3)) for x in X]
    return X, y


def nasty(seed):
    """`fit`'s arguments, with a random few of the things that break solvers."""
    rng = random.Random(seed)

    def sometimes(chance=0.2):
        return rng.random() < chance

    rows, width = rng.choice([4, 8, 15, 30, 60]), rng.randint(1, 5)
    columns = []
    for _ in range(width):
        draw = rng.choice(
            [lambda: rng.gauss(0, 1)] * 2
            + [lambda: rng.randint(-2, 2), lambda: float(sometimes()), lambda: rng.gauss(0, 1) ** 5]
        )
        columns.append([draw() for _ in range(rows)])
    steepness = rng.choice([0, 0.5, 1, 1, 3, 10])
    slopes = [rng.gauss(0, steepness) for _ in columns]
    chances = [sigmoid(sum(a * b for a, b in zip(x, slopes))) for x in zip(*columns)]
    problem = {"y": [int(rng.random() < p) for p in chances]}
    if sometimes(0.15):
        problem["y"] = [sum(rng.random() < p for _ in range(5)) / 5 for p in chances]
    if width > 1 and sometimes():
        gap = rng.choice([0, 1e-2, 1e-5, 1e-8, 1e-11])
        columns[-1] = [a + gap * b for a, b in zip(columns[0], columns[-1])]
    if sometimes(0.1):
        columns[0][0] = rng.choice([-1, 1]) * 10 ** rng.uniform(2, 12)
    for j in range(width):
        shift = 10 ** rng.uniform(1, 9) if sometimes() else 0
        scale = 10 ** rng.choice([-100, -9, -3, 3, 9, 100]) if sometimes() else 1
        columns[j] = [(x + shift) * scale for x in columns[j]]
    problem["X"] = [list(row) for row in zip(*columns)]
    if sometimes(0.3):
        unit, span = 10.0 ** rng.choice([0, 0, -12, 12]), rng.choice([1, 1, 6])
        problem["weights"] = [unit * 10 ** rng.uniform(0, span) for _ in range(rows)]
        problem["weights"][-1] *= sometimes(0.5)
    if sometimes():
        centre, spread = rng.choice([0, 0, 800, 1e6]), rng.choice([1, 1, 10, 100])
        problem["offset"] = [rng.gauss(centre, spread) for _ in range(rows)]
    if sometimes():
        problem["intercept"] = False
    for penalty in ("l2", "l1"):
        if sometimes():
            problem[penalty] = 10 ** rng.uniform(-8, 2) * max(problem.get("weights", [1]))
    return problem


def nastier(seed):
    """With penalties and weights down at rounding level, and a column that is nearly a copy."""
    problem, rng = nasty(seed), random.Random(seed)
    unit = max(problem.get("weights", [1]))
    if rng.random() < 0.7:
        problem["l2"] = unit * 10 ** rng.uniform(-32, 8)
    if rng.random() < 0.3:
        problem["l1"] = unit * 10 ** rng.uniform(-14, 1)
    if rng.random() < 0.5:
        k, gap = rng.choice([1, 1, 3, -0.1]), rng.choice([0, 0, 1e-15, 1e-13, 1e-10])
        problem["X"] = [[*x, k * x[0] * (1 + gap * rng.gauss(0, 1))] for x in problem["X"]]
    if rng.random() < 0.2:
        problem["weights"] = [unit * 10 ** rng.uniform(-25, 0) for _ in problem["y"]]
    return problem


def formula_table():
    """Numbers (a, b), codes (k), categories (f, g, h), a flag, and a name that needs backticks."""
    rng = random.Random(1)
    draws = {
        "a": lambda: round(rng.uniform(0.5, 4), 2),
        "b": lambda: round(rng.gauss(0, 1), 2),
        "k": lambda: rng.choice([1, 2, 10]),
        "f": lambda: rng.choice("pqr"),
        "g": lambda: rng.choice("uv"),
        "h": lambda: rng.choice("abcdeeee"),
        "flag": lambda: rng.choice(["FALSE", "TRUE"]),
        "odd name": lambda: rng.randint(0, 9),
        "y": lambda: rng.randint(0, 1),
    }
    return {name: [draw() for _ in range(400)] for name, draw in draws.items()}


def close(expected, rel=1e-12, abs=0):
    """`pytest.approx`, without its absolute tolerance, which would hide errors in small values."""
    return pytest.approx(expected, rel=rel, abs=abs)


def flat(rows):
    return [value for row in rows for value in row]


def stored(name):
    return json.loads((ROOT / "tests" / "data" / name).read_text(encoding="utf-8"))


def arguments(case):
    """A stored case as the arguments of `fit`."""
    return {key: value for key, value in case.items() if key not in ("name", "about", "expect")}


def damaged_copies(document, count):
    """Copies of a JSON value, each with one part removed or replaced."""
    rng = random.Random(0)
    junk = [None, True, -1, 0, 2.5, 10**400, math.nan, math.inf, "", "1", "x", [], [[]], [1], {}]
    for _ in range(count):
        node = result = copy.deepcopy(document)
        while True:
            key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
            if not (isinstance(node[key], (dict, list)) and node[key] and rng.random() < 0.8):
                break
            node = node[key]
        if rng.random() < 0.25:
            del node[key]
        else:
            node[key] = rng.choice(junk)
        yield result


REQUIRED = bool(os.environ.get("PURELR_PEERS"))


def peer(name):
    """A test that needs another tool is skipped where that is absent, unless it is required."""
    return importlib.import_module(name) if REQUIRED else pytest.importorskip(name)


def program(name):
    if not shutil.which(name) and not REQUIRED:
        pytest.skip(f"{name} is not installed")
    return name
