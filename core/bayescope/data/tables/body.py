"""One block of rows to numbers: uneven lines are squared up, and pandas parses the rest."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.cells import Kind, is_comment, split
from bayescope.data.tables.columns import Column
from bayescope.data.tables.dates import CELL, clock_seconds, date_seconds
from bayescope.data.tables.layout import Layout
from bayescope.data.tables.numbers import Number, respell
from bayescope.data.tables.records import TableError
from bayescope.data.tables.text import Block, positions

# pandas would take the truth values for 1 and 0. The rest only spare a block the slower path.
_MARKS = ("True", "TRUE", "true", "False", "FALSE", "false", "", "NA", "N/A", "n/a", "NaN", "nan", "null")
_MARKS_TOO = ("NULL", "None", "#N/A", "-", "--", "---", ".", "..", "...", "*", "***", "?", ":", "missing")
_MOST_MARKS = 200


@dataclass
class Square:
    """A block in which every line has one cell for each column."""

    block: Block
    separator: str
    width: int
    data: bytes
    comments: list[int] = field(default_factory=list)
    """Rows, counted from 0 in the block, that were emptied. Likewise `misfits`."""
    misfits: list[int] = field(default_factory=list)
    padded: list[int] = field(default_factory=list)

    def cells(self, types: Mapping[int, Any], **settings: Any) -> dict[int, Array]:
        import pandas as pd

        try:
            frame = pd.read_csv(
                io.BytesIO(self.data),
                engine="c",
                sep=self.separator,
                header=None,
                usecols=list(types),
                dtype=dict(types),
                skip_blank_lines=False,
                skipinitialspace=self.separator != " ",
                keep_default_na=False,
                low_memory=False,
                encoding_errors="replace",
                **settings,
            )
        except pd.errors.ParserError:
            frame = None
        if frame is None or len(frame) != self.block.count:
            first, last = self.block.first, self.block.first + self.block.count - 1
            raise TableError(f"A quote between lines {first} and {last} is never closed.")
        return {index: frame[index].to_numpy() for index in types}

    def has_any(self, index: int, marks: bytes) -> bool:
        """Whether one of these characters occurs in a column."""
        cells = self.cells({index: CELL}, na_filter=False)[index].astype(CELL, copy=False).tobytes()
        return any(mark in cells for mark in marks)

    def texts(self, index: int) -> list[tuple[int, str]]:
        """The different cells of a column, each with the first line that has it."""
        import pandas as pd

        cells = pd.Series(self.cells({index: object}, na_filter=False)[index], dtype=object).drop_duplicates()
        lines = (cells.index + self.block.first).tolist()
        return [(line, cell.strip()) for line, cell in zip(lines, cells.tolist(), strict=True)]


def squared(block: Block, layout: Layout) -> Square:
    grid = layout.grid
    separator = "\t" if layout.line_by_line else grid.separator
    data = _single_spaced(block.data) if separator == " " else block.data
    square = Square(block, separator, grid.width, data)
    uneven = range(block.count) if layout.line_by_line else _uneven_rows(data, separator, grid.width)
    if not uneven:
        return square
    originals, lines = block.lines(), data.split(b"\n")
    nothing = [""] * grid.width
    for row in uneven:
        text = originals[row].decode(errors="replace")
        cells: list[str] | None = nothing
        if layout.comments and is_comment(text):
            square.comments.append(row)
        elif text.strip():
            cells = layout.fit(text)
            if cells is None:
                square.misfits.append(row)
            elif not grid.spaced and len(split(text, separator)) <= grid.value_columns[-1]:
                square.padded.append(row)
        lines[row] = separator.join('"' + cell.replace('"', '""') + '"' for cell in cells or nothing).encode()
    square.data = b"\n".join(lines)
    return square


def _single_spaced(data: bytes) -> bytes:
    codes = np.frombuffer(data.replace(b"\t", b" "), np.uint8)
    # Of a run of spaces keep the last, unless it ends the line; then drop one that starts a line.
    codes = codes[(codes != 32) | ~np.append((codes[1:] == 32) | (codes[1:] == 10), True)]
    return codes[(codes != 32) | ~np.append(True, codes[:-1] == 10)].tobytes()


def _uneven_rows(data: bytes, separator: str, width: int) -> list[int]:
    """Rows that may be comments, or that do not have exactly `width` cells."""
    codes = np.frombuffer(data, np.uint8)
    ends, marks = positions(data, b"\n"), positions(data, separator.encode())
    uneven = np.zeros(len(ends), bool)
    if b'"' in data:
        quotes = positions(data, b'"')
        # A quote inside a cell opens nothing, which counting cannot tell; such lines are looked at singly.
        before = codes[quotes[::2] - 1]
        inside = (before != ord(separator)) & (before != 10) & (before != 34)
        odd = np.diff(np.searchsorted(quotes, ends), prepend=0) % 2 == 1
        if odd.any():
            quotes = quotes[~odd[np.searchsorted(ends, quotes)]]
            before = codes[quotes[::2] - 1]
            inside = (before != ord(separator)) & (before != 10) & (before != 34)
        uneven |= odd
        uneven[np.searchsorted(ends, quotes[::2][inside])] = True
        marks = marks[np.searchsorted(quotes, marks) % 2 == 0]
    step = width - 1
    if not (
        len(marks) == step * len(ends)
        and np.all(marks[step - 1 :: step] < ends)
        and np.all(marks[step::step] > ends[:-1])
    ):
        uneven |= np.diff(np.searchsorted(marks, ends), prepend=0) != step
    if b"#" in data or b"/" in data:
        uneven |= np.isin(codes[np.append(0, ends[:-1] + 1)], list(b"#/"))
    rows: list[int] = np.flatnonzero(uneven).tolist()
    return rows


class Parser:
    """Parses the chosen columns of squared blocks. It may be called from several threads."""

    def __init__(self, columns: Sequence[Column], stored_numbers: bool) -> None:
        self._columns = columns
        self._stored_numbers = stored_numbers
        self._marks = frozenset(_MARKS + _MARKS_TOO)

    def learn(self, cells: Sequence[str]) -> None:
        """Remember the words that stand in for numbers, so that pandas can pass over them itself."""
        words = {cell for cell in cells if not any(map(str.isdigit, cell))}
        if len(self._marks) + len(words) <= _MOST_MARKS:
            self._marks |= words

    def parse(self, square: Square) -> list[tuple[Array, list[str]]]:
        """For each column its values, not finite where a cell holds none, and remarks on their spelling."""
        numbers = [column for column in self._columns if column.kind is Kind.NUMBER]
        decimal = next((column.decimal for column in numbers if column.decimal), ".")
        quick = {column.index for column in numbers if column.decimal in (None, decimal)}
        types: dict[int, Any] = {column.index: CELL for column in self._columns}
        types |= {column.clock: CELL for column in self._columns if column.clock is not None}
        types |= {column.index: object for column in numbers}
        try:
            marks = dict.fromkeys(quick, list(self._marks))
            cells = square.cells(types | dict.fromkeys(quick, np.float64), decimal=decimal, na_values=marks)
        except ValueError:
            cells = square.cells(types, na_filter=False)
        return [self._values(column, cells) for column in self._columns]

    def _values(self, column: Column, cells: Mapping[int, Array]) -> tuple[Array, list[str]]:
        own = cells[column.index]
        if own.dtype == np.float64:
            return own, []
        if column.kind is Kind.NUMBER:
            return self._respelled(own, column.decimal or ".")
        if column.kind is Kind.CLOCK:
            return clock_seconds(own.astype(CELL)), []
        if column.clock is not None:
            days = np.strings.add(np.strings.strip(own.astype(CELL)), b" ")
            own = np.strings.add(days, cells[column.clock].astype(CELL))
        return date_seconds(own.astype(CELL, copy=False), column.date_order), []

    def _respelled(self, cells: Array, decimal: str) -> tuple[Array, list[str]]:
        import pandas as pd

        which, distinct = pd.factorize(cells)
        texts = distinct.tolist()
        found = [respell(text, decimal) for text in texts]
        if self._stored_numbers and decimal == ",":
            found = [number or respell(text, ".") for text, number in zip(texts, found, strict=True)]
        self.learn([text for text, number in zip(texts, found, strict=True) if number is None])
        numbers = [number or Number("nan") for number in found]
        values = pd.Series([number.plain for number in numbers], dtype=object).astype(np.float64).to_numpy()
        return values[which], sorted({number.remark for number in numbers} - {""})
