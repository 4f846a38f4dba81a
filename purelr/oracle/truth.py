"""A proved optimum, and how far from it a right answer may be."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple, Optional

from ..data.training import read_training
from ..errors import CollinearityError
from .conditioning import Sensitivity
from .formats import BINARY64, Format
from .kernels import penalty
from .long_numbers import long_numbers
from .proof import prove
from .question import Question
from .uniqueness import enough_columns, with_columns
from .verifier import Evaluation

MARGIN = 10  # An answer may be this many times as far off as rounding the inputs would put it.
NEGLIGIBLE_Z = Fraction(1, 100)  # A parameter that moves no z this far is judged at this size.
CANCELLED_DIGITS = 2  # z may have this many fewer digits than the parameters that add up to it.
WORST_Z = 0.1  # No precision excuses more.


class Tolerance(NamedTuple):
    """The largest errors that pass. All are absolute, but z's is a share of max(1, |z|)."""

    digits: float
    params: Optional[list[float]]  # None where the optimum is not unique.
    z: float
    loss: Optional[float]  # Only where the optimum is not unique.
    loglik: float
    stderr: Optional[list[float]]


class Truth:
    """Where the optimum is not `unique`, `params` is one optimum, and `proof` has fewer columns."""

    @long_numbers()
    def __init__(self, question: Question, format: Format):
        self.question, self.format = question, format
        self.data = proved = question.data()
        self.names = question.training.problem.names
        try:
            self.proof, self.unique = prove(question, self.data), True
        except CollinearityError:
            fewer = self._with_fewer_columns()
            if fewer is None:
                raise
            proved = fewer.data()
            self.proof, self.unique = prove(fewer, proved), False

        witness = self.proof.certificate["witness"]
        centre = dict(zip(self.proof.names, map(Fraction, witness["centre"])))
        self.params = [centre.get(name, Fraction(0)) for name in self.names]
        zs, unit = self.data.predictors(self.params)
        self.z = [quotient(z, unit) for z in zs]
        self.loss = self.objective(self.params)
        self.scales = [
            max(abs(value), NEGLIGIBLE_Z / (peak or 1))
            for value, peak in zip(self.params, self.data.peaks)
        ]
        self._moves = Sensitivity(proved, witness)

    def _with_fewer_columns(self) -> Optional[Question]:
        asked, slopes = self.question.numbers, self.names[self.data.intercept :]
        found = enough_columns(asked)
        if found is None:
            return None
        names = [slopes[j] for j in found[0]]
        return Question(read_training(**with_columns(asked, found[0]), names=names))

    @long_numbers()
    def objective(self, params: Sequence[Fraction]) -> Fraction:
        precision = self.proof.certificate["witness"]["precision"]
        return penalty(self.data, params) - Evaluation(self.data, params, precision).loglik()

    def rounded_z(self) -> list[float]:
        """To 20 places, beyond which a true 0 would show the proof's own residue."""
        return [round(z, 20) + 0.0 for z in self.z]

    def attainable_digits(self) -> float:
        """Of the worst parameter, or of z if no optimum is unique."""
        if not self.unique:
            return digits_of(self._z_noise())
        noises = self._param_noises()
        return min((digits_of(n / _float(s)) for n, s in zip(noises, self.scales)), default=16.0)

    def is_beyond_format(self) -> bool:
        """Whether even the rounded optimum would fail, so that no program could pass."""
        sizes = [abs(value) for value in self.proof.params] + list(map(_float, self.data.peaks))
        sizes += self.question.numbers["weights"]
        large = self.format.rounded(max(sizes)) == math.inf
        return large or 2 * self._z_noise() > WORST_Z

    def strict_limit(self, j: int) -> float:
        """The error that would change a sign, or what l1 selects, if rounding could not."""
        true, is_selected = self.proof.params[j], bool(self.data.l1) and j in self.data.slopes
        if not any(self.proof.bounds[j]) and is_selected:
            return 0.0 if self._moves.spare_l1[j] > MARGIN * self.format.roundoff else math.inf
        if abs(true) > MARGIN * self.format.roundoff * self._moves.params[j]:
            return abs(true) / 2 if is_selected else abs(true)
        return math.inf

    def tolerance(self, digits: float, is_relaxed: bool) -> Tolerance:
        """If it `is_relaxed`, no parameter needs more digits than the precision allows."""
        share, margin, proof = 10.0**-digits, MARGIN * self.format.roundoff, self.proof
        z_digits = max(digits - CANCELLED_DIGITS, min(digits, 1)) if self.unique else digits
        z = max(10.0**-z_digits, min(MARGIN * self._z_noise(), WORST_Z))
        loglik = max(share * -proof.loglik, margin * (self._moves.loglik - proof.loglik))
        if self.data.l1 or self.data.l2:  # Then it changes as fast as the penalty does.
            loglik += 2 * max(share, margin) * _float(penalty(self.data, self.params))
        if not self.unique:
            return Tolerance(digits, None, z, loglik, loglik, None)
        params = [
            min(max(share * _float(scale), MARGIN * noise * is_relaxed), self.strict_limit(j))
            for j, (scale, noise) in enumerate(zip(self.scales, self._param_noises()))
        ]
        stderr_share = max(share, min(margin * self._moves.stderr, WORST_Z))
        stderr = None if proof.stderr is None else [stderr_share * value for value in proof.stderr]
        return Tolerance(digits, params, z, None, loglik, stderr)

    def _param_noises(self) -> list[float]:
        return [self.format.roundoff * move for move in self._moves.params]

    def _z_noise(self) -> float:
        shares = (move / max(1.0, abs(z)) for move, z in zip(self._moves.z, self.z))
        return self.format.roundoff * max(shares)


def _float(value: Fraction) -> float:
    return BINARY64.nearest(value)


def quotient(numerator: int, denominator: int) -> float:
    try:
        return numerator / denominator
    except OverflowError:
        return math.inf if numerator > 0 else -math.inf


def digits_of(share: float) -> float:
    """-log10 of a relative error, from 0 to 16."""
    return abs(math.log10(max(share, 1e-16))) if share < 1 else 0.0
