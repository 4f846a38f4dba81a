"""statsmodels' GLM at its defaults, for `purelr conform`."""

import json
import sys
import warnings

import numpy as np
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.tools.sm_exceptions import PerfectSeparationWarning


def solve(problem):
    X = np.array([[1.0] * problem["intercept"] + row for row in problem["X"]])
    model = GLM(
        np.array(problem["y"]),
        X,
        families.Binomial(),
        offset=np.array(problem["offset"]),
        var_weights=np.array(problem["weights"]),
    )
    strength = problem["l1"] + problem["l2"]
    if strength:
        alpha = np.full(X.shape[1], strength / len(X))
        alpha[: problem["intercept"]] = 0
        result = model.fit_regularized(alpha=alpha, L1_wt=problem["l1"] / strength)
        return {"params": list(result.params)}
    warnings.simplefilter("error", PerfectSeparationWarning)
    try:
        return {"params": list(model.fit().params)}
    except PerfectSeparationWarning:
        return {"verdict": "separated"}


warnings.simplefilter("ignore")
print(json.dumps(solve(json.load(sys.stdin))))
