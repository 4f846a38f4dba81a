"""The saved form of a model's features, terms and notation."""

import math

from ..data.cells import Notation
from ..data.design import Design
from ..data.features import Feature
from ..data.terms import MOST_POWER, Term, Variable
from ..errors import InputError
from ..runtime.hints import Any, Callable

MOST_MIXES = 1_000_000  # Of one term's levels, so that a damaged file cannot use up the memory.


def saved_design(design: Design) -> dict[str, Any]:
    def variable(v: Variable) -> dict[str, Any]:
        return {"feature": v.feature.name, "transform": v.transform, "every_level": v.every_level}

    notation = design.notation
    return {
        "features": [
            {
                "name": f.name,
                "levels": None if f.levels is None else f.levels[:],
                "by_value": f.by_value,
            }
            for f in design.features
        ],
        "terms": [
            {"variables": list(map(variable, term.variables)), "dropped": term.dropped[:]}
            for term in design.terms
        ],
        "aliased": design.aliased[:],
        "notation": {
            "missing": notation.missing[:],
            "not_missing": notation.not_missing[:],
            "decimal": notation.decimal,
            "ignore_case": notation.ignore_case,
        },
    }


def from_version_1(saved: dict[str, Any]) -> dict[str, Any]:
    """There each feature was a term, numeric codes matched by value, and marks were metadata."""
    features = [dict(item, by_value=True) for item in field(saved, "features", _are_dicts)]
    variables = [
        {"feature": f.get("name"), "transform": None, "every_level": False} for f in features
    ]
    metadata = saved["metadata"]
    notation = {"decimal": ".", "ignore_case": metadata.get("ignore_case") is True}
    for key in ("missing", "not_missing"):
        notation[key] = list(map(str, metadata[key])) if isinstance(metadata.get(key), list) else []
    terms = [{"variables": [variable], "dropped": []} for variable in variables]
    return {"features": features, "terms": terms, "notation": notation}


def read_design(saved: dict[str, Any]) -> Design:
    features = list(map(_read_feature, field(saved, "features", _are_dicts)))
    by_name = {feature.name: feature for feature in features}
    field(saved, "features", lambda _: len(by_name) == len(features))
    terms = [_read_term(item, by_name) for item in field(saved, "terms", _are_dicts)]
    marks = field(saved, "notation", lambda value: isinstance(value, dict))
    notation = Notation(
        field(marks, "missing", _are_texts),
        field(marks, "not_missing", _are_texts),
        field(marks, "decimal", lambda value: value in (".", ",")),
        field(marks, "ignore_case", _is_flag),
    )
    design = Design(features, terms, notation)
    design.aliased = field(saved, "aliased", _are_texts)[:] if "aliased" in saved else []
    return design


def _read_feature(saved: dict[str, Any]) -> Feature:
    name = field(saved, "name", lambda value: isinstance(value, str))
    feature = Feature(
        name, field(saved, "levels", lambda value: value is None or _are_texts(value))
    )
    feature.by_value = field(saved, "by_value", _is_flag)
    return feature


def _read_term(saved: dict[str, Any], features: dict[str, Feature]) -> Term:
    variables, mixes = [], 1
    for item in field(saved, "variables", lambda value: _are_dicts(value) and len(value) > 0):
        feature = features[field(item, "feature", lambda name: name in list(features))]
        allowed: list[object] = [None]
        if feature.levels is None:
            allowed += ["log", "sqrt"] + list(range(1, MOST_POWER + 1))
        transform = field(item, "transform", lambda v, ok=allowed: type(v) is not float and v in ok)  # type: ignore[misc]
        variables.append(Variable(feature, transform, field(item, "every_level", _is_flag)))
        mixes *= len(feature.levels or [0])
    field(saved, "variables", lambda _: mixes <= MOST_MIXES)
    return Term(variables, field(saved, "dropped", _are_texts))


def field(saved: dict[str, Any], key: str, holds: Callable[[Any], bool]) -> Any:
    if key not in saved or not holds(saved[key]):
        raise InputError(f"the saved model is damaged: {repr(key)} is missing or malformed")
    return saved[key]


def is_number(value: Any) -> bool:
    return (
        type(value) in (int, float)
        and (type(value) is float or abs(value) < 1 << 64)
        and math.isfinite(value)
    )


def is_list(value: Any, size: int) -> bool:
    return isinstance(value, list) and len(value) == size


def is_vector(value: Any, size: int) -> bool:
    return is_list(value, size) and all(map(is_number, value))


def _is_flag(value: Any) -> bool:
    return isinstance(value, bool)


def _are_dicts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _are_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
