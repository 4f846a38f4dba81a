"""The commands and their options."""

import csv
import io
import json
import math
import os
import re
import signal
import subprocess
import sys
import time
from html.parser import HTMLParser

import pytest
from problems import PENGUINS, ROOT, close, ordinary, stored

from purelr import fit
from purelr.cli import main, output
from purelr.display import plot

FIT = ("fit", PENGUINS, "--target", "sex")
MODEL = ROOT / "tests" / "data" / "model-v1.json"
R = stored("penguins_r.json")
GROUPS = """dose,site,dead,n,share,base
1,1,1,8,0.125,0.5
2,02,3,8,0.375,0
3,10,4,8,0.5,0
4,1.0,7,8,0.875,1
5,2,0,0,0,0
"""


def table(X, y, names=None):
    names = names or [f"x{j}" for j in range(len(X[0]))]
    text = io.StringIO()
    csv.writer(text).writerows([[*names, "y"], *([*x, t] for x, t in zip(X, y))])
    return text.getvalue()


def test_fit_matches_r(run):
    plain = json.loads(run(*FIT, "--json")[1])
    other = json.loads(run(*FIT, "--json", "--intervals", "profile", "--robust", "--tests")[1])
    for name in ("loglik", "deviance", "null_deviance", "aic", "bic"):
        assert plain[name] == close(R[name], 1e-9)
    assert plain["guaranteed_digits"] >= 9 and len(plain["error_bound"]) == len(plain["terms"])
    for a, b, r in zip(plain["terms"], other["terms"], R["coefficients"]):
        assert re.sub(r"[][]", "", a["name"]) == r["term"]
        assert [a[k] for k in ("estimate", "stderr", "z", "p")] == close(
            [r[k] for k in ("estimate", "se", "z", "p")], 1e-9
        )
        assert [b["stderr"], b["lower"], b["upper"]] == close(
            [r["se_hc0"], r["profile_lower"], r["profile_upper"]], 1e-7
        )
    assert other["tests"] == [
        {
            "term": r["term"],
            "df": r["df"],
            "statistic": close(r["lrt"], 1e-7),
            "p": close(r["p"], 1e-7),
        }
        for r in R["drop1"]
    ]


def test_the_text_summary(run):
    status, text, error = run(*FIT, "--tests")
    assert (status, error) == (0, "")
    assert "P('male'), against 'female'" in text and "Likelihood-ratio tests" in text
    assert "333 used, 11 dropped" in text and "sex 11, bill_length_mm 2" in text


@pytest.mark.parametrize(
    "flags, options",
    [
        (["--l1", 2, "--l2", 1], {"l1": 2, "l2": 1}),
        (["--firth"], {"firth": True}),
        (["--no-intercept"], {"intercept": False}),
        (["--positive", "0"], {"positive": 0}),
        (
            ["--solver", "gd", "--learning-rate", 0.05, "--max-iter", 900],
            {"solver": "gd", "learning_rate": 0.05},
        ),
    ],
)
def test_options_reach_fit(flags, options, run, save):
    result = json.loads(run("fit", save(table(*ordinary())), "--target", "y", "--json", *flags)[1])
    assert [term["estimate"] for term in result["terms"]] == fit(*ordinary(), **options).params
    assert (
        ("withheld" in result) == (result["aic"] is None) == ("l1" in options or "firth" in options)
    )


