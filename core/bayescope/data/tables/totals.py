"""Rows that sum up other rows, and say so in a label."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import chain

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.cells import SUMMARY_WORD, Kind, kind_of
from bayescope.data.tables.layout import Layout
from bayescope.data.tables.text import Block, positions

_STEMS = ("tota", "sum", "somme", "gesamt", "mean", "averag", "avg", "mittelwert", "计", "計")
"""One of them is in any block that has such a row. Minima and the like are found beside those rows."""
_SUBTOTAL = re.compile(r"(?:sub|sous|grand)[- ]?tota|zwischensumme|小[计計]", re.IGNORECASE)
_TOTAL = re.compile(r"(?:totals?|totale|totaal|sum|summe|somme|suma|gesamt|insgesamt|合[计計])\W*", re.IGNORECASE)
_LOWER_CASE = bytes(range(256)).lower()
_OTHER_BYTES = bytes(code for code in range(128) if chr(code).lower() not in "".join(_STEMS))
_TOLERANCE = 0.005
_EXCESS = 1.5
_TRIAL_ROWS = 50


class Totals:
    """Takes the blocks of one table in order."""

    def __init__(self, layout: Layout, used: Collection[int]) -> None:
        self._layout = layout
        # A label in a column that is used makes the row unusable anyway.
        has_room = len(set(used)) < layout.grid.width
        self._stems = [stem.encode() for stem in _STEMS] if has_room else []

    def rows(self, block: Block, y: Array) -> list[int]:
        """The summary rows of a block, counted from 0."""
        if not self._stems or np.frombuffer(block.data, np.uint8).max() < ord("A"):
            return []
        letters = block.data.translate(_LOWER_CASE, _OTHER_BYTES)
        stems = [stem for stem in self._stems if stem in letters]
        if not stems:
            return []
        text_of = block.text_finder()
        ends = positions(block.data, b"\n")
        lowered = block.data.lower()
        found: set[int] = set()
        for stem in stems:
            places = [match.start() for match in re.finditer(re.escape(stem), lowered)]
            rows = np.unique(np.searchsorted(ends, places)).tolist()
            if len(rows) > _TRIAL_ROWS and not self._confirmed(rows[:_TRIAL_ROWS], y, text_of):
                self._stems.remove(stem)  # an ordinary word of this table
            else:
                found.update(self._confirmed(rows, y, text_of))
        return sorted(found)

    def _labels(self, text: str) -> dict[int, str]:
        cells = enumerate(self._layout.fit(text) or ())
        return {at: cell for at, cell in cells if kind_of(cell) is Kind.TEXT and SUMMARY_WORD.search(cell)}

    def _is_only_label(self, text: str) -> bool:
        return any(SUMMARY_WORD.fullmatch(label.rstrip(".:")) for label in self._labels(text).values())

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
        """In a column of words, "total" or "average" may be one category of several, so the numbers must agree."""
        runs = self._runs(rows, len(y), text_of)
        bounds = [range(0), *runs, range(len(y), len(y))]
        sure: list[int] = []
        agreement: dict[range, bool] = {}
        for before, run, after in zip(bounds, runs, bounds[2:], strict=False):
            labels = [pair for row in run for pair in self._labels(text_of(row)).items()]
            if any(at in self._layout.grid.value_columns or _SUBTOTAL.search(label) for at, label in labels):
                sure += run
            elif np.isfinite(y[run]).any():
                parts = (y[before.stop : run.start], y[run.stop : after.start])
                totals = [row for row in run if any(map(_TOTAL.fullmatch, self._labels(text_of(row)).values()))]
                agreement[run] = any(_sums_up(y[row], part, row in totals) for row in run for part in parts)
        if 2 * sum(agreement.values()) > len(agreement):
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
