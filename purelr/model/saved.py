"""The saved form of a model: plain JSON values, checked in full on the way in."""

from ..errors import InputError
from ..inference.settings import Inference
from ..maths.vector import absolute, dot
from ..runtime.floats import DOUBLE, EPSILON
from ..runtime.hints import TYPE_CHECKING, Any, Callable
from .centres import Centres, terms_by_column
from .figures import FreshFigures, SavedFigures
from .parts import Parts
from .saved_design import (
    field,
    from_version_1,
    is_list,
    is_number,
    is_vector,
    read_design,
    saved_design,
)
from .saved_inference import read_curve, read_inference, saved_curve, saved_inference

if TYPE_CHECKING:
    from .model import Model

MODEL_FORMAT, MODEL_VERSION = "purelr-model", 2


def saved_form(
    model: "Model", figures: "SavedFigures | FreshFigures | None", inference: Inference
) -> dict[str, Any]:
    saved: dict[str, Any] = {
        "format": MODEL_FORMAT,
        "version": MODEL_VERSION,
        "classes": list(model.classes),
        "intercept": model.has_intercept,
        "offset": model.has_offset,
        "l1": model.l1,
        "l2": model.l2,
        "firth": model.firth,
        "params": list(model.params),
        "metadata": dict(model.metadata),
    }
    saved.update(saved_design(model.design))
    centres = model.centres
    saved["centres"] = {
        "values": centres.values[:],
        "spreads": centres.spreads[:],
        "whole": centres.whole[:],
        "level": centres.level(model.intercept, model.coef),
    }
    if figures is None:
        saved["observations"] = None
        return saved
    saved["inference"], saved["standardized"] = saved_inference(inference), model.standardized
    if model.cross_validation is not None:
        saved["cross_validation"] = saved_curve(model.cross_validation)
    root = figures.covariance_root
    saved["covariance_root"] = None if root is None else [list(row) for row in root]
    saved["observations"], saved["loglik"] = figures.observations, figures.loglik
    saved["null_loglik"], saved["saturated_loglik"] = figures.null_loglik, figures.saturated_loglik
    if figures.error_bound is not None:
        saved["error_bound"] = list(figures.error_bound)
        saved["guaranteed_digits"] = figures.guaranteed_digits
    return saved


def read_saved(saved: Any) -> Parts:
    """Raises InputError unless this is a whole model of a known version."""

    def require(key: str, holds: Callable[[Any], bool]) -> Any:
        return field(saved, key, holds)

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
        require(key, lambda value: is_number(value) and value >= 0)
    require("metadata", _is_dict)
    require("classes", lambda pair: is_list(pair, 2) and pair[0] != pair[1])
    require(
        "classes", lambda pair: all(isinstance(v, (str, bool, int)) or is_number(v) for v in pair)
    )
    design = read_design(saved if saved["version"] > 1 else from_version_1(saved))
    size = len(design.columns) + (1 if saved["intercept"] else 0)
    params = require("params", lambda values: is_vector(values, size))
    parts = Parts(params, design, saved["classes"], saved["intercept"], saved["offset"])
    parts.l1, parts.l2, parts.firth = saved["l1"], saved["l2"], saved["firth"]
    parts.metadata = saved["metadata"]
    if "centres" in saved:
        parts.centres = _read_centres(require("centres", _is_dict), parts)
    if "loglik" in saved or require("observations", lambda _: True) is not None:
        parts.figures = _read_figures(saved, size)
    if "inference" in saved and parts.figures is not None:
        is_penalised = bool(parts.l1 or parts.l2)
        parts.inference = read_inference(require("inference", _is_dict), size, is_penalised)
        field(saved, "inference", lambda _: parts.inference.method == "wald" or not is_penalised)
        parts.standardized = require("standardized", lambda value: isinstance(value, bool))
    if "cross_validation" in saved:
        parts.cross_validation = read_curve(require("cross_validation", _is_dict))
    return parts


def _is_dict(value: Any) -> bool:
    return isinstance(value, dict)


def _read_centres(saved: dict[str, Any], parts: Parts) -> Centres:
    size = len(parts.design.columns)
    values, spreads = [field(saved, k, lambda v: is_vector(v, size)) for k in ("values", "spreads")]
    whole = field(saved, "whole", lambda v: is_list(v, size) and all(x is bool(x) for x in v))
    is_numeric = [
        not any(v.feature.levels for v in t.variables) for t in terms_by_column(parts.design)
    ]
    field(saved, "values", lambda _: all(ok or not value for ok, value in zip(is_numeric, values)))
    centres = Centres([int(c) if w else float(c) for c, w in zip(values, whole)], spreads, whole)
    level = field(saved, "level", is_number)
    if any(values) and not DOUBLE:
        intercept = parts.params[0] if parts.has_intercept else 0.0
        slopes = parts.params[len(parts.params) - size :]
        gap = abs(centres.level(intercept, slopes) - level)
        size_of_terms = abs(intercept) + dot(absolute(slopes), absolute(values))
        field(saved, "level", lambda _: gap <= 16 * EPSILON * size_of_terms)  # Or `params` changed.
        centres.saved_level = level
    return centres


def _read_figures(saved: dict[str, Any], size: int) -> SavedFigures:
    def is_root(rows: Any) -> bool:
        if saved["l1"] or saved["l2"]:
            return rows is None
        return is_list(rows, size) and all(is_vector(row, size) and any(row) for row in rows)

    observations = field(saved, "observations", lambda value: is_number(value) and value > 0)
    loglik, null_loglik, saturated_loglik = [
        field(saved, key, lambda value: is_number(value) and value <= 0)
        for key in ("loglik", "null_loglik", "saturated_loglik")
    ]
    root, bound, digits = field(saved, "covariance_root", is_root), None, None
    if "error_bound" in saved:
        bound = field(saved, "error_bound", lambda v: is_vector(v, size) and min(v + [0]) == 0)
        digits = field(saved, "guaranteed_digits", lambda value: type(value) is int)
        if not DOUBLE:  # Reading the parameters has rounded them.
            bound = digits = None
    return SavedFigures(observations, loglik, null_loglik, saturated_loglik, root, bound, digits)
