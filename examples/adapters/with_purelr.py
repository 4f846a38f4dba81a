"""purelr itself, for `purelr conform`: the shortest example of the protocol."""

import json
import sys

import purelr


def solve(problem):
    if "at" in problem:  # Only under --derivatives.
        at, names = problem.pop("at"), ("loss", "gradient", "hessian")
        return {name: getattr(purelr, name)(at, **problem) for name in names}
    try:
        return {"params": purelr.fit(**problem).params}
    except purelr.SeparationError:
        return {"verdict": "separated"}
    except purelr.CollinearityError:
        return {"verdict": "rank_deficient"}
    except purelr.ConvergenceError:
        return {"verdict": "not_converged"}


for line in sys.stdin:  # One line, or under --batch many.
    print(json.dumps(solve(json.loads(line))), flush=True)
