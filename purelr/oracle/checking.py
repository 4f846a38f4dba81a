"""Judging someone else's answer."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, Optional

from ..errors import InputError
from ..inputs import read_vector
from .diagnosis import diagnose
from .kernels import nearest, penalty
from .proof import Proof, Rows, plain, prove, read_problem
from .verifier import Data, Evaluation

RIGHT = 9  # An answer with this many digits needs no diagnosis.


class Report(NamedTuple):
    digits: float  # Of the worst parameter.
    digits_by_parameter: list[float]
    excess_loss: float
    diagnosis: Optional[str]
    proof: Proof


def correct_digits(
    params: Sequence[float], truth: Sequence[Fraction], peaks: Sequence[Fraction]
) -> list[float]:
    """-log10 of each relative error, from 0 to 16.

    A true value too small to move any z by 0.01 counts as that size, so that 0 can be judged.
    `peaks` has each column's largest |x|.
    """
    errors = [
        abs(Fraction(value) - true) / max(abs(true), Fraction(1, 100) / (peak or Fraction(1)))
        for value, true, peak in zip(params, truth, peaks)
    ]
    return [abs(math.log10(max(float(min(error, Fraction(1))), 1e-16))) for error in errors]


def check(params: Iterable[float], X: Rows, y: Iterable[Any], **options: Any) -> Report:
    """How right `params` are, the intercept first, as an answer to `fit`'s problem."""
    problem, given = read_problem(X, y, options), list(read_vector(params, "params"))
    data = Data(plain(problem))
    if len(given) == data.size:
        answer = given
    elif len(given) == data.size + (-1 if data.intercept else 1):  # Is it the intercept?
        answer = [0.0, *given] if data.intercept else given[1:]
    else:
        raise InputError(f"params has length {len(given)}, where {data.size} is needed")
    proof = prove(problem, data)
    digits = correct_digits(answer, [(low + high) / 2 for low, high in proof.bounds], data.peaks)
    worst, witness = min(digits, default=16.0), proof.certificate["witness"]
    if len(given) > len(answer):  # An intercept that was not asked for should be 0.
        worst = min(worst, *correct_digits(given[:1], [Fraction(0)], [Fraction(1)]))

    def objective(values: Iterable[Any]) -> Fraction:
        exact = [Fraction(value) for value in values]
        return penalty(data, exact) - Evaluation(data, exact, witness["precision"]).loglik()

    excess = max(0.0, nearest(objective(answer) - objective(witness["centre"])))
    diagnosis = None if worst >= RIGHT else diagnose(given, problem)
    return Report(worst, digits, excess, diagnosis, proof)


def assert_close(
    params: Iterable[float], X: Rows, y: Iterable[Any], *, digits: float = RIGHT, **options: Any
) -> None:
    """For pytest: raise AssertionError, with the cause, unless every parameter has these digits."""
    __tracebackhide__ = True
    report = check(params, X, y, **options)
    if not report.digits >= digits:
        names = dict(zip(report.digits_by_parameter, report.proof.names))
        name = names.get(report.digits, "the extra intercept")
        raise AssertionError(
            f"{name} has {report.digits:.1f} correct digits, where {digits} are needed: "
            f"{report.diagnosis or 'the rest is rounding'}. The optimum is {report.proof.params}"
        )
