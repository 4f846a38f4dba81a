"""scikit-learn, for `purelr conform`. Pass --tight for a Newton solver and a small tolerance."""

import json
import sys
import warnings

from sklearn.linear_model import LogisticRegression


def solve(problem):
    if any(problem["offset"]) or not set(problem["y"]) <= {0, 1}:
        return {"unsupported": "offsets and proportions"}
    if len(set(problem["y"])) == 1:
        return {"verdict": "separated"}  # It refuses one class.
    strength = problem["l1"] + problem["l2"]
    options = {"alpha": strength, "l1_ratio": problem["l1"] / (strength or 1)}
    if "--tight" in sys.argv:
        options.update(solver="newton-cholesky", tol=1e-14, max_iter=10_000)
    if problem["l1"]:
        options.update(solver="saga", random_state=0)
    model = LogisticRegression(fit_intercept=problem["intercept"], **options)
    model.fit(problem["X"], problem["y"], problem["weights"])
    return {"params": [*model.intercept_[: problem["intercept"]], *model.coef_[0]]}


warnings.simplefilter("ignore")
print(json.dumps(solve(json.load(sys.stdin))))
