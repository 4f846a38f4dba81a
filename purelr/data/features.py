"""The names of the columns, and how a raw record becomes a row of numbers."""

from ..errors import InputError, listed
from ..runtime.floats import LARGE
from ..runtime.hints import Any, Iterable, Sequence
from .values import iterate, read_number

INTERCEPT = "(Intercept)"


class Feature:
    """A numeric column; or, given `levels`, a 0/1 column for each level after the first."""

    def __init__(self, name: str, levels: "Iterable[str] | None" = None):
        self.name = name
        self.levels = None if levels is None else [str(v) for v in iterate(levels, "levels")]
        if self.levels is None:
            self.columns = [name]
        elif len(set(self.levels)) == len(self.levels) > 0:
            self.columns = [f"{name}[{level}]" for level in self.levels[1:]]
        else:
            raise InputError(f"the levels of {name} must be distinct, and at least one")

    def encode(self, value: Any) -> list[float]:
        if self.levels is None:
            return [read_number(value, self.name, -LARGE, LARGE)]
        text = str(value)
        if value is None or text not in self.levels:
            raise InputError(f"{self.name} has no level {value!r}; it has {listed(self.levels)}")
        return [float(text == level) for level in self.levels[1:]]


def read_features(names: Any, width: int) -> list[Feature]:
    given = [f"x{j}" for j in range(width)] if names is None else iterate(names, "names")
    features = [name if isinstance(name, Feature) else Feature(str(name)) for name in given]
    columns = column_names(features)
    if len(columns) != width:
        raise InputError(f"names describes {len(columns)} columns, but there are {width}")
    for group in (columns, [feature.name for feature in features]):
        if len(set(group)) < len(group):
            repeated = next(name for name in group if group.count(name) > 1)
            raise InputError(f"two columns are named {repeated!r}")
    return features


def column_names(features: Sequence[Feature]) -> list[str]:
    return [name for feature in features for name in feature.columns]
