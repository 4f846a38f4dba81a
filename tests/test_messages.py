"""The whole text of what the mathematics and the verifier say when they refuse."""

import pytest
from problems import stored

from purelr import (
    ConvergenceError,
    InputError,
    dot,
    fit,
    logit,
    logloss,
    norm,
    oracle,
    sigmoid,
    solve,
)
from purelr.distributions import chi_squared_p, normal_width
from purelr.oracle.verifier import Data, Rejected, verify

SMALL = oracle.describe([[1], [2], [3], [4]], [0, 1, 0, 1])


@pytest.mark.parametrize(
    "call, args, message",
    [
        (sigmoid, [None], "z must be a number, not None"),
        (logit, [None], "p must be a number, not None"),
        (logloss, [None], "margin must be a number, not None"),
        (norm, [None], "v must be a sequence, not NoneType"),
        (dot, [None, []], "a must be a sequence, not NoneType"),
        (dot, [[], None], "b must be a sequence, not NoneType"),
        (dot, [[1e308], [1e308]], "the dot product is too large for a float"),
        (solve, [[], None], "b must be a sequence, not NoneType"),
        (solve, [None, []], "A must be a sequence, not NoneType"),
        (solve, [[[0]], [1]], "A is not positive definite, to within rounding"),
        (solve, [[[1e-200]], [1e200]], "the solution is too large for a float"),
        (normal_width, [None], "level must be a number, not None"),
        (normal_width, [1.5], "level must be between 0 and 1, not 1.5"),
        (normal_width, [1], "level must be above 0 and below 1"),
        (normal_width, [0], "level must be above 0 and below 1"),
    ],
)
def test_refusals(call, args, message):
    with pytest.raises(InputError) as caught:
        call(*args)
    assert str(caught.value) == message


def test_errors_carry_their_place():
    with pytest.raises(InputError) as caught:
        solve([[2, 1], [0, 2]], [1, 1])
    assert (caught.value.row, caught.value.column) == (1, 0)
    with pytest.raises(
        ConvergenceError, match="^the steps diverge: lower learning_rate$"
    ) as caught:
        fit(SMALL["X"], SMALL["y"], solver="gd", learning_rate=100, l2=5)
    assert 1e290 < abs(caught.value.params[1]) < 1e300


def test_chi_squared_near_zero():
    assert chi_squared_p(1, 2) == pytest.approx(0.6065306597126334, rel=1e-15)
    assert max(chi_squared_p(k / 7, 60) for k in range(1, 60)) == 1


@pytest.mark.parametrize(
    "change, message",
    [
        ({"y": [0, 1, 0]}, "the problem's lengths differ"),
        ({"X": [[1], [2], [3], [4, 5]]}, "the problem's rows are ragged or absent"),
        ({"weights": [0] * 4}, "the problem's rows are ragged or absent"),
        ({"y": [0, 1, 0, 1.5]}, "a y or weight is invalid"),
        ({"y": [0, 1, -0.5, 1]}, "a y or weight is invalid"),
        ({"weights": [1, 1, 1, -1]}, "a y or weight is invalid"),
        ({"l1": -0.5}, "a penalty is negative"),
        ({"l2": -0.5}, "a penalty is negative"),
        ({"intercept": "false"}, "the problem has an unknown option"),
        ({"positive": 2}, "the problem has an unknown option"),
        ({"firth": True}, "the problem has an unknown option"),
    ],
)
def test_the_verifier_checks_the_problem_too(change, message):
    with pytest.raises(Rejected) as caught:
        Data({**SMALL, **change})
    assert str(caught.value) == message


UNSETTLED = "a value is too near halfway between two roundings to settle"


@pytest.mark.parametrize(
    "part, change, message",
    [
        (None, {"format": "other"}, "this is not a purelr certificate"),
        (None, {"version": 2}, "its format version needs another purelr"),
        (None, {"sha256": ""}, "it was made for other data or options"),
        (None, {"witness": {}}, "it is malformed (KeyError: 'precision')"),
        ("claims", {"params": []}, "its claims are not the ones that its witness proves"),
        ("claims", {"digits": 1000}, UNSETTLED),
        ("claims", {"digits": 0}, "its digits are out of range"),
        ("claims", {"digits": 1001}, "its digits are out of range"),
        ("witness", {"precision": 2401}, "its precision is out of range"),
        ("witness", {"precision": 0}, "its precision is out of range"),
        ("witness", {"precision": 1}, "the basis does not bound the curvature"),
        ("witness", {"centre": ["-2", "9E-1"]}, "the centre is not near an optimum"),
        ("witness", {"centre": ["0"]}, "the number of parameters is wrong"),
        ("witness", {"centre": ["1E+99999999", "0"]}, "a number is malformed"),
        ("witness", {"basis": [["0", "0"], ["0", "0"]]}, "the basis does not bound the curvature"),
        ("witness", {"basis": [["1", "0"]]}, "the basis is not square"),
        ("witness", {"free": [1, 1]}, "free is not a set of columns"),
        ("witness", {"free": [0], "basis": [["1"]]}, "parameter 1 is not shown to be 0"),
        ("witness", {"free": [], "basis": []}, "parameter 0 is not shown to be 0"),
    ],
)
def test_a_bad_certificate_is_rejected(part, change, message):
    certificate = stored("certificate-v1.json")
    (certificate[part] if part else certificate).update(change)
    with pytest.raises(Rejected) as caught:
        verify(certificate, SMALL)
    assert str(caught.value) == message


def test_the_ends_of_the_ranges_are_accepted():
    certificate = stored("certificate-v1.json")
    certificate["claims"]["digits"], certificate["witness"]["precision"] = 1, 2400
    assert verify(certificate, SMALL)["digits"] == 1


@pytest.mark.parametrize(
    "l2, direction, message",
    [
        (0, "-0x1", "the direction does not separate the classes"),
        (1, "0x1", "the penalty stops this direction"),
    ],
)
def test_a_bad_direction_is_rejected(l2, direction, message):
    problem = oracle.describe([[1]], [1], intercept=False, l2=l2)
    certificate = {**stored("certificate-v1.json"), "sha256": Data(problem).sha256}
    certificate.update(claims={"kind": "separated"}, witness={"direction": [direction]})
    with pytest.raises(Rejected) as caught:
        verify(certificate, problem)
    assert str(caught.value) == message
