"""The suite, its export, and the runner."""

import json
import math
import sys
from xml.etree import ElementTree

import pytest
from problems import ROOT, stored

import purelr
from purelr import InputError, oracle
from purelr.oracle.formats import BINARY32, FORMATS

SUITE = oracle.suite()
FEW = ["--case", "one_column,lasso,complete"]
ANSWER = SUITE["cases"][0]["answer"]["params"]
ADAPTER = ROOT / "examples" / "adapters" / "with_purelr.py"


def by_purelr(problem):
    try:
        return {"params": purelr.fit(**problem).params}
    except purelr.SeparationError:
        return {"verdict": "separated"}
    except purelr.CollinearityError:
        return {"verdict": "rank_deficient"}


def python(code):
    return ["--", sys.executable, "-S", "-c", "import sys\nfrom json import *\n" + code]


def test_the_cases_of_version_1_are_unchanged():
    cases = {case["name"]: case for case in SUITE["cases"]}
    for old in stored("suite-v1.json")["cases"]:
        new = cases[old["name"]]
        assert {**new["answer"], **old["answer"]} == new["answer"]
        assert all(old[key] == new[key] for key in ("group", "grade", "problem"))


@pytest.mark.slow
def test_purelr_passes_with_twelve_digits():
    score = oracle.conform(by_purelr, digits=12)
    assert (score.passed, score.failed) == (len(SUITE["cases"]), 0)


def passes_by_the_export(case, params):
    """The rule of docs/conformance.md, as a program with no purelr would apply it."""
    problem, answer, tolerance = case["problem"], case["answer"], case["tolerance"]
    for x, offset, true in zip(problem["X"], problem["offset"], answer["z"]):
        z = offset + sum(a * b for a, b in zip([1] * problem["intercept"] + x, params))
        if true is not None and abs(z - true) > tolerance["z"] * max(1, abs(true)):
            return False
    return all(abs(a - b) <= t for a, b, t in zip(params, answer["params"], tolerance["params"]))


@pytest.mark.parametrize("error", [0, 3e-7, 3e-6])
@pytest.mark.slow
def test_the_export_judges_as_the_runner_does(error):
    cases = [case for case in SUITE["cases"] if "params" in case["answer"]][::2]
    answers = [[b * (1 + error) for b in case["answer"]["params"]] for case in cases]
    replies = iter(answers)
    names = [case["name"] for case in cases]
    score = oracle.conform(
        lambda _: {"params": next(replies), "verdict": "not_converged"}, cases=names
    )
    by_export = list(map(passes_by_the_export, cases, answers))
    assert [result.outcome == "pass" for result in score.results] == by_export
    assert all(by_export) if error == 0 else sum(by_export) < len(cases) - 1 or error < 1e-6


def test_a_solver_in_binary32_is_held_to_that():
    def in_binary32(problem):
        X = [list(map(BINARY32.rounded, row)) for row in problem["X"]]
        return {"params": list(map(BINARY32.rounded, by_purelr({**problem, "X": X})["params"]))}

    names = ["clinical_units", "unix_seconds"]
    assert oracle.conform(in_binary32, cases=names, precision="binary32").passed == 2
    assert oracle.conform(in_binary32, cases=names).outcomes["unix_seconds"] == "wrong"


@pytest.mark.slow
@pytest.mark.parametrize("format", FORMATS[1:], ids=lambda format: format.name)
def test_the_rounded_optimum_passes_wherever_a_format_can_hold_it(format):
    groups = ["badly_scaled", "ill_conditioned", "extreme_tails", "weighted"]

    def rounded(problem):
        return {"params": list(map(format.rounded, by_purelr(problem)["params"]))}

    score = oracle.conform(rounded, groups=groups, precision=format.name)
    assert score.failed == 0 and score.passed > 8 and score.outcomes["huge_column"] == "unsupported"


@pytest.mark.parametrize(
    "reply, outcome",
    [
        ({"params": ANSWER}, "pass"),
        ({"params": ANSWER, "verdict": "not_converged"}, "pass"),
        ({"params": [0, 0], "verdict": "not_converged"}, "declined"),
        ({"verdict": "not_converged"}, "declined"),
        ({"params": [0, 0]}, "wrong"),
        ({"params": [math.nan, 0]}, "wrong"),
        ({"params": ANSWER[1:]}, "wrong"),
        ({"params": ANSWER, "loglik": -1}, "wrong"),
        ({"params": ANSWER, "stderr": [1, 1]}, "wrong"),
        ({"verdict": "rank_deficient"}, "wrong"),
        ({"verdict": "fine"}, "error"),
        ({"params": "none"}, "error"),
        ({}, "error"),
        (None, "error"),
        ({"unsupported": "why"}, "unsupported"),
    ],
)
def test_outcomes(reply, outcome):
    score = oracle.conform(lambda problem: reply, cases="one_column")
    assert score.outcomes == {"one_column": outcome}
    assert score.failed == (outcome in ("wrong", "declined", "error"))


def test_an_exception_or_a_changed_problem_spoils_no_other_case():
    def solve(problem):
        problem["X"].clear()
        return 1 / 0

    first, second, *_ = oracle.conform(solve, cases="three_columns", derivatives=True).results
    assert first.note == second.note == "ZeroDivisionError: division by zero"
    assert "Traceback" in first.output and second.name == "three_columns@0"


