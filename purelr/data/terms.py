"""How features become the columns of X: through transforms, indicators and products."""

import math

from ..errors import InputError
from ..maths.categories import Codes, Indicator
from ..maths.vector import multiply, norm
from ..runtime.floats import LARGE, NAN
from ..runtime.hints import Any, Sequence, Vector
from ..runtime.portable import as_vector
from .features import Feature

MOST_POWER = 20


class Variable:
    """A feature, as one term uses it.

    A number may have a `transform`: "log", "sqrt", or a whole power. A category has a column for
    each level after the first, or for `every_level`.
    """

    def __init__(
        self, feature: Feature, transform: "str | int | None" = None, every_level: bool = False
    ):
        self.feature, self.transform, self.every_level = feature, transform, every_level
        self.name = variable_name(feature.name, transform)
        self.first_level = 0 if every_level else 1
        if feature.levels is None:
            self.columns = [self.name]
        else:
            self.columns = [f"{self.name}[{level}]" for level in feature.levels[self.first_level :]]

    def transformed(self, values: Vector) -> Vector:
        """NaN stands where there is no value."""
        if self.transform == "log":
            return [math.log(x) if x > 0 else NAN for x in values]
        if self.transform == "sqrt":
            return [math.sqrt(x) if x >= 0 else NAN for x in values]
        if isinstance(self.transform, int):
            power, most = self.transform, LARGE ** (1 / self.transform)
            return [x**power if abs(x) < most else NAN for x in values]
        return values


def variable_name(name: str, transform: "str | int | None") -> str:
    if transform is None:
        return name
    return f"I({name}^{transform})" if isinstance(transform, int) else f"{transform}({name})"


class Term:
    """A product of variables. It has a column for each mix of theirs, the first changing fastest.

    Those that are `dropped` are left out.
    """

    def __init__(self, variables: Sequence[Variable], dropped: Sequence[str] = ()):
        self.variables = list(variables)
        self.name = ":".join([variable.name for variable in variables])
        every_column = variables[0].columns
        for variable in variables[1:]:
            every_column = [f"{a}:{b}" for b in variable.columns for a in every_column]
        self.columns = [name for name in every_column if name not in dropped]
        self.dropped = [name for name in every_column if name in dropped]
        self._every_column = every_column
        self._categories = [v for v in variables if v.feature.levels is not None]
        self._column_of_mix: "list[int] | None" = None

    def column_of_mix(self) -> list[int]:
        """For each mix of the categories' levels, its column counted from 1; or 0 for none."""
        if self._column_of_mix is None:
            mixes: "list[int | None]" = [0]
            width = 1
            for variable in self._categories:
                levels = range(-variable.first_level, len(variable.columns))
                mixes = [
                    None if k < 0 or m is None else m + k * width for k in levels for m in mixes
                ]
                width *= len(variable.columns)
            number_of = {name: number for number, name in enumerate(self.columns, 1)}
            numbers = [number_of.get(name, 0) for name in self._every_column]
            self._column_of_mix = [0 if m is None else numbers[m] for m in mixes]
        return self._column_of_mix

    def build(
        self, values: dict[str, Sequence[Any]], rows: Sequence[int], faults: dict[int, InputError]
    ) -> list[Any]:
        """The columns, from each feature's numbers or codes. A row with no value joins `faults`."""
        if not self.columns:
            return []
        return self.spread(values, self._product(values, rows, faults))

    def spread(self, values: dict[str, Sequence[Any]], product: "Vector | None") -> list[Any]:
        """The columns, given the product of the variables that are numbers."""
        if not self._categories:
            return [product]
        mixes, count = values[self._categories[0].feature.name], 1
        for before, variable in zip(self._categories, self._categories[1:]):
            count *= len(before.feature.levels or ())
            mixes = [mix + count * code for mix, code in zip(mixes, values[variable.feature.name])]
        column_of_mix = self.column_of_mix()
        if column_of_mix != list(range(len(column_of_mix))):
            mixes = [column_of_mix[mix] for mix in mixes]
        codes = Codes(mixes, len(self.columns) + 1)
        indicators = [Indicator(codes, level) for level in range(1, codes.level_count)]
        if product is None:
            return indicators
        return [as_vector(multiply(indicator.dense(), product)) for indicator in indicators]

    def _product(
        self, values: dict[str, Sequence[Any]], rows: Sequence[int], faults: dict[int, InputError]
    ) -> "Vector | None":
        """Of the variables that are numbers, if there are any."""
        numeric = [v for v in self.variables if v.feature.levels is None]
        if not numeric:
            return None
        if len(numeric) == 1 and numeric[0].transform is None:
            return values[numeric[0].feature.name]
        product = numeric[0].transformed(values[numeric[0].feature.name])
        for variable in numeric[1:]:
            product = multiply(product, variable.transformed(values[variable.feature.name]))
        if norm(product) <= LARGE:
            return as_vector(product)
        names = [variable.feature.name for variable in numeric]
        for i, value in enumerate(product):
            if not abs(value) <= LARGE and i not in faults:
                given = ", ".join([f"{name} is {values[name][i]:.6g}" for name in names])
                cause = f"row {rows[i]}: {self.name} has no finite value where {given}"
                faults[i] = InputError(
                    cause, "Mend or drop the row, or change the term.", names, rows[i]
                )
        return as_vector([x if abs(x) <= LARGE else 0.0 for x in product])
