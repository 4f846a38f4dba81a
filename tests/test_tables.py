"""Files as people save them, through `fit` and `predict` both."""

import csv
import gzip
import io
import json
import random
import re
import subprocess
import sys
import unicodedata

import pytest
from problems import PENGUINS, ROOT, close, stored

CLEAN = PENGUINS.read_text()
MODEL = ROOT / "tests" / "data" / "model-v1.json"
ESTIMATES = stored("model-v1.json")["params"]
HEADER, *LINES = CLEAN.splitlines()


def cells(change, delimiter=","):
    return "\n".join(delimiter.join(map(change, line.split(","))) for line in CLEAN.splitlines())


def with_cell(row, column, text):
    rows = [line.split(",") for line in CLEAN.splitlines()]
    rows[row - 1][rows[0].index(column)] = text
    return "\n".join(map(",".join, rows))


def with_column(name, cell):
    return "\n".join([f"{HEADER},{name}", *(f"{line},{cell(i)}" for i, line in enumerate(LINES))])


def probabilities(output):
    return [row["probability"] for row in csv.DictReader(io.StringIO(output))]


def mixed_case():
    styles = iter([str, str, str.upper, str.title, str] * 99)
    return re.sub("(fe)?male", lambda word: next(styles)(word[0]), CLEAN)


SAME = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas, tabs": CLEAN.replace(",", "\t").replace(".", ","),
    "decimal commas, quoted": cells(lambda cell: f'"{cell}"'.replace(".", ",")),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "quotes": cells(lambda cell: f'"{cell}"'),
    "quotes and spaces": cells(lambda cell: f' "{cell}" '),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n"),
    "empty rows": CLEAN.replace("2007\n", "2007\n,,,,,,,\n") + ",,,\n",
    "title": "Penguins, by sex\n\n" + CLEAN,
    "padded titles": "sex,,,,,,,\nSorted by:,sex,,,,,,\nBirds,,Size,,,,Sex,\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty columns": CLEAN.replace("\n", ",,,\n"),
    "margin note": CLEAN.replace("\n", ",\n").replace("2008,\n", "2008,check\n", 1),
    "spacer column": CLEAN.replace(",", ",,", 1)
    .replace("\nAdelie,", "\nAdelie,,")
    .replace("\nGentoo,", "\nGentoo,,")
    .replace("\nChinstrap,", "\nChinstrap,,"),
    "spaces": cells(lambda cell: f"  {cell}\u00a0"),
    "header case": "\n".join([HEADER.upper(), *LINES]),
    "target case": mixed_case(),
    "runs of spaces": cells(lambda cell: cell.rjust(9), " "),
    "spaces and tabs": CLEAN.replace(",", " \t ", 3).replace(",", "  "),
    "R's row names": "\n".join([HEADER, *(f'"{i}",{line}' for i, line in enumerate(LINES, 1))]),
    "R's row names, spaces": "\n".join(
        [HEADER, *(f"b{i},{x}" for i, x in enumerate(LINES))]
    ).replace(",", " "),
    "pandas' index": "\n".join([f",{HEADER}", *(f"{i},{line}" for i, line in enumerate(LINES))]),
    "exponents": CLEAN.replace("3750", "3.75E+03"),
    **{
        f"missing as {word!r}": CLEAN.replace("NA", word)
        for word in [
            "",
            "n/a",
            "NaN",
            "NULL",
            "#N/A",
            "?",
            ".",
            "None",
            "-",
            "#NULL!",
            "#DIV/0!",
            "#NAME?",
            "#WERT!",
            "Err:502",
            ".a",
            ".Z",
            "._",
            "-nan",
        ]
    },
}


