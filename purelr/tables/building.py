"""From a table that has been read to a problem, unless a doubt stands in the way."""

from ..data.cells import folded
from ..data.design import Design
from ..data.labels import Classes
from ..data.training import Training, block_of
from ..errors import CollinearityError, InputError, Option
from ..maths.blocks import Block, Stream
from ..runtime.hints import Any, Iterable, Iterator
from ..runtime.portable import as_vector, picker
from ..verdicts.rank import require_independent
from .doubts import Doubt, all_at_once
from .reading import Reading
from .survey import FIRST_WORD, Column, Piece

# A fit in memory takes about this much for each row, each number, and each indicator up to three.
ROW_BYTES, NUMBER_BYTES, INDICATOR_BYTES = 400, 80, 40


def build_training(
    reading: Reading, l2: float, l1: float, drop_dependent: bool, memory: "int | None" = None
) -> Training:
    """A table that would take more than `memory` bytes to fit is streamed from its store."""
    constant = [] if drop_dependent else _constant_categories(reading.design)
    if reading.doubts or constant:
        further = [] if drop_dependent or l1 or l2 else _dependences(reading, memory)
        joint = all_at_once(reading.doubts + constant + further)
        if reading.doubts:
            raise joint
        raise CollinearityError(joint.cause_parts, joint.remedy_parts, joint.columns)
    training = _training(reading, reading.design, l2, l1, memory)
    try:
        if drop_dependent:
            require_independent(training.problem)
    except CollinearityError as error:
        design = reading.design.without(error.redundant)
        design.aliased = error.columns
        return _training(reading, design, l2, l1, memory)
    return training


def with_table_remedy(error: CollinearityError) -> CollinearityError:
    """In a table, the way out of a dependence is one option."""
    remedy: "list[str | Option]" = ["Use ", Option("drop_dependent", True)]
    remedy += [" to drop each column that earlier ones determine, as R does. "]
    remedy += ["Or leave one out, or set a larger ", Option("l2"), "."]
    return CollinearityError(error.cause, remedy, error.columns, error.direction, error.redundant)


def _constant_categories(design: Design) -> list[Doubt]:
    doubts = {}
    for variable in [variable for term in design.terms for variable in term.variables]:
        name, levels = variable.feature.name, variable.feature.levels
        if levels and not variable.columns:
            cause = f"{name} is {repr(levels[0])} in every row used"
            setting = Option("exclude", [name])
            doubts[name] = Doubt(cause, ["Leave it out with ", setting, "."], name, None, setting)
    return list(doubts.values())


def _dependences(reading: Reading, memory: "int | None") -> list[Doubt]:
    """Those that will be met once the other doubts are settled, which spares the user a run."""
    try:
        require_independent(_training(reading, reading.design, 0.0, 0.0, memory).problem)
    except CollinearityError as error:
        remedy = with_table_remedy(error).remedy_parts
        return [Doubt(error.cause, remedy, "", None, Option("drop_dependent", True))]
    except InputError:
        pass  # Another fault hides them for now.
    return []


def _training(
    reading: Reading, design: Design, l2: float, l1: float, memory: "int | None"
) -> Training:
    outcome, intercept = reading.outcome, reading.request.intercept

    def blocks() -> Iterator[Block]:
        for rows, pieces in reading.rows:
            faults: dict[int, InputError] = {}
            columns = design.build(raw_values(reading, pieces), rows, faults)
            if faults:
                raise faults[min(faults)]
            zeros = as_vector([0.0] * len(rows))
            offset = outcome.numbers("offset", pieces) if "offset" in outcome.roles else zeros
            if reading.doubts:  # The labels may be among them, and only X is wanted.
                outcomes = Classes([0, 1]).outcomes(zeros, outcome.weights(rows, pieces))
            else:
                outcomes = outcome.outcomes(reading.classes, rows, pieces)
            yield block_of(columns, intercept, offset, outcomes)

    def given_weights() -> "Iterator[float | None]":
        for size, places, rows, pieces in reading.rows.with_places():
            weights = dict(zip(places, outcome.weights(rows, pieces))) if rows else {}
            yield from map(weights.get, range(size))

    is_small = memory is None or _bytes_a_row(design) * reading.rows.counts.used <= memory
    made: Iterable[Block] = list(blocks()) if is_small else Stream(blocks)
    has_offset = "offset" in outcome.roles
    return Training(
        design, reading.classes.labels, made, given_weights, intercept, has_offset, l2, l1
    )


def raw_values(reading: Reading, pieces: dict[Column, Piece]) -> list[Any]:
    """For some rows: each feature's numbers, or the places of its levels."""
    columns = [reading.columns[feature.name] for feature in reading.design.features]
    return [
        picker(pieces[c][1] or ())(reading.places[c]) if c.is_category else pieces[c][0]
        for c in columns
    ]


def cluster_labels(reading: Reading) -> "list[str | None]":
    """One for each row of the table. They match as a category's levels do."""
    column, notation = reading.outcome.roles["clusters"], reading.notation
    by_value = all(notation.number(word) is not None for word in column.words)
    names = [notation.level(word, by_value) for word in column.words]
    names = [folded(name) for name in names] if notation.ignore_case else names
    labels: "list[str | None]" = []
    for size, places, _, pieces in reading.rows.with_places():
        codes = dict(zip(places, pieces[column][1] or ()))
        labels += [names[codes[i] - FIRST_WORD] if i in codes else None for i in range(size)]
    return labels


def _bytes_a_row(design: Design) -> int:
    total = ROW_BYTES
    for term in design.terms:
        if all(variable.feature.levels for variable in term.variables):
            total += INDICATOR_BYTES * min(len(term.columns), 3)
        else:
            total += NUMBER_BYTES * len(term.columns)
    return total
