"""How a model's standard errors, p-values and limits are found."""

from ..errors import InputError, Option, PurelrError
from ..runtime.hints import Matrix

WEIGHT_KINDS = ("frequency", "sampling")


class Inference:
    """`method` gives p and the limits: "wald" or "profile". `robust` asks for sandwich errors.

    A model without its rows has here whatever those gave: the sandwich's `meat`, and each
    parameter's likelihood-ratio statistic and profile limits at `level`.
    """

    def __init__(self, method: str = "wald", robust: bool = False, level: float = 0.95):
        self.method, self.robust, self.level = method, robust, level
        self.weight_kind: "str | None" = None
        self.rows = self.clusters = 0  # Counted only under sampling weights, and under clusters.
        self.meat: "Matrix | None" = None
        self.statistics: "list[float] | None" = None
        self.limits: "list[tuple[float, float]] | None" = None

    def __repr__(self) -> str:
        return f"<{self.method} inference at {self.level}, with {self.errors} standard errors>"

    @property
    def errors(self) -> str:
        return "clustered" if self.clusters else "robust" if self.robust else "model"

    @property
    def design(self) -> str:
        """What makes the likelihood untrue of how the rows were drawn, if anything does."""
        if self.weight_kind == "sampling":
            return "sampling weights"
        return "clusters" if self.clusters else ""

    def require_likelihood(self, figures: str) -> None:
        if self.design:
            raise PurelrError(f"{figures} are withheld: {self.design} invalidate them")

    def changed(
        self, level: "float | None", method: "str | None", robust: "bool | None"
    ) -> "Inference":
        """With the settings that are not None, once they are seen to go together."""
        if robust is not None and not robust and self.design:
            raise InputError(
                [f"{self.design} need sandwich errors, so leave out ", Option("robust")]
            )
        if level is not None and not 0 < level < 1:
            raise InputError([Option("level"), " must be above 0 and below 1"])
        if method not in (None, "wald", "profile"):
            raise InputError(f"method must be 'wald' or 'profile', not {repr(method)}")
        method = method or ("wald" if robust and not self.robust else self.method)
        robust = self.robust if robust is None else robust
        if method == "profile":
            self.require_likelihood("profile intervals")
        other = Inference(method, robust, self.level if level is None else level)
        other.weight_kind, other.rows, other.clusters = self.weight_kind, self.rows, self.clusters
        return other
