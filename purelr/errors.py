"""Every way in which purelr declines to answer."""

from ._compat import Any, Sequence, Vector


class PurelrError(ValueError):
    """The base of the errors below. Raised itself for a figure that would be invalid."""


class InputError(PurelrError):
    """Data or options that make no problem. `row` and `column` count from 0, or are None."""

    def __init__(self, message: str, row: "int | None" = None, column: "int | None" = None):
        super().__init__(message)
        self.row = row
        self.column = column


class CollinearityError(PurelrError):
    """The named `columns` are linearly dependent, so no optimum is unique.

    Moving the parameters along `direction` changes no z, to within rounding.
    """

    def __init__(self, message: str, columns: Sequence[str] = (), direction: Vector = ()):
        super().__init__(message)
        self.columns = list(columns)
        self.direction = list(direction)


class SeparationError(PurelrError):
    """The loss falls for ever along `direction`, so no optimum is finite.

    `direction` has an integer for each parameter. In exact arithmetic it gives no row a
    negative margin; it gives every row a positive one if the separation is `complete`.
    """

    def __init__(
        self,
        message: str,
        complete: bool = False,
        direction: Sequence[int] = (),
        columns: Sequence[str] = (),
    ):
        super().__init__(message)
        self.complete = complete
        self.direction = list(direction)
        self.columns = list(columns)
        self.certificate: "dict[str, Any] | None" = None  # The oracle fills this in.


class ConvergenceError(PurelrError):
    """The solver stopped short of the optimum. `params` is its last iterate."""

    def __init__(self, message: str, params: Vector = ()):
        super().__init__(message)
        self.params = list(params)


class ProofError(PurelrError):
    """The oracle could not prove an answer, or a certificate does not hold."""
