"""The `conform` command: run a program on every problem of the suite, and score its answers."""

import argparse
import json
import os
import shutil
import signal
import statistics
import subprocess
import tempfile
import time
from contextlib import suppress
from fractions import Fraction

from ..data.values import read_vector
from ..errors import InputError
from ..model.summary import aligned
from ..oracle.checking import correct_digits
from ..oracle.suite import suite
from ..runtime.hints import Any
from .output import as_json, progress, require_writable, show, write

MAX_REPLY_BYTES = 1_000_000


def _ask(program: list[str], problem: dict[str, Any], timeout: float) -> Any:
    """The program's reply. Files, unlike pipes, cannot block or outlive it."""
    with (
        tempfile.TemporaryFile() as stdin,
        tempfile.TemporaryFile() as out,
        tempfile.TemporaryFile() as err,
    ):
        stdin.write(json.dumps(problem).encode() + b"\n")
        stdin.seek(0)
        process = subprocess.Popen(
            program, stdin=stdin, stdout=out, stderr=err, start_new_session=True
        )
        deadline = time.monotonic() + timeout
        try:
            while process.poll() is None:
                if time.monotonic() > deadline:
                    raise InputError(f"no answer in {timeout:g} s")
                if max(os.fstat(file.fileno()).st_size for file in (out, err)) > MAX_REPLY_BYTES:
                    raise InputError("it printed too much")
                time.sleep(0.005)
        finally:
            with suppress(OSError, AttributeError):  # Its children too, where there are groups.
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            process.wait()
        out.seek(0)
        err.seek(0)
        if process.returncode:
            words = err.read(MAX_REPLY_BYTES).decode(errors="replace").strip().split("\n")[-1]
            raise InputError(f"exit status {process.returncode}: {words}")
        try:
            return json.loads(out.read(MAX_REPLY_BYTES))
        except (ValueError, RecursionError):
            raise InputError("the reply is not JSON") from None


def _judge(reply: Any, case: dict[str, Any], needed: float) -> dict[str, Any]:
    answer, problem = case["answer"], case["problem"]
    if not isinstance(reply, dict) or not reply.keys() & {"params", "verdict", "unsupported"}:
        raise InputError("the reply has no params, verdict or unsupported")
    if reply.get("unsupported"):
        return {"result": "unsupported", "note": str(reply["unsupported"])}
    verdict = reply.get("verdict", "optimum")
    if verdict != answer["verdict"]:
        raise InputError(f"answered {verdict}, but the truth is {answer['verdict']}")
    if verdict != "optimum":
        return {"result": "pass", "note": verdict}
    params = read_vector(reply.get("params"), "params", len(answer["params"]))
    peaks = [1.0] * problem["intercept"] + [max(map(abs, column)) for column in zip(*problem["X"])]
    digits = min(
        correct_digits(params, list(map(Fraction, answer["decimals"])), list(map(Fraction, peaks)))
    )
    return {"result": "pass" if digits >= needed else "FAIL", "digits": digits}


def run_conform(args: argparse.Namespace) -> int:
    require_writable([args.export], [])
    if not (args.program or args.export):
        raise InputError("name a program after --, or use --export")
    if args.program and not shutil.which(args.program[0]):
        raise InputError(f"there is no program {args.program[0]!r}")
    rows = []
    with progress("proving the answers") as status:
        content = suite()
        if args.export:
            write(args.export, json.dumps(content) + "\n")
        cases = [case for case in content["cases"] if args.program and case["grade"] <= args.grade]
        for number, case in enumerate(cases, 1):
            status[0] = f"case {number} of {len(cases)}: {case['name']}"
            try:
                outcome = _judge(
                    _ask(args.program, case["problem"], args.timeout), case, args.digits
                )
            except InputError as error:
                outcome = {"result": "FAIL", "note": str(error)[:100]}
            rows.append({key: case[key] for key in ("name", "group", "grade")} | outcome)
    if not rows:
        return 0
    passed, failed, unsupported = (
        [r["result"] for r in rows].count(k) for k in ("pass", "FAIL", "unsupported")
    )
    median = statistics.median([row["digits"] for row in rows if "digits" in row] or [0])
    if args.json:
        totals = {"passed": passed, "failed": failed, "unsupported": unsupported}
        print(as_json({**totals, "median_digits": median, "cases": rows}), end="")
    else:
        cells = [
            [
                r["name"],
                r["group"],
                r["grade"],
                r["result"],
                f"{r['digits']:.1f}" if "digits" in r else "",
            ]
            for r in rows
        ]
        lines = aligned([["case", "group", "grade", "result", "digits"], *cells]).split("\n")
        show(
            "\n".join(
                f"{line}  {row.get('note', '')}".rstrip() for line, row in zip(lines, [{}, *rows])
            )
        )
        show(
            f"\nPass {passed}, fail {failed}, unsupported {unsupported}; median {median:.1f} digits"
        )
    return 0 if passed and passed / (passed + failed) >= args.threshold else 1
