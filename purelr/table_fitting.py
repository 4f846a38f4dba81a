"""`fit_table`: what the `fit` command does, for a table in Python."""

from .data.cells import Notation, read_words
from .data.tables import ColumnTable, read_container, require_same_index
from .data.training import Training
from .data.values import read_flag
from .errors import CollinearityError, InputError
from .extras import Extras
from .method import Method
from .model.fitted import FittedModel
from .runtime.hints import Callable, Data, Iterable, Label, Numbers, PerRow
from .solvers.running import Step
from .tables.building import build_training, cluster_labels, raw_values, with_table_remedy
from .tables.reading import Reading
from .tables.request import Request, read_model_text


def fit_table(
    table: Data,
    formula: str,
    *,
    features: Iterable[str] = (),
    exclude: Iterable[str] = (),
    categorical: Iterable[str] = (),
    baseline: "dict[str, Label] | None" = None,
    weights: "str | PerRow" = None,
    trials: "str | PerRow" = None,
    offset: "str | PerRow" = None,
    missing: "Iterable[str | float]" = (),
    not_missing: Iterable[str] = (),
    decimal: "str | None" = None,
    ignore_case: bool = False,
    drop_dependent: bool = False,
    intercept: bool = True,
    l2: "float | str" = 0.0,
    l1: "float | str" = 0.0,
    firth: bool = False,
    positive: "Label | None" = None,
    solver: str = "newton",
    start: "Numbers | None" = None,
    max_iter: "int | None" = None,
    learning_rate: "float | None" = None,
    on_step: "Callable[[Step], object] | None" = None,
    standardize: "bool | None" = None,
    folds: "int | str | Iterable[object] | None" = None,
    seed: int = 0,
    weight_kind: "str | None" = None,
    clusters: "str | Iterable[object] | None" = None,
) -> FittedModel:
    """Fit a raw table. Text becomes categories, and rows with a missing value are dropped.

    Args:
        table: A table of pandas, polars or pyarrow; a dict of columns; or any iterable of records.
        formula: Such as "y ~ log(a) + b*c". A name alone is the target, against all the others.
        features, exclude: The columns to use, where there is no formula; and those to leave out.
        categorical: Columns whose numbers are codes.
        baseline: For some categories, the level that the others are measured against.
        weights, trials, offset: A column's name, or numbers. With trials, the target is a count.
        clusters, folds: A column's name, or labels.
        missing, not_missing: More marks of a missing value; and words, such as NA, that are not.
        decimal: "." or ",", for numbers that are text. By default they show which.
        ignore_case: Merge levels that differ only in letter case.
        drop_dependent: Drop each column that earlier ones determine, as R does.

    The other options are `fit`'s, and so are the errors.

    >>> table = {"arm": ["a", "a", "b", "b", "b", "b", None], "y": [0, 1, 0, 1, 1, 1, 0]}
    >>> model = fit_table(table, "y ~ arm")
    >>> model.names, model.row_counts.by_column
    (['(Intercept)', 'arm[b]'], {'arm': 1})
    >>> round(model.predict_proba([{"arm": "b"}])[0], 6)
    0.75
    """
    given = [("weights", weights), ("trials", trials), ("offset", offset)]
    require_same_index([("table", table)] + given)
    data = read_container(table, "table")
    if not isinstance(data, ColumnTable):
        raise InputError(
            "table has no rows, or no names for its columns", "For nameless rows, use fit."
        )
    target, parsed = read_model_text(formula)
    roles: "dict[str, str | None]" = {"target": target}
    for role, value in given:
        roles[role] = None if value is None else data.name_for(role, value)
    if isinstance(clusters, str):
        roles["clusters"], clusters = clusters, None
    if isinstance(folds, str):
        exclude, folds = read_words(exclude, "exclude") + [folds], data.cells(data.index(folds))
    has_weights = weights is not None or trials is not None
    extras = Extras(l2, l1, standardize, folds, seed, weight_kind, clusters, table, has_weights)
    request = Request(data, parsed, roles, features, exclude, categorical, baseline, intercept)
    notation = Notation(missing, not_missing, "" if decimal is None else decimal, ignore_case)
    reading = Reading(request, notation, positive)
    drop_dependent = read_flag(drop_dependent, "drop_dependent")
    training = build_training(reading, extras.l2, extras.l1, drop_dependent)
    method = Method(training.problem, solver, firth, start, max_iter, learning_rate, on_step)
    model = fit_reading(reading, training, method, extras)
    for role, value in given:
        if not isinstance(value, str):
            model.metadata.pop(role, None)
    return model


def fit_reading(
    reading: Reading, training: Training, method: Method, extras: Extras
) -> FittedModel:
    roles = reading.request.roles
    if "clusters" in roles:
        extras.clusters = cluster_labels(reading)
    if "trials" in roles and "weights" not in roles:
        extras.weight_kind = extras.weight_kind or "frequency"
    try:
        model = extras.fit(training, method)
    except CollinearityError as error:
        if training.problem.l1 or training.problem.row_count < training.problem.param_count:
            raise
        raise with_table_remedy(error) from None
    model.row_counts, model.metadata = reading.rows.counts, dict(roles)
    model._raw_values = lambda: (raw_values(reading, pieces) for _, pieces in reading.rows)
    return model
