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
    """Each column holds numbers, dates or words. A number that is not finite leaves its cell empty."""

    headings: Sequence[str]
    columns: Sequence[Array]

    def head(self, rows: int) -> "Table":
        return Table(self.headings, [column[:rows] for column in self.columns])


def text_cell(text: str, separator: str = ",") -> str:
    """An apostrophe before what looks like a formula is the spreadsheets' own sign for text."""
    if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")):
        text = "'" + text
    quoted = any(sign in text for sign in f'{separator};"\t\r\n')
    return '"' + text.replace('"', '""') + '"' if quoted else text


def _cells(column: Array, separator: str) -> list[str]:
    if column.dtype.kind == "M":
        return list(np.datetime_as_string(column).tolist())
    if column.dtype.kind in "UO":
        words = column.tolist()
        written = {word: text_cell(word, separator) for word in set(words)}
        return [written[word] for word in words]
    cells = list(map(repr, column.tolist()))
    for index in np.flatnonzero(~np.isfinite(column)):
        cells[index] = ""
    return cells


def delimited(table: Table, separator: str, progress: Progress) -> Iterator[str]:
    """The text, some thousands of lines at a time."""
    yield separator.join(text_cell(heading, separator) for heading in table.headings) + "\n"
    count, size = len(table.columns[0]), max(1, _CELLS_AT_ONCE // len(table.columns))
    for start in range(0, count, size):
        progress(start / count)
        rows = zip(*(_cells(column[start : start + size], separator) for column in table.columns), strict=True)
        yield "\n".join(map(separator.join, rows)) + "\n"


def write_csv(stream: BinaryIO, table: Table, progress: Progress) -> None:
    words = {word for column in table.columns if column.dtype.kind in "UO" for word in set(column.tolist())}
    if not all(word.isascii() for word in words.union(table.headings)):
        stream.write(codecs.BOM_UTF8)  # without it, Excel reads the file in a local encoding
    stream.writelines(text.encode(errors="replace") for text in delimited(table, ",", progress))
