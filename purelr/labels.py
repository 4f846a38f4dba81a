"""Labels of any kind, as the shares of each row that are positive and negative."""

from ._compat import Any, Sequence, Vector, packed
from .errors import InputError
from .inputs import as_sequence, read_numbers


def read_labels(y: Any, weights: Vector, positive: Any) -> tuple[list[Any], Vector, Vector]:
    """The two classes, the positive one last; then each row's positive and negative share.

    Both shares are kept because 1 - y rounds: the smaller of the two is always exact.
    """
    labels = as_sequence(y, "y")
    if len(labels) != len(weights):
        raise InputError(f"y has length {len(labels)}, where {len(weights)} is needed")
    textual = isinstance(labels[0], str)
    if not textual:
        numbers = read_numbers(labels, "y")
        if not set(map(type, labels)) <= {bool, int, float}:  # Classes must suit JSON.
            labels = [int(x) if x == int(x) else x for x in numbers]
    elif not all(isinstance(label, str) for label in labels):
        row = [isinstance(label, str) for label in labels].index(False)
        raise InputError(f"row {row} of y must be text like the rest, not {labels[row]!r}", row)
    found = sorted({label for label, weight in zip(labels, weights) if weight})
    if not textual and found[0] >= 0 and found[-1] <= 1:
        classes = [False, True] if isinstance(found[0], bool) else [0, 1]
        upper = packed(labels)
    else:
        classes = _two_classes(found, positive, labels)
        upper = packed(float(label == classes[1]) for label in labels)
    lower = packed(1 - share for share in upper)
    if positive is None or positive == classes[1]:
        return classes, upper, lower
    if positive == classes[0]:
        return [classes[1], classes[0]], lower, upper
    raise InputError(f"positive={positive!r} is not one of the classes {classes}")


def _two_classes(found: list[Any], positive: Any, labels: Sequence[Any]) -> list[Any]:
    found = [str(label) if isinstance(label, str) else label for label in found]  # Not NumPy's.
    if len(found) > 2:
        shares = not isinstance(found[0], str) and any(0 < label < 1 for label in found)
        odd = [label for label in found if not (shares and 0 <= label <= 1)]
        row = sorted(map(list(labels).index, odd[:1000]))[0 if shares else 2]
        raise InputError(
            f"y has {len(found)} labels, but must have two, or be proportions in [0, 1]: "
            f"row {row} brings in {labels[row]!r}",
            row,
        )
    if len(found) == 2:
        return found
    if found[0] == -1:
        return [-1, 1]
    return [f"not {found[0]}", found[0]] if positive in (None, found[0]) else [found[0], positive]
