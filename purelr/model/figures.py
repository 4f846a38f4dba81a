"""What a model knows of the fit that made it: as saved, or computed on demand from the rows."""

from ..check.answer import Answer
from ..inference.covariance import Information
from ..inference.null import null_loglik, saturated_logliks
from ..runtime.hints import Matrix


class SavedFigures:
    """The covariance is covariance_root·covariance_rootᵀ. Under l1 or l2 there is none.

    A model that purelr 0.1 saved has no error bound.
    """

    def __init__(
        self,
        observations: float,
        loglik: float,
        null_loglik: float,
        saturated_loglik: float,
        covariance_root: "Matrix | None",
        error_bound: "list[float] | None",
        guaranteed_digits: "int | None",
    ):
        self.observations, self.loglik = observations, loglik
        self.null_loglik, self.saturated_loglik = null_loglik, saturated_loglik
        self.covariance_root = covariance_root
        self.error_bound, self.guaranteed_digits = error_bound, guaranteed_digits


class FreshFigures:
    """The same figures. Those that cost a fit or a Hessian are computed at most once."""

    def __init__(self, answer: Answer):
        self._answer, self._problem = answer, answer.point.problem
        self.observations, self.error_bound = self._problem.total_weight, answer.error_bound
        self._null_loglik: "float | None" = None
        self._information: "Information | None" = None
        self._covariance_root: "Matrix | None" = None

    @property
    def guaranteed_digits(self) -> int:
        return self._answer.guaranteed_digits()

    @property
    def loglik(self) -> float:
        return self._answer.point.loglik()

    @property
    def null_loglik(self) -> float:
        if self._null_loglik is None:
            self._null_loglik = null_loglik(self._problem)
        return self._null_loglik

    @property
    def saturated_loglik(self) -> float:
        return sum([sum(saturated_logliks(block.outcomes)) for block in self._problem.blocks])

    @property
    def information(self) -> Information:
        if self._information is None:
            self._information = Information(self._answer.point)
        return self._information

    @property
    def covariance_root(self) -> "Matrix | None":
        if self._covariance_root is None and not self._problem.penalised:
            self._covariance_root = self.information.covariance_root()
        return self._covariance_root
