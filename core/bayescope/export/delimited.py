"""Tables as CSV: numbers with every digit, and words that no spreadsheet takes for a formula."""

import codecs
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from bayescope.arrays import Array
from bayescope.progress import Progress

_CELLS_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of one length, each with a heading.

    A column holds numbers, dates or words. A number that is not finite leaves its cell empty.
    """

    headings: Sequence[str]
    columns: Sequence[Array]

    @property
    def row_count(self) -> int:
        """The number of rows below the headings."""
        return len(self.columns[0])

    def head(self, rows: int) -> "Table":
        """Return a table of the first rows."""
        return Table(self.headings, [column[:rows] for column in self.columns])


def looks_like_formula(text: str) -> bool:
    """Return whether a spreadsheet might run this text."""
    return text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))


def text_cell(text: str, separator: str = ",") -> str:
    """Return any text as one cell that is no formula: quoted if need be, and after the spreadsheets' apostrophe."""
    if looks_like_formula(text):
        text = "'" + text
    quoted = any(sign in text for sign in f'{separator};"\t\r\n')
    return '"' + text.replace('"', '""') + '"' if quoted else text


def _holds_words(column: Array) -> bool:
    return column.dtype.kind in "UO"


def _cells(column: Array, separator: str) -> list[str]:
    if column.dtype.kind == "M":
        return list(np.datetime_as_string(column).tolist())
    if _holds_words(column):
        words = column.tolist()
        written = {word: text_cell(word, separator) for word in set(words)}
        return [written[word] for word in words]
    cells = list(map(repr, column.tolist()))
    for index in np.flatnonzero(~np.isfinite(column)):
        cells[index] = ""
    return cells


def delimited(table: Table, separator: str, progress: Progress) -> Iterator[str]:
    """Yield a table as text with `separator` between cells, some thousands of lines at a time."""
    yield separator.join(text_cell(heading, separator) for heading in table.headings) + "\n"
    rows_at_once = max(1, _CELLS_AT_ONCE // len(table.columns))
    for start in range(0, table.row_count, rows_at_once):
        progress(start / table.row_count)
        columns = [_cells(column[start : start + rows_at_once], separator) for column in table.columns]
        rows = zip(*columns, strict=True)
        yield "\n".join(map(separator.join, rows)) + "\n"


def write_csv(stream: BinaryIO, table: Table, progress: Progress) -> None:
    """Write a table as CSV in UTF-8."""
    words = {word for column in table.columns if _holds_words(column) for word in set(column.tolist())}
    if not all(word.isascii() for word in words.union(table.headings)):
        stream.write(codecs.BOM_UTF8)  # without it, Excel reads the file in a local encoding
    stream.writelines(text.encode(errors="replace") for text in delimited(table, ",", progress))
