"""Ask the oracle how right a home-made solver is."""

import purelr
from purelr import oracle

X, y = [[-2.0], [-1.0], [-0.5], [0.5], [1.0], [2.0], [2.5]], [0, 0, 1, 0, 1, 1, 1]
params = [0.0, 0.0]
for _ in range(30):
    params = [b - 0.3 * g for b, g in zip(params, purelr.gradient(params, X, y))]

report = oracle.check(params, X, y)
print(f"{report.digits:.1f} correct digits: {report.diagnosis}")
print("The optimum is", report.proof.decimals())
