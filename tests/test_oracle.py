"""Proved answers, and the verifier."""

import decimal
import json
import math
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from problems import ROOT, arguments, close, damaged_copies, nasty, ordinary, stored

import purelr
from purelr import CollinearityError, InputError, ProofError, PurelrError, SeparationError, oracle
from purelr.oracle import verifier
from purelr.oracle.verifier import Data, Rejected

CASES = [case for case in stored("cases.json") if not case.get("firth")]
SMALL = {"X": [[1], [2], [3], [4]], "y": [0, 1, 0, 1]}


def intervals(certificate):
    figures = [certificate["claims"].get(name, []) for name in ("params", "loglik", "stderr")]
    return [(Fraction(item["low"]), Fraction(item["high"])) for items in figures for item in items]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_forty_digit_answers(case):
    expect, problem = case["expect"], arguments(case)
    if expect["kind"] != "optimum":
        with pytest.raises(SeparationError if "complete" in expect else CollinearityError):
            oracle.certify(**problem)
        return
    proof = oracle.certify(**problem, digits=36)
    assert proof.params == list(map(float, expect["params"]))
    assert proof.loglik == float(expect["loglik"])
    assert proof.stderr == (list(map(float, expect["stderr"])) if "stderr" in expect else None)
    for text, (low, high), true in zip(
        proof.decimals(), proof.bounds, map(Fraction, expect["params"])
    ):
        assert low - abs(true) / 10**39 <= true <= high + abs(true) / 10**39
        assert abs(Fraction(text) - true) <= abs(true) / 10**35
    assert (
        oracle.verify(json.loads(json.dumps(proof.certificate)), **problem)
        == proof.certificate["claims"]
    )


@given(st.integers(0, 300))
@pytest.mark.slow
def test_intervals_hold_those_of_four_times_the_precision(seed):
    problem = nasty(seed)
    assume(seed != 111)  # Too flat for floats, so whether a proof is found is left open.
    try:
        rough = oracle.certify(**problem)
    except PurelrError as error:
        with pytest.raises(type(error)):
            oracle.certify(**problem, digits=80)
    else:
        fine = oracle.certify(**problem, digits=80)
        for (low, high), (a, b) in zip(intervals(rough.certificate), intervals(fine.certificate)):
            assert low <= a <= b <= high


@given(st.integers(0, 10**6), st.sampled_from([{}, {"l2": 2}, {"l1": 0.25}]))
@pytest.mark.slow
def test_true_zeros_are_zero(seed, options):
    X, y = ordinary(seed, 5, 1)
    X, y = (
        [[x, sign] for (x,) in X + X[:2] for sign in (-1, 1)],
        [t for t in y + [1 - y[0], 1 - y[1]] for _ in "ab"],
    )
    proof = oracle.certify(X, y, **options)
    assert repr(proof.params[2]) == "0.0"
    assert proof.bounds[2][0] <= 0 <= proof.bounds[2][1]
    assert proof.decimals()[2] == "0"


def test_l1_zeros_are_exact_and_the_tie_rounds_to_zero():
    assert oracle.certify(**SMALL, l1=1.25).bounds[1] == (0, 0)
    low, high = oracle.certify(**SMALL, l1=1).bounds[1]
    assert low < 0 < high and float(high) == 0
    assert 0 < oracle.certify(**SMALL, l1=1 - 2**-53).params[1] < 1e-15


def test_l1_with_more_columns_than_rows_or_a_constant_one():
    X, y = ordinary(1, 10, 40)
    assert oracle.certify(X, y, l1=0.5).params == close(purelr.fit(X, y, l1=0.5).params)
    assert oracle.certify([[-1, 1], [1, 1], [2, 1]], [0.5, 0, 1], l1=1e-40).params[2] == 0


