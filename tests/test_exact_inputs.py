"""A proof is about the numbers as they were given, unless doubles are asked for."""

import json
import sys
from decimal import Context, Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import close, ordinary, stored

from purelr import CollinearityError, InputError, ProofError, SeparationError, fit, oracle
from purelr.oracle import verifier

TIE = "a,b,y\n0.1,0.2,0\n0.3,0,1\n0,0.3,1\n0,0,0\n0.1,0.1,0\n0.3,0.3,1\n0.2,0.4,1\n"
LONG = [[0], [2**53], [2**53 + 1], [2**54]]
FORTY = Context(40)


def estimates(run, path, *options):
    status, text, error = run("certify", path, "--digits", 40, "--json", *options)
    assert status == 0, error
    return [term["estimate"] for term in json.loads(text)["decimals"]["terms"]]


def test_a_tie_in_decimals_is_a_tie(run, save, tmp_path):
    table, proof = [save(TIE), "--target", "y"], tmp_path / "proof.json"
    status, _, error = run("certify", *table, "--save", proof)
    assert status == 1 and "quasi-complete separation" in error and "exactly as" in error
    status, text, _ = run("verify", proof, *table)
    assert status == 0 and "separated" in text and "exactly as" in text
    assert [line.split()[1] for line in text.splitlines()[3:6]] == ["-0.3", "1", "1"]
    assert run("verify", proof, *table, "--as-floats")[0] == 1

    status, text, _ = run("certify", *table, "--as-floats", "--save", proof)
    assert status == 0 and "doubles nearest" in text
    assert json.loads(proof.read_text())["claims"]["inputs"] == "doubles"
    verified = run("verify", proof, *table)[1]
    assert "doubles nearest" in verified and "372.03976035809046465" in verified


def test_trials_are_exact(run, save):
    path = save("x,k,n\n0,1,3\n1,2,3\n")
    assert estimates(run, path, "--target", "k", "--trials", "n") == [
        str(FORTY.ln(Decimal("0.5"))),
        str(FORTY.ln(4)),
    ]


def test_integers_past_the_doubles():
    proof = oracle.certify(LONG, [0, 1, 0, 1])
    assert oracle.verify(proof.certificate, LONG, [0, 1, 0, 1])["inputs"] == proof.inputs == "exact"
    with pytest.raises(SeparationError) as caught:
        oracle.certify(LONG, [0, 1, 0, 1], as_floats=True)
    assert oracle.verify(caught.value.certificate, LONG, [0, 1, 0, 1])["inputs"] == "doubles"
    with pytest.raises(SeparationError) as caught:
        oracle.certify(LONG, [0, 0, 1, 1])
    assert caught.value.complete and caught.value.certificate["claims"]["strict"]


@given(
    st.integers(0, 10**6), st.sampled_from([2**70, Fraction(10**30, 3)]), st.sampled_from([0, 1])
)
@pytest.mark.slow
def test_a_shift_that_doubles_lose_changes_no_slope(seed, shift, l2):
    X, y = ordinary(seed, 25, 2)
    X, y = [[round(4 * a), b] for a, b in X] + [[0, 0], [1, 0], [0, 1]] * 2, y + [0] * 3 + [1] * 3
    shifted = oracle.certify([[a + shift, b] for a, b in X], y, l2=l2)
    assert shifted.decimals()[1:] == oracle.certify(X, y, l2=l2).decimals()[1:]


@pytest.mark.parametrize("kind", [Decimal, Fraction])
def test_every_input_is_exact(kind):
    tenth, ln = kind("0.1"), FORTY.ln
    cases = [
        ({"X": [[]], "y": [tenth]}, ln(9).copy_negate()),
        ({"X": [[]], "y": [tenth], "positive": 0}, ln(9)),
        ({"X": [[], []], "y": iter([1, 0]), "weights": iter([tenth, 1])}, ln(10).copy_negate()),
        ({"X": [[], []], "y": [1, 0], "offset": tenth}, Decimal("-0.1")),
        ({"X": iter([[tenth]]), "y": [0.75], "intercept": False}, FORTY.multiply(10, ln(3))),
        ({"X": {"a": [tenth]}, "y": [0.75], "intercept": False}, FORTY.multiply(10, ln(3))),
        ({"X": [[1]], "y": [1], "l1": tenth, "intercept": False}, ln(9)),
    ]
    for problem, true in cases:
        (low, high), true = oracle.certify(**problem, digits=30).bounds[0], Fraction(true)
        assert low <= true <= high and high - low < Fraction(1, 10**28), problem
    tenfold = oracle.certify([[1]], [1], weights=10, l2=1, intercept=False, digits=30)
    assert oracle.certify([[1]], [1], l2=tenth, intercept=False, digits=30).bounds == tenfold.bounds


def test_a_files_terms_notation_and_penalty_are_exact(run, save):
    rows = [("0.1", "u", "0.7"), ("0.2", "v", "0.3"), ("0.7", "u", "1.1"), ("1.3", "v", "0.9")]
    lines = [f"{a};{g};{b};{y}" for y in ("no", "yes") for a, g, b in rows] + [
        "0.1;u;0.7;yes",
        ";u;1;no",
    ]
    path = save("a;g;b;y\n" + "\n".join(lines).replace(".", ","))
    exact = [(Fraction(a), g, Fraction(b)) for a, g, b in rows * 2 + rows[:1]]
    X = [[a * a, a * b, b * (g == "v")] for a, g, b in exact]
    true = oracle.certify(X, [0] * 4 + [1] * 5, l2=Fraction(1, 10), digits=40).decimals()
    assert estimates(run, path, "--formula", "y ~ I(a^2) + a:b + b:g", "--l2", "0.1") == true


