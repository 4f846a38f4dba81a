"""z from columns that are far from 0, such as timestamps, and whether floats can hold it.

Such a column's term nearly cancels the intercept, and takes its digits along. So a centre is
subtracted first: z = offset + level + Σ slope·(x - centre), where the level is z at the centres.
"""

import math

from ..coordinates.spreads import means_and_spreads
from ..data.design import Design
from ..data.terms import Term
from ..errors import InputError
from ..maths.integers import as_float, as_integers, integer_dot
from ..maths.logistic import sigmoid
from ..maths.problem import Problem
from ..runtime.floats import ROUNDING
from ..runtime.hints import Any, Sequence, Vector

FAR = 16  # A column whose mean is within this many spreads of 0 keeps 0 as its centre.
MOST_MOVED = 0.001  # A probability that rounding could move further is refused.
READING = 4  # The roundings in a float that was parsed, and in its centre.


class Centres:
    """For each slope's column: its centre; its spread about that; and whether it is whole numbers.

    A centre is an int if its column is, so that an int can be subtracted exactly.
    """

    def __init__(self, values: Sequence[Any], spreads: Vector, whole: Sequence[bool]):
        self.values, self.spreads, self.whole = list(values), list(spreads), list(whole)
        self.saved_level: "float | None" = None  # Where floats are too short to find it again.

    def __repr__(self) -> str:
        return f"<centres {self.values}, with spreads {self.spreads}>"

    def level(self, intercept: float, slopes: Vector) -> float:
        if self.saved_level is not None or not any(self.values):
            return intercept if self.saved_level is None else self.saved_level
        factors, exponent = as_integers([intercept] + list(slopes))
        centres, unit = as_integers([1.0] + [float(value) for value in self.values])
        return as_float(integer_dot(factors, centres), exponent + unit)


def no_centres(count: int) -> Centres:
    """For a model that has no record of its columns."""
    return Centres([0] * count, [0.0] * count, [False] * count)


def find_centres(problem: Problem, design: Design) -> Centres:
    """Round numbers, which give away no row."""
    means, spreads = means_and_spreads(problem)
    terms, centres = terms_by_column(design), no_centres(len(design.columns))
    for k, j in enumerate(problem.slope_places):
        mean, spread = means[j], spreads[j]
        if abs(mean) > FAR * spread and all(v.feature.levels is None for v in terms[k].variables):
            columns = (block.X.columns[j] for block in problem.blocks)
            centres.whole[k] = abs(mean) < 1e18 and all(x == int(x) for c in columns for x in c)
            places = -math.floor(math.log(spread or abs(mean) / 1000) / math.log(10))
            centres.values[k] = _rounded(mean, min(places, 0) if centres.whole[k] else places)
            if centres.whole[k]:
                centres.values[k] = int(centres.values[k])
        spread += abs(mean - centres.values[k])
        centres.spreads[k] = float(f"{spread:.2g}")
    return centres


def _rounded(value: float, places: int) -> float:
    return round(value, places) if abs(places) < 30 else value


def terms_by_column(design: Design) -> list[Term]:
    return [term for term in design.terms for _ in term.columns]


def is_plain_number(term: Term) -> bool:
    first = term.variables[0]
    return len(term.variables) == 1 and first.transform is None and first.feature.levels is None


def roundings_in_sum(design: Design) -> int:
    """The most by which the share of each term in z is off, in units of one rounding.

    Each addition costs one. So do the slope, the subtraction, the product and any log or root. And
    each number that the term multiplies brings its own reading.
    """
    return len(design.terms) + 4 + max([READING * _degree(term) for term in design.terms] + [0])


def roundings_in_input(term: Term, centre: float) -> float:
    """The error in a column that does not shrink with its distance from the centre, in roundings.

    Reading a product of d numbers errs by d·READING of its size, of which the centre is the part
    that `roundings_in_sum` misses. A log turns its input's relative error into an absolute one.
    A plain number that is given as an int has none.
    """
    has_log = any(variable.transform == "log" for variable in term.variables)
    return READING * (_degree(term) * abs(centre) + (1.0 if has_log else 0.0))


def _degree(term: Term) -> int:
    numbers = [v.transform for v in term.variables if v.feature.levels is None]
    return sum([transform if isinstance(transform, int) else 1 for transform in numbers])


def could_move(z: float, roundings: float, rounding: float = ROUNDING) -> bool:
    """Whether so many roundings in z could move its probability too far."""
    return not sigmoid(roundings * rounding - abs(z)) - sigmoid(-abs(z)) <= MOST_MOVED


def too_coarse(row: int, name: str, centre: Any) -> InputError:
    remedy = "Subtract a number near it, and fit again."
    if centre:
        remedy = f"Subtract {centre} from it where floats are longer, and fit again."
    if isinstance(centre, int) and centre:
        remedy = "Give it as an int, or as the text of one."
    return InputError(
        f"row {row}: in 32-bit floats, rounding in {name} could move the probability "
        f"by more than {MOST_MOVED}",
        remedy,
        [name],
        row,
    )
