"""A table's target, weights, trials and offset."""

from ..data.cells import folded, meaning, number_text, place
from ..data.labels import Classes, choose_classes, require_usable_weights
from ..data.values import is_boolean
from ..errors import InputError, Option
from ..maths.logistic import Outcomes
from ..maths.vector import multiply
from ..runtime.hints import Any, Label, Sequence, Vector
from ..runtime.portable import as_vector, picker, tidied
from .doubts import Doubt, require_numbers
from .rows import CompleteRows
from .survey import FIRST_WORD, NUMBER, Column, Piece

ROLES = ("target", "weights", "trials", "offset")
MOST_TALLIED = 1000  # Proportions can all differ.


class Outcome:
    """The columns that have a role. Under `trials`, the target counts successes."""

    def __init__(self, roles: dict[str, Column], target_is_boolean: bool):
        self.roles, self.target, self._is_boolean = roles, roles["target"], target_is_boolean
        self.counts = [roles[role] for role in ("weights", "trials") if role in roles]

    def doubts(self) -> list[Doubt]:
        numeric = [
            c
            for role, c in self.roles.items()
            if role != "clusters" and (role != "target" or "trials" in self.roles)
        ]
        values = {
            meaning(word) for _, word in self.target.present_words()
        } | self.target.some_numbers
        if len(values) > 2:
            self.target.drop_doubtful_words()
        return [doubt for doubt in map(require_numbers, numeric) if doubt is not None]

    def numbers(self, role: str, pieces: dict[Column, Piece]) -> Vector:
        numbers = pieces[self.roles[role]][0]
        assert numbers is not None
        return numbers

    def weights(self, rows: Sequence[int], pieces: dict[Column, Piece]) -> Vector:
        weights: Vector = [1.0] * len(rows)
        for role in ("weights", "trials"):
            if role in self.roles:
                values, name = self.numbers(role, pieces), self.roles[role].name
                if min(values) < 0:
                    row = rows[list(values).index(min(values))]
                    cause = f"{place(row, name, min(values))} is negative, which "
                    raise InputError([cause, Option(role), " cannot be"], "", [name], row)
                weights = multiply(weights, values)
        return as_vector(weights)

    def labels(self, rows: Sequence[int], pieces: dict[Column, Piece]) -> Sequence[Any]:
        """Each row's word, number or proportion."""
        if "trials" in self.roles:
            counts = zip(rows, self.numbers("target", pieces), self.numbers("trials", pieces))
            return [self._share(row, successes, trials) for row, successes, trials in counts]
        numbers, codes = pieces[self.target]
        if codes is None or numbers is None:
            return numbers or picker(codes or ())([None] * FIRST_WORD + self.target.words)
        return [
            x if code == NUMBER else self.target.words[code - FIRST_WORD]
            for x, code in zip(numbers, codes)
        ]

    def _share(self, row: int, successes: float, trials: float) -> float:
        if not (0 <= successes <= trials and successes.is_integer()):
            raise InputError(
                f"{place(row, self.target.name, successes)} is not a count out of {trials:g}",
                ["For proportions, give the trials as ", Option("weights"), "."],
                [self.target.name],
                row,
            )
        return successes / trials

    def outcomes(
        self, classes: Classes, rows: Sequence[int], pieces: dict[Column, Piece]
    ) -> Outcomes:
        return classes.outcomes(self.labels(rows, pieces), self.weights(rows, pieces))

    def found_labels(self, complete: CompleteRows, doubts: list[Doubt]) -> list[tuple[Label, int]]:
        """The two commonest labels, each with its first row. A third is a doubt."""
        tally, first_rows = self._tally(complete)
        for label in sorted(tally, key=first_rows.__getitem__):
            if not isinstance(label, (str, float)) and isinstance(meaning(label), str):
                raise self.target.unusable(first_rows[label], label)
        are_numbers = not any(isinstance(label, str) for label in tally)
        if self.counts and are_numbers and min(tally) >= 0 and max(tally) <= 1:  # Proportions.
            return [(False, 0), (True, 0)] if self._is_boolean else [(0, 0), (1, 0)]
        are_whole = are_numbers and all(float(label).is_integer() for label in tally)
        spellings: dict[Any, list[Any]] = {}
        for label in sorted(tally, key=lambda label: (-tally[label], str(label))):
            spellings.setdefault(meaning(label), []).append(label)
        ranked = sorted(spellings.values(), key=lambda same: -sum([tally[label] for label in same]))
        named = [(self._named(same[0], are_whole), first_rows[same[0]]) for same in ranked]
        if len(named) > 2:
            doubts.append(self._third_value(named))
        return named[:2]

    def _named(self, label: Any, are_whole: bool) -> Label:
        if self._is_boolean or is_boolean(label):
            return bool(label)
        if isinstance(label, float):
            return int(label) if are_whole else number_text(label)
        return tidied(str(label))

    def _third_value(self, named: Sequence[tuple[Label, int]]) -> Doubt:
        (first, _), (second, _), (third, row) = named[:3]
        others = [str(label) for label, _ in named[2:]]
        is_stray = len(others) <= 3 and isinstance(meaning(third), str)
        return Doubt(
            f"{place(row, self.target.name, third)} is a third value of the target, "
            f"after {repr(first)} and {repr(second)}",
            [
                "Recode it, or drop it with ",
                Option("missing", others if is_stray else None),
                ", which applies to every column. Counts need ",
                Option("trials"),
                ", and proportions ",
                Option("weights"),
                ".",
            ],
            self.target.name,
            row,
            Option("missing", others) if is_stray else None,
        )

    def _tally(self, complete: CompleteRows) -> tuple[dict[Any, int], dict[Any, int]]:
        """How often each label stands, and where first. Past a limit, only extremes are added."""
        tally: dict[Any, int] = {}
        first_rows: dict[Any, int] = {}
        largest_weight = 0.0
        for rows, pieces in complete:
            largest_weight = max(largest_weight, max(self.weights(rows, pieces)))
            labels = list(self.labels(rows, pieces))
            distinct = set(labels)
            if len(tally) + len(distinct) > MOST_TALLIED:
                numbers = [label for label in distinct if isinstance(label, float)]
                distinct = set(
                    list(distinct.difference(numbers))[:3]
                    + sorted(numbers)[:2]
                    + sorted(numbers)[-1:]
                )
            for label in distinct:
                tally[label] = tally.get(label, 0) + (
                    labels.count(label) if len(distinct) < 20 else 1
                )
                if label not in first_rows:
                    first_rows[label] = rows[labels.index(label)]
        require_usable_weights(largest_weight)
        return tally, first_rows

    def classes(self, complete: CompleteRows, positive: Any, doubts: list[Doubt]) -> Classes:
        found = [label for label, _ in self.found_labels(complete, doubts)]
        try:
            return choose_classes(found, positive, self.target.declared)
        except InputError:
            if not doubts:
                raise
            return choose_classes(found, None, self.target.declared)

    def require_no_totals(self, complete: CompleteRows, last_cells: Sequence[Any]) -> None:
        """With counts, a last row of totals would pass for one more group."""
        words = {
            word for cell in last_cells for word in folded(str(cell)).replace(":", " ").split()
        }
        is_labelled = bool(words & {"total", "totals", "sum", "all"})
        roles = (
            ["trials", "target"] if "trials" in self.roles else ["weights"] if is_labelled else []
        )
        if not self.counts or not roles or not (is_labelled or complete.counts.used > 4):
            return
        totals = [0.0] * len(roles)
        for size, places, rows, pieces in complete.with_places():
            ends_table = bool(places) and places[-1] == size - 1
            if rows:
                totals = [
                    total + sum(self.numbers(role, pieces)) for role, total in zip(roles, totals)
                ]
        if ends_table and all(
            total == 2 * self.numbers(role, pieces)[-1] for role, total in zip(roles, totals)
        ):
            raise InputError(
                f"row {rows[-1]} is the total of the rows above it", "Delete it.", row=rows[-1]
            )
