"""What a program's reply to one case is worth."""

import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Optional

from ..data.values import as_sequence, shown
from ..errors import InputError
from .judging import Answer, judge, read_figures
from .suite import Case

OUTCOMES = ("pass", "wrong", "declined", "error", "unsupported")
FAILURES = ("wrong", "declined", "error")
KEYS = ["params", "verdict", "unsupported", "stderr", "loglik", "probabilities"]
KEYS += ["loss", "gradient", "hessian"]
VERDICTS = ("optimum", "separated", "rank_deficient", "not_converged")


class Reply(NamedTuple):
    """What a program gave: its `content`, or else an `error`; and all else that it printed."""

    content: Any
    error: str = ""
    output: str = ""


Ask = Callable[[dict[str, Any]], Reply]


class Result(NamedTuple):
    """One case. A "wrong" answer is silent. A "declined" one says that it did not converge."""

    name: str
    group: str
    grade: int
    outcome: str  # One of OUTCOMES.
    note: str = ""
    digits: Optional[float] = None
    got: Any = None
    expected: Any = None
    diagnosis: Optional[str] = None
    output: str = ""
    shrunk: "Optional[dict[str, Any]]" = None  # A small problem that fails in the same way.

    def details(self) -> list[str]:
        """Lines that explain a failure."""
        fields = {
            "got": None if self.got is None else shown(self.got),
            "expected": shown(self.expected),
            "diagnosis": self.diagnosis,
            "output": self.output.strip().replace("\n", "\n  "),
            "shrunk to": self.shrunk and json.dumps(self.shrunk),
        }
        return [f"{label}: {text}" for label, text in fields.items() if text]


def try_case(ask: Ask, case: Case, explain: bool = True) -> Result:
    verdict, truth = case.solved
    expected = truth.proof.params if truth and truth.unique else verdict
    result = Result(case.name, case.group, case.grade, "error", expected=expected)
    if truth and truth.is_beyond_format():
        return result._replace(outcome="unsupported", note=f"{truth.format.name} cannot hold it")
    return _scored(ask(case.problem), result, lambda reply: _judge_fit(reply, case, explain))


def try_point(ask: Ask, case: Case, number: int, at: Sequence[float]) -> Result:
    point = case.point(at)
    expected = {key: point[key] for key in point["tolerance"]}
    result = Result(f"{case.name}@{number}", case.group, case.grade, "error", expected=expected)
    reply = ask({**case.problem, "at": point["at"]})
    return _scored(reply, result, lambda content: _judge_point(content, point))


def _scored(
    reply: Reply, result: Result, judged: Callable[[dict[str, Any]], dict[str, Any]]
) -> Result:
    content, result = reply.content, result._replace(got=reply.content, output=reply.output)
    if reply.error or not isinstance(content, dict):
        return result._replace(note=reply.error or "the reply is not a JSON object")
    if content.get("unsupported"):
        return result._replace(outcome="unsupported", note=str(content["unsupported"]))
    try:
        result = result._replace(**judged(content))
    except InputError as error:
        return result._replace(note=str(error))
    unknown = ", ".join(str(key) for key in content if key not in KEYS)
    return (
        result._replace(note=f"{result.note} (not judged: {unknown})".strip())
        if unknown
        else result
    )


def _judge_fit(reply: dict[str, Any], case: Case, explain: bool) -> dict[str, Any]:
    if not reply.keys() & {"params", "verdict"}:
        raise InputError("the reply has no params, verdict or unsupported")
    (true_verdict, truth), verdict = case.solved, reply.get("verdict") or "optimum"
    if not (isinstance(verdict, str) and verdict in VERDICTS):
        raise InputError(f"the verdict {shown(verdict)} is none of {', '.join(VERDICTS)}")
    if verdict == true_verdict != "optimum":
        return {"outcome": "pass", "note": verdict}
    if verdict == "not_converged" and (truth is None or reply.get("params") is None):
        return {"outcome": "declined", "note": "it did not converge"}
    if truth is None or verdict in ("separated", "rank_deficient"):
        return {"outcome": "wrong", "note": f"answered {verdict}, but the truth is {true_verdict}"}

    tolerance = case.tolerance(truth)
    stderr = reply.get("stderr") if tolerance.stderr else None
    answer = Answer(reply.get("params"), stderr, reply.get("loglik"), reply.get("probabilities"))
    report = judge(answer, truth, tolerance, explain and verdict == "optimum")
    faults = report.faults
    if len(answer.params) != truth.data.size:
        faults = [f"params has length {len(answer.params)}, where {truth.data.size} is needed"]
    if not faults:
        return {"outcome": "pass", "digits": report.digits}
    if verdict == "not_converged":
        return {"outcome": "declined", "note": "it did not converge", "digits": report.digits}
    found = {"note": "; ".join(faults), "digits": report.digits, "diagnosis": report.diagnosis}
    return {"outcome": "wrong", **found}


def _judge_point(reply: dict[str, Any], point: dict[str, Any]) -> dict[str, Any]:
    keys = [key for key in point["tolerance"] if reply.get(key) is not None]
    if not keys:
        return {"outcome": "unsupported", "note": "the reply has no loss, gradient or hessian"}
    faults = [_point_fault(key, reply[key], point[key], point["tolerance"][key]) for key in keys]
    note = "; ".join(filter(None, faults))
    return {"outcome": "wrong" if note else "pass", "note": note}


def _point_fault(name: str, got: Any, true: Any, limit: Any) -> str:
    """The first entry that is out of tolerance, in a number, a vector or a matrix."""
    if isinstance(true, list):
        entries = enumerate(zip(as_sequence(got, name, len(true)), true, limit))
        return next(
            filter(None, (_point_fault(f"{name}[{j}]", *entry) for j, entry in entries)), ""
        )
    (value,) = read_figures([got], name)
    return "" if abs(value - true) <= limit else f"{name} is {value!r}, not {true!r}"
