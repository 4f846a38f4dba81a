"""Proved answers, and the certificates that let anyone check them."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, Optional, Union

from ..data.features import Feature
from ..data.training import Training, read_training
from ..data.values import read_count
from ..errors import ConvergenceError, InputError, ProofError, SeparationError
from ..method import Method
from ..optimum import find_optimum
from ..runtime.hints import Label, Labels, PerRow, Rows
from .refine import refine
from .verifier import FORMAT, MAX_DIGITS, VERSION, Data, Rejected, context, separation_claims
from .verifier import verify as verify_alone

Names = Optional[Iterable[Union[str, Feature]]]


class Proof:
    """One optimum exists. The floats here are correctly rounded; `bounds` hold the true values."""

    def __init__(self, training: Training, certificate: dict[str, Any]):
        claims = certificate["claims"]
        self.names, self.classes = training.problem.names, training.classes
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


def read_problem(
    X: Rows,
    y: Labels,
    intercept: bool,
    weights: PerRow,
    offset: PerRow,
    l2: float,
    l1: float,
    firth: bool,
    positive: Optional[Label],
    names: Names,
) -> Training:
    if firth:
        raise InputError("the oracle does not take firth: that objective is not convex")
    return read_training(X, y, intercept, weights, offset, l2, l1, positive, names)


def plain(training: Training) -> dict[str, Any]:
    """The problem as plain JSON values, which is how the verifier and the suite take it."""
    problem = training.problem
    flipped = training.classes == [1, 0]  # Then it is `not_y` that was given, and is exact.
    outcomes = [block.outcomes for block in problem.blocks]
    return {
        "X": [
            list(row[problem.slope_places.start :]) for b in problem.blocks for row in b.X.rows()
        ],
        "y": [share for some in outcomes for share in (some.not_y if flipped else some.y)],
        "weights": [weight for some in outcomes for weight in some.weights],
        "offset": problem.offset(),
        "intercept": problem.intercept,
        "positive": 0 if flipped else 1,
        "l2": problem.l2,
        "l1": problem.l1,
    }


def _certificate(data: Data, claims: dict[str, Any], witness: dict[str, Any]) -> dict[str, Any]:
    header = {"format": FORMAT, "version": VERSION, "sha256": data.sha256}
    return {**header, "claims": claims, "witness": witness}


def prove(training: Training, data: Data, digits: int = 20) -> Proof:
    digits = read_count(digits, "digits", 1, MAX_DIGITS)
    try:
        start = find_optimum(training, Method(training.problem)).params
    except ConvergenceError as error:  # What is flat to floats may not be to `decimal`.
        try:
            return Proof(training, _certificate(data, *refine(data, error.params, digits)))
        except ProofError as failure:
            raise ProofError(f"{failure}. Floats gave no good start: {error}") from None
    except SeparationError as error:
        claims = separation_claims(data, error.direction)
        error.certificate = _certificate(
            data, claims, {"direction": [hex(d) for d in error.direction]}
        )
        raise
    return Proof(training, _certificate(data, *refine(data, start, digits)))


def certify(
    X: Rows,
    y: Labels,
    *,
    digits: int = 20,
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

    A SeparationError from here has a `certificate` too.

    >>> certify([[], [], []], [0, 1, 1], digits=25).decimals()  # log 2
    ['0.6931471805599453094172321']
    """
    training = read_problem(X, y, intercept, weights, offset, l2, l1, firth, positive, names)
    return prove(training, Data(plain(training)), digits)


def describe(
    X: Rows,
    y: Labels,
    *,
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

    >>> describe([[1], [2]], ["no", "yes"])["y"]
    [0.0, 1.0]
    """
    return plain(read_problem(X, y, intercept, weights, offset, l2, l1, firth, positive, names))


def verify(
    certificate: object,
    X: Rows,
    y: Labels,
    *,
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

    >>> X, y = [[1], [2], [3], [4]], [0, 1, 0, 1]
    >>> verify(certify(X, y).certificate, X, y)["kind"]
    'optimum'
    """
    training = read_problem(X, y, intercept, weights, offset, l2, l1, firth, positive, names)
    return verify_for(certificate, training)


def verify_for(certificate: object, training: Training) -> dict[str, Any]:
    try:
        return verify_alone(certificate, plain(training))
    except Rejected as reason:
        raise ProofError(f"the certificate is rejected: {reason}") from None
