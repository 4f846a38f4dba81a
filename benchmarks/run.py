"""Time every public operation, and print Markdown tables. It needs Linux.

    python benchmarks/run.py [SECTION ...] [--python OTHER ...]

Each OTHER interpreter runs the sections too. A rival that is not installed is left out.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import rivals
from inputs import REAL_SHAPES, SHAPES, sample, table, write_csv

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

import purelr  # noqa: E402
from purelr import fit, fit_stream, fit_table, oracle  # noqa: E402
from purelr.export import export  # noqa: E402

PURELR = [sys.executable, "-m", "purelr"]
PENGUINS = ROOT / "examples" / "penguins.csv"


def timed(call):
    """The least time of at least two runs, or of as many as take 1.5 s; and the result."""
    times = []
    while len(times) < 2 or (sum(times) < 1.5 and len(times) < 50):
        start, result = time.perf_counter(), None
        with suppress(purelr.SeparationError, purelr.CollinearityError):
            result = call()
        times.append(time.perf_counter() - start)
    return min(times), result


def process(*command, repeats=4):
    """The least time and the peak memory of a whole process."""
    # A child's peak counts its parent's memory at the fork, so a small parent starts it.
    starter = (
        "import os, subprocess as s, sys, time; start = time.perf_counter()\n"
        "child = s.Popen(sys.argv[1:], stdout=s.DEVNULL, stderr=s.DEVNULL)\n"
        "_, status, usage = os.wait4(child.pid, 0)\n"
        "print([time.perf_counter() - start, usage.ru_maxrss / 1024, status])"
    )
    argv = [sys.executable, "-S", "-c", starter, *map(str, command)]
    runs = [json.loads(subprocess.check_output(argv, cwd=ROOT)) for _ in range(repeats)]
    if any(status for _, _, status in runs):
        raise ImportError(command)
    return min(runs)[:2]


def ms(seconds):
    return f"{seconds * 1000:,.{max(0, 1 - math.floor(math.log10(seconds * 1000)))}f} ms"


def fits():
    """Time, then purelr's speed as a multiple, then correct digits."""
    yield "input", "purelr", "textbook loops", "statsmodels", "scikit-learn", "R"
    for name, shape in SHAPES.items():
        X, y = sample(*shape)
        truth = oracle.certify(X, y).params

        def digits(params, truth=truth):
            error = max(1e-16, *(abs(a / b - 1) for a, b in zip(params, truth)))
            return max(0, round(-math.log10(error)))

        ours, model = timed(partial(fit, X, y))
        row = [name, f"{ms(ours)}; {digits(model.params)}"]
        for rival in (rivals.textbook, rivals.statsmodels, rivals.scikit_learn, rivals.r):
            try:
                seconds, *params = rival(X, y) if rival is rivals.r else timed(partial(rival, X, y))
                row.append(
                    f"{seconds / ours:.2g}x; {digits(params if rival is rivals.r else params[0])}"
                )
            except (ImportError, ValueError):
                row.append("")
        yield row


