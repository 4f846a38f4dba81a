"""When columns count as linearly dependent, and what the user is told."""

from ..errors import CollinearityError, Option
from ..maths.problem import Problem
from ..runtime.floats import DOUBLE, EPSILON, PRECISION
from ..runtime.hints import Sequence, Vector

# Columns are dependent if a combination of them cancels to this share of its terms. That takes
# in sums which were saved to 15 digits, as spreadsheets do.
DEPENDENT = 64 * EPSILON


def dependent_columns(problem: Problem, directions: Sequence[Vector]) -> CollinearityError:
    """The error for directions that change no z. The last column of each is the one to spare."""
    involved = [[j for j, value in enumerate(direction) if value] for direction in directions]
    clauses: list[str] = []
    advice = ""
    for places in involved:
        clause, centre = _clause(problem, places), _centre_if_varying(problem, places)
        if centre is not None:
            name = problem.names[places[1]]
            clause = f"{name} varies too little for {PRECISION}-bit significands"
            advice += f"Subtract {centre} from {name} before it becomes a float. "
        if clause not in clauses:
            clauses.append(clause)
    names = problem.slope_names(sorted({j for places in involved for j in places}))
    redundant = [problem.names[places[-1]] for places in involved]
    drop = f"Drop {', '.join(redundant)}" if len(names) > 1 else "Drop it"
    drop = advice + "Or d" + drop[1:] if advice else drop
    within = "" if advice and len(clauses) == 1 else ", exactly or to within rounding"
    return CollinearityError(
        "; ".join(clauses) + within + ", so the optimum is not unique",
        [f"{drop}, or raise ", Option("l2"), ", which is too faint to count."]
        if problem.l2
        else [f"{drop}, or set ", Option("l2"), " above 0."],
        names,
        directions[0],
        redundant,
    )


def _centre_if_varying(problem: Problem, places: Sequence[int]) -> "float | None":
    """Where one column is all but a multiple of the intercept's, and yet is not constant."""
    if len(places) != 2 or len(problem.slope_names(places)) != 1:
        return None
    ends = [end(block.X.columns[places[1]]) for block in problem.blocks for end in (min, max)]
    low, high = min(ends), max(ends)
    if abs(low) * EPSILON >= 2 and (low < high or not DOUBLE):  # Integers there may have merged.
        return int(low)
    return low / 2 + high / 2 if low < high else None


def _clause(problem: Problem, places: Sequence[int]) -> str:
    """It names terms, since a category's many columns would hide the other culprits."""
    names = problem.slope_names(places)
    if len(names) == 1:
        return f"{names[0]} is {'constant' if len(places) > 1 else 'always 0'}"
    terms: list[str] = []
    for j in places:
        if problem.terms[j] not in terms:
            terms.append(problem.terms[j])
    return f"{', '.join(terms)} are linearly dependent"
