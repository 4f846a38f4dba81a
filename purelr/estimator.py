"""`fit` with scikit-learn's habits. Nothing here imports scikit-learn."""

import sys

from .errors import InputError, PurelrError
from .fitting import fit
from .maths.logistic import sigmoid
from .model.fitted import FittedModel
from .runtime.hints import Any, PerRow


def _handed_over(values: list[Any]) -> Any:
    """A list; or an array where scikit-learn is loaded, because its scorers take nothing else."""
    return sys.modules["numpy"].array(values) if sys.modules.get("sklearn") else values


class LogisticRegression:
    """Unlike scikit-learn's, it has no penalty by default. Its C is 1 / l2."""

    _estimator_type = "classifier"
    model_: FittedModel

    def __init__(
        self,
        *,
        l2: float = 0.0,
        l1: float = 0.0,
        firth: bool = False,
        fit_intercept: bool = True,
        solver: str = "newton",
        max_iter: "int | None" = None,
    ):
        self.l2, self.l1, self.firth = l2, l1, firth
        self.fit_intercept, self.solver, self.max_iter = fit_intercept, solver, max_iter

    def __repr__(self) -> str:
        options = [f"{name}={repr(value)}" for name, value in sorted(self.get_params().items())]
        return "LogisticRegression(" + ", ".join(options) + ")"

    def __sklearn_tags__(self) -> Any:
        utils = sys.modules["sklearn.utils"]  # Only scikit-learn calls this.
        tags = utils.ClassifierTags(multi_class=False)
        return utils.Tags("classifier", utils.TargetTags(required=True), classifier_tags=tags)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        names = ("l2", "l1", "firth", "fit_intercept", "solver", "max_iter")
        return {name: getattr(self, name) for name in names}

    def set_params(self, **params: Any) -> "LogisticRegression":
        for name, value in params.items():
            if name not in self.get_params():
                raise InputError(f"LogisticRegression has no parameter {repr(name)}")
            setattr(self, name, value)
        return self

    def fit(self, X: Any, y: Any, sample_weight: PerRow = None) -> "LogisticRegression":
        options = self.get_params()
        options["intercept"] = options.pop("fit_intercept")
        self.model_ = fit(X, y, weights=sample_weight, **options)
        self.coef_ = _handed_over([self.model_.coef])
        self.intercept_ = _handed_over([self.model_.intercept])
        self.classes_ = _handed_over(self.model_.classes)
        self.n_features_in_ = len(self.model_.features)
        return self

    def _model(self) -> FittedModel:
        if not hasattr(self, "model_"):
            raise PurelrError("this estimator is not fitted yet: call fit first")
        return self.model_

    def decision_function(self, X: Any) -> Any:
        return _handed_over(self._model().decision_function(X))

    def predict_proba(self, X: Any) -> Any:
        """A column for each of `classes_`."""
        return _handed_over([[sigmoid(-z), sigmoid(z)] for z in self._model().decision_function(X)])

    def predict(self, X: Any) -> Any:
        return _handed_over(self._model().predict(X))

    def score(self, X: Any, y: Any, sample_weight: PerRow = None) -> float:
        """Accuracy."""
        return self._model().evaluate(X, y, sample_weight).accuracy()
