"""The exact test of separation: a direction in integers, and the sign of every row's margin.

Method: the simplex sees only the rows that have been found wanting. A reading of all the rows then
tests its direction, and brings it more. So memory does not grow with the rows.
"""

from ..coordinates.whitening import require_full_rank
from ..errors import Option, SeparationError, listed
from ..maths.blocks import Block
from ..maths.integers import as_integers, integer_dot
from ..maths.objective import Point
from ..maths.problem import Problem
from ..runtime.hints import Callable, Iterable, Iterator, Sequence, Vector
from .simplex import Cone

MOST_ADDED = 2000  # Rows that one reading brings to the simplex.


def label_signs(block: Block) -> list[int]:
    """1 for a success, -1 for a failure, and 0 for a proportion."""
    pairs = zip(block.outcomes.y, block.outcomes.not_y)
    return [1 if not_y == 0 else -1 if y == 0 else 0 for y, not_y in pairs]


def exact_rows(
    blocks: Iterable[Block], places: Sequence[int], counts: Sequence[int] = ()
) -> Iterator[tuple[list[int], int, int]]:
    """These columns of each row, in integers, signed by its label, and in the cone's form.

    With each come its sign, and how many given rows it stands for. A block's repeats come once.
    """
    first = 0
    for block in blocks:
        tally: dict[tuple[float, ...], int] = {}
        rows = zip(label_signs(block), *[block.X.columns[j] for j in places])
        for i, row in enumerate(rows, first):
            tally[row] = tally.get(row, 0) + (counts[i] if counts else 1)
        for row, count in tally.items():
            cells = as_integers(row[1:])[0]
            yield ([-cell for cell in cells] if row[0] < 0 else cells) + [0], int(row[0]), count
        first += block.X.height


def cone_from(guess: Vector, places: Sequence[int]) -> Cone:
    return Cone(as_integers([guess[j] for j in places])[0])


def raise_if_separated(point: Point, places: Sequence[int], cone: Cone) -> None:
    """It returns if no direction in these columns separates, or if the search runs out of work."""
    problem = point.problem
    found, split = widest_split(cone, lambda: exact_rows(problem.blocks, places, problem.copies))
    if split:
        require_full_rank(point.coordinates)
        by_place = dict(zip(places, found))
        direction = [by_place.get(j, 0) for j in range(problem.param_count)]
        raise separation_error(problem, direction, split)


def widest_split(
    cone: Cone, rows: Callable[[], Iterable[tuple[list[int], int, int]]]
) -> tuple[list[int], int]:
    """A direction that is positive on every row where any can be, and how many those are.

    Each round brings new rows, which every later direction satisfies, so the rounds end.
    """
    wanting: list[list[int]] = []
    while True:
        found, known, split = cone.search(wanting), len(wanting), 0
        if cone.work <= 0 or not cone.edges:
            return found, 0
        direction, edges = found + [0], cone.edges[:]
        for row, sign, count in rows():
            margin = integer_dot(row, direction)
            if margin > 0 and sign:
                split += count
            elif margin or any(integer_dot(row, edge) for edge in edges):
                if not sign:
                    cone.tie(row)
                wanting.append(row)
                if len(wanting) == known + MOST_ADDED:
                    break
        if len(wanting) == known:
            return found, split


def separation_error(problem: Problem, direction: list[int], split: int) -> SeparationError:
    places, rows = [j for j in problem.slope_places if direction[j]], problem.as_given.row_count
    return SeparationError(
        f"{'complete' if split == rows else 'quasi-complete'} separation: "
        f"{culprits(problem, places)} predicts {split} of {rows} rows perfectly, "
        "so no finite optimum exists",
        [
            "Set ",
            Option("firth", True),
            " or ",
            Option("l2"),
            " above 0, or drop or merge the columns involved.",
        ],
        problem.slope_names(places),
        direction,
        complete=split == rows,
    )


def culprits(problem: Problem, places: Sequence[int]) -> str:
    """A term whose many columns are all involved is named once."""
    terms = [problem.terms[j] for j in places]
    names: list[str] = []
    for j, term in zip(places, terms):
        is_whole = terms.count(term) == problem.terms.count(term) > 2
        name = f"the levels of {term}" if is_whole else problem.names[j]
        if name not in names:
            names.append(name)
    return f"{'a combination of ' if len(places) > 1 else ''}{listed(names)}"
