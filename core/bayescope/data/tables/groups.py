"""Columns of names that sort the rows into groups, and the groups' numbers."""

from collections.abc import Iterator, Sequence

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.columns import Column
from bayescope.data.tables.errors import TableError, listed, quoted
from bayescope.data.tables.numbers import is_missing
from bayescope.data.tables.outcomes.labels import labels_in_order, renumbered
from bayescope.data.tables.parser import Parsed
from bayescope.models.columns import MAX_GROUPS, MAX_INPUT_GROUPS, Input
from bayescope.models.labels import key_of

Groups = tuple[str, ...]
"""Their names, in order of first appearance."""
_MANY_ROWS = 5
"""Beside a group with so many, one with a single row may be a slip of the pen."""
_NAMES_A_GROUP = ("none", "nil")
"""Elsewhere these mark a missing value, but a treatment may be none."""


def are_no_groups(keys: Sequence[str]) -> list[bool]:
    """Whether each of these cells is empty or missing."""
    return [not key or (is_missing(key) and key not in _NAMES_A_GROUP) for key in keys]


def numbered_groups(
    groups: Groups, column: Column, parsed: Parsed, keep: Array, first_line: int
) -> tuple[Groups, Parsed]:
    """The groups with those of a block, and each row's place among them. Too many raise `TableError`."""
    most = MAX_INPUT_GROUPS if column.is_input else MAX_GROUPS
    numbers = {}
    for label in labels_in_order(parsed, keep, first_line):
        if key_of(label.text) not in map(key_of, groups):
            if len(groups) == most:
                raise TableError(
                    f"Line {label.line}: {quoted(label.text)} in {quoted(column.name)} is one group more than the "
                    f"limit of {most}."
                )
            groups = (*groups, label.text)
        numbers[label.place] = [key_of(name) for name in groups].index(key_of(label.text))
    return groups, renumbered(parsed, numbers, keep)


def groups_in_use(groups: Groups, known: int, numbers: Array) -> tuple[Groups, Array]:
    """The first `known` groups and those that these rows have, as they first come, and the rows' places among them."""
    import pandas as pd

    if len(groups) == known:
        return groups, numbers
    places, used = pd.factorize(np.append(np.arange(known), numbers.astype(np.intp)))
    return tuple(groups[number] for number in used), places[known:].astype(float)


def lone_group_notes(inputs: Sequence[Input], values: Array) -> Iterator[str]:
    """A sentence for each of the (N, k) inputs in which a group has only one row."""
    for other, numbers in zip(inputs, values.T, strict=True):
        counts = np.bincount(numbers.astype(np.intp)) if other.groups else np.zeros(1)
        if counts.max() >= _MANY_ROWS and (lone := [other.groups[place] for place in np.flatnonzero(counts == 1)]):
            yield f"In {quoted(other.name)}, a group with only one row may be misspelt: {listed(lone)}."
