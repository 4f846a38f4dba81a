"""Bugs that were written along with the suite. Each replaces one piece of solver.py's text."""

BUGS = {
    "the ridge is on the intercept too": (
        "self.ridge = [0] * self.first",
        'self.ridge = [problem["l2"]] * self.first',
    ),
    "the lasso is on the intercept too": (
        "self.lasso = [0] * self.first",
        'self.lasso = [problem["l1"]] * self.first',
    ),
    "the ridge is on the scaled columns": ('problem["l2"] / scale / scale', 'problem["l2"]'),
    "a penalty normalises the weights": (
        "        raw = list(zip(*X))\n",
        "        raw = list(zip(*X))\n"
        '        if problem["l2"]: self.w = [w * len(X) / sum(self.w) for w in self.w]\n',
    ),
    "the lasso ignores the offset": (
        "        raw = list(zip(*X))\n",
        '        raw = list(zip(*X))\n        if problem["l1"]: self.offset = [0] * len(X)\n',
    ),
    "a weight of 0 counts as 1": (
        "rows = [row for row in zip(*(problem[key] for key in keys)) if row[2] > 0]",
        "rows = [(x, y, w or 1, o) for x, y, w, o in zip(*(problem[key] for key in keys))]",
    ),
    "a penalty rounds proportions": (
        "        raw = list(zip(*X))\n",
        "        raw = list(zip(*X))\n"
        '        if problem["l2"]: self.y = list(map(round, self.y))\n',
    ),
    "the first slope is unpenalised when there is no intercept": (
        "    def moves(",
        "        self.ridge[0] = 0\n\n    def moves(",
    ),
    "columns are centred when there is no intercept": (
        "* self.first * standardise",
        "* standardise",
    ),
    "z is clipped at 30": (
        "return [offset + move for",
        "return [max(-30, min(30, offset + move)) for",
    ),
    "the sigmoid overflows": (" if z >= 0 else math.exp(z) / (1 + math.exp(z))", ""),
    "1 - p cancels in the gradient": (
        "((1 - y) * sigmoid(z) - y * sigmoid(-z))",
        "(sigmoid(z) - y)",
    ),
    "log1p is log(1 + x)": ("math.log1p(math.exp(-abs(z)))", "math.log(1 + math.exp(-abs(z)))"),
    "the Hessian has no weights": ("[w * sigmoid(z) * sigmoid(-z)", "[sigmoid(z) * sigmoid(-z)"),
    "the loss has no half in its ridge": ("l2 * x * x / 2 +", "l2 * x * x +"),
    "the lasso leaves specks": ("signs[blocked] = 0.0,", "signs[blocked] = 1e-18,"),
    "separation is not noticed": ("    if not converged:\n", "    if False:\n"),
}
