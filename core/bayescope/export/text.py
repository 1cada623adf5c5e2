"""Measuring text and breaking it into lines. Lengths are in points."""

import re
from dataclasses import dataclass
from functools import lru_cache

from matplotlib.textpath import text_to_path

from bayescope.export.fonts import Face, font_for, printable

LEADING = 1.25
"""From one line to the next, in ems."""
BASELINE = 0.35
"""How far the baseline lies below the middle of a line, in ems."""

# Shares of the size that was asked for.
_BARELY_SMALLER = 0.93
_SMALLER = 0.86
_SMALLEST = 0.72

_LONGEST_WORD = 200
"""Measuring is slow, so a word of more characters than this is judged by its start."""


@lru_cache(maxsize=8192)
def _width_in_ems(text: str, face: Face) -> float:
    width, _, _ = text_to_path.get_text_width_height_descent(text, font_for(text, face, 1), ismath=False)
    return float(width)


def width_of(text: str, size: float, face: Face = "plain") -> float:
    """Return the width of one line of text in type of this size."""
    return size * _width_in_ems(text, face) if text else 0.0


@dataclass(frozen=True)
class TextBlock:
    """Lines of text in one size and face."""

    lines: tuple[str, ...]
    size: float
    face: Face = "plain"

    @property
    def width(self) -> float:
        """The width of the longest line."""
        return max((width_of(line, self.size, self.face) for line in self.lines), default=0.0)

    @property
    def height(self) -> float:
        """The height of all the lines, with their leading."""
        return len(self.lines) * self.size * LEADING


@lru_cache(maxsize=4096)
def fit_text(text: str, size: float, width: float, face: Face = "plain", usual: int = 2, most: int = 6) -> TextBlock:
    """Break text into lines that fit a width, in smaller type if need be.

    Parameters
    ----------
    text
        Plain text, which may have line breaks of its own.
    size
        The size of type that is wanted.
    width
        The width that no line may pass.
    face
        The typeface.
    usual
        Text that needs more lines than this is set in the smallest type.
    most
        Text that needs more lines than this is cut, and ends in an ellipsis.
    """
    text = printable(text).strip()
    if not text:
        return TextBlock((), size, face)
    # Slightly smaller type looks better than one word alone on a second line.
    attempts = ((1.0, 1), (_BARELY_SMALLER, 1), (_SMALLER, 1), (1.0, usual), (_SMALLER, usual), (_SMALLEST, most))
    for scale, allowed in attempts:
        lines = _wrapped(text, width / (size * scale), face, allowed)
        if len(lines) <= allowed:
            return TextBlock(tuple(lines), size * scale, face)
    *whole, last = lines[:most]
    return TextBlock((*whole, last[:-2] + "…"), size * _SMALLEST, face)


@lru_cache(maxsize=4096)
def wrap_text(text: str, size: float, width: float) -> TextBlock:
    """Break all of a text into lines that fit a width, in type of this very size."""
    text = printable(text).strip()
    return TextBlock(tuple(_wrapped(text, width / size, "plain", len(text))) if text else (), size)


def _wrapped(text: str, ems: float, face: Face, most: int) -> list[str]:
    """Breaks at spaces, and within a word that is wider than a line. It stops past `most` lines."""
    lines = []
    for paragraph in text.split("\n"):
        line = ""
        for word in re.findall(r" *[^ ]+", paragraph):
            fits = width_of(word[:_LONGEST_WORD].lstrip(), 1, face) <= ems
            pieces = [word] if fits else list(word)
            for piece in pieces:
                if line and width_of(line + piece, 1, face) > ems:
                    lines.append(line)
                    line = piece.lstrip()
                else:
                    line += piece
                if len(lines) > most:
                    return lines
        lines.append(line)
    return lines
