"""The check: its bounds hold, and it accepts nothing else."""

import json
import math
import random
import shutil
import subprocess
import sys
from fractions import Fraction

import pytest
from problems import ROOT, arguments, close, nastier, nasty, ordinary, stored

from purelr import ConvergenceError, Model, PurelrError, fit, l1_max, optimum, oracle
from purelr.check.answer import check
from purelr.check.bound import enclose, parameter_errors
from purelr.check.box import enclose_in_box
from purelr.check.zeros import check_with_zeros
from purelr.coordinates.standard import Standardised
from purelr.coordinates.whitening import whitened
from purelr.data.training import read_training
from purelr.solvers.lasso import lasso_start

OPTIMA = [case for case in stored("cases.json") if case["expect"]["kind"] == "optimum"]


def require_within(params, bounds, intervals):
    assert len(params) == len(bounds) == len(intervals)
    for value, bound, (low, high) in zip(params, bounds, intervals):
        assert Fraction(value) - Fraction(bound) <= high and low <= Fraction(value) + Fraction(
            bound
        )


def require_bound_holds(**problem):
    model = fit(**problem)
    require_within(model.params, model.error_bound, oracle.certify(**problem).bounds)
    return model


def standardised(X, y, **options):
    return Standardised(read_training(X, y, **options).problem)


@pytest.mark.parametrize("case", [c for c in OPTIMA if "firth" not in c], ids=lambda c: c["name"])
def test_hard_cases_are_within_their_bounds(case):
    assert require_bound_holds(**arguments(case)).guaranteed_digits >= 7


@pytest.mark.parametrize("share", [1.01, 0.99, 0.3])
def test_a_tall_lasso_is_within_its_bound_however_few_slopes_enter(share):
    X, y = ordinary(rows=150, columns=6)
    model = require_bound_holds(X=X, y=y, l1=share * l1_max(X, y))
    assert any(model.coef) == (share < 1)


@pytest.mark.parametrize("make", [nasty, nastier])
def test_the_oracle_never_contradicts_a_bound(make):
    answered = 0
    for seed in range(3000, 3150):
        try:
            answered += require_bound_holds(**make(seed)).guaranteed_digits >= 6
        except PurelrError:
            continue
    assert answered > 90


@pytest.mark.parametrize("options", [{}, {"l2": 3}, {"weights": 1e9}, {"offset": [40, -2] * 40}])
@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("boxed", [False, True])
def test_the_bound_holds_from_points_far_from_the_optimum(boxed, seed, options):
    """A converged point tests only rounding. These test the geometry, and a stale Hessian."""
    X, y = ordinary(seed, 80, 1 + seed % 3)
    proof, standard, rng = (
        oracle.certify(X, y, **options),
        standardised(X, y, **options),
        random.Random(seed),
    )
    shares = []
    for size in [10 ** (-k / 4) for k in range(40)]:
        point = standard.point([b + rng.gauss(0, size) for b in proof.params])
        point = whitened(point, limit=0) if boxed else point
        anchor = point.moved([rng.gauss(0, rng.choice([0, 0.3])) for _ in point.theta])
        errors = enclose_in_box(point) if boxed else enclose(point, anchor, anchor.hessian())
        if errors is not None:
            bounds = parameter_errors(point, errors)
            require_within(point.params(), bounds, proof.bounds)
            shares += [abs(a - b) / e for a, b, e in zip(point.params(), proof.params, bounds)]
    assert max(shares) > 0.3  # So a bound that was three times too small would have failed.


@pytest.mark.parametrize("j", range(4))
def test_a_planted_wrong_answer_is_rejected(j):
    X, y = ordinary()
    standard, right = standardised(X, y), fit(X, y).params
    point = standard.point(right)
    assert check(point, point).params == close(right)
    wrong = standard.point([b * (1 + 2e-6) if k == j else b for k, b in enumerate(right)])
    assert check(wrong, wrong) is check(wrong, point) is None


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"l2": 1},
        {"l1": 1},
        {"firth": True},
        {"solver": "gd"},
        {"solver": "gd", "learning_rate": 0.02},
    ],
)
def test_fit_refuses_what_a_faulty_solver_gives(options, monkeypatch):
    def faulty(solver):
        def run(*args):
            *iterates, last = solver(*args)
            return iter([*iterates, last.moved([1e-4] * len(last.theta))])

        return run

    assert fit(*ordinary(), **options).guaranteed_digits >= 6
    for name in ("damped_newton", "lasso", "firth_descent", "adaptive_descent", "until_still"):
        monkeypatch.setattr(optimum, name, faulty(getattr(optimum, name)))
    with pytest.raises(ConvergenceError):
        fit(*ordinary(), **options)


def test_the_hessian_follows_a_change_of_ridge_in_the_same_coordinates():
    """Cross-validation changes l2 in place, and the check must not see the old curvature."""
    X, y = [[1, 5], [2, 3], [3, 8], [4, 1], [5, 9], [6, 2]], [0, 0, 1, 0, 1, 1]
    problem = read_training(X, y, l2=1.0).problem
    point = Standardised(problem).point([0.0, 0.0, 0.0])
    axes, before = point.coordinates.axes, point.hessian()
    problem.l2 = 9.0
    after = point.moved([0.0, 0.0, 0.0]).hessian()
    added = [after[j][j] - before[j][j] for j in range(3)]
    assert added == pytest.approx([0, 8 * axes[1][1] ** 2, 8 * axes[2][2] ** 2], rel=1e-13)


