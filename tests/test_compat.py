"""The stand-ins for other runtimes, run here against what they stand in for."""

import __future__

import math
from types import SimpleNamespace

import pytest
from problems import ROOT, close

from purelr.inference import distributions
from purelr.runtime import host


@pytest.fixture(params=["cpython", "pypy", "micropython"])
def compat(request, monkeypatch):
    path = ROOT / "purelr" / "runtime" / "portable.py"
    names = {"__name__": "purelr.runtime.portable", "__package__": "purelr.runtime"}
    code = compile(
        path.read_text(encoding="utf-8"), path, "exec", __future__.annotations.compiler_flag
    )
    with monkeypatch.context() as patch:
        patch.setattr(host, "CPYTHON", request.param == "cpython")
        patch.setattr(host, "MICRO", request.param == "micropython")
        patch.delattr(math, "sumprod", raising=False)
        exec(code, names)
    return SimpleNamespace(**names)


def test_vectors_and_rows(compat):
    rows = compat.rows_of([compat.packed([1, 2.5]), compat.as_vector([3.0, 4.0])])
    for _ in range(2):
        assert [compat.sumprod(row, [1.0, 2.0]) for row in rows] == [7, 10.5]


def test_arithmetic(compat):
    for unit in (1, 1e200, 1e-200, 0):
        assert compat.hypot(3 * unit, -4 * unit) == close(5 * unit, 1e-15)
        assert compat.dist([4 * unit, unit], [unit, 5 * unit]) == close(5 * unit, 1e-15)
    assert math.isnan(compat.hypot(0.0, math.nan))
    assert (compat.gcd(12, 0, -18), compat.gcd(), compat.add(1, 2)) == (6, 0, 3)
    assert [compat.bit_length(n) for n in (0, 1, -8, 2**70 - 1)] == [0, 1, 4, 70]
    assert [compat.log1p(x) for x in (1e-20, 1e-9, 1)] == close(
        [1e-20, 1e-9 - 5e-19, math.log(2)], 4e-16
    )
    assert compat.accurate_sumprod([0.1] * 10**4, [1.0] * 10**4) == close(1000, 2e-16)
    assert compat.accurate_sumprod([1e-20, 1.0, -1.0], [1.0] * 3) == 1e-20
    assert compat.accurate_sumprod([1e308, 1e308], [1.0, 1.0]) == math.inf


@pytest.mark.parametrize("x", [0, 1e-300, 1e-5, 0.3, 0.99, 1, 1.01, 2, 5.5, 12, 26, 30, math.inf])
def test_the_error_function(x):
    assert distributions.own_erf_and_erfc(x) == close((math.erf(x), math.erfc(x)), 1e-13)
