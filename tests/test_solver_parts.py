"""The solvers' parts, one at a time. A fault in most of them would only slow a fit down."""

import math
from types import SimpleNamespace

import pytest
from problems import close, flat, ordinary

from purelr import ConvergenceError, fit, objective, solve
from purelr.frame import Standardised, raw_frame
from purelr.linalg import add_diagonal, cholesky, inverse_root, leverages, outer_square
from purelr.objective import Point, last, last_value
from purelr.problem import Problem
from purelr.solvers import firth, lasso
from purelr.solvers.descent import gradient_descent
from purelr.solvers.line_search import line_search
from purelr.solvers.newton import newton
from purelr.solvers.start import base_rate, warm_start
from purelr.vector import as_float, as_integers, times


def at(theta, X=([1], [1]), y=(0, 1), **options):
    """By default a loss of 2·log(2·cosh(θ/2)), which is least at 0."""
    return Point(raw_frame(Problem(X, y, **{"intercept": False, **options})), theta)


def test_cholesky_and_what_follows_from_it():
    lower = cholesky([[4.0, 2.0], [2.0, 10.0]])
    assert lower == [[2], [1, 3]]
    assert flat(inverse_root(lower)) == close([1 / 2, -1 / 6, 0, 1 / 3])
    assert flat(outer_square(inverse_root(lower))) == close([10 / 36, -2 / 36, -2 / 36, 4 / 36])
    assert leverages([[2, 1], [0, 3]], [0.25, 1], inverse_root(lower)) == close([0.25, 1])
    assert add_diagonal([[1, 2], [3, 4]], [10, 20]) == [[11, 2], [3, 24]]


@pytest.mark.parametrize("unit", [2.0**-500, 1, 2.0**500])
def test_a_pivot_must_stand_clear_of_rounding(unit):
    assert cholesky([[unit, unit], [unit, unit * (1 + 2**-51)]]) is None
    assert cholesky([[unit, unit], [unit, unit * (1 + 3 * 2**-52)]]) is not None
    assert (cholesky([[1e-300]]), cholesky([[1.5e-300]]) is None) == (None, False)


@pytest.mark.parametrize("a, b", [(1e-8, 1e-6), (1e8, 1e6), (1e-8, 1e8)])
def test_symmetry_is_judged_to_scale(a, b):
    assert solve([[a * a, 0], [60 * 2**-52 * a * b, b * b]], [0, 0]) == [0, 0]
    with pytest.raises(ValueError, match="not symmetric"):
        solve([[a * a, 0], [64.5 * 2**-52 * a * b, b * b]], [0, 0])


def test_integers_are_no_longer_than_they_need_be():
    assert as_integers([0.0, 1.0, -6.0]) == ([0, 2**52, -6 * 2**52], -52)
    assert as_integers([0.0]) == ([0], -53)
    assert as_float(3 << 5000, -5001) == 1.5
    assert as_float((2**53 - 1) << 3000, -3000) == 2**53 - 1


def test_reach():
    X, start = [[1], [-3]], at([0.5], [[1], [-3]], offset=[0, 2])
    assert start.size() == 3.5 and start.moved([1]).theta == [1.5]
    assert start.reach(start.moved([4], 0.25)) == 3
    assert at([1], [[1e-9], [0]]).reach(at([2], [[1e-9], [0]])) == 0.5
    for before, after, expected in [
        (900, 990, 90 / 901),
        (900, 700, 200),
        (700, 900, 200),
        (900, -900, 5400),
        (-900, -700, 200),
    ]:
        assert at([before], X).reach(at([after], X)) == close(expected)
    assert at([1.0], [[1e6], [0.25]]).reach(at([1.0 + 2**-10], [[1e6], [0.25]])) == 2**-11


@pytest.mark.parametrize("start", [0.01, 0.3, 1, 2.5, 6, 20])
def test_descent_is_claimed_only_where_it_is_true(start):
    here = at([start])
    for share in [k / 20 for k in range(-5, 50)]:
        there = here.moved([-start], share)
        claimed = here.descends_to(there, here.reach(there))
        assert there.loss() < here.loss() or not claimed
        assert claimed or not 0 < share < (1.9 if start < 0.1 else 1)


