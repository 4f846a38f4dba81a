"""The `contrast` command."""

import argparse
from collections.abc import Sequence

from ..data.tables import suggestion
from ..errors import InputError
from ..model.layout import aligned
from ..model.rows import as_odds_ratio
from ..model.summary import TABLE_KEYS
from .output import as_json, show
from .scoring import read_model


def run_contrast(args: argparse.Namespace) -> int:
    model = read_model(args.model)
    known = [feature.name for feature in model.features]
    known += [str(model.metadata.get("offset"))] if model.has_offset else []
    record = _record(args.record, known)
    row, method = model._contrast(record, {**record, **_record(args.other, known)}, model.inference)
    ratio = as_odds_ratio(row)
    if args.json:
        print(as_json({**row, "method": method, "odds_ratio": ratio}), end="")
        return 0
    rows = [{**row, "name": "difference in log-odds"}, {**ratio, "name": "odds ratio"}]
    show(f"The first record against the other, for P({model.classes[1]!r}):\n")
    show(aligned([["", *TABLE_KEYS[1:]], *(line.values() for line in rows)]))
    if row["stderr"] is not None:
        source = "Wald's method" if method == "wald" else "the profile likelihood"
        doubt = " In sparse data it can be far from Firth's own." * (
            model.firth and method == "wald"
        )
        show(f"\np and the {100 * model.inference.level:g}% limits are by {source}.{doubt}")
    return 0


def _record(items: Sequence[str], known: Sequence[str]) -> dict[str, str]:
    record = {}
    for item in items:
        name, equals, value = (part.strip() for part in item.partition("="))
        if not equals:
            raise InputError(f"a record is NAME=VALUE,NAME=VALUE, and {item!r} has no =")
        if name not in known:
            raise InputError(f"the model has no feature {name!r}", suggestion(name, known))
        record[name] = value
    return record
