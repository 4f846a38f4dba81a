"""Proved digits for `fit`'s problem, and ways to hold another implementation against them."""

from .checking import Report, assert_close, check
from .kernels import gradient, hessian, logloss, loss, predict_proba, sigmoid
from .proof import Proof, certify, describe, verify
from .suite import suite

__all__ = [
    "Proof",
    "Report",
    "assert_close",
    "certify",
    "check",
    "describe",
    "gradient",
    "hessian",
    "logloss",
    "loss",
    "predict_proba",
    "sigmoid",
    "suite",
    "verify",
]
