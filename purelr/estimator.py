"""`fit` with scikit-learn's habits. It never imports that library, but uses it if it is loaded."""

import sys

from .conventions import as_array, handed_over, read_labels, read_rows, routing, with_class_weights
from .data.tables import ColumnTable, require_same_index
from .data.values import read_per_row, shown
from .errors import InputError, PurelrError
from .fitting import fit
from .maths.blocks import joined
from .maths.logistic import sigmoid
from .model.fitted import FittedModel
from .runtime.hints import Any, PerRow
from .solvers.running import Step

OPTIONS = ["l2", "l1", "firth", "fit_intercept", "solver", "max_iter"]
OPTIONS += ["class_weight", "standardize", "folds", "seed"]


class LogisticRegression:
    """Unlike scikit-learn's, it has no penalty by default. Its C is 1 / l2.

    `class_weight` is None, "balanced", or a dict of factors by class.
    """

    _estimator_type = "classifier"
    model_: FittedModel

    def __init__(
        self,
        *,
        l2: "float | str" = 0.0,
        l1: "float | str" = 0.0,
        firth: bool = False,
        fit_intercept: bool = True,
        solver: str = "newton",
        max_iter: "int | None" = None,
        class_weight: "dict[Any, float] | str | None" = None,
        standardize: "bool | None" = None,
        folds: "int | None" = None,
        seed: int = 0,
    ):
        self.l2, self.l1, self.firth = l2, l1, firth
        self.fit_intercept, self.solver, self.max_iter = fit_intercept, solver, max_iter
        self.class_weight, self.standardize = class_weight, standardize
        self.folds, self.seed = folds, seed

    def __repr__(self) -> str:
        usual, given = LogisticRegression().get_params(), sorted(self.get_params().items())
        options = [f"{k}={repr(v)}" for k, v in given if repr(v) != repr(usual[k])]
        return "LogisticRegression(" + ", ".join(options) + ")"

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle may be older than some of the options."""
        self.__dict__.update(LogisticRegression().get_params(), **state)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in OPTIONS}

    def set_params(self, **params: Any) -> "LogisticRegression":
        for name, value in params.items():
            if name not in self.get_params():
                raise InputError(f"LogisticRegression has no parameter {repr(name)}")
            setattr(self, name, value)
        return self

    @property
    def penalty(self) -> "str | None":
        """SelectFromModel reads this, to keep every slope that l1 leaves."""
        return "l1" if self.l1 else "l2" if self.l2 else None

    def fit(self, X: Any, y: Any, sample_weight: PerRow = None) -> "LogisticRegression":
        require_same_index([("X", X), ("y", y), ("sample_weight", sample_weight)])
        data, labels, options = read_rows(X), read_labels(y), self.get_params()
        given = joined(
            read_per_row(as_array(sample_weight), "sample_weight", len(labels), 1.0, 0.0)
        )
        weights = with_class_weights(given, labels, options.pop("class_weight"))
        options["intercept"] = options.pop("fit_intercept")
        if isinstance(labels[0], str):  # scikit-learn's scorers take the last in NumPy's order.
            options["positive"] = max(labels)
        steps: list[Step] = []
        self.model_ = fit(data, labels, weights=weights, on_step=steps.append, **options)
        self.n_iter_ = handed_over([steps[-1].iteration])
        self.coef_ = handed_over([self.model_.coef])
        self.intercept_ = handed_over([self.model_.intercept])
        self.classes_ = handed_over(self.model_.classes)
        self.n_features_in_ = len(self.model_.features)
        self.__dict__.pop("feature_names_in_", None)
        if isinstance(data, ColumnTable) and not data.is_numbered:
            self.feature_names_in_ = handed_over(data.names, object)
        return self

    def _model(self) -> FittedModel:
        if not hasattr(self, "model_"):
            theirs = sys.modules.get("sklearn.exceptions")
            bases = (PurelrError, theirs.NotFittedError) if theirs else (PurelrError,)
            raise type("NotFittedError", bases, {})("this estimator is not fitted yet: call fit")
        return self.model_

    def _rows(self, X: Any) -> Any:
        data, count = read_rows(X), len(self._model().coef)
        if isinstance(data, list) and not isinstance(data[0], dict) and len(data[0]) != count:
            raise InputError(
                f"X has {len(data[0])} features, but LogisticRegression is expecting {count} "
                "features as input"
            )
        return data

    def decision_function(self, X: Any) -> Any:
        return handed_over(self._model().decision_function(self._rows(X)))

    def predict_proba(self, X: Any) -> Any:
        """A column for each of `classes_`."""
        zs = self._model().decision_function(self._rows(X))
        return handed_over([[sigmoid(-z), sigmoid(z)] for z in zs])

    def predict(self, X: Any) -> Any:
        return handed_over(self._model().predict(self._rows(X)))

    def score(self, X: Any, y: Any, sample_weight: PerRow = None) -> float:
        """Accuracy."""
        require_same_index([("X", X), ("y", y), ("sample_weight", sample_weight)])
        return self._model().evaluate(self._rows(X), read_labels(y), sample_weight).accuracy()

    # Only scikit-learn needs the rest.

    def __sklearn_tags__(self) -> Any:
        utils = sys.modules["sklearn.utils"]
        tags = utils.Tags("classifier", utils.TargetTags(required=True))
        tags.classifier_tags, tags.input_tags.sparse = utils.ClassifierTags(multi_class=False), True
        return tags

    def get_metadata_routing(self) -> Any:
        """As for scikit-learn's own, weights are an error until they are asked for or declined."""
        if hasattr(self, "_metadata_request"):
            return routing().get_routing_for_object(self._metadata_request)
        request = routing().MetadataRequest(owner="LogisticRegression")
        for method in (request.fit, request.score):
            method.add_request(param="sample_weight", alias=None)
        return request

    def set_fit_request(self, *, sample_weight: "bool | str | None" = None) -> "LogisticRegression":
        return self._requesting("fit", sample_weight)

    def set_score_request(
        self, *, sample_weight: "bool | str | None" = None
    ) -> "LogisticRegression":
        return self._requesting("score", sample_weight)

    def _requesting(self, method: str, alias: Any) -> "LogisticRegression":
        if not (
            alias is None
            or isinstance(alias, bool)
            or (isinstance(alias, str) and alias.isidentifier())
        ):
            raise InputError(
                f"sample_weight must be True, False, None or a name, not {shown(alias)}"
            )
        request = self.get_metadata_routing()
        getattr(request, method).add_request(param="sample_weight", alias=alias)
        self._metadata_request: Any = request
        return self
