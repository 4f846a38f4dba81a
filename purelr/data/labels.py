"""Labels of any kind, as the shares of each row that are positive and negative."""

from ..errors import InputError, Option
from ..maths.logistic import Outcomes
from ..runtime.floats import LARGE
from ..runtime.hints import Any, Iterable, Label, Sequence, Vector
from ..runtime.portable import as_vector, picker
from .cells import in_order, meaning
from .tables import declared_levels
from .values import as_column, in_blocks, is_boolean, read_numbers, read_per_row, shown

WEIGHT_RANGE = LARGE ** (1 / 3)  # Leaves room for products with tiny probabilities.


class Classes:
    """The two `labels`, the positive one last. Under 0 and 1, a row's label may be a proportion."""

    def __init__(self, labels: Sequence[Label]):
        self.labels, self._meanings = list(labels), list(map(meaning, labels))
        self.take_shares = self._meanings in ([0, 1], [1, 0])

    def outcomes(self, y: Sequence[Any], weights: Vector, first_row: int = 0) -> Outcomes:
        """Raises InputError for a label of neither class, unless its row has no weight."""
        try:
            shares = {label: self._share(label) for label in set(y)}
        except (TypeError, ValueError):  # Some label has no hash.
            shares = {}
        if not shares or None in shares.values():
            for row, (label, weight) in enumerate(zip(y, weights), first_row):
                if self._share(label) is None and (weight or not shares):
                    cause = f"row {row} of y, {shown(label)}, is not in {self.labels}"
                    raise InputError(cause, row=row)
            y = [meaning(label) for label in y]
            shares = {label: self._share(label) or 0.0 for label in set(y)}
        pick = picker(y)  # From a value for each label to one for each row.
        given = as_vector(pick(shares))
        rest = as_vector(pick({label: 1.0 - (share or 0.0) for label, share in shares.items()}))
        if self._meanings == [1, 0]:
            return Outcomes(weights, rest, given)
        return Outcomes(weights, given, rest)

    def has(self, label: Any) -> bool:
        return self._share(label) is not None

    def _share(self, label: Any) -> "float | None":
        """Of the class 1, where the classes are 0 and 1; and otherwise of the positive class."""
        value = label if type(label) is float else meaning(label)
        if self.take_shares:
            return value if not isinstance(value, str) and 0 <= value <= 1 else None
        return float(self._meanings.index(value)) if value in self._meanings else None


def choose_classes(found: Sequence[Label], positive: Any, order: "Sequence[Any] | None") -> Classes:
    """From one or two labels that differ in meaning. `order` is what their type declares."""
    labels: list[Any]
    if not isinstance(found[0], str) and _are_shares(found):
        labels = [False, True] if is_boolean(min(found)) else [0, 1]
    else:
        labels = in_order(found)
    declared = [meaning(level) for level in order or ()]
    if len(labels) == 1 and len(declared) == 2:
        labels = [plain_label(level) for level in order or ()]
    elif len(labels) == 1 and labels[0] == -1:
        labels = [-1, 1]
    elif len(labels) == 1:
        is_positive = positive is None or meaning(positive) == meaning(labels[0])
        labels = (
            [f"not {labels[0]}", labels[0]] if is_positive else [labels[0], plain_label(positive)]
        )
    elif declared and all(meaning(label) in declared for label in labels):
        labels.sort(key=lambda label: declared.index(meaning(label)))

    if positive is None or meaning(positive) == meaning(labels[1]):
        return Classes(labels)
    if meaning(positive) == meaning(labels[0]):
        return Classes(labels[::-1])
    raise InputError(
        [Option("positive"), f" is {shown(positive)}, which is not one of the classes {labels}"]
    )


def plain_label(label: Any) -> Label:
    """In a type that suits JSON, whatever library it came from."""
    if type(label) in (int, float):
        return label  # type: ignore[no-any-return]
    if is_boolean(label):
        return bool(label)
    value = meaning(label)
    if isinstance(label, str) or isinstance(value, str):
        return str(label)
    return int(value) if value == int(value) else value


def find_classes(
    blocks: Iterable[tuple[Sequence[Any], Vector]], positive: Any, order: "Sequence[Any] | None"
) -> Classes:
    """The classes in these blocks of labels and weights. Rows of no weight have no say."""
    found: list[Label] = []  # The first three that differ in meaning.
    meanings: list["float | str"] = []
    seen: set[Any] = set()
    first_row, largest_weight, is_text = 0, 0.0, False
    for y, weights in blocks:
        is_text = is_text or (first_row == 0 and isinstance(y[0], str))
        keys = _of_one_kind(y, is_text, first_row)
        largest_weight = max(largest_weight, max(weights))
        present = set(keys if all(weights) else [key for key, w in zip(keys, weights) if w])
        only_more_proportions = len(found) > 2 and _are_shares(present)
        if not only_more_proportions:
            for i in _first_places(present - seen, keys, weights):
                if len(found) < 3 and (value := meaning(y[i])) not in meanings:
                    found.append(plain_label(y[i]))
                    meanings.append(value)
                if len(found) > 2 and (is_text or not _are_shares(found + [y[i]])):
                    raise InputError(
                        "y must have two labels, or be proportions in [0, 1], but "
                        f"row {first_row + i} brings in {shown(y[i])} after {found[:2]}",
                        row=first_row + i,
                    )
            seen |= present
        first_row += len(y)
    require_usable_weights(largest_weight)
    return choose_classes(found, positive, order)


def _are_shares(numbers: Iterable[Any]) -> bool:
    return bool(min(numbers, default=0) >= 0 and max(numbers, default=0) <= 1)


def _first_places(labels: set[Any], y: Sequence[Any], weights: Vector) -> list[int]:
    """Where each of these labels first has weight, in order."""
    places, left = [], set(labels)
    for i, label in enumerate(y):
        if not left:
            break
        if weights[i] and label in left:
            places.append(i)
            left.remove(label)
    return places


def _of_one_kind(y: Sequence[Any], is_text: bool, first_row: int) -> Sequence[Any]:
    """The labels, all as text or all as floats."""
    if not is_text:
        return read_numbers(y, "y", first_row=first_row)
    for row, label in enumerate(y, first_row):
        if not isinstance(label, str):
            raise InputError(
                f"row {row} of y must be text like the rest, not {shown(label)}", row=row
            )
    return y


def require_usable_weights(largest: float) -> None:
    if largest == 0:
        raise InputError("every weight is zero, which leaves no rows")
    if not 1 / WEIGHT_RANGE < largest < WEIGHT_RANGE:
        raise InputError(
            f"the largest weight must be between {1 / WEIGHT_RANGE:g} and {WEIGHT_RANGE:g}"
        )


def read_outcomes(
    y: Any, weights: Any, rows: int, positive: Any = None, classes: "Classes | None" = None
) -> tuple[Classes, list[Outcomes]]:
    """The classes, unless they are given; and each block's outcomes."""
    block_weights = list(map(as_vector, read_per_row(weights, "weights", rows, 1.0, low=0.0)))
    block_labels = list(in_blocks(as_column(y, "y", rows)))
    if classes is None:
        pairs = zip([labels for _, labels in block_labels], block_weights)
        classes = find_classes(pairs, positive, declared_levels(y))
    else:
        require_usable_weights(max(map(max, block_weights)))
    return classes, [
        classes.outcomes(labels, some_weights, first)
        for (first, labels), some_weights in zip(block_labels, block_weights)
    ]
