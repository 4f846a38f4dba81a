"""`fit`'s choice of solver and its settings, checked."""

from .coordinates.row_span import is_wide_ridge
from .data.values import read_count, read_flag, read_number, read_vector
from .errors import InputError, Option
from .maths.problem import Problem
from .runtime.floats import LARGE
from .runtime.hints import Callable, Numbers, Vector
from .solvers.limits import require_feasible, require_feasible_span
from .solvers.running import MANY_STEPS, NEWTON_STEPS, Run, Step

GD = Option("solver", "gd")


class Method:
    def __init__(
        self,
        problem: Problem,
        solver: str = "newton",
        firth: bool = False,
        start: "Numbers | None" = None,
        max_iter: "int | None" = None,
        learning_rate: "float | None" = None,
        on_step: "Callable[[Step], object] | None" = None,
    ):
        if solver not in ("newton", "gd"):
            raise InputError(f"solver must be 'newton' or 'gd', not {repr(solver)}")
        self.descent, self.firth = solver == "gd", read_firth(firth, problem)
        if self.descent and (firth or problem.l1):
            raise InputError(
                [
                    GD,
                    " needs a smooth, convex loss, so it takes neither ",
                    Option("l1"),
                    " nor ",
                    Option("firth"),
                ]
            )
        if learning_rate is not None and not self.descent:
            raise InputError(
                [Option("learning_rate"), " needs ", GD, ": Newton's method chooses its own steps"]
            )
        if not (on_step is None or callable(on_step)):
            raise InputError(f"on_step must be a function, not {type(on_step).__name__}")
        self.in_row_span = is_wide_ridge(problem) and start is None and not self.descent
        if self.in_row_span:
            require_feasible_span(problem)
        elif not problem.l1:  # A lasso works on its active columns only.
            hessians_a_step = 10 if self.firth else 1
            require_feasible(problem, hessians_a_step)
        self.learning_rate = None if learning_rate is None else read_rate(learning_rate)
        steps = MANY_STEPS if self.descent or problem.l1 else NEWTON_STEPS
        if max_iter is not None:
            steps = read_count(max_iter, "max_iter", 0)
        self.run = Run(steps, on_step, read_start(start, problem), max_iter is not None)


def read_firth(firth: bool, problem: Problem) -> bool:
    if read_flag(firth, "firth") and problem.penalised:
        raise InputError(
            [Option("firth"), " does not combine with ", Option("l1"), " or ", Option("l2")],
            "It is a penalty of its own.",
        )
    return bool(firth)


def read_rate(learning_rate: float) -> float:
    return read_number(learning_rate, "learning_rate", 1 / LARGE, LARGE)


def read_start(start: "Numbers | None", problem: Problem) -> "Vector | None":
    return None if start is None else read_params(start, "start", problem)


def read_params(params: Numbers, what: str, problem: Problem) -> list[float]:
    values = list(read_vector(params, what, problem.param_count))
    for j, value in enumerate(values):
        if value and not abs(value) * problem.peaks()[j] < LARGE:
            raise InputError(f"{what} is so large that the log-odds overflow")
    return values
