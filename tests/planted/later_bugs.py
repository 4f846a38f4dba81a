"""Bugs that were written after the suite, by a model that had not seen its problems."""

BUGS = {
    "rows of tiny weight are dropped": ("if row[2] > 0]", "if row[2] > 1e-8]"),
    "the offset is not filtered along with the rows of weight 0": (
        "        self.first = int(",
        '        self.offset = problem["offset"][: len(rows)]\n        self.first = int(',
    ),
    "the weights are stored in float32": (
        "        raw = list(zip(*X))\n",
        "        from array import array\n"
        '        raw, self.w = list(zip(*X)), array("f", self.w)\n',
    ),
    "one class is called separated when there is no intercept": (
        "if f.first and share in (0, 1):",
        "if share in (0, 1):",
    ),
    "the offset is stored in float32": (
        "        self.first = int(",
        "        from array import array\n"
        '        self.offset = array("f", self.offset)\n'
        "        self.first = int(",
    ),
    "the start ignores the offset": (" - dot(f.w, f.offset) / sum(f.w)", ""),
    "the probabilities leave out the offset": (
        "[sigmoid(z) for z in f.z(b)]",
        "[sigmoid(z) for z in f.moves(b)]",
    ),
    "the probabilities are clipped at 1e-15": (
        "[sigmoid(z) for z in f.z(b)]",
        "[min(max(sigmoid(z), 1e-15), 1 - 1e-15) for z in f.z(b)]",
    ),
    "the log-likelihood includes the lasso": (
        '"loglik": f.loglik(b)}',
        '"loglik": f.loglik(b) - dot(f.lasso, map(abs, b))}',
    ),
    "the elastic net's ridge is missing from the Hessian": (
        "math.sqrt(self.ridge[j]) * (j == k)",
        "math.sqrt(self.ridge[j]) * (j == k and not self.lasso[j])",
    ),
    "the lasso's gradient is on the intercept too": (
        "g + l1 * sign(x) for g, l1, x",
        'g + problem["l1"] * sign(x) for g, l1, x',
    ),
    "a column that leaves the active set never returns": (
        "b[blocked], signs[blocked] = 0.0, 0",
        "b[blocked], signs[blocked], f.lasso[blocked] = 0.0, 0, 1e300",
    ),
    "a column must beat the lasso by 1% to enter": ("excess <= 1 + 1e-9", "excess <= 1.01"),
    "a constant column is divided by its scale of 0": (
        "if standardise else 1) or 1 for",
        "if standardise else 1) for",
    ),
    "the rank is checked under a lasso too": (
        "if not penalised and not all(",
        'if not problem["l2"] and not all(',
    ),
    "Newton stops on an absolute gradient": (
        "        if not all(line[-1] for line in R):\n",
        "        if all(abs(gradient[j] + f.lasso[j] * signs[j]) < 1e-10 for j in free):\n"
        "            if f.loss(b) > 1e-3 * sum(f.w) and max(map(abs, b)) < 15:\n"
        "                return True\n"
        "        if not all(line[-1] for line in R):\n",
    ),
    "the gradient loses the last partial block of 256 rows": (
        "        return [dot(c, residuals)",
        "        residuals = residuals[: len(residuals) // 256 * 256 or None]\n"
        "        return [dot(c, residuals)",
    ),
    "the curvature has a floor of 1e-10": (
        "[w * sigmoid(z) * sigmoid(-z) for",
        "[w * max(sigmoid(z) * sigmoid(-z), 1e-10) for",
    ),
    "the intercept's standard error is that of the centred model": (
        '        reply["stderr"] = [',
        "        to_raw = list(to_raw)\n"
        "        if f.first: to_raw[0] = [1.0] + [0.0] * (size - 1)\n"
        '        reply["stderr"] = [',
    ),
    "proportions get a dispersion in their standard errors": (
        "    return reply\n",
        "    spare = len(f.y) - len(b)\n"
        "    if not penalised and spare > 0 and any(0 < y < 1 for y in f.y):\n"
        '        rows = zip(f.w, f.y, reply["probabilities"])\n'
        "        pearson = sum(w * (y - p) ** 2 / (p * (1 - p) or 1) for w, y, p in rows)\n"
        '        reply["stderr"] = [s * math.sqrt(pearson / spare) for s in reply["stderr"]]\n'
        "    return reply\n",
    ),
}
