"""How many of a table's rows were used."""


class RowCounts:
    """`by_column` counts each column's missing values and zero weights. A row may have several."""

    def __init__(self, used: int, dropped: int, by_column: dict[str, int]):
        self.used, self.dropped, self.by_column = used, dropped, by_column

    def __repr__(self) -> str:
        return f"RowCounts(used={self.used}, dropped={self.dropped}, by_column={self.by_column})"

    def account(self) -> str:
        text = f"Rows: {self.used} used, {self.dropped} dropped."
        causes = ", ".join([f"{name} {count}" for name, count in self.by_column.items()])
        return f"{text} Missing or of weight 0, by column: {causes}." if causes else text
