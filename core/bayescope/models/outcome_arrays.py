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


def factorised(column: Any, name: str) -> tuple[Array, list[str]]:
    """Each value's place among the different labels, in the column's shape, and those as text, as they first come.

    Raises ValueError, with its position, for a value that is missing or blank.
    """
    import pandas as pd

    values = np.asarray(column, object)
    places, different = pd.factorize(values.ravel())
    labels = [str(label).strip() for label in different]
    missing = np.isin(places, [-1, *(place for place, label in enumerate(labels) if not label)])
    if missing.any():
        raise ValueError(f"{name} is missing at position {np.argmax(missing)}")
    return places.reshape(values.shape), labels


def _few_labels(column: Any, name: str, limit: int) -> tuple[Array, list[str]]:
    """As `factorised`, in one row, for a column that may hold only so many labels."""
    places, found = factorised(column, name)
    if len(found) > _MOST_SPELLINGS * limit:
        raise ValueError(f"{name} has {len(found):,} different values, and the limit is {limit}")
    return places.reshape(-1), found


def numbered_groups(by: Any, outcomes: Outcomes, count: int) -> tuple[Array, Outcomes]:
    """The number of each of `count` outcomes' groups, and `outcomes` with any new groups at the end."""
    places, found = _few_labels(by, "by", MAX_GROUPS)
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


def numbers_are_labels(outcomes: Outcomes) -> bool:
    """Whether earlier outcomes were numbers or truth values that meant something else than 1 for yes and 0 for no."""
    if not outcomes.success:
        return False
    success = key_of(outcomes.success)
    if success == "1":
        return key_of(outcomes.failure or "") != "0"
    return success == "false" or success.lstrip("-").replace(".", "", 1).isdecimal()


def numbered_words(y: Any, outcomes: Outcomes, success: object = None) -> tuple[Array, Outcomes]:
    """1 for each success and 0 for each failure, and `outcomes` with the two words as far as they are known."""
    places, found = _few_labels(y, "y", 2)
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
