"""The room that the words around a plot take. `layout` reserves it, and `decorations` fills it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bayescope.export.text import LEADING, TextBlock, fit_text, wrap_text
from bayescope.scene.legend import LABEL_INDENT
from bayescope.scene.legend_seats import Seat
from bayescope.scene.marks import Mark, Text

# All in ems of an axis label.
SMALL_FONT = 0.9
TITLE_FONT = 1.08
CAPTION_FONT = 1.15
TICK_LENGTH = 0.3
Y_TICK_LABEL_OFFSET = 0.55
"""From the left edge of a plot to the right edge of its tick labels."""
X_LABEL_OFFSET = TICK_LENGTH + SMALL_FONT * LEADING + 0.1
"""From the lower edge of a plot to the top of its axis label."""
_ENTRY_GAP = 0.9


@dataclass(frozen=True)
class LegendEntry:
    """One entry of a legend, `across` and `down` from the legend's top left corner, in points."""

    mark: Mark
    words: TextBlock
    across: float
    down: float


class LegendBlock(NamedTuple):
    """The entries of a legend, and the height that they take in points."""

    entries: list[LegendEntry]
    height: float


def title_block(text: str, em: float, width: float) -> TextBlock:
    """Set a panel's title within `width`, where an axis label has the size `em`."""
    return fit_text(text, TITLE_FONT * em, width, "bold")


def caption_block(text: str, em: float, width: float) -> TextBlock:
    """Set the whole of a caption within `width`, where an axis label has the size `em`."""
    return wrap_text(text, CAPTION_FONT * em, width)


def _legend_words(mark: Mark, em: float, width: float, brief: bool) -> TextBlock:
    if isinstance(mark, Text):
        return fit_text(mark.text, SMALL_FONT * em, width, usual=3)
    return fit_text(mark.words(brief), SMALL_FONT * em, width - LABEL_INDENT * em)


def _flowed(seats: Sequence[Seat], em: float, width: float, brief: bool) -> LegendBlock:
    entries = []
    across = 0.0
    down = 0.0
    height = 0.0
    for longest, mark in seats:
        room = _legend_words(longest, em, width, brief)
        length = width if isinstance(longest, Text) else LABEL_INDENT * em + room.width
        if across and across + length > width:
            across = 0.0
            down = height
        if mark:
            entries.append(LegendEntry(mark, _legend_words(mark, em, width, brief), across, down))
        across += length + _ENTRY_GAP * em
        height = max(height, down + room.height)
    return LegendBlock(entries, height)


def legend_block(seats: Sequence[Seat], em: float, width: float) -> LegendBlock:
    """Set a legend within `width`, with brief labels if that saves a row. A note has no swatch, and a row to itself.

    No entry is left out, since a reader cannot ask a file for it.
    """
    return min((_flowed(seats, em, width, brief) for brief in (False, True)), key=lambda block: block.height)
