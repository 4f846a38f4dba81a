"""The `fit` command."""

import argparse
import math

from ..errors import InputError, PurelrError
from ..extras import Extras
from ..inference.effects import undetermined
from ..method import Method
from ..model.fitted import FittedModel
from ..model.layout import aligned, csv, markdown
from ..model.saved_inference import saved_curve
from ..model.summary import Summary
from ..runtime.hints import Any
from ..solvers.running import Step
from ..solvers.start import null_params
from ..table_fitting import fit_reading
from ..tables.reading import Reading
from .output import as_json, counts_as_json, note, progress, require_writable, show, write
from .problem import read_problem

TESTS, EFFECTS = "Likelihood-ratio tests", "Average effects on the probability, by Wald"


def run_fit(args: argparse.Namespace) -> int:
    require_writable([args.save, args.report, args.influence], [args.file])
    _require_compatible(args)
    has_weights = bool(args.weights or args.trials)
    choices = args.standardize, args.folds, args.seed, args.weight_kind
    extras = Extras(args.l2, args.l1, *choices, has_weights=has_weights)
    losses: list[float] = []

    def on_step(step: Step) -> None:
        losses.append(step.loss)

    with progress("reading") as status:
        reading, training = read_problem(args, may_stream=not extras.chosen)
        # The report draws the solver's whole path, so that must not start near its end.
        start = null_params(training.problem) if args.report and args.solver == "newton" else None
        settings = args.solver, args.firth, start, args.max_iter, args.learning_rate
        method = Method(training.problem, *settings, on_step if args.report else None)
        doing = "cross-validating" if extras.chosen else "fitting"
        status[0] = f"{doing} {reading.rows.counts.used:,} rows"
        try:
            model = fit_reading(reading, training, method, extras)
        except PurelrError:
            if reading.rows.counts.dropped:  # That can be what left the data separated.
                note(reading.rows.counts.account())
            raise
        model.inference = model.inference.changed(args.level, args.intervals, args.robust)
        is_profile = model.inference.method == "profile"
        status[0] = "profile limits; --intervals wald is faster" if is_profile else "intervals"
        summary = Summary(model, model.inference, args.odds_ratios)
        status[0] = "tests and effects"
        tests = [vars(test) for test in model.tests()] if args.tests else []
        effects: list[Any] = model.marginal_effects() if args.effects else []
        if args.effects and (left_out := ", ".join(undetermined(model.design))):
            note(f"no effect is shown for {left_out}: dependent columns leave it undetermined")
        status[0] = "writing"
        model.metadata.update(_how_the_file_was_read(reading, args))
        _write_files(args, model, reading, summary, {TESTS: tests, EFFECTS: effects}, losses)

    if args.json:
        result = _as_plain_values(model, summary, reading)
        more = {"tests": tests} if args.tests else {}
        print(as_json({**result, **more, **({"effects": effects} if args.effects else {})}), end="")
        return 0
    show(summary.text(args.format))
    for heading, rows in ((TESTS, tests), (EFFECTS, effects)):
        if rows:
            keys = [key for key in rows[0] if any(row[key] is not None for row in rows)]
            cells = [[heading, *keys[1:]], *([row[key] for key in keys] for row in rows)]
            show("\n" + (markdown if args.format == "markdown" else aligned)(cells))
    return 0


def _require_compatible(args: argparse.Namespace) -> None:
    """Before any work."""
    needs_errors = args.robust or args.tests or args.influence or args.intervals == "profile"
    if (args.l1 or args.l2) and needs_errors:
        raise InputError(
            "--robust, --tests, --influence and --intervals do not combine with a penalty, "
            "which biases the estimates"
        )
    if args.firth and args.robust:
        raise InputError("--robust does not combine with --firth: HC0 is for maximum likelihood")
    if (args.cluster or args.weight_kind == "sampling") and (
        args.tests or args.intervals == "profile"
    ):
        raise InputError(
            "--tests and --intervals profile do not combine with clusters or sampling weights, "
            "under which the likelihood does not hold"
        )
    if args.format != "text" and args.json or args.format == "csv" and (args.tests or args.effects):
        raise InputError("--format does not combine with --json, and CSV holds only one table")


def _write_files(
    args: argparse.Namespace,
    model: FittedModel,
    reading: Reading,
    summary: Summary,
    sections: dict[str, list[Any]],
    losses: list[float],
) -> None:
    if args.save:
        write(args.save, as_json(model.to_dict()))
    if args.influence:
        columns = model.residuals(), model.leverage(), model.cooks_distance()
        used = [row for row in zip(*columns) if not math.isnan(row[0])]
        numbers = (number for some, _ in reading.rows for number in some)
        rows = [[n, *(None if math.isnan(x) else x for x in row)] for n, row in zip(numbers, used)]
        write(
            args.influence, csv([["row", "residual", "leverage", "cooks_distance"], *rows]) + "\n"
        )
    if args.report:
        from ..display.report import report
        from .evaluating import figures

        fit = {"Fit, on the training rows": [figures(model.training_metrics(), 0.5)]}
        write(args.report, report(model, summary, {**sections, **fit}, losses))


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
    inference, curve = model.inference, model.cross_validation
    result.update(l1=model.l1, l2=model.l2, standardized=model.standardized)
    result.update(method=inference.method, errors=inference.errors, level=inference.level)
    result["weight_kind"] = inference.weight_kind
    if curve is not None:
        result["cross_validation"] = saved_curve(curve)
    if summary.odds_ratios:
        result["odds_ratios"] = summary.table
    return {**result, "terms": model.table()}
