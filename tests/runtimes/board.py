"""A board's job, for a small heap: learn from a log that is larger than that heap.

    RUNTIME tests/runtimes/board.py FOLDER LOG [ANSWER]

FOLDER holds a copy of purelr called lr. Without ANSWER, it writes the LOG and prints the answer.
"""

import sys

sys.path.insert(0, sys.argv[1])
lr = __import__("lr")


def write_log():
    """These numbers are exact in 32 bits."""
    state = 1
    with open(sys.argv[2], "w") as file:
        for _ in range(10000):
            row = []
            for _ in range(5):
                state = state * 75 % 65537
                row.append((state - 32768) // 16)
            label = row[0] + row[1] // 2 - row[2] // 4 > 2 * row[4]
            print(row[0] + 3000, row[1], row[2], row[3], int(label), file=file)


def rows():
    with open(sys.argv[2]) as file:
        for line in file:
            *x, y = map(int, line.split())
            yield x, y


if len(sys.argv) == 3:
    write_log()
model = lr.fit_stream(rows)
figures = model.params + model.predict_proba([[3500, 100, -200, 7]])
if len(sys.argv) == 3:
    print(*figures)
else:
    bounds, truth = model.error_bound + [0.001], list(map(float, sys.argv[3].split()))
    assert len(truth) == len(figures) == 6
    for got, bound, true in zip(figures, bounds, truth):
        if not abs(got - true) <= bound:
            raise ValueError((got, true, bound))
    print("ok, with", model.guaranteed_digits, "guaranteed digits")
