"""Running a solver: counting its steps, and showing them to whoever is watching."""

from ..coordinates.exact import recentred
from ..coordinates.whitening import LARGE_THETA
from ..errors import ConvergenceError, Option, Wording, counted, too_flat
from ..maths.objective import Point
from ..maths.vector import norm
from ..runtime.hints import Callable, Iterator, Vector

# The default limits on steps. Descent's steps are short, and the lasso's are spread over many sets.
NEWTON_STEPS, MANY_STEPS = 1000, 10_000


class Step:
    """One iterate: its `params`, and the `loss` as the solver has it. Iteration 0 is the start."""

    def __init__(self, iteration: int, params: Vector, loss: float):
        self.iteration, self.params, self.loss = iteration, list(params), loss

    def __repr__(self) -> str:
        return f"Step(iteration={self.iteration}, params={self.params}, loss={self.loss})"


def as_step(iteration: int, point: Point, start: "Vector | None") -> Step:
    """A caller's `start` is shown as it was given: a trip through θ could change its last bit."""
    params = start if iteration == 0 and start is not None else point.params()
    if norm(point.theta) > LARGE_THETA:  # Xθ may cancel, which would cost the loss its digits.
        point = recentred(point, point.coordinates)
    return Step(iteration, params, point.loss())


class Run:
    """The steps of one fit, which may take more than one attempt. `start` is the caller's."""

    def __init__(
        self,
        max_iter: int,
        on_step: "Callable[[Step], object] | None" = None,
        start: "Vector | None" = None,
        limit_was_chosen: bool = False,
    ):
        self.max_iter, self.on_step, self.start = max_iter, on_step, start
        self.limit_was_chosen, self.steps_taken = limit_was_chosen, 0

    def finish(self, iterates: Iterator[Point], may_drift: bool = False) -> tuple[Point, Point]:
        """Run a solver to its end. Returns its last iterate, and the one before that.

        From its own start, a solver reaches the default limit on steps only by drifting on
        rounding errors. That is an error, unless the caller passes `may_drift` and judges the last
        iterate itself. No steps are then left for a later attempt.
        """
        point = before = next(iterates)
        if self.steps_taken == 0:  # A later attempt starts where the last one ended.
            self._show(point)
        for following in iterates:
            if self.steps_taken == self.max_iter:
                if may_drift and self.start is None and not self.limit_was_chosen:
                    break
                raise self._out_of_steps(point)
            before, point = point, following
            self.steps_taken += 1
            self._show(point)
        return point, before

    def _out_of_steps(self, point: Point) -> ConvergenceError:
        cause = f"the solver did not converge in {counted(self.max_iter, 'step')}"
        if self.limit_was_chosen:
            return ConvergenceError(
                cause, ["Raise ", Option("max_iter"), "."], params=point.params()
            )
        if self.start is not None:
            remedy: Wording = ["Give a ", Option("start"), " nearer the optimum, or none."]
            return ConvergenceError(cause, remedy, params=point.params())
        return too_flat(point.params(), point.is_firth)  # It drifted.

    def _show(self, point: Point) -> None:
        if self.on_step is not None:
            self.on_step(as_step(self.steps_taken, point, self.start))
