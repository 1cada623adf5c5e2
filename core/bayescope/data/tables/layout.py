"""Where a table starts and ends, and how its lines fall into columns."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bayescope.data.tables.blocks import Block
from bayescope.data.tables.cells import (
    PHRASES,
    SUMMARY_WORD,
    VALUES,
    Kind,
    Line,
    by_position,
    column_kind,
    kind_of,
    split,
)
from bayescope.data.tables.grid import Grid
from bayescope.data.tables.header import Header
from bayescope.data.tables.markup import Markup

MOST_COLUMNS = 100
"""Only so many are looked at for a default, or for evidence of a decimal mark."""


class Footer(NamedTuple):
    """What follows the table."""

    start: int
    """The line after the last data row."""
    lines: list[Line]
    """Those from there on that are not empty."""


class SampleRow(NamedTuple):
    """One of a table's first rows, with a cell for each column."""

    line: int
    cells: list[str]


@dataclass(frozen=True)
class Layout:
    """Where a table lies in its source, and a sample of its rows.

    Attributes
    ----------
    grid : Grid
    header : Header or None
    start : int
        The line of the first data row, from 1.
    comments : bool
        Whether a # starts a comment. False where it starts the data rows themselves.
    line_by_line : bool
        Whether cells hold the spaces that also separate them, so that each line must be split on its own.
    stray_rows : tuple of int
        Lines above the table that look like rows.
    sample : list of SampleRow
        The first rows.
    later : list of list of str
        The cells of some rows from all over the rest of the table.
    above : frozenset of str
        The text of the lines above the header.
    markup : Markup
        Empty unless the source is a sheet.
    """

    grid: Grid
    header: Header | None
    start: int
    comments: bool
    line_by_line: bool
    stray_rows: tuple[int, ...]
    sample: list[SampleRow] = field(default_factory=list)
    later: list[list[str]] = field(default_factory=list)
    above: frozenset[str] = frozenset()
    markup: Markup = field(default_factory=Markup)
    _kinds: dict[int, Kind] = field(default_factory=dict, init=False)

    def cells(self, index: int) -> list[str]:
        """A column of the sample."""
        return [row.cells[index] for row in self.sample]

    def kind(self, index: int) -> Kind:
        """What a column of the sample mostly holds."""
        if index not in self._kinds:
            self._kinds[index] = column_kind(self.cells(index))
        return self._kinds[index]

    @property
    def names(self) -> list[str]:
        """One for each column, empty where the header gives none."""
        return self._to_width(self.header.names if self.header else [])

    @property
    def header_row(self) -> int:
        """The line of the header, or 0 if there is none, as in `ReadOptions`."""
        return self.header.line if self.header else 0

    @property
    def other_names(self) -> list[list[str]]:
        """The names in the header's other rows, such as groups above and units below."""
        return self.header.others if self.header else []

    def _to_width(self, cells: list[str]) -> list[str]:
        return cells[: self.grid.width] + [""] * (self.grid.width - len(cells))

    def line(self, number: int, text: str) -> Line:
        """A line of this source, split as the table's are."""
        return Line.of(number, text, self.grid.separator, self.comments)

    def fit(self, text: str) -> list[str] | None:
        """One cell for each column, or None if it is not certain which cell belongs where."""
        grid = self.grid
        cells = split(text, grid.separator)
        if len(cells) == grid.width:
            return cells
        if not grid.spaced and len(cells) < grid.width:
            return self._to_width(cells)
        if grid.extents and (placed := by_position(text, grid.extents)):
            return placed
        if grid.spaced and len(phrases := split(text, PHRASES)) == grid.width:
            return phrases
        # Remarks and labelled settings may trail a row.
        # But one value too many means that a cell was split and the rest moved.
        last = grid.value_columns[-1]
        if len(cells) > last and cells[last]:
            in_place = all(kind_of(cells[column]) is not Kind.TEXT for column in grid.value_columns)
            rest = (kind for kind in map(kind_of, cells[last + 1 :]) if kind in (*VALUES, Kind.TEXT))
            has_label = next(rest, Kind.TEXT) is Kind.TEXT
            if in_place and has_label and not (grid.spaced and any(kind in VALUES for kind in rest)):
                return self._to_width(cells)
        return None

    def footer(self, blocks: Sequence[Block], is_row: Callable[[Line], bool] | None = None) -> Footer:
        """The lines below the last data row, among them any totals. `is_row` replaces the test for a data row."""
        is_row = is_row or self._is_row
        lines: list[Line] = []
        for block in reversed(blocks):
            end = len(block.data) - 1
            for number in reversed(range(max(block.first, self.start + 1), block.stop)):
                start = block.data.rfind(b"\n", 0, end) + 1
                if start < end:
                    line = self.line(number, block.data[start:end].decode(errors="replace"))
                    if is_row(line):
                        return Footer(number + 1, lines[::-1])
                    lines.append(line)
                end = start - 1
        return Footer(self.start + 1, lines[::-1])

    def _is_row(self, line: Line) -> bool:
        return line.is_row(self.grid.value_columns) and not self._is_summary(line)

    def _is_summary(self, line: Line) -> bool:
        label = line.filled[0]
        column = line.cells.index(label)
        if kind_of(label) is not Kind.TEXT:
            return False
        if column in self.grid.value_columns:
            return not re.search(r"\d", label) or SUMMARY_WORD.match(label) is not None
        is_category = any(label in row.cells for row in self.sample if row.line != line.number)
        return SUMMARY_WORD.match(label) is not None and not is_category
