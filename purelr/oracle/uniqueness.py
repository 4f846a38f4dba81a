"""Where many parameters are optimal, they share one z. Fewer columns then give the same z."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from ..derivatives import gradient
from ..errors import CollinearityError, PurelrError
from ..fitting import fit

Asked = dict[str, Any]  # A problem as `fit`'s arguments.
MOST_TRIED = 20
TIE = 1e-9  # A dropped column's derivative may pass l1 by this share.


def with_columns(asked: Asked, kept: Sequence[int]) -> Asked:
    return {**asked, "X": [[row[j] for j in kept] for row in asked["X"]]}


def enough_columns(asked: Asked) -> "tuple[list[int], list[float]] | None":
    """Columns of X that have one optimum, and that optimum with 0 for the others; or None."""
    try:
        for kept, params in islice(_solved(asked, range(len(asked["X"][0]))), MOST_TRIED):
            dropped = set(range(len(asked["X"][0]))).difference(kept)
            if not (dropped and asked["l1"]):
                return kept, params
            slopes = gradient(params, **asked)[asked["intercept"] :]
            if all(abs(slopes[j]) <= TIE * asked["l1"] for j in dropped):
                return kept, params
    except PurelrError:
        pass
    return None


def _solved(asked: Asked, kept: Sequence[int]) -> Iterator[tuple[list[int], list[float]]]:
    """Under l1 it matters which column of a dependence goes, so each is offered."""
    try:
        model = fit(**with_columns(asked, kept), names=list(map(str, kept)))
    except CollinearityError as error:
        is_wide = len(asked["y"]) < len(kept) + asked["intercept"]
        if asked["l2"] or (is_wide and not asked["l1"]):
            raise
        for names in [[name] for name in error.columns[::-1]] if asked["l1"] else [error.redundant]:
            rest = [j for j in kept if str(j) not in names]
            if len(rest) < len(kept):
                yield from _solved(asked, rest)
    else:
        slopes = dict(zip(kept, model.coef))
        every_slope = [slopes.get(j, 0.0) for j in range(len(asked["X"][0]))]
        yield list(kept), model.params[: asked["intercept"]] + every_slope
