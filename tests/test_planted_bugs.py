"""The suite passes a right solver, and catches each bug that is planted in a copy of it."""

from pathlib import Path

import pytest
from planted import first_bugs, later_bugs

from purelr import oracle
from purelr.oracle.conformance import Plan, asking
from purelr.oracle.scoring import FAILURES
from purelr.oracle.suite import Standard

SOURCE = Path(first_bugs.__file__).with_name("solver.py").read_text(encoding="utf-8")
BUGS = {**first_bugs.BUGS, **later_bugs.BUGS}
PLAN = Plan(Standard(None, "binary64"), (), (), 3, True, 0, None, None)  # It keeps its proofs.
PLAN.cases.sort(key=lambda case: len(case.problem["y"]) * len(case.problem["X"][0]) ** 2)


def solver(source):
    names = {}
    exec(source, names)
    return names["solve"]


@pytest.mark.slow
def test_the_right_solver_passes():
    score = oracle.conform(solver(SOURCE), derivatives=True)
    assert [(result.name, result.note) for result in score.surprises] == []
    assert score.passed == len(score.results) > 140


@pytest.mark.parametrize("bug", BUGS)
@pytest.mark.slow
def test_a_planted_bug_is_caught(bug):
    right, wrong = BUGS[bug]
    assert SOURCE.count(right) == 1
    solve = solver(SOURCE.replace(right, wrong))
    results = PLAN.results(asking(solve), explain=False)
    assert any(result.outcome in FAILURES for result in results)
