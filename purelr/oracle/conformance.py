"""Running a solver on the conformance suite."""

import copy
import statistics
import time
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, Optional

from ..data.cells import read_words
from ..data.tables import suggestion
from ..data.values import read_count, read_flag, shown
from ..errors import InputError, Option
from .fuzzing import random_cases, shrink
from .problems import GROUPS, POINTS
from .scoring import FAILURES, OUTCOMES, Ask, Reply, Result, try_case, try_point
from .suite import Standard
from .suite import cases as every_case

Expected = Optional[Mapping[str, str]]


class Conformance:
    """`passed`, `failed` and `unsupported` count the `results`. A failure is of any kind.

    `surprises` are the results that differ from what was expected, which by default is no failure.
    """

    def __init__(self, results: Sequence[Result], expected: Expected):
        self.results, self.outcomes = list(results), {r.name: r.outcome for r in results}
        self.counts = {outcome: [r.outcome for r in results].count(outcome) for outcome in OUTCOMES}
        self.passed, self.unsupported = self.counts["pass"], self.counts["unsupported"]
        self.failed = sum(self.counts[outcome] for outcome in FAILURES)
        self.surprises = [result for result in results if is_surprise(result, expected)]
        self.median_digits = statistics.median(
            [r.digits for r in results if r.digits is not None] or [0]
        )

    def __repr__(self) -> str:
        kinds = ", ".join(f"{self.counts[kind]} {kind}" for kind in FAILURES if self.counts[kind])
        return (
            f"Pass {self.passed}, fail {self.failed}{kinds and f' ({kinds})'}, "
            f"unsupported {self.unsupported}; median {self.median_digits:.1f} digits"
        )


def is_surprise(result: Result, expected: Expected) -> bool:
    if expected is None:
        return result.outcome in FAILURES
    return result.outcome != expected.get(result.name, "pass")


class Plan:
    """Which cases to try. Every option is checked before any is."""

    def __init__(
        self,
        standard: Standard,
        cases: Iterable[str],
        groups: Iterable[str],
        grade: int,
        derivatives: bool,
        random: int,
        seed: Optional[int],
        expected: Expected,
    ):
        self.standard, self.derivatives = standard, read_flag(derivatives, "derivatives")
        self.random = read_count(random, "random", 0)
        self.seed = time.time_ns() // 1000 % 10**9 if seed is None else read_count(seed, "seed", 0)
        if seed is not None and not self.random:
            raise InputError([Option("seed"), " needs ", Option("random")])
        known = list(every_case(standard))
        whole = [name.split("@")[0] for name in read_words(cases, "case")]  # With all its points.
        names = _read_known(whole, "case", [case.name for case in known])
        groups, grade = _read_known(groups, "group", list(GROUPS)), read_count(grade, "grade", 1, 3)
        takes_all = not (names or groups or self.random)
        self.cases = [
            case
            for case in known
            if case.name in names or (case.grade <= grade and (takes_all or case.group in groups))
        ]
        if not (self.cases or self.random):
            raise InputError(["no case in those groups is within this ", Option("grade")])
        points = [f"{name}@{k}" for name, some in POINTS.items() for k in range(len(some))]
        self.expected = _read_expected(expected, [case.name for case in known] + points)

    def results(self, ask: Ask, explain: bool = True) -> Iterator[Result]:
        for case in self.cases:
            yield try_case(ask, case, explain)
            for number, at in enumerate(POINTS.get(case.name, ()) if self.derivatives else ()):
                yield try_point(ask, case, number, at)
        unshrunk = set(FAILURES)  # One example of each is enough, and each takes hundreds of runs.
        for case in islice(random_cases(self.seed, self.standard), self.random):
            result = try_case(ask, case, explain)
            if result.outcome in unshrunk:
                unshrunk.remove(result.outcome)
                result = result._replace(shrunk=shrink(ask, case, result))
            yield result


def _read_known(given: Any, what: str, known: Sequence[str]) -> list[str]:
    names = read_words(given, what)
    for name in names:
        if name not in known:
            raise InputError(f"the suite has no {what} {name!r}", suggestion(name, known))
    return names


def _read_expected(expected: Any, known: Sequence[str]) -> Expected:
    if expected is None:
        return None
    if not isinstance(expected, Mapping):
        raise InputError(
            [Option("expected"), f" must map names to outcomes, not {shown(expected)}"]
        )
    _read_known([name for name in expected if not str(name).startswith("random_")], "case", known)
    for name, outcome in expected.items():
        if not (isinstance(outcome, str) and outcome in OUTCOMES):
            cause = f" has {shown(outcome)} for {name}, which is none of {', '.join(OUTCOMES)}"
            raise InputError([Option("expected"), cause])
    return expected


def conform(
    solve: Callable[[dict[str, Any]], Any],
    *,
    cases: Iterable[str] = (),
    groups: Iterable[str] = (),
    grade: int = 3,
    digits: Optional[float] = None,
    precision: str = "binary64",
    derivatives: bool = False,
    random: int = 0,
    seed: Optional[int] = None,
    expected: Expected = None,
) -> Conformance:
    """Score a function that takes a problem as a dict, and returns a reply as a dict.

    docs/conformance.md has both forms, and the options.

    >>> conform(lambda problem: {"verdict": "separated"}, cases=["complete", "lasso"])
    Pass 1, fail 1 (1 wrong), unsupported 0; median 0.0 digits
    """
    if not callable(solve):
        raise InputError(f"solve must be a function, not {shown(solve)}")
    standard = Standard(digits, precision)
    plan = Plan(standard, cases, groups, grade, derivatives, random, seed, expected)
    return Conformance(list(plan.results(asking(solve))), plan.expected)


def asking(solve: Callable[[dict[str, Any]], Any]) -> Ask:
    def ask(problem: dict[str, Any]) -> Reply:
        try:
            return Reply(solve(copy.deepcopy(problem)))
        except Exception as error:
            return Reply(None, f"{type(error).__name__}: {error}", traceback.format_exc())

    return ask