def test_a_transform_with_no_exact_value_is_refused(run, save):
    table = [save("x,y\n1,0\n2,1\n3,0\n4,1\n"), "--formula", "y ~ log(x)"]
    status, _, error = run("certify", *table)
    assert status == 2 and "log(x) has no exact value" in error and "--as-floats" in error
    assert run("certify", *table, "--as-floats")[0] == 0


def test_dependence_is_decided_exactly_where_doubles_would_round():
    pairs = [("0.1", "0.2"), ("1", "2.5"), ("0", "1"), ("2", "0.7")] * 2
    X, y = [[Decimal(a), Decimal(b), Decimal(a) + Decimal(b)] for a, b in pairs], [0] * 4 + [1] * 4
    with pytest.raises(CollinearityError):
        oracle.certify(X, y)
    X[0][2] = X[4][2] = Decimal("0.3" + "0" * 25 + "1")
    assert oracle.certify(X, y).params == [0] * 4


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"X": [[1], [Decimal("1e-999999999")]]}, "row 1, column 'x0'.* too small"),
        ({"X": [[1], [Decimal("0." + "3" * 2001)]]}, "more than 2000 digits"),
        ({"X": [[Fraction(10**1500 + k, 10**1500 + k + 2)] for k in (1, 7)]}, "denominator"),
        ({"y": [0, 1 + Fraction(1, 10**30)]}, "outside"),
        ({"weights": [1, Fraction(1, 10**400)]}, "too small"),
        ({"X": [[1], [Fraction(1, 10**5000)]]}, "too small"),
        ({"l2": Decimal("1e-400")}, "l2.* too small"),
    ],
)
def test_numbers_past_the_limits_are_refused(change, cause):
    with pytest.raises(InputError, match=cause) as caught:
        oracle.certify(**{"X": [[1], [2]], "y": [0.25, 1], **change})
    assert caught.value.options == ["as_floats"]


def test_a_certificate_cannot_change_what_it_is_about():
    X, y = [[Decimal(k) / 10] for k in range(1, 5)], [0, 1, 0, 1]
    for as_floats, other in ((True, "exact"), (False, "doubles")):
        certificate = oracle.certify(X, y, as_floats=as_floats).certificate
        described = json.loads(json.dumps(oracle.describe(X, y)))
        assert verifier.verify(certificate, described) == certificate["claims"]
        certificate["claims"]["inputs"] = other
        certificate["sha256"] = verifier.Data(described, other).sha256
        with pytest.raises(ProofError, match="rejected: (?!it was made for)"):
            oracle.verify(certificate, X, y)


def test_stored_certificates_verify():
    """Version 1 is about doubles, so it holds for any numbers that round to them."""
    X, y = [[1], [2], [3], [4 + Fraction(1, 10**30)]], [0, 1, 0, 1]
    assert oracle.verify(stored("certificate-v1.json"), X, y)["kind"] == "optimum"
    tenths = [[Fraction(k, 10)] for k in range(1, 5)]
    claims = oracle.verify(stored("certificate-v2.json"), tenths, y)
    assert [item["value"] for item in claims["params"]] == close(fit(tenths, y).params)


def test_the_limit_on_long_integers_is_put_back():
    limit = getattr(sys, "get_int_max_str_digits", int)
    before = limit()
    oracle.certify([[1], [2], [3], [4]], [0, 1, 0, 1])
    assert limit() == before


@pytest.mark.parametrize("labels", [[0, 1], ["0", "1"], ["FALSE", "TRUE"], ["no", "yes"], [-1, 1]])
@pytest.mark.parametrize("positive", [0, 1])
def test_any_labels_give_fits_model(labels, positive, run, save):
    X, y = [[1], [2], [3], [4]], labels * 2
    true = fit(X, y, positive=labels[positive]).params
    assert oracle.certify(X, y, positive=labels[positive]).params == close(true)
    path = save("x,y\n" + "".join(f"{x},{label}\n" for (x,), label in zip(X, y)))
    found = estimates(run, path, "--target", "y", f"--positive={labels[positive]}")
    assert list(map(float, found)) == close(true)


@pytest.mark.parametrize(
    "table, options, cause",
    [
        ("x,y,w 1,0,1 2,1,1e-400 3,0,1 4,1,1", ["--weights", "w"], "too small"),
        (
            f"x,y {2**60},0 {2**60 + 1},1 {2**60 + 2},0 {2**60 + 4},1",
            ["--drop-dependent"],
            "only to",
        ),
        ("x,y 0.1,0 0.10000000000000001,1 2,0 2,1", ["--categorical", "x"], "too near another"),
        (f"x,y 1,{2**53} 2,5 3,5 4,{2**53 + 1}", [], "too near another"),
    ],
)
def test_nothing_is_dropped_or_merged_by_rounding(table, options, cause, run, save):
    status, _, error = run("certify", save(table.replace(" ", "\n")), "--target", "y", *options)
    assert status == 2 and cause in error


def test_an_exact_dependence_may_be_dropped_and_a_near_one_is_not_claimed(run, save):
    path = save("a,b,y\n0.1,0.3,0\n0.2,0.6,1\n0.3,0.9,0\n0.4,1.2,1\n")
    assert len(estimates(run, path, "--target", "y", "--drop-dependent")) == 2
    with pytest.raises(ProofError):
        oracle.certify([[0, 0], [1, 1 + Fraction(1, 10**20)]] * 2, [0, 1] * 2, l1=Fraction(1, 10))
