"""A parsed column of words or names: its gaps, its labels in order, and new numbers for them."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.cells import unescaped
from bayescope.data.tables.parser import Parsed
from bayescope.models.labels import key_of

_MOST_LABELS = 1000
"""A block with more different labels than this is about to be refused, so the rest are not looked at."""


class Label(NamedTuple):
    """One of the different cells of a column, where it first comes."""

    place: int
    text: str
    line: int


def without_blanks(parsed: Parsed, are_blank: Callable[[Sequence[str]], list[bool]]) -> Parsed:
    """With NaN for the labels whose keys `are_blank`."""
    numbers = np.arange(len(parsed.labels), dtype=float)
    numbers[np.flatnonzero(are_blank([key_of(label) for label in parsed.labels[:_MOST_LABELS]]))] = np.nan
    return parsed._replace(values=numbers[parsed.values])


def labels_in_order(parsed: Parsed, keep: Array, first_line: int) -> Iterator[Label]:
    """The labels of the rows that are kept, as they first come."""
    import pandas as pd

    rows = np.flatnonzero(keep)
    places = parsed.values[rows].astype(np.intp)
    for place in pd.unique(places):
        line = first_line + int(rows[np.argmax(places == place)])
        yield Label(int(place), unescaped(parsed.labels[int(place)].strip()), line)


def renumbered(parsed: Parsed, numbers: dict[int, int], keep: Array) -> Parsed:
    """With the number of its label, by that label's place, in each row that is kept."""
    table = np.zeros(len(parsed.labels))
    table[list(numbers)] = list(numbers.values())
    return Parsed(table[np.where(keep, parsed.values, 0).astype(np.intp)])
