"""A model: what it is made from, how it is shown, and how it is saved."""

from ..data.counts import RowCounts
from ..data.features import Feature
from ..data.naming import design_for_rows
from ..data.values import read_flag, read_text, read_vector
from ..errors import InputError, PurelrError
from ..inference.drawing import notebook
from ..runtime.hints import Any, Iterable, Numbers
from .estimates import NO_ROWS, Estimates
from .parts import Parts
from .saved import read_saved, saved_form
from .summary import Summary


class Model(Estimates):
    """`fit`, `from_params` and `from_dict` make these."""

    def __init__(self, parts: Parts):
        super().__init__(parts)
        self.standardized, self.cross_validation = parts.standardized, parts.cross_validation
        self.row_counts: "RowCounts | None" = None  # Of a table just fitted, which can lose rows.

    def __repr__(self) -> str:
        terms = ", ".join([f"{name} {value:.6g}" for name, value in zip(self.names, self.params)])
        return f"<purelr model of P({repr(self.classes[1])}): {terms}>"

    @staticmethod
    def from_params(
        params: Numbers, intercept: bool = True, names: "Iterable[str | Feature] | None" = None
    ) -> "Model":
        """A classifier of 0 against 1 with these parameters, the intercept first.

        It predicts, but has no figures of a fit.

        >>> model = Model.from_params([-3, 2])
        >>> model.predict([[1], [2]]), model.distance([[2]])
        ([0, 1], [0.5])
        """
        values, intercept = read_vector(params, "params"), read_flag(intercept, "intercept")
        if intercept and not values:
            raise InputError("params is empty, so it has no intercept")
        slopes = values[1:] if intercept else values
        return Model(Parts(values, design_for_rows([slopes], names), [0, 1], intercept))

    @property
    def baselines(self) -> dict[str, str]:
        """For each category that has one, the level that its others are measured against."""
        variables = [variable for term in self.design.terms for variable in term.variables]
        return {
            v.name: v.feature.levels[0] for v in variables if v.feature.levels and not v.every_level
        }

    @property
    def dropped_dependent(self) -> list[str]:
        """The columns that `drop_dependent` left out."""
        return [
            name
            for term in self.design.terms
            for name in term.dropped or ([] if term.columns else [term.name])
        ]

    def _lacks_rows(self, *arguments: Any, **options: Any) -> Any:
        raise PurelrError(f"tests, effects, residuals and their like {NO_ROWS}", "Fit it again.")

    test = tests = test_against = marginal_effects = _lacks_rows
    residuals = leverage = cooks_distance = _lacks_rows

    # Showing.

    def summary(
        self,
        level: "float | None" = None,
        method: "str | None" = None,
        robust: "bool | None" = None,
        odds_ratios: bool = False,
        format: str = "text",
    ) -> str:
        """The table with the figures of the fit, as "text" or "markdown"; or alone, as "csv"."""
        parts = Summary(
            self, self._chosen(level, method, robust), read_flag(odds_ratios, "odds_ratios")
        )
        return parts.text(read_text(format, "format"))

    def plot(self, kind: "str | None" = None) -> Any:
        """One of the report's charts, or all that apply. A notebook displays the result."""
        return notebook().of_model(self, kind)

    def _repr_html_(self) -> "str | None":
        try:
            return str(notebook().as_table(Summary(self, self.inference)))
        except PurelrError:  # A notebook then shows the repr.
            return None

    # Saving.

    def to_dict(
        self,
        level: "float | None" = None,
        method: "str | None" = None,
        robust: "bool | None" = None,
    ) -> dict[str, Any]:
        """Plain JSON values, with no training rows. They keep the `table` of these options."""
        kept = self._chosen(level, method, robust)
        if self._has_inference(kept) and kept.robust:
            kept.meat = self._meat()
        if kept.method == "profile":
            kept.limits = self.intervals(kept.level, "profile", False)
            kept.statistics = self._ratio_statistics()
        return saved_form(self, self._known_figures, kept)

    @staticmethod
    def from_dict(saved: dict[str, Any]) -> "Model":
        """The model that `to_dict` described.

        >>> Model.from_dict(Model.from_params([-3, 2]).to_dict()).params
        [-3.0, 2.0]
        """
        return Model(read_saved(saved))

    def __reduce__(self) -> tuple[object, ...]:
        return Model.from_dict, (self.to_dict(),)  # So that a pickle holds no training rows.