def operations():
    """At 2000x20."""
    X, y = sample(2000, 20)
    base, model = timed(lambda: fit(X, y))
    proof, top, wide = oracle.certify(X, y), purelr.l1_max(X, y), sample(100, 1000)
    unscaled = [[x * 10.0 ** (j % 7 - 2) + j for j, x in enumerate(row)] for row in wide[0]]
    judge, scorer, record = oracle.Judge(X, y), {}, dict(zip(model.names[1:], X[0]))
    exec(export(model, "python"), scorer)
    options = {
        "l2": {"l2": 1},
        "l1, at a tenth of l1_max": {"l1": top / 10},
        "l1, at a thousandth": {"l1": top / 1000},
        "elastic net": {"l1": top / 10, "l2": 1},
        "gradient descent": {"solver": "gd"},
        "Firth": {"firth": True},
    }
    calls = {
        **{f"fit, {name}": partial(fit, X, y, **given) for name, given in options.items()},
        "fit, l1 at 100x1000": partial(fit, *wide, l1=purelr.l1_max(*wide) / 10),
        "fit, l2 at 100x1000, unscaled": partial(fit, unscaled, wide[1], l2=1),
        "fit_stream": lambda: fit_stream(lambda: zip(X, y)),
        "fit and standard errors": lambda: fit(X, y).stderr,
        "fit and summary": lambda: fit(X, y).summary(),
        "fit, l1, standardised": partial(fit, X, y, l1=5, standardize=True),
        "fit, l1 by cross-validation": partial(fit, X, y, l1="cv"),
        "fit, l2 by cross-validation": partial(fit, X, y, l2="cv"),
        "fit and robust errors": lambda: fit(X, y).robust_stderr,
        "fit and sampling errors": lambda: fit(X, y, weights=2, weight_kind="sampling").stderr,
        "fit and errors in 100 clusters": lambda: fit(X, y, clusters=[*range(100)] * 20).stderr,
        "fit and profile intervals, all 21": lambda: fit(X, y).intervals(method="profile"),
        "likelihood-ratio tests, all 20": model.tests,
        "marginal effects, all 20": model.marginal_effects,
        "a contrast": lambda: model.contrast(*X[:2]),
        "a table of odds ratios": lambda: model.summary(odds_ratios=True),
        "Cook's distance": model.cooks_distance,
        "evaluate and Hosmer-Lemeshow": lambda: model.evaluate(X, y).hosmer_lemeshow(),
        "every chart": model.plot,
        "export to C": lambda: export(model, "c"),
        "the Python scorer, one row": lambda: scorer["predict_proba"](record),
        "residuals and leverage": lambda: (model.residuals(), model.leverage()),
        "predict, all rows": lambda: model.predict_proba(X),
        "predict, one row": lambda: model.predict_proba(X[:1]),
        "predict_interval": lambda: model.predict_interval(X),
        "evaluate and AUC": lambda: model.evaluate(X, y).auc(),
        "save and load": lambda: purelr.Model.from_dict(json.loads(json.dumps(model.to_dict()))),
        "loss, gradient and Hessian": lambda: [
            f(model.params, X, y) for f in (purelr.loss, purelr.gradient, purelr.hessian)
        ],
        "the same, correctly rounded": lambda: [
            f(model.params, X, y) for f in (oracle.loss, oracle.gradient, oracle.hessian)
        ],
        "certify": lambda: oracle.certify(X, y),
        "verify": lambda: oracle.verify(proof.certificate, X, y),
        "check": lambda: oracle.check(model.params, X, y),
        "one more answer, by a Judge": lambda: judge.check(model.params),
        "check, with a diagnosis": lambda: oracle.check([2 * b for b in model.params], X, y),
    }
    yield "operation", "time", "plain fits"
    for name, call in calls.items():
        seconds = timed(call)[0]
        yield name, ms(seconds), f"{seconds / base:.2g}"


def verdicts():
    """At 20000x20."""
    X, y = sample(20000, 20)
    base, apart = timed(lambda: fit(X, y))[0], [int(sum(x) > sum(X[0])) for x in X]
    problems = {
        "complete separation": (X, apart),
        "quasi: one tie": ([*X, X[0]], [*apart, 1]),
        "quasi: a rare level": ([[*x[1:], i % 100 == 0 and not y[i]] for i, x in enumerate(X)], y),
        "dependent columns": ([[*x[1:], x[1] + x[2]] for x in X], y),
        "nearly dependent columns, which fit": ([[*x[1:], x[1] + x[0] / 1e4] for x in X], y),
    }
    yield "data", "time", "plain fits"
    for name, problem in problems.items():
        seconds = timed(partial(fit, *problem))[0]
        yield name, ms(seconds), f"{seconds / base:.2g}"


