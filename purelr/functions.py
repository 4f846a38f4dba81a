"""The scalar and vector functions of `maths/`, behind input checks."""

import math

from .data.values import iterate, read_number, read_vector
from .errors import InputError
from .maths.cholesky import solve as _solve
from .maths.logistic import logit as _logit
from .maths.logistic import logloss as _logloss
from .maths.logistic import sigmoid as _sigmoid
from .maths.vector import dot as _dot
from .maths.vector import norm as _norm
from .runtime.floats import EPSILON, LARGEST
from .runtime.hints import Numbers, Rows, Sequence, Vector

ASYMMETRY = 64 * EPSILON  # Of √(A_ii·A_jj): what computing both halves of a matrix might leave.


def sigmoid(z: float) -> float:
    """σ(z) = 1 / (1 + e^-z): the probability whose log-odds are z.

    >>> sigmoid(0), sigmoid(-800), sigmoid(800)
    (0.5, 0.0, 1.0)
    """
    return _sigmoid(z if type(z) is float and z == z else read_number(z, "z"))


def logit(p: float) -> float:
    """log(p / (1 - p)), the inverse of the sigmoid.

    >>> logit(0.5), round(logit(0.75), 4), logit(1)
    (0.0, 1.0986, inf)
    """
    return _logit(read_number(p, "p", 0, 1))


def logloss(margin: float) -> float:
    """log(1 + e^-margin), where margin = y·z for a label y of ±1.

    >>> round(logloss(0), 4), logloss(-800)
    (0.6931, 800.0)
    """
    return _logloss(read_number(margin, "margin"))


def dot(a: Numbers, b: Numbers) -> float:
    """a·b = Σ a_i·b_i.

    >>> dot([1, 2, 3], [4, -5, 6])
    12.0
    """
    left = read_vector(a, "a", low=-LARGEST)
    product = float(_dot(left, read_vector(b, "b", len(left), -LARGEST)))
    if not math.isfinite(product):
        raise InputError("the dot product is too large for a float")
    return product


def norm(v: Numbers) -> float:
    """‖v‖ = √(Σ v_i²), with no overflow or underflow on the way.

    >>> norm([3, 4]), norm([1e200, 0])
    (5.0, 1e+200)
    """
    return _norm(read_vector(v, "v", low=-LARGEST))


def solve(A: Rows, b: Numbers) -> list[float]:
    """x with A·x = b, for a symmetric positive definite A.

    >>> solve([[4, 2], [2, 10]], [2, -8])
    [1.0, -1.0]
    """
    right = read_vector(b, "b")
    rows = [read_vector(row, f"A[{i}]", len(right)) for i, row in enumerate(iterate(A, "A"))]
    if len(rows) != len(right):
        raise InputError(f"A has {len(rows)} rows, where {len(right)} are needed")
    _require_symmetric(rows)
    x = _solve(rows, right)
    if x is None:
        raise InputError("A is not positive definite, to within rounding")
    if not all(map(math.isfinite, x)):
        raise InputError("the solution is too large for a float")
    return x


def _require_symmetric(A: Sequence[Vector]) -> None:
    roots = [math.sqrt(abs(row[i])) for i, row in enumerate(A)]
    for i in range(len(A)):
        for j in range(i):
            if abs(A[i][j] - A[j][i]) > ASYMMETRY * roots[i] * roots[j]:
                raise InputError(f"A is not symmetric at row {i}, column {j}", row=i, column=j)
