"""The `evaluate` command."""

import argparse

from ..errors import InputError
from ..inference.metrics import Metrics
from ..model.classifier import evaluated
from ..model.summary import aligned
from ..runtime.hints import Any
from ..tables.outcome import ROLES
from .output import as_json, counts_as_json, show
from .scoring import load_model, open_for
from .spool import Spool


def run_evaluate(args: argparse.Namespace) -> int:
    model = load_model(args)
    if not args.target:
        raise InputError("the model does not name its target: use --target")
    roles = {role: getattr(args, role) for role in ROLES if getattr(args, role)}
    with open_for(model, args, list(roles.values())) as (_, table, notation):
        metrics, counts = evaluated(model, table, notation, roles, Spool())
    result, bins = figures(metrics, args.threshold), metrics.calibration()
    if args.json:
        header = {"positive": str(model.classes[1]), **counts_as_json(counts)}
        print(as_json({**header, **result, "calibration": bins}), end="")
    else:
        show(f"Predicting {model.classes[1]!r}. {counts.account()}\n")
        show(aligned([[name, "undefined" if v is None else v] for name, v in result.items()]))
        show("\n" + aligned([["mean probability", "observed rate", "weight"], *bins]))
    return 0


def figures(metrics: Metrics, threshold: float) -> dict[str, Any]:
    """None stands for a figure that needs both classes, where there is only one."""
    both = metrics.positives and metrics.negatives
    return {
        "logloss": metrics.logloss(),
        "brier": metrics.brier(),
        "auc": metrics.auc() if both else None,
        "mcfadden": metrics.mcfadden() if both else None,
        "threshold": threshold,
        "accuracy": metrics.accuracy(threshold),
        **metrics.confusion(threshold),
    }
