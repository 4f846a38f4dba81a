"""Prediction: all that a model can do with its parameters alone."""

import math

from ..data.cells import Notation
from ..data.counts import RowCounts
from ..data.design import INTERCEPT, Design
from ..data.features import Feature
from ..data.labels import Classes, read_outcomes
from ..data.tables import ColumnTable, Table, read_container, require_same_index
from ..data.values import in_blocks, read_columns, read_flag, read_per_row
from ..errors import InputError, PurelrError
from ..inference.metrics import Metrics, cutoff, metrics_of
from ..inference.settings import Inference
from ..maths.blocks import joined
from ..maths.categories import matrix_of
from ..maths.dense import Dense
from ..maths.logistic import sigmoid
from ..maths.vector import norm
from ..runtime.floats import DOUBLE
from ..runtime.hints import Any, Data, Iterator, Label, Labels, PerRow, Sequence, Vector
from ..tables.measuring import measure
from ..tables.reading import Store
from .centres import Centres, no_centres
from .short_floats import sure_predictors

NEEDS_OFFSET = "this model was fitted with an offset: pass offset=, or offset=0"


class Classifier:
    """P(classes[1]) = σ(z), where z = offset + intercept + x·coef.

    Data with names are matched by name, and hold raw values. Only a nameless row is positional,
    and it holds a number for each slope.
    """

    def __init__(
        self,
        params: Vector,
        design: Design,
        classes: Sequence[Label],
        has_intercept: bool,
        has_offset: bool,
        metadata: dict[str, Any],
        centres: "Centres | None",
    ):
        self.params, self.classes = [float(value) for value in params], list(classes)
        self.design, self.features = design, design.features
        self.has_intercept, self.has_offset = has_intercept, has_offset
        self.metadata = dict(metadata)  # The owner's, saved as it is. `fit_table` names roles here.
        self.names = [INTERCEPT] + design.columns if has_intercept else list(design.columns)
        self._centres, self.inference = centres, Inference()

    @property
    def centres(self) -> Centres:
        if self._centres is None:
            self._centres = self._find_centres()
        return self._centres

    def _find_centres(self) -> Centres:
        return no_centres(len(self.coef))

    @property
    def intercept(self) -> float:
        return self.params[0] if self.has_intercept else 0.0

    @property
    def coef(self) -> list[float]:
        """The slopes."""
        return self.params[1:] if self.has_intercept else self.params[:]

    def encode(self, record: dict[str, Any]) -> list[float]:
        """The row of numbers for a raw record. Fields that the model does not use are ignored."""
        table = read_container([record], "record")
        if not isinstance(table, Table):
            raise InputError(
                f"record must have names, as a dict has, but is a {type(record).__name__}"
            )
        _, columns = next(self.design.read(table))
        return [value for column in columns for value in column]

    def _matrices(self, data: "ColumnTable | list[Any]") -> Iterator[Dense]:
        """X without the intercept's column, by block."""
        if isinstance(data, Table):
            if (
                data.is_numbered
                and len(data.names) == len(self.design.columns)
                and data.names != self.design.columns
            ):
                self._require_plain_terms()
                data.names = list(self.design.columns)
            for rows, columns in self.design.read(data):
                yield matrix_of(columns, len(rows))
            return
        for first, some in in_blocks(data):
            if set(map(type, some)) != {dict}:
                self._require_plain_terms()
            if dict in map(type, some):
                some = [self._encoded(row, i) for i, row in enumerate(some, first)]
            columns = read_columns(some, self.design.columns, first)
            if self.design.limits_numbers():
                self.design.require_possible(columns, first)
            yield Dense(columns, len(some))

    def _require_plain_terms(self) -> None:
        """Nothing could tell a raw x from log(x), in a row without names."""
        for term in self.design.terms:
            if len(term.variables) > 1 or term.variables[0].transform is not None:
                raise InputError(
                    f"the rows have no names, so {term.name} cannot be made from them",
                    "Give raw values by name, as dicts or a table.",
                )

    def _encoded(self, row: Any, i: int) -> Any:
        try:
            return self.encode(row) if isinstance(row, dict) else row
        except InputError as error:
            raise InputError(
                f"in the record at {i}, {error.cause}", error.remedy, error.columns, i
            ) from None

    def _read(self, X: Data, offset: "PerRow | str") -> tuple[list[Dense], list[float]]:
        """The matrices, and z."""
        require_same_index([("X", X), ("offset", offset)])
        data = read_container(X)
        if offset is None and self.has_offset:
            offset = self.metadata.get("offset")
            if not (isinstance(offset, str) and isinstance(data, Table)):
                raise InputError(NEEDS_OFFSET)
        matrices = list(self._matrices(data))
        row_count = sum([matrix.height for matrix in matrices])
        offsets = read_per_row(self._column_or(offset, data), "offset", row_count, 0.0)
        if DOUBLE:
            z = joined(predictors(self, matrix, some) for matrix, some in zip(matrices, offsets))
        else:
            z = list(sure_predictors(self, data, matrices, joined(offsets)))
        if not all(map(math.isfinite, z)):
            row = [math.isfinite(value) for value in z].index(False)
            raise InputError(f"row {row} of X is so large that its log-odds overflow", row=row)
        return matrices, z

    def _column_or(self, value: Any, data: "ColumnTable | list[Any]") -> Any:
        """The numbers in a table's column, if the value names one."""
        if not (isinstance(value, str) and isinstance(data, Table)):
            return value
        design = Design([Feature(value)], None, self.design.notation)
        return joined(column for _, (column,) in design.read(data))

    def decision_function(self, X: Data, offset: "PerRow | str" = None) -> list[float]:
        """The linear predictor z, which is the log-odds of classes[1]."""
        return self._read(X, offset)[1]

    def predict_proba(self, X: Data, offset: "PerRow | str" = None) -> list[float]:
        """σ(z), the probability of classes[1]."""
        return list(map(sigmoid, self.decision_function(X, offset)))

    def predict(
        self, X: Data, offset: "PerRow | str" = None, threshold: float = 0.5
    ) -> list[Label]:
        """classes[1] where its probability is above the threshold, and classes[0] elsewhere."""
        cut, (negative, positive) = cutoff(threshold), self.classes
        return [positive if z > cut else negative for z in self.decision_function(X, offset)]

    def distance(
        self, X: Data, offset: "PerRow | str" = None, augmented: bool = False
    ) -> list[float]:
        """z / ‖coef‖, the signed distance from the boundary z = 0.

        An `augmented` norm takes in the intercept.
        """
        length = norm(self.params if read_flag(augmented, "augmented") else self.coef)
        if not length:
            raise PurelrError("every slope is 0, so the model has no boundary")
        distances = [z / length for z in self.decision_function(X, offset)]
        if not all(map(math.isfinite, distances)):
            raise PurelrError("the slopes are so small that a distance is too large for a float")
        return distances

    def evaluate(
        self,
        X: Data,
        y: "Labels | str",
        weights: "PerRow | str" = None,
        offset: "PerRow | str" = None,
    ) -> Metrics:
        """How well the model predicts these labels.

        If `y` names a column of a table, this does as the `evaluate` command does. It drops rows
        with a missing value, and by default uses the fit's columns of weights, trials and offset.
        """
        require_same_index([("X", X), ("y", y), ("weights", weights), ("offset", offset)])
        data = read_container(X)
        if isinstance(y, str) and isinstance(data, Table):
            given = {"target": y, "weights": weights, "trials": None, "offset": offset}
            return self._evaluate_table(data, given)
        z = self.decision_function(data, offset)
        if not z:
            raise InputError("X has no rows")
        weights = self._column_or(weights, data)
        _, outcomes = read_outcomes(y, weights, len(z), classes=Classes(self.classes))
        return self._knowing_weights(metrics_of(z, outcomes), weights is not None)

    def _knowing_weights(self, metrics: Metrics, is_weighted: bool) -> Metrics:
        """Weights are taken to be of the same kind as the fit's."""
        metrics.has_sampling_weights = is_weighted and self.inference.weight_kind == "sampling"
        return metrics

    def _evaluate_table(self, table: ColumnTable, given: dict[str, Any]) -> Metrics:
        roles = {}
        for role, value in given.items():
            name = self.metadata.get(role) if value is None else table.name_for(role, value)
            if isinstance(name, str):
                roles[role] = name
        if self.has_offset and "offset" not in roles:
            raise InputError(NEEDS_OFFSET)
        metrics, counts = evaluated(self, table, self.design.notation, roles, [])
        metrics.row_counts = counts
        return metrics


def predictors(model: Classifier, X: Dense, offsets: Vector) -> list[float]:
    """z for one block, which has been read already."""
    centres, slopes = model.centres, model.coef
    if any(centres.values):
        pairs = zip(X.columns, centres.values)
        X = matrix_of([[x - c for x in column] if c else column for column, c in pairs], X.height)
    level, products = centres.level(model.intercept, slopes), X.times(slopes)
    return [offset + level + product for offset, product in zip(offsets, products)]


def evaluated(
    model: Classifier, table: Table, notation: Notation, roles: dict[str, str], store: Store
) -> tuple[Metrics, RowCounts]:
    def score(X: Dense) -> list[float]:
        return predictors(model, X, [0.0] * X.height)

    metrics, counts = measure(model.design, model.classes, score, table, notation, roles, store)
    return model._knowing_weights(metrics, "weights" in roles), counts
