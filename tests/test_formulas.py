"""Formulas mean what they mean in R, and anything else is an error that points at its place."""

import json
import random

import pytest
from problems import close, formula_table, stored

from purelr import InputError, Model, PurelrError, fit_table

TABLE = formula_table()
FROM_R = stored("formulas_r.json")  # R 4.2.2's glm and drop1. tests/formulas.R writes it.


def as_r_names(name):
    return name.replace("[", "").replace("]", "")


@pytest.mark.parametrize("case", FROM_R, ids=lambda case: case["formula"])
def test_formulas_match_r(case):
    model = fit_table(TABLE, case["formula"], drop_dependent=True)
    assert list(map(as_r_names, model.names)) == case["names"]
    assert list(map(as_r_names, model.dropped_dependent)) == case["dropped"]
    assert model.params == close(case["params"], 1e-8, 1e-10)
    loaded = Model.from_dict(json.loads(json.dumps(model.to_dict())))
    assert loaded.predict_proba(TABLE)[:3] == close(case["fitted"], 1e-9)
    if "tests" in case:
        assert [(t.term, t.df, t.statistic) for t in model.tests()] == [
            (term, df, close(statistic, 1e-7)) for term, df, statistic in case["tests"]
        ]


@pytest.mark.parametrize(
    "formula, place, cause",
    [
        ("y ~ a +", 8, "name should come"),
        ("y ~ a b", 7, "backticks"),
        ("y ~ exp(a)", 5, "no function exp"),
        ("y ~ __import__('os')", 16, "no meaning"),
        ("y ~ (a + b)^2", 12, "operator"),
        ("y ~ a / b", 7, "no meaning"),
        ("y ~ log(a + 1)", 11, r"\) should come"),
        ("y ~ I(a^0.5)", 9, "whole number"),
        ("y ~ I(a*b)", 8, r"\^ should come"),
        ("y ~ `a", 5, "backtick"),
        ("y ~ a + 2", 9, "name should come"),
        ("y ~ a + bb", 9, "no column 'bb'.*Did you mean 'b'"),
        ("log(y) ~ a", 4, "~ should come"),
        ("~ a", 1, "target"),
        ("y ~ C(k) + log(k)", 16, "inside C"),
        ("y ~ " + "(" * 999, 25, "deep"),
    ],
)
def test_anything_else_is_an_error_at_its_place(formula, place, cause):
    with pytest.raises(InputError, match=f"character {place} of the formula.*{cause}"):
        fit_table(TABLE, formula)


@pytest.mark.parametrize(
    "formula, options, cause",
    [
        ("y ~ log(b)", {}, r"row \d+: log\(b\) has no finite value where b is -"),
        ("y ~ sqrt(b):f", {}, "has no finite value"),
        ("y ~ log(f)", {}, "column 'f'.*not a plain number"),
        ("y ~ log(k)", {"categorical": ["k"]}, "as a category elsewhere"),
        ("y ~ y + a", {}, "is no feature"),
        ("y ~ a + 1", {"intercept": False}, "asks for an intercept"),
        ("y ~ " + "*".join(f"I(a^{k})" for k in range(1, 21)), {}, "past the limit"),
    ],
)
def test_formulas_that_do_not_suit_the_table(formula, options, cause):
    with pytest.raises(InputError, match=cause):
        fit_table(TABLE, formula, **options)


def test_a_transform_is_checked_in_prediction_too():
    with pytest.raises(InputError, match="row 1.*log"):
        fit_table(TABLE, "y ~ log(a)").predict({"a": [1, 0]})


def test_fuzzed_formulas_give_results_or_clear_errors():
    rng, table, fitted = random.Random(0), {name: cells[:60] for name, cells in TABLE.items()}, 0
    parts = [
        *"abfgk" * 4,
        *"+*:" * 6,
        *"-.()^~01` 'é\n\0",
        "C(k)",
        "log(",
        "sqrt(a)",
        "I(b^2)",
        "y",
    ]
    for _ in range(1500):
        formula = rng.choice(["y ~ "] * 9 + [""]) + " ".join(
            rng.choices(parts, k=rng.randint(1, 5))
        )
        try:
            fitted += len(fit_table(table, formula, l2=1).predict(table)) == 60
        except PurelrError as error:
            assert error.cause
    assert fitted > 100
