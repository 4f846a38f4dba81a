"""The solvers take the textbook's steps, and say why when those lead nowhere."""

import math
from itertools import islice

import pytest
from problems import arguments, close, ordinary, stored

import purelr
from purelr import (
    CollinearityError,
    ConvergenceError,
    InputError,
    Model,
    PurelrError,
    SeparationError,
    fit,
    gradient_descent,
    loss,
    newton,
    oracle,
)

OPTIMA = [case for case in stored("cases.json") if case["expect"]["kind"] == "optimum"]
OVERLAPPING = [[1], [2], [3], [4], [5], [6]], [0, 0, 1, 0, 1, 1]
SEPARATED = [[1], [2], [3], [4], [5], [6]], [0, 0, 0, 1, 1, 1]
OPTIONS = {"weights": [1, 2, 3, 1, 2, 3], "offset": [0.5, 0, -1, 0, 0, 0.25], "l2": 0.3}


def by_hand(a, b, X, y, rate=None, weights=(1,) * 6, offset=(0,) * 6, l2=0):
    """One step for z = a + b·x, with nothing from purelr."""
    ga, gb, haa, hab, hbb = 0, l2 * b, 0, 0, l2
    for (x,), label, w, o in zip(X, y, weights, offset):
        p = 1 / (1 + math.exp(-(o + a + b * x)))
        ga, gb, s = ga + w * (p - label), gb + w * (p - label) * x, w * p * (1 - p)
        haa, hab, hbb = haa + s, hab + s * x, hbb + s * x * x
    if rate:
        return [a - rate * ga, b - rate * gb]
    det = haa * hbb - hab * hab
    return [a - (hbb * ga - hab * gb) / det, b - (haa * gb - hab * ga) / det]


def shown(*args, **options):
    steps = []
    return fit(*args, on_step=steps.append, **options), steps


@pytest.mark.parametrize("data", [OVERLAPPING, SEPARATED])
@pytest.mark.parametrize("options", [{}, OPTIONS])
@pytest.mark.parametrize("start", [None, [0.1, -0.1]])
@pytest.mark.parametrize("rate", [None, 0.02])
def test_iterates_match_independent_arithmetic(data, options, start, rate):
    method = (
        gradient_descent(*data, rate, start, **options) if rate else newton(*data, start, **options)
    )
    expected = start or [0, 0]
    for count, step in enumerate(islice(method, 11)):
        assert (step.iteration, step.params) == (count, close(expected, 1e-11))
        assert step.loss == close(loss(expected, *data, **options), 1e-10)
        expected = by_hand(*expected, *data, rate, **options)
    assert count == 10 and repr(step).startswith("Step(iteration=10, params=[")


def test_newton_goes_on_at_the_optimum_and_on_separated_data():
    assert next(islice(newton(*OVERLAPPING), 2000, None)).params == close(fit(*OVERLAPPING).params)
    late = next(islice(newton(*SEPARATED), 300, None))
    assert Model.from_params(late.params).predict(SEPARATED[0]) == SEPARATED[1]
    tied = next(islice(newton([[1], [2], [2], [3]], [0, 0, 1, 1]), 100, None))
    assert Model.from_params(tied.params).distance([[2]]) == close([0], abs=1e-14)


def test_a_singular_hessian_or_an_overflow_is_an_error():
    with pytest.raises(ConvergenceError, match="singular") as caught:
        list(newton(*SEPARATED))
    assert all(map(math.isfinite, caught.value.params))
    with pytest.raises(ConvergenceError, match="singular"):
        list(newton(*OVERLAPPING, [0, 5]))  # Full steps overshoot from here.
    with pytest.raises(CollinearityError):
        list(newton([[x, 2 * x] for (x,) in OVERLAPPING[0]], OVERLAPPING[1]))
    with pytest.raises(ConvergenceError, match="overflow"):
        list(gradient_descent(*OVERLAPPING, 100, l2=5))


def test_bad_arguments_are_refused_before_the_first_step():
    for call, cause in [
        (lambda: newton(*OVERLAPPING, l1=1), "no l1"),
        (lambda: newton(*OVERLAPPING, [0]), "start has length 1"),
        (lambda: gradient_descent(*OVERLAPPING, 0), "learning_rate"),
        (lambda: Model.from_params([]), "no intercept"),
        (lambda: Model.from_params([0, math.nan]), "row 1 of params"),
    ]:
        with pytest.raises(InputError, match=cause):
            call()


def test_a_model_from_parameters_predicts_and_has_no_inference():
    model = Model.from_params([2, -1], intercept=False, names=["a", "b"])
    again = Model.from_dict(model.to_dict())
    assert again.decision_function([{"b": 1, "a": 3}]) == [5]
    assert again.table()[1]["stderr"] is again.guaranteed_digits is None
    assert "made from parameters" in again.summary()
    for figure in ("stderr", "loglik", "error_bound"):
        with pytest.raises(PurelrError, match="made from parameters"):
            getattr(again, figure)


@pytest.mark.parametrize("options", [{}, OPTIONS])
def test_fit_takes_full_newton_steps_from_the_start_given(options):
    model, steps = shown(*OVERLAPPING, start=[0.1, -0.1], **options)
    assert steps[0].params == [0.1, -0.1] and steps[-1].params == model.params
    for before, after in zip(steps, steps[1:]):
        assert after.params == close(by_hand(*before.params, *OVERLAPPING, **options), 1e-11)


@pytest.mark.parametrize("start", [[0, 1], [0, 3], [-9, 3], [-12, 2], [4, -1], [-20, 6]])
def test_fit_shortens_a_step_only_where_the_full_one_would_climb(start):
    _, steps = shown(*OVERLAPPING, start=start)
    for before, after in zip(steps, steps[1:]):
        full = by_hand(*before.params, *OVERLAPPING)
        if loss(full, *OVERLAPPING) < before.loss:
            assert after.params == close(full, 1e-8)
        assert after.loss <= before.loss * (1 + 1e-15)


