"""Proved answers, and the certificates that let anyone check them."""

from fractions import Fraction
from typing import Any, Optional

from ..data.training import Training
from ..data.values import read_count, read_flag
from ..errors import InputError, ProofError
from ..runtime.hints import Label, Labels, PerRow, Rows
from .long_numbers import long_numbers
from .question import Names, Question, read_question
from .search import find_certificate
from .verifier import MAX_DIGITS, Data, Rejected, context
from .verifier import verify as verify_alone


class Proof:
    """One optimum exists. The floats here are correctly rounded; `bounds` hold the true values.

    `inputs` is "exact" if the proof is about the numbers as given, or else "doubles".
    """

    def __init__(self, training: Training, certificate: dict[str, Any]):
        claims = certificate["claims"]
        self.names, self.classes = training.problem.names, training.classes
        self.certificate, self.digits = certificate, int(claims["digits"])
        self.inputs: str = claims["inputs"]
        self.params: list[float] = [item["value"] for item in claims["params"]]
        self.bounds = bounds_of(claims, "params")
        self.loglik: float = claims["loglik"][0]["value"]
        self.stderr: Optional[list[float]] = None  # A penalty makes them invalid.
        if "stderr" in claims:
            self.stderr = [item["value"] for item in claims["stderr"]]

    def __repr__(self) -> str:
        return f"<Proof of {self.digits} digits: {dict(zip(self.names, self.params))}>"

    def decimals(self, figure: str = "params") -> list[str]:
        """ "params", "loglik" or "stderr" to `digits` digits, each within one unit of the last."""
        if figure not in ("params", "loglik", "stderr") or figure not in self.certificate["claims"]:
            raise InputError(f"this proof has no figure {figure!r}")
        return decimals_of(self.certificate["claims"], figure)


def bounds_of(claims: dict[str, Any], figure: str) -> list[tuple[Fraction, Fraction]]:
    return [(Fraction(item["low"]), Fraction(item["high"])) for item in claims[figure]]


@long_numbers()
def decimals_of(claims: dict[str, Any], figure: str) -> list[str]:
    texts = []
    for low, high in bounds_of(claims, figure):
        middle, digits = (low + high) / 2, claims["digits"]
        while digits > 1 and (high - low) * 10**digits > abs(middle) > 0:  # Below 1e-325.
            digits -= 1
        texts.append(f"{context(digits).divide(middle.numerator, middle.denominator):g}")
    return texts


@long_numbers()
def prove(question: Question, data: Data, digits: int = 20) -> Proof:
    digits = read_count(digits, "digits", 1, MAX_DIGITS)
    return Proof(question.training, find_certificate(question, data, digits))


def certify(
    X: Rows,
    y: Labels,
    *,
    digits: int = 20,
    as_floats: bool = False,
    intercept: bool = True,
    weights: PerRow = None,
    offset: PerRow = None,
    l2: float = 0.0,
    l1: float = 0.0,
    firth: bool = False,
    positive: Optional[Label] = None,
    names: Names = None,
) -> Proof:
    """Prove where the optimum of `fit`'s problem lies, or raise as `fit` does.

    Integers, Fractions and Decimals are taken exactly, unless `as_floats` asks for their nearest
    doubles. A SeparationError from here has a `certificate` too.

    >>> certify([[], [], []], [0, 1, 1], digits=25).decimals()  # log 2
    ['0.6931471805599453094172321']
    """
    options = intercept, weights, offset, l2, l1, firth, positive, names
    question = read_question(X, y, *options, as_floats)
    return prove(question, question.data(), digits)


def describe(
    X: Rows,
    y: Labels,
    *,
    as_floats: bool = False,
    intercept: bool = True,
    weights: PerRow = None,
    offset: PerRow = None,
    l2: float = 0.0,
    l1: float = 0.0,
    firth: bool = False,
    positive: Optional[Label] = None,
    names: Names = None,
) -> dict[str, Any]:
    """The problem in the form that `verifier.py` takes when it is used alone.

    It is plain JSON, in which a number that no double holds is text.

    >>> from decimal import Decimal
    >>> describe([[1], [Decimal("0.1")]], ["no", "yes"])["X"]
    [[1.0], ['1/10']]
    """
    options = intercept, weights, offset, l2, l1, firth, positive, names
    numbers = read_question(X, y, *options, as_floats).numbers
    return {key: _as_json(value) for key, value in numbers.items()}


def _as_json(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_as_json, value))
    return str(value) if isinstance(value, Fraction) else value


def verify(
    certificate: object,
    X: Rows,
    y: Labels,
    *,
    as_floats: bool = False,
    intercept: bool = True,
    weights: PerRow = None,
    offset: PerRow = None,
    l2: float = 0.0,
    l1: float = 0.0,
    firth: bool = False,
    positive: Optional[Label] = None,
    names: Names = None,
) -> dict[str, Any]:
    """The certificate's claims, if they hold for this problem. Otherwise raises ProofError.

    They are about the nearest doubles, unless their `inputs` is "exact". With `as_floats`, even
    those must hold for the doubles.

    >>> X, y = [[1], [2], [3], [4]], [0, 1, 0, 1]
    >>> verify(certify(X, y).certificate, X, y)["kind"]
    'optimum'
    """
    options = intercept, weights, offset, l2, l1, firth, positive, names
    as_floats = read_flag(as_floats, "as_floats") or not claims_exact_inputs(certificate)
    return verify_for(certificate, read_question(X, y, *options, as_floats))


def claims_exact_inputs(certificate: object) -> bool:
    claims = certificate.get("claims") if isinstance(certificate, dict) else None
    return isinstance(claims, dict) and claims.get("inputs") == "exact"


@long_numbers()
def verify_for(certificate: object, question: Question) -> dict[str, Any]:
    try:
        return verify_alone(certificate, question.numbers)
    except Rejected as reason:
        raise ProofError(f"the certificate is rejected: {reason}") from None
