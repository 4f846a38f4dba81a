"""A model's figures as text."""

from ._compat import Any, Iterable, Sequence
from .errors import PurelrError
from .logistic import exp_or_inf


def aligned(rows: Sequence[Iterable[Any]]) -> str:
    """A table with its first column flush left and the rest flush right."""
    cells = [
        [f"{cell:.6g}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*cells)]
    lines = []
    for row in cells:
        gaps = [" " * (width - len(cell)) for cell, width in zip(row, widths)]
        lines.append(row[0] + gaps[0] + "".join(["  " + g + c for g, c in zip(gaps[1:], row[1:])]))
    return "\n".join(lines)


def summarise(
    model: Any, table: Sequence[dict[str, Any]], level: float, method: str, robust: bool
) -> str:
    """`model` is a Model, and `table` is its table for the other arguments."""
    penalty = "".join([f", {name}={v:g}" for name, v in (("l1", model.l1), ("l2", model.l2)) if v])
    keys = ["name", "estimate"] + ([] if penalty else ["stderr", "z", "p", "lower", "upper"])
    rows = [[row[key] for key in keys] + [exp_or_inf(row["estimate"])] for row in table]
    lines = [
        f"Logistic regression for P({repr(model.classes[1])}), against {repr(model.classes[0])}",
        f"{model.observations:.15g} observations{penalty}"
        + (", Firth's penalty" if model.firth else ""),
        "",
        aligned([[""] + keys[1:] + ["odds ratio"]] + rows),
        "",
    ]
    if penalty:
        lines.append(
            "Standard errors, tests and intervals are withheld: the penalty invalidates them."
        )
    else:
        kind = "Wald" if method == "wald" else "profile-likelihood"
        errors = " Standard errors are robust (HC0)." if robust else ""
        lines.append(f"lower and upper are {100 * level:g}% {kind} limits.{errors}")
    lines.append(
        f"Log-likelihood {model.loglik:.8g}, deviance {model.deviance:.8g}, "
        f"null deviance {model.null_deviance:.8g}"
    )
    try:
        lines.append(f"AIC {model.aic:.8g}, BIC {model.bic:.8g}")
    except PurelrError as reason:
        lines.append(f"{reason}.")
    return "\n".join(lines)
