"""Holding one answer against the truth."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, Optional

from ..data.values import as_sequence, read_number, shown
from ..errors import InputError
from ..maths.logistic import sigmoid
from .diagnosis import diagnose
from .formats import BINARY64
from .proof import Proof
from .truth import MARGIN, NEGLIGIBLE_Z, Tolerance, Truth, digits_of, quotient


class Report(NamedTuple):
    """How right an answer is. It has `passed` if it has no `faults`."""

    digits: float  # Of the worst parameter; or, if no optimum is unique, of z and the loss.
    digits_by_parameter: list[float]  # Empty if no optimum is unique.
    excess_loss: float
    diagnosis: Optional[str]
    proof: Proof
    prediction_digits: float  # Of the worst row's z.
    attainable_digits: float  # About what `digits` would be after rounding the inputs.
    other_digits: dict[str, float]  # Of the stderr, loglik and probabilities that were given.
    faults: list[str]

    @property
    def passed(self) -> bool:
        return not self.faults


class Measure(NamedTuple):
    """One figure's error, and the most that passes. Digits are counted against `size`."""

    name: str
    error: float
    limit: float
    size: float
    flaw: str = ""  # What is wrong with it, whatever its digits.

    @property
    def digits(self) -> float:
        if self.flaw or not self.error < math.inf:
            return 0.0
        return digits_of(self.error / self.size if self.size else float(self.error > 0))

    def fault(self) -> str:
        if self.flaw or self.error <= self.limit:
            return self.flaw
        needed = round(digits_of(self.limit / self.size), 1) if self.size else 16
        digits = math.floor(10 * self.digits + 1e-4) / 10
        return f"{self.name} has {digits:.1f} correct digits, where {needed:g} are needed"


class Answer:
    """Someone's figures. NaN and infinity are wrong answers, but anything else is bad input."""

    def __init__(
        self, params: Any, stderr: Any = None, loglik: Any = None, probabilities: Any = None
    ):
        self.params = read_figures(params, "params")
        self.stderr = None if stderr is None else read_figures(stderr, "stderr")
        self.loglik = None if loglik is None else read_figures([loglik], "loglik")[0]
        self.probabilities = (
            None if probabilities is None else read_figures(probabilities, "probabilities")
        )


def read_figures(values: Any, what: str) -> list[float]:
    return [
        math.nan if _is_nan(value) else read_number(value, f"item {j} of {what}")
        for j, value in enumerate(as_sequence(values, what))
    ]


def _is_nan(value: Any) -> bool:
    return hasattr(value, "__float__") and str(value).lower() == "nan"


def judge(answer: Answer, truth: Truth, tolerance: Tolerance, explain: bool = True) -> Report:
    given, data = answer.params, truth.data
    if len(given) == data.size:
        params = given
    elif len(given) == data.size + (-1 if data.intercept else 1):  # Is it the intercept?
        params = [0.0, *given] if data.intercept else given[1:]
    else:
        raise InputError(f"params has length {len(given)}, where {data.size} is needed")
    others = dict(_other_measures(answer, truth, tolerance))
    other_digits = {name: min(m.digits for m in some) for name, some in others.items() if some}
    attainable = truth.attainable_digits()
    for j, value in enumerate(given):
        if not math.isfinite(value):
            fault, zeros = f"parameter {j} is {shown(value)}", [0.0] * data.size * truth.unique
            return Report(
                0.0, zeros, math.inf, fault, truth.proof, 0.0, attainable, other_digits, [fault]
            )

    exact = [Fraction(value) for value in params]
    excess = max(0.0, BINARY64.nearest(truth.objective(exact) - truth.loss))
    by_parameter, z = _param_measures(params, truth, tolerance), _z_measure(exact, truth, tolerance)
    deciding = list(by_parameter)
    if tolerance.loss is not None:
        deciding = [z, Measure("the loss", excess, tolerance.loss, BINARY64.nearest(truth.loss))]
    if len(given) > len(params):  # An intercept that was not asked for should be 0.
        size, share = float(NEGLIGIBLE_Z), 10.0**-tolerance.digits
        deciding.append(Measure("the extra intercept", abs(given[0]), share * size, size))
    groups = [deciding, [z], *others.values()]
    faults = list(dict.fromkeys(filter(None, map(_worst_fault, groups))))
    if faults and truth.is_beyond_format():
        faults.append(
            f"{truth.format.name} cannot hold this problem: centre or rescale its columns"
        )
    return Report(
        min((measure.digits for measure in deciding), default=16.0),
        [measure.digits for measure in by_parameter],
        excess,
        _diagnosis(given, truth, [*deciding, z], faults) if explain else None,
        truth.proof,
        z.digits,
        attainable,
        other_digits,
        faults,
    )


