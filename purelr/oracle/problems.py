"""The problems of the conformance suite.

The data come from an integer generator and the four basic float operations, which IEEE 754
fixes to the bit. So they are the same on every platform.
"""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

from .dice import Dice

Entry = tuple[str, int, dict[str, Any]]  # Name, grade from 1 (everyday) to 3 (severe), problem.


def sample(
    seed: int, rows: int = 60, columns: int = 3, bias: float = 0.25, **options: Any
) -> dict[str, Any]:
    """Bell-shaped columns on a grid of 1/64, and labels that follow them with noise."""
    noise = Dice(seed).bell
    slopes = [noise() / 2 for _ in range(columns)]
    X = [[noise() for _ in slopes] for _ in range(rows)]
    y = [int(bias + sum(x * b for x, b in zip(row, slopes)) > 1.5 * noise()) for row in X]
    return {"X": X, "y": y, **options}


def _mapped(seed: int, change: Callable[..., list[float]], **options: Any) -> dict[str, Any]:
    problem = sample(seed, **options)
    return {**problem, "X": [change(*row) for row in problem["X"]]}


def _plus(problem: dict[str, Any], *rows: tuple[list[float], int]) -> dict[str, Any]:
    X, y = zip(*rows)
    return {**problem, "X": [*problem["X"], *X], "y": [*problem["y"], *y]}


def _line(xs: list[float], labels: str, **options: Any) -> dict[str, Any]:
    return {"X": [[x] for x in xs], "y": [int(label) for label in labels], **options}


def _cycle(*values: float) -> list[float]:
    return [values[i % len(values)] for i in range(60)]


def _powers(x: float, degree: int) -> list[float]:
    return [x] if degree == 1 else [x, *(x * power for power in _powers(x, degree - 1))]


def _ordinary() -> Iterator[Entry]:
    yield "one_column", 1, sample(1, 40, 1)
    yield "three_columns", 1, sample(2)
    yield "ten_columns", 1, sample(3, 300, 10)
    yield "unbalanced", 1, sample(4, 300, bias=-3)
    yield "no_intercept", 1, sample(5, intercept=False)
    yield "indicators", 1, _mapped(6, lambda a, b, c: [a > 0, b > 0.5, b < -0.5, c], rows=120)
    yield "correlated", 1, _mapped(7, lambda a, b, c: [a, a + b / 4, a + c / 4])


def _badly_scaled() -> Iterator[Entry]:
    yield "clinical_units", 1, _mapped(8, lambda a, b, c: [50 + 10 * a, 3500 + 500 * b, c / 100])
    yield "money_and_traces", 2, _mapped(9, lambda a, b, c: [5e9 + 1e9 * a, 1e-9 * b, c])
    yield "calendar_years", 2, _mapped(10, lambda a, b, c: [2010 + round(2 * a), b, c])
    yield "unix_seconds", 2, _mapped(11, lambda a, b, c: [1.7e9 + 6400 * a, b, c])
    yield "huge_column", 3, _mapped(12, lambda a, b, c: [1e150 * a, b, c])
    yield "tiny_column", 3, _mapped(13, lambda a, b, c: [1e-150 * a, b, c])


def _ill_conditioned() -> Iterator[Entry]:
    yield "near_copy_10_bits", 2, _mapped(14, lambda a, b, c: [a, a + b / 2**10, c])
    yield "near_copy_20_bits", 2, _mapped(15, lambda a, b, c: [a, a + b / 2**20, c])
    yield "near_copy_32_bits", 3, _mapped(16, lambda a, b, c: [a, a + b / 2**32, c])
    yield "age_quartic", 2, _mapped(17, lambda a, b, c: _powers(45 + 10 * a, 4), rows=120)
    yield "year_cubic", 3, _mapped(18, lambda a, b, c: _powers(2000 + 8 * a, 3), rows=120)


def _extreme_tails() -> Iterator[Entry]:
    steep, trials = [-3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0], [2.0**40] * 4
    yield "far_rows", 2, _plus(_line(steep, "0010111"), ([5000], 1), ([-3000], 0))
    yield "wrong_outlier", 2, _plus(_line(steep * 60, "0001111" * 60), ([40], 0))
    yield "overlap_10_bits", 2, _plus(_line(steep, "0001111"), ([2**-10], 0))
    yield "overlap_30_bits", 3, _plus(_line(steep, "0001111"), ([2**-30], 0))
    yield "offset_800", 3, sample(19, offset=_cycle(799.5, 800, 800.25))
    rates = [count / 2**40 for count in (900, 1500, 2100, 3900)]
    yield "rare_events", 3, {"X": [[0], [1], [2], [3]], "y": rates, "weights": trials}


