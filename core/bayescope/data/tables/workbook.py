"""Workbooks, read by python-calamine and written out as tab-separated lines for the same rules as text."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from bayescope.data.tables.blocks import Block
from bayescope.data.tables.cells import in_quotes
from bayescope.data.tables.errors import TableError, listed, quoted
from bayescope.data.tables.limits import check_rows, check_size
from bayescope.data.tables.markup import Cell, Markup
from bayescope.data.tables.sheet_xml import read_markup
from bayescope.data.tables.text import ZIP_START
from bayescope.progress import Progress

if TYPE_CHECKING:
    from zipfile import ZipFile

_ROWS_PER_BLOCK = 10_000
_LOOKS_GROUPED = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_PLAIN = str.maketrans({"\t": " ", "\n": " ", "\r": " ", "\0": " "})
_ROWS_SEARCHED = 1000
_BYTES_PER_CELL = 8
_DAY_ZERO = {1900: datetime(1899, 12, 31), 1904: datetime(1904, 1, 1)}
"""By the year in which a long time ends up when it is shown as a date."""


class Sheet(NamedTuple):
    """The rows of a sheet as tab-separated lines, and what those cannot show."""

    blocks: list[Block]
    markup: Markup


class Workbook:
    """An open xlsx, xls or ods file.

    Attributes
    ----------
    sheets : tuple of str
        The names of its sheets of cells, hidden ones included.

    Raises
    ------
    TableError
        If it is damaged, too large or protected by a password, or has no sheet of cells.
    """

    def __init__(self, stream: BinaryIO) -> None:
        import zipfile

        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        self._archive: ZipFile | None = None
        with _explained():
            if stream.read(4) == ZIP_START:
                self._archive = zipfile.ZipFile(stream)
                check_size(sum(item.file_size for item in self._archive.infolist()), "The unpacked workbook")
            stream.seek(0)
            self._book = CalamineWorkbook.from_filelike(stream)
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.sheets = tuple(sheet.name for sheet in sheets)
        self._visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        if not sheets:
            raise TableError("The workbook has no sheet of cells.")

    def candidates(self, wanted: str | None) -> list[str]:
        """The sheets to look for the table in, in order."""
        if wanted is None:
            return self._visible or list(self.sheets)
        if wanted in self.sheets:
            return [wanted]
        for number, name in enumerate(self.sheets, 1):
            if wanted.strip().casefold() in (name.strip().casefold(), str(number)):
                return [name]
        raise TableError(f"There is no sheet {quoted(wanted)}. The sheets are {listed(self.sheets)}.")

    def sheet(self, name: str, progress: Progress) -> Sheet:
        """Read the sheet of this name."""
        from python_calamine import CalamineWorkbook

        with _explained():
            markup = read_markup(self._archive, name) if self._archive else Markup()
            book = self._book
            if markup.without_strays:
                book = CalamineWorkbook.from_filelike(io.BytesIO(markup.without_strays))
            is_ods = self._archive is not None and "content.xml" in self._archive.namelist()
            sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
            if not is_ods:
                markup.merged = [(Cell(*first), last_row) for first, (last_row, _) in sheet.merged_cell_ranges]
            check_rows(sheet.height - 1)
            last_row, last_column = sheet.end or (0, 0)
            check_size(_BYTES_PER_CELL * last_row * last_column, f"Sheet {quoted(name)}, out to its farthest cell,")
            rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
        _fill_merged(rows, markup)
        _restore_long_times(rows)
        blocks = []
        for start in range(0, len(rows), _ROWS_PER_BLOCK):
            progress(start / len(rows))
            lines = list(map(_line, rows[start : start + _ROWS_PER_BLOCK]))
            blocks.append(Block(start + 1, len(lines), "".join(lines).encode(errors="replace")))
        return Sheet(blocks, markup)


def _line(row: list[Any]) -> str:
    is_empty = row[0] == "" and row.count("") == len(row)
    return "\n" if is_empty else "\t".join(map(_spelled, row)) + "\n"


def _fill_merged(rows: list[list[Any]], markup: Markup) -> None:
    """A cell that is merged down a column holds for each of its rows."""
    for cell, last_row in markup.merged:
        for row in rows[cell.row + 1 : last_row + 1]:
            if cell.column < len(row):
                row[cell.column] = rows[cell.row][cell.column]


def _restore_long_times(rows: list[list[Any]]) -> None:
    """In a column of times, those of 24 hours and more arrive as dates in the calendar's first year."""
    ends = (*rows[:_ROWS_SEARCHED], *rows[-_ROWS_SEARCHED:])
    for column in {at for row in ends for at, cell in enumerate(row) if isinstance(cell, time)}:
        for row in rows:
            if isinstance(cell := row[column], date) and cell.year in _DAY_ZERO:
                moment = cell if isinstance(cell, datetime) else datetime.combine(cell, time())
                # Spreadsheets count a 29 February 1900 that never was.
                leap_day = timedelta(days=1 if cell.year == 1900 and cell.month > 2 else 0)
                row[column] = moment - _DAY_ZERO[cell.year] + leap_day


@contextmanager
def _explained() -> Iterator[None]:
    """Turn any failure of the workbook library into a `TableError`."""
    from python_calamine import PasswordError

    try:
        yield
    except (TableError, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except PasswordError as error:
        raise TableError("The workbook is protected by a password. Save a copy without one.") from error
    except BaseException as error:  # a Rust panic on a damaged file is no Exception
        raise TableError("This is not an xlsx, xls or ods workbook, or it is damaged, cut off or too large.") from error


def _spelled(cell: object) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # A stored number is never in doubt, so it must not look like 1.234 for a thousand and more.
        return text + "0" if _LOOKS_GROUPED.fullmatch(text) else text
    if isinstance(cell, date):
        return str(cell)
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(abs(cell).total_seconds(), 60)
        sign = "-" if cell.days < 0 else ""
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    text = str(cell).translate(_PLAIN)
    return in_quotes(text) if '"' in text else text
