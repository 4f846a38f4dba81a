"""The formulas of docs/mathematics.md."""

import math
import sys
from decimal import Context, Decimal
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import close, flat, ordinary

import purelr
from purelr import (
    InputError,
    dot,
    fit,
    gradient,
    hessian,
    logit,
    logloss,
    loss,
    norm,
    oracle,
    sigmoid,
)
from purelr.inference.distributions import chi_squared_p, normal_p, normal_width
from purelr.maths.cholesky import cholesky, inverse_root
from purelr.maths.gram import GRAM_ERROR, gram
from purelr.maths.integers import as_float, as_integers
from purelr.maths.logistic import odds
from purelr.maths.vector import times, times_own_transpose

seeds = st.integers(0, 10**6)
reals = st.floats(allow_nan=False) | st.floats(-750, 750) | st.floats(-3, 3)
points = st.lists(st.floats(-2, 2), min_size=4, max_size=4)
OPTIONS = {"weights": [0.5, 2.0] * 40, "offset": [0.3, -0.1] * 40, "l2": 0.7}


def within_ulps(value, true):
    return value == true or abs(value - true) <= 4 * math.ulp(true)


def test_dot():
    assert dot([1, 2, 3], iter([4, -5, 6])) == 12
    assert dot([], []) == 0
    with pytest.raises(InputError, match="b has length 1, where 2"):
        dot([1, 2], [1])
    with pytest.raises(InputError, match="too large"):
        dot([1e200, 1e200], [1e200, -1e200])


@pytest.mark.parametrize("unit", [1, 1e200, 1e-200, 3e307, 5e-324])
def test_norm_neither_overflows_nor_underflows(unit):
    assert norm([3 * unit, -4 * unit]) == close(5 * unit, 1e-15)


@given(reals)
def test_sigmoid_and_logloss_are_within_four_ulp(z):
    assert within_ulps(sigmoid(z), oracle.sigmoid(z))
    assert within_ulps(logloss(z), oracle.logloss(z))


@given(st.floats(0, 1, exclude_min=True, exclude_max=True) | st.floats(0.2, 0.8))
def test_logit_is_within_four_ulp(p):
    c = Context(60)
    assert within_ulps(logit(p), float(c.ln(c.divide(Decimal(p), c.subtract(1, Decimal(p))))))


def test_the_ends_of_the_scalar_functions():
    assert [logit(0), logit(0.5), logit(1)] == [-math.inf, 0, math.inf]
    assert [sigmoid(-math.inf), sigmoid(0), sigmoid(math.inf)] == [0, 0.5, 1]
    assert [logloss(-800), logloss(math.inf), logloss(-math.inf)] == [800, 0, math.inf]
    assert loss([800], [[]], [0]) == 800
    assert [odds(z) for z in (0, 710)] == [1, math.inf]


@pytest.mark.parametrize("call", [sigmoid, logit, logloss])
@pytest.mark.parametrize("bad", [math.nan, None, "0.5"])
def test_scalar_functions_refuse_what_is_no_number(call, bad):
    with pytest.raises(InputError, match="must be a number"):
        call(bad)


@pytest.mark.parametrize("p", [-0.1, 1.5])
def test_logit_refuses_what_is_no_probability(p):
    with pytest.raises(InputError, match="between 0 and 1"):
        logit(p)


@given(st.floats(-30, 30))
def test_sigmoid_identities(z):
    assert sigmoid(z) + sigmoid(-z) == close(1, 1e-15)
    assert sigmoid(z) / sigmoid(-z) == close(math.exp(z), 1e-14)
    z = -abs(z)
    assert (sigmoid(z + 1e-5) - sigmoid(z - 1e-5)) / 2e-5 == close(sigmoid(z) * sigmoid(-z), 1e-8)


@given(st.floats(-700, 2))
def test_logit_inverts_the_sigmoid(z):
    assert logit(sigmoid(z)) == close(z, 1e-14, 1e-15)


@given(seeds, points)
def test_likelihood_logloss_and_cross_entropy_agree(seed, params):
    X, y = ordinary(seed, 12)
    zs, signs = [dot([1, *x], params) for x in X], [2 * label - 1 for label in y]
    likelihood = math.prod(sigmoid(z) ** t * sigmoid(-z) ** (1 - t) for z, t in zip(zs, y))
    assert loss(params, X, y) == close(-math.log(likelihood))
    assert loss(params, X, y) == close(sum(logloss(s * z) for s, z in zip(signs, zs)))
    assert loss(params, X, signs) == loss(params, X, y)


def differences(function, params):
    def moved(j, step):
        return function([value + step * (k == j) for k, value in enumerate(params)])

    return [(moved(j, 1e-5), moved(j, -1e-5)) for j in range(len(params))]


