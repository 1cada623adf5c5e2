"""A fast search of whole blocks for the stems of words such as "total" and "mean"."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from bayescope.arrays import Array

_STEMS = {
    "m": ("sum", "somme", "gesamt", "mean", "mittelwert"),
    "ot": ("tota",),
    "v": ("averag", "avg"),
    "计": ("计",),
    "計": ("計",),
}
"""One of them is in any block that has a summary row. Minima and the like are found beside those rows.

Each group is keyed by an anchor, an uncommon part that its stems share. NumPy finds the anchors many times faster than
`bytes.find` would find the stems, and few places are then left to check.
"""
_CASE_BIT = 0x20
"""Setting it turns an ASCII letter into lower case."""


class StemFinder:
    """Searches the blocks of one table.

    Attributes
    ----------
    ignored : set of str
        Stems that are no longer looked for.
    """

    def __init__(self) -> None:
        self.ignored: set[str] = set()
        self._scratch = np.empty((2, 0), np.uint8)
        """Kept from block to block, since fresh memory would cost more than the search."""

    def find(self, data: bytes) -> Iterator[tuple[str, Array]]:
        """Each stem that occurs in a block's data, in any letter case, with the places at which it starts."""
        codes = np.frombuffer(data, np.uint8)

        @cache
        def occurs(byte: int) -> bool:
            return byte in data or bytes([byte]).upper() in data

        for anchor, stems in _STEMS.items():
            possible = [stem for stem in stems if stem not in self.ignored and all(map(occurs, stem.encode()))]
            if not possible:
                continue
            case_bit = _CASE_BIT if anchor.isascii() else 0
            anchors = self._places(codes, anchor.encode(), case_bit)
            for stem in possible:
                starts = anchors - stem.index(anchor)
                starts = starts[(starts >= 0) & (starts + len(stem.encode()) <= len(codes))]
                for offset, byte in enumerate(stem.encode()):
                    starts = starts[(codes[starts + offset] | case_bit) == byte]
                if len(starts):
                    yield stem, starts

    def _places(self, codes: Array, anchor: bytes, case_bit: int) -> Array:
        count = len(codes) - len(anchor) + 1
        if self._scratch.shape[1] < count:
            self._scratch = np.empty((2, 2 * count), np.uint8)
        folded = self._scratch[0, :count]
        matches = self._scratch[1, :count].view(bool)
        matches.fill(True)
        for offset, byte in enumerate(anchor):
            np.bitwise_or(codes[offset : offset + count], case_bit, out=folded)
            matches &= np.equal(folded, byte, out=folded.view(bool))
        return np.flatnonzero(matches)
