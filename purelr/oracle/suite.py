"""The conformance suite: each problem with its true answer, and the errors that still pass."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Optional

from ..data.values import read_number
from ..errors import CollinearityError, SeparationError
from ..maths.logistic import sigmoid
from ..maths.vector import dot
from . import kernels
from .formats import BINARY64, Format, read_format
from .problems import GROUPS, POINTS
from .question import read_question
from .truth import Tolerance, Truth

SUITE_FORMAT, SUITE_VERSION = "purelr-suite", 2
SUITE_DIGITS = 6
NO_MORE: dict[str, Any] = {"firth": False, "positive": None, "names": None}


class Standard:
    """What is asked of a program. Digits that are named are needed in full."""

    def __init__(self, digits: Optional[float], precision: str):
        self.format: Format = read_format(precision, "precision")
        self.is_relaxed = digits is None
        usual = min(SUITE_DIGITS, self.format.usual_digits)
        self.digits = usual if digits is None else read_number(digits, "digits", 0, 300)


class Case:
    """A problem, in full as a program gets it. Its answer is proved when it is first needed."""

    def __init__(
        self, name: str, group: str, grade: int, given: dict[str, Any], standard: Standard
    ):
        self.name, self.group, self.grade, self.standard = name, group, grade, standard
        count = len(given["y"])
        self.problem: dict[str, Any] = {
            "X": [list(map(float, row)) for row in given["X"]],
            "y": list(map(float, given["y"])),
            "weights": list(map(float, given.get("weights", [1] * count))),
            "offset": list(map(float, given.get("offset", [0] * count))),
            "intercept": given.get("intercept", True),
            "l2": float(given.get("l2", 0)),
            "l1": float(given.get("l1", 0)),
        }

    @cached_property
    def solved(self) -> tuple[str, Optional[Truth]]:
        """The verdict; and the truth, unless no optimum exists."""
        try:
            truth = Truth(read_question(**self.problem, **NO_MORE), self.standard.format)
        except SeparationError:
            return "separated", None
        except CollinearityError:
            return "rank_deficient", None
        return "optimum" if truth.unique else "rank_deficient", truth

    def tolerance(self, truth: Truth) -> Tolerance:
        """Rounded to two digits, which makes it the same on every runtime."""
        exact = truth.tolerance(self.standard.digits, self.standard.is_relaxed)
        return Tolerance(exact.digits, *map(_rounded, exact[1:]))

    def answer(self) -> dict[str, Any]:
        verdict, truth = self.solved
        if truth is None:
            return {"verdict": verdict}
        proof, z = truth.proof, iter(truth.rounded_z())
        shared = {
            "loglik": proof.loglik,
            "z": [next(z) if w else None for w in self.problem["weights"]],
        }
        if not truth.unique:
            return {"verdict": verdict, "loss": BINARY64.nearest(truth.loss), **shared}
        figures = {"params": proof.params, "stderr": proof.stderr, "decimals": proof.decimals()}
        return {"verdict": verdict, **figures, **shared}

    def point(self, at: Sequence[float]) -> dict[str, Any]:
        """The loss and its derivatives there. Each is judged against the size of its terms."""
        loss, hessian = kernels.loss(at, **self.problem), kernels.hessian(at, **self.problem)
        roots = [math.sqrt(row[j]) for j, row in enumerate(hessian)]
        share, least = 10.0**-self.standard.digits, self.standard.format.smallest_normal
        tolerance = {
            "loss": share * loss + least,
            "gradient": [share * size + least for size in self._gradient_sizes(at)],
            "hessian": [[share * a * b + least for b in roots] for a in roots],
        }
        values = {
            "loss": loss,
            "gradient": kernels.gradient(at, **self.problem),
            "hessian": hessian,
        }
        return {
            "at": list(at),
            **values,
            "tolerance": {k: _rounded(v) for k, v in tolerance.items()},
        }

    def _gradient_sizes(self, at: Sequence[float]) -> list[float]:
        problem, first = self.problem, int(self.problem["intercept"])
        sizes = [0.0] * first + [problem["l2"] * abs(b) + problem["l1"] for b in at[first:]]
        for x, y, weight, offset in zip(*(problem[key] for key in ("X", "y", "weights", "offset"))):
            row = [1.0] * first + x
            z = offset + dot(row, at)
            residual = weight * (y * sigmoid(-z) + (1 - y) * sigmoid(z))
            sizes = [size + residual * abs(cell) for size, cell in zip(sizes, row)]
        return sizes

    def as_json(self) -> dict[str, Any]:
        header = {"name": self.name, "group": self.group, "grade": self.grade}
        content = {**header, "problem": self.problem, "answer": self.answer()}
        truth = self.solved[1]
        if truth is not None:
            limits = self.tolerance(truth)._asdict()
            content["tolerance"] = {
                key: limit for key, limit in limits.items() if limit is not None
            }
            if truth.is_beyond_format():
                content["beyond_precision"] = True
        if self.name in POINTS:
            content["points"] = list(map(self.point, POINTS[self.name]))
        return content


def _rounded(limit: Any) -> Any:
    if isinstance(limit, list):
        return list(map(_rounded, limit))
    return limit and float(f"{limit * 1.001:.2g}")  # The factor keeps round numbers off ties.


def cases(standard: Standard) -> Iterator[Case]:
    for group, entries in GROUPS.items():
        for name, grade, given in entries():
            yield Case(name, group, grade, given, standard)


def suite(*, digits: Optional[float] = None, precision: str = "binary64") -> dict[str, Any]:
    """Every case, as plain JSON values, with tolerances for these digits and this precision.

    >>> suite()["cases"][0]["name"]
    'one_column'
    """
    every_case = [case.as_json() for case in cases(Standard(digits, precision))]
    header = {"format": SUITE_FORMAT, "version": SUITE_VERSION, "precision": precision}
    return {**header, "cases": every_case}
