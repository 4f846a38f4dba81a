"""Seeded tables of several shapes."""

import math
import random


def sample(rows, columns, kind="normal", seed=0):
    rng = random.Random(seed)
    slopes = [rng.gauss(0, 1.5 / math.sqrt(columns)) for _ in range(columns)]
    X, y = [], []
    for _ in range(rows):
        if kind == "dummies":  # Categories of six levels each.
            levels = [rng.randrange(6) for _ in range(columns // 5)]
            row = [float(level == k) for level in levels for k in range(5)]
        else:
            shared = rng.gauss(0, 0.5)
            row = [rng.gauss(shared, 1) for _ in slopes]
        z = sum(a * b for a, b in zip(row, slopes)) - (5.5 if kind == "rare" else 0.5)
        y.append(int(rng.random() * (1 + math.exp(-z)) < 1))
        X.append([(x + 50) * 10.0 ** (j - 3) for j, x in enumerate(row)] if kind == "raw" else row)
    return X, y


SHAPES = {
    "small 100x3": (100, 3),
    "1000x10": (1000, 10),
    "2000x10": (2000, 10),
    "tall 20000x20": (20000, 20),
    "wide 5000x60": (5000, 60),
    "dummies 5000x30": (5000, 30, "dummies"),
    "rare events 10000x10": (10000, 10, "rare"),
    "badly scaled 5000x10": (5000, 10, "raw"),
}
