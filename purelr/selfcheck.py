"""Whether this copy computes correctly on this machine, judged by answers that are known."""

from math import exp, log, sqrt

from .data.features import Feature
from .errors import CollinearityError, ConvergenceError, InputError, PurelrError, SeparationError
from .fitting import fit
from .inference.distributions import chi_squared_p, normal_p
from .maths.logistic import logit, logloss, sigmoid
from .maths.vector import dot, norm
from .model.model import Model
from .runtime.floats import EPSILON, LARGE, PRECISION
from .runtime.hints import Any, Iterator, Vector


def _values() -> Iterator[tuple[str, Vector, Vector]]:
    """(name, computed, true). In the table below, the odds are 2/6 at x = 0 and 9/3 at x = 1."""
    yield "precision", [(1 + EPSILON) - 1, (1 + 0.75 * EPSILON) - 1], [EPSILON, EPSILON]
    yield "sigmoid", [sigmoid(log(3)), sigmoid(-60) / exp(-60), sigmoid(800)], [0.75, 1, 1]
    yield "logit", [logit(0.75), logit(0.125)], [log(3), -log(7)]
    yield "logloss", [logloss(0), logloss(-800), logloss(60) / exp(-60)], [log(2), 800, 1]
    yield (
        "norm",
        [norm([0.3 * LARGE, 0.4 * LARGE]), norm([3 / LARGE, 4 / LARGE])],
        [0.5 * LARGE, 5 / LARGE],
    )
    yield "careful sums", [dot([EPSILON**1.5, 1.0, -1.0], [1.0] * 3)], [EPSILON**1.5]

    def table(low: float = 0, **options: Any) -> Model:
        return fit(
            [[low], [low], [low + 1], [low + 1]], [1, 0, 1, 0], weights=[2, 6, 9, 3], **options
        )

    model, best = table(names=[Feature("group", ["a", "b"])]), [-log(3), log(9)]
    yield "Newton", model.params, best
    yield (
        "standard errors",
        model.stderr,
        [sqrt(1 / 2 + 1 / 6), sqrt(1 / 2 + 1 / 6 + 1 / 9 + 1 / 3)],
    )
    yield "p-value", [normal_p(1.959963984540054), chi_squared_p(4, 4)], [0.05, 3 * exp(-2)]
    radius = 1.959963984540054 * sqrt(1 / 2 + 1 / 6 + 1 / 9 + 1 / 3)
    yield "interval", [model.intervals()[1][1]], [log(9) + radius]
    yield "log-likelihood", [model.loglik], [15 * log(0.75) + 5 * log(0.25)]
    saved = Model.from_dict(model.to_dict())
    yield "saved model", saved.predict_proba([{"group": "a"}, {"group": "b"}]), [0.25, 0.75]
    yield "raw column", table(4096).params, [-log(3) - 4096 * log(9), log(9)]
    yield "offset", table(offset=800).params, [-log(3) - 800, log(9)]
    yield "L1", table(l1=1).params, [log(3 / 5), log(8 / 4) - log(3 / 5)]
    yield "L1 zero", table(l1=3).params, [log(11 / 9), 0]
    yield "L2", table(l2=1 / log(10 / 3)).params, [log(3 / 5), log(10 / 3)]
    yield "Firth", table(firth=True).params, [log(2.5 / 6.5), log(9.5 / 3.5) - log(2.5 / 6.5)]
    near_copies = fit([[1, 1], [1, 1 + 1 / 1024]], [0.25, 0.75], intercept=False)
    yield "near copies", near_copies.params, [-log(3) - 1024 * log(9), 1024 * log(9)]


def _verdict(X: Any, y: Any, **options: Any) -> Any:
    try:
        fit(X, y, **options)
    except SeparationError as error:
        return "complete" if error.complete else "quasi"
    except PurelrError as error:
        return type(error)


def selftest() -> str:
    """A line that says all is well, or a PurelrError that names the checks which failed.

    >>> selftest().startswith("All")
    True
    """
    results = [
        (
            name,
            len(got) == len(true)
            and all(abs(a - b) <= 64 * EPSILON * abs(b) for a, b in zip(got, true)),
        )
        for name, got, true in _values()
    ]
    line = [[1], [2], [2], [3]]
    results += [
        ("complete separation", _verdict(line, [0, 1, 1, 1]) == "complete"),
        ("quasi-complete separation", _verdict(line, [0, 0, 1, 1]) == "quasi"),
        (
            "collinearity",
            _verdict([[x, 2 * x] for (x,) in line], [0, 1, 1, 0]) is CollinearityError,
        ),
        ("step limit", _verdict(line, [1, 1, 0, 1], max_iter=0) is ConvergenceError),
        ("bad input", _verdict([[1], ["2"]], [0, 1]) is InputError),
    ]
    failed = [name for name, passed in results if not passed]
    if failed:
        raise PurelrError("this copy computes wrongly here: " + ", ".join(failed))
    return f"All {len(results)} checks pass, with {PRECISION}-bit significands."