@given(seeds, points, st.sampled_from([{}, OPTIONS, {"firth": True}]))
def test_gradient_matches_differences_of_the_loss(seed, params, options):
    X, y = ordinary(seed)
    pairs = differences(lambda at: loss(at, X, y, **options), params)
    assert gradient(params, X, y, **options) == close(
        [(a - b) / 2e-5 for a, b in pairs], 1e-6, 1e-6
    )


@given(seeds, points)
def test_hessian_matches_differences_of_the_gradient(seed, params):
    X, y = ordinary(seed)
    pairs = differences(lambda at: gradient(at, X, y, **OPTIONS), params)
    expected = [(a - b) / 2e-5 for up, down in pairs for a, b in zip(up, down)]
    assert flat(hessian(params, X, y, **OPTIONS)) == close(expected, 1e-6, 1e-6)


@given(seeds, points, points)
def test_hessian_is_symmetric_and_positive_semidefinite(seed, params, v):
    X, y = ordinary(seed, 3)
    matrix = hessian(params, X, y)
    assert matrix == [list(column) for column in zip(*matrix)]
    assert dot(v, times(matrix, v)) >= -1e-13


def test_hessian_has_a_row_for_each_column_not_for_each_sample():
    assert flat(hessian([0, 0], [[1, 2], [3, 4], [5, 6]], [0, 1, 0], intercept=False)) == close(
        [35 / 4, 44 / 4, 44 / 4, 56 / 4]
    )


def test_hessian_refuses_what_it_cannot_give():
    with pytest.raises(InputError, match="too large"):
        hessian([0, 0], [[1e200], [1]], [0, 1])
    with pytest.raises(InputError, match="firth"):
        hessian([0, 0], [[2], [1]], [0, 1], firth=True)
    with pytest.raises(InputError, match="overflow"):
        loss([0, 1e200], [[1e200], [1]], [0, 1])


def test_l1_loss_and_smallest_subgradient():
    X, y, params = [[1, 4, 8, -8], [-1, 0, 0, 0]], [1, 0], [0, 0, 0, 0, 0]
    assert gradient(params, X, y, l1=2.5) == [0, 0, 0, -1.5, 1.5]
    assert gradient([1, -2], [[0]], [1], l1=3)[1] == -3
    assert loss([-2], [[0]], [1], l1=3, intercept=False) == close(math.log(2) + 6)
    assert loss([0, -2], [[0]], [1], l1=3, l2=5) == close(math.log(2) + 6 + 10)


def test_firths_loss_subtracts_half_the_log_determinant():
    X, y, params = [[2000], [2003], [2001]], [0, 1, 1], [-1000.5, 0.5]
    (a, b), (_, d) = oracle.hessian(params, X, y)
    assert loss(params, X, y, firth=True) == close(
        loss(params, X, y) - math.log(a * d - b * b) / 2, 1e-8
    )


def test_class_boundary_and_distance():
    model = fit(*ordinary(1, columns=2))
    (b1, b2), X = model.coef, [[1.0, 2.0], [-3.0, 0.5], [4.0, -2.0]]
    zs = model.decision_function(X)
    assert zs == close([dot([1, *x], model.params) for x in X])
    assert model.predict(X) == [int(z > 0) for z in zs]
    assert model.distance(X) == close([z / norm(model.coef) for z in zs])
    for x, distance in zip(X, model.distance(X)):
        foot = [value - distance * b / math.hypot(b1, b2) for value, b in zip(x, model.coef)]
        assert model.predict_proba([foot]) == close([0.5])


def test_augmented_distance_has_the_bias_in_its_norm():
    model, X = fit(*ordinary(1)), [[1, 2, 3], [-1, -2, -3]]
    expected = [z / norm(model.params) for z in model.decision_function(X)]
    assert model.distance(X, augmented=True) == close(expected)


def test_the_bias_is_a_weight_on_a_constant():
    X, y = ordinary(2)
    assert fit([[1, *x] for x in X], y, intercept=False).params == close(fit(X, y).params)


def test_modelling_class_zero_negates_the_parameters():
    X, y = ordinary(3)
    model = fit(X, y, positive=0)
    assert model.params == close([-b for b in fit(X, y).params])
    assert model.classes == [1, 0]


def test_subtracting_the_log_likelihoods_gradient_climbs_the_loss():
    X, y = ordinary(4)
    down = [-0.01 * g for g in gradient([0] * 4, X, y)]
    assert loss(down, X, y) < loss([0] * 4, X, y) < loss([-b for b in down], X, y)


def test_a_newton_step_is_the_textbooks():
    X, y = ordinary(5)
    steps = []
    fit(X, y, on_step=steps.append)
    start = steps[0].params
    step = purelr.solve(hessian(start, X, y), gradient(start, X, y))
    assert steps[1].params == close([b - s for b, s in zip(start, step)], 1e-11)


