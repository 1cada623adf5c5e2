"""Rows that sum up other rows, and say so in a label."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import chain

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.blocks import Block, positions
from bayescope.data.tables.cells import SUMMARY_WORD, Kind, kind_of
from bayescope.data.tables.layout import Layout
from bayescope.data.tables.stems import find_stems

_SUBTOTAL = r"(?i)(?:sub|sous|grand)[- ]?tota|zwischensumme|小[计計]"
_TOTAL = r"(?i)(?:totals?|totale|totaal|sum|summe|somme|suma|gesamt|insgesamt|合[计計])\W*"
_TOLERANCE = 0.005
"""The share by which a rounded sum or mean may be off."""
_EXCESS = 1.5
"""A total this many times the largest row needs no exact sum, since the table may list only some of its parts."""
_TRIAL_ROWS = 50
"""A word that marks no summary in this many rows is an ordinary word of the table."""


class Totals:
    """Finds the summary rows of one table, whose blocks it takes in order.

    Parameters
    ----------
    layout : Layout
    used : collection of int
        The columns that x, y and sd are read from.
    """

    def __init__(self, layout: Layout, used: Collection[int]) -> None:
        self._layout = layout
        # A label in a column that is used makes the row unusable anyway.
        self._has_room = len(set(used)) < layout.grid.width
        self._ordinary_stems: set[str] = set()

    def rows(self, block: Block, y: Array) -> list[int]:
        """The summary rows of a block, counted from 0. `y` has a value, or NaN, for each of its rows."""
        stems = find_stems(block.data, self._ordinary_stems) if self._has_room else {}
        if not stems:
            return []
        text_of = block.text_finder()
        ends = positions(block.data, b"\n")
        found: set[int] = set()
        for stem, places in stems.items():
            rows = np.unique(np.searchsorted(ends, places)).tolist()
            if len(rows) > _TRIAL_ROWS and not self._confirmed(rows[:_TRIAL_ROWS], y, text_of):
                self._ordinary_stems.add(stem)
            else:
                found.update(self._confirmed(rows, y, text_of))
        return sorted(found)

    def _labels(self, text: str) -> dict[int, str]:
        """The cells of a line that have a word such as "total" in them, by column."""
        cells = enumerate(self._layout.fit(text) or ())
        return {at: cell for at, cell in cells if kind_of(cell) is Kind.TEXT and SUMMARY_WORD.search(cell)}

    def _is_only_label(self, text: str) -> bool:
        return any(SUMMARY_WORD.fullmatch(label.rstrip(".:")) for label in self._labels(text).values())

    def _is_certain(self, labels: Mapping[int, str]) -> bool:
        """Whether a label stands where a number should, or can only mean a subtotal."""
        value_columns = self._layout.grid.value_columns
        return any(at in value_columns or re.search(_SUBTOTAL, label) for at, label in labels.items())

    def _runs(self, rows: Sequence[int], count: int, text_of: Callable[[int], str]) -> list[range]:
        """Each of these rows, with the labelled rows next to it."""
        runs: list[range] = []
        for row in rows:
            free = runs[-1].stop if runs else 0
            if row < free or not self._labels(text_of(row)):
                continue
            start = row
            stop = row + 1
            while start > free and self._is_only_label(text_of(start - 1)):
                start -= 1
            while stop < count and self._is_only_label(text_of(stop)):
                stop += 1
            runs.append(range(start, stop))
        return runs

    def _confirmed(self, rows: Sequence[int], y: Array, text_of: Callable[[int], str]) -> list[int]:
        """Those of these rows, and of their labelled neighbours, that do sum up others.

        In a column of words, "total" or "average" may be one category of several, so there the numbers must agree.
        """
        runs = self._runs(rows, len(y), text_of)
        bounds = [range(0), *runs, range(len(y), len(y))]
        sure: list[int] = []
        agreement: dict[range, bool] = {}
        for before, run, after in zip(bounds, runs, bounds[2:], strict=False):
            labels = {row: self._labels(text_of(row)) for row in run}
            if any(map(self._is_certain, labels.values())):
                sure += run
            elif np.isfinite(y[run]).any():
                above = y[before.stop : run.start]
                below = y[run.stop : after.start]
                totals = [row for row in run if any(re.fullmatch(_TOTAL, label) for label in labels[row].values())]
                agreement[run] = any(_sums_up(y[row], part, row in totals) for row in run for part in (above, below))
        most_agree = 2 * sum(agreement.values()) > len(agreement)
        if most_agree:
            sure += chain(*agreement)
        return sure


def _sums_up(value: float, others: Array, is_total: bool) -> bool:
    """Whether `value` is the sum or the mean of the others, or a total that exceeds them all by far."""
    others = others[np.isfinite(others)]
    if len(others) < 2:
        return False
    with np.errstate(over="ignore", invalid="ignore"):
        exceeds = is_total and value > _EXCESS * np.abs(others).max()
        return bool(exceeds or np.isclose(value, [others.sum(), others.mean()], rtol=_TOLERANCE, atol=0).any())
