"""Whether a table runs newest first."""

import re

import numpy as np

from bayescope.arrays import Array

_TIME_WORDS = {"date", "datetime", "day", "epoch", "month", "time", "timestamp", "week", "year"}
_MOSTLY = 0.9


def names_time(name: str) -> bool:
    """Whether a column's name says that it holds times."""
    return bool(_TIME_WORDS & set(re.findall(r"[a-z]+", name.lower())))


def runs_backwards(times: Array) -> bool:
    """Whether the second half of some times lies before the first, a few strays apart."""
    half = len(times) // 2
    upper = times[:half]
    lower = times[len(times) - half :]
    return bool(np.count_nonzero(lower < upper) > _MOSTLY * np.count_nonzero(lower != upper))