@given(seeds, st.integers(1, 8))
def test_solve_leaves_a_small_residual(seed, size):
    X, _ = ordinary(seed, size + 2, size)
    columns = [[x * 100.0**j for x in column] for j, column in enumerate(zip(*X))]
    A, b = [[dot(u, v) for u in columns] for v in columns], X[0]
    x = purelr.solve(A, b)
    for row, value in zip(A, b):
        assert abs(dot(row, x) - value) <= 1e-14 * sum(abs(a * c) for a, c in zip(row, x))


@pytest.mark.parametrize(
    "A, b, cause",
    [
        ([[1, 2], [2, 1]], [1, 1], "not positive definite"),
        ([[1, 1], [1, 1]], [1, 1], "not positive definite"),
        ([[2, 1], [1.001, 2]], [1, 1], "not symmetric at row 1, column 0"),
        ([[1, 0]], [1, 1], "A has 1 rows"),
        ([[1, 0], [0]], [1, 1], r"A\[1\] has length 1"),
        ([[1e-200]], [1e200], "too large"),
    ],
)
def test_solve_refuses(A, b, cause):
    with pytest.raises(InputError, match=cause):
        purelr.solve(A, b)


def test_gram_is_accurate_for_columns_of_any_size():
    X, _ = ordinary(6, 1000, 5)
    columns = [[x * unit for x in c] for c, unit in zip(zip(*X), (1, 1e-60, 0, 1e40, 0.01))]
    weights = [abs(x[0]) for x in X]
    exact = [[math.fsum(map(math.prod, zip(a, b, weights))) for a in columns] for b in columns]
    for j, row in enumerate(gram(columns, weights)):
        for k, value in enumerate(row):
            assert abs(value - exact[j][k]) <= 2e-15 * math.sqrt(exact[j][j] * exact[k][k])
    assert GRAM_ERROR > 2e-15


def test_cholesky_and_the_inverse_that_follows():
    L = cholesky([[4.0, 2.0], [2.0, 10.0]])
    assert L == [[2], [1, 3]]
    assert flat(times_own_transpose(inverse_root(L))) == close([10 / 36, -2 / 36, -2 / 36, 4 / 36])


@given(st.integers(-(2**300), 2**300), st.integers(-400, 400))
def test_integers_round_to_the_nearest_float(integer, exponent):
    exact = integer * Fraction(2) ** exponent
    assert abs(Fraction(as_float(integer, exponent)) - exact) <= abs(exact) / 2**53


def test_fit_and_the_public_functions_run_the_same_formulas():
    def formulas(call, *args):
        ran = set()
        sys.setprofile(lambda frame, event, _: ran.add(frame.f_code))
        try:
            call(*args)
        finally:
            sys.setprofile(None)
        return {code for code in ran if Path(code.co_filename).parent.name == "maths"}

    X, y = [[1], [2], [3], [4], [5], [6]], [0, 0, 1, 0, 1, 1]
    in_fit = formulas(lambda: fit(X, y, on_step=repr))
    for function, *args in [
        (sigmoid, 1),
        (logloss, 1),
        (dot, [1], [2]),
        (norm, [1]),
        (purelr.solve, [[2]], [1]),
        (loss, [0, 1], X, y),
        (gradient, [0, 1], X, y),
        (hessian, [0, 1], X, y),
    ]:
        assert function.__name__ in {code.co_name for code in formulas(function, *args) & in_fit}


@pytest.mark.parametrize(
    "function", [loss, gradient, hessian, oracle.loss, oracle.check, oracle.assert_close]
)
def test_a_mistyped_option_is_named(function):
    with pytest.raises(TypeError, match=f"{function.__name__}.*wieghts"):
        function([0, 0], [[1], [2]], [0, 1], wieghts=1)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), max_size=5))
def test_floats_become_integers_exactly_and_return(values):
    integers, exponent = as_integers(values)
    assert [n * Fraction(2) ** exponent for n in integers] == values
    assert [as_float(n, exponent) for n in integers] == values


def test_tails_match_r():
    assert normal_p(-37) == close(1.14511424450492e-299)
    assert normal_width(0.95) == close(1.959963984540054, 1e-15)
    assert normal_width(1 - 2**-40) == close(7.14355203435219, 1e-14)
    assert normal_width(1e-20) == close(1e-20 * math.sqrt(math.pi / 2), 1e-14)
    got = [chi_squared_p(*pair) for pair in [(3, 1), (50, 4), (1400, 7), (0.01, 30), (0, 2)]]
    assert got == close([0.0832645166635506, 3.61086540489065e-10, 3.85996318123703e-298, 1, 1])
    assert max(chi_squared_p(k / 7, 60) for k in range(1, 60)) == 1
