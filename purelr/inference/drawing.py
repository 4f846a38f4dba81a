"""The way to `purelr.display`, which is loaded only to draw, and which the one file lacks."""

from ..errors import PurelrError
from ..runtime.hints import Any


def notebook() -> Any:
    package = __name__.rsplit(".", 2)[0]
    try:
        return __import__(package + ".display.notebook", None, None, ["charts"])
    except ImportError:
        raise PurelrError(
            "this copy of purelr cannot draw: that needs its display folder"
        ) from None