def test_the_weight_of_early_curvature():
    """From 1, the slopes allow a step to -0.4 but not to -0.6, given the reach."""
    here = at([1.0])
    limit = math.tanh(0.5) / (math.tanh(0.5) + math.tanh(0.25))  # For a step to -0.5.
    assert here.descends_to(at([-0.5]), 12 * (limit - 0.51) - 0.01)
    assert not here.descends_to(at([-0.5]), 12 * (limit - 0.51) + 0.01)
    assert here.descends_to(at([0.001]), 1000) and not here.descends_to(at([-0.001]), 1000)


def test_the_line_search_halves_and_bounds():
    def searched(start, step, *safe):
        point, length, reach = line_search(at([start]), [step], *safe)
        return point.theta[0], length, reach

    assert searched(1, -1) == (0, 1, 1)
    assert searched(1, -5) == (-0.25, 0.25, 1.25)
    assert searched(1, -5, 2.5) == (-1.5, 0.5, 2.5)
    assert searched(3, -1e6) == close((1, 2e-6, 2))
    assert searched(3, -1e6, 99) == close((-61, 64e-6, 64))
    assert searched(0, 1)[2] == 2**-26


def test_running_a_solver_to_its_end():
    points = [at([float(k)]) for k in range(1002)]
    assert last(iter(points[:1001])) is last_value(iter(points[:1001])) is points[1000]
    for run in (last, last_value):
        with pytest.raises(
            ConvergenceError,
            match="^the solver did not converge in 1000 steps: the loss is too flat$",
        ):
            run(iter(points))
    with pytest.raises(ConvergenceError, match="in 3 steps"):
        last_value(iter(points), 3)

    def stuck(theta, offset):
        yield at([theta], offset=[offset, -offset])
        raise ConvergenceError("flat")

    assert last_value(stuck(1e-4, 0)).theta == [1e-4]
    for theta, offset in (3e-4, 0), (2e-4, 1):
        with pytest.raises(ConvergenceError, match="flat"):
            last_value(stuck(theta, offset))


def test_the_start_has_the_base_rate():
    X, y = [[1], [2], [3], [4]], [0, 1, 1, 1]
    for options, expected in [({"offset": 7}, math.log(3) - 7), ({"l2": 1e6}, math.log(3))]:
        frame = Standardised(Problem(X, y, **options)).frame()
        assert frame.params(base_rate(frame)) == close([expected, 0])
    for labels, intercept in ([1] * 4, True), ([0] * 4, True), (y, False):
        assert not any(base_rate(Standardised(Problem(X, labels, intercept=intercept)).frame()))


