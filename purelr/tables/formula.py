"""R's formulas, parsed and never evaluated.

formula  = name "~" sum
sum      = ["+" | "-"] part {("+" | "-") part}        where a part at the top may be 0 or 1
part     = product {"*" product}
product  = atom {":" atom}
atom     = name | "." | "(" sum ")" | ("C" | "log" | "sqrt") "(" name ")" | "I(" name "^" n ")"
"""

from ..data.terms import MOST_POWER
from ..errors import InputError, Option, Wording
from ..runtime.hints import Any, Callable, Sequence

MOST_TERMS = 1000
DEEPEST = 20  # Of brackets.
GRAMMAR = "A formula has names, + - . : * and brackets, C(), log(), sqrt() and I(x^2)."


class Token:
    """`kind` is "name", "number", "end", or the symbol itself."""

    def __init__(self, kind: str, text: str, start: int):
        self.kind, self.text, self.start = kind, text, start


class Use:
    """A column as a formula uses it: with a transform, inside C(), or as it is."""

    def __init__(
        self, token: Token, transform: "str | int | None" = None, as_category: bool = False
    ):
        self.token, self.transform, self.as_category = token, transform, as_category


class Operation:
    """Operands joined by one of + * and :. A sum's operands each have a sign."""

    def __init__(self, symbol: str, operands: "list[Operation | Use]", signs: Sequence[str] = ()):
        self.symbol, self.operands, self.signs = symbol, operands, signs


class Formula:
    """`intercept` is None unless the formula says. `uses` has every column that it names."""

    def __init__(self, text: str):
        self.text = text
        self.intercept: "bool | None" = None
        self.uses: list[Use] = []
        self._tokens, self._next = self._tokenised(), 0
        self.target = self._take("name", "the target's name").text
        self._take("~", "~")
        self.tree = self._sum(0)
        self._take("end", "an operator")
        wrapped = {use.token.text for use in self.uses if use.as_category}
        for use in self.uses:
            if use.token.text in wrapped and not use.as_category:
                cause = f"{use.token.text} stands both inside C() and outside it"
                raise self.error(
                    use.token.start, cause, "Put it inside C() everywhere, or nowhere."
                )

    def error(self, start: int, cause: str, remedy: Wording = GRAMMAR) -> InputError:
        marked = f"{self.text[max(0, start - 30) : start]}▸{self.text[start : start + 30]}"
        return InputError(
            f"at character {start + 1} of the formula, {repr(marked)}: {cause}", remedy
        )

    def _tokenised(self) -> list[Token]:
        text, tokens, start = self.text, [], 0
        while start < len(text):
            end = start + 1
            if text[start] == "`":
                end = text.find("`", start + 1) + 1
                if end <= start + 2:
                    raise self.error(start, "this backtick is not closed, or holds nothing", "")
                tokens.append(Token("name", text[start + 1 : end - 1], start))
            elif _is_in_name(text[start]):
                while end < len(text) and _is_in_name(text[end]):
                    end += 1
                word = text[start:end]
                kind = "." if word == "." else "number" if word[0] in "0123456789" else "name"
                tokens.append(Token(kind, word, start))
            elif text[start] in "~+-*:()^":
                tokens.append(Token(text[start], text[start], start))
            elif text[start] == "," and tokens and tokens[0].text == "cbind":
                raise self.error(
                    0,
                    "there is no cbind",
                    ["Make the successes the target, and give ", Option("trials"), "."],
                )
            elif not text[start].isspace():
                raise self.error(start, f"{repr(text[start])} has no meaning here")
            start = end
        return tokens + [Token("end", "", len(text))]

    def _peek(self) -> str:
        return self._tokens[self._next].kind

    def _take(self, kind: str, expected: str) -> Token:
        token = self._tokens[self._next]
        if token.kind != kind:
            hint = " Put an unusual name in backticks." if token.kind in ("name", "number") else ""
            raise self.error(token.start, f"{expected} should come here", GRAMMAR + hint)
        self._next += 1
        return token

    def _sum(self, depth: int) -> Operation:
        operands, signs = [], []
        sign = self._take(self._peek(), "").kind if self._peek() in ("+", "-") else "+"
        while True:
            token = self._tokens[self._next]
            if depth == 0 and token.kind == "number" and token.text in ("0", "1"):
                self._next += 1
                self.intercept = (token.text == "1") == (sign == "+")
            else:
                operands.append(
                    self._joined("*", lambda: self._joined(":", lambda: self._atom(depth)))
                )
                signs.append(sign)
            if self._peek() not in ("+", "-"):
                return Operation("+", operands, signs)
            sign = self._take(self._peek(), "").kind

    def _joined(self, symbol: str, operand: Callable[[], Any]) -> Any:
        operands = [operand()]
        while self._peek() == symbol:
            self._next += 1
            operands.append(operand())
        return operands[0] if len(operands) == 1 else Operation(symbol, operands)

    def _atom(self, depth: int) -> "Operation | Use":
        if self._peek() == ".":
            return Use(self._take(".", ""))
        if self._peek() == "(":
            bracket = self._take("(", "")
            if depth == DEEPEST:
                raise self.error(bracket.start, f"brackets are more than {DEEPEST} deep", "")
            inner = self._sum(depth + 1)
            self._take(")", "an operator or )")
            return inner
        name = self._take("name", "a column's name")
        self.uses.append(self._call(name) if self._peek() == "(" else Use(name))
        return self.uses[-1]

    def _call(self, function: Token) -> Use:
        if function.text in ("factor", "as.factor"):
            raise self.error(function.start, f"there is no {function.text}", "Write C() for it.")
        if function.text not in ("C", "log", "sqrt", "I"):
            raise self.error(function.start, f"there is no function {function.text}")
        self._take("(", "")
        use = Use(self._take("name", "a column's name"), as_category=function.text == "C")
        if function.text == "I":
            self._take("^", "^")
            power = self._take("number", "a power")
            if power.text not in map(str, range(1, MOST_POWER + 1)):
                raise self.error(
                    power.start, f"a power must be a whole number up to {MOST_POWER}", ""
                )
            use.transform = int(power.text)
        elif function.text != "C":
            use.transform = function.text
        self._take(")", ")")
        return use


def _is_in_name(character: str) -> bool:
    """Letters of any script, with their accents, but none of its symbols or spaces."""
    return character in "._" or ("a" + character).isidentifier()
