"""Measuring text and breaking it into lines. Lengths are in points."""

import re
from dataclasses import dataclass
from functools import lru_cache

from matplotlib.textpath import text_to_path

from bayescope.export.fonts import Face, font_for, printable

LEADING = 1.25
BASELINE = 0.35
"""How far the baseline lies below the middle of a line, in ems."""


@lru_cache(maxsize=8192)
def _ems(text: str, face: Face) -> float:
    return float(text_to_path.get_text_width_height_descent(text, font_for(text, face, 1), False)[0])


def width_of(text: str, size: float, face: Face = "plain") -> float:
    return size * _ems(text, face) if text else 0.0


@dataclass(frozen=True)
class TextBlock:
    lines: tuple[str, ...]
    size: float
    face: Face = "plain"

    @property
    def width(self) -> float:
        return max((width_of(line, self.size, self.face) for line in self.lines), default=0.0)

    @property
    def height(self) -> float:
        return len(self.lines) * self.size * LEADING


def _wrapped(text: str, ems: float, face: Face, most: int) -> list[str]:
    """Breaks at spaces, and within a word that is wider than a line. It stops past `most` lines."""
    lines = []
    for paragraph in text.split("\n"):
        line = ""
        for word in re.findall(r" *[^ ]+", paragraph):
            for piece in [word] if width_of(word[:200].lstrip(), 1, face) <= ems else word:
                if line and width_of(line + piece, 1, face) > ems:
                    lines.append(line)
                    line, piece = "", piece.lstrip()
                if len(lines) > most:
                    return lines
                line += piece
        lines.append(line)
    return lines


@lru_cache(maxsize=4096)
def fitted(text: str, size: float, width: float, face: Face = "plain", usual: int = 2, most: int = 6) -> TextBlock:
    """`text` within `width`, smaller if it needs more than the `usual` lines, and cut after the `most`."""
    text = printable(text).strip()
    if not text:
        return TextBlock((), size, face)
    # Slightly smaller type looks better than one word alone on a second line.
    for scale, allowed in ((1.0, 1), (0.93, 1), (0.86, 1), (1.0, usual), (0.86, usual), (0.72, most)):
        lines = _wrapped(text, width / (size * scale), face, allowed)
        if len(lines) <= allowed:
            return TextBlock(tuple(lines), size * scale, face)
    return TextBlock((*lines[: most - 1], lines[most - 1][:-2] + "…"), size * scale, face)
