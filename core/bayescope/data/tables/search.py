"""Finding the table among a source's first lines."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, pairwise, takewhile

from bayescope.data.tables.blocks import Block, between, numbered_lines, spread_lines
from bayescope.data.tables.cells import PHRASES, STAMP, SUMMARY_WORD, WORDS, Kind, Line, is_comment
from bayescope.data.tables.columns import JOIN
from bayescope.data.tables.errors import NO_ROWS, TableError, quoted
from bayescope.data.tables.grid import Grid, find_grid
from bayescope.data.tables.header import Header, are_units, find_header, folded, is_numeric_header
from bayescope.data.tables.layout import Layout, SampleRow
from bayescope.data.tables.options import ReadOptions
from bayescope.data.tables.separator import find_separator

SAMPLE_SIZES = (300, 3_000, 50_000)
"""Lines to look at. The next size is tried while too few of them are rows."""
_LINES_PER_ROW = 4
_USUAL_LINE_LENGTH = 400
"""Of longer lines, as few as an eighth of the sample's size are taken."""
_PREAMBLE_ROWS = 5
"""So few rows above another header may be settings, and not a table of their own."""
_MOST_SETTINGS = 100
_MOST_HEADER_ROWS = 4
_LATER_ROWS = 200
_ONE_COLUMN = "One column can be read with --quantity proportion, rate or mean."
_SETTINGS_NAME = r"(?i)(?:parameter|setting|property|attribute|key|field)s?"


def find_layout(blocks: Sequence[Block], options: ReadOptions) -> Layout:
    """Find the separator, the header and the first data row of the table in a source.

    Raises
    ------
    TableError
        If there are no rows of at least two values, or they are wider than their header.
    """
    last = last_line(blocks, options)
    for size in SAMPLE_SIZES:
        numbered = first_lines(blocks, options.header_row or 1, size)
        texts = [text for _, text in numbered]
        separator = find_separator(texts, options.separator)
        comments = not _rows_start_with_hash(texts, separator)
        lines = [Line.of(number, text, separator, comments) for number, text in numbered]
        below_header = lines[1:] if options.header_row else lines
        rows = [line for line in below_header if line.values > 1]
        if _LINES_PER_ROW * len(rows) > len(lines) or lines[-1].number == last:
            break
    if not rows:
        raise TableError(_why_no_rows(lines))
    if options.header_row is None:
        lines = lines[_past_settings(lines) :]
        rows = [line for line in lines[: _end_of_first_table(lines, options)] if line.values > 1]
    layout = _lay_out(lines, rows, separator, comments, options)
    top = layout.header_row or 1
    above = frozenset(text.strip() for _, text in numbered_lines(between(blocks, top - _MOST_SETTINGS, top))) - {""}
    return replace(layout, later=later_rows(layout, lines, blocks), above=above)


def later_rows(layout: Layout, lines: Sequence[Line], blocks: Sequence[Block]) -> list[list[str]]:
    """The cells of rows from all over the source below these first lines. Empty if the table ends in those."""
    in_table = [line for line in lines if line.number > layout.start]
    if any(_heads_table(before, line, layout.grid) for before, line in pairwise(in_table)):
        return []
    rest = between(blocks, lines[-1].number + 1, blocks[-1].stop)
    return list(filter(None, map(layout.fit, spread_lines(rest, _LATER_ROWS))))


def last_line(blocks: Sequence[Block], options: ReadOptions) -> int:
    """The number of a source's last line. Raises `TableError` if it is empty, or ends above the given header."""
    if not any(block.data.strip() for block in blocks):
        raise TableError("There is no table: the source is empty.")
    last = blocks[-1].stop - 1
    if (options.header_row or 0) > last:
        raise TableError(f"The header cannot be on line {options.header_row}: the last line is {last}.")
    return last


def _past_settings(lines: Sequence[Line]) -> int:
    """The index of the line after any labelled settings that stand above a table with a header. Else 0."""
    rows = [at for at, line in enumerate(lines) if line.values > 1]
    unlabelled = (at for at in rows if lines[at].kinds[0] is not Kind.TEXT)
    headed = (at for at in rows[1:] if lines[at - 2].blank and _is_all_names(lines[at - 1], lines[at]))
    first = next(chain(unlabelled, headed), rows[0])
    settings = [at for at in rows if at < first]
    if not settings or not any(_is_all_names(line, lines[first]) for line in lines[settings[-1] : first]):
        return 0
    alike = len({tuple(lines[at].kinds) for at in settings}) <= 1 + len(settings) // _PREAMBLE_ROWS
    is_table = alike and _has_own_header(lines, settings[0])
    return 0 if is_table or len(settings) > _MOST_SETTINGS else settings[-1] + 1


