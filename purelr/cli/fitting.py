"""The `fit` command."""

import argparse

from ..errors import InputError, PurelrError
from ..method import Method
from ..model.fitted import FittedModel
from ..model.summary import Summary, aligned
from ..runtime.hints import Any
from ..solvers.running import Step
from ..solvers.start import null_params
from ..table_fitting import fit_reading
from ..tables.reading import Reading
from .output import as_json, counts_as_json, note, progress, require_writable, show, write
from .problem import read_problem


def run_fit(args: argparse.Namespace) -> int:
    require_writable([args.save, args.report], [args.file])
    if (args.l1 or args.l2) and (args.robust or args.tests or args.intervals != "wald"):
        raise InputError(
            "--robust, --tests and --intervals do not combine with a penalty, "
            "which biases the estimates"
        )
    if args.firth and args.robust:
        raise InputError("--robust does not combine with --firth: HC0 is for maximum likelihood")
    losses: list[float] = []

    def on_step(step: Step) -> None:
        losses.append(step.loss)

    with progress("reading") as status:
        reading, training = read_problem(args, may_stream=True)
        # The report draws the solver's whole path, so that must not start near its end.
        start = null_params(training.problem) if args.report and args.solver == "newton" else None
        settings = args.solver, args.firth, start, args.max_iter, args.learning_rate
        method = Method(training.problem, *settings, on_step if args.report else None)
        status[0] = f"fitting {reading.rows.counts.used:,} rows"
        try:
            model = fit_reading(reading, training, method)
        except PurelrError:
            if reading.rows.counts.dropped:  # That can be what left the data separated.
                note(reading.rows.counts.account())
            raise
        status[0] = "standard errors and intervals"
        summary = Summary(model, args.level, args.intervals, args.robust)
        status[0] = "tests"
        tests = [vars(test) for test in model.tests()] if args.tests else []

    model.metadata.update(_how_the_file_was_read(reading, args))
    if args.save:
        write(args.save, as_json(model.to_dict()))
    if args.report:
        from .report import report

        write(args.report, report(model, training, summary, tests, losses))
    if args.json:
        result = _as_plain_values(model, summary, reading)
        print(as_json({**result, "tests": tests} if args.tests else result), end="")
    else:
        show(summary.text())
        if tests:
            header = ["Likelihood-ratio tests", "df", "statistic", "p"]
            show("\n" + aligned([header, *(test.values() for test in tests)]))
    return 0


def _how_the_file_was_read(reading: Reading, args: argparse.Namespace) -> dict[str, Any]:
    """For `predict` and `evaluate` to do the same."""
    facts = {
        "delimiter": reading.request.table.delimiter,
        "encoding": args.encoding,
        "header": args.header,
    }
    facts["decimal"] = reading.notation.decimal if reading.knows_decimal else None
    return {name: value for name, value in facts.items() if value is not None}


def _as_plain_values(model: FittedModel, summary: Summary, reading: Reading) -> dict[str, Any]:
    result = {"positive": str(model.classes[1]), **counts_as_json(reading.rows.counts)}
    for name in ("loglik", "deviance", "null_deviance", "aic", "bic"):
        try:
            result[name] = getattr(model, name)
        except PurelrError:
            result[name] = None
    if summary.withheld:
        result["withheld"] = summary.withheld
    for name in ("guaranteed_digits", "error_bound", "baselines", "dropped_dependent"):
        result[name] = getattr(model, name)
    return {**result, "terms": summary.table}
