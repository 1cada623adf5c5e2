"""Where a legend's entries lie: on one row, and each in the same place while others come and go.

An entry is known by its name, which is its label up to any ": " or " (". What follows may change from step to step.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

from bayescope.scene.marks import Mark, Role

_EVIDENT = ("now", "points", "mean", "median", "newest")
"""The names of entries that a reader can guess. Where room is short they give way first, in this order."""
_INTERVAL = "interval"
"""Stands for the name of an interval at any level, such as "95% sure"."""
_FAMILIAR = (
    "points to come",
    "samples",
    "rings",
    "outlines",
    "before",
    "prior",
    "beyond the data",
    "truth",
    "next batch",
    _INTERVAL,
    "outer band",
    "inner band",
    "band",
)
"""These are alike in every study. They give way once the brief labels are too long as well."""
_RANKS = {name: rank for rank, name in enumerate(_EVIDENT + _FAMILIAR)}
_NEEDED = len(_RANKS)

_DETAIL = re.compile(r": | \(")
_LEVEL = re.compile(r"[\d.]+%( sure)?")
_READING = re.compile(r": .*\d")
_SPARE_DIGITS = "000"
"""A number in a label keeps room to grow by so much."""


class Entry(NamedTuple):
    """A mark's entry in a legend: its words, the ends of its swatch and words, and its row from the top."""

    mark: Mark
    text: str
    left: float
    right: float
    row: int


class _Key(NamedTuple):
    """An entry's name, and the number of earlier entries that share it."""

    name: str
    repeat: int = 0

    @property
    def rank(self) -> int:
        return _RANKS.get(_INTERVAL if _LEVEL.fullmatch(self.name) else self.name, _NEEDED)


def name_of(label: str) -> str:
    """The part of a label that stays the same from step to step."""
    return _DETAIL.split(label, maxsplit=1)[0]


def _keyed(marks: Sequence[Mark]) -> dict[_Key, Mark]:
    seen: Counter[str] = Counter()
    keyed = {}
    for mark in marks:
        name = name_of(mark.label)
        keyed[_Key(name, seen[name])] = mark
        seen[name] += 1
    return keyed