def test_a_thousand_digits():
    proof = oracle.certify([[]], [0.75], weights=4, digits=1000)
    context = decimal.Context(1000)
    assert proof.decimals() == [str(context.ln(3))]
    assert proof.decimals("stderr") == [str(context.sqrt(decimal.Context(1010).divide(4, 3)))]


def test_decimals_stop_where_the_proof_does():
    assert oracle.certify([[]], [0.5], offset=0.405, digits=3).decimals() == ["-0.405"]
    (text,) = oracle.certify([[1]], [1], offset=780, l2=1, intercept=False).decimals()
    assert (
        Decimal(text) == pytest.approx(Decimal(-780).exp(), rel=Decimal("1e-6"), abs=0)
        and len(text) < 15
    )
    with pytest.raises(InputError, match="no figure 'stderr'"):
        oracle.certify(**SMALL, l2=1).decimals("stderr")


def test_flipped_proportions_are_exact():
    problem = {"X": [[0], [1]], "y": [1e-20, 0.3]}
    assert oracle.certify(**problem, positive=0).params == [
        -b for b in oracle.certify(**problem).params
    ]


def test_the_oracle_goes_on_where_floats_stop():
    X, y = [[0.0], [0.1], [0.1 + 0.2], [0.3], [0.5], [0.7]], [0, 0, 0, 1, 1, 1]
    assert 180 < oracle.certify(X, y).params[1] < 200


@pytest.mark.parametrize(
    "problem, error, cause",
    [
        ({"X": [[], []], "y": [0, 1], "offset": [1, 1 + 2**-52]}, ProofError, "halfway"),
        ({"X": [[1, 1], [-1, -1]], "y": [1, 0], "l1": 1}, ProofError, "no proof was found"),
        (
            {"X": [[]] * 2, "y": [0, 1], "offset": [1e9, -2e9]},
            ProofError,
            "Floats gave no good start",
        ),
        (
            {"X": [[1e-299]], "y": [0.5], "offset": 1e10, "intercept": False},
            InputError,
            "too large",
        ),
        (
            {"X": [[1e-299]], "y": [0.5], "weights": 1e-90, "intercept": False},
            ProofError,
            "too large",
        ),
        ({**SMALL, "digits": 1001}, InputError, "digits must be"),
        ({**SMALL, "firth": True}, InputError, "not convex"),
    ],
)
@pytest.mark.slow
def test_where_it_cannot_prove_it_says_so(problem, error, cause):
    with pytest.raises(error, match=cause):
        oracle.certify(**problem)


def test_the_callers_decimal_context_plays_no_part():
    expected = oracle.certify(**SMALL).certificate
    with decimal.localcontext(
        decimal.Context(2, decimal.ROUND_UP, traps=[decimal.Inexact, decimal.FloatOperation])
    ) as context:
        assert oracle.certify(**SMALL).certificate == expected
        assert not any(context.flags.values())


