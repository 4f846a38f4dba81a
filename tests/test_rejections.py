"""Each requirement of the verifier rejects what it is there to reject."""

import pytest
from problems import stored

from purelr import oracle
from purelr.oracle.verifier import Data, Rejected, verify

SMALL = oracle.describe([[1], [2], [3], [4]], [0, 1, 0, 1])


@pytest.mark.parametrize(
    "change, message",
    [
        ({"y": [0, 1, 0]}, "lengths"),
        ({"X": [[1], [2], [3], [4, 5]]}, "ragged"),
        ({"weights": [0] * 4}, "ragged"),
        ({"y": [0, 1, 0, 1.5]}, "invalid"),
        ({"y": [0, 1, -0.5, 1]}, "invalid"),
        ({"weights": [1, 1, 1, -1]}, "invalid"),
        ({"l1": "1e999999999"}, "malformed"),
        ({"l1": None}, "not a number"),
        ({"l1": -0.5}, "negative"),
        ({"l2": -0.5}, "negative"),
        ({"intercept": "false"}, "unknown option"),
        ({"positive": 2}, "unknown option"),
        ({"firth": True}, "unknown option"),
    ],
)
def test_the_verifier_checks_the_problem_too(change, message):
    with pytest.raises(Rejected) as caught:
        Data({**SMALL, **change}, "exact")
    assert message in str(caught.value)


@pytest.mark.parametrize(
    "part, change, message",
    [
        (None, {"format": "other"}, "not a purelr"),
        (None, {"version": 3}, "version"),
        (None, {"sha256": ""}, "other data"),
        (None, {"witness": {}}, "malformed"),
        ("claims", {"params": []}, "claims are not"),
        ("claims", {"digits": 1000}, "halfway"),
        ("claims", {"digits": 0}, "digits"),
        ("claims", {"digits": 1001}, "digits"),
        ("witness", {"precision": 2401}, "precision"),
        ("witness", {"precision": 0}, "precision"),
        ("witness", {"precision": 1}, "curvature"),
        ("witness", {"centre": ["-2", "9E-1"]}, "not near"),
        ("witness", {"centre": ["0"]}, "number of parameters"),
        ("witness", {"centre": ["1E+99999999", "0"]}, "malformed"),
        ("witness", {"basis": [["0", "0"], ["0", "0"]]}, "curvature"),
        ("witness", {"basis": [["1", "0"]]}, "not square"),
        ("witness", {"free": [1, 1]}, "free"),
        ("witness", {"free": [0], "basis": [["1"]]}, "parameter 1"),
        ("witness", {"free": [], "basis": []}, "parameter 0"),
    ],
)
def test_a_bad_certificate_is_rejected(part, change, message):
    certificate = stored("certificate-v1.json")
    (certificate[part] if part else certificate).update(change)
    with pytest.raises(Rejected) as caught:
        verify(certificate, SMALL)
    assert message in str(caught.value)


def test_the_ends_of_the_ranges_are_accepted():
    certificate = stored("certificate-v1.json")
    certificate["claims"]["digits"], certificate["witness"]["precision"] = 1, 2400
    assert verify(certificate, SMALL)["digits"] == 1


@pytest.mark.parametrize(
    "l2, direction, message", [(0, "-0x1", "does not separate"), (1, "0x1", "penalty")]
)
def test_a_bad_direction_is_rejected(l2, direction, message):
    problem = oracle.describe([[1]], [1], intercept=False, l2=l2)
    certificate = {**stored("certificate-v1.json"), "sha256": Data(problem, "doubles").sha256}
    certificate.update(claims={"kind": "separated"}, witness={"direction": [direction]})
    with pytest.raises(Rejected) as caught:
        verify(certificate, problem)
    assert message in str(caught.value)
