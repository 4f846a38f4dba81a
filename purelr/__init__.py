"""Binary logistic regression in pure Python: every answer is accurate, or an error says why not."""

from .runtime.host import OLDEST_PYTHON  # noqa: F401  # It stops an older Python here.

# isort: split
from .data.features import Feature
from .derivatives import gradient, hessian, l1_max, loss
from .errors import (
    CollinearityError,
    ConvergenceError,
    InputError,
    ProofError,
    PurelrError,
    SeparationError,
)
from .fitting import fit
from .functions import dot, logit, logloss, norm, sigmoid, solve
from .inference.metrics import Metrics
from .inference.ratio_tests import RatioTest
from .iterates import gradient_descent, newton
from .model.fitted import FittedModel
from .model.model import Model
from .selfcheck import selftest
from .solvers.running import Step
from .stream_fitting import fit_stream
from .table_fitting import fit_table

__version__ = "0.2.0"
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
    "fit_stream",
    "fit_table",
    "gradient",
    "gradient_descent",
    "hessian",
    "l1_max",
    "logit",
    "logloss",
    "loss",
    "newton",
    "norm",
    "selftest",
    "sigmoid",
    "solve",
]
