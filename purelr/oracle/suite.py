"""The conformance suite: graded problems, with the oracle's answers.

The data come from an integer generator and the four basic float operations, which IEEE 754
fixes to the bit. So they are the same on every platform.
"""

from collections.abc import Callable, Iterator
from typing import Any

from ..errors import CollinearityError, SeparationError
from .proof import certify, describe

SUITE_FORMAT, SUITE_VERSION = "purelr-suite", 1
Case = tuple[str, int, dict[str, Any]]  # Name, grade from 1 (everyday) to 3 (severe), problem.


def _sample(
    seed: int, rows: int = 60, columns: int = 3, bias: float = 0.25, **options: Any
) -> dict[str, Any]:
    """Bell-shaped columns on a grid of 1/64, and labels that follow them with noise."""
    state = seed

    def noise() -> float:
        nonlocal state
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64  # Knuth's MMIX.
        return (sum(state >> shift & 127 for shift in (36, 43, 50, 57)) - 254) / 64

    slopes = [noise() / 2 for _ in range(columns)]
    X = [[noise() for _ in slopes] for _ in range(rows)]
    y = [int(bias + sum(x * b for x, b in zip(row, slopes)) > 1.5 * noise()) for row in X]
    return {"X": X, "y": y, **options}


def _mapped(seed: int, change: Callable[..., list[float]], **options: Any) -> dict[str, Any]:
    problem = _sample(seed, **options)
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


def _ordinary() -> Iterator[Case]:
    yield "one_column", 1, _sample(1, 40, 1)
    yield "three_columns", 1, _sample(2)
    yield "ten_columns", 1, _sample(3, 300, 10)
    yield "unbalanced", 1, _sample(4, 300, bias=-3)
    yield "no_intercept", 1, _sample(5, intercept=False)
    yield "indicators", 1, _mapped(6, lambda a, b, c: [a > 0, b > 0.5, b < -0.5, c], rows=120)
    yield "correlated", 1, _mapped(7, lambda a, b, c: [a, a + b / 4, a + c / 4])


def _badly_scaled() -> Iterator[Case]:
    yield "clinical_units", 1, _mapped(8, lambda a, b, c: [50 + 10 * a, 3500 + 500 * b, c / 100])
    yield "money_and_traces", 2, _mapped(9, lambda a, b, c: [5e9 + 1e9 * a, 1e-9 * b, c])
    yield "calendar_years", 2, _mapped(10, lambda a, b, c: [2010 + round(2 * a), b, c])
    yield "unix_seconds", 2, _mapped(11, lambda a, b, c: [1.7e9 + 6400 * a, b, c])
    yield "huge_column", 3, _mapped(12, lambda a, b, c: [1e150 * a, b, c])
    yield "tiny_column", 3, _mapped(13, lambda a, b, c: [1e-150 * a, b, c])


def _ill_conditioned() -> Iterator[Case]:
    yield "near_copy_10_bits", 2, _mapped(14, lambda a, b, c: [a, a + b / 2**10, c])
    yield "near_copy_20_bits", 2, _mapped(15, lambda a, b, c: [a, a + b / 2**20, c])
    yield "near_copy_32_bits", 3, _mapped(16, lambda a, b, c: [a, a + b / 2**32, c])
    yield "age_quartic", 2, _mapped(17, lambda a, b, c: _powers(45 + 10 * a, 4), rows=120)
    yield "year_cubic", 3, _mapped(18, lambda a, b, c: _powers(2000 + 8 * a, 3), rows=120)


def _extreme_tails() -> Iterator[Case]:
    steep, trials = [-3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0], [2.0**40] * 4
    yield "far_rows", 2, _plus(_line(steep, "0010111"), ([5000], 1), ([-3000], 0))
    yield "wrong_outlier", 2, _plus(_line(steep * 60, "0001111" * 60), ([40], 0))
    yield "overlap_10_bits", 2, _plus(_line(steep, "0001111"), ([2**-10], 0))
    yield "overlap_30_bits", 3, _plus(_line(steep, "0001111"), ([2**-30], 0))
    yield "offset_800", 3, _sample(19, offset=_cycle(799.5, 800, 800.25))
    rates = [count / 2**40 for count in (900, 1500, 2100, 3900)]
    yield "rare_events", 3, {"X": [[0], [1], [2], [3]], "y": rates, "weights": trials}


