"""A table as the reader understands it, for a person to check before it is loaded."""

from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from bayescope.data.tables.cells import Line
from bayescope.data.tables.columns import joined_name, joined_option, label, option_for
from bayescope.data.tables.date_parts import find_calendar
from bayescope.data.tables.errors import TableError
from bayescope.data.tables.options import ReadOptions
from bayescope.data.tables.reader import AUTOMATIC, Attempt
from bayescope.data.tables.result import Reading
from bayescope.data.tables.text import numbered_lines
from bayescope.progress import Progress, unwatched

_ROWS = 200
_LINES_ABOVE = 3


class PreviewColumn(NamedTuple):
    name: str
    option: str
    """The value of `ReadOptions.x`, `.y` or `.sd` that picks it."""


class PreviewRow(NamedTuple):
    line: int
    cells: tuple[str, ...]
    left_out: str
    """Why the line gives no point. Empty if it gives one, or if that is not known."""


@dataclass(frozen=True)
class Preview:
    """Either `reading` or `problem` is set. The rest holds as much as was understood."""

    reading: Reading | None
    problem: TableError | None
    complete: bool
    """False if all this is about the first part of a large file only."""
    options: ReadOptions
    sheets: tuple[str, ...]
    columns: tuple[PreviewColumn, ...]
    rows: tuple[PreviewRow, ...]
    joined: PreviewColumn | None = None
    """The date that several of the columns make, which can be x."""


def preview_table(
    source: Path | bytes, options: ReadOptions = AUTOMATIC, progress: Progress = unwatched, whole: bool = False
) -> Preview:
    """Read the first few megabytes, or the `whole` source. Only `OSError` is raised."""
    attempt = Attempt(options)
    reading = problem = None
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
        header_row = layout.header.line if layout.header else 0
        resolved = replace(resolved, header_row=header_row, separator=layout.grid.separator[0])
    if attempt.scan:
        resolved = attempt.scan.options
    return Preview(reading, problem, attempt.complete, resolved, attempt.sheets, tuple(columns), _rows(attempt), joined)


def _rows(attempt: Attempt) -> tuple[PreviewRow, ...]:
    layout, scan = attempt.layout, attempt.scan
    if layout is None:
        lines = islice(numbered_lines(attempt.blocks), _ROWS)
        return tuple(PreviewRow(number, (text[:500],), "") for number, text in lines)
    header = layout.header.line if layout.header else None
    first = max((header or layout.start) - _LINES_ABOVE, 1)
    skipped = scan.sieve.skips.reasons(first + _ROWS) if scan else {}

    def left_out(line: Line) -> str:
        if line.number < layout.start:
            return "the header" if line.number == header else "above the table"
        if line.number >= ((scan and scan.sieve.next_table) or attempt.end or line.number + 1):
            return "below the table"
        if line.number in skipped:
            return skipped[line.number]
        return "" if line.values else "not a data row"

    rows = []
    for number, text in islice(numbered_lines(attempt.blocks, first), _ROWS):
        line = layout.line(number, text)
        cells = layout.names if number == header else (layout.fit(text) if line.values else None) or line.cells
        if not layout.start <= number < (attempt.end or number + 1) and layout.grid.spaced and number != header:
            cells = layout.grid.names(line) or [text.strip()]
        if len(cells) > layout.grid.width:
            cells = [*cells[: layout.grid.width - 1], " ".join(cells[layout.grid.width - 1 :]).strip()]
        rows.append(PreviewRow(number, tuple(cells), left_out(line)))
    return tuple(rows)