@pytest.mark.parametrize("name", SAME)
def test_forms_that_give_the_clean_result(name, run, save):
    path = save(SAME[name])
    result = json.loads(run("fit", path, "--target", "Sex", "--json")[1])
    assert [term["estimate"] for term in result["terms"]] == close(ESTIMATES)
    assert (result["positive"], result["rows_used"], result["rows_dropped"]) == ("male", 333, 11)
    assert probabilities(run("predict", MODEL, path)[1]) == probabilities(
        run("predict", MODEL, PENGUINS)[1]
    )


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_accents_and_encodings(encoding, run, save, tmp_path):
    text = CLEAN.replace("Adelie", "Adélie").replace("sex", "Größe")
    path, model = save(text.encode(encoding)), tmp_path / "model.json"
    assert run("fit", path, "--target", "GRÖSSE", "--encoding", encoding, "--save", model)[0] == 0
    assert json.loads(model.read_text())["params"] == close(ESTIMATES)
    decomposed = save(unicodedata.normalize("NFD", text), "other.csv")
    expected = probabilities(run("predict", model, path)[1])
    assert probabilities(run("predict", model, decomposed, "--encoding", "utf-8")[1]) == expected
    assert float(expected[0]) == close(0.6518604866330057)
    for command in (["fit", path, "--target", "year"], ["predict", MODEL, path]) * (
        encoding != "utf-8"
    ):
        status, _, error = run(*command)
        assert status == 2 and "row 1 is not utf-8" in error and "--encoding" in error


def test_other_scripts_and_wrapped_headers(run, save):
    path = save(CLEAN.replace("Dream", "Мечта 夢").replace("year", '"year\n\n(AD)"'))
    status, output, _ = run("fit", path, "--target", "sex", "--features", "island,year (AD)")
    assert status == 0 and "island[Мечта 夢]" in output and "year (AD)" in output


@pytest.mark.parametrize("command", [["fit", "-", "--target", "sex"], ["predict", MODEL, "-"]])
def test_standard_input(command, run):
    piped = subprocess.run(
        [sys.executable, "-m", "purelr", *command],
        input=CLEAN.encode(),
        capture_output=True,
        cwd=ROOT,
    )
    assert piped.stdout.decode() == run(*[PENGUINS if word == "-" else word for word in command])[1]


# The file; what the message says; whether predict skips that row (1), stops (2) or has no need to.
REFUSED = {
    "stray word": (
        with_cell(7, "year", "unknown"),
        "row 7, column 'year': 'unknown' is not a plain number.*--missing",
        1,
    ),
    "unit": (
        with_cell(7, "body_mass_g", "3650 g"),
        "row 7, column 'body_mass_g': '3650 g'.*unit",
        1,
    ),
    "infinity": (with_cell(7, "year", "inf"), "row 7, column 'year'", 1),
    "underscore": (with_cell(7, "year", "2_007"), "row 7, column 'year'", 1),
    "thousands": (
        with_cell(7, "body_mass_g", '"3,650"'),
        "row 7, column 'body_mass_g'.*thousands",
        1,
    ),
    "thousands, German": (
        SAME["decimal commas"].replace("3650", "3.650"),
        r"column 'body_mass_g': '3\.650'",
        1,
    ),
    "level case": (
        with_cell(7, "island", "DREAM"),
        "row 7, column 'island'.*only in case.*--ignore-case",
        1,
    ),
    "short row": (
        CLEAN.replace(LINES[5], LINES[5][:-5]),
        "row 7 has 7 cells, but the header in row 1 has 8",
        1,
    ),
    "long row": (with_cell(7, "year", "2007,late"), "row 7 has 9 cells.*--delimiter", 1),
    "header again": (CLEAN + CLEAN, "row 346 repeats the header", 1),
    "repeated name": (
        CLEAN.replace("island", "species"),
        "row 1: columns 1 and 2 are both named",
        2,
    ),
    "open quote": (with_cell(7, "year", '"2007'), "row 7 has a quote", 2),
    "ditto marks": (with_column("note", lambda i: '"' * (i in (5, 60))), "row 7 has a quote", 2),
    "xlsx": (b"PK\x03\x04\x14\x00", "spreadsheet's binary file: save it as CSV", 2),
    "xls": (b"\xd0\xcf\x11\xe0\xa1\xb1", "spreadsheet's binary file", 2),
    "gzip by another name": (gzip.compress(CLEAN.encode()), "compressed.*.gz", 2),
    "LIBSVM": ("+1 1:0.5 3:-1e-3\n-1 2:1\n", "LIBSVM", 2),
    "no header": ("\n".join(LINES), "row 1 looks like data.*--no-header", 2),
    "decimal commas, unquoted": (with_column("x", lambda i: f"{i},5"), "row 2 has 10 cells", 2),
    "empty": ("\n,,\n", "the file is empty", 2),
    "no rows": (HEADER, "a header, but no rows", 0),
    "third class": (
        with_cell(7, "sex", "unsure"),
        "row 7, column 'sex': 'unsure' is a third value.*--missing",
        0,
    ),
    "level over two lines": (with_cell(7, "island", '"Dre\nam"'), "row 7, column 'island'", 1),
    "no complete row": (with_column("blank", lambda i: ""), "no row is complete.*blank 344", 0),
    "text identifier": (
        with_column("ring", lambda i: f"R{i}x"),
        "row 2, column 'ring'.*identifier.*--exclude",
        0,
    ),
    "named identifier": (
        with_column("birdId", lambda i: i * i),
        "row 2, column 'birdId'.*identifier",
        0,
    ),
    "running number": (
        with_column("obs", lambda i: i + 1001),
        "row 2, column 'obs'.*identifier",
        0,
    ),
    **{
        f"dates like {form}": (
            with_column("seen", lambda i, form=form: form.replace("N", str(i % 3 + 1))),
            "row 2, column 'seen'.*a date.*--exclude",
            0,
        )
        for form in [
            "2007-11-0N",
            "N/11/2007",
            "0N.11.07 10:30",
            "2007110N",
            "0Njan2020",
            '"May N, 2020"',
        ]
    },
    **{
        f"numbers like {form}": (
            with_column("dose", lambda i, form=form: form.replace("N", str(i % 3 + 1))),
            "row 2, column 'dose'.*--categorical",
            0,
        )
        for form in ["N kg", "$N.50", "N%", "US$N", "N mg/100ml", '"N,200,000"', "N 200", "<N"]
    },
}


