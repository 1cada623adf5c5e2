"""The shape that the data rows have in common."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from bayescope.data.tables.cells import PHRASES, VALUES, WORDS, Extent, Kind, Line, by_position, split, tokens

_COMMENT_MARK = re.compile(r"\s*(?:#+|//|[%!;](?= |%))+ *")


class Grid(NamedTuple):
    """The shape of the data rows, which a header must fit.

    Attributes
    ----------
    separator : str
        One character, or PHRASES.
    width : int
        The number of columns.
    value_columns : tuple of int
        The columns, from 0, that mostly hold numbers, dates or times.
    extents : tuple of Extent
        Where each column of aligned text lies. Empty for other text.
    widths : frozenset of int
        The numbers of cells that data rows were seen to have.
    row_names : bool
        Whether the first column could be row labels, which some programs leave out of the header.
    """

    separator: str
    width: int
    value_columns: tuple[int, ...]
    extents: tuple[Extent, ...]
    widths: frozenset[int]
    row_names: bool

    @property
    def spaced(self) -> bool:
        """Whether spaces separate the cells."""
        return self.separator in (WORDS, PHRASES)

    def names(self, line: Line) -> list[str] | None:
        """The name that this line gives each column, or None if it does not fit them."""
        mark = _COMMENT_MARK.match(line.text) if line.comment or self.spaced else None
        text = line.text
        if mark:
            text = text[mark.end() :].rjust(len(text))  # the names keep their places above the columns
        if self.width == 1:
            return split(text, self.separator)[:1]
        if self.separator == "\t" and "\t" not in text and (line.comment or self.width == len(text.split())):
            return self._spaced_names(text)
        if self.spaced:
            # A lone # may also be the name of a column that numbers the rows.
            numbered = self.row_names and len(line.cells) == self.width
            return self._spaced_names(text) or (line.cells if numbered else None)
        cells = split(text, self.separator)
        if len(cells) == self.width - 1 and self.row_names and all(cells):
            return ["", *cells]
        named = [column for column in self.value_columns if column < len(cells) and cells[column]]
        if line.comment and len(cells) != self.width:
            return None
        return cells if len(named) * 2 >= len(self.value_columns) and any(cells[1:]) else None

    def _spaced_names(self, text: str) -> list[str] | None:
        words = split(text, WORDS)
        with_units = re.findall(r"\S+(?: [(\[][^)\]]*[)\]])?", text)
        stamped = re.findall(r"(?i:date time)\b|\S+", " ".join(text.split()))
        for cells in (split(text, ","), split(text, PHRASES), with_units, words, stamped):
            if len(cells) == self.width:
                return cells
        if len(words) in self.widths and len(words) > self.width:
            return words
        spread_out = "  " in text.strip()
        if self.extents and spread_out:
            for separator in (PHRASES, WORDS):
                placed = by_position(text, self.extents, separator)
                whole = placed is not None and len(" ".join(placed).split()) == len(words)
                if placed and whole and sum(bool(placed[column]) for column in self.value_columns) > 1:
                    return placed
        return ["", *words] if self.row_names and len(words) == self.width - 1 > 1 else None


def find_grid(rows: Sequence[Line], separator: str, width: int | None = None) -> Grid:
    """The shape of these data rows. Without `width`, they have as many columns as most of them have cells."""
    spaced = separator in (WORDS, PHRASES)
    widths = Counter(len(row.cells) for row in rows)
    dense = Counter(len(row.cells) for row in rows if 2 * row.values >= len(row.filled)) if spaced else widths
    common = max(dense or widths, key=lambda count: (widths[count], count))
    if spaced:
        # Words that trail only some rows are remarks, however many rows have them.
        ends = Counter(_last_unworded(row) + 1 for row in rows if len(row.cells) == common)
        end = max(ends, key=ends.__getitem__)
        if end in dense:
            common = end
    width = width or common
    typical_width = width if width in widths else common
    typical = [row for row in rows if len(row.cells) == typical_width]
    columns = _value_columns(typical)
    may_be_aligned = spaced and any("  " in row.text for row in rows)
    return Grid(
        separator=separator,
        width=width,
        value_columns=columns,
        extents=_extents(typical, separator, width) if may_be_aligned else (),
        widths=frozenset(dense),
        row_names=_may_have_row_names(typical, separator, width, columns),
    )


def _value_columns(rows: Sequence[Line]) -> tuple[int, ...]:
    columns = []
    for column, kinds in enumerate(zip(*(row.kinds for row in rows), strict=True)):
        if sum(kind in VALUES for kind in kinds) >= max(kinds.count(Kind.TEXT), 1):
            columns.append(column)
    return tuple(columns or [at for at, kind in enumerate(rows[0].kinds) if kind in VALUES])


def _extents(rows: Sequence[Line], separator: str, width: int) -> tuple[Extent, ...]:
    """Where the columns lie in the text, if there are `width` of them and none overlaps the next."""
    extents = []
    for cells in zip(*(tokens(row.text, separator) for row in rows), strict=True):
        extents.append(Extent(min(cell.start() for cell in cells), max(cell.end() for cell in cells)))
    aligned = len(extents) == width and all(left.end <= right.start for left, right in pairwise(extents))
    return tuple(extents) if aligned else ()


def _may_have_row_names(rows: Sequence[Line], separator: str, width: int, value_columns: Sequence[int]) -> bool:
    # A separator at the end of each row also leaves the header one name short.
    if not any(row.cells[-1] for row in rows):
        return False
    if all(row.text.startswith('"') and not row.text.endswith('"') for row in rows):
        return True
    if _numbers_rows(rows) and (separator in (WORDS, PHRASES) or value_columns[-1] == width - 1):
        return not (separator == "," and _commas_may_be_in_numbers(rows))
    return 0 not in value_columns


def _numbers_rows(rows: Sequence[Line]) -> bool:
    """Whether the first cells count the rows, or are what sorting or filtering leaves of such a count."""
    if not all(re.fullmatch("[0-9]{1,7}", row.cells[0]) for row in rows):
        return False
    numbers = [int(row.cells[0]) for row in rows]
    first = numbers[:3]
    if first in ([0, 1, 2][: len(first)], [1, 2, 3][: len(first)]):
        return True
    steps = {after - before for before, after in pairwise(numbers)}
    are_years = all(re.fullmatch(r"(?:1[89]|20)\d\d", row.cells[0]) for row in rows)
    return len(set(numbers)) == len(numbers) and not are_years and (steps == {1} or len(steps) > 1)


def _commas_may_be_in_numbers(rows: Sequence[Line]) -> bool:
    """Whether a cell too many may come from a decimal comma, or from one that groups thousands."""
    grouped = all(re.search(r"(?:^|,)-?\d{1,3},\d{3}(?!\d)", row.text) for row in rows)
    return grouped or not any("." in row.text for row in rows)


def _last_unworded(row: Line) -> int:
    return max(at for at, kind in enumerate(row.kinds) if kind is not Kind.TEXT)
