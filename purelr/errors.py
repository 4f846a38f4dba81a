"""Every way in which purelr declines to answer."""

from .runtime.hints import TYPE_CHECKING, Callable, Sequence, Vector


class Option:
    """An option that a message mentions. Python and the command line each spell it their way."""

    def __init__(self, name: str, value: "str | bool | list[str] | None" = None):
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
    """Names to choose from, for a message. Culprits are never cut short like this."""
    return ", ".join(names[:60]) + (f" and {len(names) - 60} more" if len(names) > 60 else "")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


class PurelrError(ValueError):
    """The base of the errors below. Raised itself for a figure that would be invalid.

    `cause` says what is wrong, and `remedy` what to do, if anything can be done. `options` names
    the options in the remedy, and `columns` the columns to blame.
    """

    def __init__(self, cause: Wording, remedy: Wording = "", columns: Sequence[str] = ()):
        super().__init__(_message(cause, remedy, str))
        self.cause_parts, self.remedy_parts = cause, remedy
        self.cause, self.remedy = _spelled(cause, str), _spelled(remedy, str)
        self.options = [part.name for part in remedy if isinstance(part, Option)]
        self.columns = list(columns)

    def message(self, spell: Callable[[Option], str]) -> str:
        """The cause and the remedy, with each option as `spell` writes it."""
        return _message(self.cause_parts, self.remedy_parts, spell)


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

    Moving the parameters along `direction` changes no z, to within rounding. `redundant` has the
    last column of each dependence: without those, the rest are independent.
    """

    def __init__(
        self,
        cause: Wording,
        remedy: Wording = "",
        columns: Sequence[str] = (),
        direction: Vector = (),
        redundant: Sequence[str] = (),
    ):
        super().__init__(cause, remedy, columns)
        self.direction, self.redundant = list(direction), list(redundant)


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


def too_flat(params: Vector, firth: bool = False) -> ConvergenceError:
    if firth:
        return ConvergenceError(
            "Firth's loss is flat to within rounding, so floats cannot locate its minimum: the "
            "offsets, weights, outliers or correlations are extreme",
            params=params,
        )
    return ConvergenceError(
        "the loss is flat to within rounding, so floats cannot locate its optimum. Either the "
        "classes overlap only by rounding error, or the offsets, weights, penalty, outliers or "
        "correlations are extreme",
        ["For the first, set ", Option("firth", True), " or a larger ", Option("l2"), "."],
        params=params,
    )


class ProofError(PurelrError):
    """The oracle could not prove an answer, or a certificate does not hold."""
