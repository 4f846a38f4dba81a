"""The saved form of a model's inference, and of its cross-validation."""

import math

from ..inference.settings import WEIGHT_KINDS, Inference
from ..penalties.curve import CrossValidation
from ..runtime.floats import NAN
from ..runtime.hints import Any
from .saved_design import field, is_list, is_number, is_vector

CURVE_KEYS = ("penalties", "losses", "errors")


def saved_inference(inference: Inference) -> dict[str, Any]:
    meat, statistics, limits = inference.meat, inference.statistics, inference.limits
    return {
        "method": inference.method,
        "robust": inference.robust,
        "level": inference.level,
        "weight_kind": inference.weight_kind,
        "rows": inference.rows,
        "clusters": inference.clusters,
        "meat": None if meat is None else [list(row) for row in meat],
        "statistics": None if statistics is None else list(map(_written, statistics)),
        "limits": None if limits is None else [list(map(_written, pair)) for pair in limits],
    }


def read_inference(saved: dict[str, Any], size: int, is_penalised: bool) -> Inference:
    method = field(saved, "method", lambda value: value in ("wald", "profile"))
    robust = field(saved, "robust", lambda value: isinstance(value, bool))
    inference = Inference(
        method, robust, field(saved, "level", lambda v: is_number(v) and 0 < v < 1)
    )
    inference.weight_kind = field(saved, "weight_kind", lambda v: v is None or v in WEIGHT_KINDS)
    inference.rows, inference.clusters = [
        field(saved, key, lambda value: type(value) is int and value >= 0)
        for key in ("rows", "clusters")
    ]
    field(saved, "robust", lambda _: robust or not inference.design)
    if robust and not is_penalised:
        inference.meat = field(
            saved,
            "meat",
            lambda rows: is_list(rows, size) and all(is_vector(r, size) for r in rows),
        )
    if method == "profile":
        statistics = field(saved, "statistics", lambda v: _are_written(v, size))
        field(saved, "statistics", lambda _: not any(_read(value) < 0 for value in statistics))
        limits = field(
            saved, "limits", lambda v: is_list(v, size) and all(_are_written(pair, 2) for pair in v)
        )
        inference.statistics = list(map(_read, statistics))
        inference.limits = [(_read(lower), _read(upper)) for lower, upper in limits]
    return inference


def _written(value: float) -> "float | str | None":
    """JSON has neither NaN nor infinity."""
    if math.isinf(value):
        return "Infinity" if value > 0 else "-Infinity"
    return None if math.isnan(value) else value


def _are_written(values: Any, size: int) -> bool:
    others = (None, "Infinity", "-Infinity")
    return is_list(values, size) and all(is_number(v) or v in others for v in values)


def _read(value: Any) -> float:
    return NAN if value is None else float(value)


def saved_curve(curve: CrossValidation) -> dict[str, Any]:
    return dict([("kind", curve.kind)] + [(key, list(getattr(curve, key))) for key in CURVE_KEYS])


def read_curve(saved: dict[str, Any]) -> CrossValidation:
    size = len(field(saved, "losses", lambda value: isinstance(value, list) and len(value) > 0))
    penalties, losses, errors = [field(saved, k, lambda v: is_vector(v, size)) for k in CURVE_KEYS]
    field(saved, "penalties", lambda _: min(penalties) > 0)
    return CrossValidation(
        field(saved, "kind", lambda v: v in ("l1", "l2")), penalties, losses, errors
    )
