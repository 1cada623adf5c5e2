"""Counts, trials and exposures that cannot be."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.codes import spelled
from bayescope.data.tables.columns import Column
from bayescope.data.tables.errors import TableError, quoted
from bayescope.inference.families.outcomes import MAX_COUNT

_LEAST_EXPOSURE = 1e-290
"""Below this, a count over its exposure could overflow."""


class _Fault(NamedTuple):
    rows: Array
    """A mask."""
    text: str
    """With {y} and {size} for a row's values and their columns."""


def check_possible(quantity: str, columns: Sequence[Column], values: Sequence[Array], lines: Array) -> None:
    """Raise `TableError` for the first row that no proportion or rate could give.

    Parameters
    ----------
    quantity : {"proportion", "rate"}
    columns : sequence of Column
        y, and perhaps the trials or the exposure.
    values : sequence of ndarray of shape (N,)
        One for each of those.
    lines : ndarray of shape (N,)
        The rows' line numbers.
    """
    y = values[0]
    size = values[1] if len(values) > 1 else None
    faults = _proportion_faults(y, size) if quantity == "proportion" else _rate_faults(y, size)
    wrong = np.logical_or.reduce([fault.rows for fault in faults])
    if not wrong.any():
        return
    row = int(np.argmax(wrong))
    cells = [
        f"{spelled(float(own[row]))} in {quoted(column.name)}" for column, own in zip(columns, values, strict=True)
    ]
    text = next(fault.text for fault in faults if fault.rows[row]).format(y=cells[0], size=cells[-1])
    count = int(np.count_nonzero(wrong))
    others = f" In all, {count:,} rows are impossible." if count > 1 else ""
    raise TableError(f"Line {lines[row]}: {text}{others}")


def _count_faults(counts: Array, name: str) -> list[_Fault]:
    return [
        _Fault(counts < 0, f"{name} is a count below 0. If it stands for no data, name it with --missing."),
        _Fault(counts != np.floor(counts), f"{name} is a count, so it must be a whole number."),
        _Fault(counts > MAX_COUNT, f"{name} is more than the limit of 1e12 for a count."),
    ]


def _proportion_faults(y: Array, trials: Array | None) -> list[_Fault]:
    if trials is None:
        advice = "If y counts successes, give the column of --trials. If it is a code, use --success or --missing."
        return [_Fault((y != 0) & (y != 1), "{y} is neither 0 nor 1. " + advice)]
    too_many = _Fault(y > trials, "there are more successes, {y}, than trials, {size}.")
    return [*_count_faults(y, "{y}"), *_count_faults(trials, "{size}"), too_many]


def _rate_faults(y: Array, exposure: Array | None) -> list[_Fault]:
    faults = _count_faults(y, "{y}")
    if exposure is not None:
        faults.append(_Fault(exposure < 0, "{size} is an exposure below 0."))
        faults.append(_Fault((exposure == 0) & (y > 0), "there are events, {y}, but no exposure, {size}."))
        faults.append(_Fault((exposure > 0) & (exposure < _LEAST_EXPOSURE), "{size} is too small an exposure."))
    return faults
