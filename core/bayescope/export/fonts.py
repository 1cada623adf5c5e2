"""Fonts that hold a text's characters: DejaVu, which comes with matplotlib, and then the system's."""

import logging
import re
from contextlib import suppress
from functools import cache
from typing import Literal

from matplotlib import font_manager
from matplotlib.font_manager import FontEntry, FontProperties, fontManager
from matplotlib.ft2font import FT2Font

Face = Literal["plain", "bold", "serif"]
_REGULAR_WEIGHT = 400
_LOG = logging.getLogger(__name__)
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# Placeholder boxes, colour bitmaps and TeX's own encodings claim characters that they cannot show here.
_UNFIT = re.compile(r"last ?resort|color emoji|^cm[a-z]+10$|^STIX(Size|NonUni)|^\.", re.IGNORECASE)


def printable(text: str) -> str:
    """Return text with spaces for the control characters, which no font draws and XML forbids."""
    return _UNPRINTABLE.sub(" ", text.replace("\r\n", "\n"))


def _properties(face: Face, fallbacks: tuple[str, ...] = (), size: float = 10) -> FontProperties:
    families = ["serif" if face == "serif" else "sans-serif", *fallbacks]
    return FontProperties(family=families, weight="bold" if face == "bold" else "normal", size=size)


def _holds(path: str, character: str) -> bool:
    try:
        return FT2Font(path).get_char_index(ord(character)) > 0
    except (OSError, RuntimeError):
        return False


@cache
def _own_characters(face: Face) -> frozenset[int]:
    return frozenset(FT2Font(fontManager.findfont(_properties(face))).get_charmap())


def _unlikeness(entry: FontEntry) -> tuple[bool, bool, bool, bool, str]:
    """Sorts regular weights before others, and within each, the fonts most like DejaVu Sans first."""
    name = entry.name
    return entry.weight != _REGULAR_WEIGHT, name != "DejaVu Sans", "Mono" in name, "Serif" in name, name


@cache
def _families() -> dict[str, str]:
    """A file for each family, the likeliest to match DejaVu Sans first."""
    # matplotlib lists the fonts once, when it first runs, and so misses any that were installed since.
    listed = {entry.fname for entry in fontManager.ttflist}
    for path in sorted(set(font_manager.findSystemFonts()) - listed):
        with suppress(OSError, RuntimeError, ValueError):
            fontManager.addfont(path)
    upright = [entry for entry in fontManager.ttflist if entry.style == "normal" and not _UNFIT.search(entry.name)]
    upright.sort(key=_unlikeness)
    paths: dict[str, str] = {}
    for entry in upright:
        paths.setdefault(entry.name, entry.fname)
    return paths


@cache
def _family_with(character: str) -> str | None:
    family = next((name for name, path in _families().items() if _holds(path, character)), None)
    if family is None:
        _LOG.warning("No installed font has “%s” (U+%04X), so it may show as a box.", character, ord(character))
    return family


def fallbacks(text: str, face: Face = "plain") -> tuple[str, ...]:
    """Return the font families that are needed for the characters of `text` that DejaVu lacks."""
    own = _own_characters(face)
    missing = (character for character in text if ord(character) not in own and character != "\n")
    return tuple(dict.fromkeys(filter(None, map(_family_with, missing))))


def font_for(text: str, face: Face, size: float) -> FontProperties:
    """Return a font of `size` points that can show `text`, as far as any installed one can."""
    return _properties(face, fallbacks(text, face), size)