def _weighted() -> Iterator[Case]:
    yield "counts", 1, _sample(20, weights=_cycle(1, 2, 3, 5))
    yield "fractional_weights", 1, _sample(21, weights=_cycle(0.25, 1.5, 0.875))
    yield "offset", 1, _sample(22, offset=_cycle(-0.5, 0, 1.25))
    yield "proportions", 2, _sample(23, y=_cycle(0, 0.25, 0.5, 0.875, 1), weights=_cycle(8, 16, 24))
    yield "huge_weights", 2, _sample(24, weights=_cycle(1e12, 3e12))
    yield "tiny_weights", 2, _sample(25, weights=_cycle(1e-12, 3e-12))


def _penalised() -> Iterator[Case]:
    apart = [-3.0, -2.0, -1.0, 0.5, 2.0, 4.0]
    yield "ridge", 1, _sample(26, l2=2.5)
    yield "ridge_wide", 2, _sample(27, 12, 20, l2=0.5)
    yield "ridge_copied_column", 2, _mapped(28, lambda a, b, c: [a, a, c], l2=1)
    yield "ridge_holds_separation", 2, _line(apart, "000111", l2=0.125)
    yield "faint_ridge_holds_separation", 3, _line(apart, "000111", l2=1e-10)
    yield "lasso", 1, _sample(29, 80, 8, l1=4)
    yield "elastic_net", 1, _sample(30, 80, 8, l1=3, l2=2)
    yield "lasso_wide", 2, _sample(31, 16, 30, l1=1)
    yield "lasso_raw_units", 2, _mapped(32, lambda a, b, c: [50 + 10 * a, 3500 + 500 * b, c], l1=2)
    yield "lasso_at_threshold", 3, _line(apart, "010101", l1=2.25)
    yield "lasso_just_below_threshold", 3, _line(apart, "010101", l1=2.25 - 2**-12)


def _separated() -> Iterator[Case]:
    plane = _sample(33)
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


def _rank_deficient() -> Iterator[Case]:
    yield "copied_column", 1, _mapped(35, lambda a, b, c: [a, b, a])
    yield "all_indicators", 2, _mapped(36, lambda a, b, c: [a > 0, a <= 0, c])
    yield "sum_of_columns", 2, _mapped(37, lambda a, b, c: [a, b, a + b, c])
    yield "zero_column", 2, _mapped(38, lambda a, b, c: [a, 0, c])


def _answer(problem: dict[str, Any]) -> dict[str, Any]:
    try:
        proof = certify(**problem)
    except SeparationError:
        return {"verdict": "separated"}
    except CollinearityError:
        return {"verdict": "rank_deficient"}
    figures = {"params": proof.params, "loglik": proof.loglik, "stderr": proof.stderr}
    return {"verdict": "optimum", **figures, "decimals": proof.decimals()}


def suite() -> dict[str, Any]:
    """Every case, as plain JSON values.

    >>> suite()["cases"][0]["name"]
    'one_column'
    """
    groups = [_ordinary, _badly_scaled, _ill_conditioned, _extreme_tails]
    groups += [_weighted, _penalised, _separated, _rank_deficient]
    cases = []
    for group in groups:
        for name, grade, given in group():
            problem = {key: v for key, v in describe(**given).items() if key != "positive"}
            header = {"name": name, "group": group.__name__[1:], "grade": grade}
            cases.append({**header, "problem": problem, "answer": _answer(problem)})
    return {"format": SUITE_FORMAT, "version": SUITE_VERSION, "cases": cases}
