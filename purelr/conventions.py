"""scikit-learn's conventions for data. Its checks look for certain words in some errors."""

import sys

from .data.tables import ColumnTable, read_container
from .data.values import as_column, read_number, shown
from .errors import InputError, PurelrError
from .runtime.floats import LARGE
from .runtime.hints import Any, Sequence, Vector


def handed_over(values: Sequence[Any], kind: Any = None) -> Any:
    """A list; or an array where scikit-learn is loaded, because its scorers take nothing else."""
    return sys.modules["numpy"].array(values, kind) if sys.modules.get("sklearn") else list(values)


def routing() -> Any:
    if not sys.modules.get("sklearn"):
        raise PurelrError("metadata routing is part of scikit-learn: import that first")
    return sys.modules["sklearn.utils.metadata_routing"]


def as_array(values: Any) -> Any:
    """For a container that can only become an array."""
    is_opaque = hasattr(values, "__array__") and not (
        hasattr(values, "__iter__") or hasattr(values, "columns")
    )
    return values.__array__() if is_opaque else values


def read_rows(X: Any) -> "ColumnTable | list[Any]":
    X = as_array(X)
    shape: Sequence[int] = getattr(X, "shape", ())
    if getattr(getattr(X, "dtype", None), "kind", "") == "c":
        raise InputError("Complex data not supported")
    if len(shape) == 1 and not getattr(getattr(X, "dtype", None), "names", None):
        raise InputError(
            "X must have two dimensions", "Reshape your data, to a row for each record."
        )
    if len(shape) == 2 and not shape[1]:
        raise InputError(f"X has 0 feature(s) (shape={shape}) while a minimum of 1 is required.")
    data = read_container(X)
    if not (data.height if isinstance(data, ColumnTable) else data):
        raise InputError("X has no rows")
    return data


def read_labels(y: Any) -> Sequence[Any]:
    if y is None:
        raise InputError("the estimator requires y to be passed, but the target y is None")
    y, theirs = as_array(y), sys.modules.get("sklearn.exceptions")
    if theirs and tuple(getattr(y, "shape", ()))[1:] == (1,):
        text = "A column-vector y was passed when a 1d array was expected"
        sys.modules["warnings"].warn(text, theirs.DataConversionWarning, 3)
    labels = as_column(y, "y")
    if not labels:
        raise InputError("y has no rows")
    if all(isinstance(label, str) for label in labels):
        distinct: set[Any] = set(labels)
    else:
        distinct = {
            read_number(label, f"row {i} of y", -LARGE, LARGE) for i, label in enumerate(labels)
        }
        if min(distinct) >= 0 and max(distinct) <= 1:  # They may be proportions.
            return labels
        if any(value % 1 for value in distinct) and len(distinct) > 2:
            raise InputError("Unknown label type: continuous. y must be two labels, or proportions")
    if len(distinct) > 2:
        raise InputError(f"Only binary classification is supported. y has {len(distinct)} labels")
    return labels


def with_class_weights(weights: Vector, labels: Sequence[Any], class_weight: Any) -> Vector:
    """Under "balanced", each class has half of the total weight."""
    if class_weight is None:
        return weights
    totals: dict[Any, float] = {}
    for label, weight in zip(labels, weights):
        totals[label] = totals.get(label, 0.0) + weight
    if len(totals) > 2:
        raise InputError("class_weight needs two labels, and not proportions")
    if isinstance(class_weight, str) and class_weight == "balanced":
        factors = {label: sum(weights) / 2 / (total or 1.0) for label, total in totals.items()}
    elif isinstance(class_weight, dict) and (
        set(class_weight) <= set(totals) or set(totals) <= set(class_weight)
    ):
        factors = {k: read_number(class_weight.get(k, 1), "class_weight", 0, LARGE) for k in totals}
    else:
        raise InputError(
            f"class_weight must be 'balanced', or a dict whose keys are in {list(totals)}, "
            f"not {shown(class_weight)}"
        )
    return [weight * factors[label] for label, weight in zip(labels, weights)]
