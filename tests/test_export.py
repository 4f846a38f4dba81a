"""Each exported scorer is run for real, and held against the oracle."""

import contextlib
import csv
import json
import math
import random
import shutil
import sqlite3
import subprocess
import zipfile
from fractions import Fraction
from xml.sax.saxutils import escape

import pytest
from problems import ROOT, close, peer, program, stored

from purelr import Feature, InputError, Model, fit, fit_table, oracle
from purelr.export import export
from purelr.export.c import _string as c_string

ODD_NAME = "o'\"; DROP */ -- ??/ \\ </script> é{0}$p"
ODD_LEVELS = ["__proto__", "=1+1", 'it\'s "x"', "a*", "ab", "Ab'); --", "??/", "日本 😀"]


def made(formula, columns, **options):
    """A model of seeded data, and some of its rows."""
    rng = random.Random(formula)
    rows = [{name: make(rng) for name, make in columns.items()} for _ in range(300)]
    labelled = [{**row, "y": rng.choice(["no", "yes */\n"])} for row in rows]
    return Model.from_dict(fit_table(labelled, formula, **options).to_dict()), rows[:12]


def one_of(*values):
    return lambda rng: rng.choice(values)


def between(low, high, places=2):
    return lambda rng: round(rng.uniform(low, high), places or None)


def cases():
    """For each: a model, records that it scores, and changes that make a record unscorable."""
    yield (
        "terms",
        *made(
            "y ~ g*log(a) + g:h + I(b^2) + sqrt(a):b + C(code) + flag + year",
            {
                "g": one_of("red", "green", "blue"),
                "h": one_of("u", "v"),
                "a": between(1, 50),
                "b": between(-3, 3),
                "code": one_of(1, 2.5, 10),
                "flag": one_of(True, False),
                "year": between(2000, 2020, 0),
                "base": between(-1, 1),
            },
            offset="base",
            missing=[-127],
        ),
        [
            *({"g": value} for value in ("purple", "RED", None, "", "NA")),
            *({"b": value} for value in (None, "", "NA", -127)),
            *(
                {"a": 0},
                {"a": -1},
                {"code": 3},
                {"code": "true"},
                {"code": None},
                {"flag": None},
                {"base": None},
            ),
        ],
    )
    columns = {ODD_NAME: one_of(*ODD_LEVELS), "x0": between(0, 9), "xz": between(0, 9)}
    yield "text", *made("y", columns), [{ODD_NAME: "a"}, {ODD_NAME: "AB"}, {ODD_NAME: "toString"}]
    model, rows = made("y", {"g": one_of("Ja", "ja", "Étude", "nein")}, ignore_case=True)
    yield "any_case", model, [*rows, {"g": "JA"}, {"g": "Nein"}], [{"g": "j"}]
    yield "timestamp", *made("y", {"t": between(1798880000, 1798880100, 0)}), [{"t": None}]
    steep = Model.from_params([0.5, 1, -2], names=["a", "b"])
    far = [{"a": a, "b": 0.25} for a in (-1e200, -800, -700, -40, 0, 40, 800, 1e200)]
    yield "extreme", steep, far, [{"a": None}]
    yield "no_features", Model.from_params([0.25]), [{"a": 1}], []
    wide = Model.from_params([(k % 7 - 3) / 50 for k in range(60)], False)
    yield "wide", wide, [{f"x{k}": k % 5 for k in range(60)}], [{"x59": None}]


CASES = {name: rest for name, *rest in cases()}
each_case = pytest.mark.parametrize("name", CASES)


def records_and_truths(name):
    model, good, changes = CASES[name]
    truths = [
        oracle.predict_proba(
            model.params, [model.encode(row)], intercept=model.has_intercept, offset=row.get("base")
        )[0]
        for row in good
    ]
    bad = [{**good[0], **change} for change in changes]
    for record in bad:
        with pytest.raises(InputError):
            model.predict_proba([record])
    return model, good + bad, truths + [None] * len(bad)


def require_scores(got, truths, tolerance=1e-12, least=1e-300):
    assert [value is None for value in got] == [true is None for true in truths]
    pairs = [(value, true) for value, true in zip(got, truths) if true is not None]
    assert [a for a, _ in pairs] == pytest.approx([b for _, b in pairs], rel=tolerance, abs=least)


