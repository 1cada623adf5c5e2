"""Telling the user which lines were left out, and why."""

from collections.abc import Sequence

import numpy as np

from bayescope.arrays import Array
from bayescope.words import counted

_MOST_RANGES = 8


def line_ranges(lines: Sequence[int] | Array) -> str:
    """Line numbers as text for a message: "line 4", or "lines 4–6, 9 and 12 more"."""
    numbers = np.unique(lines)
    breaks = np.flatnonzero(np.diff(numbers) > 1)[:_MOST_RANGES] + 1
    runs = np.split(numbers, breaks)
    shown = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_MOST_RANGES]]
    more = f" and {len(runs[-1]):,} more" if len(runs) > _MOST_RANGES else ""
    noun = "lines" if len(numbers) > 1 else "line"
    return f"{noun} {', '.join(shown)}{more}"


class Skips:
    """The data rows left out, by reason."""

    def __init__(self) -> None:
        self._lines: dict[str, list[Array]] = {}
        self._examples: dict[str, str] = {}

    def add(self, reason: str, lines: Array, example: str = "") -> None:
        """Record line numbers under a reason, which completes "Skipped 3 rows where". Its first example is kept."""
        if len(lines):
            self._lines.setdefault(reason, []).append(lines)
            if example:
                self._examples.setdefault(reason, example)

    @property
    def count(self) -> int:
        """How many rows were left out."""
        return sum(len(part) for parts in self._lines.values() for part in parts)

    def reasons(self, last_line: int) -> dict[int, str]:
        """Why each line up to `last_line` was skipped."""
        parts = ((reason, part) for reason, parts in self._lines.items() for part in parts)
        return {line: reason for reason, part in parts for line in part[part <= last_line].tolist()}

    def notes(self) -> list[str]:
        """A sentence for each reason."""
        notes = []
        for reason, parts in self._lines.items():
            lines = np.concatenate(parts)
            example = f", such as {self._examples[reason]}" if reason in self._examples else ""
            notes.append(f"Skipped {counted(len(lines), 'row')} where {reason}{example}: {line_ranges(lines)}.")
        return notes
