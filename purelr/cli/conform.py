"""The `conform` and `vectors` commands: the suite and the kernels, for programs in any language."""

import argparse
import json
import shutil
import sys
from contextlib import closing

from ..data.values import read_number
from ..errors import InputError
from ..oracle.conformance import Conformance, Expected, Plan, is_surprise
from ..oracle.formats import read_format
from ..oracle.scoring import FAILURES, Result
from ..oracle.suite import Standard, suite
from ..oracle.ulps import kernel_vectors
from ..runtime.hints import Any
from .junit import junit
from .output import as_json, progress, read_json, require_writable, show, write
from .program import Program

ROW = "{:30} {:15} {:>5}  {:13} {:>6}  {}"


def run_conform(args: argparse.Namespace) -> int:
    inputs = [args.expected] if args.expected else []
    require_writable([args.export, args.junit, args.save_expected], inputs)
    if not (args.program or args.export):
        raise InputError("name a program after --, or use --export")
    if args.program and not shutil.which(args.program[0]):
        raise InputError(f"there is no program {args.program[0]!r}")
    timeout = read_number(args.timeout, "--timeout", 0, 1e9)
    threshold = read_number(args.threshold, "--threshold", 0, 1)
    choice = args.case, args.group, args.grade, args.derivatives, args.random, args.seed
    expected = read_json(args.expected) if args.expected else None
    plan = Plan(Standard(args.digits, args.precision), *choice, expected)
    if args.export:
        with progress("proving the answers"):
            write(
                args.export, json.dumps(suite(digits=args.digits, precision=args.precision)) + "\n"
            )
    if not args.program:
        return 0

    with closing(Program(args.program, timeout, args.batch)) as program:
        score = Conformance(_run(plan, program, args.json), plan.expected)
    if args.junit:
        write(args.junit, junit(score))
    if args.save_expected:
        write(args.save_expected, as_json({k: v for k, v in score.outcomes.items() if v != "pass"}))
    if args.json:
        print(as_json(_as_plain_values(score)), end="")
    else:
        show(f"\n{score}")
        if expected is not None:
            show(f"Not as expected: {', '.join(r.name for r in score.surprises) or 'none'}")
    if expected is not None:
        return 1 if score.surprises else 0
    return 0 if score.passed and score.passed / (score.passed + score.failed) >= threshold else 1


def _run(plan: Plan, program: Program, is_quiet: bool) -> list[Result]:
    results = []
    if is_quiet:
        with progress("starting") as status:
            for result in plan.results(program.ask):
                results.append(result)
                status[0] = f"{len(results)} cases done"
        return results
    show(ROW.format("case", "group", "grade", "result", "digits", "").rstrip())
    for result in plan.results(program.ask):
        results.append(result)
        show(_row(result, plan.expected))
        sys.stdout.flush()
    return results


def _row(result: Result, expected: Expected) -> str:
    has_failed = result.outcome in FAILURES
    outcome = f"FAIL {result.outcome}" if has_failed else result.outcome
    digits = "" if result.digits is None else f"{result.digits:.1f}"
    lines = [ROW.format(*result[:3], outcome, digits, result.note[:200]).rstrip()]
    if is_surprise(result, expected):
        if expected is not None:
            lines.append(f"its expected outcome is: {expected.get(result.name, 'pass')}")
        lines += result.details() if has_failed else []
    return "\n".join(lines).replace("\n", "\n    ")


def _as_plain_values(score: Conformance) -> dict[str, Any]:
    rows = []
    for result in score.results:
        has_failed = result.outcome in FAILURES
        keys = result._fields if has_failed else result._fields[: result._fields.index("got")]
        fields = {
            key: getattr(result, key) for key in keys if getattr(result, key) not in (None, "")
        }
        rows.append({**fields, "result": "FAIL" if has_failed else result.outcome})
    totals = {"passed": score.passed, "failed": score.failed, "unsupported": score.unsupported}
    surprises = [result.name for result in score.surprises]
    return {**totals, "median_digits": score.median_digits, "surprises": surprises, "cases": rows}


def run_vectors(args: argparse.Namespace) -> int:
    format = read_format(args.format, "--format")
    with progress("rounding"):
        vectors = kernel_vectors(args.kernel, format=args.format)
    for pair in vectors:
        print(*(f"{format.bits(value):0{format.width // 4}x}" for value in pair), *map(repr, pair))
    return 0
