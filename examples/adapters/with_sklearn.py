"""scikit-learn, for `purelr conform`. Pass --tight for a Newton solver and a small tolerance."""

import json
import sys
import warnings

import sklearn
from sklearn.linear_model import LogisticRegression

VERSION = tuple(int(part) for part in sklearn.__version__.split(".")[:2])


def penalty_options(l1, l2):
    strength = l1 + l2
    options = {"l1_ratio": l1 / (strength or 1)}
    if VERSION >= (1, 10):
        return {**options, "alpha": strength}
    if VERSION >= (1, 8):
        return {**options, "C": 1 / strength if strength else float("inf")}
    if l1:
        return {**options, "C": 1 / strength, "penalty": "elasticnet"}
    return {"C": 1 / l2} if l2 else {"penalty": None}


def solve(problem):
    if any(problem["offset"]):
        return {"unsupported": "offsets"}
    rows = [
        (x, label, weight * share)
        for x, y, weight in zip(problem["X"], problem["y"], problem["weights"])
        for label, share in ((1, y), (0, 1 - y))
        if share  # A proportion is a success and a failure.
    ]
    X, labels, weights = zip(*rows)
    if len(set(labels)) == 1:  # It refuses these.
        return {"verdict": "separated"} if problem["intercept"] else {"unsupported": "one class"}
    options = penalty_options(problem["l1"], problem["l2"])
    if "--tight" in sys.argv:
        options.update(solver="newton-cholesky", tol=1e-14, max_iter=10_000)
    if problem["l1"]:
        options.update(solver="saga", random_state=0)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model = LogisticRegression(fit_intercept=problem["intercept"], **options)
        model.fit(X, labels, list(weights))
    doubts = [w for w in caught if w.category.__name__ in ("ConvergenceWarning", "LinAlgWarning")]
    params = [*model.intercept_[: problem["intercept"]], *model.coef_[0]]
    return {"params": params, "verdict": "not_converged" if doubts else "optimum"}


for line in sys.stdin:
    print(json.dumps(solve(json.loads(line))), flush=True)
