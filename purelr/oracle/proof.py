"""Proved answers, and the certificates that let anyone check them."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, Optional

from ..errors import ConvergenceError, InputError, ProofError, SeparationError
from ..fitting import newton_iterates
from ..inputs import read_count
from ..objective import last
from ..problem import Problem
from .refine import refine
from .verifier import FORMAT, MAX_DIGITS, VERSION, Data, Rejected, context, separation_claims
from .verifier import verify as verify_alone

Rows = Iterable[Iterable[Any]]


class Proof:
    """One optimum exists. The floats here are correctly rounded; `bounds` hold the true values."""

    def __init__(self, problem: Problem, certificate: dict[str, Any]):
        claims = certificate["claims"]
        self.names, self.classes = problem.names, problem.classes
        self.certificate, self.digits = certificate, int(claims["digits"])
        self.params: list[float] = [item["value"] for item in claims["params"]]
        self.bounds = self._bounds("params")
        self.loglik: float = claims["loglik"][0]["value"]
        self.stderr: Optional[list[float]] = None  # A penalty makes them invalid.
        if "stderr" in claims:
            self.stderr = [item["value"] for item in claims["stderr"]]

    def _bounds(self, figure: str) -> list[tuple[Fraction, Fraction]]:
        items = self.certificate["claims"][figure]
        return [(Fraction(item["low"]), Fraction(item["high"])) for item in items]

    def decimals(self, figure: str = "params") -> list[str]:
        """ "params", "loglik" or "stderr" to `digits` digits, each within one unit of the last."""
        if figure not in ("params", "loglik", "stderr") or figure not in self.certificate["claims"]:
            raise InputError(f"this proof has no figure {figure!r}")
        texts = []
        for low, high in self._bounds(figure):
            middle, digits = (low + high) / 2, self.digits
            while digits > 1 and (high - low) * 10**digits > abs(middle) > 0:  # Below 1e-325.
                digits -= 1
            texts.append(f"{context(digits).divide(middle.numerator, middle.denominator):g}")
        return texts


def read_problem(X: Rows, y: Iterable[Any], options: dict[str, Any]) -> Problem:
    if options.pop("firth", False):
        raise InputError("the oracle does not take firth: that objective is not convex")
    return Problem(X, y, **options)


def plain(problem: Problem) -> dict[str, Any]:
    """The problem as plain JSON values, which is how the verifier and the suite take it."""
    flipped = problem.classes == [1, 0]  # Then it is `not_y` that was given, and is exact.
    rows = zip(problem.y, *problem.columns[problem.intercept :])
    return {
        "X": [row for _, *row in rows],
        "y": list(problem.not_y if flipped else problem.y),
        "weights": list(problem.weights),
        "offset": list(problem.offset),
        "intercept": problem.intercept,
        "positive": 0 if flipped else 1,
        "l2": problem.l2,
        "l1": problem.l1,
    }


def _certificate(data: Data, claims: dict[str, Any], witness: dict[str, Any]) -> dict[str, Any]:
    header = {"format": FORMAT, "version": VERSION, "sha256": data.sha256}
    return {**header, "claims": claims, "witness": witness}


def prove(problem: Problem, data: Data, digits: int = 20) -> Proof:
    digits = read_count(digits, "digits", 1, MAX_DIGITS)
    try:
        start = last(newton_iterates(problem), 10_000).params()
    except ConvergenceError as error:  # What is flat to floats may not be to `decimal`.
        try:
            return Proof(problem, _certificate(data, *refine(data, error.params, digits)))
        except ProofError as failure:
            raise ProofError(f"{failure}. Floats gave no good start: {error}") from None
    except SeparationError as error:
        claims = separation_claims(data, error.direction)
        error.certificate = _certificate(
            data, claims, {"direction": [hex(d) for d in error.direction]}
        )
        raise
    return Proof(problem, _certificate(data, *refine(data, start, digits)))


def certify(X: Rows, y: Iterable[Any], *, digits: int = 20, **options: Any) -> Proof:
    """Prove where the optimum of `fit`'s problem lies, or raise as `fit` does.

    A SeparationError from here has a `certificate` too.
    """
    problem = read_problem(X, y, options)
    return prove(problem, Data(plain(problem)), digits)


def describe(X: Rows, y: Iterable[Any], **options: Any) -> dict[str, Any]:
    """The problem in the form that `verifier.py` takes when it is used alone."""
    return plain(read_problem(X, y, options))


def verify(certificate: Any, X: Rows, y: Iterable[Any], **options: Any) -> dict[str, Any]:
    """The certificate's claims, if they hold for this problem. Otherwise raises ProofError."""
    try:
        return verify_alone(certificate, describe(X, y, **options))
    except Rejected as reason:
        raise ProofError(f"the certificate is rejected: {reason}") from None
