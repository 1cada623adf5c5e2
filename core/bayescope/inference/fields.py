"""Checks on the fields of a frozen dataclass. Each leaves a plain Python value, which can be hashed and saved."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Span, finite


def checked_number(given: ArrayLike, name: str) -> float:
    """One finite float, or a ValueError that calls it `name`."""
    value = finite(given, name)
    if value.size != 1:
        raise ValueError(f"{name} must be one number, not {given!r}")
    return float(value.item())


def set_number(owner: object, field: str, name: str) -> None:
    """Make a field a float, since a NumPy float32 would round every sum with it. An int stays, and prints as given."""
    given = getattr(owner, field)
    number = checked_number(given, name)
    object.__setattr__(owner, field, given if type(given) is int else number)


def set_whole(owner: object, field: str, least: int, name: str = "") -> None:
    """Make a field an int of at least `least`. Messages call it `name`, if that is given."""
    value = getattr(owner, field)
    if not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name or field} must be a whole number, {least} or more, not {value!r}")
    object.__setattr__(owner, field, int(value))


def set_positive(owner: object, field: str) -> None:
    """Make a field one float above 0."""
    value = finite(getattr(owner, field), field)
    if value.size != 1 or not value > 0:
        raise ValueError(f"{field} must be above 0, and one number, not {getattr(owner, field)}")
    object.__setattr__(owner, field, value.item())


def set_intercept(owner: Any) -> None:
    """Make `intercept` a bool."""
    if np.ndim(owner.intercept) or owner.intercept not in (0, 1):
        raise ValueError(f"intercept must be True or False, not {owner.intercept!r}")
    object.__setattr__(owner, "intercept", bool(owner.intercept))


def checked_span(domain: ArrayLike) -> Span:
    """A domain as (low, high), or a ValueError."""
    ends = finite(domain, "domain")
    if ends.shape != (2,) or ends[0] >= ends[1]:
        raise ValueError("domain must be (low, high), with low below high")
    return float(ends[0]), float(ends[1])
