"""One table, in every container and file form. Those whose library is absent are left out."""

import collections
import csv
import gzip
import importlib
import io
import os
import sqlite3
from contextlib import closing


def _library(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        if os.environ.get("PURELR_PEERS"):
            raise
        return None


pd, pl, pa, np = map(_library, ("pandas", "polars", "pyarrow", "numpy"))


def records(columns):
    return [dict(zip(columns, row)) for row in zip(*columns.values())]


def as_text(columns, delimiter=",", missing="", decimal="."):
    def cell(value):
        text = missing if value is None else str(value)
        return text.replace(".", decimal) if isinstance(value, float) else text

    file = io.StringIO()
    rows = [list(columns), *(map(cell, row) for row in zip(*columns.values()))]
    csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return file.getvalue()


def from_sqlite(columns, as_rows):
    with closing(sqlite3.connect(":memory:")) as database:
        database.row_factory = sqlite3.Row if as_rows else None
        database.execute(f"create table t ({', '.join(columns)})")
        marks = ", ".join("?" * len(columns))
        database.executemany(f"insert into t values ({marks})", zip(*columns.values()))
        yield database.execute("select * from t")


def containers(columns):
    """(name, container) for a dict of columns."""
    Row = collections.namedtuple("Row", columns)
    yield "dict of columns", dict(columns)
    yield "dicts", records(columns)
    yield "named tuples", (Row(**record) for record in records(columns))
    yield "DictReader", csv.DictReader(io.StringIO(as_text(columns, missing="NA")))
    for as_rows in (True, False):
        yield from (("sqlite3", cursor) for cursor in from_sqlite(columns, as_rows))
    if pd:
        frame = pd.DataFrame(columns)
        yield "pandas", frame
        yield "pandas, nullable", frame.convert_dtypes()
        yield "itertuples", frame.itertuples(index=False)
        yield "iterrows", (row for _, row in frame.iterrows())
        yield "to_records", frame.to_records(index=False)
        yield "dict of series", dict(frame.items())
    if pl:
        yield "polars", pl.DataFrame(columns)
    if pa:
        yield "pyarrow", pa.table(columns)
        yield "pyarrow batch", pa.record_batch(columns)


def files(columns):
    """(a file's name, its bytes, the options that it needs)."""
    yield "plain.csv", as_text(columns).encode(), []
    yield "excel.csv", as_text(columns, ";", "#NULL!", ",").encode("utf-8-sig"), []
    yield "stata.tsv", as_text(columns, "\t", ".a").encode("utf-16"), ["--encoding", "utf-16"]
    yield "packed.csv.gz", gzip.compress(as_text(columns, missing="NaN").encode()), []
    yield "spaced.dat", as_text(columns, " ", "NA").replace(" ", "   ").encode(), []
    header, *lines = as_text(columns, "\t", "NA").splitlines()
    named = [header, *(f'"{i}"\t{line}' for i, line in enumerate(lines, 1))]
    yield "r.tsv", "\n".join(named).encode(), []
