"""The `certify`, `verify` and `check` commands."""

import argparse
import os

from ..data.counts import RowCounts
from ..data.training import Training
from ..errors import InputError, SeparationError
from ..model.summary import aligned
from ..oracle.checking import judge
from ..oracle.proof import plain, prove, verify_for
from ..oracle.verifier import FORMAT, VERSION, Data
from ..runtime.hints import Any
from .output import as_json, counts_as_json, progress, read_json, require_writable, show, write
from .problem import read_problem


def _read(args: argparse.Namespace) -> tuple[RowCounts, Training]:
    reading, training = read_problem(args)
    return reading.rows.counts, training


def run_certify(args: argparse.Namespace) -> int:
    require_writable([args.save], [args.file])
    try:
        with progress("certifying"):
            counts, training = _read(args)
            proof = prove(training, Data(plain(training)), args.digits)
    except SeparationError as error:
        if args.save:
            write(args.save, as_json(error.certificate))
        raise
    if args.save:
        write(args.save, as_json(proof.certificate))
    columns = {"name": proof.names, "estimate": proof.decimals()}
    if proof.stderr:
        columns["stderr"] = proof.decimals("stderr")
    (loglik,), rows = proof.decimals("loglik"), list(zip(*columns.values()))
    if args.json:
        floats = {"params": proof.params, "stderr": proof.stderr, "loglik": proof.loglik}
        decimals = {"loglik": loglik, "terms": [dict(zip(columns, row)) for row in rows]}
        print(
            as_json(
                {
                    "positive": str(proof.classes[1]),
                    **counts_as_json(counts),
                    **floats,
                    "decimals": decimals,
                }
            ),
            end="",
        )
    else:
        show(f"The model of P({proof.classes[1]!r}) has one optimum, proved to these digits:\n")
        show(f"{aligned([list(columns), *rows])}\n\nLog-likelihood {loglik}\n{counts.account()}")
    return 0


def run_verify(args: argparse.Namespace) -> int:
    certificate = read_json(args.certificate)
    if not isinstance(certificate, dict) or certificate.get("format") != FORMAT:
        raise InputError(f"{args.certificate} is not a purelr certificate")
    if certificate.get("version") != VERSION:
        raise InputError(f"{args.certificate} has a format version that needs a newer purelr")
    with progress("verifying"):
        counts, training = _read(args)
        claims = verify_for(certificate, training)
    if args.json:
        print(as_json({**counts_as_json(counts), **claims}), end="")
    elif claims["kind"] == "optimum":
        show(f"Verified: one optimum exists, within the certificate's bounds.\n{counts.account()}")
    else:
        show(f"Verified: the classes are separated, so no optimum exists.\n{counts.account()}")
    return 0


def _read_params(text: str) -> Any:
    if os.path.isfile(text):
        content = read_json(text)
        return content.get("params") if isinstance(content, dict) else content
    try:
        return [float(number) for number in text.strip("[] ").replace(",", " ").split()]
    except ValueError:
        raise InputError(f"--params: {text!r} is neither a list of numbers nor a file") from None


def run_check(args: argparse.Namespace) -> int:
    params = _read_params(args.params)
    with progress("checking"):
        counts, training = _read(args)
        report = judge(params, training)
    rows = list(zip(report.proof.names, report.proof.params, report.digits_by_parameter))
    if args.json:
        result = {name: getattr(report, name) for name in ("digits", "excess_loss", "diagnosis")}
        terms = [dict(zip(("name", "optimum", "digits"), row)) for row in rows]
        print(as_json({**counts_as_json(counts), **result, "terms": terms}), end="")
    else:
        show(
            aligned(
                [["", "optimum", "correct digits"], *([n, repr(b), f"{d:.1f}"] for n, b, d in rows)]
            )
        )
        show(f"\nCorrect digits: {report.digits:.1f}. Excess loss: {report.excess_loss:.3g}.")
        show(f"Diagnosis: {report.diagnosis or 'nothing is wrong'}.\n{counts.account()}")
    return 0 if report.digits >= args.digits else 1