def _has_own_header(lines: Sequence[Line], row: int) -> bool:
    """Whether names for all of a row's cells start the block of lines that it is in."""
    block = list(takewhile(lambda line: len(line.filled) > 1 and not line.blank, reversed(lines[:row])))
    if not 1 <= len(block) <= _MOST_HEADER_ROWS or re.fullmatch(_SETTINGS_NAME, block[-1].cells[0]):
        return False
    return all(len(line.cells) >= len(lines[row].cells) for line in block) and _is_all_names(block[-1], lines[row])


def _end_of_first_table(lines: Sequence[Line], options: ReadOptions) -> int:
    """The index of a second header, unless the table below it may be the one that is meant."""
    rows = [at for at, line in enumerate(lines) if line.values > 1]
    for count, (last, row) in enumerate(pairwise(rows), 1):
        between_them = lines[last + 1 : row]
        if any(line.blank for line in between_them) and _is_all_names(lines[row - 1], lines[row]):
            own = {folded(cell) for line in lines[: rows[0]] for cell in line.cells}
            asked_for = (set(wanted_names(options, lines)) - own) & set(map(folded, lines[row - 1].cells))
            if count > _PREAMBLE_ROWS and _has_own_header(lines, rows[0]) and not asked_for:
                return row - 1
            break
    return len(lines)


def wanted_names(options: ReadOptions, lines: Sequence[Line] = ()) -> list[str]:
    """The folded names of the columns that the user asked for. A joined x is its parts, unless a line has it whole."""
    x = folded(options.x or "")
    is_joined = JOIN in x and not any(x in folded(line.text) for line in lines)
    x_names = x.split(JOIN) if is_joined else [x]
    names = (*x_names, options.y, options.trials, options.exposure, options.by, *options.others)
    return [folded(name) for name in names if name and not name.strip().isdecimal()]


def _is_all_names(line: Line, row: Line) -> bool:
    """Whether a line has a different word for nearly every cell of a row."""
    return not line.values and not line.blank and len(set(line.filled)) >= max(row.values, 2)


