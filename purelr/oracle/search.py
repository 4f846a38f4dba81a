"""The search for a certificate. Floats propose, and what they say is proved or replaced."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ..errors import CollinearityError, ConvergenceError, ProofError, SeparationError
from ..maths.integers import as_integers
from ..method import Method
from ..optimum import find_optimum
from ..verdicts.directions import separation_error
from .existence import count_dependences, separating_direction
from .question import Question
from .refine import approach, refine
from .verifier import FORMAT, VERSION, Data, separation_claims

Certificate = dict[str, Any]


def find_certificate(question: Question, data: Data, digits: int) -> Certificate:
    """Of one optimum. Where there is none it raises, and a SeparationError has a certificate."""
    training = question.training
    try:
        start = find_optimum(training, Method(training.problem)).params
    except CollinearityError as error:
        if not question.was_rounded or _is_confirmed(error, data):
            raise
        return _without_floats(question, data, digits, [0] * data.size)
    except SeparationError as error:
        if not question.was_rounded:
            raise _certified(error, data) from None
        return _without_floats(question, data, digits, error.direction, error)
    except ConvergenceError as error:  # What is flat to floats may not be to `decimal`.
        _require_overlap(question, data, as_integers(error.params)[0])
        try:
            return _from_start(data, error.params, digits)
        except ProofError as failure:
            raise ProofError(f"{failure}. Floats gave no good start: {error}") from None
    try:
        return _from_start(data, start, digits)
    except ProofError:
        if not question.was_rounded:
            raise
        _require_overlap(question, data, as_integers(start)[0])
        raise


def _is_confirmed(error: CollinearityError, data: Data) -> bool:
    """Whether the exact columns are dependent too. Trying the accused ones first is faster."""
    accused = [j for j, value in enumerate(error.direction) if value]
    if data.l1 or data.l2:  # A tie under l1 depends on the direction's own proportions.
        moves, _ = data.predictors([Fraction(value) for value in error.direction], offset=0)
        return not data.l2 and not any(moves)
    return any(count_dependences(data, places) for places in (accused, range(data.size)))


def _without_floats(
    question: Question,
    data: Data,
    digits: int,
    guess: Sequence[int],
    verdict: "SeparationError | None" = None,
) -> Certificate:
    _require_overlap(question, data, guess, verdict)
    if data.l1:
        raise ProofError(
            "no proof was found: the nearest doubles have no one optimum to start from"
        )
    return _certificate(data, *refine(data, approach(data), digits))


def _from_start(data: Data, start: Sequence[float], digits: int) -> Certificate:
    try:
        return _certificate(data, *refine(data, start, digits))
    except ProofError:
        if data.l1:
            raise
        return _certificate(data, *refine(data, approach(data), digits))


def _require_overlap(
    question: Question, data: Data, guess: Sequence[int], verdict: "SeparationError | None" = None
) -> None:
    """The `verdict` of floats keeps its words if it is true of the exact numbers."""
    direction, split = separating_direction(data, guess)
    if not split:
        return
    is_complete = split == len(data.rows)
    if verdict is None or (verdict.direction, verdict.complete) != (direction, is_complete):
        verdict = separation_error(question.training.problem, direction, split)
    raise _certified(verdict, data) from None


def _certified(error: SeparationError, data: Data) -> SeparationError:
    witness = {"direction": [hex(value) for value in error.direction]}
    error.certificate = _certificate(data, separation_claims(data, error.direction), witness)
    return error


def _certificate(data: Data, claims: dict[str, Any], witness: dict[str, Any]) -> Certificate:
    header = {"format": FORMAT, "version": VERSION, "sha256": data.sha256}
    return {**header, "claims": {"inputs": data.inputs, **claims}, "witness": witness}
