"""The commands and their options."""

import argparse
import csv
from collections.abc import Sequence
from functools import partial

from .. import __version__
from ..runtime.hints import Any

PENGUINS = "examples/penguins.csv --target sex"
FORMATS = ["binary64", "binary32", "binary16", "bfloat16"]
STYLE = partial(argparse.RawDescriptionHelpFormatter, width=78)  # Asking the terminal is slow.


def _names(text: str) -> list[str]:
    """Split at commas. Quote a name that has a comma, as in a CSV file."""
    return [
        name.strip() for row in csv.reader(text.splitlines(), skipinitialspace=True) for name in row
    ]


class Typed(float):
    """A number that remembers how it was typed, for a proof about exactly that."""

    def __init__(self, text: str):
        self.text = text.replace("_", "")


def _number(text: str) -> float:
    try:
        return Typed(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number") from None


def _penalty(text: str) -> "float | str":
    return text if text == "cv" else _number(text)


def _reading(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a table, which may be .gz, or - for standard input"
    )
    add = parser.add_argument_group("reading the file").add_argument
    add("--encoding", help="such as cp1252 or utf-16 (default: utf-8, or as in the fit)")
    add(
        "--delimiter",
        choices=[",", ";", "tab", "|", "space"],
        metavar="MARK",
        help=", ; | tab or space (default: detected)",
    )
    add(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether the first row has names; if not, the columns are V1, V2, ...",
    )
    add("--decimal", choices=[".", ","], metavar="MARK", help=". or , (default: detected)")
    add(
        "--missing",
        type=_names,
        action="extend",
        default=[],
        metavar="A,B",
        help="more marks of a missing value, as in --missing=unknown,-999",
    )
    add(
        "--not-missing",
        type=_names,
        action="extend",
        default=[],
        metavar="A,B",
        help="words, such as NA, that are real levels",
    )
    add("--ignore-case", action="store_true", help="merge levels that differ only in case")


def _outcome(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the outcome").add_argument
    add("--target", metavar="COLUMN", help="the column to predict")
    add("--weights", metavar="COLUMN", help="how many times each row counts")
    add("--trials", metavar="COLUMN", help="the target counts successes out of these")
    add("--offset", metavar="COLUMN", help="added to the log-odds")
    parser.add_argument("--json", action="store_true", help="print JSON")


def _problem(parser: argparse.ArgumentParser, takes_cv: bool = False) -> None:
    _reading(parser)
    _outcome(parser)
    add = parser.add_argument_group("the model").add_argument
    add("--formula", metavar='"Y ~ A*B"', help="R's + - . : *, with C(), log(), sqrt() and I(x^2)")
    for flag, meaning in (
        ("--features", "use only these columns (default: all)"),
        ("--exclude", "leave these columns out"),
        ("--categorical", "treat these columns as categories"),
    ):
        add(flag, type=_names, action="extend", default=[], metavar="A,B", help=meaning)
    add(
        "--baseline",
        action="append",
        default=[],
        metavar="COLUMN=LEVEL",
        help="default: the first in sort order",
    )
    add("--positive", metavar="CLASS", help="the class to model (default: the last in sort order)")
    add("--drop-dependent", action="store_true", help="drop columns that earlier ones determine")
    add("--no-intercept", dest="intercept", action="store_false", help="fit no intercept")
    kind, more = (_penalty, "; or cv, to choose it") if takes_cv else (_number, "")
    add("--l2", type=kind, default="0", help=f"ridge penalty, on the summed loss{more}")
    add("--l1", type=kind, default="0", help=f"lasso penalty, on the summed loss{more}")


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "purelr",
        description="Binary logistic regression that is accurate, or says why not.",
        epilog=f"example: purelr fit {PENGUINS}",
        formatter_class=STYLE,
    )
    parser.add_argument("--version", action="version", version=f"purelr {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    _fit_command(commands)
    if "fit" not in argv[:1]:  # Declaring them takes a twentieth of a small fit's time.
        _other_commands(commands)
    return parser.parse_args(argv)


def _command(commands: Any, name: str, purpose: str, *examples: str) -> argparse.ArgumentParser:
    epilog = "examples:" + "".join(f"\n  purelr {name} {example}" for example in examples)
    sub: argparse.ArgumentParser = commands.add_parser(
        name, help=purpose, description=purpose, epilog=epilog, formatter_class=STYLE
    )
    return sub


def _fit_command(commands: Any) -> None:
    sub = _command(
        commands,
        "fit",
        "fit a model to a table",
        PENGUINS,
        f"{PENGUINS} --exclude year --save model.json --report report.html",
        'examples/penguins.csv --formula "sex ~ species * log(body_mass_g)"',
    )
    _problem(sub, takes_cv=True)
    add = sub.add_argument_group("fitting").add_argument
    add("--firth", action="store_true", help="Firth's penalty, the remedy for separation")
    meaning = "put the penalty on standardised columns (default: only under cv)"
    add("--standardize", action=argparse.BooleanOptionalAction, help=meaning)
    add("--folds", type=int, metavar="K", help="for cv (default: 5)")
    add("--seed", type=int, default=0, help="of the folds (default: 0)")
    add("--solver", choices=["newton", "gd"], default="newton", help="gd is gradient descent")
    add("--max-iter", type=int, metavar="N", help="the most steps to take")
    add("--learning-rate", type=float, metavar="RATE", help="a fixed step for --solver gd")

    add = sub.add_argument_group("inference").add_argument
    meaning = "the method of p and the limits (default: wald, or profile under --firth)"
    add("--intervals", choices=["wald", "profile"], help=meaning)
    add("--level", type=float, default=0.95, help="of the intervals (default: 0.95)")
    add("--robust", action="store_true", default=None, help="HC0 sandwich standard errors")
    add("--weight-kind", choices=["frequency", "sampling"], help="what the weights mean")
    add("--cluster", metavar="COLUMN", help="rows that share a value may be correlated")
    add("--tests", action="store_true", help="a likelihood-ratio test of each feature")
    add("--effects", action="store_true", help="each feature's average effect on the probability")

    add = sub.add_argument_group("output").add_argument
    add("--odds-ratios", action="store_true", help="a table of odds ratios, with baseline rows")
    add("--format", choices=["text", "markdown", "csv"], default="text", help="of the table")
    add("--save", metavar="MODEL", help="write the model as JSON")
    add("--report", metavar="FILE.html", help="write a page of tables and charts")
    add("--influence", metavar="FILE", help="write each row's leverage and Cook's distance")


def _other_commands(commands: Any) -> None:
    predict = _command(
        commands,
        "predict",
        "add probability and prediction to each row",
        "model.json new.csv --output scored.csv",
    )
    evaluate = _command(
        commands, "evaluate", "measure a model on labelled rows", "model.json test.csv"
    )
    for sub in (predict, evaluate):
        sub.add_argument("model", metavar="MODEL", help="from fit --save")
        sub.add_argument(
            "--threshold",
            type=float,
            default=0.5,
            help="predict the positive class above this (default: 0.5)",
        )
        _reading(sub)
    predict.add_argument("--offset", metavar="COLUMN", help="default: as in the fit")
    predict.add_argument("--output", metavar="FILE", help="default: standard output")
    _outcome(evaluate)
    add = evaluate.add_argument
    add("--bins", type=int, default=10, help="for calibration (default: 10)")
    add("--by", choices=["width", "quantile"], default="width", help="how bins are cut")
    add("--held-out", action="store_true", help="the fit saw none of these rows, so spent no df")

    example = "model.json species=Gentoo,body_mass_g=5000 body_mass_g=4500"
    add = _command(commands, "contrast", "compare the odds of two records", example).add_argument
    add("model", metavar="MODEL", help="from fit --save")
    add("record", type=_names, metavar="A=1,B=x", help="a value for every feature")
    add("other", type=_names, metavar="A=2", help="the values that differ in the other record")
    add("--json", action="store_true", help="print JSON")

    _proof_commands(commands)
    _conform_commands(commands)
    _shipping_commands(commands)


def _shipping_commands(commands: Any) -> None:
    purpose = "write a small scorer that needs no purelr"
    examples = "model.json --to sql", "model.json --to c --float32 --output model.h"
    add = _command(commands, "export", purpose, *examples).add_argument
    add("model", metavar="MODEL", help="from fit --save")
    add("--to", required=True, choices=["python", "c", "sql", "js", "spreadsheet"])
    add("--output", metavar="FILE", help="default: standard output")
    add("--float32", action="store_true", help="for 32-bit floats; refuse if those would not do")
    add("--prefix", default="model", help="of the names in C (default: model)")

    add = _command(
        commands, "vendor", "write the core as one file", "lr.py --only fit"
    ).add_argument
    add("output", metavar="FILE.py")
    add("--only", choices=["fit"], help="just what a board needs to fit and predict")
    _command(commands, "selftest", "check that this copy computes correctly", "")


def _proof_commands(commands: Any) -> None:
    example = f"{PENGUINS} --digits 50 --save proof.json"
    certify = _command(commands, "certify", "prove the optimum's digits", example)
    purpose, example = "check a certificate against a table", f"proof.json {PENGUINS}"
    verify = _command(commands, "verify", purpose, example)
    verify.add_argument("certificate", metavar="CERTIFICATE", help="from certify --save")
    for sub in (certify, verify):
        _problem(sub)
        meaning = "take each number as its nearest double, and not as it is written"
        sub.add_argument("--as-floats", action="store_true", help=meaning)
    certify.add_argument("--digits", type=int, default=20, help="up to 1000 (default: 20)")
    certify.add_argument("--save", metavar="CERTIFICATE", help="write the certificate as JSON")

    sub = _command(
        commands,
        "check",
        "judge another program's coefficients",
        "data.csv --target y --params=-1.5,0.25",
        "data.csv --target y --params answer.json --precision binary32",
    )
    _problem(sub)
    sub.add_argument("--params", required=True, help="numbers in fit's order, or a JSON file")
    _standard(sub.add_argument, 9)


def _standard(add: Any, digits: int) -> None:
    add("--digits", type=float, help=f"needed (default: {digits}, or what the precision allows)")
    add("--precision", choices=FORMATS, default=FORMATS[0], help="in which the program computes")


def _conform_commands(commands: Any) -> None:
    sub = _command(
        commands,
        "conform",
        "score a program on the conformance suite",
        "--batch -- node examples/adapters/newton.js",
        "--batch --expected known.json --junit results.xml -- ./solver",
        "--batch --random 200 -- ./solver",
        "--export suite.json",
    )
    add = sub.add_argument
    add("program", nargs="*", metavar="COMMAND", help="reads a problem and prints an answer")
    add("--batch", action="store_true", help="start it once, and send a problem on each line")
    add("--timeout", type=float, default=30, help="seconds for each case (default: 30)")

    add = sub.add_argument_group("choosing cases").add_argument
    for flag in ("--case", "--group"):
        add(flag, type=_names, action="extend", default=[], metavar="A,B", help="only these")
    add("--grade", type=int, choices=[1, 2, 3], default=3, help="the hardest to run (default: 3)")
    add("--derivatives", action="store_true", help="also ask for losses, gradients and Hessians")
    add("--random", type=int, default=0, metavar="N", help="fresh problems, in place of the suite")
    add("--seed", type=int, help="of the first random problem (default: a new one)")

    add = sub.add_argument_group("judging").add_argument
    _standard(add, 6)
    add("--threshold", type=float, default=1.0, help="the share that must pass (default: 1)")
    add("--expected", metavar="FILE", help="the known outcomes; exit 1 if any differs")

    add = sub.add_argument_group("output").add_argument
    add("--save-expected", metavar="FILE", help="write this run's outcomes, for --expected")
    add("--junit", metavar="FILE.xml", help="write the results as JUnit XML")
    add("--export", metavar="FILE", help="write the suite as JSON")
    add("--json", action="store_true", help="print JSON")

    purpose = "print a kernel's hard inputs and correctly rounded results"
    sub = _command(commands, "vectors", purpose, "sigmoid --format binary32")
    sub.add_argument("kernel", choices=["sigmoid", "logloss"])
    sub.add_argument("--format", choices=FORMATS, default=FORMATS[0], help="default: binary64")
