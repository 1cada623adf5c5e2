"""A fast search of whole blocks for the stems of words such as "total" and "mean"."""

from collections.abc import Collection
from functools import cache

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.blocks import pair_positions

_STEMS = {
    "tota": "ot",
    "sum": "um",
    "somme": "mm",
    "gesamt": "mt",
    "mean": "ea",
    "averag": "ag",
    "avg": "vg",
    "mittelwert": "lw",
    "计": "计",
    "計": "計",
}
"""One of them is in any block that has a summary row. Minima and the like are found beside those rows.

Each comes with an uncommon part of it. Its first two bytes are searched for, and few places are then left to check.
"""
_CASE_BIT = 0x20
"""Setting it turns an ASCII letter into lower case."""


def find_stems(data: bytes, ignored: Collection[str]) -> dict[str, Array]:
    """The stems that occur in a block's data, in any letter case, each with the places at which it starts."""

    @cache
    def occurs(byte: int) -> bool:
        return byte in data or bytes([byte]).upper() in data

    possible = [stem for stem in _STEMS if stem not in ignored and all(map(occurs, stem.encode()))]
    if not possible:
        return {}
    codes = np.frombuffer(data, np.uint8)
    lowered = codes | _CASE_BIT
    places = {stem: _starts(stem, lowered if stem.isascii() else codes) for stem in possible}
    return {stem: starts for stem, starts in places.items() if len(starts)}


def _starts(stem: str, codes: Array) -> Array:
    whole = stem.encode()
    pair = _STEMS[stem].encode()[:2]
    starts: Array = pair_positions(codes, pair) - whole.index(pair)
    starts = starts[(starts >= 0) & (starts + len(whole) <= len(codes))]
    for offset, byte in enumerate(whole):
        starts = starts[codes[starts + offset] == byte]
    return starts
