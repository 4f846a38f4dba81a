"""Hold `fit` and its bound against the oracle on seeded hard problems, and print a Markdown table.

python benchmarks/accuracy.py [COUNT]
"""

import statistics
import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

from problems import nastier, nasty  # noqa: E402

from purelr import ConvergenceError, PurelrError, fit, oracle  # noqa: E402


def row(make, count):
    counts, correct, guaranteed = Counter(), [], []
    for seed in range(count):
        problem, outcome = make(seed), "answered"
        try:
            model = fit(**problem)
        except PurelrError as error:
            outcome = "refused" if isinstance(error, ConvergenceError) else "verdict"
        counts[outcome] += 1
        if outcome != "answered":
            continue
        try:
            report = oracle.check(model.params, **problem)
        except PurelrError:
            counts["unproved"] += 1
            continue
        for value, bound, (low, high) in zip(model.params, model.error_bound, report.proof.bounds):
            counts["broken"] += not low - Fraction(bound) <= value <= high + Fraction(bound)
        correct.append(report.digits)
        guaranteed.append(model.guaranteed_digits)
    figures = [counts[key] for key in ("verdict", "refused", "answered", "unproved", "broken")]
    digits = [f"{statistics.median(d):.3g}; {min(d):.3g}" for d in (correct, guaranteed)]
    return [f"`{make.__name__}`", *map(str, figures), *digits]


header = ["Problems", "Separated or dependent", "Refused", "Answered", "Of those, unproved"]
header += ["Broken bounds", "Correct digits: median; least", "Guaranteed"]
print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
for make in (nasty, nastier):
    print("| " + " | ".join(row(make, int(sys.argv[1]) if sys.argv[1:] else 3000)) + " |")