def test_counts_proportions_and_offsets(run, save, tmp_path):
    path, model = save(GROUPS), tmp_path / "model.json"
    X, y, offset = [[1], [2], [3], [4]], [1 / 8, 3 / 8, 4 / 8, 7 / 8], [0.5, 0, 0, 1]
    expected = fit(X, y, weights=8, offset=offset)
    for outcome in ["dead", "--trials", "n"], ["share", "--weights", "n"]:
        result = json.loads(
            run(
                "fit",
                path,
                "--features",
                "dose",
                "--offset",
                "base",
                "--save",
                model,
                "--json",
                "--target",
                *outcome,
            )[1]
        )
        assert (result["loglik"], result["dropped_by_column"]) == (close(expected.loglik), {"n": 1})
        assert json.loads(run("evaluate", model, path, "--json")[1])["logloss"] == close(
            -expected.loglik / 32
        )
        scored = list(csv.DictReader(io.StringIO(run("predict", model, path)[1])))
        assert [float(row["probability"]) for row in scored[:4]] == close(
            expected.predict_proba(X, offset)
        )
    both = run(
        "fit",
        path,
        "--features",
        "base",
        "--target",
        "dead",
        "--trials",
        "n",
        "--weights",
        "dose",
        "--json",
    )
    assert json.loads(both[1])["loglik"] == close(
        fit([[o] for o in offset], y, weights=[8, 16, 24, 32]).loglik
    )
    assert run("evaluate", model, save("dose,base,share\n1,0,1\n"), "--weights", "")[0] == 0


def test_codes_baselines_and_the_positive_class(run, save, tmp_path):
    def names(*argv):
        return [term["name"] for term in json.loads(run(*argv, "--json")[1])["terms"]][1:]

    sites = ["fit", save(GROUPS), "--target", "dead", "--trials", "n", "--features", "site"]
    assert names(*sites, "--categorical", "site") == ["site[2]", "site[10]"]
    assert names(*sites, "--baseline", "site=10.0", "--save", tmp_path / "m") == [
        "site[1]",
        "site[2]",
    ]
    assert run("predict", tmp_path / "m", sites[1])[2] == ""
    assert names(*FIT, "--features", "island", "--baseline", "Island = dream") == [
        "island[Biscoe]",
        "island[Torgersen]",
    ]
    assert "P('female')" in run(*FIT, "--positive", "FEMALE")[1]
    for labels, positive in ("no,Yes", "Yes"), ("9,10", "10"), ("-1,1", "1"), ("0.25,0.75", "0.75"):
        path = save(table([[1], [2], [3], [4]], labels.split(",") * 2))
        assert (
            json.loads(run("fit", path, "--target", "y", "--json", "--save", tmp_path / "m")[1])[
                "positive"
            ]
            == positive
        )
        assert json.loads(run("evaluate", tmp_path / "m", path, "--json")[1])["auc"] == 0.75


@pytest.mark.parametrize(
    "argv, message",
    [
        (["--l2", 1, "--robust"], "do not combine with a penalty"),
        (["--firth", "--robust"], "does not combine with --firth"),
        (["--firth", "--l1", 1], "firth does not combine"),
        (["--learning-rate", 1], "--learning-rate needs --solver gd"),
        (["--formula", "year ~ island"], "the formula's is 'year'"),
        (["--formula", "sex ~ island", "--features", "year"], "does not combine with a formula"),
        (["--features", "sex"], "is the --target column"),
        (["--weights", "sex"], "need a column each"),
        (["--weights", "island"], "row 2, column 'island'"),
        (["--baseline", "island"], "COLUMN=LEVEL"),
        (["--baseline", "island=Draem"], "Did you mean 'Dream'?"),
        (["--positive", "boy"], "'boy', which is not one"),
        (["--encoding", "klingon"], "not a known text encoding"),
        (["--delimiter", ";"], "no column 'sex'"),
        (["--level", 95], "level must be"),
        (["--save", PENGUINS], "is an input"),
        (["--save", ROOT], "not an ordinary file"),
        (["--report", ROOT / "nowhere" / "r.html"], "folder does not exist"),
        (["--save", "same", "--report", "same"], "two outputs"),
    ],
)
def test_bad_usage(argv, message, run):
    status, _, error = run(*FIT, *argv)
    assert status == 2 and message in error