def _weighted() -> Iterator[Entry]:
    yield "counts", 1, sample(20, weights=_cycle(1, 2, 3, 5))
    yield "fractional_weights", 1, sample(21, weights=_cycle(0.25, 1.5, 0.875))
    yield "offset", 1, sample(22, offset=_cycle(-0.5, 0, 1.25))
    yield "proportions", 2, sample(23, y=_cycle(0, 0.25, 0.5, 0.875, 1), weights=_cycle(8, 16, 24))
    yield "huge_weights", 2, sample(24, weights=_cycle(1e12, 3e12))
    yield "tiny_weights", 2, sample(25, weights=_cycle(1e-12, 3e-12))


def _penalised() -> Iterator[Entry]:
    apart = [-3.0, -2.0, -1.0, 0.5, 2.0, 4.0]
    yield "ridge", 1, sample(26, l2=2.5)
    yield "ridge_wide", 2, sample(27, 12, 20, l2=0.5)
    yield "ridge_copied_column", 2, _mapped(28, lambda a, b, c: [a, a, c], l2=1)
    yield "ridge_holds_separation", 2, _line(apart, "000111", l2=0.125)
    yield "faint_ridge_holds_separation", 3, _line(apart, "000111", l2=1e-10)
    yield "lasso", 1, sample(29, 80, 8, l1=4)
    yield "elastic_net", 1, sample(30, 80, 8, l1=3, l2=2)
    yield "lasso_wide", 2, sample(31, 16, 30, l1=1)
    yield "lasso_raw_units", 2, _mapped(32, lambda a, b, c: [50 + 10 * a, 3500 + 500 * b, c], l1=2)
    yield "lasso_at_threshold", 3, _line(apart, "010101", l1=2.25)
    yield "lasso_just_below_threshold", 3, _line(apart, "010101", l1=2.25 - 2**-12)


def _separated() -> Iterator[Entry]:
    plane = sample(33)
    yield "complete", 1, _line([1, 2, 3, 4, 5, 6], "000111")
    yield (
        "complete_by_a_plane",
        2,
        {**plane, "y": [int(a + b > c + 0.01) for a, b, c in plane["X"]]},
    )
    yield "quasi_tie", 2, _line([1, 2, 3, 3, 4, 5], "000111")
    rare = _mapped(34, lambda a, b, c: [a, b, 0])
    yield "quasi_rare_level", 2, _plus(rare, ([0.5, 1, 1], 0), ([-1, 0.25, 1], 0))
    yield "one_class", 2, _line([1, 2, 3, 4], "1111")


def _rank_deficient() -> Iterator[Entry]:
    yield "copied_column", 1, _mapped(35, lambda a, b, c: [a, b, a])
    yield "all_indicators", 2, _mapped(36, lambda a, b, c: [a > 0, a <= 0, c])
    yield "sum_of_columns", 2, _mapped(37, lambda a, b, c: [a, b, a + b, c])
    yield "zero_column", 2, _mapped(38, lambda a, b, c: [a, 0, c])


def _not_unique() -> Iterator[Entry]:
    yield "lasso_copied_column", 2, _mapped(39, lambda a, b, c: [a, b, a], l1=0.25)
    yield "weighted_copied_column", 2, _mapped(40, lambda a, b, c: [a, -2 * a, c], **CROSSED["all"])
    lone = _plus(_mapped(41, lambda a, b, c: [a, b, 0], rows=58), ([0, 1, 1], 0), ([1, 0, 1], 1))
    yield "level_of_no_weight", 2, {**lone, "weights": [1] * 58 + [0, 0]}