@pytest.mark.parametrize("name", REFUSED)
def test_ambiguous_files_get_one_line(name, run, save):
    content, message, effect = REFUSED[name]
    status, output, error = run("fit", save(content), "--target", "sex")
    assert (status, output, error.count("\n")) == (2, "", 1)
    assert re.search(message, error)
    status, output, error = run("predict", MODEL, save(content))
    assert status == (2 if effect == 2 else 0)
    assert bool(re.search(message, error)) == (effect > 0)


@pytest.mark.parametrize(
    "name, options",
    [
        ("stray word", ["--missing", "Unknown"]),
        ("level case", ["--ignore-case"]),
        ("third class", ["--missing", "unsure"]),
        ("text identifier", ["--exclude", "ring"]),
        ("running number", ["--features", "obs,year"]),
        ("dates like 2007-11-0N", ["--categorical", "seen"]),
    ],
)
def test_the_option_in_the_message_settles_it(name, options, run, save, tmp_path):
    path, model = save(REFUSED[name][0]), tmp_path / "model.json"
    assert run("fit", path, "--target", "sex", "--save", model, *options)[0] == 0
    assert not re.search("plain number|in case", run("predict", model, path)[2])
    assert run("evaluate", model, path)[0] == 0


@pytest.mark.parametrize(
    "levels",
    [
        "1st 2nd Crew",
        "18-24 25-34 65+",
        "None Mild Severe",
        "+ - x",
        "B12 D3 K2",
        "Market_1 Junior_2 Mayo",
    ],
)
def test_levels_that_resemble_other_things(levels, run, save):
    path = save(with_column("kind", lambda i: levels.split()[i % 3].replace("_", " ")))
    result = json.loads(run("fit", path, "--target", "sex", "--features", "kind", "--json")[1])
    assert (len(result["terms"]), result["rows_used"]) == (3, 333)


@pytest.mark.parametrize(
    "delimiter, cell", [(",", '"2,445"'), (";", "2,445"), (";", "2.445"), ("\t", "2.445")]
)
def test_a_mark_that_may_be_either_needs_the_option(delimiter, cell, run, save, tmp_path):
    path = save(f"x|y\n851|0\n{cell}|1\n3|1\n1|0\n".replace("|", delimiter))
    model, mark = tmp_path / "model.json", cell.strip('"')[1]
    assert run("fit", path, "--target", "y", "--decimal", mark, "--save", model)[0] == 0
    assert json.loads(model.read_text())["params"][1] < 0
    plain = tmp_path / "plain.json"
    run("fit", save("x,y\n1,0\n2,1\n3,0\n4,1\n", "whole.csv"), "--target", "y", "--save", plain)
    for command in ["fit", path, "--target", "y"], ["predict", plain, path]:
        assert re.search("row 3, column 'x'.*thousands.*--decimal", run(*command)[2])
    assert run("predict", model, path)[::2] == (0, "")


