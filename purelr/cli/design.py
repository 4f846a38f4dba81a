"""From a file and the command's options to the arguments of `fit`."""

import argparse

from ..data.features import Feature
from ..errors import CollinearityError, InputError
from ..runtime.hints import Any
from .columns import Column
from .dataset import Dataset, read_roles
from .source import require_within_limit
from .table import Table, open_table

MAX_TERMS = 1000


def read_design(args: argparse.Namespace) -> tuple[Dataset, dict[str, Any]]:
    with open_table(args, [args.target, *args.features, *args.exclude]) as table:
        roles = read_roles(table, args)
        chosen, excluded, declared = (
            {table.index(name, f"--{option}") for name in getattr(args, option)}
            for option in ("features", "exclude", "categorical")
        )
        baselines = dict(_baseline(table, text) for text in args.baseline)
        declared.update(baselines)
        for role, j in roles.items():
            if j in chosen or j in declared:
                raise InputError(f"{table.names[j]!r} is the --{role} column, so it is no feature")
        used = sorted((chosen or set(range(len(table.names)))) - excluded - set(roles.values()))
        _require_few_terms(len(used), "the table has")
        data = Dataset(table, args, roles, used, declared)
    for j in used:  # A spacer, with neither a name nor cells.
        if not table.header[j] and not any(data.features[j].cells):
            del data.features[j]
    numeric = {
        j
        for j, c in data.features.items()
        if j not in declared and c.is_numeric(j in chosen or len(used) == 1)
    }
    data.drop_incomplete()
    y, weights = data.outcome()

    features, levels = [], {}
    for j, column in data.features.items():
        if j not in numeric:
            levels[j] = column.spellings(data.kept(column), args.ignore_case)
        features.append(
            _category(column, levels[j], baselines.get(j)) if j in levels else Feature(column.name)
        )
    if levels and not args.intercept:
        name = data.features[min(levels)].name
        raise InputError(
            f"--no-intercept does not combine with the category {name!r}: "
            "its baseline would be left with no term"
        )
    terms = sum(len(feature.columns) for feature in features)
    if features:
        widest = max(features, key=lambda feature: len(feature.columns))
        _require_few_terms(terms, f"with {len(widest.columns)} for {widest.name!r}, the model has")
    require_within_limit(terms * len(y))
    columns = []
    for (j, column), feature in zip(data.features.items(), features):
        if feature.levels:
            cells = [levels[j][cell] for cell in data.kept(column)]
            columns += [
                [1.0 if cell == level else 0.0 for cell in cells] for level in feature.levels[1:]
            ]
        else:
            columns.append(data.numbers(column))
    return data, {
        "X": list(zip(*columns)) or [()] * len(y),
        "y": y,
        "weights": weights,
        "offset": data.offset(),
        "names": features,
        "positive": _positive(data.roles["target"], y, args.positive),
        "intercept": args.intercept,
        "l2": args.l2,
        "l1": args.l1,
    }


def _require_few_terms(count: int, subject: str) -> None:
    if count > MAX_TERMS:
        raise InputError(
            f"{subject} {count} terms, past the limit of {MAX_TERMS}. Use --features or --exclude."
        )


def _baseline(table: Table, text: str) -> tuple[int, str]:
    name, equals, level = text.partition("=")
    if not equals:
        raise InputError(f"--baseline takes COLUMN=LEVEL, not {text!r}")
    return table.index(name.strip(), "--baseline"), level.strip()


def _category(column: Column, spellings: dict[str, str], baseline: "str | None") -> Feature:
    levels = column.in_order(spellings.values())
    if len(levels) == 1:
        cause = f"{column.name} is {levels[0]!r} in every row used"
        raise CollinearityError(cause, "Leave it out with --exclude.", [column.name])
    first = levels[0] if baseline is None else column.find(baseline, levels, "--baseline")
    return Feature(column.name, [first] + [level for level in levels if level != first])


def _positive(target: Column, y: list[Any], wanted: "str | None") -> Any:
    if isinstance(y[0], float):  # Proportions.
        labels: dict[str, Any] = {"0": 0, "1": 1}
    else:
        labels = {str(label): label for label in set(y)}
    if wanted is not None:
        return labels[target.find(wanted, sorted(labels), "--positive")]
    return labels[target.in_order(labels)[-1]] if isinstance(y[0], str) else None