@pytest.mark.parametrize(
    "content, argv, message",
    [
        (GROUPS, ["share", "--trials", "n"], "row 2, column 'share': 0.125 is not a count"),
        (GROUPS, ["share"], "third value.*proportions --weights"),
        (GROUPS.replace(",8,", ",-8,"), ["dead", "--trials", "n"], "row 2, column 'n'.*negative"),
        (GROUPS + "15,Total,15,32,0,0\n", ["dead", "--trials", "n"], "row 7 is the total"),
    ],
)
def test_bad_counts(content, argv, message, run, save):
    status, _, error = run("fit", save(content), "--features", "dose", "--target", *argv)
    assert status == 2 and re.search(message, error)


def test_verdicts_speak_in_the_files_names(run, save):
    path = save("ward,age,months,hall,y\nA,1,12,x,0\nA,2,24,x,1\nA,3,36,x,0\nB,2,24,x,1\nB,,,x,1\n")
    for features, message in [
        ("ward,age", r"ward\[B\] predicts 1 of 4 rows.*--firth or --l2"),
        ("age,months", "age, months are linearly dependent"),
        ("hall", "hall is 'x' in every row"),
    ]:
        status, _, error = run("fit", path, "--target", "y", "--features", features)
        assert status == 1 and re.search(message, error)
        assert ("4 used, 1 dropped" in error) == ("age" in features)
    status, _, error = run(*FIT, "--max-iter", 0)
    assert status == 1 and "Raise --max-iter" in error


def test_a_column_named_like_an_option_keeps_its_name(run, save):
    error = run("fit", save("learning_rate,y\n1,0\n1,1\n"), "--target", "y")[2]
    assert "purelr: learning_rate is constant" in error and "--l2" in error


def test_predict_keeps_every_row_and_matches_by_name(run, save):
    lines = PENGUINS.read_text().replace("Torgersen", "Atlantis", 1).splitlines()
    status, text, error = run(
        "predict", MODEL, save("\n".join(",".join(line.split(",")[::-1]) for line in lines))
    )
    rows = list(csv.reader(io.StringIO(text)))
    assert status == 0 and [",".join(row[-3::-1]) for row in rows] == lines
    assert [row[-2:] for row in rows[:2]] == [["probability", "prediction"], ["", ""]]
    assert (float(rows[2][-2]), rows[2][-1]) == (close(0.321964881556988), "female")
    assert "row 2, column 'island': 'Atlantis' is not one of the model's levels" in error
    assert "341 scored, 3 not scored" in error
    assert run("predict", MODEL, PENGUINS, "--threshold", 0.3)[1].splitlines()[2].endswith(",male")


def test_predict_writes_text_as_text(run, save, tmp_path):
    model, out = tmp_path / "model.json", tmp_path / "out.csv"
    run(
        "fit",
        save(table([[1e-9], [2e-9], [3e-9], [4e-9]], ["=a", "@b"] * 2)),
        "--target",
        "y",
        "--save",
        model,
    )
    path = save("x0;=sum;probability\n-1,5;=1+1;+cmd\n\n0;-2+3;-1.234,50\n1e300;-5%;\n")
    status, _, error = run("predict", model, path, "--output", out)
    assert out.read_text().splitlines()[:2] == [
        "x0;'=sum;probability;new_probability;new_prediction",
        "-1,5;'=1+1;'+cmd;0,0;'=a",
    ]
    assert out.read_text().splitlines()[2].startswith("0;'-2+3;-1.234,50;0,09")
    assert out.read_text().splitlines()[3] == "1e300;-5%;;;"
    assert status == 0 and "row 5 is so large" in error and "1 empty" in error
    assert run("predict", model, save("x0\nNA\n"), "--output", out)[0] == 2
    assert len(out.read_text().splitlines()) == 4 and not list(tmp_path.glob("*.tmp"))


