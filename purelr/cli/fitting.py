"""The `fit` command."""

import argparse
import sys

from ..errors import InputError, PurelrError
from ..fitting import fit
from ..model.summary import Summary, aligned
from ..runtime.hints import Any
from ..solvers.running import Step
from .design import read_design
from .output import as_json, note, progress, require_writable, show, write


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
    with progress("reading") as status:

        def on_step(step: Step) -> None:
            losses.append(step.loss)
            status[0] = f"fitting: step {step.iteration}, loss {step.loss:.10g}"

        data, problem = read_design(args)
        options = {
            name: getattr(args, name) for name in ("firth", "solver", "max_iter", "learning_rate")
        }
        status[0] = "fitting"
        try:
            model = fit(
                **problem,
                **options,
                on_step=on_step if args.report or sys.stderr.isatty() else None,
            )
        except PurelrError:
            if data.dropped:  # Dropping rows can be what left the columns dependent or separated.
                note(data.account())
            raise
        status[0] = "standard errors, intervals and tests"
        summary = Summary(model, args.level, args.intervals, args.robust)
        tests = [vars(test) for test in model.tests()] if args.tests else []

    model.metadata = {role: column.name for role, column in data.roles.items()}
    model.metadata.update(
        {name: getattr(args, name) for name in ("missing", "not_missing", "ignore_case")}
    )
    if args.save:
        write(args.save, as_json(model.to_dict()))
    if args.report:
        from .report import report

        notes = [*summary.above, *summary.below, data.account()]
        write(args.report, report(model, problem, summary.table, tests, losses, notes))
    if args.json:
        result: dict[str, Any] = {"positive": str(model.classes[1]), **data.counts()}
        for name in ("loglik", "deviance", "null_deviance", "aic", "bic"):
            try:
                result[name] = getattr(model, name)
            except PurelrError:
                result[name] = None
        if summary.withheld:
            result["withheld"] = summary.withheld
        result["guaranteed_digits"] = model.guaranteed_digits
        result["error_bound"] = model.error_bound
        result["terms"] = summary.table
        print(as_json({**result, "tests": tests} if args.tests else result), end="")
    else:
        show(f"{summary.text()}\n{data.account()}")
        if tests:
            rows = [
                ["Likelihood-ratio tests", "df", "statistic", "p"],
                *(test.values() for test in tests),
            ]
            show("\n" + aligned(rows))
    return 0