def test_categories_have_no_say_in_the_decimal_mark(run, save):
    path = save('x,picks,y\n"2,445","1,2",0\n5,3,1\n')
    assert (
        "may have a thousands separator"
        in run("fit", path, "--target", "y", "--categorical", "picks")[2]
    )


def test_missing_marks(run, save, tmp_path):
    path, model = (
        save(CLEAN.replace("3750", "-999.0").replace("Dream", "NA")),
        tmp_path / "model.json",
    )
    options = ["--features", "island,body_mass_g", "--missing=-999", "--not-missing", "NA"]
    path.write_text(
        path.read_text().replace(",NA,NA,NA,NA,NA", ",,,,,").replace(",NA,200", ",,200")
    )
    result = json.loads(run("fit", path, "--target", "sex", "--json", "--save", model, *options)[1])
    assert result["dropped_by_column"] == {"sex": 11, "body_mass_g": 7}
    assert result["terms"][1]["name"] == "island[NA]"
    assert "row 2, column 'body_mass_g': the value is missing" in run("predict", model, path)[2]
    assert json.loads(run("evaluate", model, path, "--json")[1])["rows_used"] == result["rows_used"]


def test_an_unknown_column_gets_a_suggestion(run, save):
    assert "no column 'sx'. Did you mean 'sex'?" in run("fit", PENGUINS, "--target", "sx")[2]
    assert (
        "There are: species, island" in run("fit", PENGUINS, "--target", "sex", "--exclude", "q")[2]
    )
    assert (
        "no column 'year'. Did you mean 'years'?"
        in run("predict", MODEL, save(CLEAN.replace("year", "years")))[2]
    )
    assert "could be ab, AB" in run("fit", save("ab,AB\n1,2"), "--target", "Ab")[2]


def test_a_target_whose_value_is_its_name(run, save):
    path = save("x,churn,\n1,churn,look\n2,stay,\n3,churn,\n4,stay,\n")
    assert json.loads(run("fit", path, "--target", "churn", "--json")[1])["rows_used"] == 4


@pytest.mark.parametrize(
    "limit, value, message",
    [
        ("cli.source.MAX_LINE", 50, "row 1 is longer than the limit"),
        ("tables.expansion.MOST_TERMS", 6, "the table has 7 terms"),
        ("tables.expansion.MOST_TERMS", 8, "with 2 for 'species', the model has 9 terms"),
    ],
)
def test_limits(limit, value, message, run, monkeypatch):
    monkeypatch.setattr(f"purelr.{limit}", value)
    status, _, error = run("fit", PENGUINS, "--target", "sex")
    assert status == 2 and message in error


@pytest.mark.slow
def test_fuzzed_tables_give_results_or_one_line(run, save):
    rng, base = random.Random(0), "\n".join([HEADER, *LINES[::9]]).encode()
    junk = [
        b"",
        b",",
        b";",
        b"\t",
        b'"',
        b"\n",
        b"\r",
        b"\0",
        b"\xff",
        b"1e999",
        b"1e300",
        b"-",
        b"sex",
        b" ",
        "\ufdd0".encode(),
    ]
    statuses = set()
    for _ in range(250):
        content = bytearray(base)
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(content))
            content[start : start + rng.choice([0, 1, 5, 60])] = rng.choice(junk)
        path = save(bytes(content))
        for command in (
            ["fit", path, "--target", "sex", "--l2", 1],
            ["predict", MODEL, path],
            ["evaluate", MODEL, path],
        ):
            status, output, error = run(*command)
            statuses.add(status)
            assert output if status == 0 else error.splitlines()[-1].startswith("purelr: ")
    assert {0, 2} <= statuses <= {0, 1, 2}