def test_evaluate(run, save):
    result = json.loads(run("evaluate", MODEL, PENGUINS, "--json")[1])
    assert result["logloss"] == close(-R["loglik"] / 333)
    assert result["mcfadden"] == close(1 - R["deviance"] / R["null_deviance"])
    assert [result[key] for key in ("tp", "fp", "fn", "tn", "rows_dropped")] == [
        154,
        12,
        14,
        153,
        11,
    ]
    first = "\n".join(PENGUINS.read_text().splitlines()[:2])
    assert re.search("auc +undefined", run("evaluate", MODEL, save(first))[1])
    assert (
        "row 2, column 'sex': 'boy' is neither"
        in run("evaluate", MODEL, save(first.replace("male", "boy")))[2]
    )


def test_a_model_from_the_library_needs_its_columns_named(run, save):
    X, y = ordinary()
    model, path = save(json.dumps(fit(X, y, offset=1).to_dict()), "model.json"), save(table(X, y))
    assert "--offset" in run("predict", model, path)[2]
    assert "use --target" in run("evaluate", model, path, "--offset", "x0")[2]
    assert run("evaluate", model, path, "--offset", "x0", "--target", "y")[0] == 0


@pytest.mark.parametrize(
    "content, message",
    [
        ("{", "not JSON"),
        ("[" * 10**5, "not JSON"),
        ("[1]", "not a"),
        (" " * 10**6, "larger than the limit"),
    ],
    ids=["cut", "deep", "foreign", "large"],
)
def test_bad_json_files(content, message, run, save, monkeypatch):
    monkeypatch.setattr(output, "MAX_JSON_BYTES", 10**5)
    for command in ["predict", save(content), PENGUINS], ["verify", save(content), *FIT[1:]]:
        status, _, error = run(*command)
        assert status == 2 and message in error and "table.csv" in error
    assert "absent.json: No such file" in run("predict", "absent.json", PENGUINS)[2]


def test_saving_is_atomic_and_keeps_the_mode(run, save, monkeypatch):
    path = save("old", "model.json")
    path.chmod(0o600)
    with monkeypatch.context() as patch:
        # Not the signal itself, which a shell's background job ignores.
        patch.setattr(os, "fsync", lambda _: signal.default_int_handler(signal.SIGINT, None))
        assert run(*FIT, "--save", path)[::2] == (130, "purelr: interrupted\n")
    assert [(p.name, p.read_text()) for p in path.parent.iterdir()] == [("model.json", "old")]
    run(*FIT, "--save", path)
    assert json.loads(path.read_text())["version"] == 2 and path.stat().st_mode & 0o777 == 0o600


def test_a_closed_pipe_is_quiet(save):
    header, _, rows = PENGUINS.read_text().partition("\n")
    path = save(header + "\n" + (rows.split("\n")[0] + "\n") * 9000)
    command = [sys.executable, "-m", "purelr", "predict", MODEL, path]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, cwd=ROOT
    ) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_progress_shows_on_a_terminal_only(capsys, monkeypatch):
    with output.progress("working"):
        time.sleep(0.3)
    assert capsys.readouterr().err == ""
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    with output.progress("working") as status:
        status[0] = "step 3"
        while "step 3 (" not in terminal.getvalue():
            time.sleep(0.01)
    assert terminal.getvalue().endswith(" " * 12 + "\r")


def test_output_is_strict_json_and_safe_text():
    assert json.loads(output.as_json({"a": [(-math.inf, 1.5)]})) == {"a": [["-Infinity", 1.5]]}
    assert output.printable("é\x1b[2J\n") == r"é\x1b[2J\n"


