"""The `evaluate` command."""

import argparse

from ..errors import InputError, PurelrError
from ..inference.metrics import Metrics
from ..model.classifier import evaluated
from ..model.layout import aligned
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
    result, bins = figures(metrics, args.threshold), metrics.calibration(args.bins, args.by)
    try:
        test, reason = vars(metrics.hosmer_lemeshow(args.bins, args.held_out)), ""
    except PurelrError as error:
        test, reason = None, str(error)
    if args.json:
        header = {"positive": str(model.classes[1]), **counts_as_json(counts)}
        print(as_json({**header, **result, "calibration": bins, "hosmer_lemeshow": test}), end="")
        return 0
    show(f"Predicting {model.classes[1]!r}. {counts.account()}\n")
    show(aligned([[name, "undefined" if v is None else v] for name, v in result.items()]))
    show("\n" + aligned([["mean probability", "observed rate", "weight"], *bins]))
    if test is None:
        show(f"\nNo test of calibration: {reason}.")
    else:
        show(
            f"\nHosmer-Lemeshow, by quantile: {test['statistic']:.6g} on {test['df']} df, "
            f"p = {test['p']:.6g}."
            + ("" if args.held_out else " If the fit saw none of these rows, use --held-out.")
        )
    return 0


def figures(metrics: Metrics, threshold: float) -> dict[str, Any]:
    """None stands for a figure that these rows leave undefined."""
    both, counts = metrics.positives and metrics.negatives, metrics.confusion(threshold)
    return {
        "logloss": metrics.logloss(),
        "brier": metrics.brier(),
        "auc": metrics.auc() if both else None,
        "mcfadden": metrics.mcfadden() if both else None,
        "threshold": threshold,
        "accuracy": metrics.accuracy(threshold),
        "precision": metrics.precision(threshold) if counts["tp"] + counts["fp"] else None,
        "recall": metrics.recall(threshold) if metrics.positives else None,
        **counts,
    }
