"""Binary logistic regression in pure Python: every answer is accurate, or an error says why not."""

from .calculus import gradient, hessian, l1_max, loss
from .errors import (
    CollinearityError,
    ConvergenceError,
    InputError,
    ProofError,
    PurelrError,
    SeparationError,
)
from .features import Feature
from .fitted import FittedModel
from .fitting import Step, fit
from .likelihood import RatioTest
from .linalg import solve
from .logistic import logit, logloss, sigmoid
from .metrics import Metrics
from .model import Model
from .selfcheck import selftest
from .vector import dot, norm

__version__ = "0.1.0"
__all__ = [
    "CollinearityError",
    "ConvergenceError",
    "Feature",
    "FittedModel",
    "InputError",
    "Metrics",
    "Model",
    "ProofError",
    "PurelrError",
    "RatioTest",
    "SeparationError",
    "Step",
    "dot",
    "fit",
    "gradient",
    "hessian",
    "l1_max",
    "logit",
    "logloss",
    "loss",
    "norm",
    "selftest",
    "sigmoid",
    "solve",
]