@pytest.mark.parametrize("rows", [150, 3000])
def test_on_step_shows_only_newtons_iterates_after_a_proposed_start(rows):
    X, y = ordinary(1, rows)
    model, steps = shown(X, y)
    true = list(islice(newton(X, y, steps[0].params), len(steps)))
    assert len(steps) > 1 and model.params == fit(X, y).params
    assert all(a.params == close(b.params, 1e-14) for a, b in zip(steps, true))


@pytest.mark.parametrize("case", OPTIMA, ids=lambda case: case["name"])
def test_every_step_descends(case):
    model, steps = shown(**arguments(case))
    assert steps[-1].params == model.params
    assert all(b.loss <= a.loss + 1e-13 * abs(a.loss) for a, b in zip(steps, steps[1:]))


@pytest.mark.parametrize("name", ["near_collinear", "year_cubic"])
def test_a_steps_loss_keeps_its_digits_where_the_terms_of_z_cancel(name):
    given = arguments(next(case for case in OPTIMA if case["name"] == name))
    X, y = given["X"], given["y"]
    from_zero = shown(X, y, start=[0] * (len(X[0]) + 1))[1]
    for step in [*shown(X, y)[1], *from_zero, *islice(newton(X, y), 8)]:
        derivatives = oracle.gradient(step.params, X, y)
        of_rounded_params = sum(abs(g) * math.ulp(b) for g, b in zip(derivatives, step.params))
        error = abs(step.loss - oracle.loss(step.params, X, y))
        assert error <= 1e-13 * step.loss + of_rounded_params


@pytest.mark.parametrize("options", [{"l1": 1}, {"firth": True}, {"solver": "gd"}, {"l2": 1}])
def test_every_solver_reaches_the_same_answer_from_another_start(options):
    X, y = ordinary()
    assert fit(X, y, start=[3, -2, 0, 1], **options).params == close(
        fit(X, y, **options).params, 1e-11
    )


def test_a_learning_rate_takes_the_textbook_steps():
    model, steps = shown(*OVERLAPPING, solver="gd", learning_rate=0.02, **OPTIONS)
    assert steps[0].params == [0, 0] and model.params == steps[-1].params
    for before, after in zip(steps, steps[1:]):
        assert after.params == close(by_hand(*before.params, *OVERLAPPING, 0.02, **OPTIONS))
    assert oracle.check(model.params, *OVERLAPPING, **OPTIONS).digits > 11


@pytest.mark.parametrize("rate", [None, 0.05])
def test_gradient_descent_owes_nothing_to_newton(rate, monkeypatch):
    monkeypatch.delattr("purelr.solvers.newton.newton_step")
    X, y = ordinary(9)
    params = fit(X, y, solver="gd", learning_rate=rate).params
    monkeypatch.undo()
    assert oracle.check(params, X, y).digits > 11


def correlated():
    X, y = ordinary(2)
    return [[a, a + b / 1000] for a, b, _ in X], y


@pytest.mark.parametrize(
    "data, options, cause, option",
    [
        (ordinary(), {"learning_rate": 1}, "too high", "learning_rate"),
        (ordinary(), {"learning_rate": 100, "l2": 5}, "too high", "learning_rate"),
        (ordinary(), {"learning_rate": 1e-6}, "too low", "learning_rate"),
        (ordinary(), {"learning_rate": 1e-30}, "too low", "learning_rate"),
        (ordinary(), {"learning_rate": 0.05, "max_iter": 5}, "out of steps", "max_iter"),
        (ordinary(), {"max_iter": 2}, "out of steps", "max_iter"),
        (correlated(), {"learning_rate": 0.01}, "too correlated", "solver"),
        (correlated(), {"max_iter": 10}, "too correlated", "solver"),
    ],
)
def test_failed_descent_says_why_and_suggests_newton(data, options, cause, option):
    with pytest.raises(ConvergenceError) as caught:
        fit(*data, solver="gd", **{"max_iter": 300, **options})
    error = caught.value
    assert cause in error.cause and option in error.options and "newton" in error.remedy


@pytest.mark.parametrize("rate", [None, 1])
def test_descent_on_separated_data_shows_its_steps_and_gives_the_verdict(rate):
    steps = []
    with pytest.raises(SeparationError):
        fit([[-1], [1]], [0, 1], solver="gd", learning_rate=rate, max_iter=3, on_step=steps.append)
    assert len(steps) == 4


@pytest.mark.parametrize("options", [{}, {"solver": "gd"}, {"l1": 1}])
def test_the_step_limit(options):
    options = {**options, "start": [0] * 4}
    model, steps = shown(*ordinary(), **options)
    assert fit(*ordinary(), max_iter=len(steps) - 1, **options).params == model.params
    seen = []
    with pytest.raises(ConvergenceError) as caught:
        fit(*ordinary(), max_iter=2, on_step=seen.append, **options)
    assert caught.value.params == steps[2].params == seen[-1].params
    assert "max_iter" in caught.value.options


def test_errors_carry_their_parts_as_fields():
    with pytest.raises(SeparationError) as caught:
        fit(*SEPARATED, names=["firth=True"])
    error = caught.value
    assert (error.columns, error.options) == (["firth=True"], ["firth", "l2"])
    assert str(error) == f"{error.cause}. {error.remedy}"
    assert error.message(lambda option: "?").count("firth=True") == 1
    with pytest.raises(InputError) as caught:
        purelr.solve([[2, 1], [0, 2]], [1, 1])
    assert (caught.value.row, caught.value.column) == (1, 0)
