"""LIBLINEAR, for `purelr conform`. Pass --tight for a small tolerance. Needs liblinear-official."""

import json
import sys

from liblinear import liblinear, liblinearutil

messages = []
keep_message = liblinear.PRINT_STRING_FUN(messages.append)  # Its warnings are only printed.


def solve(problem):
    l1, l2, weights = problem["l1"], problem["l2"], set(problem["weights"]) - {0}
    if bool(l1) == bool(l2):
        return {"unsupported": "it needs one kind of penalty"}
    if any(problem["offset"]) or len(weights) > 1 or set(problem["y"]) != {0, 1}:
        return {"unsupported": "offsets, unequal weights, proportions and one class"}
    options = f"-s {6 if l1 else 0} -c {weights.pop() / (l1 or l2)!r}"
    options += " -B 1 -R" if problem["intercept"] else ""  # -R leaves the intercept unpenalised.
    options += " -e 1e-14" if "--tight" in sys.argv else ""
    settings = liblinear.parameter(options)
    settings.print_func = keep_message
    messages.clear()
    rows = [row for row in zip(problem["y"], problem["X"], problem["weights"]) if row[2]]
    data = liblinear.problem([row[0] for row in rows], [row[1] for row in rows])
    model = liblinearutil.train(data, settings)
    slopes, intercept = model.get_decfun(model.get_labels().index(1))
    slopes += [0.0] * (len(problem["X"][0]) - len(slopes))  # It omits last columns of zeros.
    has_doubts = b"WARNING" in b"".join(messages)
    params = [intercept] * problem["intercept"] + slopes
    return {"params": params, "verdict": "not_converged" if has_doubts else "optimum"}


for line in sys.stdin:
    print(json.dumps(solve(json.loads(line))), flush=True)
