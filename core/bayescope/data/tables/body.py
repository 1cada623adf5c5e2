"""One block of rows to numbers: uneven lines are squared up, and pandas parses the rest."""

import io
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.cells import Kind, Line, is_comment, split
from bayescope.data.tables.columns import Column
from bayescope.data.tables.date_parts import bare_digits, calendar_seconds, with_slashes, with_time
from bayescope.data.tables.dates import Stamps, read_durations, read_stamps
from bayescope.data.tables.errors import AmbiguityError, TableError, quoted
from bayescope.data.tables.layout import Layout
from bayescope.data.tables.numbers import read_numbers, respell
from bayescope.data.tables.options import CLOCKS
from bayescope.data.tables.shapes import CELL, CELL_BYTES, as_cells
from bayescope.data.tables.text import Block, positions

# pandas would take the truth values for 1 and 0. The rest only spare a block the slower path.
_MARKS = frozenset(
    {"True", "TRUE", "true", "False", "FALSE", "false"}
    | {"", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "None", "#N/A", "missing"}
    | {"-", "--", "---", ".", "..", "...", "*", "***", "?", ":"}
)
_MOST_MARKS = 200
_DAY = 86_400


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
    commented_out: list[int] = field(default_factory=list)
    """The comments that would be rows without their mark."""

    def cells(self, types: Mapping[int, Any], **settings: Any) -> dict[int, Array]:
        import pandas as pd

        if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1):
            settings["float_precision"] = "round_trip"  # the default before then may miss the last digit
        try:
            frame = pd.read_csv(
                io.BytesIO(self.data),
                engine="c",
                sep=self.separator,
                header=None,
                usecols=list(types),
                dtype=dict(types),
                skip_blank_lines=False,
                skipinitialspace=self.separator != " " and b" " in self.data,  # it costs a sixth of the time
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
        # pandas 2 gives cells of a fixed size as objects.
        return {index: frame[index].to_numpy().astype(kind, copy=False) for index, kind in types.items()}

    def has_any(self, index: int, marks: bytes) -> bool:
        """Whether one of these characters occurs in a column."""
        cells = self.cells({index: CELL}, na_filter=False)[index].tobytes()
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
            line = Line.of(row, text.lstrip("#/ "), grid.separator)
            if len(line.cells) == grid.width and line.values > 1:
                square.commented_out.append(row)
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
    codes = codes[(codes != 32) | ~np.append(True, codes[:-1] == 10)]
    if b":" in data:
        # The space in -03-04 15: separates no cells.
        stamps = (codes[6:-3] == 32) & (codes[:-9] == 45) & (codes[3:-6] == 45) & (codes[9:] == 58)
        codes[6:-3][stamps] = ord("T")
    return bytes(codes.data)


def _uneven_rows(data: bytes, separator: str, width: int) -> list[int]:
    """Rows that may be comments, or that do not have exactly `width` cells."""
    codes = np.frombuffer(data, np.uint8)
    ends, marks = positions(data, b"\n"), positions(data, separator.encode())
    uneven = np.zeros(len(ends), bool)
    if b'"' in data:
        quotes = positions(data, b'"')
        # A quote inside a cell opens nothing, which counting cannot tell; such lines are looked at singly.
        uneven |= np.diff(np.searchsorted(quotes, ends), prepend=0) % 2 == 1
        if uneven.any():
            quotes = quotes[~uneven[np.searchsorted(ends, quotes)]]
        before = codes[quotes[::2] - 1]
        inside = (before != ord(separator)) & (before != 10) & (before != 34)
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


class Parsed(NamedTuple):
    """One column of one block."""

    values: Array
    """Not finite where a cell holds none."""
    remarks: Collection[str] = ()
    utc_offsets: Array | None = None


class Parser:
    """Parses the chosen columns of squared blocks. It may be called from several threads."""

    def __init__(self, columns: Sequence[Column], layout: Layout, stored_numbers: bool) -> None:
        parts = (part for column in columns for part in (column.calendar | column.time).items())
        self._date_parts = [at for part, at in parts if part != "clock" and all(map(str.isdecimal, layout.cells(at)))]
        self._columns = columns
        self._stored_numbers = stored_numbers
        self._marks = _MARKS

    def learn(self, cells: Sequence[str]) -> None:
        """Remember the words that stand in for numbers, so that pandas can pass over them itself."""
        words = {cell for cell in cells if not any(map(str.isdigit, cell))}
        if len(self._marks) + len(words) <= _MOST_MARKS:
            self._marks |= words

    def parse(self, square: Square) -> list[Parsed]:
        numbers = [column for column in self._columns if column.kind is Kind.NUMBER]
        decimal = next((column.decimal for column in numbers if column.decimal), ".")
        quick = [column.index for column in numbers if column.decimal in (None, decimal)]
        quick += self._date_parts
        if self._columns[0].kind is not Kind.NUMBER and not self._columns[0].calendar:
            quick = [index for index in quick if index != self._columns[0].index]  # y may be the same column
        types: dict[int, Any] = {index: CELL for column in self._columns for index in column.indices}
        try:
            marks = {index: list(self._marks) for index in quick}
            cells = square.cells(types | dict.fromkeys(quick, np.float64), decimal=decimal, na_values=marks)
        except ValueError:
            cells = square.cells(types, na_filter=False)
        return [self._values(column, cells, square) for column in self._columns]

    def _values(self, column: Column, cells: Mapping[int, Array], square: Square) -> Parsed:
        own = cells[column.index]
        if column.kind is Kind.DATE:
            if column.calendar:
                days = Stamps(calendar_seconds(column.calendar, cells), None)
            else:
                days = read_stamps(_as_dates(column, own), column.date_order)
            stamps = with_time(days, column.time, cells, column.clock_digits)
            return Parsed(stamps.seconds, utc_offsets=stamps.utc_offsets)
        if own.dtype == np.float64:
            return Parsed(own)
        if column.time:
            return Parsed(with_time(Stamps(np.zeros(len(own)), None), column.time, cells, column.clock_digits).seconds)
        if column.kind is Kind.CLOCK:
            return _times(column, own, square.block.first)
        marks = (column.decimal or ".") + "." * self._stored_numbers
        values, remarks, rejected = read_numbers(own, marks)
        self.learn(rejected)
        if (long := np.flatnonzero(np.strings.str_len(own) == CELL_BYTES)).size:
            texts = square.cells({column.index: object}, na_filter=False)[column.index][long]
            found = (respell(text.strip(), marks[0]) for text in texts)
            values[long] = [float(number.plain) if number else np.nan for number in found]
        return Parsed(values, remarks)


def _as_dates(column: Column, cells: Array) -> Array:
    if column.packed_digits:
        distinct, which = np.unique(cells, return_inverse=True)
        texts = (cell.decode(errors="replace") for cell in distinct.tolist())
        return np.asarray(as_cells([with_slashes(text, column.packed_digits) for text in texts])[which])
    return bare_digits(cells) if column.compact else cells


def _times(column: Column, cells: Array, first_line: int) -> Parsed:
    seconds, one_colon = read_durations(cells, column.clock)
    if not one_colon.any():
        return Parsed(seconds, {"times are counted in seconds"})
    if column.clock:
        return Parsed(seconds, {f"times with one colon are read as {CLOCKS[column.clock]}, and counted in seconds"})
    if (rows := np.flatnonzero(one_colon & (np.abs(seconds) > _DAY))).size:
        cell = quoted(cells[rows[0]].decode(errors="replace"))
        question = f"Line {first_line + rows[0]}: {cell} could be {', or '.join(CLOCKS.values())}."
        raise AmbiguityError(question, "clock", CLOCKS)
    remark = "times with one colon are read as hours and minutes, and counted in seconds; --clock mm:ss changes that"
    return Parsed(seconds, {remark})
