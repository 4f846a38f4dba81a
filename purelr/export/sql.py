"""A scorer that is one SQL expression, for SQLite and DuckDB."""

from collections.abc import Sequence

from ..data.cells import meaning
from ..errors import InputError
from .arithmetic import Spelling
from .description import Description, Field, require_encodable

TEMPLATE = """\
/* {title}
   It is NULL for a row that cannot be scored. */
(SELECT CASE WHEN NOT abs({z}) < 1e308 THEN NULL
             WHEN {z} >= 0 THEN 1 / (1 + exp(-{z}))
             ELSE exp({z}) / (1 + exp({z})) END
 FROM (SELECT {addends} AS {z}
       FROM (SELECT {readings}) AS fields) AS log_odds)
"""
LONGEST_SUM = 50  # Both engines limit the depth of an expression.


class _Sql(Spelling):
    def __init__(self, prefix: str):
        self.prefix = prefix

    def number(self, value: float) -> str:
        text = repr(float(value))
        return text if "e" in text else text + "e0"  # Without an exponent it could be a DECIMAL.

    def field(self, j: int) -> str:
        return f"{self.prefix}{j}"

    def lookup(self, effects: Sequence[float], index: str) -> str:
        cases = " ".join(f"WHEN {k} THEN {self.number(value)}" for k, value in enumerate(effects))
        return f"CASE {index} {cases} END"

    def power(self, x: str, exponent: int) -> str:
        return f"power({x}, {exponent})"

    def function(self, name: str, x: str) -> str:
        if name == "log":
            return f"ln(CASE WHEN {x} > 0 THEN {x} END)"
        return f"sqrt(CASE WHEN {x} >= 0 THEN {x} END)"


def as_sql(description: Description) -> str:
    names = [field.name.casefold() for field in description.fields]
    for name in names:
        if names.count(name) > 1:
            raise InputError(
                f"two columns are {name!r} but for letter case, which SQL ignores", "Rename one."
            )
    prefix = "x"  # An alias must not hide a column.
    while any(field.name.casefold().startswith(prefix) for field in description.fields):
        prefix += "_"
    sql, fields = _Sql(prefix), description.fields
    readings = [f"{_reading(f, description, sql)} AS {sql.field(j)}" for j, f in enumerate(fields)]
    addends = list(map(sql.addend, description.addends))
    used = {j for addend in description.addends for j, _ in [*addend.strides, *addend.factors]}
    addends += [f"0 * {sql.field(j)}" for j in range(len(fields)) if j not in used]
    plus = "\n            + "
    sums = [plus.join(addends[k : k + LONGEST_SUM]) for k in range(0, len(addends), LONGEST_SUM)]
    return TEMPLATE.format(
        title=description.title,
        z=prefix + "z",
        addends=sums[0] if len(sums) == 1 else plus.join(f"({text})" for text in sums),
        readings=",\n                    ".join(readings) or "0",
    )


def _reading(field: Field, description: Description, sql: _Sql) -> str:
    """SQLite takes the name of an absent column for text, which must not then be scored."""
    name, value = field.name, _value(field, description, sql)
    if name.strip().lower() not in map(str.lower, field.texts) and isinstance(meaning(name), str):
        return value
    other_case = "".join(c.swapcase() if c.isascii() else c for c in name)
    if other_case != name:
        return f"CASE WHEN {_column(name)} = {_column(other_case)} THEN {value} END"
    return f"CASE WHEN CAST({_column(name)} AS TEXT) <> {_text(name)} THEN {value} END"


def _column(name: str) -> str:
    return '"' + require_encodable(name).replace('"', '""') + '"'


def _value(field: Field, description: Description, sql: _Sql) -> str:
    column = _column(field.name)
    text = f"trim(CAST({column} AS TEXT))"
    if field.texts:
        cases = " ".join(f"WHEN {_text(level)} THEN {k}" for level, k in field.texts.items())
        return f"CASE {f'lower({text})' if description.ignore_case else text} {cases} END"

    # SQLite casts any text to some number, but only a true number equals its cast.
    marks = ["", "na", *(mark.lower() for mark in description.missing)]
    words = " ".join(f"WHEN {_text(mark)} THEN NULL" for mark in dict.fromkeys(marks))
    value = f"CAST({column} AS DOUBLE)"
    tests = [f"{column} = {value}", f"abs({value}) < 1e300", f"instr({text}, '_') = 0"]
    if description.decimal == ",":  # Then a point in text may mark thousands.
        tests.append(f"(typeof({column}) NOT IN ('text', 'VARCHAR') OR instr({text}, '.') = 0)")
    if description.sentinels:
        tests.append(f"{value} NOT IN ({', '.join(map(sql.number, description.sentinels))})")
    number = f"CASE WHEN {' AND '.join(tests)} THEN {value} END"
    no, yes = ("0e0", "1e0") if field.takes_true_and_false else ("NULL", "NULL")
    words = f"WHEN 'false' THEN {no} WHEN 'true' THEN {yes} {words}"
    number = f"CASE lower({text}) {words}\n{' ' * 25}ELSE {number} END"
    if field.is_number:
        return number
    cases = " ".join(f"WHEN {sql.number(code)} THEN {k}" for code, k in field.codes.items())
    return f"CASE ({number}) {cases} END"


def _text(text: str) -> str:
    return "'" + require_encodable(text).replace("'", "''") + "'"