def test_no_point_of_separated_data_passes():
    standard = standardised([[-2], [-1], [0], [0], [1], [2]], [0, 0, 0, 1, 1, 1])
    for slope in (1, 10, 36, 100, 700, 1e4):
        point = standard.point([0, slope])
        assert enclose(point, point, point.hessian()) is enclose_in_box(point) is None


def test_a_planted_zero_or_sign_is_rejected_under_l1():
    X, y = ordinary(1)
    standard, right = standardised(X, y, l1=0.5), fit(X, y, l1=0.5).params
    point = lasso_start(standard, right)
    assert all(right) and check_with_zeros(standard, point, point) is not None
    without_last = fit([x[:2] for x in X], y, l1=0.5).params + [0]
    point = lasso_start(standard, without_last)
    assert check_with_zeros(standard, point, point) is None
    crossed = lasso_start(standard, right).moved([0, 0, 0, -2 * right[3] / standard.scales[3]])
    assert check_with_zeros(standard, crossed, crossed) is None


def test_l1_zeros_are_exact_unless_they_tie():
    X, y = ordinary(2, 80, 6)
    top = l1_max(X, y)
    model = require_bound_holds(X=X, y=y, l1=top / 2)
    assert [bound == 0 for bound in model.error_bound] == [b == 0 for b in model.params]
    assert 0 in model.params
    for l1 in (top, math.nextafter(top, 0), top * (1 - 1e-15), top * (1 - 1e-14)):
        assert require_bound_holds(X=X, y=y, l1=l1).error_bound.count(0) == 5


def test_tied_copies_of_a_column_are_each_bounded():
    X, y = [[x, x, -x] for x in (-3, -2, -1, 0.5, 2, 4)], [0, 1, 0, 1, 0, 1]
    model = fit(X, y, l1=2.25)
    assert model.coef == [0, 0, 0] and 0 < min(model.error_bound) < max(model.error_bound) < 1e-13


@pytest.mark.parametrize("l1", [0, 1e-3])
def test_a_flat_direction_is_charged_only_for_its_own_rounding(l1):
    X, y = ordinary(3, 30)
    X = [[round(1e9 * a), round(1e9 * b)] for a, b, _ in X]
    require_bound_holds(X=[[a, b, a + b, 2 * a] for a, b in X], y=y, l2=0.1, l1=l1)


def test_firths_bound_is_for_the_adjusted_data():
    X, y = [[1], [2], [3], [4], [5], [6]], [0, 0, 0, 1, 1, 1]
    model = fit(X, y, firth=True)
    (block,) = model._optimum.on_adjusted_data().blocks
    adjusted = {"y": block.outcomes.y, "weights": block.outcomes.weights}
    assert adjusted["weights"] == close([1 + h for h in model.leverage()])
    require_within(model.params, model.error_bound, oracle.certify(X, **adjusted).bounds)
    assert "leverages held fixed" in model.summary()


def test_the_bound_is_saved_and_older_models_say_that_they_have_none():
    model = fit(*ordinary())
    loaded = Model.from_dict(json.loads(json.dumps(model.to_dict())))
    assert (loaded.error_bound, loaded.guaranteed_digits) == (
        model.error_bound,
        model.guaranteed_digits,
    )
    worst = max(bound / abs(b) for bound, b in zip(model.error_bound, model.params))
    assert model.guaranteed_digits == math.floor(-math.log10(worst))
    with pytest.raises(PurelrError, match="without an error bound"):
        assert Model.from_dict(stored("model-v1.json")).error_bound


def test_deleting_the_proposer_changes_no_answer_beyond_its_bound(tmp_path):
    shutil.copytree(ROOT / "purelr", tmp_path / "purelr")
    shutil.rmtree(tmp_path / "purelr" / "solvers" / "proposer")
    problems = [arguments(case) for case in OPTIMA]
    for rows, options in [(150, {"firth": True}), (300, {"l1": 3}), (300, {"l2": 3}), (2500, {})]:
        X, y = ordinary(rows, rows, 4)
        problems.append({"X": X, "y": y, **options})
    code = """if True:
        import json, sys
        from purelr.cli import main
        assert main(["vendor", "lr.py"]) == 0
        import lr
        models = [lr.fit(**problem) for problem in json.load(sys.stdin)]
        print(json.dumps([[model.params, model.error_bound] for model in models]))"""
    output = subprocess.check_output(
        [sys.executable, "-B", "-c", code], input=json.dumps(problems).encode(), cwd=tmp_path
    )
    assert "BFGS" not in (tmp_path / "lr.py").read_text(encoding="utf-8")
    for problem, (params, bounds) in zip(problems, json.loads(output)):
        model = fit(**problem)
        for a, b, bound, other in zip(params, model.params, bounds, model.error_bound):
            assert abs(a - b) <= bound + other
