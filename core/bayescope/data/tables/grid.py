"""The shape that the data rows have in common."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from bayescope.data.tables.cells import PHRASES, VALUES, WORDS, Kind, Line, by_position, split, tokens

_COMMENT_MARK = re.compile(r"\s*(?:#+|//|[%!;](?= |%))+ *")


class Grid(NamedTuple):
    """The shape of the data rows, which a header must fit."""

    separator: str
    width: int
    value_columns: tuple[int, ...]
    extents: tuple[tuple[int, int], ...]
    """Where each column of aligned text starts and ends. Empty for other text."""
    widths: frozenset[int]
    row_names: bool
    """Whether the first column could be row labels, which some programs leave out of the header."""

    @property
    def spaced(self) -> bool:
        return self.separator in (WORDS, PHRASES)

    def names(self, line: Line) -> list[str] | None:
        """The name that this line gives each column, or None if it does not fit them."""
        mark = _COMMENT_MARK.match(line.text) if line.comment or self.spaced else None
        text = " " * mark.end() + line.text[mark.end() :] if mark else line.text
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
        for separator in (PHRASES, WORDS) if self.extents and spread_out else ():
            placed = by_position(text, self.extents, separator)
            whole = placed is not None and len(" ".join(placed).split()) == len(words)
            if placed and whole and sum(bool(placed[column]) for column in self.value_columns) > 1:
                return placed
        return ["", *words] if self.row_names and len(words) == self.width - 1 > 1 else None


def find_grid(rows: Sequence[Line], separator: str, width: int | None = None) -> Grid:
    widths = Counter(len(row.cells) for row in rows)
    spaced = separator in (WORDS, PHRASES)
    dense = Counter(len(row.cells) for row in rows if 2 * row.values >= len(row.filled)) if spaced else widths
    common = max(dense or widths, key=lambda count: (widths[count], count))
    if spaced:
        # Words that trail only some rows are remarks, however many rows have them.
        ends = Counter(_last_unworded(row) + 1 for row in rows if len(row.cells) == common)
        end = max(ends, key=ends.__getitem__)
        common = end if end in dense else common
    width = width or common
    typical = [row for row in rows if len(row.cells) == (width if width in widths else common)]
    columns = []
    for column, kinds in enumerate(zip(*(row.kinds for row in typical), strict=True)):
        if sum(kind in VALUES for kind in kinds) >= max(kinds.count(Kind.TEXT), 1):
            columns.append(column)
    columns = columns or [at for at, kind in enumerate(typical[0].kinds) if kind in VALUES]
    extents: list[tuple[int, int]] = []
    if spaced and any("  " in row.text for row in rows):
        spans = zip(*([token.span() for token in tokens(row.text, separator)] for row in typical), strict=True)
        extents = [(min(start for start, _ in span), max(end for _, end in span)) for span in spans]
    aligned = len(extents) == width and all(left[1] <= right[0] for left, right in pairwise(extents))
    in_quotes = all(row.text.startswith('"') and not row.text.endswith('"') for row in typical)
    # A separator at the end of each row also leaves the header one name short.
    ends_filled = any(row.cells[-1] for row in typical)
    numbered = _numbers_rows(typical) and (spaced or columns[-1] == width - 1)
    labelled = ends_filled and (0 not in columns or in_quotes or numbered)
    if separator == "," and numbered and not in_quotes and _commas_may_be_in_numbers(typical):
        labelled = False
    return Grid(separator, width, tuple(columns), tuple(extents) if aligned else (), frozenset(dense), labelled)


def _numbers_rows(rows: Sequence[Line]) -> bool:
    """Whether the first cells count the rows, or are what sorting or filtering leaves of such a count."""
    if not all(re.fullmatch("[0-9]{1,7}", row.cells[0]) for row in rows):
        return False
    numbers = [int(row.cells[0]) for row in rows]
    if numbers[:3] in (list(range(start, start + len(numbers[:3]))) for start in (0, 1)):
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
