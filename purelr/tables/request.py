"""What the user has asked of a table, with its names matched to the table's columns."""

from ..data.cells import read_words
from ..data.tables import Table
from ..data.values import read_flag, read_text, shown
from ..errors import InputError, Option
from ..runtime.hints import Any, Iterable, Sequence
from .expansion import Key, expanded, require_few_terms
from .formula import Formula, Use


def read_model_text(text: str) -> "tuple[str, Formula | None]":
    """The target, and the formula if this is one. Text with no ~ is just the target's name."""
    if "~" not in read_text(text, "formula"):
        return text, None
    formula = Formula(text)
    return formula.target, formula


class Request:
    """Columns are known here by the table's own spelling of their names.

    `terms` lists each term's variables. The `chosen` columns were asked for by name.
    """

    def __init__(
        self,
        table: Table,
        formula: "Formula | None",
        roles: "dict[str, str | None]",
        features: Iterable[str] = (),
        exclude: Iterable[str] = (),
        categorical: Iterable[str] = (),
        baseline: "dict[str, Any] | None" = None,
        intercept: bool = True,
    ):
        self.table, self.formula = table, formula
        self.roles = {
            role: self._name(name, role) for role, name in roles.items() if name is not None
        }
        if len(set(self.roles.values())) < len(self.roles):
            raise InputError("the target, weights, trials, offset and clusters need a column each")
        if not (baseline is None or hasattr(baseline, "items")):
            raise InputError(f"baseline must be a dict of levels by column, not {shown(baseline)}")
        self.baselines = {
            self._name(name, "baseline"): level for name, level in (baseline or {}).items()
        }
        self.categorical = set(self._names(categorical, "categorical")) | set(self.baselines)
        self.chosen = set(self._names(features, "features"))
        excluded = set(self._names(exclude, "exclude"))
        self.intercept = read_flag(intercept, "intercept")
        self._others = [
            name for name in table.names if name not in self.roles.values() and name not in excluded
        ]

        if formula is None:
            self.terms: list[list[Key]] = [
                [(name, None)] for name in self._others if name in self.chosen or not self.chosen
            ]
            require_few_terms(len(self.terms), "the table has")
        else:
            self.terms = self._formula_terms(formula)
        for role, name in self.roles.items():
            if role == "clusters" and name in self.chosen | self.categorical:
                cause = f"{repr(name)} names the clusters, so it is no feature: each cluster's "
                raise InputError(cause + "own term would leave it no error to measure", "", [name])
            if (
                name in self.chosen and (role == "target" or formula is None)
            ) or name in self.categorical:
                raise InputError(
                    [f"{repr(name)} is the ", Option(role), " column, so it is no feature"],
                    "",
                    [name],
                )
        for name in excluded:
            self.leave_out(name)

    def _name(self, name: Any, option: str) -> str:
        try:
            return self.table.names[self.table.index(read_text(name, option))]
        except InputError as error:
            raise InputError(
                [Option(option), f": {error.cause}"], error.remedy, error.columns
            ) from None

    def _names(self, names: Any, option: str) -> list[str]:
        return [self._name(name, option) for name in read_words(names, option)]

    def _formula_terms(self, formula: Formula) -> list[list[Key]]:
        if self.chosen:
            raise InputError(
                [Option("features"), " does not combine with a formula, which names its own"]
            )
        if formula.intercept is True and not self.intercept:
            raise InputError("the formula asks for an intercept, but the options ask for none")
        self.intercept = self.intercept and formula.intercept is not False
        terms = expanded(formula.tree, self._variables_of)
        for use in formula.uses:
            ((name, transform),) = self._variables_of(use)
            if transform is not None and name in self.categorical:
                cause = f"{repr(name)} is used as a number here, and as a category elsewhere"
                raise formula.error(use.token.start, cause, "Copy the column under another name.")
        self.chosen &= {key[0] for keys in terms for key in keys}
        return terms

    def _variables_of(self, use: Use) -> Sequence[Key]:
        if use.token.kind == ".":
            return [(name, None) for name in self._others]
        assert self.formula is not None
        try:
            name = self.table.names[self.table.index(use.token.text)]
        except InputError as error:
            raise self.formula.error(use.token.start, error.cause, error.remedy) from None
        self.chosen.add(name)
        if use.as_category:
            self.categorical.add(name)
        return [(name, use.transform)]

    def leave_out(self, name: str) -> None:
        self.terms = [keys for keys in self.terms if all(key[0] != name for key in keys)]

    def feature_names(self) -> list[str]:
        return list(dict.fromkeys([key[0] for keys in self.terms for key in keys]))

    def must_be_numbers(self) -> set[str]:
        return {name for keys in self.terms for name, transform in keys if transform is not None}