def _worst_fault(measures: Sequence[Measure]) -> str:
    failed = [measure for measure in measures if measure.fault()]
    return min(failed, key=lambda measure: measure.digits).fault() if failed else ""


def _diagnosis(
    given: list[float], truth: Truth, measures: Sequence[Measure], faults: Sequence[str]
) -> Optional[str]:
    """An answer that passes is still explained, if it has fewer digits than it usually would."""
    usual = min(truth.format.usual_digits, truth.attainable_digits() - math.log10(MARGIN))
    lacking = [m for m in measures if m.fault()] + [m for m in measures[:-1] if m.digits < usual]
    if not lacking:
        return "the parameters are right, but other figures are not" if faults else None
    if all(m.flaw and digits_of(m.error / m.size) >= usual for m in lacking):
        return lacking[0].flaw
    optimum = [BINARY64.nearest(value) for value in truth.params]
    return diagnose(given, truth.question, optimum, truth.unique)


def _param_measures(params: Sequence[float], truth: Truth, tolerance: Tolerance) -> list[Measure]:
    measures = []
    for j, limit in enumerate(tolerance.params or ()):
        name, true, value = truth.names[j], truth.proof.params[j], params[j]
        error = abs(BINARY64.nearest(Fraction(value) - (truth.params[j] if true else 0)))
        flaw = ""
        if abs(value - true) > truth.strict_limit(j):
            where = f"the optimum has {true:.3g}" if true else "l1 makes it exactly 0"
            flaw = f"{name} is {value:.3g}, where {where}"
        if abs(value - true) <= limit:  # As a user of the exported suite would decide it.
            limit = math.inf
        measures.append(Measure(name, error, limit, BINARY64.nearest(truth.scales[j]), flaw))
    return measures


def _z_measure(params: Sequence[Fraction], truth: Truth, tolerance: Tolerance) -> Measure:
    errors, unit = truth.data.predictors([a - b for a, b in zip(params, truth.params)], offset=0)
    shares = (quotient(abs(error), unit) / max(1.0, abs(z)) for error, z in zip(errors, truth.z))
    return Measure("some row's z", max(shares), tolerance.z, 1.0)


def _other_measures(
    answer: Answer, truth: Truth, tolerance: Tolerance
) -> Iterator[tuple[str, list[Measure]]]:
    proof = truth.proof
    if answer.stderr is not None:
        if tolerance.stderr is None or proof.stderr is None:
            raise InputError("there is no true stderr under a penalty, or with dependent columns")
        stderr = as_sequence(answer.stderr, "stderr", len(proof.stderr))
        rows = zip(truth.names, stderr, proof.stderr, tolerance.stderr)
        yield "stderr", [Measure(f"the stderr of {n}", abs(a - b), t, b) for n, a, b, t in rows]
    if answer.loglik is not None:
        error = abs(answer.loglik - proof.loglik)
        yield "loglik", [Measure("the log-likelihood", error, tolerance.loglik, -proof.loglik)]
    if answer.probabilities is not None:
        yield "probabilities", _probability_measures(answer.probabilities, truth, tolerance)


def _probability_measures(given: list[float], truth: Truth, tolerance: Tolerance) -> list[Measure]:
    """They are for every row that was given, or for those that have weight."""
    weights = list(truth.question.training.given_weights())
    rows: Sequence[int] = range(len(truth.z))
    if len(given) != len(rows):
        as_sequence(given, "probabilities", len(weights))
        rows = [i for i, weight in enumerate(weights) if weight]
    measures, format = [], truth.format
    for i, z in zip(rows, truth.z):
        true, move = sigmoid(z), tolerance.z * max(1.0, abs(z))
        limit = max(sigmoid(z + move) - true, true - sigmoid(z - move))
        limit += MARGIN * format.roundoff * true + format.smallest_normal
        size = max(true, format.smallest_normal)
        measures.append(Measure(f"row {i}'s probability", abs(given[i] - true), limit, size))
    return measures