def _special() -> Iterator[Entry]:
    ordered = sample(42, 200)
    pairs = sorted(zip(ordered["y"], ordered["X"]))
    yield "sorted_by_label", 1, {"X": [x for _, x in pairs], "y": [label for label, _ in pairs]}
    yield "many_rows", 1, sample(43, 1031, 2)
    yield "repeated_rows", 1, _mapped(44, lambda a, b, c: [round(a), b > 0], rows=150)
    yield "negative_columns", 1, _mapped(45, lambda a, b, c: [-4 - a, -abs(b), c])
    yield "optimum_at_zero", 1, _line([-1, -1, 2, 2], "0101")
    yield "three_rows", 1, _line([1, 2, 4], "010")
    yield "own_column_of_ones", 1, _mapped(46, lambda a, b, c: [a, 1, c], intercept=False)
    yield "lasso_drops_every_slope", 1, sample(47, l1=100)
    yield "heavy_ridge", 1, sample(48, l2=1e6)
    yield "ridge_on_a_constant", 2, _mapped(49, lambda a, b, c: [a, 3, c], l2=1)
    yield "equal_large_weights", 2, _line([1, 2, 3, 4, 5, 6], "001011", weights=[1000] * 6)
    yield "unequal_weights", 2, sample(50, weights=_cycle(1, 1, 1e6, 1, 1e-6))
    yield "offset_overshoots", 2, sample(51, offset=_cycle(6, 7, 9))
    yield "long_offsets", 2, _line([1, 2, 3, 4], "0101", offset=[1000.1, 1000.2, 1000.3, 1000.4])
    yield "nearly_equal_weights", 2, _line([0, 0, 1, 1], "0101", weights=[1, 1, 100.1, 100.2])
    yield "one_class_no_intercept", 2, _line([-2, -1, 1, 3], "1111", intercept=False)
    yield "apart_no_intercept", 2, _line([1, 2, 3, 4], "0011", intercept=False)
    yield "held_by_proportions", 2, {**_line([1, 2, 3, 4], "0011"), "y": [0, 0.25, 0.75, 1]}
    yield "one_class_ridge", 2, _line([1, 2, 3, 4], "0000", l2=1)
    yield "overlap_of_no_weight", 2, _line([1, 2, 3, 4, 5], "00110", weights=[1, 2, 1, 2, 0])
    yield "separated_with_offset", 2, _line([1, 2, 3, 4], "0011", offset=[9, 0, 0, -9])


CROSSED: dict[str, dict[str, Any]] = {
    "weights": {"weights": _cycle(0.5, 2, 1, 3.25, 1, 0.125, 4)},
    "zero_weights": {"weights": _cycle(0, 1, 1, 1, 0, 1, 1)},
    "offset": {"offset": _cycle(-1, 0.25, 0, 1.5, -0.5, 0.75, 2)},
    "proportions": {"y": _cycle(0.5, 0, 0.125, 1, 0.75, 0.875, 0.25), "weights": _cycle(8, 24)},
    "no_intercept": {"intercept": False},
}
CROSSED["all"] = {
    **CROSSED["offset"],
    **CROSSED["proportions"],
    "weights": _cycle(8, 0, 24, 2, 16),
    "intercept": False,
}
PENALTIES: dict[str, dict[str, float]] = {
    "plain": {},
    "ridge": {"l2": 3},
    "lasso": {"l1": 2},
    "elastic": {"l1": 1.5, "l2": 4},
}


def _crossed() -> Iterator[Entry]:
    """Each penalty with each option, on columns that are neither centred nor of one scale."""
    for seed, (kind, option) in enumerate(product(PENALTIES, CROSSED), 100):
        options = {**CROSSED[option], **PENALTIES[kind], "columns": 4}
        problem = _mapped(seed, lambda a, b, c, d: [1 + 2 * a, b / 4 - 0.5, c, d > 0], **options)
        yield f"{kind}_with_{option}", 1, problem


HARD = """clinical_units money_and_traces calendar_years unix_seconds near_copy_20_bits age_quartic
far_rows wrong_outlier overlap_30_bits offset_800 rare_events huge_weights tiny_weights
complete_by_a_plane quasi_tie quasi_rare_level zero_column"""


def _penalised_hard() -> Iterator[Entry]:
    groups = [
        _badly_scaled,
        _ill_conditioned,
        _extreme_tails,
        _weighted,
        _separated,
        _rank_deficient,
    ]
    for name, grade, problem in (entry for group in groups for entry in group()):
        if name in HARD.split():
            size = {"huge_weights": 1e12, "tiny_weights": 1e-12}.get(name, 0.25)
            yield f"{name}_ridge", max(grade, 2), {**problem, "l2": size}
            yield f"{name}_lasso", max(grade, 2), {**problem, "l1": size}


GROUPS = {
    group.__name__[1:]: group
    for group in (
        *(_ordinary, _badly_scaled, _ill_conditioned, _extreme_tails, _weighted, _penalised),
        *(_separated, _rank_deficient, _not_unique, _special, _crossed, _penalised_hard),
    )
}

# Parameters at which the loss, gradient and Hessian are asked for. None is at a corner of l1.
NEAR, FAR = [0.25, -0.5, 1.0, 0.125, -0.75], [3.0, 40.0, -25.0, 10.0, -8.0]
POINTS = {
    "three_columns": [[0.0] * 4, NEAR[:4], FAR[:4]],
    "offset_800": [[0.0] * 4],
    "far_rows": [[0.5, 1.0], [0.5, -1.0]],
    "complete": [[-350.0, 100.0]],
    "ridge_with_weights": [NEAR, FAR],
    "ridge_with_zero_weights": [NEAR],
    "ridge_with_no_intercept": [NEAR[:4]],
    "plain_with_offset": [NEAR],
    "plain_with_proportions": [NEAR, FAR],
    "lasso_with_weights": [NEAR],
    "elastic_with_all": [NEAR[:4]],
}