@pytest.mark.slow
def test_a_failure_is_shrunk_to_a_few_round_numbers():
    def forgets_the_offset(problem):
        return by_purelr({**problem, "offset": None})

    assert oracle.conform(by_purelr, random=40, seed=1).passed == 40
    first = oracle.conform(forgets_the_offset, random=40, seed=1).surprises[0]
    small = first.shrunk
    assert len(small["y"]) <= 4 and len(small["X"][0]) == 1 and any(small["offset"])
    assert all(float(f"{x:.2g}") == x for x in [*small["offset"], *(x for (x,) in small["X"])])
    assert not oracle.check(forgets_the_offset(small)["params"], **small).passed
    again = oracle.conform(forgets_the_offset, random=1, seed=int(first.name.split("_")[1]))
    assert again.results[0].expected == first.expected


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"cases": ["one_colum"]}, "Did you mean 'one_column'"),
        ({"groups": "none"}, "no group"),
        ({"groups": "ill_conditioned", "grade": 1}, "within this grade"),
        ({"expected": {"gone": "wrong"}}, "no case 'gone'"),
        ({"expected": {"lasso": "FAIL"}}, "none of pass"),
    ],
)
def test_a_mistyped_choice_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        oracle.conform(by_purelr, **options)


@pytest.mark.parametrize("batch", [[], ["--batch"]])
@pytest.mark.parametrize(
    "code, result, note",
    [
        (f"print(dumps({{'params': {ANSWER}}}), flush=True)", "pass", ""),
        ("print('{\"params\": [NaN, 1]}', flush=True)", "FAIL", "is NaN"),
        ("print('hello', flush=True)", "FAIL", "not JSON"),
        ("1 / 0", "FAIL", "exit status 1: ZeroDivisionError"),
        ("sys.exit()", "FAIL", "without a reply"),
        ("[print('x' * 999, end='') for _ in iter(int, 1)]", "FAIL", "printed too much"),
    ],
)
@pytest.mark.slow
def test_a_bad_reply_fails_that_case_only(code, result, note, batch, run):
    program = python(
        "for p in map(loads, sys.stdin):\n"
        " if p['l1']: print(dumps({'unsupported': 'l1'}), flush=True)\n"
        " elif len(p['y']) == 6: print(dumps({'verdict': 'separated'}), flush=True)\n"
        f" else: {code}"
    )
    status, text, _ = run("conform", "--json", *batch, *FEW, *program)
    first, *others = json.loads(text)["cases"]
    assert (first["result"], status) == (result, int(result == "FAIL"))
    assert note in first.get("note", "")
    assert [case["result"] for case in others] == ["unsupported", "pass"]


@pytest.mark.slow
def test_a_program_that_hangs(run):
    hangs = ["--timeout", 0.3, "--case", "many_rows", *python("import time; time.sleep(60)")]
    assert "no answer in 0.3 s" in run("conform", *hangs)[1]
    status, _, error = run("conform", "--batch", *hangs)
    assert status == 2 and "flush" in error


def test_batch_mode_uses_one_process_and_shows_each_cases_own_output(run):
    code = "for k, _ in enumerate(sys.stdin):\n print('case', k, file=sys.stderr, flush=True)\n"
    code += " print(dumps({'params': [0, 0]}), flush=True)"
    rows = json.loads(run("conform", "--batch", "--json", *FEW, *python(code))[1])["cases"]
    assert [row["output"] for row in rows] == ["case 0\n", "case 1\n", "case 2\n"]
    text = run("conform", "--batch", *FEW, *python(code))[1]
    assert all(f"\n    {label}: " in text for label in ("got", "expected", "diagnosis", "output"))


@pytest.mark.slow
def test_an_adapter_that_reads_all_its_input_still_works(run, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    code = "import purelr; print(dumps({'params': purelr.fit(**load(sys.stdin)).params}, indent=1))"
    assert run("conform", "--case", "elastic_with_all", *python(code))[0] == 0
    options = ["--batch", "--derivatives", "--group", "crossed"]
    assert run("conform", *options, "--", sys.executable, ADAPTER)[0] == 0


def test_expected_outcomes_notice_any_change(run, tmp_path):
    known, xml = tmp_path / "known.json", tmp_path / "results.xml"
    separated = python("print('<&\\x01', file=sys.stderr); print(dumps({'verdict': 'separated'}))")
    status, text, _ = run("conform", *FEW, "--save-expected", known, "--junit", xml, *separated)
    assert status == 1 and "Pass 1, fail 2 (2 wrong), unsupported 0" in text
    assert json.loads(known.read_text()) == {"one_column": "wrong", "lasso": "wrong"}
    failures = ElementTree.parse(xml).findall("testcase/failure")
    assert len(failures) == 2 and "<&" in failures[0].text

    assert run("conform", *FEW, "--expected", known, "--junit", xml, *separated)[0] == 0
    assert ElementTree.parse(xml).getroot().attrib.items() >= {("failures", "0"), ("skipped", "2")}
    for reply in ({"params": ANSWER}, {"unsupported": "now"}):
        options = ["--case", "one_column", "--expected", known, *python(f"print(dumps({reply}))")]
        status, text, _ = run("conform", *options)
        assert status == 1 and "Not as expected: one_column" in text


@pytest.mark.slow
def test_the_threshold_and_the_export(run, tmp_path):
    always = python("print(dumps({'verdict': 'separated'}))")
    assert run("conform", *FEW, "--threshold", 0.3, *always)[0] == 0
    assert run("conform", *FEW, "--threshold", 0.4, *always)[0] == 1
    assert run("conform", *FEW, *python("print(dumps({'unsupported': 'all'}))"))[0] == 1
    assert run("conform", "--export", tmp_path / "suite.json")[:2] == (0, "")
    assert json.loads((tmp_path / "suite.json").read_text()) == SUITE
    assert run("conform")[0] == run("conform", "--", "no-such-program")[0] == 2
