"""The chosen columns of a squared block, parsed into numbers."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.cells import Kind
from bayescope.data.tables.columns import Column
from bayescope.data.tables.date_parts import bare_digits, calendar_seconds, with_slashes, with_time
from bayescope.data.tables.dates import DAY, Stamps, read_durations, read_stamps
from bayescope.data.tables.errors import AmbiguityError, quoted
from bayescope.data.tables.layout import Layout
from bayescope.data.tables.numbers import read_numbers, respell
from bayescope.data.tables.options import CLOCKS
from bayescope.data.tables.shapes import CELL, CELL_BYTES, as_cells
from bayescope.data.tables.square import Square

# pandas would take the truth values for 1 and 0. The rest only spare a block the slower path.
_MISSING_WORDS = frozenset(
    {"True", "TRUE", "true", "False", "FALSE", "false"}
    | {"", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "None", "#N/A", "missing"}
    | {"-", "--", "---", ".", "..", "...", "*", "***", "?", ":"}
)
_MOST_MISSING_WORDS = 200


class Parsed(NamedTuple):
    """One column of one block.

    Attributes
    ----------
    values : ndarray of shape (rows,)
        Not finite where a cell holds no value.
    remarks : collection of str
        What was assumed in reading the cells, for the user.
    utc_offsets : ndarray of shape (rows,) or None
        As in `Stamps`.
    labels : sequence of str
        The different cells of a column of labels. `values` are then places among them.
    """

    values: Array
    remarks: Collection[str] = ()
    utc_offsets: Array | None = None
    labels: Sequence[str] = ()


class Parser:
    """Parses the chosen columns of squared blocks. It may be called from several threads.

    Parameters
    ----------
    columns : sequence of Column
    layout : Layout
    stored_numbers : bool
        Whether the source is a sheet, whose stored numbers have a point whatever mark its typed ones have.
    """

    def __init__(self, columns: Sequence[Column], layout: Layout, stored_numbers: bool) -> None:
        parts = (part for column in columns for part in (column.calendar | column.time).items())
        self._date_parts = [at for part, at in parts if part != "clock" and all(map(str.isdecimal, layout.cells(at)))]
        self._columns = columns
        self._stored_numbers = stored_numbers
        self._missing_words = _MISSING_WORDS

    def learn(self, cells: Sequence[str]) -> None:
        """Remember the words that stand in for numbers, so that pandas can pass over them itself."""
        words = {cell for cell in cells if not any(map(str.isdigit, cell))}
        if len(self._missing_words) + len(words) <= _MOST_MISSING_WORDS:
            self._missing_words |= words

    def parse(self, square: Square) -> list[Parsed]:
        """The values of each chosen column in a block."""
        numbers = [column for column in self._columns if column.kind is Kind.NUMBER]
        decimal = next((column.decimal for column in numbers if column.decimal), ".")
        # pandas parses these columns itself, unless a cell is more than a plain number.
        quick = [column.index for column in numbers if column.decimal in (None, decimal)]
        quick += self._date_parts
        x = self._columns[0]
        if x.kind is not Kind.NUMBER and not x.calendar:
            quick = [index for index in quick if index != x.index]  # y may be the same column
        types: dict[int, Any] = {index: CELL for column in self._columns for index in column.indices}
        types |= {column.index: object for column in self._columns if column.labels}
        try:
            missing = {index: list(self._missing_words) for index in quick}
            cells = square.cells(types | dict.fromkeys(quick, np.float64), decimal=decimal, na_values=missing)
        except ValueError:
            cells = square.cells(types, na_filter=False)
        return [self._values(column, cells, square) for column in self._columns]

    def _values(self, column: Column, cells: Mapping[int, Array], square: Square) -> Parsed:
        own = cells[column.index]
        if column.labels:
            return labels_of(own)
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
            first_day = Stamps(np.zeros(len(own)), None)
            return Parsed(with_time(first_day, column.time, cells, column.clock_digits).seconds)
        if column.kind is Kind.CLOCK:
            return _times(column, own, square.block.first)
        marks = column.decimal or "."
        if self._stored_numbers:
            marks += "."
        values, remarks, rejected = read_numbers(own, marks)
        self.learn(rejected)
        cut_short = np.flatnonzero(np.strings.str_len(own) == CELL_BYTES)
        if cut_short.size:
            texts = square.cells({column.index: object}, na_filter=False)[column.index][cut_short]
            found = (respell(text.strip(), marks[0]) for text in texts)
            values[cut_short] = [float(number.plain) if number else np.nan for number in found]
        return Parsed(values, remarks)


def labels_of(cells: Array) -> Parsed:
    """An array of texts, as places among the different ones."""
    import pandas as pd

    places, labels = pd.factorize(cells)
    return Parsed(places, labels=labels.tolist())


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
    if (rows := np.flatnonzero(one_colon & (np.abs(seconds) > DAY))).size:
        cell = quoted(cells[rows[0]].decode(errors="replace"))
        question = f"Line {first_line + rows[0]}: {cell} could be {', or '.join(CLOCKS.values())}."
        raise AmbiguityError(question, "clock", CLOCKS)
    remark = "times with one colon are read as hours and minutes, and counted in seconds; --clock mm:ss changes that"
    return Parsed(seconds, {remark})