def first_lines(blocks: Sequence[Block], first: int, count: int) -> list[tuple[int, str]]:
    """Up to `count` numbered lines from number `first` on, and fewer if they are long."""
    lines = []
    characters = 0
    for number, text in numbered_lines(blocks, first):
        lines.append((number, text))
        characters += len(text)
        if len(lines) >= count or (len(lines) >= count // 8 and characters > _USUAL_LINE_LENGTH * count):
            break
    return lines


def _rows_start_with_hash(texts: Sequence[str], separator: str) -> bool:
    if not re.match(r"#\d", texts[-1]):
        return False
    marked = [is_comment(text) for text in texts if Line.of(0, text, separator, comments=False).values > 1]
    return bool(marked) and all(marked)


def _why_no_rows(lines: Sequence[Line]) -> str:
    filled = [line for line in lines if not line.blank and not line.comment]
    if example := next((line for line in filled if line.values), None):
        return (
            "No row has the two numbers, or the date and the number, that x and y need. "
            f"Line {example.number} is {quoted(example.text)}. {_ONE_COLUMN}"
        )
    if len(filled) <= 1:
        return NO_ROWS
    return f"No rows of numbers or dates were found. Line {filled[1].number} is {quoted(filled[1].text)}. {_ONE_COLUMN}"


def _lay_out(lines: list[Line], rows: list[Line], separator: str, comments: bool, options: ReadOptions) -> Layout:
    """The layout of the table among `lines`, of which `rows` are those with at least two values."""
    wanted = wanted_names(options, lines)
    if options.header_row:
        columns = find_grid(rows[:10], separator).value_columns
        ends = (line.number for line in lines if line.number > rows[0].number and line.is_heading(columns))
        end = next(ends, lines[-1].number + 1)
        rows = [row for row in rows if row.number < end]
    elif options.header_row is None and (numbered := _numbers_above_units(lines, rows)):
        with_header = replace(options, header_row=numbered.number)
        return _lay_out(lines[lines.index(numbered) :], rows[1:], separator, comments, with_header)
    grid = find_grid(rows, separator)
    header: Header | None = None
    if options.header_row:
        header = Header(lines[0].number, grid.names(lines[0]) or lines[0].cells, [])
        anchor = lines.index(rows[0])
        header.others.extend(filter(None, (grid.names(line) for line in lines[1:anchor] if not line.values)))
    else:
        anchor = _first_complete_row(lines[: lines.index(rows[-1]) + 1], grid, wanted)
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
        grid = find_grid(rows, separator, width=len(header.names))
    line_by_line = separator == PHRASES or (separator == WORDS and any(map(_has_unusual_stamp, body)))
    strays = (row for row in rows if row.number < (header.line if header else lines[start].number))
    stray_rows = tuple(row.number for row in strays if row.tally(grid.value_columns)[0] > 1)
    layout = Layout(grid, header, lines[start].number, comments, line_by_line, stray_rows)
    return replace(layout, sample=_sample(lines[start:], layout))


def _sample(lines: Sequence[Line], layout: Layout) -> list[SampleRow]:
    """The rows among these lines, which start with the table's first, up to any other table."""
    members = []
    for before, line in pairwise([lines[0], *lines]):
        if _heads_table(before, line, layout.grid):
            break
        if line.values and not line.blank:
            members.append(line)
    if len(members) > 1 and SUMMARY_WORD.fullmatch(members[-1].filled[0]):
        members.pop()  # a total would make every column look different
    return [SampleRow(line.number, cells) for line in members if (cells := layout.fit(line.text))]


def _heads_table(before: Line, line: Line, grid: Grid) -> bool:
    """Whether a header follows a gap or a title, and so may end the table."""
    return len(before.filled) < 2 and not line.values and line.is_heading(grid.value_columns)


def _numbers_above_units(lines: Sequence[Line], rows: Sequence[Line]) -> Line | None:
    """The first row, if it is a header such as `time,1,2`, as a row of units below it shows."""
    first = rows[0]
    if len(rows) < 2 or first.kinds[0] is not Kind.TEXT or rows[1].kinds[0] is Kind.TEXT:
        return None
    below = lines[lines.index(first) + 1]
    is_units = not below.values and len(below.filled) > 1 and are_units(below.cells)
    counts = all(cell.isdecimal() for cell in first.filled[1:])
    cannot_be_names = len(set(below.filled)) < len(below.filled)
    return first if is_units and (counts or cannot_be_names) and len(first.cells) == len(below.cells) else None


def _first_complete_row(lines: Sequence[Line], grid: Grid, wanted: Sequence[str]) -> int:
    """The index in `lines` of the first full row, past any short run of settings that happen to be numbers."""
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
        names = set(map(folded, lines[at].cells))
        own_names = set(map(folded, own.names if own else []))
        asked_for = bool(wanted) and set(wanted) <= names and not set(wanted) <= own_names
        set_apart = own is None or any(line.blank for line in lines[before[-1] : at])
        small = len(before) <= _PREAMBLE_ROWS and 2 * len(before) < len(complete)
        if asked_for or (small and set_apart and not names & own_names - {""}):
            complete = complete[len(before) :]
    return complete[0]


def _first_row(lines: Sequence[Line], anchor: int, header: Header | None, grid: Grid) -> int:
    """The index of the first data row. Rows with gaps may come before the first complete one, at `anchor`."""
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


def _has_unusual_stamp(line: Line) -> bool:
    return any(not re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\S+", stamp) for stamp in re.findall(STAMP, line.text))


def _names_all(header: Header | None, grid: Grid) -> bool:
    return header is not None and len(list(filter(None, header.names))) >= grid.width


def _check_header_width(header: Header | None, above: Sequence[Line], body: Sequence[Line], grid: Grid) -> None:
    """Refuse rows that are wider than their header, as unquoted commas in numbers make them."""
    if grid.separator != "," or not above:
        return
    names = header.names if header else above[-1].cells
    if (header or above[-1].is_heading(grid.value_columns)) and grid.value_columns[-1] >= len(names):
        row = next((line for line in body if len(line.cells) == grid.width), body[0])
        raise TableError(
            f"Line {row.number} has {grid.width} cells, but the header names {len(names)}: "
            f"{quoted(row.text)}. If its numbers hold commas, save it with quotes or another separator. "
            "If not, use --header-row 0."
        )
