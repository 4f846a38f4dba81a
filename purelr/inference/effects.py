"""Average marginal effects: how each feature moves the probability, averaged over the rows.

Each comes with its gradient in the parameters, from which the delta method gives its error.
"""

import math

from ..data.design import Design
from ..data.features import Feature
from ..data.terms import Term, Variable
from ..errors import PurelrError
from ..maths.blocks import Block
from ..maths.categories import matrix_of
from ..maths.logistic import sigmoid
from ..maths.problem import Problem
from ..maths.vector import dot, minus, multiply, plus, scaled, sum_of_vectors
from ..runtime.hints import Any, Callable, Iterable, Iterator, Sequence, Vector


def marginal_effects(
    problem: Problem,
    design: Design,
    params: Vector,
    blocks_with_z: Iterable[tuple[Block, Vector]],
    raw_values: "Callable[[], Iterable[Sequence[Any]]] | None",
) -> list[tuple[str, float, Vector]]:
    """`raw_values` gives each block's features. Without it, each number is a column of X."""
    left_out = undetermined(design)
    features = [feature for feature in design.features if feature.name not in left_out]
    totals: dict[str, Vector] = {}
    raw = None if raw_values is None else iter(raw_values())
    for block, z in blocks_with_z:
        rows = _Rows(block, z, design, params, None if raw is None else next(raw))
        for feature in features:
            for name, sums in rows.effects(feature):
                totals[name] = plus(totals[name], sums) if name in totals else sums
    names = [name for feature in design.features for name in feature.columns if name in totals]
    means = [scaled(totals[name], 1 / problem.total_weight) for name in names]
    return [(name, mean[0], mean[1:]) for name, mean in zip(names, means) if any(mean[1:])]


def undetermined(design: Design) -> list[str]:
    """The features whose effects would depend on which column of a dependence was dropped."""
    terms = [t for t in design.terms if set(t.columns + t.dropped).intersection(design.aliased)]
    return sorted({variable.feature.name for term in terms for variable in term.variables})


class _Rows:
    """One block. Each effect is given as weighted sums: of itself, and then of its gradient."""

    def __init__(self, block: Block, z: Vector, design: Design, params: Vector, raw: Any):
        self.X, self.weights, self.z, self.params = block.X, block.outcomes.weights, z, params
        self.terms: list[tuple[Term, range]] = []  # Each with the places of its columns.
        first = len(params) - len(design.columns)
        for term in design.terms:
            self.terms.append((term, range(first, first + len(term.columns))))
            first += len(term.columns)
        if raw is None:
            self.values = {t.name: self.X.columns[places[0]] for t, places in self.terms if places}
        else:
            self.values = {feature.name: some for feature, some in zip(design.features, raw)}

    def effects(self, feature: Feature) -> Iterator[tuple[str, list[float]]]:
        own = [
            (t, js) for t, js in self.terms if js and feature in [v.feature for v in t.variables]
        ]
        places = [j for _, js in own for j in js]
        if own and feature.levels is None:
            yield feature.name, self._by_derivative(feature, [term for term, _ in own], places)
        elif own:
            old = matrix_of([self.X.columns[j] for j in places], self.X.height)
            rest = minus(self.z, old.times([self.params[j] for j in places]))
            terms, codes = [term for term, _ in own], range(len(feature.columns) + 1)
            sums = [self._at_level(feature, code, terms, places, rest) for code in codes]
            for name, at_level in zip(feature.columns, sums[1:]):
                yield name, minus(at_level, sums[0])

    def _at_level(
        self,
        feature: Feature,
        code: int,
        terms: Sequence[Term],
        places: Sequence[int],
        rest: Vector,
    ) -> list[float]:
        """Σ w·σ(z) with every row put at this level. Its gradient is Σ w·σ′(z)·x."""
        values, height = dict(self.values), self.X.height
        values[feature.name] = [code] * height
        own = matrix_of(
            [c for term in terms for c in term.build(values, range(height), {})], height
        )
        z = plus(rest, own.times([self.params[j] for j in places]))
        slopes = self._weighted_slopes(z)
        gradient = self.X.transposed_times(slopes)
        for j, entry in zip(places, own.transposed_times(slopes)):
            gradient[j] = entry
        return [dot(self.weights, list(map(sigmoid, z)))] + gradient

    def _by_derivative(
        self, feature: Feature, terms: Sequence[Term], places: Sequence[int]
    ) -> list[float]:
        """Σ w·σ′(z)·dz. Its gradient is Σ w·σ′(z)·((1 - 2σ(z))·dz·x + dx)."""
        columns = [c for t in terms for c in t.spread(self.values, self._derivative(t, feature))]
        dX, slopes = matrix_of(columns, self.X.height), self._weighted_slopes(self.z)
        moves = multiply(slopes, dX.times([self.params[j] for j in places]))
        bends = [move * (sigmoid(-z) - sigmoid(z)) for move, z in zip(moves, self.z)]
        gradient = self.X.transposed_times(bends)
        for j, entry in zip(places, dX.transposed_times(slopes)):
            gradient[j] += entry
        return [sum(moves)] + gradient

    def _derivative(self, term: Term, feature: Feature) -> list[float]:
        """Of the product of the term's numbers, by the product rule."""
        numbers, parts = [v for v in term.variables if v.feature.levels is None], []
        for varied in [v for v in numbers if v.feature is feature]:
            part = _derivative_of(varied, self.values[feature.name])
            for other in numbers:
                if other is not varied:
                    part = multiply(part, other.transformed(self.values[other.feature.name]))
            parts.append(part)
        return sum_of_vectors(parts)

    def _weighted_slopes(self, zs: Vector) -> list[float]:
        """w·σ′(z)."""
        return [w * sigmoid(z) * sigmoid(-z) for w, z in zip(self.weights, zs)]


def _derivative_of(variable: Variable, xs: Vector) -> list[float]:
    if variable.transform == "log":
        return [1 / x for x in xs]
    if variable.transform == "sqrt":
        if not all(xs):
            name = variable.feature.name
            raise PurelrError(f"{name} has no marginal effect: {variable.name} is vertical at 0")
        return [0.5 / math.sqrt(x) for x in xs]
    power = variable.transform if isinstance(variable.transform, int) else 1
    return [power * x ** (power - 1) for x in xs]
