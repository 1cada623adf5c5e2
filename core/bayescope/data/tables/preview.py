"""A table as the reader understands it, for a person to check before it is loaded."""

from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from bayescope.data.tables.blocks import numbered_lines
from bayescope.data.tables.cells import Line
from bayescope.data.tables.columns import joined_name, joined_option, label, option_for
from bayescope.data.tables.date_parts import find_calendar
from bayescope.data.tables.errors import AmbiguityError, TableError
from bayescope.data.tables.layout import Layout
from bayescope.data.tables.options import ReadOptions
from bayescope.data.tables.reader import AUTOMATIC, Attempt
from bayescope.data.tables.result import Reading
from bayescope.data.tables.suggestion import only_numbers_words, suggested_quantity
from bayescope.progress import Progress, unwatched

_ROWS = 200
_LINES_ABOVE = 3
_LONGEST_LINE = 500


class PreviewColumn(NamedTuple):
    """A column that can be chosen."""

    name: str
    option: str
    """The value of `ReadOptions.x`, `.y` and the like that picks it."""


class PreviewRow(NamedTuple):
    """A line of the source, by its number from 1, split into cells."""

    line: int
    cells: tuple[str, ...]
    left_out: str
    """Why the line gives no point. Empty if it gives one, or if that is not known."""


@dataclass(frozen=True)
class Preview:
    """As much of a table as was understood.

    Attributes
    ----------
    reading : Reading or None
    problem : TableError or None
        Exactly one of these two is set.
    complete : bool
        False if all this is about the first part of a large file only.
    options : ReadOptions
        As far as they were resolved.
    sheets : tuple of str
        Empty unless the source is a workbook.
    columns : tuple of PreviewColumn
    rows : tuple of PreviewRow
        The first lines, from a little above the header.
    joined : PreviewColumn or None
        The date that several of the columns make, which can be x.
    suggestion : str or None
        The quantity that the table seems to be about, if none was asked for and it lacks the columns for x and y.
    """

    reading: Reading | None
    problem: TableError | None
    complete: bool
    options: ReadOptions
    sheets: tuple[str, ...]
    columns: tuple[PreviewColumn, ...]
    rows: tuple[PreviewRow, ...]
    joined: PreviewColumn | None = None
    suggestion: str | None = None


def preview_table(
    source: Path | bytes, options: ReadOptions = AUTOMATIC, progress: Progress = unwatched, whole: bool = False
) -> Preview:
    """Read a table for a person to check. A `TableError` is returned in the preview, not raised.

    Parameters
    ----------
    source, options, progress
        As for `read_table`.
    whole : bool
        Whether to read all of a large text file, and not only its first few megabytes.

    Raises
    ------
    OSError
        If the file cannot be read.
    """
    attempt = Attempt(options)
    reading = None
    problem = None
    try:
        reading = attempt.read(source, progress, most_blocks=None if whole else 1)
    except TableError as error:
        problem = error.with_traceback(None)
    layout = attempt.layout
    resolved = replace(options, sheet=attempt.sheet)
    columns: list[PreviewColumn] = []
    joined = None
    if layout:
        chosen = attempt.scan.columns[0].calendar if attempt.scan else {}
        if calendar := chosen or find_calendar(layout, ()):
            joined = PreviewColumn(joined_name(layout, calendar), joined_option(layout, calendar))
        columns = [PreviewColumn(label(layout, at), option_for(layout, at)) for at in range(layout.grid.width)]
        resolved = replace(resolved, header_row=layout.header_row, separator=layout.grid.separator[0])
    if attempt.scan:
        resolved = attempt.scan.options
    may_suggest = (problem is not None and not isinstance(problem, AmbiguityError)) or only_numbers_words(attempt)
    return Preview(
        reading=reading,
        problem=problem,
        complete=attempt.complete,
        options=resolved,
        sheets=attempt.sheets,
        columns=tuple(columns),
        rows=_rows(attempt),
        joined=joined,
        suggestion=suggested_quantity(source, options) if may_suggest else None,
    )


def _rows(attempt: Attempt) -> tuple[PreviewRow, ...]:
    layout = attempt.layout
    scan = attempt.scan
    if layout is None:
        numbered = islice(numbered_lines(attempt.blocks), _ROWS)
        return tuple(PreviewRow(number, (text[:_LONGEST_LINE],), "") for number, text in numbered)
    first = max((layout.header_row or layout.start) - _LINES_ABOVE, 1)
    skipped = scan.sieve.skips.reasons(first + _ROWS) if scan else {}
    end = (scan.sieve.next_table if scan else None) or attempt.end

    def left_out(line: Line) -> str:
        if line.number < layout.start:
            return "the header" if line.number == layout.header_row else "above the table"
        if end and line.number >= end:
            return "below the table"
        if line.number in skipped:
            return skipped[line.number]
        is_row = line.values or (attempt.options.quantity and _is_row_of_words(line, layout))
        return "" if is_row else "not a data row"

    numbered = islice(numbered_lines(attempt.blocks, first), _ROWS)
    lines = (layout.line(number, text) for number, text in numbered)
    return tuple(PreviewRow(line.number, _cells(line, layout, attempt.end), left_out(line)) for line in lines)


def _is_row_of_words(line: Line, layout: Layout) -> bool:
    return not (line.blank or line.comment) and any(row.line == line.number for row in layout.sample)


def _cells(line: Line, layout: Layout, end: int | None) -> tuple[str, ...]:
    """A line as it is shown, in no more cells than the table has columns."""
    grid = layout.grid
    in_table = line.number >= layout.start and (end is None or line.number < end)
    if line.number == layout.header_row:
        cells = layout.names
    elif grid.spaced and not in_table:
        cells = grid.names(line) or [line.text.strip()]
    elif line.values:
        cells = layout.fit(line.text) or line.cells
    else:
        cells = line.cells
    if len(cells) > grid.width:
        overflow = " ".join(cells[grid.width - 1 :]).strip()
        cells = [*cells[: grid.width - 1], overflow]
    return tuple(cells)