@pytest.mark.parametrize(
    "rows, columns, stride",
    [(1199, 1, 1), (1200, 1, 3), (2400, 1, 5), (6600, 1, 9), (1319, 43, 1), (1320, 43, 3)],
)
def test_the_warm_start_is_near_a_ridge_fit_to_every_few_rows(rows, columns, stride):
    X, y = ordinary(1, rows, columns)
    frame = Standardised(
        Problem(X, y, weights=2, offset=[0.5, -0.5, 0] * (rows // 3) + [0] * (rows % 3))
    ).frame()
    start, inverse = warm_start(frame)
    if stride == 1:
        assert (start.theta, inverse) == (base_rate(frame), None)
    else:
        options = {"weights": 2 * stride, "offset": frame.offset[::stride], "l2": stride / 2}
        sample = at(start.theta, frame.rows[::stride], y[::stride], **options)
        assert start.frame is frame and sample.reach(last(newton(sample))) < 0.5
        assert times(sample.hessian(), inverse[0]) == close([1] + [0] * columns, abs=1e-10)
        assert warm_start(Standardised(Problem(X, y, l2=1)).frame())[1] is None


def test_a_sample_that_cannot_be_fitted_gives_the_plain_start():
    X, y = ordinary(1, 1200, 1)
    frame = Standardised(Problem(X, y, weights=9e99)).frame()
    start, inverse = warm_start(frame)
    assert (start.frame, start.theta, inverse) == (frame, base_rate(frame), None)


def test_an_inverse_from_another_frame_is_not_handed_on():
    frame = Standardised(Problem(ordinary(1, 1200, 1)[0], [0, 1] * 600)).frame()
    frame.rows = [(1e6 * a, 1e6 * a + b) for a, b in frame.rows]  # The sample must change frame.
    assert warm_start(frame)[1] is None


def test_a_damped_step_is_never_taken_on_trust_or_for_an_answer():
    """Every row is saturated, so the first step is damped; it overshoots the narrow valley."""
    steps = newton(at([0.0], [[1], [1]], offset=[-1000, -1000], weights=[1, 1]))
    losses = [point.loss() for point in steps]
    assert losses == sorted(losses, reverse=True) and losses[-1] == close(2 * math.log(2))
    flat_valley = at(
        [0.0, 1.0], [[1, 0], [1, 0], [0, 1], [0, 1]], [0, 1, 0, 1], offset=[900, -900, 0, 0]
    )
    with pytest.raises(ConvergenceError, match="flat"):
        last(newton(flat_valley), 100)


def test_gradient_descent_chooses_barzilai_and_borweins_step():
    steps = gradient_descent(at([1.0], weights=4), None, None)
    a, b, c = (next(steps) for _ in range(3))
    (g,), (h,) = a.gradient(), b.gradient()
    assert b.theta == close([1 - g / 8])
    assert c.theta == close([b.theta[0] - h * (b.theta[0] - 1) / (h - g)])


def test_gradient_descent_speeds_up_where_it_meets_no_curvature():
    steps = gradient_descent(at([1000.0]), None, None)
    assert [next(steps).theta[0] for _ in range(4)] == [1000, 999.5, 998.5, 996.5]


def test_an_l1_step_stops_at_the_first_zero():
    signs = [0, 1, -1, 1, 1]
    assert lasso._to_first_zero([1, 2, -3, 1, 5], [-9, -4, 4, 1, 0], signs) == (
        [-3.5, 0, -1, 1.5, 5],
        [0, 0, -1, 1, 1],
    )
    assert lasso._to_first_zero([1, 2, 0, 0, 0], [1, -4, 4, 1, 0], signs) == (
        [1, 2, 0, 0, 0],
        [0, 1, 0, 1, 0],
    )


def test_l1_excess_is_in_units_of_rounding():
    standard = Standardised(Problem([[1, 0, -1], [-1, 0, 1]], [1, 0], l1=1 - 2**-45))
    excess = lasso._excess_gradients(standard, Point(standard.frame([0]), [0.0]))
    assert excess == [(close(8), 1, 1), (-math.inf, 2, -1), (close(8), 3, -1)]


def firth_point(theta, X, y):
    return firth.FirthPoint(raw_frame(Problem(X, y, intercept=False)), theta)


def test_firths_other_starts():
    X, y = [[-1], [0.5], [1], [2], [40]], [0, 0, 1, 1, 1]
    best = last(firth._descend(firth_point([0.0], X, y), 1e-12))
    (slope,), optimum = best.theta, fit(X, y, intercept=False).coef[0]
    starts = [point.params()[0] for point in firth._other_starts(best)]
    path, stretches, pushes = starts[:-5], starts[-5:-2], starts[-2:]
    plain = [point.theta[0] for point in newton(Point(best.frame, best.theta))]
    assert path == [plain[k] for k in (1, 4, 7, 10)][: len(path)] and len(path) >= 3
    assert abs(path[-1] - optimum) < 1 / 40
    assert stretches == close([0.5 * slope, 1.5 * slope, 2.5 * slope])
    assert pushes == close([0, 1], abs=1e-12)


def test_firth_judges_descent_by_its_own_objective():
    X, y = [[-1], [0.5], [1], [2], [40]], [0, 0, 1, 1, 1]
    points = [firth_point([b], X, y) for b in (0, 0.04, 0.3, 0.9, 5000)]
    assert points[-1].loss() == math.inf
    for a in points[:-1]:
        assert [a.descends_to(b, 99) for b in points] == [b.loss() < a.loss() for b in points]
    with pytest.raises(ConvergenceError, match="flat"):
        points[-1].gradient()


def test_firth_falls_back_on_slopes_where_losses_are_too_close():
    X, y = [[-1], [0.5], [1], [2]], [0, 1, 0, 1]
    (best,) = last(firth._descend(firth_point([0.0], X, y), 1e-15)).theta
    for gap in (1e-9, -1e-9, 3e-10, -3e-10, 1e-10, -1e-10):
        far, near = firth_point([best + 2 * gap], X, y), firth_point([best + gap], X, y)
        assert far.descends_to(near, 0) and not near.descends_to(far, 0)


def test_a_firth_descent_runs_twice_and_each_time_from_an_accurate_hessian(monkeypatch):
    calls, real = [], firth.inverse_hessian
    monkeypatch.setattr(
        firth,
        "inverse_hessian",
        lambda point, accurate: calls.append(accurate) or real(point, accurate),
    )
    steps = list(firth._descend(firth_point([0.0], [[-1], [0.5], [1], [2]], [0, 1, 0, 1]), 1e-6))
    reaches = [a.reach(b) for a, b in zip(steps, steps[1:])]
    assert calls == [True, True]
    assert min(reaches[:-2]) > 1e-6 >= max(reaches[-2:])
    list(firth._other_starts(steps[-1]))
    assert calls == [True] * 3


def test_a_rough_descent_keeps_its_last_point(monkeypatch):
    monkeypatch.setattr(firth, "_descend", lambda point, tolerance: iter(range(999)))
    assert firth._roughly_down(None) == 100


def test_firths_search_skips_hopeless_starts_and_trifling_gains(monkeypatch):
    def point(start, end=None):
        return SimpleNamespace(theta=[0, 0], loss=lambda: start, end=end and point(end))

    first, others = point(5, 1), [point(19.1, 0.5), point(18.9, 1 - 2e-6), point(2, 1 - 2.5e-6)]
    monkeypatch.setattr(firth, "_roughly_down", lambda start: start.end)
    monkeypatch.setattr(firth, "_other_starts", lambda best: others)
    monkeypatch.setattr(firth, "_descend", lambda start, tolerance: start)
    assert firth.firth_search(first) is others[1]


def steep(seed):
    X, _ = ordinary(seed, 60, 2)
    return X, [int(a + b > 0.3 * math.sin(9 * i)) for i, (a, b) in enumerate(X)]


WORK = {
    "plain": (ordinary(1, 300, 5), {}, (8, 2)),
    "heavy": (ordinary(2, 300, 5), {"weights": 1e9}, (8, 2)),
    "light": (ordinary(2, 300, 5), {"weights": 1e-19}, (8, 2)),
    "tall": (ordinary(3, 3000, 3), {}, (9, 3)),
    "steep": (steep(1), {}, (14, 6)),
    "ridge": (steep(2), {"l2": 1e-6}, (14, 6)),
    "offset": (ordinary(4, 60, 2), {"offset": [30, -30, 0] * 20}, (13, 5)),
    "saturated": (([[0], [1]] * 30, ordinary(5, 60)[1]), {"offset": [900, -900] * 30}, (84, 27)),
    "lasso": (ordinary(6, 200, 30), {"l1": 1}, (22, 7)),
    "wide lasso": (ordinary(7, 20, 40), {"l1": 0.3}, (73, 21)),
}


@pytest.mark.parametrize("name", WORK)
def test_the_work_that_a_fit_does(name, monkeypatch):
    """Gradients and Hessians, counted. A change to these should come with a benchmark."""
    (X, y), options, expected = WORK[name]
    calls = []
    for counted in ("row_slopes", "gram"):
        real = getattr(objective, counted)
        monkeypatch.setattr(
            objective, counted, lambda *args, f=real: calls.append(f.__name__) or f(*args)
        )
    fit(X, y, **options)
    assert (calls.count("row_slopes"), calls.count("gram")) == expected
