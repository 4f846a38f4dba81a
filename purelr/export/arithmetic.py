"""An addend as an expression. Each language supplies its own spelling of a few things."""

from collections.abc import Sequence

from .description import Addend


class Spelling:
    """As in Python. Field j has been read into a variable: a number, or the place of a level."""

    def number(self, value: float) -> str:
        return repr(float(value))

    def field(self, j: int) -> str:
        return f"x{j}"

    def lookup(self, effects: Sequence[float], index: str) -> str:
        return f"({', '.join(map(self.number, effects))},)[{index}]"

    def power(self, x: str, exponent: int) -> str:
        return f"{x} ** {exponent}"

    def function(self, name: str, x: str) -> str:
        return f"{name}({x})"

    def centred(self, addend: Addend, product: str) -> str:
        size = abs(addend.centre)
        text = str(size) if isinstance(size, int) else self.number(size)
        return f"({product} {'-' if addend.centre > 0 else '+'} {text})"

    def addend(self, addend: Addend) -> str:
        effect = self.number(addend.effects[0])
        if addend.strides:
            steps = [self.field(j) + (f" * {n}" if n > 1 else "") for j, n in addend.strides]
            effect = self.lookup(addend.effects, " + ".join(steps))
        if not addend.factors:
            return effect
        product = " * ".join(self._factor(*factor) for factor in addend.factors)
        if addend.centre:
            return f"{effect} * {self.centred(addend, product)}"
        return f"{effect} * ({product})" if len(addend.factors) > 1 else f"{effect} * {product}"

    def _factor(self, j: int, transform: "str | int | None") -> str:
        if isinstance(transform, int):
            return self.power(self.field(j), transform)
        return self.field(j) if transform is None else self.function(transform, self.field(j))
