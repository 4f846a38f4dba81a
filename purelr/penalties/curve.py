"""What a cross-validation found."""

from ..runtime.hints import Vector


class CrossValidation:
    """For each of the `penalties`: the mean held-out logloss, and its standard error over folds.

    `kind` is "l1" or "l2". `folds` has the fold of each row that was used, and is not saved.
    """

    def __init__(self, kind: str, penalties: Vector, losses: Vector, errors: Vector):
        self.kind, self.penalties = kind, list(penalties)
        self.losses, self.errors = list(losses), list(errors)
        self.folds: "list[int] | None" = None

    def __repr__(self) -> str:
        chosen = f"{self.kind}={self.chosen:.6g}"
        return (
            f"<{chosen}, the best of {len(self.losses)}: held-out logloss {min(self.losses):.6g}>"
        )

    @property
    def chosen(self) -> float:
        return self.penalties[self.losses.index(min(self.losses))]
