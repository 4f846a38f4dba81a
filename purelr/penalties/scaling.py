"""A penalty that does not depend on units: each column is divided by its standard deviation."""

import math

from ..check.answer import Answer
from ..check.rounding import SLACK
from ..coordinates.spreads import is_constant
from ..coordinates.standard import Standardised
from ..errors import too_flat
from ..maths.blocks import Block, derived
from ..maths.categories import Indicator, matrix_of
from ..maths.problem import Problem
from ..maths.vector import absolute, dot, norm, scaled, sum_of_vectors
from ..runtime.floats import ROUNDING
from ..runtime.hints import Any, Iterable, Vector
from ..runtime.portable import as_vector


class Scaling:
    """Each column's weighted mean and standard deviation, with no correction for bias, as glmnet's.

    Only an intercept can make up for centring, and an indicator keeps its zeros. A constant
    column keeps its scale.
    """

    def __init__(self, problem: Problem):
        total = problem.total_weight
        sums = (block.X.transposed_times(block.outcomes.weights) for block in problem.blocks)
        means, spreads = scaled(sum_of_vectors(sums), 1 / total), [0.0] * problem.param_count
        first = next(iter(problem.blocks)).X.columns
        levels = [j for j, column in enumerate(first) if isinstance(column, Indicator)]
        for block in problem.blocks:
            roots = [math.sqrt(weight / total) for weight in block.outcomes.weights]
            for j, column in enumerate(block.X.columns):
                if j not in levels:
                    spreads[j] = norm(
                        [spreads[j]] + [(x - means[j]) * r for x, r in zip(column, roots)]
                    )
        for j in levels:
            spreads[j] = (
                math.sqrt(means[j] * (1 - means[j])) if means[j] < 1 - 64 * ROUNDING else 0.0
            )
        self.spreads = [1.0 if is_constant(m, s) else s for m, s in zip(means, spreads)]
        centred = [j for j in problem.slope_places if problem.intercept and j not in levels]
        self.centres = [mean if j in centred else 0.0 for j, mean in enumerate(means)]

    def applied(self, blocks: Iterable[Block]) -> Iterable[Block]:
        def scaled_block(block: Block) -> Block:
            columns = list(map(_scaled_column, block.X.columns, self.centres, self.spreads))
            return Block(matrix_of(columns, block.X.height), block.offset, block.outcomes)

        return derived(scaled_block, blocks)

    def to_raw(self, params: Vector) -> list[float]:
        raw = [value / spread for value, spread in zip(params, self.spreads)]
        return [raw[0] - dot(raw, self.centres)] + raw[1:] if raw else raw

    def from_raw(self, raw: Vector) -> list[float]:
        params = [value * spread for value, spread in zip(raw, self.spreads)]
        return [params[0] + dot(raw, self.centres)] + params[1:] if params else params

    def raw_answer(self, answer: Answer, problem: Problem) -> Answer:
        """In the units of the raw `problem`. The bound takes in this conversion's rounding."""
        raw = self.to_raw(answer.params)
        triples = zip(answer.error_bound, self.spreads, raw)
        bound = [error / spread + 3 * ROUNDING * abs(value) for error, spread, value in triples]
        if bound:
            bound[0] += dot(bound, absolute(self.centres)) + 2 * ROUNDING * abs(answer.params[0])
        result = Answer(Standardised(problem).point(raw), scaled(bound, SLACK))
        result.params = raw
        if not result.is_accurate():
            raise too_flat(raw)
        return result


def _scaled_column(column: Any, centre: float, spread: float) -> Any:
    if isinstance(column, Indicator):
        return Indicator(column.codes, column.level, 1 / spread)
    return as_vector([(x - centre) / spread for x in column])
