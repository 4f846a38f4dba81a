"""From a formula's tree to terms, in R's order and with R's coding."""

from ..data.features import Feature
from ..data.terms import Term, Variable
from ..errors import InputError, Option
from ..runtime.hints import TYPE_CHECKING, Callable, Sequence
from .formula import MOST_TERMS, Operation, Use

if TYPE_CHECKING:
    Key = tuple[str, "str | int | None"]  # A variable: a column's name, and a transform.
else:
    Key = object


def expanded(tree: Operation, variables_of: Callable[[Use], Sequence[Key]]) -> list[list[Key]]:
    """Lower orders come first. Within a term, variables come in order of first appearance."""
    order: list[Key] = []

    def terms_of(node: "Operation | Use") -> list[frozenset[Key]]:
        if isinstance(node, Use):
            keys = variables_of(node)
            order.extend([key for key in keys if key not in order])
            return [frozenset([key]) for key in keys]
        parts = [terms_of(operand) for operand in node.operands]
        terms = [] if node.symbol == "+" else parts.pop(0)
        for count, part in enumerate(parts):
            if node.symbol == "+" and node.signs[count] == "-":
                terms = [term for term in terms if term not in part]
            elif node.symbol == "+":
                terms = _distinct(terms + part)
            else:
                products = [left | right for left in terms for right in part]
                terms = _distinct(terms + part + products if node.symbol == "*" else products)
        return terms

    terms = sorted(terms_of(tree), key=len)
    return [[key for key in order if key in term] for term in terms]


def _distinct(terms: Sequence[frozenset[Key]]) -> list[frozenset[Key]]:
    distinct = list(dict.fromkeys(terms))
    require_few_terms(len(distinct), "the formula has")
    return distinct


def require_few_terms(count: int, subject: str) -> None:
    if count > MOST_TERMS:
        cause = f"{subject} {count} terms, past the limit of {MOST_TERMS}"
        raise InputError(cause, ["Leave some out, as with ", Option("exclude"), "."])


def coded(
    terms: Sequence[Sequence[Key]], features: dict[str, Feature], intercept: bool
) -> list[Term]:
    """A category drops its baseline only where an earlier term stands in for that.

    That is any which contains the rest of the term; or, for a category alone, the intercept.
    Without an intercept, the first category that would drop its baseline keeps it.
    """
    result, lacks_intercept = [], not intercept
    for count, keys in enumerate(terms):
        variables, width = [], 1
        for key in keys:
            feature, rest = features[key[0]], set(keys) - {key}
            is_covered = not rest or any(rest <= set(earlier) for earlier in terms[:count])
            every_level = feature.levels is not None and (not is_covered or lacks_intercept)
            if feature.levels is not None:
                lacks_intercept = False
            variables.append(Variable(feature, key[1], every_level))
            width *= len(variables[-1].columns)
        name = ":".join([variable.name for variable in variables])
        require_few_terms(width, f"{repr(name)} has")
        result.append(Term(variables))
    if result:
        widest = max(result, key=lambda term: len(term.columns))
        subject = f"with {len(widest.columns)} for {repr(widest.name)}, the model has"
        require_few_terms(sum([len(term.columns) for term in result]), subject)
    return result
