"""statsmodels' GLM, for `purelr conform`. Pass --tight for small tolerances."""

import json
import sys
import warnings

import numpy as np
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.tools.sm_exceptions import PerfectSeparationWarning

TIGHT = "--tight" in sys.argv


def fit(problem):
    X = np.array([[1.0] * problem["intercept"] + row for row in problem["X"]])
    y, offset, weights = (np.array(problem[key]) for key in ("y", "offset", "weights"))
    model = GLM(y, X, families.Binomial(), offset=offset, var_weights=weights)
    strength = problem["l1"] + problem["l2"]
    if not strength:
        return model.fit(**({"tol": 1e-14, "maxiter": 1000} if TIGHT else {}))
    alpha = np.full(X.shape[1], strength / len(X))
    alpha[: problem["intercept"]] = 0
    options = {"maxiter": 1000, "cnvrg_tol": 1e-14, "zero_tol": 1e-30} if TIGHT else {}
    share = problem["l1"] / strength or (1e-300 if TIGHT else 0)  # At 0 it takes no tolerance.
    return model.fit_regularized(alpha=alpha, L1_wt=share, **options)


def solve(problem):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = fit(problem)
        except (ValueError, np.linalg.LinAlgError) as error:
            print(error, file=sys.stderr)
            return {"verdict": "not_converged"}
    if any(warning.category is PerfectSeparationWarning for warning in caught):
        return {"verdict": "separated"}
    has_doubts = caught or not getattr(result, "converged", True)
    return {"params": list(result.params), "verdict": "not_converged" if has_doubts else "optimum"}


for line in sys.stdin:
    print(json.dumps(solve(json.loads(line))), flush=True)
