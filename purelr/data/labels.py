"""Labels of any kind, as the shares of each row that are positive and negative."""

from ..errors import InputError
from ..maths.logistic import Outcomes
from ..runtime.floats import LARGE
from ..runtime.hints import Any, Label, Sequence, Vector
from ..runtime.portable import as_vector
from .values import as_sequence, in_blocks, read_numbers, read_per_row

WEIGHT_RANGE = LARGE ** (1 / 3)  # Leaves room for products with tiny probabilities.


def read_outcomes(
    y: Any, weights: Any, positive: Any, rows: int
) -> tuple[list[Label], list[Outcomes]]:
    """The two classes, the positive one last; and each block's outcomes."""
    block_weights, labels = _read_weights(weights, rows), as_sequence(y, "y", rows)
    block_labels = [_plain_labels(some, first, labels[0]) for first, some in in_blocks(labels)]
    found: set[Any] = set()
    for some, counts in zip(block_labels, block_weights):
        found.update(some if all(counts) else [label for label, w in zip(some, counts) if w])

    lowest, highest = min(found), max(found)
    are_shares = not isinstance(lowest, str) and lowest >= 0 and highest <= 1
    if are_shares:
        classes: list[Label] = [False, True] if isinstance(lowest, bool) else [0, 1]
    else:
        classes = _two_classes(sorted(found), positive, labels)
    if positive is not None and positive not in classes:
        raise InputError(f"positive={repr(positive)} is not one of the classes {classes}")
    flipped = positive is not None and positive == classes[0]

    outcomes = []
    for some, counts in zip(block_labels, block_weights):
        upper = as_vector(
            map(float, some) if are_shares else [float(x == classes[1]) for x in some]
        )
        lower = as_vector([1.0 - share for share in upper])
        outcomes.append(
            Outcomes(counts, lower, upper) if flipped else Outcomes(counts, upper, lower)
        )
    return classes[::-1] if flipped else classes, outcomes


def _read_weights(weights: Any, rows: int) -> list[Vector]:
    blocks = list(map(as_vector, read_per_row(weights, "weights", rows, 1.0, low=0.0)))
    largest = max(map(max, blocks))
    if largest == 0:
        raise InputError("every weight is 0, which leaves no rows")
    if not 1 / WEIGHT_RANGE < largest < WEIGHT_RANGE:
        raise InputError(
            f"the largest weight must be between {1 / WEIGHT_RANGE:g} and {WEIGHT_RANGE:g}"
        )
    return blocks


def _plain_labels(labels: Sequence[Any], first_row: int, example: Any) -> Sequence[Any]:
    """All text or all numbers, like the example, in types that suit JSON."""
    if isinstance(example, str):
        for row, label in enumerate(labels, first_row):
            if not isinstance(label, str):
                raise InputError(
                    f"row {row} of y must be text like the rest, not {repr(label)}", row=row
                )
        return labels
    numbers = read_numbers(labels, "y", first_row=first_row)
    if set(map(type, labels)) <= {bool, int, float}:
        return labels
    return [int(x) if x == int(x) else x for x in numbers]


def _two_classes(found: list[Any], positive: Any, labels: Sequence[Any]) -> list[Any]:
    found = [str(label) if isinstance(label, str) else label for label in found]  # Not NumPy's.
    if len(found) > 2:
        shares = not isinstance(found[0], str) and any(0 < label < 1 for label in found)
        odd = [label for label in found if not (shares and 0 <= label <= 1)]
        row = sorted(map(list(labels).index, odd[:1000]))[0 if shares else 2]
        raise InputError(
            f"y has {len(found)} labels, but must have two, or be proportions in [0, 1]: "
            f"row {row} brings in {labels[row]!r}",
            row=row,
        )
    if len(found) == 2:
        return found
    if found[0] == -1:
        return [-1, 1]
    return [f"not {found[0]}", found[0]] if positive in (None, found[0]) else [found[0], positive]