def tables():
    """From a dict of columns: a fit's time, and then the others as multiples of it."""
    yield (
        "table",
        "fit_table",
        "summary",
        "tests",
        "effects",
        "l1 by cv",
        "predict",
        "evaluate",
        "Firth",
        "separated",
        "the same, by Firth",
        "dependent",
    )
    for name, shape in REAL_SHAPES.items():
        columns = table(*shape)
        base, model = timed(partial(fit_table, columns, "y"))
        last = columns[list(columns)[-2]]
        apart = {**columns, "y": ["no" if c == last[0] else y for c, y in zip(last, columns["y"])]}
        calls = [
            lambda columns=columns: fit_table(columns, "y").summary(),
            model.tests,
            model.marginal_effects,
            partial(fit_table, columns, "y", l1="cv"),
            partial(model.predict_proba, columns),
            partial(model.evaluate, columns, "y"),
            partial(fit_table, columns, "y", firth=True),
            partial(fit_table, apart, "y") if shape[2] else None,
            partial(fit_table, apart, "y", firth=True) if shape[2] else None,
            partial(fit_table, {**columns, "copy": last}, "y"),
        ]
        yield name, ms(base), *(f"{timed(call)[0] / base:.2g}" if call else "" for call in calls)


def firth_profiles():
    """Whole processes, on the credit table: Firth's fit with every p and profile limit."""
    yield "program", "time"
    with tempfile.TemporaryDirectory() as folder:
        path = write_csv(Path(folder, "table.csv"), table(*REAL_SHAPES["credit 1000"]))
        ours = [*PURELR, "fit", path, "--target", "y", "--firth", "--intervals", "profile"]
        theirs = ["Rscript", "-e", rivals.LOGISTF.format(path=path)]
        for name, command in {"purelr": ours, "logistf": theirs}.items():
            with suppress(ImportError, subprocess.CalledProcessError):
                yield name, ms(process(*command, repeats=1)[0])


def large_files():
    """The fit command on four columns of numbers, with 256 MB of address space."""
    yield "rows", "time", "memory"
    with tempfile.TemporaryDirectory() as folder:
        for rows in (1_000_000, 5_000_000):
            path = write_csv(Path(folder, "table.csv"), table(rows, 4, [], 0))
            limited = ["sh", "-c", 'ulimit -v 262144; exec "$@"', "sh", *PURELR]
            seconds, memory = process(*limited, "fit", path, "--target", "y", repeats=1)
            yield f"{rows:,}", ms(seconds), f"{memory:.0f} MB"


def slow_rivals():
    """Pure-Python packages."""
    yield "rival", "its time", "purelr's time", "ratio"
    with suppress(ImportError):
        X, y = sample(2000, 10)
        ours, model = timed(lambda: fit(X, y))

        def error(rate, epochs):
            return math.dist(rivals.mak_mini_ml(X, y, rate, epochs), model.params)

        rate = min((1, 1.5, 2, 2.5, 3, 4, 5, 6), key=lambda rate: error(rate, 40))
        epochs = next(n for n in range(20, 2000, 20) if error(rate, n) < 1e-12)
        theirs = timed(partial(rivals.mak_mini_ml, X, y, rate, epochs))[0]
        yield (
            f"mak-mini-ml at 2000x10, rate {rate}, to 1e-12",
            ms(theirs),
            ms(ours),
            f"{theirs / ours:.2g}x",
        )
    with suppress(ImportError):
        X, y = sample(1000, 10)
        theirs = timed(partial(rivals.mpmath_newton, X, y, fit(X, y).params))[0]
        ours = timed(lambda: oracle.certify(X, y))[0]
        yield (
            "mpmath Newton against certify at 1000x10",
            ms(theirs),
            ms(ours),
            f"{theirs / ours:.2g}x",
        )


def scaling():
    """Ten columns. Memory is the traced peak beyond the input."""
    yield "rows", "fit, µs a row", "bytes a cell", "certify, µs a row"
    for rows in (1000, 10_000, 100_000, 1_000_000):
        X, y = sample(rows, 10, "raw")
        row = [f"{rows:,}", f"{timed(partial(fit, X, y))[0] / rows * 1e6:.1f}", "", ""]
        with suppress(ImportError):
            import tracemalloc

            tracemalloc.start()
            fit(X, y)
            row[2] = f"{tracemalloc.get_traced_memory()[1] / rows / 10:.0f}"
            tracemalloc.stop()
        if rows <= 100_000:
            row[3] = f"{timed(partial(oracle.certify, X, y))[0] / rows * 1e6:.0f}"
        yield row


