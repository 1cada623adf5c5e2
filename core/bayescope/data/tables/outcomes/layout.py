"""Finding a table whose rows may hold a single number, or only words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from bayescope.data.tables.blocks import Block
from bayescope.data.tables.cells import SUMMARY_WORD, VALUES, WORDS, Kind, Line, is_comment, kind_of, split
from bayescope.data.tables.choice import choose_columns
from bayescope.data.tables.errors import NO_ROWS, AmbiguityError, TableError
from bayescope.data.tables.grid import Grid
from bayescope.data.tables.header import Header
from bayescope.data.tables.layout import Footer, Layout, SampleRow
from bayescope.data.tables.options import ReadOptions
from bayescope.data.tables.outcomes.columns import free_columns
from bayescope.data.tables.outcomes.header import find_top, names_of
from bayescope.data.tables.outcomes.yes_no import holds_two_words
from bayescope.data.tables.search import SAMPLE_SIZES, find_layout, first_lines, last_line, later_rows, wanted_names
from bayescope.data.tables.separator import DECLARED, find_separator

_Line = TypeVar("_Line")
_ENOUGH_LINES = 50
_GLANCE_LINES = 20
_STRAY_PAIRS = 0.05
"""The share of rows in which a column of remarks may hold a number."""
_ONE_COLUMN = "\t"
"""The separator of a table that has none."""
_ALSO_NAMES = ("max", "min", "count")
"""Labels of summaries that a group may well have too."""
_MOST_WORDS = 2
"""A cell with more words than this, which no row above it has, is a remark and not an outcome."""


def find_outcome_layout(blocks: Sequence[Block], options: ReadOptions) -> Layout:
    """Find the separator, the header and the first data row of a table of outcomes.

    Raises
    ------
    AmbiguityError
        If a line could be the header or an outcome.
    TableError
        If there are no rows.
    """
    last = last_line(blocks, options)
    for size in SAMPLE_SIZES:
        numbered = first_lines(blocks, options.header_row or 1, size)
        texts = _uncommented(numbered)
        if len(texts) >= _ENOUGH_LINES or numbered[-1][0] == last:
            break
    if any(_is_one_column_of_numbers(texts, options, mark) for mark in ", "):
        separator = _ONE_COLUMN
    elif _has_pairs_of_values(texts, options):
        return find_layout(blocks, options)
    else:
        separator = options.separator or _separator(texts, options)
    lines = [Line.of(number, text, separator) for number, text in numbered if not DECLARED.fullmatch(text)]
    body = [line for line in lines if not (line.blank or line.comment or line.number == options.header_row)]
    if not body:
        raise TableError(NO_ROWS)
    grid = _grid(body, separator)
    top = find_top(lines, grid, options)
    header = None
    if top.header:
        header = Header(top.header.number, names_of(top.header, grid) or top.header.cells, [])
        grid = grid._replace(width=max(grid.width, len(header.names)))
    layout = Layout(grid, header, top.start, comments=True, line_by_line=False, stray_rows=())
    rows = (line for line in body if line.number >= top.start)
    sample = [SampleRow(line.number, cells) for line in rows if (cells := layout.fit(line.text))]
    if not sample:
        raise TableError(NO_ROWS)
    return replace(layout, sample=sample, later=later_rows(layout, lines, blocks))


def find_layout_against_x(blocks: Sequence[Block], options: ReadOptions) -> Layout:
    """As `find_layout`, but the rows may have x as their only value if y is written in words."""
    if not (options.takes_words or options.detects_yes_no) or _starts_with_pairs(blocks, options):
        return find_layout(blocks, options)
    if options.takes_words:
        return find_outcome_layout(blocks, options)
    try:
        layout = find_outcome_layout(blocks, options)
    except TableError:
        return find_layout(blocks, options)
    return layout if _is_worded(layout, options) else find_layout(blocks, options)


def _starts_with_pairs(blocks: Sequence[Block], options: ReadOptions) -> bool:
    """A glance that spares a table of numbers the search for one of words."""
    last_line(blocks, options)
    texts = _uncommented(first_lines(blocks, options.header_row or 1, SAMPLE_SIZES[0]))
    return _has_pairs_of_values(texts[:: len(texts) // _GLANCE_LINES + 1], options)


def _uncommented(numbered: Sequence[tuple[int, str]]) -> list[str]:
    return [text for _, text in numbered if text.strip() and not is_comment(text)]


def _is_worded(layout: Layout, options: ReadOptions) -> bool:
    """Whether y is in words, and no second column of numbers begins further down."""
    rows = [*(row.cells for row in layout.sample), *layout.later]
    pairs = sum(sum(kind_of(cell) in VALUES for cell in cells) > 1 for cells in rows)
    if options.y is None and pairs > _STRAY_PAIRS * len(rows):
        return False
    try:
        return choose_columns(layout, options)[1].labels
    except AmbiguityError:
        return True
    except TableError:
        # A name that is given wrongly is best refused beside the table's own names.
        named = options.x is not None or options.y is not None
        return named and layout.grid.width > 1 and any(holds_two_words(layout, at) for at in free_columns(layout, ()))


def _is_one_column_of_numbers(texts: Sequence[str], options: ReadOptions, mark: str) -> bool:
    """Whether commas or spaces lie inside numbers, as a header of one name or the given decimal mark shows."""
    names_others = options.trials or options.exposure or options.by or (options.y or "").strip() == "2"
    if options.separator or names_others or not options.quantity:
        return False
    texts = [text.strip() for text in texts]
    numbers = [at for at, text in enumerate(texts) if kind_of(text) is Kind.NUMBER]
    marked = sum(mark in texts[at] for at in numbers)
    if not marked or any(mark in text and kind_of(text) is Kind.TEXT for text in texts[numbers[0] : numbers[-1]]):
        return False
    if 2 * len(numbers) < sum(mark in text for text in texts):
        return False
    if options.decimal == mark:
        return True
    if not numbers[0]:
        return marked < len(numbers)
    above = texts[numbers[0] - 1]
    return kind_of(above) is Kind.TEXT and len(split(above, mark)) == 1


def _has_pairs_of_values(texts: Sequence[str], options: ReadOptions) -> bool:
    """Whether the rows have two values or more, as those of a table of y against x do."""
    separator = find_separator(texts, options.separator)
    # The numbers in a name such as "dose 5 to 10" make no columns.
    mark = None if options.separator else _delimiter(texts)
    if mark and separator != mark and all(Kind.TEXT in Line.of(0, text, mark).kinds and mark in text for text in texts):
        return False
    lines = [Line.of(0, text, separator) for text in texts]
    pairs = sum(line.values > 1 for line in lines)
    counts = Counter(tuple(line.cells) for line in lines)
    others = sum(line.values == 1 or (not line.values and counts[tuple(line.cells)] > 1) for line in lines)
    return pairs > 0 and (2 * pairs >= len(lines) or pairs > max(others, 1))


def _later(lines: Sequence[_Line]) -> Sequence[_Line]:
    """Those that are the likelier to be rows."""
    return lines[len(lines) // 3 :]


def _delimiter(texts: Sequence[str]) -> str | None:
    """Of the marks that split most rows, the one that gives the most lines the same number of cells."""
    agreeing = {}
    for mark in "\t;,|":
        widths = [len(split(text, mark)) for text in texts]
        if 2 * sum(width > 1 for width in _later(widths)) > len(_later(widths)):
            agreeing[mark] = max(Counter(width for width in widths if width > 1).values())
    return max(agreeing, key=agreeing.__getitem__, default=None)


def _separator(texts: Sequence[str], options: ReadOptions) -> str:
    if texts and (declared := DECLARED.fullmatch(texts[0])):
        return declared[1]
    if mark := _delimiter(texts):
        return mark
    rows = _later(texts)
    # An outcome may have a space in it, so spaces separate only where there is a sign of several columns.
    spaced = [Line.of(0, text, WORDS) for text in rows]
    several = sum(len(line.cells) > 1 for line in spaced)
    with_values = sum(len(line.cells) > 1 and line.values > 0 for line in spaced)
    words = {word.casefold() for text in texts for word in split(text, WORDS) if " " in text.strip()}
    lone = {text.strip().casefold() for text in texts}
    named = any(name in words - lone for name in wanted_names(options))
    whole_numbers = sum(kind_of(text.strip()) is Kind.NUMBER for text in rows)
    if 2 * several > len(rows) > 2 * whole_numbers and (options.by or named or 2 * with_values > len(rows)):
        return WORDS
    return _ONE_COLUMN


def _grid(body: Sequence[Line], separator: str) -> Grid:
    widths = Counter(len(line.cells) for line in _later(body))
    width = max(widths, key=lambda count: (widths[count], count))
    rows = [line for line in body if len(line.cells) == width]
    value_columns = []
    for column in range(width):
        first = next((at for at, row in enumerate(rows) if row.kinds[column] in VALUES), len(rows))
        kinds = [row.kinds[column] for row in rows[first:]]
        values = sum(kind in VALUES for kind in kinds)
        words_above = Counter(row.cells[column] for row in rows[:first] if row.kinds[column] is Kind.TEXT)
        repeated_above = sum(count for count in words_above.values() if count > 1)
        if values >= max(kinds.count(Kind.TEXT) + repeated_above, 1):
            value_columns.append(column)
    # In a table of words, the last column stands in for those of values.
    return Grid(separator, width, tuple(value_columns or [width - 1]), (), frozenset({width}), row_names=False)


def outcome_footer(layout: Layout, blocks: Sequence[Block]) -> Footer:
    """The lines below the last data row: remarks, and summaries whose label is no category of the table."""
    columns = layout.grid.value_columns
    valued = layout.kind(columns[0]) in VALUES
    below_summary = False

    def is_row(line: Line) -> bool:
        nonlocal below_summary
        if line.blank or line.comment:
            return False
        label = line.filled[0]
        if kind_of(label) is not Kind.TEXT or any(
            label in row.cells for row in layout.sample if row.line != line.number
        ):
            return True
        if summary := SUMMARY_WORD.match(label):
            is_name = summary[0].lower() in _ALSO_NAMES and not below_summary and not _follows_summary(layout, line)
            below_summary = True
            return is_name
        if valued:
            return line.is_row(columns)
        is_remark = len(label.split()) > _MOST_WORDS or ":" in label or len(line.cells) < layout.grid.width
        return len(line.filled) > 1 or not is_remark

    return layout.footer(blocks, is_row)


def _follows_summary(layout: Layout, line: Line) -> bool:
    above = [row for row in layout.sample if row.line == line.number - 1]
    return any(SUMMARY_WORD.fullmatch(cell) for row in above for cell in row.cells)
