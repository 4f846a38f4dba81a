"""A user's program, which must pass `mypy --strict` against the installed package."""

import numpy as np

import purelr
from purelr import oracle

X, y = [[1.0], [2.0], [3.0], [4.0]], [0, 1, 0, 1]
from_lists: list[float] = purelr.fit(X, y, weights=[1, 2, 1, 2]).predict_proba(X)

rows, labels, weights = np.array(X), np.array(y), np.array([1.0, 2.0, 1.0, 2.0])
model: purelr.Model = purelr.fit(rows, labels, weights=weights)
assert model.predict_proba(rows) == from_lists
assert purelr.norm(purelr.gradient(np.array(model.params), rows, labels, weights=weights)) < 1e-14
assert oracle.check(np.array(model.params), rows, labels, weights=weights).digits > 14
