"""The `certify`, `verify` and `check` commands."""

import argparse
import os

from ..data.counts import RowCounts
from ..data.training import Training
from ..errors import InputError, SeparationError
from ..model.layout import aligned
from ..oracle.checking import tolerance_for
from ..oracle.formats import read_format
from ..oracle.judging import Answer, judge
from ..oracle.proof import claims_exact_inputs, decimals_of, prove, verify_for
from ..oracle.truth import Truth
from ..oracle.verifier import FORMAT, VERSION
from ..runtime.hints import Any
from .exact_table import read_file_question
from .output import (
    as_json,
    counts_as_json,
    note,
    progress,
    read_json,
    require_writable,
    show,
    write,
)

ABOUT = {
    "exact": "This is about the file's numbers exactly as they are written.",
    "doubles": "This is about the doubles nearest to the file's numbers.",
}


def run_certify(args: argparse.Namespace) -> int:
    require_writable([args.save], [args.file])
    try:
        with progress("certifying"):
            reading, question = read_file_question(args, args.as_floats)
            proof = prove(question, question.data(), args.digits)
    except SeparationError as error:
        if args.save:
            write(args.save, as_json(error.certificate))
        note(ABOUT[question.inputs])
        raise
    if args.save:
        write(args.save, as_json(proof.certificate))
    claims, counts = proof.certificate["claims"], reading.rows.counts
    if args.json:
        header = {
            "positive": str(proof.classes[1]),
            "inputs": proof.inputs,
            **counts_as_json(counts),
        }
        floats = {"params": proof.params, "stderr": proof.stderr, "loglik": proof.loglik}
        print(as_json({**header, **floats, "decimals": _decimals(claims, proof.names)}), end="")
    else:
        show(f"The model of P({proof.classes[1]!r}) has one optimum, proved to these digits:")
        _show_optimum(claims, question.training, counts)
    return 0


def _decimals(claims: dict[str, Any], names: list[str]) -> dict[str, Any]:
    columns = {"name": names, "estimate": decimals_of(claims, "params")}
    if claims.get("stderr"):
        columns["stderr"] = decimals_of(claims, "stderr")
    terms = [dict(zip(columns, row)) for row in zip(*columns.values())]
    return {"loglik": decimals_of(claims, "loglik")[0], "terms": terms}


def _show_optimum(claims: dict[str, Any], training: Training, counts: RowCounts) -> None:
    decimals = _decimals(claims, training.problem.names)
    terms = decimals["terms"]
    if terms:
        show("\n" + aligned([list(terms[0]), *(term.values() for term in terms)]))
    show(f"\nLog-likelihood {decimals['loglik']}")
    show(f"{counts.account()}\n{ABOUT[claims.get('inputs', 'doubles')]}")


def run_verify(args: argparse.Namespace) -> int:
    certificate = read_json(args.certificate)
    if not isinstance(certificate, dict) or certificate.get("format") != FORMAT:
        raise InputError(f"{args.certificate} is not a purelr certificate")
    if certificate.get("version") not in range(1, VERSION + 1):
        raise InputError(f"{args.certificate} has a format version that needs a newer purelr")
    with progress("verifying"):
        as_floats = args.as_floats or not claims_exact_inputs(certificate)
        reading, question = read_file_question(args, as_floats)
        claims = {**verify_for(certificate, question), "inputs": question.inputs}
    counts, training = reading.rows.counts, question.training
    if args.json:
        print(as_json({**counts_as_json(counts), **claims}), end="")
    elif claims["kind"] == "optimum":
        show("Verified: one optimum exists, within the certificate's bounds.")
        show(f"For the model of P({training.classes[1]!r}) it is:")
        _show_optimum(claims, training, counts)
    else:
        show("Verified: the classes are separated, so no optimum exists. The loss falls along:\n")
        direction = [int(text, 16) for text in certificate["witness"]["direction"]]
        largest = max(map(abs, direction))
        shares = [f"{value / largest:.12g}" for value in direction]
        show(aligned([["name", "direction"], *zip(training.problem.names, shares)]))
        show(f"\n{counts.account()}\n{ABOUT[question.inputs]}")
    return 0


def _read_answer(text: str) -> Answer:
    if os.path.isfile(text):
        content = read_json(text)
        if not isinstance(content, dict):
            return Answer(content)
        return Answer(*map(content.get, ("params", "stderr", "loglik", "probabilities")))
    try:
        return Answer([float(number) for number in text.strip("[] ").replace(",", " ").split()])
    except ValueError:
        raise InputError(f"--params: {text!r} is neither a list of numbers nor a file") from None


def run_check(args: argparse.Namespace) -> int:
    answer = _read_answer(args.params)
    with progress("checking"):
        reading, question = read_file_question(args, as_floats=True)
        truth = Truth(question, read_format(args.precision, "--precision"))
        report = judge(answer, truth, tolerance_for(truth, args.digits))
    counts = reading.rows.counts
    rows = list(zip(report.proof.names, report.proof.params, report.digits_by_parameter))
    if args.json:
        left_out = ("proof", "digits_by_parameter")
        result = {name: value for name, value in report._asdict().items() if name not in left_out}
        terms = [dict(zip(("name", "optimum", "digits"), row)) for row in rows]
        header = {"passed": report.passed, "inputs": question.inputs, **counts_as_json(counts)}
        print(as_json({**header, **result, "terms": terms}), end="")
        return 0 if report.passed else 1

    cells = [[name, repr(value), f"{digits:.1f}"] for name, value, digits in rows]
    if truth.unique:
        show(aligned([["", "optimum", "correct digits"], *cells]))
    else:
        show("No optimum is unique, so the loss and the predictions are judged.")
    show(f"\nCorrect digits: {report.digits:.1f}. Excess loss: {report.excess_loss:.3g}.")
    show(f"In {args.precision}, about {report.attainable_digits:.1f} digits can be had.")
    others = {"z": report.prediction_digits, **report.other_digits}
    show(f"Digits of {', '.join(f'{name}: {digits:.1f}' for name, digits in others.items())}.")
    show("Passed." if report.passed else f"Failed: {'; '.join(report.faults)}.")
    show(f"Diagnosis: {report.diagnosis or 'nothing is wrong'}.")
    show(f"{counts.account()}\n{ABOUT[question.inputs]}")
    return 0 if report.passed else 1
