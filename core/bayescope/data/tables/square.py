"""Squaring up a block: every line gets one cell for each column, so that pandas can split them."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.blocks import LINE_FEED, Block, count_by_line, pair_positions, positions
from bayescope.data.tables.cells import Line, in_quotes, is_comment, split
from bayescope.data.tables.errors import TableError
from bayescope.data.tables.layout import Layout
from bayescope.data.tables.shapes import CELL

_GLANCE_BYTES = 1000
"""Most files that have spaces after their separators show it this early."""
_SPACE = ord(" ")
_QUOTE = ord('"')


@dataclass
class Square:
    """A block in which every line has one cell for each column.

    Attributes
    ----------
    block : Block
        The lines as they were.
    data : bytes
        The squared lines, each of `width` cells that are joined by `separator`.
    comments, misfits : list of int
        Rows that were emptied, because they are comments or their cells do not match the columns.
        All rows are counted from 0 in the block.
    padded : list of int
        Short rows that were filled up with empty cells.
    commented_out : list of int
        The comments that would be rows without their mark.
    """

    block: Block
    separator: str
    width: int
    data: bytes
    comments: list[int] = field(default_factory=list)
    misfits: list[int] = field(default_factory=list)
    padded: list[int] = field(default_factory=list)
    commented_out: list[int] = field(default_factory=list)

    def cells(self, types: Mapping[int, Any], **settings: Any) -> dict[int, Array]:
        """Split the lines with pandas.

        Parameters
        ----------
        types : mapping
            The array type of each column that is wanted, by its index.
        **settings
            Passed on to `pandas.read_csv`.

        Returns
        -------
        dict
            An array with a value for each line, by column index.

        Raises
        ------
        ValueError
            If a cell is not of its column's type. It is a `TableError` if a quote is never closed.
        """
        import pandas as pd

        version = tuple(map(int, pd.__version__.split(".")[:2]))
        if version < (3, 1):
            settings["float_precision"] = "round_trip"  # the default before then may miss the last digit
        try:
            frame = pd.read_csv(
                io.BytesIO(self.data),
                engine="c",
                sep=self.separator,
                header=None,
                names=range(self.width),  # a block of one column may start with an empty line
                usecols=list(types),
                dtype=dict(types),
                skip_blank_lines=False,
                skipinitialspace=_has_leading_spaces(self.data, self.separator),  # skipping costs a sixth of the time
                keep_default_na=False,
                low_memory=False,
                encoding_errors="replace",
                **settings,
            )
        except pd.errors.ParserError:
            frame = None
        if frame is None or len(frame) != self.block.count:
            first = self.block.first
            last = self.block.stop - 1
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
    """A block with its uneven lines fitted to the layout's columns, or emptied if they do not fit."""
    grid = layout.grid
    separator = "\t" if layout.line_by_line else grid.separator
    data = _single_spaced(block.data) if separator == " " else block.data
    square = Square(block, separator, grid.width, data)
    uneven = range(block.count) if layout.line_by_line else _uneven_rows(data, block.count, separator, grid.width)
    if not uneven:
        return square
    originals = block.lines()
    lines = data.split(b"\n")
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
        lines[row] = separator.join(map(in_quotes, cells or nothing)).encode()
    square.data = b"\n".join(lines)
    return square


def _has_leading_spaces(data: bytes, separator: str) -> bool:
    """Whether a cell starts with a space. One inside a cell, as between a date and its time, does not count."""
    if separator == " " or b" " not in data:
        return False
    codes = np.frombuffer(data, np.uint8)
    if data.startswith(b" ") or f"{separator} ".encode() in data[:_GLANCE_BYTES]:
        return True
    return any(len(pair_positions(codes, f"{before} ".encode())) for before in (separator, "\n"))


def _single_spaced(data: bytes) -> bytes:
    """The lines with one space between their cells, and none at either end."""
    codes = np.frombuffer(data.replace(b"\t", b" "), np.uint8)
    # Of a run of spaces keep the last, unless it ends the line; then drop one that starts a line.
    precedes_gap = np.append((codes[1:] == _SPACE) | (codes[1:] == LINE_FEED), True)
    codes = codes[(codes != _SPACE) | ~precedes_gap]
    starts_line = np.append(True, codes[:-1] == LINE_FEED)
    codes = codes[(codes != _SPACE) | ~starts_line]
    if b":" in data:
        # The space in -03-04 15: separates no cells.
        in_stamp = codes[6:-3] == _SPACE
        in_stamp &= (codes[:-9] == ord("-")) & (codes[3:-6] == ord("-"))
        in_stamp &= codes[9:] == ord(":")
        codes[6:-3][in_stamp] = ord("T")
    return bytes(codes.data)


def _uneven_rows(data: bytes, count: int, separator: str, width: int) -> list[int]:
    """Those of the `count` rows that may be comments, or that do not have exactly `width` cells."""
    has_quotes = b'"' in data
    may_have_comments = b"#" in data or b"/" in data
    if not has_quotes and not may_have_comments and _is_even(data, count, separator, width):
        return []
    codes = np.frombuffer(data, np.uint8)
    ends = positions(data, b"\n")
    marks = positions(data, separator.encode())
    uneven = np.zeros(len(ends), bool)
    if has_quotes:
        quotes = positions(data, b'"')
        # A quote inside a cell opens nothing, which counting cannot tell; such lines are looked at singly.
        uneven |= count_by_line(quotes, ends) % 2 == 1
        if uneven.any():
            quotes = quotes[~uneven[np.searchsorted(ends, quotes)]]
        opening = quotes[::2]
        before = codes[opening - 1]
        inside_cell = (before != ord(separator)) & (before != LINE_FEED) & (before != _QUOTE)
        uneven[np.searchsorted(ends, opening[inside_cell])] = True
        marks = marks[np.searchsorted(quotes, marks) % 2 == 0]
    per_line = width - 1
    interleaved = (
        per_line > 0
        and len(marks) == per_line * len(ends)
        and np.all(marks[per_line - 1 :: per_line] < ends)
        and np.all(marks[per_line::per_line] > ends[:-1])
    )
    if not interleaved:
        uneven |= count_by_line(marks, ends) != per_line
    if may_have_comments:
        starts = np.append(0, ends[:-1] + 1)
        uneven |= np.isin(codes[starts], list(b"#/"))
    rows: list[int] = np.flatnonzero(uneven).tolist()
    return rows


def _is_even(data: bytes, count: int, separator: str, width: int) -> bool:
    """Whether each line has `width` − 1 separators. This is quicker than finding the lines that do not."""
    mark = separator.encode()
    if np.count_nonzero(np.frombuffer(data, np.uint8) == ord(mark)) != count * (width - 1):
        return False
    other_bytes = bytes(range(256)).translate(None, mark + b"\n")
    skeleton = mark * (width - 1) + b"\n"
    return data.translate(None, other_bytes) == skeleton * count
