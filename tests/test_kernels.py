"""Correctly rounded values at any point."""

import math
import struct
from decimal import Context, Decimal, localcontext
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import close, flat, ordinary

import purelr
from purelr import InputError, oracle
from purelr.oracle.formats import FORMATS
from purelr.oracle.ulps import hard_inputs


@given(st.floats(-760, 760) | st.floats(-1e-3, 1e-3))
def test_scalars_match_decimal(z):
    with localcontext(Context(450)):
        assert oracle.sigmoid(z) == float(1 / (1 + Decimal(-z).exp()))
        assert oracle.logloss(z) == float((1 + Decimal(-z).exp()).ln())


def test_scalars_at_the_ends():
    assert [oracle.sigmoid(z) for z in (-math.inf, -1e308, 0, 1e308, math.inf)] == [0, 0, 0.5, 1, 1]
    assert [oracle.logloss(m) for m in (-math.inf, -1e308, 0, math.inf)] == [
        math.inf,
        1e308,
        math.log(2),
        0,
    ]
    assert oracle.sigmoid(-745) == 5e-324


@given(st.integers(0, 10**6), st.lists(st.floats(-20, 20), min_size=3, max_size=3))
def test_sums_match_decimal(seed, params):
    X, y = ordinary(seed, 6, 2)
    options = {"weights": [0.1, 2, 3] * 2, "offset": [0.3, -1] * 3, "l2": 0.7}
    with localcontext(Context(900)):
        rows, b, ridge = (
            [[1, *map(Decimal, x)] for x in X],
            list(map(Decimal, params)),
            Decimal(0.7),
        )
        w = list(map(Decimal, options["weights"]))
        z = [Decimal(o) + sum(a * c for a, c in zip(x, b)) for x, o in zip(rows, options["offset"])]
    with localcontext(Context(130)):
        p = [1 / (1 + (-value).exp()) for value in z]
        loss = (
            -sum(v * (q if t else 1 - q).ln() for v, q, t in zip(w, p, y))
            + ridge * (b[1] ** 2 + b[2] ** 2) / 2
        )
        gradient = [
            sum(v * (q - t) * x[j] for v, q, t, x in zip(w, p, y, rows)) + ridge * b[j] * (j > 0)
            for j in range(3)
        ]
        hessian = [
            sum(v * q * (1 - q) * x[j] * x[k] for v, q, x in zip(w, p, rows)) + ridge * (j == k > 0)
            for j in range(3)
            for k in range(3)
        ]
    assert oracle.predict_proba(params, X, offset=options["offset"]) == list(map(float, p))
    assert oracle.loss(params, X, y, **options) == float(loss)
    assert flat(oracle.hessian(params, X, y, **options)) == list(map(float, hessian))
    if max(map(abs, z)) > 1e-30:  # Otherwise the reference cannot settle a tie.
        assert oracle.gradient(params, X, y, **options) == list(map(float, gradient))


@pytest.mark.parametrize("params", [[0.5, 0, 0, 0], [0.1, -1, 2, 0], [3, 0, 0, 1]])
def test_l1_agrees_with_the_floating_point_kernels(params):
    X, y = ordinary(1)
    assert oracle.loss(params, X, y, l1=3) == close(purelr.loss(params, X, y, l1=3))
    assert oracle.gradient(params, X, y, l1=3) == close(purelr.gradient(params, X, y, l1=3))


@pytest.mark.parametrize("z", [800, 4700, 4900, 5800, 1e5, 1e300])
def test_a_tie_is_broken_by_a_tail_however_far(z):
    """1 + 2**-53 is halfway between floats. A tail just under it rounds down, one over it up."""
    X, above = [[1], [2**-53]], 1 + 2**-52
    assert oracle.gradient([0], X, [0, 0], offset=z, intercept=False) == [1]
    assert oracle.gradient([0], [*X, [9]], [0, 0, 0], offset=[z, z, -z], intercept=False) == [above]
    assert oracle.gradient([0], [[2], [2**-53]], [0, 0], offset=[0, z], intercept=False) == [1]
    assert oracle.loss(
        [], [[], []], [0, 0], offset=z, weights=[1, 2**-53], intercept=False
    ) == close(z, 3e-16)


