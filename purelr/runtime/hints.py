"""Names for annotations. MicroPython has no `typing`, and elsewhere it is slow to import."""

from .host import MICRO

TYPE_CHECKING = False
if TYPE_CHECKING or not MICRO:
    from collections.abc import Callable as Callable
    from collections.abc import Iterable as Iterable
    from collections.abc import Iterator as Iterator
    from collections.abc import Sequence as Sequence

    Vector = Sequence[float]
    Matrix = list[list[float]]  # A list of rows.
else:
    Callable = Iterable = Iterator = Sequence = Vector = Matrix = object

if TYPE_CHECKING:
    from typing import Any as Any
    from typing import Protocol, SupportsFloat, TypedDict, Union

    class Named(Protocol):
        """A table that cannot be iterated over, such as pyarrow's."""

        @property
        def columns(self) -> Any: ...

    Label = Union[str, bool, int, float]
    Labels = Iterable[Union[str, SupportsFloat]]
    Numbers = Iterable[SupportsFloat]
    Rows = Iterable[Numbers]
    # Rows of numbers, records, or a table of any library. Those have no type in common.
    Data = Union[Iterable[Any], Named]
    PerRow = Union[Numbers, float, None]  # A number for each row, or one for all.

    class TableRow(TypedDict):
        """A parameter's line in a model's table. A figure that is withheld is None."""

        name: str
        estimate: float
        stderr: "float | None"
        z: "float | None"
        p: "float | None"
        lower: "float | None"
        upper: "float | None"

else:
    Any = Label = Labels = Numbers = Rows = Data = PerRow = TableRow = object
