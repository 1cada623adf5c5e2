"""Where a legend's entries lie: on one row, and each in the same place while others come and go.

An entry is known by its name, which is its label up to any ": " or " (". What follows may change from step to step.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

from bayescope.scene.marks import Mark

_EVIDENT = ("now", "points", "mean", "median")
"""The names of entries that a reader can guess. Where room is short they give way first, in this order."""
_MINOR = ("newest", "samples", "rings", "before", "prior")
"""These give way once the brief labels are too long as well. No others ever do."""
_DETAIL = re.compile(r": | \(")
_READING = re.compile(r": .*\d")
_SPARE_DIGITS = "000"
"""A number in a label keeps room to grow by so much."""

_Name = tuple[str, int]
"""An entry's name, and the number of earlier entries that share it."""


class Entry(NamedTuple):
    """A mark's entry in a legend: its words, the distance of its swatch from the left, and its row from the top."""

    mark: Mark
    text: str
    left: float
    row: int


@dataclass(frozen=True)
class _Slot:
    """The place that is kept for an entry. It is in no row if the entry has given way."""

    label: str
    brief: str
    look: object = None
    left: float = 0.0
    room: float = 0.0
    row: int | None = None


def _named(labels: Sequence[str]) -> Iterator[_Name]:
    seen: Counter[str] = Counter()
    for label in labels:
        name = _DETAIL.split(label, maxsplit=1)[0]
        yield name, seen[name]
        seen[name] += 1


class LegendPlaces:
    """The places of one panel's entries, remembered from step to step.

    Entries move, or take a second row, only if one that must be shown finds no other room.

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
        self._slots: dict[_Name, _Slot] = {}
        self._brief = False

    @property
    def rows(self) -> int:
        """How many rows hold a place."""
        return max((slot.row + 1 for slot in self._slots.values() if slot.row is not None), default=0)

    def entries(self, marks: Sequence[Mark], later: Sequence[Mark] = ()) -> list[Entry]:
        """Place the entries of labelled marks, and keep room for those that may come at `later` steps."""
        present = dict(zip(_named([mark.label for mark in marks]), marks, strict=True))
        awaited = {next(_named([mark.label])): mark for mark in later}
        wanted = {name: mark for name, mark in present.items() if name not in awaited}
        wanted |= {name: present.get(name, mark) for name, mark in awaited.items()}
        slots = {name: _Slot(mark.label, mark.brief, (mark.role, mark.series)) for name, mark in wanted.items()}
        if not (self._slots and all(self._seat(name, slot, slots) for name, slot in slots.items())):
            self._arrange(slots)
        placed = ((mark, self._slots[name], slots[name]) for name, mark in present.items())
        return [Entry(mark, self._text(new), at.left, at.row) for mark, at, new in placed if at.row is not None]

    def _text(self, slot: _Slot) -> str:
        brief = self._length(slot.label) > self._width if self._stacked else self._brief
        return " ".join((slot.brief if brief and slot.brief else slot.label).split())

    def _room(self, slot: _Slot) -> float:
        text = self._text(slot)
        spare = _SPARE_DIGITS if _READING.search(text) else ""
        return self._width if self._stacked else min(self._length(text + spare), self._width)

    def _holds(self, place: _Slot, slot: _Slot) -> bool:
        """Whether a place has room for this text, up to the next place in its row."""
        beyond = (other.left for other in self._slots.values() if other.row == place.row and other.left > place.left)
        end = min(beyond, default=self._width + self._gap) - self._gap
        return place.left + min(self._length(self._text(slot)), self._width) <= end + self._gap / 2

    def _seat(self, name: _Name, slot: _Slot, wanted: dict[_Name, _Slot]) -> bool:
        """Find an entry a place without moving any other: its own, that of a like one that has gone, or a new one."""
        if own := self._slots.get(name):
            return own.row is None or own.label == slot.label or self._holds(own, slot)
        for other, place in self._slots.items():
            if other not in wanted and place.look == slot.look and place.row is not None and self._holds(place, slot):
                self._slots[name] = replace(place, label=slot.label, brief=slot.brief)
                return True
        placed = self._next_place(slot)
        if self._stacked or placed.row in (0, self.rows - 1):
            self._slots[name] = placed
        elif name[0] in _EVIDENT + _MINOR:
            self._slots[name] = slot
        return name in self._slots

    def _next_place(self, slot: _Slot) -> _Slot:
        row = max(self.rows - 1, 0)
        ends = (other.left + other.room + self._gap for other in self._slots.values() if other.row == row)
        left = max(ends, default=0.0)
        if left and left + self._length(self._text(slot)) > self._width:
            return replace(slot, room=self._room(slot), row=row + 1)
        return replace(slot, left=left, room=self._room(slot), row=row)

    def _arrange(self, slots: dict[_Name, _Slot]) -> None:
        """Start afresh, and give up as little as it takes to fit one row. If nothing does, take more rows."""
        dropped = list(accumulate(((name,) for name in _EVIDENT + _MINOR), initial=()))
        attempts = [(False, names) for names in dropped[: len(_EVIDENT) + 1]]
        attempts += [(True, names) for names in (*dropped[len(_EVIDENT) :], ())]
        for brief, names in attempts:
            self._brief = brief
            self._slots = {}
            for name, slot in slots.items():
                self._slots[name] = slot if name[0] in names else self._next_place(slot)
            if self._stacked or self.rows <= 1:
                return
