"""Outcomes as Python gives them: numbers or words, with their sizes and the labels of their groups."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, finite
from bayescope.models.columns import MAX_GROUPS, Outcomes
from bayescope.models.labels import key_of, usual_success

_MOST_SPELLINGS = 12  # of one label, in letter case and spaces


def numbers_of(values: ArrayLike, name: str, count: int | None = None) -> Array:
    """A row of finite numbers. With a `count`, one for each of so many outcomes, from one for all or one each."""
    column = finite(values, name)
    if sum(length > 1 for length in column.shape) > 1:
        raise ValueError(f"{name} must hold one value per outcome, but has shape {column.shape}")
    if count is not None and column.size not in (1, count):
        raise ValueError(f"y and {name} differ in length: {count} and {column.size}")
    return column.reshape(-1) if count is None else np.broadcast_to(column.reshape(-1), count)


def _factorised(labels: Any, name: str, limit: int) -> tuple[Array, list[str]]:
    """The different labels as text, in order of first appearance, and each label's place among them."""
    import pandas as pd

    places, found = pd.factorize(np.asarray(labels, object).reshape(-1))
    if places.min(initial=0) < 0:
        raise ValueError(f"{name} is missing at position {int(places.argmin())}")
    if len(found) > _MOST_SPELLINGS * limit:
        raise ValueError(f"{name} has {len(found):,} different values, and the limit is {limit}")
    return places, [str(label).strip() for label in found]


def numbered_groups(by: Any, outcomes: Outcomes, count: int) -> tuple[Array, Outcomes]:
    """The number of each of `count` outcomes' groups, and `outcomes` with any new groups at the end."""
    places, found = _factorised(by, "by", MAX_GROUPS)
    if len(places) not in (1, count):
        raise ValueError(f"y and by differ in length: {count} and {len(places)}")
    names: dict[str, str] = {}
    for name in (*outcomes.groups, *found):
        names.setdefault(key_of(name), name)
    numbers = np.array([list(names).index(key_of(name)) for name in found], float)
    return np.broadcast_to(numbers[places], count), replace(outcomes, groups=tuple(names.values()))


def are_words(y: Any) -> bool:
    """Whether outcomes are given as text."""
    values = np.asarray(y)
    return values.dtype.kind == "U" or (values.dtype.kind == "O" and any(isinstance(one, str) for one in values.flat))


def numbered_words(y: Any, outcomes: Outcomes, success: object = None) -> tuple[Array, Outcomes]:
    """1 for each success and 0 for each failure, and `outcomes` with the two words as far as they are known."""
    places, found = _factorised(y, "y", 2)
    stated = outcomes.success if success is None else str(success)
    words: dict[str, str] = {}
    for word in filter(None, (outcomes.success, outcomes.failure, stated, *found)):
        words.setdefault(key_of(word), word)
    if len(words) > 2:
        raise ValueError(f"a proportion has two outcomes, not {', '.join(map(repr, words.values()))}")
    counted = key_of(stated) if stated else usual_success(words, key_of(outcomes.failure or ""))
    if counted is None:
        raise ValueError(f"say with success= which counts: {' or '.join(map(repr, words.values()))}")
    if counted != key_of(outcomes.success or counted) or counted == key_of(outcomes.failure or "?"):
        raise ValueError(f"the earlier outcomes did not count {stated!r} as the success")
    failure = next((word for key, word in words.items() if key != counted), None)
    ones = np.array([key_of(word) == counted for word in found], float)
    return ones[places], replace(outcomes, success=words.get(counted), failure=failure)
