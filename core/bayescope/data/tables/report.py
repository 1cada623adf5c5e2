"""Telling the user which lines were left out, and why."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from bayescope.arrays import Array

_MOST_RANGES = 8


def line_ranges(lines: Sequence[int] | Array) -> str:
    """'line 4', or 'lines 4–6, 9 and 12 more'."""
    numbers = np.unique(lines)
    breaks = np.flatnonzero(np.diff(numbers) > 1)[:_MOST_RANGES] + 1
    runs = np.split(numbers, breaks)
    shown = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_MOST_RANGES]]
    more = f" and {len(runs[-1]):,} more" if len(runs) > _MOST_RANGES else ""
    return f"line{'s' * (len(numbers) > 1)} {', '.join(shown)}{more}"


@dataclass
class Skips:
    """The data rows left out, by reason."""

    lines: dict[str, list[Array]] = field(default_factory=dict)
    examples: dict[str, str] = field(default_factory=dict)

    def add(self, reason: str, lines: Array, example: str = "") -> None:
        if len(lines):
            self.lines.setdefault(reason, []).append(lines)
            if example:
                self.examples.setdefault(reason, example)

    @property
    def count(self) -> int:
        return sum(len(part) for parts in self.lines.values() for part in parts)

    def reasons(self, last_line: int) -> dict[int, str]:
        """Why each line up to `last_line` was skipped."""
        parts = ((reason, part) for reason, parts in self.lines.items() for part in parts)
        return {line: reason for reason, part in parts for line in part[part <= last_line].tolist()}

    def notes(self) -> list[str]:
        notes = []
        for reason, parts in self.lines.items():
            lines = np.concatenate(parts)
            example = f", such as {self.examples[reason]}" if reason in self.examples else ""
            rows = f"{len(lines):,} row{'s' * (len(lines) > 1)}"
            notes.append(f"Skipped {rows} where {reason}{example}: {line_ranges(lines)}.")
        return notes
