"""Reading the rows of a table of outcomes, all at once or as they arrive."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.blocks import Block
from bayescope.data.tables.cells import Kind
from bayescope.data.tables.codes import spelled
from bayescope.data.tables.columns import Column, option_for
from bayescope.data.tables.errors import TableError, quoted
from bayescope.data.tables.layout import Layout
from bayescope.data.tables.numbers import is_missing
from bayescope.data.tables.options import ReadOptions, missing_codes
from bayescope.data.tables.outcomes.checks import check_possible
from bayescope.data.tables.outcomes.columns import choose_outcome_columns
from bayescope.data.tables.outcomes.order import is_newest_first
from bayescope.data.tables.outcomes.sieve import OutcomeSieve
from bayescope.data.tables.outcomes.words import Words, is_no_word
from bayescope.data.tables.parser import Parsed
from bayescope.data.tables.report import Skips
from bayescope.data.tables.result import Reading
from bayescope.data.tables.scan import KeptRows, ParsedBlock, Scan
from bayescope.models.columns import MAX_GROUPS, Outcomes
from bayescope.models.labels import USUAL_WORDS, key_of
from bayescope.progress import Progress

_NAMES_A_GROUP = ("none", "nil")
"""Elsewhere these mark a missing value, but a treatment may be none."""
_MOST_LABELS = 1000
"""A block with more different labels than this is about to be refused, so the rest are not looked at."""


class _Label(NamedTuple):
    """One of the different cells of a column, where it first comes."""

    place: int
    text: str
    line: int


class OutcomeScan(Scan):
    """A `Scan` whose columns are y, perhaps the trials or the exposure, and perhaps the groups."""

    sieve: OutcomeSieve

    def __init__(self, layout: Layout, options: ReadOptions, stored_numbers: bool = False) -> None:
        super().__init__(layout, options, stored_numbers)
        self._quantity = str(options.quantity)
        self._y = self.columns[0]
        self._by = self.columns[-1] if options.by is not None else None
        self._measured = [column for column in self.columns if column is not self._by]
        self._words = Words(self._y.name, options.success, options.failure)
        self._groups: tuple[str, ...] = ()
        self._codes = set(map(spelled, missing_codes(options.missing or "")))

    def _choose(self, options: ReadOptions) -> list[Column]:
        return choose_outcome_columns(self.layout, options)

    def _sieve(self, options: ReadOptions) -> OutcomeSieve:
        return OutcomeSieve(self.layout, self.columns, options)

    def choice_notes(self, reading: Reading) -> Iterator[str]:
        """Which column was taken and which word counts, if the user did not say."""
        if self._options.y is None and (self.layout.header or self.layout.grid.width > 1):
            yield f"Took {quoted(reading.y_name)} as y."
        success = self._words.success
        failure = self._words.failure
        if self._y.kind is not Kind.TEXT:
            if success:
                yield f"{quoted(self._y.name)} holds numbers, so 1 counts as {quoted(success)}."
        elif failure and not reading.y.any():
            yield f"Every row is {quoted(failure)}, which counts as a failure."
        elif success and self._options.success is None:
            beside = f", and {quoted(failure)} as a failure" if failure else ""
            yield f"Counted {quoted(success)} as a success{beside}."

    def read(self, blocks: Sequence[Block], progress: Progress) -> Reading:
        """The usable rows of these blocks, which follow those of the last call."""
        self.sieve.skips = Skips()
        for column in self.columns:
            if column.kind is Kind.NUMBER:
                self._settle(column, blocks, progress)
        total = sum(block.count for block in blocks)
        rows = KeptRows(len(self.columns), total, zoned=False)
        # What is learnt is kept only once all rows have passed, so that they can be tried again.
        words = self._words
        groups = self._groups
        done = 0
        with closing(self._parse(blocks)) as parts:
            for part in parts:
                parsed = list(map(self._without_blanks, self.columns, part.columns))
                keep = self.sieve.keep(part.square, [column.values for column in parsed])
                first_line = part.square.block.first
                if self._y.kind is Kind.TEXT:
                    words, parsed[0] = _numbered_words(words, parsed[0], keep, first_line)
                if self._by:
                    groups, parsed[-1] = _numbered_groups(groups, self._by, parsed[-1], keep, first_line)
                rows.add(ParsedBlock(part.square, parsed), keep)
                for column, own in zip(self.columns, parsed, strict=True):
                    for remark in sorted(own.remarks):
                        column.remark(remark)
                done += part.square.block.count
                progress(done / total)
                if self.sieve.next_table:
                    break
        words = words.settled()
        arrays = self._checked(rows, words)
        self._words = words
        self._groups = groups
        return self._reading(arrays, tuple(self._notes(rows.padded, rows.commented_out)))

    def _checked(self, rows: KeptRows, words: Words) -> list[Array]:
        """The columns of the rows that say something, with 1 and 0 for words."""
        arrays = rows.arrays()
        lines = rows.lines[: rows.count]
        if self._y.kind is Kind.TEXT:
            counts = [key_of(word) == key_of(words.success or "") for word in words.seen]
            arrays[0] = np.array(counts, float)[arrays[0].astype(np.intp)]
        keep = self.sieve.informative(arrays, lines)
        if not keep.all():
            arrays = [values[keep] for values in arrays]
            lines = lines[keep]
        if self._quantity != "mean":
            check_possible(self._quantity, self._measured, arrays[: len(self._measured)], lines)
        return arrays

    def _reading(self, arrays: Sequence[Array], notes: tuple[str, ...]) -> Reading:
        sized = len(self._measured) > 1
        size_name = self._measured[1].name if sized else None
        return Reading(
            x=arrays[-1] if self._by else np.zeros(len(arrays[0])),
            y=arrays[0],
            sd=arrays[1] if sized else None,
            x_name=self._by.name if self._by else "",
            y_name=self._y.name,
            x_is_date=False,
            skipped=self.sieve.skips.count,
            notes=notes,
            options=self.options,
            outcomes=Outcomes(self._quantity, size_name, self._words.success, self._words.failure, self._groups),
            newest_first=self._newest_first,
        )

    @cached_property
    def _newest_first(self) -> bool:
        return is_newest_first(self.layout, [column.index for column in self.columns], self._options.date_order)

    def _without_blanks(self, column: Column, parsed: Parsed) -> Parsed:
        """With NaN for the labels that are empty, missing or a repeat of the header."""
        if column.kind is not Kind.TEXT:
            return parsed
        keys = [key_of(label) for label in parsed.labels[:_MOST_LABELS]]
        if column is self._by:
            blank = [not key or (is_missing(key) and key not in _NAMES_A_GROUP) for key in keys]
        else:
            blank = self._are_no_words(keys)
        numbers = np.arange(len(parsed.labels), dtype=float)
        numbers[np.flatnonzero(blank)] = np.nan
        return parsed._replace(values=numbers[parsed.values])

    def _are_no_words(self, keys: Sequence[str]) -> list[bool]:
        layout = self.layout
        known = self._words.keys
        name = key_of(layout.names[self._y.index])
        in_rows = any(key_of(row.cells[self._y.index]) == name and row.cells != layout.names for row in layout.sample)
        ignored = set(self._codes)
        if not in_rows and not (layout.grid.width == 1 and name in USUAL_WORDS):
            ignored.add(name)
        others = {*keys, *known}
        return [key not in known and (key in ignored or is_no_word(key, others)) for key in keys]

    @property
    def options(self) -> ReadOptions:
        """The options as far as they are resolved."""
        chosen = {column.role: option_for(self.layout, column.index) for column in self.columns}
        marks = {column.decimal for column in self.columns if column.decimal}
        return replace(
            self._options,
            y=chosen["y"],
            trials=chosen.get("trials"),
            exposure=chosen.get("exposure"),
            by=chosen.get("by"),
            success=self._words.success,
            header_row=self.layout.header.line if self.layout.header else 0,
            separator=self.layout.grid.separator[0],
            decimal=marks.pop() if len(marks) == 1 else None,
        )


def _labels_in_order(parsed: Parsed, keep: Array, first_line: int) -> Iterator[_Label]:
    """The labels of the rows that are kept, as they first come."""
    import pandas as pd

    rows = np.flatnonzero(keep)
    places = parsed.values[rows]
    for place in pd.unique(places):
        line = first_line + int(rows[np.argmax(places == place)])
        yield _Label(int(place), parsed.labels[int(place)].strip(), line)


def _renumbered(parsed: Parsed, numbers: dict[int, int], keep: Array) -> Parsed:
    table = np.zeros(len(parsed.labels))
    table[list(numbers)] = list(numbers.values())
    return Parsed(table[np.where(keep, parsed.values, 0).astype(np.intp)])


def _numbered_words(words: Words, parsed: Parsed, keep: Array, first_line: int) -> tuple[Words, Parsed]:
    """The words with those of a block, and each row's place among the ones seen."""
    numbers = {}
    for label in _labels_in_order(parsed, keep, first_line):
        words = words.including(label.text, label.line)
        numbers[label.place] = [key_of(word) for word in words.seen].index(key_of(label.text))
    return words, _renumbered(parsed, numbers, keep)


def _numbered_groups(
    groups: tuple[str, ...], column: Column, parsed: Parsed, keep: Array, first_line: int
) -> tuple[tuple[str, ...], Parsed]:
    """The groups with those of a block, and each row's place among them."""
    numbers = {}
    for label in _labels_in_order(parsed, keep, first_line):
        if key_of(label.text) not in map(key_of, groups):
            if len(groups) == MAX_GROUPS:
                raise TableError(
                    f"Line {label.line}: {quoted(label.text)} in {quoted(column.name)} is one group more than the "
                    f"limit of {MAX_GROUPS}."
                )
            groups = (*groups, label.text)
        numbers[label.place] = [key_of(name) for name in groups].index(key_of(label.text))
    return groups, _renumbered(parsed, numbers, keep)
