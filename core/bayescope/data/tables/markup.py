"""What a sheet holds besides its values: hidden rows, merged cells and the like."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Cell(NamedTuple):
    """The place of a cell, counted from 0. As text it is a reference such as B7."""

    row: int
    column: int

    def __str__(self) -> str:
        letters = ""
        rest = self.column + 1
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{self.row + 1}"


@dataclass
class Markup:
    """The hidden, merged, uncomputed and stray cells of a sheet. Rows and columns are counted from 0."""

    hidden_rows: list[int] = field(default_factory=list)
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[tuple[Cell, int]] = field(default_factory=list)
    """The first cell of each merged range, and its last row."""
    uncomputed: list[Cell] = field(default_factory=list)
    """Formulas whose values were never stored."""
    strays: list[Cell] = field(default_factory=list)
    """The few cells that lie far from all the others."""
    without_strays: bytes | None = None
    """The workbook without them, since a sheet is held in memory out to its farthest cell."""
