"""Each bound of docs/proof.md, computed again here in plain fractions.

At a working precision the margins are too small to show in any claim, so only tests like these
can tell when the verifier has dropped one.
"""

import decimal
import math
from decimal import Context
from fractions import Fraction as F

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from purelr import oracle
from purelr.oracle.verifier import (
    Data,
    Evaluation,
    Rejected,
    context,
    decays,
    enclose,
    last_place,
    optimum_claims,
    settle,
)

FINE = Context(150)
PROBLEM = {
    "X": [[-1.5, 0.25], [-0.5, -1], [0.25, 0.75], [1, -0.125], [1.25, 0.5], [0, 0.5]],
    "y": [0, 1, 0.25, 1, 0.5, 0],
    "weights": [3, 0.5, 4, 2, 2, 1],
    "offset": [0, 0.5, -0.25, 0, 0, 1],
}
VARIANTS = [
    {},
    {"l2": 0.75},
    {"l1": 0.3},
    {"l1": 1.5, "l2": 0.5},
    {"intercept": False},
    {"positive": 0},
]


def exp(z):
    return F(FINE.exp(FINE.divide(z.numerator, z.denominator)))


def dot(a, b):
    return sum(x * y for x, y in zip(a, b))


@given(st.fractions(-300, 300, max_denominator=10**6), st.sampled_from([1, 2, 9, 10, 20, 50, 100]))
def test_decays_are_within_two_units(z, precision):
    (e,) = decays([z.numerator], z.denominator, precision)
    assert abs(e - exp(-abs(z)) * 10**precision) < F(11, 10)
    assert decays([0, 10**400], 1, precision) == [10**precision, 0]


@given(
    st.lists(st.fractions(-3, 3, max_denominator=50), min_size=3, max_size=3),
    st.sampled_from([3, 12, 60]),
)
def test_an_evaluation_is_within_its_error(params, precision):
    at = Evaluation(Data(oracle.describe(**PROBLEM, l2=0.75), "exact"), params, precision)
    assert at.error == F(5, 10**precision)
    rows = [[F(1), *map(F, x)] for x in PROBLEM["X"]]
    y, w, offset = (list(map(F, PROBLEM[key])) for key in ("y", "weights", "offset"))
    z = [o + dot(row, params) for row, o in zip(rows, offset)]
    p, slack = [1 / (1 + exp(-value)) for value in z], at.error * sum(w)
    logs = [F(FINE.ln(FINE.divide(value.numerator, value.denominator))) for value in p]
    assert (
        abs(at.loglik() - dot(w, [log - (1 - t) * v for log, t, v in zip(logs, y, z)])) <= slack / 2
    )
    for j, line in enumerate(at.hessian([0, 1, 2])):
        ridge = F(3, 4) * (j > 0)
        assert (
            abs(
                at.gradient[j]
                - ridge * params[j]
                - dot(w, [(q - t) * x[j] for q, t, x in zip(p, y, rows)])
            )
            <= slack
        )
        for k, entry in enumerate(line):
            assert (
                abs(
                    entry
                    - ridge * (j == k)
                    - dot(w, [q * (1 - q) * x[j] * x[k] for q, x in zip(p, rows)])
                )
                <= slack
            )