class LegendPlaces:
    """The places of one panel's entries, remembered from step to step.

    A newcomer takes free room, or else that of an entry which has gone or matters less. Only if those that matter
    most would hide one another is the legend laid out anew.

    Parameters
    ----------
    width : float
        Of the legend.
    length : callable
        Gives the length of an entry with this text, its swatch included, in the unit of `width`.
    gap : float
        Between entries.
    stacked : bool
        Whether each entry has a row to itself, in a legend beside its plot.
    """

    def __init__(self, width: float, length: Callable[[str], float], gap: float, stacked: bool = False) -> None:
        self._width = width
        self._length = length
        self._gap = gap
        self._stacked = stacked
        self._places: dict[_Key, Entry | None] = {}
        self._brief = False

    @property
    def rows(self) -> int:
        """How many rows hold a place."""
        return max((place.row + 1 for place in self._places.values() if place), default=0)

    def entries(self, marks: Sequence[Mark], later: Sequence[Mark] = ()) -> list[Entry]:
        """Place the entries of labelled marks, and keep room after them for those that may come at `later` steps."""
        if not marks:
            return []
        present = _keyed(marks)
        awaited = _keyed(later)
        wanted = {key: mark for key, mark in present.items() if key not in awaited}
        wanted |= {key: present.get(key, mark) for key, mark in awaited.items()}
        if not self._places:
            self._arrange(wanted)
        for key, mark in wanted.items():
            if key not in self._places:
                self._places[key] = self._room_for(key, mark, present)
        needed = [entry for key, entry in self._filled(present).items() if key.rank == _NEEDED]
        if any(self._overlap(*pair) for pair in combinations(needed, 2)) or any(map(self._overruns, needed)):
            self._arrange(wanted)
        filled = self._filled(present)
        return [
            entry
            for key, entry in filled.items()
            if not any(other.rank > key.rank and self._overlap(entry, filled[other]) for other in filled)
        ]

    def _entry(self, mark: Mark, left: float, row: int, brief: bool, spare: bool = False) -> Entry:
        text = " ".join(mark.words(brief).split())
        room = self._length(text + _SPARE_DIGITS if spare and _READING.search(text) else text)
        return Entry(mark, text, left, left + min(room, self._width), row)

    def _filled(self, marks: dict[_Key, Mark]) -> dict[_Key, Entry]:
        """The marks in their places. One that has outgrown its place takes its brief label."""
        entries = {}
        for key, mark in marks.items():
            if place := self._places[key]:
                entry = self._entry(mark, place.left, place.row, self._brief)
                too_long = place.left + self._length(entry.text) > place.right
                entries[key] = self._entry(mark, place.left, place.row, brief=True) if too_long else entry
        return entries

    def _overlap(self, one: Entry, other: Entry) -> bool:
        return one.row == other.row and max(one.left, other.left) < min(one.right, other.right) + self._gap / 2

    def _overruns(self, entry: Entry) -> bool:
        return entry.right > self._width

    def _appended(self, mark: Mark) -> Entry:
        """The place after all the others, which may begin a row."""
        if self._stacked:
            return Entry(mark, mark.label, 0.0, self._width, self.rows)
        row = max(self.rows - 1, 0)
        left = max(
            (place.right + self._gap for place in self._places.values() if place and place.row == row), default=0.0
        )
        if self._overruns(self._entry(mark, left, row, self._brief)):
            left = 0.0
            row += 1
        return self._entry(mark, left, row, self._brief, spare=True)

    def _room_for(self, key: _Key, mark: Mark, present: dict[_Key, Mark]) -> Entry | None:
        """The place on the last row where a newcomer hides the least. None if it would only be hidden itself."""
        if self._stacked:
            return self._appended(mark)
        row = max(self.rows - 1, 0)
        places = {other: place for other, place in self._places.items() if place and place.row == row}
        lefts = sorted({0.0, *(end for place in places.values() for end in (place.left, place.right + self._gap))})
        choices = [self._entry(mark, left, row, brief) for brief in (self._brief, True) for left in lefts]

        def hidden(choice: Entry) -> tuple[int, int]:
            """The highest rank that it meets now, and then at other steps. A like entry that has gone is its own."""
            met = {other: place.mark for other, place in places.items() if self._overlap(choice, place)}
            unlike = [other for other, was in met.items() if (was.role, was.series) != (mark.role, mark.series)]
            now = max((other.rank for other in met if other in present), default=-1)
            return now, max((other.rank for other in unlike), default=-1)

        best = min((choice for choice in choices if not self._overruns(choice)), key=hidden)
        return best if key.rank == _NEEDED or hidden(best)[0] < key.rank else None

    def _lay_out(self, marks: dict[_Key, Mark], kept: set[_Key]) -> int:
        """Give places to those that are `kept`, in order, and return how many rows they take above the plot."""
        self._places = {}
        for key, mark in marks.items():
            self._places[key] = self._appended(mark) if key in kept else None
        return 0 if self._stacked else self.rows

    def _arrange(self, marks: dict[_Key, Mark]) -> None:
        """Start afresh, and give up as little as it takes to fit one row, or the rows that the legend has already.

        A new row would move the plot. So after the first layout, only the names of a series' colours can add one.
        """
        first = not self._places
        rows = max(self.rows, 1)
        self._brief = False
        kept = {key for key in marks if key.name not in _EVIDENT}
        if self._lay_out(marks, kept) > rows:
            self._brief = True
            kept = {key for key, mark in marks.items() if key.rank == _NEEDED and (first or mark.role is Role.SERIES)}
        rows = max(rows, self._lay_out(marks, kept))
        for key in sorted((key for key in reversed(marks) if key not in kept), key=lambda key: -key.rank):
            if self._lay_out(marks, kept | {key}) <= rows:
                kept.add(key)
        self._lay_out(marks, kept)
