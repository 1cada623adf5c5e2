"""Finding the table among a source's lines: where it starts and ends, and what its columns are."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from bayescope.data.tables.cells import (
    PHRASES,
    STAMP,
    VALUES,
    WORDS,
    Kind,
    Line,
    by_position,
    is_comment,
    kind_of,
    split,
    tokens,
)
from bayescope.data.tables.header import Grid, Header, find_header, folded, is_numeric_header
from bayescope.data.tables.records import ReadOptions, TableError, quoted
from bayescope.data.tables.separator import find_separator
from bayescope.data.tables.text import Block, numbered_lines

_SAMPLE_SIZES = (300, 3_000, 50_000)
_PREAMBLE_ROWS = 5
_SUMMARY = re.compile(
    r"(?:grand |sub-?)?(?:totals?|totale|totaal|sum|summe|somme|suma|gesamt|insgesamt|mean|average|avg"
    r"|mittelwert|median|min|max|minimum|maximum|std|stdev|sd|count|合计|合計)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Layout:
    grid: Grid
    header: Header | None
    start: int
    """The line of the first data row."""
    comments: bool
    """False where a # starts the data rows themselves."""
    line_by_line: bool
    """Whether cells hold the spaces that also separate them."""
    stray_rows: tuple[int, ...]
    """Lines above the table that look like rows."""
    sample: list[tuple[int, list[str]]] = field(default_factory=list)
    """The first rows: line number and cells."""

    @property
    def names(self) -> list[str]:
        """One for each column, empty where the header gives none."""
        given = self.header.names if self.header else []
        return (given + [""] * self.grid.width)[: self.grid.width]

    def line(self, number: int, text: str) -> Line:
        return Line.of(number, text, self.grid.separator, self.comments)

    def fit(self, text: str) -> list[str] | None:
        """One cell for each column, or None if it is not certain which cell belongs where."""
        grid = self.grid
        cells = split(text, grid.separator)
        if len(cells) == grid.width:
            return cells
        if not grid.spaced and len(cells) < grid.width:
            return cells + [""] * (grid.width - len(cells))
        if grid.extents and (placed := by_position(text, grid.extents)):
            return placed
        if grid.spaced and len(phrases := split(text, PHRASES)) == grid.width:
            return phrases
        # Remarks may trail a row, but one value too many means that a cell was split and the rest moved.
        last = grid.value_columns[-1]
        if len(cells) > grid.width and cells[last]:
            in_place = all(kind_of(cells[column]) is not Kind.TEXT for column in grid.value_columns)
            if in_place and not any(kind_of(cell) in VALUES for cell in cells[last + 1 :]):
                return cells[: grid.width]
        return None

    def footer(self, blocks: Sequence[Block]) -> list[Line]:
        """The lines after the last data row."""
        columns = self.grid.value_columns
        lines: list[Line] = []
        for block in reversed(blocks):
            end = len(block.data) - 1
            for number in reversed(range(max(block.first, self.start + 1), block.first + block.count)):
                start = block.data.rfind(b"\n", 0, end) + 1
                line = self.line(number, block.data[start:end].decode(errors="replace"))
                if line.is_row(columns) and not self._is_summary(line):
                    return lines[::-1]
                lines.append(line)
                end = start - 1
        return lines[::-1]

    def _is_summary(self, line: Line) -> bool:
        label = line.filled[0]
        column = line.cells.index(label)
        if kind_of(label) is not Kind.TEXT:
            return False
        if column in self.grid.value_columns:
            return not re.search(r"\d", label) or _SUMMARY.match(label) is not None
        is_category = any(label in cells for number, cells in self.sample if number != line.number)
        return _SUMMARY.match(label) is not None and not is_category


