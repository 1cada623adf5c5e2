"""Making a batch of outcomes agree with the data before it: in its quantity or family, its words and its groups."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.options import size_option
from bayescope.models.columns import MAX_GROUPS, Columns, Outcomes
from bayescope.models.labels import key_of

if TYPE_CHECKING:
    from bayescope.data.tables import Reading

_HOLDS = {None: "plain numbers", "proportion": "yes/no or successes", "rate": "counts"}


def check_same_kind(earlier: Columns, name: str, quantity: str | None) -> None:
    """Raise `ValueError` unless a table that is read for this quantity, or for none, can follow the earlier data."""
    before = earlier.outcomes.quantity if earlier.outcomes else None
    if quantity != before:
        raise ValueError(f"the earlier data is {_kind(before)}, so {name} cannot be {_kind(quantity)}")


def check_same_family(earlier: Columns, name: str, counted: str | None) -> None:
    """Raise `ValueError` unless a y against x that counts for this quantity, or for none, is like the earlier y."""
    before = earlier.counts.quantity if earlier.counts else None
    if counted != before:
        raise ValueError(f"y holds {_HOLDS[before]} in the earlier data, so it cannot hold {_HOLDS[counted]} in {name}")


def _kind(quantity: str | None) -> str:
    return f"about a {quantity}" if quantity else "y against x"


def joined_columns(name: str, reading: "Reading", own: Outcomes, earlier: Columns | None) -> tuple[Columns, Array]:
    """The columns of a reading of outcomes, and the number of each row's group.

    The groups of the `earlier` data keep their numbers, and new ones follow.

    Raises
    ------
    ValueError
        If the reading differs from the earlier data in its words, or in having groups, trials or exposure.
    """
    if earlier is None or earlier.outcomes is None:
        return Columns(reading.x_name, reading.y_name, outcomes=own), reading.x
    known = earlier.outcomes
    joined = joined_outcomes(name, own, known)
    _check_both_or_neither(name, "groups", bool(earlier.x or known.groups), bool(reading.x_name))
    keys = [key_of(group) for group in known.groups]
    groups = (*known.groups, *(group for group in own.groups if key_of(group) not in keys))
    if len(groups) > MAX_GROUPS:
        raise ValueError(f"with {name} there would be {len(groups)} groups, and the limit is {MAX_GROUPS}")
    keys = [key_of(group) for group in groups]
    numbers = np.array([keys.index(key_of(group)) for group in own.groups] or [0], float)
    outcomes = replace(joined, groups=groups)
    return Columns(reading.x_name, reading.y_name, outcomes=outcomes), numbers[reading.x.astype(np.intp)]


def joined_outcomes(name: str, own: Outcomes, known: Outcomes) -> Outcomes:
    """The `known` outcomes, with any word that a batch is the first to show.

    Raises
    ------
    ValueError
        If the batch differs in its words, or in having trials or exposure.
    """
    _check_both_or_neither(name, size_option(known.quantity), bool(known.size_name), bool(own.size_name))
    success = known.success or own.success
    failure = known.failure or own.failure
    for meaning, word, now in (("success", success, own.success), ("failure", failure, own.failure)):
        if word and now and key_of(word) != key_of(now):
            raise ValueError(f"the earlier data has “{word}” as the {meaning}, so {name} cannot have “{now}”")
    if success and failure and key_of(success) == key_of(failure):
        raise ValueError(f"“{success}” cannot be a success in one batch and a failure in another")
    return replace(known, success=success, failure=failure)


def _check_both_or_neither(name: str, what: str, before: bool, now: bool) -> None:
    if before and not now:
        raise ValueError(f"the earlier data has a column of {what}, so {name} needs one")
    if now and not before:
        raise ValueError(f"the earlier data has no column of {what}, so {name} cannot have one")
