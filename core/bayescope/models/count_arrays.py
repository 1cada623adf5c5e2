"""Counts along x as Python gives them: numbers or words, with their trials or their exposure."""

from bisect import bisect_left
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, finite
from bayescope.inference.families.outcomes import Events, OutcomeFamily, Trials
from bayescope.inference.observations import Observations
from bayescope.models.columns import Outcomes
from bayescope.models.families import FEWEST_FOR_YES_NO
from bayescope.models.input_arrays import name_of
from bayescope.models.outcome_arrays import are_words, numbered_words, numbers_are_labels, numbers_of

_FAMILIES: dict[str, OutcomeFamily] = {"proportion": Trials(), "rate": Events()}


class Counts(NamedTuple):
    """Each count over its size, those sizes if they were given, and how they were read."""

    y: Array
    size: Array | None
    outcomes: Outcomes


def holds_words(y: Any) -> bool:
    """Whether y holds text that is no number."""
    try:
        np.asarray(y, float)
    except (TypeError, ValueError):
        return are_words(y)
    return False


def is_yes_no(y: Any) -> bool:
    """Whether y is taken for yes/no when no family is given: enough rows of words, or of both 0 and 1."""
    if np.size(y) < FEWEST_FOR_YES_NO:
        return False
    if holds_words(y):
        return True
    values = finite(y, "y")
    return bool(0 < np.count_nonzero(values == 1) == np.count_nonzero(values) < values.size)


def stated_size(
    outcomes: Outcomes | None, trials: ArrayLike | None, exposure: ArrayLike | None, success: object = None
) -> ArrayLike | None:
    """The trials or the exposure, whichever such counts have. Raises ValueError for a keyword of another family."""
    quantity = outcomes and outcomes.quantity
    if trials is not None and quantity != "proportion":
        raise ValueError('trials goes with family="binomial"')
    if exposure is not None and quantity != "rate":
        raise ValueError('exposure goes with family="poisson"')
    if success is not None and quantity != "proportion":
        raise ValueError('success goes with family="binomial"')
    return exposure if trials is None else trials


def checked_sizes(outcomes: Outcomes, size: ArrayLike, count: int) -> Array:
    """One size for each of so many points."""
    family = _FAMILIES[outcomes.quantity]
    sizes = numbers_of(size, family.size_name, count)
    if not 1e-100 < sizes.min(initial=1.0) <= sizes.max(initial=1.0) < 1e100:
        raise ValueError(f"{family.size_name} must be above 0, and is not at position {int(np.argmin(sizes))}")
    _check(family, np.zeros(count), sizes)
    return sizes


def _check(family: OutcomeFamily, counts: Array, sizes: Array | None) -> None:
    """The first point that cannot occur is found by bisection, and named."""

    def cause(stop: int) -> ValueError | None:
        try:
            family.check(Observations(counts, counts, sizes).pick(np.s_[:stop]))
        except ValueError as error:
            return error
        return None

    if cause(len(counts)):
        position = bisect_left(range(len(counts)), True, key=lambda index: bool(cause(index + 1)))
        raise ValueError(f"at position {position}, {cause(position + 1)}")


def read_counts(y: Any, outcomes: Outcomes, size: ArrayLike | None, success: object = None) -> Counts:
    """y as the engines take it. Raises ValueError, with its position, for a count that cannot occur."""
    family = _FAMILIES[outcomes.quantity]
    labelled = size is None and numbers_are_labels(outcomes)
    if outcomes.quantity == "proportion" and (success is not None or labelled or are_words(y)):
        if size is not None:
            raise ValueError("with trials, y must be the numbers of successes")
        y, outcomes = numbered_words(y, outcomes, success)
    counts = numbers_of(y, "y")
    if size is None and outcomes.size_name:
        raise ValueError(
            f"the earlier counts each had their {family.size_name}: give {family.size_name}= for these too"
        )
    sizes = None if size is None else checked_sizes(outcomes, size, len(counts))
    _check(family, counts, sizes)
    if sizes is None:
        return Counts(counts, None, outcomes)
    return Counts(
        counts / sizes, sizes, replace(outcomes, size_name=outcomes.size_name or name_of(size, family.size_name))
    )