def find_layout(blocks: Sequence[Block], options: ReadOptions) -> Layout:
    if not any(block.data.strip() for block in blocks):
        raise TableError("There is no table: the source is empty.")
    last = blocks[-1].first + blocks[-1].count - 1
    if (options.header_row or 0) > last:
        raise TableError(f"The header cannot be on line {options.header_row}: the last line is {last}.")
    for size in _SAMPLE_SIZES:
        texts = _first_lines(blocks, options.header_row or 1, size)
        separator = find_separator([text for _, text in texts], options.separator)
        comments = not _rows_start_with_hash([text for _, text in texts], separator)
        lines = [Line.of(number, text, separator, comments) for number, text in texts]
        rows = [line for line in lines[bool(options.header_row) :] if line.values > 1]
        if 4 * len(rows) > len(lines) or lines[-1].number == last:
            break
    if not rows:
        raise TableError(_why_no_rows(lines))
    return _lay_out(lines, rows, separator, comments, options)


def _first_lines(blocks: Sequence[Block], first: int, count: int) -> list[tuple[int, str]]:
    lines = []
    characters = 0
    for number, text in numbered_lines(blocks, first):
        lines.append((number, text))
        characters += len(text)
        if len(lines) >= count or (len(lines) >= count // 8 and characters > 400 * count):
            break
    return lines


def _rows_start_with_hash(texts: Sequence[str], separator: str) -> bool:
    marked = [is_comment(text) for text in texts if Line.of(0, text, separator, comments=False).values > 1]
    return bool(marked) and all(marked) and re.match(r"#\d", texts[-1]) is not None


def _why_no_rows(lines: Sequence[Line]) -> str:
    filled = [line for line in lines if not line.blank and not line.comment]
    if example := next((line for line in filled if line.values), None):
        return (
            "No row has the two numbers, or the date and the number, that x and y need. "
            f"Line {example.number} is {quoted(example.text)}."
        )
    if len(filled) <= 1:
        return "The table has no data rows."
    return f"No rows of numbers or dates were found. Line {filled[1].number} is {quoted(filled[1].text)}."


def _lay_out(
    lines: list[Line], rows: list[Line], separator: str, comments: bool, options: ReadOptions
) -> Layout:
    wanted = [folded(name) for name in (options.x, options.y) if name and not name.strip().isdecimal()]
    if options.header_row:
        columns = _grid(rows[:10], separator).value_columns
        ends = (line.number for line in lines if line.number > rows[0].number and line.is_heading(columns))
        end = next(ends, lines[-1].number + 1)
        rows = [row for row in rows if row.number < end]
    grid = _grid(rows, separator)
    header: Header | None = None
    anchor = 0
    if options.header_row:
        header = Header(lines[0].number, grid.names(lines[0]) or lines[0].cells, [])
        anchor = lines.index(rows[0])
    else:
        anchor = _first_complete_row(lines, grid, wanted)
    if options.header_row is None:
        header = find_header(lines[:anchor], grid, wanted)
    start = _first_row(lines, anchor, header, grid)
    if options.header_row is None and (header is None or header.line < lines[start].number - 1):
        below = [row for row in rows if row.number > lines[start].number]
        if is_numeric_header(lines[start], below, grid) and not _names_all(header, grid):
            header = Header(lines[start].number, lines[start].cells, [])
            start = _first_row(lines, lines.index(below[0]), header, grid)
    body = [line for line in lines[start:] if not line.blank and not line.comment]
    if options.header_row != 0:
        _check_header_width(header, lines[:start], body, grid)
    if header and len(header.names) > grid.width:
        grid = _grid(rows, separator, width=len(header.names))
    line_by_line = separator == PHRASES or (
        separator == WORDS and any(re.search(STAMP, line.text) for line in body)
    )
    strays = (row for row in rows if row.number < (header.line if header else lines[start].number))
    stray_rows = tuple(row.number for row in strays if row.tally(grid.value_columns)[0] > 1)
    layout = Layout(grid, header, lines[start].number, comments, line_by_line, stray_rows)
    fitted = ((line.number, layout.fit(line.text)) for line in body if line.values)
    return replace(layout, sample=[(number, cells) for number, cells in fitted if cells])


def _grid(rows: Sequence[Line], separator: str, width: int | None = None) -> Grid:
    widths = Counter(len(row.cells) for row in rows)
    spaced = separator in (WORDS, PHRASES)
    dense = Counter(len(row.cells) for row in rows if 2 * row.values >= len(row.filled)) if spaced else widths
    common = max(dense or widths, key=lambda count: (widths[count], count))
    width = width or common
    typical = [row for row in rows if len(row.cells) == (width if width in widths else common)]
    columns = []
    for column, kinds in enumerate(zip(*(row.kinds for row in typical), strict=True)):
        if sum(kind in VALUES for kind in kinds) >= max(kinds.count(Kind.TEXT), 1):
            columns.append(column)
    columns = columns or [at for at, kind in enumerate(typical[0].kinds) if kind in VALUES]
    extents: list[tuple[int, int]] = []
    if spaced and any("  " in row.text for row in rows):
        spans = zip(
            *([token.span() for token in tokens(row.text, separator)] for row in typical), strict=True
        )
        extents = [(min(start for start, _ in span), max(end for _, end in span)) for span in spans]
    aligned = len(extents) == width and all(left[1] <= right[0] for left, right in pairwise(extents))
    labelled = 0 not in columns or all(
        (row.text.startswith('"') and not row.text.endswith('"')) or (spaced and row.cells[0].isdecimal())
        for row in typical
    )
    return Grid(separator, width, tuple(columns), tuple(extents) * aligned, frozenset(widths), labelled)


def _first_complete_row(lines: Sequence[Line], grid: Grid, wanted: Sequence[str]) -> int:
    """Its index in `lines`, past any short run of settings that happen to be numbers."""
    columns = grid.value_columns
    complete = [at for at, line in enumerate(lines) if line.values > 1 and len(line.cells) == grid.width]
    complete = [at for at in complete if lines[at].is_row(columns)] or complete
    for at in range(complete[0] + 1, complete[-1]):
        if not lines[at].is_heading(columns):
            continue
        before = [row for row in complete if row < at]
        if not before:
            continue
        own = find_header(lines[: before[0]], grid, wanted)
        names, own_names = set(map(folded, lines[at].cells)), set(map(folded, own.names if own else []))
        asked_for = bool(wanted) and set(wanted) <= names and not set(wanted) <= own_names
        set_apart = own is None or any(line.blank for line in lines[before[-1] : at])
        small = len(before) <= _PREAMBLE_ROWS and 2 * len(before) < len(complete)
        if asked_for or (small and set_apart and not names & own_names - {""}):
            complete = complete[len(before) :]
    return complete[0]


def _first_row(lines: Sequence[Line], anchor: int, header: Header | None, grid: Grid) -> int:
    """Rows with gaps may come before the first complete one."""
    first = anchor
    for at in reversed(range(anchor)):
        line = lines[at]
        if header and line.number <= header.line:
            break
        if line.is_row(grid.value_columns) and (header or len(line.cells) >= grid.width):
            first = at
        elif not (header or line.blank or line.comment):
            break
    return first


def _names_all(header: Header | None, grid: Grid) -> bool:
    return header is not None and len(list(filter(None, header.names))) >= grid.width


def _check_header_width(
    header: Header | None, above: Sequence[Line], body: Sequence[Line], grid: Grid
) -> None:
    """Refuse rows that are wider than their header, as unquoted commas in numbers make them."""
    if grid.separator != "," or not above:
        return
    names = header.names if header else above[-1].cells
    if (header or above[-1].is_heading(grid.value_columns)) and grid.value_columns[-1] >= len(names):
        row = next((line for line in body if len(line.cells) == grid.width), body[0])
        raise TableError(
            f"Line {row.number} has {grid.width} cells, but the header names {len(names)}: {quoted(row.text)}. "
            "If its numbers hold commas, save it with quotes or another separator. If not, use --header-row 0."
        )