def by_the_proof(at, free, T, problem):
    """Steps (2) to (7), as written. None where a requirement fails."""
    rows = [[1] * problem["intercept"] + x for x in problem["X"]]
    peaks = [max(abs(F(x)) for x in column) for column in zip(*rows)]
    W, eps, l1, c = sum(map(F, problem["weights"])), at.error, F(problem["l1"]), at.params
    penalised = [j >= problem["intercept"] for j in range(len(c))]
    t = {j: sum(map(abs, row)) for j, row in zip(free, T)}
    R, H, axes = sum(t[j] * peaks[j] for j in free), at.hessian(free), list(zip(*T))
    G = [[dot(a, [dot(line, b) for line in H]) for b in axes] for a in axes]
    delta = (
        max(
            [sum(abs(g - (a == b)) for b, g in enumerate(line)) for a, line in enumerate(G)],
            default=0,
        )
        + eps * W * R**2
    )
    s = [l1 * ((b > 0) - (b < 0)) if b else max(-l1, min(l1, -g)) for b, g in zip(c, at.gradient)]
    r = 4 * (
        sum(abs(dot(axis, [at.gradient[j] + s[j] * penalised[j] for j in free])) for axis in axes)
        + eps * W * R
    )
    rho = R * r
    zero = [
        penalised[j] and c[j] == 0 and abs(at.gradient[j]) + W * peaks[j] * (eps + rho / 4) < l1
        for j in range(len(c))
    ]
    if delta > F(1, 2) or rho > F(1, 2) or not all(zero[j] or j in free for j in range(len(c))):
        return None
    found = {
        "params": [(0, 0) if zero[j] else (b - t[j] * r, b + t[j] * r) for j, b in enumerate(c)],
        "loglik": [(at.loglik() - W * (eps + rho), at.loglik() + W * (eps + rho))],
    }
    if not (l1 or problem["l2"]):
        found["stderr"] = [
            ((1 - delta - rho) ** 2 * dot(row, row), (1 + delta + rho) ** 2 * dot(row, row))
            for row in T
        ]
    return found


def enclosed_or_none(at, free, T):
    try:
        return enclose(at, free, T)
    except Rejected:
        return None


@pytest.mark.parametrize("options", VARIANTS)
def test_enclose_follows_the_proof_and_holds_the_truth(options):
    problem, proof = oracle.describe(**PROBLEM, **options), oracle.certify(**PROBLEM, **options)
    data, witness, accepted = Data(problem, "exact"), proof.certificate["witness"], []
    for precision in (2, 3, 4, 5, 9):
        for nudge in (0, F(1, 1000), F(-1, 300), F(1, 150), F(1, 90), F(1, 50), F(1, 20)):
            for stretch in (1, F(17, 24), F(7, 10), F(49, 40), F(11, 9), F(9, 10)):
                centre = [F(b) and F(b).limit_denominator(10**5) + nudge for b in witness["centre"]]
                T = [
                    [F(x).limit_denominator(999) * stretch for x in row] for row in witness["basis"]
                ]
                at = Evaluation(data, centre, precision)
                found, expected = (
                    enclosed_or_none(at, witness["free"], T),
                    by_the_proof(at, witness["free"], T, problem),
                )
                accepted.append(found is not None)
                assert accepted[-1] == (expected is not None)
                for name, items in (found or {}).items():
                    truths = [F(item["low"]) for item in proof.certificate["claims"][name]]
                    assert all(low <= true <= high for (low, high), true in zip(items, truths))
                    if name != "stderr":
                        assert items == expected[name]
                    for (low, high), (a, b) in (
                        zip(items, expected[name]) if name == "stderr" else ()
                    ):
                        assert (
                            a * (1 - F(9, 10**precision))
                            <= low**2
                            <= a
                            < b
                            <= high**2
                            <= b * (1 + F(9, 10**precision))
                        )
    assert 10 < sum(accepted) < len(accepted) - 10


@pytest.mark.parametrize("free", [[0], [0, 1]])
def test_a_zero_is_claimed_only_past_the_exact_margin(free):
    """Here g = 1, W = 4, the peak is 4 and T = I, so step (5)'s bound can be found by hand."""
    T = (
        [[F(j == k) for k in free] for j in free]
        if free == [0]
        else [[F(1), F(-9, 4)], [F(0), F(7, 8)]]
    )

    def at(l1):
        problem = oracle.describe([[1], [2], [3], [4]], [0, 1, 0, 1], l1=l1)
        return Evaluation(Data(problem, "exact"), [F(0), F(0)], 5), problem

    R = 1 if free == [0] else F(13, 4) + 4 * F(7, 8)
    bound = float(1 + 16 * F(5, 10**5) * (1 + 4 * R * R))
    for l1, is_zero in ((bound * (1 + 1e-15), True), (bound * (1 - 1e-15), False)):
        found = enclosed_or_none(at(l1)[0], free, T)
        assert (found is not None and found["params"][1] == (0, 0)) == is_zero