def test_exact_ties_round_to_even_and_overflow_is_infinite():
    assert oracle.gradient([0], [[2], [2**-52]], [0, 0], intercept=False) == [1]
    assert oracle.gradient([0], [[2], [3 * 2**-52]], [0, 0], intercept=False) == [
        float(1 + Fraction(3, 2**53))
    ]
    assert oracle.gradient([0, 1], [[3], [-3]], [0, 1])[0] == 0
    assert oracle.hessian([0], [[1e200]], [1], intercept=False) == [[math.inf]]
    assert oracle.gradient([0], [[1e300]], [1], weights=1e90, intercept=False) == [-math.inf]
    with pytest.raises(InputError, match="params has length 1"):
        oracle.loss([0], [[1]], [1])


@given(st.floats(allow_nan=False), st.floats(-70000, 70000), st.floats(-1e-4, 1e-4))
def test_rounding_matches_the_platforms(anything, medium, small):
    for value in (anything, medium, small):
        for format, code in zip(FORMATS, "dfe"):
            try:
                (true,) = struct.unpack(">" + code, struct.pack(">" + code, value))
            except OverflowError:
                true = math.copysign(math.inf, value)
            assert format.rounded(value) == true


@pytest.mark.parametrize("format", FORMATS[1:], ids=lambda format: format.name)
@given(z=st.floats(-110, 30))
def test_no_number_of_a_format_is_nearer(format, z):
    with localcontext(Context(150)):
        tail = 1 + Decimal(-z).exp()
        for kernel, true in ((oracle.sigmoid, 1 / tail), (oracle.logloss, tail.ln())):
            rank = format.rank(kernel(z, format=format.name))
            around = [format.from_bits(k) for k in (rank, rank + 1, max(rank - 1, 0))]
            assert kernel(z, format=format.name) == min(
                around, key=lambda x: abs(Decimal(x) - true)
            )


def test_results_are_rounded_once():
    z = 3 * 2**-23
    assert oracle.sigmoid(z, format="binary32") == float.fromhex("0x1.000002p-1")
    assert oracle.predict_proba([z], [[]], format="binary32") == [float.fromhex("0x1.000002p-1")]
    assert oracle.loss([0], [[]], [1], format="bfloat16") == 177 / 256
    assert oracle.gradient([0], [[]], [1], weights=1e6, format="binary16") == [-math.inf]
    assert oracle.hessian([0], [[]], [1], weights=0.1, format="bfloat16") == [[205 / 8192]]
    twice = oracle.check_kernel(oracle.sigmoid, "sigmoid", format="binary32")
    assert (twice.ulps, twice.worst_input) == (1, z)


@pytest.mark.slow
def test_check_kernel_finds_the_classic_faults():
    for name in ("sigmoid", "logloss"):
        assert oracle.check_kernel(getattr(oracle, name), name).ulps == 0
        assert oracle.check_kernel(getattr(purelr, name), name).ulps <= 4
    naive = oracle.check_kernel(lambda z: 1 / (1 + math.exp(-z)), "sigmoid")
    assert isinstance(naive.got, OverflowError) and naive.worst_input == close(-709.78, abs=0.01)
    assert oracle.check_kernel(lambda z: (1 + math.tanh(z / 2)) / 2, "sigmoid").ulps > 1e15
    without_log1p = oracle.check_kernel(
        lambda m: max(-m, 0) + math.log(1 + math.exp(-abs(m))), "logloss"
    )
    assert without_log1p.ulps > 1e15 and without_log1p.got == 0


@pytest.mark.slow
def test_a_16_bit_format_is_tried_in_full_and_vectors_export(run):
    assert [len(hard_inputs(format)) for format in FORMATS[2:]] == [2**16 - 2046, 2**16 - 254]
    lines = run("vectors", "logloss", "--format", "binary32")[1].splitlines()
    assert "3f800000 3ea063d6 1.0 0.3132616877555847" in lines
    assert len(lines) == len(oracle.kernel_vectors("logloss", format="binary32"))
