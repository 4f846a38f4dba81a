"""Proved digits for `fit`'s problem, and ways to hold another implementation against them."""

from .checking import Judge, assert_close, check
from .conformance import Conformance, conform
from .judging import Report
from .kernels import gradient, hessian, logloss, loss, predict_proba, sigmoid
from .proof import Proof, certify, describe, verify
from .scoring import Result
from .suite import suite
from .ulps import KernelReport, check_kernel, kernel_vectors

__all__ = [
    "Conformance",
    "Judge",
    "KernelReport",
    "Proof",
    "Report",
    "Result",
    "assert_close",
    "certify",
    "check",
    "check_kernel",
    "conform",
    "describe",
    "gradient",
    "hessian",
    "kernel_vectors",
    "logloss",
    "loss",
    "predict_proba",
    "sigmoid",
    "suite",
    "verify",
]
