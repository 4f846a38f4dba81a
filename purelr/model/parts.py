"""Everything that makes a model, wherever it came from."""

from ..data.design import Design
from ..inference.settings import Inference
from ..penalties.curve import CrossValidation
from ..runtime.hints import Any, Label, Sequence, Vector
from .centres import Centres
from .figures import FreshFigures, SavedFigures


class Parts:
    """A model that was made from parameters alone has no `figures`."""

    def __init__(
        self,
        params: Vector,
        design: Design,
        classes: Sequence[Label],
        has_intercept: bool,
        has_offset: bool = False,
        l1: float = 0.0,
        l2: float = 0.0,
        firth: bool = False,
        figures: "SavedFigures | FreshFigures | None" = None,
        metadata: "dict[str, Any] | None" = None,
    ):
        self.params, self.design, self.classes = params, design, classes
        self.has_intercept, self.has_offset = has_intercept, has_offset
        self.l1, self.l2, self.firth = l1, l2, firth
        self.figures, self.metadata = figures, metadata or {}
        self.centres: "Centres | None" = None
        self.inference, self.standardized = Inference(), False
        self.cross_validation: "CrossValidation | None" = None
