"""`check`, `assert_close` and `Judge`: how right someone else's answer is."""

from typing import Optional

from ..data.values import read_number
from ..runtime.hints import Label, Labels, Numbers, PerRow, Rows
from .formats import read_format
from .judging import Answer, Report, judge
from .question import Names, read_question
from .truth import Tolerance, Truth


class Judge:
    """One proof, for many answers to one problem. It takes `check`'s options.

    >>> judge = Judge([[], [], []], [0, 1, 1])
    >>> [judge.check([value]).passed for value in (0.693, 0.69314718056)]
    [False, True]
    """

    def __init__(
        self,
        X: Rows,
        y: Labels,
        *,
        precision: str = "binary64",
        intercept: bool = True,
        weights: PerRow = None,
        offset: PerRow = None,
        l2: float = 0.0,
        l1: float = 0.0,
        firth: bool = False,
        positive: Optional[Label] = None,
        names: Names = None,
    ):
        question = read_question(X, y, intercept, weights, offset, l2, l1, firth, positive, names)
        self._truth = Truth(question, read_format(precision, "precision"))
        self.proof = self._truth.proof

    def __repr__(self) -> str:
        return f"<Judge of {self._truth.format.name} answers for {self._truth.names}>"

    def check(
        self,
        params: Numbers,
        *,
        digits: Optional[float] = None,
        stderr: Optional[Numbers] = None,
        loglik: Optional[float] = None,
        probabilities: Optional[Numbers] = None,
    ) -> Report:
        answer = Answer(params, stderr, loglik, probabilities)
        return judge(answer, self._truth, tolerance_for(self._truth, digits))

    def assert_close(
        self,
        params: Numbers,
        *,
        digits: Optional[float] = None,
        stderr: Optional[Numbers] = None,
        loglik: Optional[float] = None,
        probabilities: Optional[Numbers] = None,
    ) -> None:
        __tracebackhide__ = True
        report = self.check(
            params, digits=digits, stderr=stderr, loglik=loglik, probabilities=probabilities
        )
        _require_passed(report)


def tolerance_for(truth: Truth, digits: Optional[float]) -> Tolerance:
    """Digits that are asked for are needed in full. The default yields to the conditioning."""
    if digits is None:
        return truth.tolerance(truth.format.usual_digits, is_relaxed=True)
    return truth.tolerance(read_number(digits, "digits", 0, 300), is_relaxed=False)


def check(
    params: Numbers,
    X: Rows,
    y: Labels,
    *,
    digits: Optional[float] = None,
    precision: str = "binary64",
    stderr: Optional[Numbers] = None,
    loglik: Optional[float] = None,
    probabilities: Optional[Numbers] = None,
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

    The data are taken as their nearest doubles, which is how the judged program saw them.
    `precision` is the format that it computed in. Its other figures are judged if they are given.

    >>> round(check([0.693], [[], [], []], [0, 1, 1]).digits, 1)
    3.7
    """
    answer = Answer(params, stderr, loglik, probabilities)
    question = read_question(X, y, intercept, weights, offset, l2, l1, firth, positive, names)
    truth = Truth(question, read_format(precision, "precision"))
    return judge(answer, truth, tolerance_for(truth, digits))


def assert_close(
    params: Numbers,
    X: Rows,
    y: Labels,
    *,
    digits: Optional[float] = None,
    precision: str = "binary64",
    stderr: Optional[Numbers] = None,
    loglik: Optional[float] = None,
    probabilities: Optional[Numbers] = None,
    intercept: bool = True,
    weights: PerRow = None,
    offset: PerRow = None,
    l2: float = 0.0,
    l1: float = 0.0,
    firth: bool = False,
    positive: Optional[Label] = None,
    names: Names = None,
) -> None:
    """For pytest: raise AssertionError, with the cause, unless `check` passes the answer.

    >>> assert_close([0.693], [[], [], []], [0, 1, 1], digits=3)
    """
    __tracebackhide__ = True
    answer = Answer(params, stderr, loglik, probabilities)
    question = read_question(X, y, intercept, weights, offset, l2, l1, firth, positive, names)
    truth = Truth(question, read_format(precision, "precision"))
    _require_passed(judge(answer, truth, tolerance_for(truth, digits)))


def _require_passed(report: Report) -> None:
    __tracebackhide__ = True
    if report.faults:
        diagnosis = report.diagnosis or "the rest is rounding"
        cause = "" if diagnosis in report.faults else f": {diagnosis}"
        optimum = dict(zip(report.proof.names, report.proof.params))
        raise AssertionError(f"{'; '.join(report.faults)}{cause}. An optimum is {optimum}")