def test_a_slope_that_is_not_at_zero_is_never_claimed_to_be():
    problem = oracle.describe([[1], [2], [3], [4]], [0, 1, 0, 1], l1=100)
    assert (
        enclosed_or_none(Evaluation(Data(problem, "exact"), [F(0), F(1, 10**9)], 20), [0], [[F(1)]])
        is None
    )
    assert enclosed_or_none(Evaluation(Data(problem, "exact"), [F(0), F(0)], 20), [], []) is None


@settings(max_examples=200)
@given(st.floats(-1e300, 1e300), st.fractions(-1, 1), st.sampled_from([70, 104]))
def test_settle_widens_to_one_float(value, share, bits):
    true = F(value) + share * F(math.ulp(value)) * F(3, 7)
    low, high = settle((true, true), bits)
    assert low <= true <= high and float(low) == float(true) == float(high)
    assert high - low <= 4 * max(abs(true), F(1, 2**1080)) / 2**bits


def test_settle_at_its_edges():
    tie, tiny = 1 + F(1, 2**53), F(1, 2**200)
    assert settle((tie + tiny, tie + tiny), 70) == (
        tie + tiny - F(2, 2**280),
        tie + tiny + F(2, 2**280),
    )
    assert settle((1 - tiny, 1 + tiny), 70) == (1 - F(2, 2**70), 1 + F(2, 2**70))
    assert settle((-(tiny**9), tiny**9), 70) == (-F(1, 2**1150), F(1, 2**1150))
    assert [last_place(F(x), 4) for x in (-8, 7.5, 0.25)] == [1, F(1, 2), F(1, 32)]
    for interval in [
        (tie - tiny, tie + tiny),
        (F(0), F(1)),
        (F(-1), F(0)),
        (F(1), 1 + F(1, 2**68)),
    ]:
        with pytest.raises(Rejected):
            settle(interval, 70)


@pytest.mark.parametrize("digits, bits", [(1, 70), (20, 70), (21, 74), (1000, 3337)])
def test_claims_have_a_tenth_of_a_digit_to_spare(digits, bits):
    (claim,) = optimum_claims({"params": [(F(-3, 4), F(-3, 4))]}, digits)["params"]
    assert claim == {
        "value": -0.75,
        "low": str(F(-3, 4) - F(1, 2**bits)),
        "high": str(F(-3, 4) + F(1, 2**bits)),
    }


def test_a_zero_needs_a_strict_inequality():
    """With no penalty, a column of zeros has a pull of 0 = l1, and no unique coefficient."""
    problem = oracle.describe([[0], [0]], [0, 1], intercept=False)
    assert enclosed_or_none(Evaluation(Data(problem, "exact"), [F(0)], 20), [], []) is None


def test_the_requirements_include_their_limits():
    """A column of zeros under a ridge has R = 0, so δ is exactly l2·T² - 1."""
    at = Evaluation(Data(oracle.describe([[0]], [1], intercept=False, l2=1.5), "exact"), [F(0)], 20)
    assert enclose(at, [0], [[F(1)]])["params"] == [(0, 0)]
    assert enclosed_or_none(at, [0], [[1 + F(1, 10**30)]]) is None


def test_a_zero_has_no_sign():
    (claim,) = optimum_claims({"params": [(-F(1, 2**2000), F(1, 2**2000))]}, 20)["params"]
    assert repr(claim["value"]) == "0.0"


def test_the_default_decimal_context_plays_no_part(monkeypatch):
    expected = repr(context(9))
    odd = {"rounding": decimal.ROUND_UP, "Emin": -9, "Emax": 9, "capitals": 0, "clamp": 1}
    for name, value in odd.items():
        monkeypatch.setattr(decimal.DefaultContext, name, value)
    for signals in (decimal.DefaultContext.flags, decimal.DefaultContext.traps):
        monkeypatch.setitem(signals, decimal.Inexact, True)
    assert repr(context(9)) == expected
    assert (context(9).rounding, context(9).clamp) == (decimal.ROUND_HALF_EVEN, 0)
