"""Inputs as Python gives them: numbers or dates, in one column or in several."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, finite
from bayescope.models.clock import names_zone, seconds_of, time_unit_for, zone_of
from bayescope.models.columns import SECONDS, Columns, Input


class Inputs(NamedTuple):
    """x as the engines take it, and the columns with what it has shown of them."""

    x: Array
    columns: Columns


def name_of(column: Any, default: str) -> str:
    """That of a pandas column, or else the default."""
    name = getattr(column, "name", None)
    return default if name is None or name == "" else str(name)


def _columns_of(x: Any) -> list[Any]:
    if hasattr(x, "columns"):
        return [x.iloc[:, index] for index in range(x.shape[1])]
    if np.ndim(x) == 2 and np.shape(x)[1] > 1:
        return list(finite(x, "x").T)
    return [x]


def new_inputs(x: Any, count: int) -> Inputs:
    """The inputs of `count` points that follow no others. Only the first of several may hold dates."""
    first, *others = [x] if np.size(x) == count and not hasattr(x, "columns") else _columns_of(x)
    seconds = seconds_of(first)
    values = finite(first if seconds is None else seconds, "x").reshape(-1)
    if len(values) != count or not count:
        raise ValueError(f"x and y must have the same length, 1 or more, not {len(values)} and {count}")
    unit = None if seconds is None else time_unit_for(float(np.ptp(values)))
    names = [name_of(column, f"x{number}") for number, column in enumerate([first, *others], 1)]
    if len(set(names)) < len(names):
        raise ValueError("two inputs have the same name")
    columns = Columns(
        names[0] if others else name_of(first, "x"),
        time_unit=unit,
        zone=zone_of(first),
        others=tuple(map(Input, names[1:])),
    )
    values = values / SECONDS[unit] if unit else values
    return Inputs(np.column_stack([values, *map(finite, others, names[1:])]) if others else values, columns)


def _counted(x: Any, columns: Columns) -> ArrayLike:
    if not columns.time_unit or (seconds := seconds_of(x)) is None:
        return x  # type: ignore[no-any-return]
    if columns.zone and not names_zone(x):
        seconds = columns.zone.to_utc(seconds)
    return seconds / SECONDS[columns.time_unit]


def through_formula(x: ArrayLike, columns: Columns) -> ArrayLike:
    """With any formula applied to the first input."""
    if not columns.x_as:
        return x
    values = finite(x, "x")
    if not columns.others:
        return columns.model_x(values)
    return np.concatenate([columns.model_x(values[..., :1]), values[..., 1:]], axis=-1) if values.ndim else values


def model_inputs(x: Any, columns: Columns) -> ArrayLike:
    """x as the model sees it. See `own_inputs`."""
    return through_formula(own_inputs(x, columns), columns)


def own_inputs(x: Any, columns: Columns) -> ArrayLike:
    """x as it is, but with dates in the earlier data's unit of time, and a table's columns picked by their names."""
    if not (columns.others and hasattr(x, "keys")):
        return _counted(x, columns)
    by_name = {str(key): x[key] for key in x.keys()}  # noqa: SIM118
    if missing := [name for name in columns.inputs if name not in by_name]:
        if columns.x == "x1" and len(by_name) == len(columns.inputs):
            return finite(x, "x")  # the earlier inputs had no names
        raise ValueError(f"x has no column {missing[0]!r}: this belief's inputs are {', '.join(columns.inputs)}")
    first = finite(_counted(by_name[columns.x], columns), columns.x)
    return np.stack(np.broadcast_arrays(first, *(finite(by_name[name], name) for name in columns.inputs[1:])), axis=-1)