@pytest.mark.parametrize(
    "command",
    [
        "fit",
        "predict",
        "evaluate",
        "certify",
        "verify",
        "check",
        "conform",
        "vectors",
        "export",
        "contrast",
        "vendor",
        "selftest",
    ],
)
def test_help_has_examples(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert f"examples:\n  purelr {command}" in capsys.readouterr().out


def page(run, save, X, y, names=None, *options):
    path, tags = save("", "report.html"), []
    assert run("fit", save(table(X, y, names)), "--target", "y", "--report", path, *options)[0] == 0
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append(tag)
    parser.feed(path.read_text(encoding="utf-8"))
    return path.read_text(encoding="utf-8"), tags


@pytest.mark.parametrize(
    "columns, words", [(1, "fitted probability"), (2, "boundary"), (3, "odds ratio")]
)
@pytest.mark.parametrize("options", [["--tests"], ["--l1", 99]])
def test_the_report(columns, words, options, run, save):
    X, y = ordinary(1, 80, columns)
    names = ["<script>a</script>", '"><img src=x>', "b & c"][:columns]
    text, tags = page(run, save, X, [f"<i>{t}" for t in y], names, *options)
    assert not {"script", "img", "i", "link"} & set(tags)
    assert "&lt;script&gt;a" in text and not re.search(r"\bnan\b|url\(", text)
    assert all(part in text for part in (words, "ROC", "Calibration", "loss by iteration"))
    assert tags.count("figure") == 4 + (columns < 3)


def test_the_report_draws_both_classes_of_a_long_table(run, save):
    text, _ = page(run, save, [[i % 97] for i in range(1500)], [0, 1] * 750)
    assert len(set(re.findall(r'cy="([\d.]+)"', text.split("<figure>")[2]))) == 2


def test_the_report_of_unusual_models(run, save):
    assert "Baselines: x0 = a" in page(run, save, [["a"], ["b"]] * 2, [0, 0, 1, 1])[0]
    assert "ROC" not in page(run, save, [[]] * 2, [1, 1], None, "--firth")[0]
    assert "Odds ratios" not in page(run, save, [[]] * 2, [0, 1], None, "--no-intercept")[0]


def test_plot_geometry():
    assert plot.ticks(-0.04, 1.04) == [
        (k * 0.2, label) for k, label in enumerate(["0", "0.2", "0.4", "0.6", "0.8", "1"])
    ]
    assert [label for _, label in plot.ticks(1.7e9, 1.7e9 + 50)] == [
        "1700000000",
        "1700000020",
        "1700000040",
    ]
    chart = plot.Plot("x", "y", (0, 1), (0, 1))
    chart.level_line(-1, 2, 0)
    chart.level_line(-1, 0, 2)
    assert (
        'points="246.0,284.0 246.0,28.0"' in chart.marks[-2]
        and 'points="72.0,156.0 420.0,156.0"' in chart.marks[-1]
    )


def test_certify_and_verify(run, save, tmp_path):
    proof = tmp_path / "proof.json"
    result = json.loads(run("certify", *FIT[1:], "--digits", 30, "--save", proof, "--json")[1])
    assert result["params"] == close([term["estimate"] for term in R["coefficients"]], 1e-9)
    assert len(result["decimals"]["terms"][0]["estimate"]) == 31
    assert "Verified: one optimum" in run("verify", proof, *FIT[1:])[1]
    assert json.loads(run("verify", proof, *FIT[1:], "--json")[1])["digits"] == 30
    assert run("verify", proof, *FIT[1:], "--l2", 1)[0] == 1
    assert "stderr" not in run("certify", *FIT[1:], "--l2", 1)[1]
    apart = [save("x,y\n1,0\n2,1\n"), "--target", "y"]
    assert run("certify", *apart)[0] == run("certify", *apart, "--save", proof)[0] == 1
    assert "classes are separated" in run("verify", proof, *apart)[1]
    proof.write_text(proof.read_text().replace('"version": 2', '"version": 3'))
    assert "newer purelr" in run("verify", proof, *apart)[2]


def test_check(run):
    status, text, _ = run("check", *FIT[1:], "--params", MODEL)
    assert status == 0 and "nothing is wrong" in text
    flipped = ",".join(str(-b) for b in stored("model-v1.json")["params"])
    status, text, _ = run("check", *FIT[1:], f"--params={flipped}", "--json")
    assert status == 1 and json.loads(text)["diagnosis"].startswith("the labels are flipped")
    assert (
        "neither a list of numbers nor a file"
        in run("check", *FIT[1:], "--params", "absent.json")[2]
    )
