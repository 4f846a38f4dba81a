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

# Tables as people have them: rows, columns of numbers, each category's levels, and their skew.
REAL_SHAPES = {
    "survey 700": (700, 5, [2, 3], 0.5),
    "credit 1000": (1000, 7, [4, 5, 10, 5, 5, 4, 3, 4, 3, 3, 4, 2, 2], 0.7),
    "cohort 4200": (4200, 15, [], 0),
    "churn 7000": (7000, 4, [2, 2, 2, 2, 3, 3, 2, 2, 2, 2, 2, 3, 3, 2, 4], 0.5),
    "census 30000": (30_000, 5, [6, 15, 7, 14, 6, 5, 2, 39], 1.3),
    "register 200000": (200_000, 0, [2, 5, 4, 6, 3], 0.5),
}


def table(rows, numbers, categories, skew, seed=0):
    """A dict of columns, with the target `y`. Level k is as common as 1/k to the power `skew`."""
    rng = random.Random(seed)
    columns, z = {}, [-0.5] * rows
    spread = 1.5 / math.sqrt(numbers + len(categories))
    for j in range(numbers):
        slope, scores = rng.gauss(0, spread), [rng.gauss(0, 1) for _ in z]
        unit, decimals = [(12, 0), (2.5, 2), (900, 0), (0.4, 1)][j % 4]
        columns[f"x{j}"] = [round((x + 4) * unit, decimals or None) for x in scores]
        z = [total + slope * x for total, x in zip(z, scores)]
    for j, count in enumerate(categories):
        names = [f"level {k:02}" for k in rng.sample(range(count), count)]
        effects = {name: rng.gauss(0, spread) for name in names}
        columns[f"c{j}"] = rng.choices(names, [(k + 1) ** -skew for k in range(count)], k=rows)
        z = [total + effects[name] for total, name in zip(z, columns[f"c{j}"])]
    columns["y"] = ["yes" if rng.random() * (1 + math.exp(-total)) < 1 else "no" for total in z]
    return columns


def write_csv(path, columns):
    lines = [columns, *zip(*columns.values())]
    path.write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
    return path
