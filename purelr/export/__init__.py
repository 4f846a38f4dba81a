"""A model as a small scorer in another language, with no dependency."""

from ..data.values import read_flag, read_text, shown
from ..errors import InputError
from ..model.model import Model
from .c import as_c
from .description import Description
from .javascript import as_javascript
from .python import as_python
from .spreadsheet import as_formula
from .sql import as_sql

__all__ = ["export"]


def export(model: Model, to: str, *, float32: bool = False, prefix: str = "model") -> str:
    """The text of a scorer: `to` is "python", "c", "sql", "js" or "spreadsheet".

    `float32` refuses a model that 32-bit floats would score wrongly, and makes C use them.
    `prefix` begins each name in C.

    >>> from purelr import Model
    >>> scorer = {}
    >>> exec(export(Model.from_params([-3, 2], names=["dose"]), "python"), scorer)
    >>> scorer["predict_proba"]({"dose": 1.5})
    0.5
    """
    if not hasattr(model, "to_dict") or not hasattr(model, "design"):
        raise InputError(f"model must be a purelr model, not {shown(model)}")
    description = Description(
        model if isinstance(model, Model) else Model.from_dict(model.to_dict())
    )
    if read_flag(float32, "float32"):
        description.require_float32_will_do()
    if read_text(to, "to") == "c":
        return as_c(description, float32, read_text(prefix, "prefix"))
    writers = {"python": as_python, "sql": as_sql, "js": as_javascript, "spreadsheet": as_formula}
    if to not in writers:
        raise InputError(f"to must be 'python', 'c', 'sql', 'js' or 'spreadsheet', not {shown(to)}")
    return writers[to](description)
