"""Workbooks, read by python-calamine and written out as tab-separated lines for the same rules as text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from typing import BinaryIO

from bayescope.data.tables.records import TableError, check_rows, check_size, listed, quoted
from bayescope.data.tables.text import Block
from bayescope.progress import Progress

_ZIP = b"PK\x03\x04"
_COMPOUND = b"\xd0\xcf\x11\xe0"
_ROWS_PER_BLOCK = 10_000
_LOOKS_GROUPED = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_PLAIN = str.maketrans({"\t": " ", "\n": " ", "\r": " ", "\0": " "})


def is_workbook(start: bytes) -> bool:
    return start.startswith((_ZIP, _COMPOUND))


class Workbook:
    def __init__(self, stream: BinaryIO) -> None:
        import zipfile

        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        with _explained():
            if stream.read(4) == _ZIP:
                with zipfile.ZipFile(stream) as archive:
                    check_size(sum(item.file_size for item in archive.infolist()), "The unpacked workbook")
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

    def blocks(self, name: str, progress: Progress) -> list[Block]:
        with _explained():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            check_rows(sheet.height - 1)
            last_row, last_column = sheet.end or (0, 0)
            check_size(8 * last_row * last_column, f"Sheet {quoted(name)}, out to its farthest cell,")
            rows = sheet.to_python(skip_empty_area=False)
        blocks = []
        for start in range(0, len(rows), _ROWS_PER_BLOCK):
            progress(start / len(rows))
            lines = ["\t".join(map(_spelled, row)) + "\n" for row in rows[start : start + _ROWS_PER_BLOCK]]
            blocks.append(Block(start + 1, len(lines), "".join(lines).encode(errors="replace")))
        return blocks


@contextmanager
def _explained() -> Iterator[None]:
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
        return f"{'-' * (cell.days < 0)}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    text = str(cell).translate(_PLAIN)
    return '"' + text.replace('"', '""') + '"' if '"' in text else text
