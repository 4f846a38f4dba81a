"""Every way in which purelr declines to answer."""

from .runtime.hints import TYPE_CHECKING, Callable, Sequence, Vector


class Option:
    """An option that a message mentions. Python and the command line each spell it their way."""

    def __init__(self, name: str, value: "str | bool | None" = None):
        self.name, self.value = name, value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Option) and str(self) == str(other)

    def __str__(self) -> str:
        return self.name if self.value is None else f"{self.name}={repr(self.value)}"


if TYPE_CHECKING:
    Wording = Sequence["str | Option"]  # Plain text, or a list of text and options.
else:
    Wording = object


def _spelled(wording: Wording, spell: Callable[[Option], str]) -> str:
    return "".join([part if isinstance(part, str) else spell(part) for part in wording])


def _message(cause: Wording, remedy: Wording, spell: Callable[[Option], str]) -> str:
    return _spelled(cause, spell) + (f". {_spelled(remedy, spell)}" if remedy else "")


def listed(names: Sequence[str]) -> str:
    """Names for a message, which stays short however many there are."""
    return ", ".join(names[:12]) + (f" and {len(names) - 12} more" if len(names) > 12 else "")


class PurelrError(ValueError):
    """The base of the errors below. Raised itself for a figure that would be invalid.

    `cause` says what is wrong, and `remedy` what to do, if anything can be done. `options` names
    the options in the remedy, and `columns` the columns to blame.
    """

    def __init__(self, cause: Wording, remedy: Wording = "", columns: Sequence[str] = ()):
        super().__init__(_message(cause, remedy, str))
        self._wording = cause, remedy
        self.cause, self.remedy = _spelled(cause, str), _spelled(remedy, str)
        self.options = [part.name for part in remedy if isinstance(part, Option)]
        self.columns = list(columns)

    def message(self, spell: Callable[[Option], str]) -> str:
        """The cause and the remedy, with each option as `spell` writes it."""
        return _message(self._wording[0], self._wording[1], spell)


class InputError(PurelrError):
    """Data or options that make no problem. `row` and `column` count from 0, or are None."""

    def __init__(
        self,
        cause: Wording,
        remedy: Wording = "",
        columns: Sequence[str] = (),
        row: "int | None" = None,
        column: "int | None" = None,
    ):
        super().__init__(cause, remedy, columns)
        self.row, self.column = row, column


class CollinearityError(PurelrError):
    """The named `columns` are linearly dependent, so no optimum is unique.

    Moving the parameters along `direction` changes no z, to within rounding.
    """

    def __init__(
        self,
        cause: Wording,
        remedy: Wording = "",
        columns: Sequence[str] = (),
        direction: Vector = (),
    ):
        super().__init__(cause, remedy, columns)
        self.direction = list(direction)


class SeparationError(PurelrError):
    """The loss falls for ever along `direction`, so no optimum is finite.

    `direction` has an integer for each parameter. In exact arithmetic it gives no row a
    negative margin; it gives every row a positive one if the separation is `complete`.
    """

    def __init__(
        self,
        cause: Wording,
        remedy: Wording = "",
        columns: Sequence[str] = (),
        direction: Sequence[int] = (),
        complete: bool = False,
    ):
        super().__init__(cause, remedy, columns)
        self.direction, self.complete = list(direction), complete
        self.certificate: "dict[str, object] | None" = None  # The oracle fills this in.


class ConvergenceError(PurelrError):
    """The solver stopped short of an optimum that the check accepts. `params` is where."""

    def __init__(
        self, cause: Wording, remedy: Wording = "", columns: Sequence[str] = (), params: Vector = ()
    ):
        super().__init__(cause, remedy, columns)
        self.params = list(params)


class ProofError(PurelrError):
    """The oracle could not prove an answer, or a certificate does not hold."""