def output_of(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def by_python(runtime, model, records, folder):
    (folder / "scorer.py").write_text(export(model, "python"))
    (folder / "main.py").write_text(
        f"import json, scorer\nscorer.self_test()\nfor record in {records!a}:\n"
        " try: print(json.dumps(scorer.predict_proba(record)))\n"
        " except ValueError: print('null')\n"
    )
    assert output_of(runtime, "scorer.py", cwd=folder) == "The scorer passes its checks.\n"
    return list(map(json.loads, output_of(runtime, "main.py", cwd=folder).split()))


@each_case
@pytest.mark.parametrize("runtime", ["python3", "micropython"])
def test_python(name, runtime, tmp_path):
    model, records, truths = records_and_truths(name)
    require_scores(by_python(program(runtime), model, records, tmp_path), truths)


@each_case
def test_javascript(name, tmp_path):
    model, records, truths = records_and_truths(name)
    text = export(model, "js")
    assert "</" not in text
    (tmp_path / "scorer.js").write_text(text)
    code = f"""for (const record of JSON.parse({json.dumps(json.dumps(records))})) {{
        try {{ console.log(require("./scorer.js").predictProba(record)); }}
        catch (error) {{ console.log(error instanceof RangeError ? "null" : error); }} }}"""
    assert "passes" in output_of(program("node"), "scorer.js", cwd=tmp_path)
    require_scores(
        list(map(json.loads, output_of("node", "-e", code, cwd=tmp_path).split())), truths
    )


def by_c(model, records, folder, float32=False):
    def field(name, value):
        kind = (
            "TEXT" if isinstance(value, str) else "INTEGER" if isinstance(value, int) else "NUMBER"
        )
        text = c_string(value) if kind == "TEXT" else repr(value + 0)
        return f"RISK_{kind}({c_string(name)}, {text})"

    lines = []
    for record in records:
        fields = [field(*item) for item in record.items() if item[1] is not None]
        array = f"(const risk_field[]){{{', '.join([*fields, field('unused', 0)])}}}"
        lines.append(f'if (risk_predict({array}, {len(fields)}, &p)) puts("null");')
        lines.append('else printf("%.17g\\n", (double)p);')
    (folder / "risk.h").write_text(export(model, "c", float32=float32, prefix="risk"))
    (folder / "main.c").write_text(
        '#include <stdio.h>\n#include "risk.h"\nint main(void) {\n'
        + ("float p;" if float32 else "double p;")
        + "\n".join(lines)
        + "\nreturn !risk_self_test(); }\n"
    )
    flags = [
        "-std=c99",
        "-pedantic",
        "-Wall",
        "-Wextra",
        "-Wconversion",
        "-Wdouble-promotion",
        "-Wshadow",
        "-Werror",
    ]
    output_of(program("gcc"), *flags, "main.c", "-lm", cwd=folder)
    output_of("gcc", *flags, "-x", "c", "-DRISK_MAIN", "-fsyntax-only", "risk.h", cwd=folder)
    return list(map(json.loads, output_of(folder / "a.out").split()))


@each_case
def test_c(name, tmp_path):
    model, records, truths = records_and_truths(name)
    require_scores(by_c(model, records, tmp_path), truths)


@pytest.mark.parametrize("name", ["terms", "timestamp"])
def test_c_with_32_bit_floats(name, tmp_path):
    model, records, truths = records_and_truths(name)
    if name == "timestamp":  # As a float it has lost its last digits.
        records, truths = [*records, {"t": 1798880020.0}], [*truths, None]
        model = fit([[1798880000 + 20 * i] for i in range(6)], [0, 0, 1, 0, 1, 1], names=["t"])
        truths = [true and model.predict_proba([row])[0] for row, true in zip(records, truths)]
    require_scores(by_c(model, records, tmp_path, float32=True), truths, 1e-5)


@each_case
@pytest.mark.parametrize("engine", ["sqlite", "duckdb"])
@pytest.mark.parametrize("as_text", [False, True])
def test_sql(name, engine, as_text, connect):
    model, records, truths = records_and_truths(name)
    database = connect(sqlite3 if engine == "sqlite" else peer("duckdb"))
    if engine == "sqlite" and not sqlite_has_maths(connect):
        pytest.skip("this SQLite was built without its maths functions")
    kinds = {str: "TEXT", bool: "BOOLEAN", int: "BIGINT", float: "DOUBLE"}
    columns = []
    for key in records[0]:
        types = {type(record[key]) for record in records}
        kind = next(
            kind
            for known, kind in sorted(kinds.items(), key=lambda k: "TDB".index(k[1][0]))
            if known in types
        )
        columns.append('"{}" {}'.format(key.replace('"', '""'), "TEXT" if as_text else kind))
    database.execute(f"CREATE TABLE t (place INTEGER, {', '.join(columns)})")
    for place, record in enumerate(records):
        pairs = zip(record.values(), columns)
        cells = [str(v) if v is not None and c.endswith("TEXT") else v for v, c in pairs]
        database.execute(f"INSERT INTO t VALUES (?{', ?' * len(cells)})", [place, *cells])
    rows = database.execute(f"SELECT {export(model, 'sql')} FROM t ORDER BY place").fetchall()
    require_scores([value for (value,) in rows], truths)


def test_sql_scores_nothing_that_the_model_would_not(connect):
    if not sqlite_has_maths(connect):
        pytest.skip("this SQLite was built without its maths functions")

    def score(model, columns):
        query = f"SELECT {export(model, 'sql')} FROM (SELECT {columns})"
        return connect().execute(query).fetchone()[0]

    smoker = Model.from_params([0, 1], names=[Feature("smoker", ["never", "smoker"])])
    year = Model.from_params([0, 1], names=["2020"])
    assert score(smoker, "1 AS other") is score(year, "1 AS other") is None
    assert (
        score(smoker, "'smoker' AS smoker")
        == score(year, '1 AS "2020"')
        == close(0.7310585786300049)
    )
    commas = fit_table({"x": ["1,5", "2", "3", "4"], "y": [0, 1, 0, 1]}, "y", decimal=",")
    assert score(commas, "'1.234' AS x") is None and score(commas, "1.234 AS x") > 0
    with pytest.raises(InputError, match="letter case"):
        export(Model.from_params([0, 1, 2], names=["T", "t"]), "sql")


def test_long_codes_and_cancelling_terms(tmp_path):
    table = {"k": [20240100] * 3 + [20240101] * 3, "y": [0, 0, 1, 0, 1, 1]}
    model, records = (
        fit_table(table, "y ~ C(k)", missing=1e99),
        [{"k": 20240101}, {"k": 20240101.0}],
    )
    assert by_c(model, records, tmp_path, float32=True) == [close(2 / 3, 1e-6), None]
    model, rows = made("y ~ t*c", {"t": between(1.7e9, 1.7e9 + 100, 0), "c": one_of("a", "b")})
    assert by_c(model, rows, tmp_path) == close(model.predict_proba(rows), 1e-6)


@pytest.fixture
def connect():
    """Opens databases in memory, and closes them afterwards."""
    with contextlib.ExitStack() as stack:
        yield lambda engine=sqlite3: stack.enter_context(
            contextlib.closing(engine.connect(":memory:"))
        )


def sqlite_has_maths(connect):
    options = connect().execute("PRAGMA compile_options").fetchall()
    return ("ENABLE_MATH_FUNCTIONS",) in options


def write_workbook(path, records, formula):
    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        kind = "b" if isinstance(value, bool) else "n"
        return "<c/>" if value is None else f'<c t="{kind}"><v>{value + 0}</v></c>'

    rows = ["".join(map(cell, [*records[0], "p"]))]
    for number, record in enumerate(records, 2):
        filled_down = escape(formula[1:].strip().replace("$A2", f"$A{number}"))
        rows.append("".join(map(cell, record.values())) + f"<c><f>{filled_down}</f></c>")
    office, package = (
        f"http://schemas.openxmlformats.org/{x}/2006" for x in ("officeDocument", "package")
    )
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    link = f'<Relationships xmlns="{package}/relationships"><Relationship Id="r" Type="{office}/relationships/%s" Target="%s"/></Relationships>'  # noqa: E501
    kind = '<Override PartName="/%s" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.%s+xml"/>'  # noqa: E501
    with zipfile.ZipFile(path, "w") as file:
        kinds = kind % ("xl/workbook.xml", "sheet.main") + kind % ("xl/s.xml", "worksheet")
        file.writestr(
            "[Content_Types].xml", f'<Types xmlns="{package}/content-types">{kinds}</Types>'
        )
        file.writestr("_rels/.rels", link % ("officeDocument", "xl/workbook.xml"))
        file.writestr("xl/_rels/workbook.xml.rels", link % ("worksheet", "s.xml"))
        sheets = '<sheets><sheet name="s" sheetId="1" r:id="r"/></sheets>'
        file.writestr(
            "xl/workbook.xml",
            f'<workbook {main} xmlns:r="{office}/relationships">{sheets}</workbook>',
        )
        data = "".join(f"<row>{row}</row>" for row in rows)
        file.writestr("xl/s.xml", f"<worksheet {main}><sheetData>{data}</sheetData></worksheet>")


@pytest.mark.slow
def test_the_formula_in_libreoffice(tmp_path):
    office, names = program("soffice"), [name for name in CASES if name != "wide"]
    for name in names:
        model, records, _ = records_and_truths(name)
        write_workbook(tmp_path / f"{name}.xlsx", records, export(model, "spreadsheet"))
    options = [f"-env:UserInstallation={tmp_path.as_uri()}/profile", "--headless", "--convert-to"]
    options.append("csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,false,false")
    output_of(office, *options, *tmp_path.glob("*.xlsx"), cwd=tmp_path)
    for name in names:
        _, *rows = csv.reader((tmp_path / f"{name}.csv").read_text("utf-8").splitlines())
        got = [None if row[-1] == "#N/A" else float(row[-1]) for row in rows]
        require_scores(got, records_and_truths(name)[2], least=1e-14)  # It prints 15 digits.


def scorer(model):
    names = {"__name__": "scorer"}
    exec(export(model, "python"), names)
    return names["predict_proba"]


def test_the_python_scorer_reads_text_as_the_model_does():
    table = {
        "x": ["1,5", "2,5", "3", "4,25"] * 2,
        "zip": ["02134", "10001"] * 4,
        "y": [0, 1, 0, 1, 1, 0, 1, 1],
    }
    model = fit_table(table, "y", categorical="zip", decimal=",")
    for record in ({"x": " 2,75 ", "zip": "02134"}, {"x": Fraction(1, 4), "zip": 10001.0}):
        assert scorer(model)(record) == close(model.predict_proba([record])[0])
    for x in ("2.750", "1_0", "nan", math.inf, [], 10**400):
        with pytest.raises(ValueError, match="x is missing, or is not a number"):
            scorer(model)({"x": x, "zip": 2134})


def test_a_model_of_version_1_exports():
    model = Model.from_dict(stored("model-v1.json"))
    bird = {"species": "Adelie", "island": "Torgersen", "bill_length_mm": 39.1, "year": 2007}
    bird.update({"bill_depth_mm": 18.7, "flipper_length_mm": 181, "body_mass_g": 3750})
    assert scorer(model)(bird) == close(0.6518604866330057)


def test_what_32_bit_floats_would_spoil_is_refused(run, save):
    latitudes = [[47.3766 + i / 10000, i % 2] for i in range(6)] * 2
    model = fit(latitudes, [0, 0, 1, 0, 1, 1, 0, 1, 0, 1, 1, 1], names=["latitude", "odd"])
    path = save(json.dumps(model.to_dict()), "model.json")
    status, _, error = run("export", path, "--to", "c", "--float32")
    assert status == 2 and "latitude could move" in error and "Subtract 47.376" in error
    assert run("export", path, "--to", "c")[0] == 0
    unknown = Model.from_params([-1.0919e8, 0.0607], names=["t"])
    with pytest.raises(InputError, match="t could move"):
        export(unknown, "python", float32=True)
    with pytest.raises(InputError, match="out of the range"):
        export(Model.from_params([0, 1e60]), "c", float32=True)


@pytest.mark.parametrize(
    "model, options, cause",
    [
        (Model.from_params([0, 1], names=["a\0b"]), {"to": "sql"}, "cannot hold"),
        (Model.from_params([0, 1], names=["a\nb"]), {"to": "spreadsheet"}, "control character"),
        (Model.from_params([0.5] * 200), {"to": "spreadsheet"}, "the limit is 8192"),
        (Model.from_params([0, 1], names=[Feature("g", ["a", "a "])]), {"to": "js"}, "spaces"),
        (Model.from_params([0]), {"to": "c", "prefix": "a b"}, "prefix"),
        (Model.from_params([0]), {"to": "rust"}, "to must be"),
        ("model.json", {"to": "c"}, "must be a purelr model"),
    ],
)
def test_what_cannot_be_exported_says_why(model, options, cause):
    with pytest.raises(InputError, match=cause):
        export(model, **options)


def test_the_command(run, tmp_path):
    path = shutil.copy(ROOT / "tests" / "data" / "model-v2.json", tmp_path)
    assert run("export", path, "--to", "sql", "--output", tmp_path / "out.sql")[:2] == (0, "")
    assert (tmp_path / "out.sql").read_text() == run("export", path, "--to", "sql")[1]
    assert run("export", path, "--to", "sql", "--output", path)[0] == 2