def processes():
    """Whole processes, from a CSV file to a table of coefficients: time, then peak memory."""
    yield "table", "purelr", *rivals.SCRIPTS
    leads = []
    with tempfile.TemporaryDirectory() as folder:
        for name, shape in {**REAL_SHAPES, "numbers 100000x10": (100_000, 10, [], 0)}.items():
            path = write_csv(Path(folder, "table.csv"), table(*shape, seed=1))
            ours, memory = process(*PURELR, "fit", path, "--target", "y")
            row, ratios = [name, f"{ms(ours)}; {memory:.0f} MB"], []
            for tool, script in rivals.SCRIPTS.items():
                runner = ["Rscript", "-e"] if tool == "R" else [sys.executable, "-c"]
                try:
                    seconds, memory = process(*runner, script.format(path=path, target="y"))
                    row.append(f"{seconds / ours:.2g}x; {memory:.0f} MB")
                    ratios.append(seconds / ours)
                except (ImportError, subprocess.CalledProcessError):
                    row.append("")
            leads += [min(ratios, default=math.nan)] * (name in REAL_SHAPES)
            yield row
    mean = math.prod(leads) ** (1 / len(leads))
    yield "the six real shapes, against the fastest on each", f"{mean:.2f}x", "", "", ""


def commands():
    """Whole processes, on the penguins unless a table is named."""
    yield "command", "time", "memory"
    with tempfile.TemporaryDirectory() as folder:
        model, proof, page, copy, big = (Path(folder, name) for name in "abcde")
        penguins = [PENGUINS, "--target", "sex"]
        write_csv(big, table(*REAL_SHAPES["census 30000"]))
        for name, words in {
            "fit --save": ["fit", *penguins, "--save", model],
            "fit --report": ["fit", *penguins, "--report", page],
            "predict": ["predict", model, PENGUINS],
            "evaluate": ["evaluate", model, PENGUINS],
            "certify": ["certify", *penguins, "--save", proof],
            "verify": ["verify", proof, *penguins],
            "check": ["check", *penguins, "--params", model],
            "conform --export": ["conform", "--export", page],
            "export": ["export", model, "--to", "sql"],
            "vectors, all of binary16": ["vectors", "sigmoid", "--format", "binary16"],
            "vendor --only fit": ["vendor", copy, "--only", "fit"],
            "vendor": ["vendor", copy],
            "selftest": ["selftest"],
            "fit --save, census": ["fit", big, "--target", "y", "--save", model],
            "predict, census": ["predict", model, big],
            "evaluate, census": ["evaluate", model, big],
        }.items():
            seconds, memory = process(*PURELR, *words)
            yield name, ms(seconds), f"{memory:.0f} MB"
    code = "from time import perf_counter as now; t = now(); import purelr; print(now() - t)"
    times = [
        float(subprocess.check_output([sys.executable, "-c", code], cwd=ROOT)) for _ in range(9)
    ]
    yield "`import purelr` alone", ms(min(times)), ""


def main():
    known = {
        f.__name__: f
        for f in (
            processes,
            fits,
            operations,
            tables,
            verdicts,
            firth_profiles,
            slow_rivals,
            scaling,
            large_files,
            commands,
        )
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", default=list(known), help=", ".join(known))
    parser.add_argument("--python", action="append", default=[])
    args = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print(f"## {sys.implementation.name} {sys.version.split()[0]}")
    for name in args.sections:
        print(f"\n### {name}\n\n{known[name].__doc__}\n")
        for number, row in enumerate(known[name]()):
            print(
                "| " + " | ".join(row) + " |" + ("\n" + "|---" * len(row) + "|") * (number == 0),
                flush=True,
            )
    for other in args.python:
        subprocess.run([other, __file__, *args.sections], check=True)


if __name__ == "__main__":
    main()
