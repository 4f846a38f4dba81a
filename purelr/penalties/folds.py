"""Which rows each fold of a cross-validation holds out."""

from ..data.cells import PLAIN
from ..data.training import Training
from ..data.values import as_column, is_one_number, read_count
from ..errors import InputError, Option
from ..maths.blocks import joined
from ..runtime.hints import Any


def read_groups(labels: Any, what: str, training: Training) -> list[int]:
    """From a label for each row that was given, a number from 0 for each that has weight."""
    weights = list(training.given_weights())
    numbers: dict[Any, int] = {}
    groups = []
    for row, (label, weight) in enumerate(zip(as_column(labels, what, len(weights)), weights)):
        if not weight:
            continue
        try:
            is_missing = PLAIN.is_missing(label, False)
            groups.append(numbers.setdefault(label, len(numbers)))
        except (TypeError, ValueError):  # It has no hash.
            raise InputError(f"row {row} of {what} is neither a number nor text", row=row) from None
        if is_missing and not (isinstance(label, str) and label.strip()):
            raise InputError(f"row {row} of {what} is missing", row=row)
    if len(numbers) < 2:
        raise InputError([Option(what), " must have at least two groups of rows that have weight"])
    return groups


def read_folds(folds: Any, seed: int, training: Training) -> list[int]:
    """Each used row's fold. A count deals the shuffled rows out, one class after the other."""
    if not is_one_number(folds):
        return read_groups(folds, "folds", training)
    from random import Random  # Not on every runtime.

    shares = joined(block.outcomes.y for block in training.problem.blocks)
    count = read_count(folds, "folds", 2, max(2, len(shares)))
    dice = Random(read_count(seed, "seed", 0))
    order = sorted([(share, dice.random(), i) for i, share in enumerate(shares)])
    dealt = [0] * len(shares)
    for turn, (_, _, i) in enumerate(order):
        dealt[i] = turn % count
    return dealt
