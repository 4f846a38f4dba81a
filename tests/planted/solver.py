"""A right solver that shares no code with purelr. Bugs are planted in copies of its text."""

import math


def sigmoid(z):
    return 1 / (1 + math.exp(-z)) if z >= 0 else math.exp(z) / (1 + math.exp(z))


def softplus(z):
    return max(z, 0) + math.log1p(math.exp(-abs(z)))


def dot(a, b):
    return math.fsum(x * y for x, y in zip(a, b))


def sign(x):
    return (x > 0) - (x < 0)


def triangle(columns):
    """R of the QR factors. Its diagonal is 0 for a column that earlier ones determine."""
    units, R = [], []
    for column in columns:
        before, entries = math.hypot(*column), []
        for unit in units:
            entries.append(dot(unit, column))
            column = [x - entries[-1] * u for x, u in zip(column, unit)]
        length = math.hypot(*column)
        length = length if length > 1e-13 * before else 0.0
        R.append([*entries, length])
        units.append([x / length if length else 0.0 for x in column])
    return R


def solved(R, vector):
    """(RᵀR)⁻¹·vector."""
    result = []
    for line, value in zip(R, vector):
        result.append((value - dot(line, result)) / line[-1])
    for j in reversed(range(len(R))):
        result[j] = (result[j] - dot([line[j] for line in R[j + 1 :]], result[j + 1 :])) / R[j][j]
    return result


class Objective:
    def __init__(self, problem, standardise):
        keys = ("X", "y", "weights", "offset")
        rows = [row for row in zip(*(problem[key] for key in keys)) if row[2] > 0]
        X, self.y, self.w, self.offset = zip(*rows)
        self.first = int(problem["intercept"])
        raw = list(zip(*X))
        self.means = [dot(c, self.w) / sum(self.w) * self.first * standardise for c in raw]
        centred = [[x - mean for x in c] for c, mean in zip(raw, self.means)]
        self.scales = [(max(map(abs, c)) if standardise else 1) or 1 for c in centred]
        slopes = [[x / scale for x in c] for c, scale in zip(centred, self.scales)]
        self.columns = [[1.0] * len(rows)] * self.first + slopes
        self.ridge = [0] * self.first + [problem["l2"] / scale / scale for scale in self.scales]
        self.lasso = [0] * self.first + [problem["l1"] / scale for scale in self.scales]

    def moves(self, step):
        return [dot(row, step) for row in zip(*self.columns)]

    def z(self, b):
        return [offset + move for offset, move in zip(self.offset, self.moves(b))]

    def loglik(self, b):
        rows = zip(self.w, self.y, self.z(b))
        return -math.fsum(w * (y * softplus(-z) + (1 - y) * softplus(z)) for w, y, z in rows)

    def loss(self, b):
        penalties = [l2 * x * x / 2 + l1 * abs(x) for x, l2, l1 in zip(b, self.ridge, self.lasso)]
        return sum(penalties) - self.loglik(b)

    def gradient(self, b):
        rows = zip(self.w, self.y, self.z(b))
        residuals = [w * ((1 - y) * sigmoid(z) - y * sigmoid(-z)) for w, y, z in rows]
        return [dot(c, residuals) + l2 * x for c, x, l2 in zip(self.columns, b, self.ridge)]

    def roots(self, b, places):
        """Columns whose dot products are the Hessian."""
        curvatures = [w * sigmoid(z) * sigmoid(-z) for w, z in zip(self.w, self.z(b))]
        return [
            [x * math.sqrt(s) for x, s in zip(self.columns[j], curvatures)]
            + [math.sqrt(self.ridge[j]) * (j == k) for k in places]
            for j in places
        ]

    def raw(self, b):
        slopes = [x / scale for x, scale in zip(b[self.first :], self.scales)]
        return [b[0] - dot(slopes, self.means)] * self.first + slopes


def minimise(f, b, signs):
    """Newton in the parameters that are not held at 0. Returns whether it converged."""
    for _ in range(100):
        free = [j for j, l1 in enumerate(f.lasso) if signs[j] or not l1]
        R, gradient = triangle(f.roots(b, free)), f.gradient(b)
        if not all(line[-1] for line in R):
            return False
        step = dict(zip(free, solved(R, [-gradient[j] - f.lasso[j] * signs[j] for j in free])))
        step = [step.get(j, 0.0) for j in range(len(b))]
        size = max(abs(move) / max(1, abs(z)) for move, z in zip(f.moves(step), f.z(b)))
        crossings = [(-b[j] / step[j], j) for j in free if step[j] * signs[j] < 0]
        length, blocked = min([(1.0, None), *crossings], key=lambda pair: pair[0])
        before = f.loss(b) * (1 + 1e-12)
        while size > 1e-3 and f.loss([x + length * s for x, s in zip(b, step)]) > before:
            length, blocked = length / 2, None
        b[:] = [x + length * s for x, s in zip(b, step)]
        if blocked is not None:
            b[blocked], signs[blocked] = 0.0, 0
        elif size < 1e-5:
            return True
    return False


def is_separated(f, b):
    """The rows that are not yet certain leave some direction free."""
    doubtful = [abs(z - offset) < 30 or 0 < y < 1 for z, offset, y in zip(f.z(b), f.offset, f.y)]
    rest = [[x for x, keep in zip(column, doubtful) if keep] for column in f.columns]
    return not all(line[-1] for line in triangle(rest))


def fit(problem):
    f = Objective(problem, True)
    penalised = problem["l1"] > 0 or problem["l2"] > 0
    if not penalised and not all(line[-1] for line in triangle(f.columns)):
        return {"verdict": "rank_deficient"}
    share = dot(f.w, f.y) / sum(f.w)
    if f.first and share in (0, 1):
        return {"verdict": "separated"}
    b, signs = [0.0] * len(f.columns), [0] * len(f.columns)
    if f.first:
        b[0] = math.log(share / (1 - share)) - dot(f.w, f.offset) / sum(f.w)
    for _ in range(200):
        converged = minimise(f, b, signs) and minimise(f, b, signs)
        gradient = f.gradient(b)
        held = [j for j, l1 in enumerate(f.lasso) if l1 and not signs[j]]
        excess, j = max([(abs(gradient[j]) / f.lasso[j], j) for j in held], default=(0, 0))
        if excess <= 1 + 1e-9:
            break
        signs[j] = -sign(gradient[j])
    if not converged:
        return {"verdict": "separated" if not penalised and is_separated(f, b) else "not_converged"}

    params = f.raw(b)
    reply = {"params": params, "loglik": f.loglik(b)}
    reply["probabilities"] = [sigmoid(z) for z in f.z(b)]
    if not penalised:
        R, size = triangle(f.roots(b, range(len(b)))), len(b)
        to_raw = zip(*[f.raw([float(j == k) for j in range(size)]) for k in range(size)])
        reply["stderr"] = [math.sqrt(dot(row, solved(R, row))) for row in to_raw]
    return reply


def derivatives(problem):
    f, at = Objective(problem, False), problem["at"]
    roots = f.roots(at, range(len(at)))
    return {
        "loss": f.loss(at),
        "gradient": [g + l1 * sign(x) for g, l1, x in zip(f.gradient(at), f.lasso, at)],
        "hessian": [[dot(a, b) for b in roots] for a in roots],
    }


def solve(problem):
    return derivatives(problem) if "at" in problem else fit(problem)
