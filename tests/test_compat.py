"""The stand-ins for other runtimes, run here against what they stand in for."""

import __future__

import math
import sys
from types import SimpleNamespace

import pytest
from problems import ROOT, close


@pytest.fixture(params=["cpython", "pypy", "micropython"])
def compat(request, monkeypatch):
    path, names = ROOT / "purelr" / "_compat.py", {}
    code = compile(
        path.read_text(encoding="utf-8"), path, "exec", __future__.annotations.compiler_flag
    )
    with monkeypatch.context() as patch:
        patch.setattr(sys.implementation, "name", request.param)
        patch.delattr(math, "sumprod", raising=False)
        exec(code, names)
    return SimpleNamespace(**names)


@pytest.mark.parametrize("size", [1, 32, 33, 100])
def test_vectors_rows_and_columns(compat, size):
    values = [i / 3 for i in range(size)]
    v, ones = compat.packed(values), compat.repeated(1.0, size)
    assert (len(v), list(v), v[size - 1], list(v[1:40])) == (size, values, values[-1], values[1:40])
    assert list(compat.subtract(compat.multiply(v, ones), ones)) == [x - 1 for x in values]
    rows = compat.rows_of([v, ones])
    assert (len(rows), list(rows[0]), [list(row) for row in rows][-1]) == (
        size,
        [0, 1],
        [values[-1], 1],
    )
    assert [list(column) for column in compat.columns_of(rows)] == [values, list(ones)]


def test_arithmetic(compat):
    for unit in (1, 1e200, 1e-200, 0):
        assert compat.magnitude([3 * unit, -4 * unit]) == close(5 * unit, 1e-15)
        assert compat.dist([4 * unit, unit], [unit, 5 * unit]) == close(5 * unit, 1e-15)
    assert math.isnan(compat.magnitude([0.0, math.nan]))
    assert (compat.gcd(12, 0, -18), compat.gcd(), compat.add(1, 2)) == (6, 0, 3)
    assert [compat.log1p(x) for x in (1e-20, 1e-9, 1)] == close(
        [1e-20, 1e-9 - 5e-19, math.log(2)], 4e-16
    )
    assert compat.long_sumprod([0.1] * 10**4, [1.0] * 10**4) == close(1000, 2e-16)
    assert compat.long_sumprod([1e-20, 1.0, -1.0], [1.0] * 3) == 1e-20
    assert compat.long_sumprod([1e308, 1e308], [1.0, 1.0]) == math.inf
