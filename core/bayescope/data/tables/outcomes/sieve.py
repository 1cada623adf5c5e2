"""Which rows of outcomes are kept. Small counts agree with a total by chance, and any count may look like a code."""

import re
from collections.abc import Sequence

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.blocks import Block, positions
from bayescope.data.tables.cells import Kind, kind_of
from bayescope.data.tables.codes import is_customary, spelled
from bayescope.data.tables.columns import Column
from bayescope.data.tables.errors import quoted
from bayescope.data.tables.layout import Layout
from bayescope.data.tables.options import ReadOptions
from bayescope.data.tables.parser import labels_of
from bayescope.data.tables.sieve import Sieve
from bayescope.data.tables.square import Square

_TOTAL = r"(?i)total|totaal|\bsum[am]?e?\b|summe|somme|gesamt|[合小][计計]"
_HIGHEST_CODE = -99
_FAR = 10
"""A count that is this many times any other, and has the digits of a code, is pointed out."""
_MOST_NEGATIVES = 20
_MOST_EXAMINED = 1000


class OutcomeSieve(Sieve):
    """A `Sieve` for a y that counts or is in words, and for any y without an x."""

    def __init__(self, layout: Layout, columns: Sequence[Column], options: ReadOptions) -> None:
        counting = ("y", options.size_option) if options.counted else ()
        super().__init__(layout, columns, options, spared=counting)
        self._options = options
        self._counts = [place for place, column in enumerate(columns) if column.role in counting]

    def _total_rows(self, block: Block, y: Array) -> list[int]:
        if self._columns[self._y_place].labels:
            return []
        rows = super()._total_rows(block, y)
        if not rows or self._options.quantity == "mean":
            return rows
        text_of = block.text_finder()
        # A single success is an outcome, whatever its label.
        most = 1 if self._options.takes_words else 0
        return [row for row in rows if y[row] > most and re.search(_TOTAL, text_of(row))]

    def _to_examine(self, square: Square, valueless: Array) -> list[int]:
        """Where many rows lack their first value, those with a plain gap in its place are not looked at singly."""
        if np.count_nonzero(valueless) > _MOST_EXAMINED:
            index = self._columns[0].index
            cells = labels_of(square.cells({index: object}, na_filter=False)[index])
            is_gap = np.array([kind_of(label.strip()) in (Kind.EMPTY, Kind.MISSING) for label in cells.labels])
            lengths = np.diff(positions(square.block.data, b"\n"), prepend=-1)
            plain = is_gap[cells.values] & (lengths > square.width)
            plain[square.comments] = False
            valueless = valueless & ~plain
        return super()._to_examine(square, valueless)

    def informative(self, arrays: Sequence[Array], lines: Array) -> Array:
        """A mask of the rows that hold no code for missing data, and are not 0 in 0 trials or exposure."""
        keep = super().informative(arrays, lines)
        if self._options.missing is None:
            for place in self._counts:
                column = self._columns[place]
                self._skip_codes(column, arrays[place], _negative_codes(column, arrays[place]), lines, keep)
        size = self._places.get(self._options.size_option)
        if size is not None:
            empty = keep & (arrays[self._y_place] == 0) & (arrays[size] == 0)
            self.skips.add(f"{quoted(self._columns[size].name)} is 0, which says nothing", lines[empty])
            keep &= ~empty
        return keep


def _negative_codes(column: Column, values: Array) -> list[float]:
    if column.kind is not Kind.NUMBER or not len(values):
        return []
    _point_out_code(column, values)
    negatives = np.unique(values[values <= _HIGHEST_CODE])[:_MOST_NEGATIVES]
    return [value for value in negatives.tolist() if is_customary(value)]


def _point_out_code(column: Column, values: Array) -> None:
    largest = float(values.max())
    if largest > 0 and is_customary(largest):
        others = values[values < largest]
        if len(others) and largest > _FAR * others.max():
            code = spelled(largest)
            column.remark(f"{code} is used as it is; if it stands for no data, --missing {code} skips it")
