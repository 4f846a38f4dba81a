"""Judging someone else's answer."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, Optional

from ..data.training import Training
from ..data.values import as_sequence, read_number, read_vector, shown
from ..errors import InputError
from ..runtime.floats import LARGE
from ..runtime.hints import Label, Labels, Numbers, PerRow, Rows
from .diagnosis import diagnose
from .kernels import nearest, penalty
from .proof import Names, Proof, plain, prove, read_problem
from .verifier import Data, Evaluation

RIGHT = 9  # An answer with this many digits needs no diagnosis.


class Report(NamedTuple):
    """How right an answer is."""

    digits: float  # Of the worst parameter; or fewer, if the log-odds are far less accurate.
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


def z_digits(params: Sequence[float], truth: Sequence[Fraction], data: Data) -> float:
    """Digits by the worst row's z. Where columns nearly cancel, these can be far fewer.

    An error counts against a hundred times |z|, or 100 if that is more. What the rounding of the
    parameters to doubles could cause is forgiven.
    """
    errors, error_unit = data.predictors([Fraction(a) - b for a, b in zip(params, truth)], offset=0)
    zs, unit = data.predictors(truth)
    forgiven = sum(abs(value) * peak for value, peak in zip(truth, data.peaks)) / 2**50
    shares = [
        (Fraction(abs(error), error_unit) - forgiven) / max(1, abs(z) // unit) / 100
        for error, z in zip(errors, zs)
    ]
    return abs(math.log10(max(float(min(max(shares), Fraction(1))), 1e-16)))


def check(
    params: Numbers,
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
) -> Report:
    """How right `params` are, the intercept first, as an answer to `fit`'s problem.

    >>> round(check([0.693], [[], [], []], [0, 1, 1]).digits, 1)
    3.7
    """
    return judge(
        params, read_problem(X, y, intercept, weights, offset, l2, l1, firth, positive, names)
    )


def judge(params: Numbers, problem: Training) -> Report:
    given = list(read_vector(params, "params"))
    data = Data(plain(problem))
    if len(given) == data.size:
        answer = given
    elif len(given) == data.size + (-1 if data.intercept else 1):  # Is it the intercept?
        answer = [0.0, *given] if data.intercept else given[1:]
    else:
        raise InputError(f"params has length {len(given)}, where {data.size} is needed")
    proof = prove(problem, data)
    truth = [(low + high) / 2 for low, high in proof.bounds]
    digits, witness = correct_digits(answer, truth, data.peaks), proof.certificate["witness"]
    worst = min([*digits, min(16.0, z_digits(answer, truth, data))])
    if len(given) > len(answer):  # An intercept that was not asked for should be 0.
        worst = min(worst, *correct_digits(given[:1], [Fraction(0)], [Fraction(1)]))

    def objective(values: Iterable[Any]) -> Fraction:
        exact = [Fraction(value) for value in values]
        return penalty(data, exact) - Evaluation(data, exact, witness["precision"]).loglik()

    excess = max(0.0, nearest(objective(answer) - objective(witness["centre"])))
    diagnosis = None if worst >= RIGHT else diagnose(given, problem, proof.params)
    return Report(worst, digits, excess, diagnosis, proof)


def assert_close(
    params: Numbers,
    X: Rows,
    y: Labels,
    *,
    digits: float = RIGHT,
    intercept: bool = True,
    weights: PerRow = None,
    offset: PerRow = None,
    l2: float = 0.0,
    l1: float = 0.0,
    firth: bool = False,
    positive: Optional[Label] = None,
    names: Names = None,
) -> None:
    """For pytest: raise AssertionError, with the cause, unless every parameter has these digits.

    >>> assert_close([0.693], [[], [], []], [0, 1, 1], digits=3)
    """
    __tracebackhide__ = True
    digits = read_number(digits, "digits")
    problem = read_problem(X, y, intercept, weights, offset, l2, l1, firth, positive, names)
    params = as_sequence(params, "params")
    for j, value in enumerate(params):
        if isinstance(value, float) and not abs(value) <= LARGE:
            raise AssertionError(f"parameter {j} is {shown(value)}")
    report = judge(params, problem)
    if not report.digits >= digits:
        by_digits = dict(zip(report.digits_by_parameter, report.proof.names))
        other = "the extra intercept" if len(params) > len(report.proof.names) else "some row's z"
        name = by_digits.get(report.digits, other)
        raise AssertionError(
            f"{name} has {report.digits:.1f} correct digits, where {digits:g} are needed: "
            f"{report.diagnosis or 'the rest is rounding'}. The optimum is {report.proof.params}"
        )
