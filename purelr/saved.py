"""The saved form of a model: plain JSON values, checked in full on the way in."""

import math

from ._compat import Any
from .errors import InputError
from .features import Feature, column_names

MODEL_FORMAT, MODEL_VERSION = "purelr-model", 1


def _is_number(value: Any) -> bool:
    return (
        type(value) in (int, float)
        and (type(value) is float or abs(value) < 1 << 64)
        and math.isfinite(value)
    )


def _is_list(value: Any, size: int) -> bool:
    return isinstance(value, list) and len(value) == size


def _is_vector(value: Any, size: int) -> bool:
    return _is_list(value, size) and all(map(_is_number, value))


def _is_feature(value: Any) -> bool:
    if not (isinstance(value, dict) and isinstance(value.get("name"), str)):
        return False
    levels = value.get("levels", 0)
    return levels is None or (isinstance(levels, list) and all(isinstance(v, str) for v in levels))


def read_saved(saved: Any) -> list[Feature]:
    """Raise InputError unless this is a whole model of a known version. Returns its features."""

    def require(key: str, holds: Any) -> None:
        if key not in saved or not holds(saved[key]):
            raise InputError(f"the saved model is damaged: {repr(key)} is missing or malformed")

    if not isinstance(saved, dict) or saved.get("format") != MODEL_FORMAT:
        raise InputError("this is not a saved purelr model")
    require("version", lambda version: type(version) is int and version > 0)
    if saved["version"] > MODEL_VERSION:
        raise InputError(
            f"the model has format version {saved['version']}: it needs a newer purelr"
        )
    for key in ("intercept", "offset", "firth"):
        require(key, lambda value: isinstance(value, bool))
    for key in ("l1", "l2"):
        require(key, lambda value: _is_number(value) and value >= 0)
    for key in ("loglik", "null_loglik", "saturated_loglik"):
        require(key, lambda value: _is_number(value) and value <= 0)
    require("observations", lambda value: _is_number(value) and value > 0)
    require("metadata", lambda value: isinstance(value, dict))
    require("classes", lambda pair: _is_list(pair, 2) and pair[0] != pair[1])
    require(
        "classes", lambda pair: all(isinstance(v, (str, bool, int)) or _is_number(v) for v in pair)
    )
    require("features", lambda items: isinstance(items, list) and all(map(_is_feature, items)))
    features = [Feature(item["name"], item["levels"]) for item in saved["features"]]
    require("features", lambda items: len({item["name"] for item in items}) == len(items))
    size = int(saved["intercept"]) + len(column_names(features))
    require("params", lambda values: _is_vector(values, size))
    if saved["l1"] or saved["l2"]:
        require("covariance_root", lambda rows: rows is None)
    else:
        require("covariance_root", lambda rows: _is_list(rows, size))
        require("covariance_root", lambda rows: all(_is_vector(r, size) and any(r) for r in rows))
    return features