def test_the_verifier_runs_alone(tmp_path):
    (tmp_path / "verifier.py").write_bytes((ROOT / "purelr/oracle/verifier.py").read_bytes())
    given = json.dumps([stored("certificate-v1.json"), oracle.describe(**SMALL)])
    code = "import json, sys, verifier; print(verifier.verify(*json.load(sys.stdin))['kind'])"
    result = subprocess.run(
        [sys.executable, "-S", "-E", "-c", code],
        input=given,
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.stdout == "optimum\n"


FULL = {**SMALL, "weights": [1, 2, 1, 3], "offset": [0, 0.5, 0, 0], "l2": 0.5, "l1": 0.25}


@pytest.mark.parametrize(
    "change",
    [
        {"X": [[1], [2], [3], [4 + 1e-15]]},
        {"y": [0, 1, 2**-60, 1]},
        {"weights": [1, 2, 1, 3 + 2**-51]},
        {"offset": [0, 0.5, 2**-60, 0]},
        {"l2": 0.5 + 2**-53},
        {"l1": 0.25 + 2**-54},
        {"intercept": False},
        {"positive": 0},
    ],
)
def test_an_altered_problem_is_rejected_even_with_a_matching_hash(change):
    certificate, other = oracle.certify(**FULL).certificate, {**FULL, **change}
    with pytest.raises(ProofError, match="other data or options"):
        oracle.verify(certificate, **other)
    certificate["sha256"] = Data(oracle.describe(**other), "exact").sha256
    with pytest.raises(ProofError, match="rejected: (?!it was made for)"):
        oracle.verify(certificate, **other)


@pytest.mark.parametrize("figure", ["params", "loglik", "stderr"])
@pytest.mark.parametrize("key", ["value", "low", "high"])
@pytest.mark.parametrize("sign", [-1, 1])
def test_an_altered_claim_is_rejected(figure, key, sign):
    certificate = stored("certificate-v1.json")
    item = certificate["claims"][figure][-1]
    item[key] = (
        math.nextafter(item[key], sign * 9)
        if key == "value"
        else str(Fraction(item[key]) + Fraction(sign, 10**30))
    )
    with pytest.raises(ProofError, match="not the ones that its witness proves"):
        oracle.verify(certificate, **SMALL)


def test_the_hash_ignores_rows_of_no_weight_and_the_sign_of_zero():
    problem = oracle.describe(**SMALL)
    padded = {
        key: [*value, value[0]] if isinstance(value, list) else value
        for key, value in problem.items()
    }
    padded["weights"][-1], padded["offset"][0] = 0, -0.0
    assert (
        Data(padded, "doubles").sha256
        == Data(problem, "doubles").sha256
        == stored("certificate-v1.json")["sha256"]
    )


@pytest.mark.parametrize(
    "problem, direction, strict",
    [
        ({"y": [0, 0, 1, 1]}, [-5, 2], True),
        ({"y": [0, 0, 1, 1]}, [-2, 1], False),
        ({"y": [0, 0.5, 1, 1], "offset": 7}, [-2, 1], False),
        ({"y": [1, 1, 1, 1], "l2": 1}, [1, 0], True),
        ({"y": [0, 0, 1, 1], "X": [[-1], [0], [0.5], [1]], "intercept": False}, [1], False),
        ({"y": [0, 0, 1, 1]}, [0, 0], None),
        ({"y": [0, 0, 1, 1]}, [-7, 2], None),
        ({"y": [0, 0, 1, 1]}, [-3, 2], None),
        ({"y": [0, 0, 1, 1], "positive": 0}, [-5, 2], None),
        ({"y": [0, 0, 1, 0.999]}, [-5, 2], None),
        ({"y": [0, 0, 1, 0]}, [-5, 2], None),
        ({"y": [1, 0, 1, 1]}, [-5, 2], None),
        ({"y": [0, 0, 1, 1], "l2": 1e-300}, [-5, 2], None),
        ({"y": [0, 0, 1, 1], "l1": 1e-300}, [-5, 2], None),
        ({"y": [1, 1, 1, 1], "l1": 1, "intercept": False}, [1], None),
    ],
)
def test_separating_directions(problem, direction, strict):
    problem = oracle.describe(**{**SMALL, **problem})
    for claim in (True, False):
        certificate = {
            **stored("certificate-v1.json"),
            "sha256": Data(problem, "doubles").sha256,
            "claims": {"kind": "separated", "strict": claim},
            "witness": {"direction": list(map(hex, direction))},
        }
        if claim == strict:
            assert verifier.verify(certificate, problem) == certificate["claims"]
        else:
            with pytest.raises(Rejected):
                verifier.verify(certificate, problem)


def test_fuzzed_certificates_verify_unchanged_claims_or_are_rejected():
    original = stored("certificate-v1.json")
    for damaged in damaged_copies(original, 300):
        try:
            assert oracle.verify(damaged, **SMALL) == original["claims"]
        except ProofError as error:
            assert str(error).startswith("the certificate is rejected")
