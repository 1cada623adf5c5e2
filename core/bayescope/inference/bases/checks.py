"""Checks on the fields of a frozen basis. Each leaves a plain Python value, which can be hashed and saved."""

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Span, finite
from bayescope.inference.bases.basis import Basis


def set_whole(basis: Basis, field: str, least: int, name: str = "") -> None:
    """Make a field an int of at least `least`. Messages call it `name`, if that is given."""
    value = getattr(basis, field)
    if not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name or field} must be a whole number, {least} or more, not {value!r}")
    object.__setattr__(basis, field, int(value))


def set_positive(basis: Basis, field: str) -> None:
    """Make a field one float above 0."""
    value = finite(getattr(basis, field), field)
    if value.size != 1 or not value > 0:
        raise ValueError(f"{field} must be above 0, and one number, not {getattr(basis, field)}")
    object.__setattr__(basis, field, value.item())


def set_intercept(basis: Basis) -> None:
    """Make `intercept` a bool."""
    if np.ndim(basis.intercept) or basis.intercept not in (0, 1):
        raise ValueError(f"intercept must be True or False, not {basis.intercept!r}")
    object.__setattr__(basis, "intercept", bool(basis.intercept))


def checked_span(domain: ArrayLike) -> Span:
    """A domain as (low, high), or a ValueError."""
    ends = finite(domain, "domain")
    if ends.shape != (2,) or ends[0] >= ends[1]:
        raise ValueError("domain must be (low, high), with low below high")
    return float(ends[0]), float(ends[1])
