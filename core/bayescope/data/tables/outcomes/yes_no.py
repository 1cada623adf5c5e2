"""Which column holds yes and no against an x, where the user has not said."""

from collections import Counter
from collections.abc import Collection
from itertools import combinations

from bayescope.data.tables.cells import VALUES, Kind, kind_of
from bayescope.data.tables.layout import Layout
from bayescope.data.tables.options import ReadOptions
from bayescope.data.tables.outcomes.columns import free_columns, mostly_usual, only_y, sample_keys, two_valued
from bayescope.data.tables.outcomes.words import are_pair

_MOSTLY = 0.8
"""Two words that fill this share of a column make any third a slip, which is worth naming."""
_HOLDING = "the yes and no"


def stated_yes_no_column(layout: Layout, options: ReadOptions, taken: Collection[int]) -> int | None:
    """The column with two outcomes, in a table that is said to have one. None if none looks so."""
    free = [at for at in free_columns(layout, taken) if layout.kind(at) in (Kind.NUMBER, Kind.TEXT)]
    words = [at for at in free if layout.kind(at) is Kind.TEXT]
    fitting = two_valued(layout, free, options) or [at for at in words if holds_two_words(layout, at)]
    if not fitting and len(words) == 1 and len(layout.grid.value_columns) == 1:
        return words[0]
    return only_y(layout, _varied_first(layout, fitting), _HOLDING) if fitting else None


def worded_column(layout: Layout, x: int, taken: Collection[int]) -> int | None:
    """The column of two words that is y for want of numbers. Unusual words in front of x name groups instead."""
    worded = [at for at in free_columns(layout, taken) if holds_two_words(layout, at)]
    fitting = [at for at in worded if mostly_usual(sample_keys(layout, at))]
    fitting = fitting or [at for at in worded if at > x and _may_have_two_that_repeat(layout, at)]
    return only_y(layout, _varied_first(layout, fitting), _HOLDING) if fitting else None


def holds_two_words(layout: Layout, index: int) -> bool:
    """Whether a column seems to hold two words at most, but for slips, and is no column of numbers with gaps."""
    if layout.kind(index) is not Kind.TEXT:
        return False
    keys = sample_keys(layout, index)
    commonest = Counter(keys).most_common(2)
    if mostly_usual(keys) and any(are_pair(first, second) for (first, _), (second, _) in combinations(commonest, 2)):
        return True
    if any(kind_of(cell) in VALUES for cell in (*layout.cells(index), *(row[index] for row in layout.later))):
        return False
    return bool(keys) and sum(count for _, count in commonest) >= _MOSTLY * len(keys)


def _may_have_two_that_repeat(layout: Layout, index: int) -> bool:
    """A rare second word may come only below the sample."""
    keys = sample_keys(layout, index)
    return len(set(keys)) < len(keys) and (len(set(keys)) > 1 or bool(layout.later))


def _varied_first(layout: Layout, columns: list[int]) -> list[int]:
    """Those that have both outcomes, if any has."""
    return [at for at in columns if len(set(sample_keys(layout, at))) > 1] or columns
