"""Inputs as Python gives them: numbers, dates or the names of groups, in one column or in several."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, finite
from bayescope.models.clock import as_dates, names_zone, seconds_of, time_unit_for, zone_of
from bayescope.models.columns import SECONDS, Columns, Input


class Inputs(NamedTuple):
    """x as the engines take it, and the columns with what it has shown of them."""

    x: Array
    columns: Columns


def name_of(column: Any, default: str) -> str:
    """That of a pandas column, or else the default."""
    name = getattr(column, "name", None)
    return default if name is None or name == "" else str(name)


def _holds_groups(column: Any) -> bool:
    """Whether it is categorical, or has text that is no number."""
    if str(getattr(column, "dtype", "")) == "category":
        return True
    values = np.asarray(column)
    if values.dtype.kind not in "OUT":
        return False
    try:
        values.astype(float)
    except (TypeError, ValueError):
        return any(isinstance(value, str) for value in values.flat)
    return False


def _labels(column: Any, name: str) -> tuple[Array, list[str]]:
    """Each value's place among the different ones, and those as text, as they first come."""
    import pandas as pd

    values = np.asarray(column, object)
    places, different = pd.factorize(values.ravel())
    labels = [str(label).strip() for label in different]
    missing = np.isin(places, [-1, *(place for place, label in enumerate(labels) if not label)])
    if missing.any():
        raise ValueError(f"{name} must name a group in every row, but is missing at position {np.argmax(missing)}")
    return places.reshape(values.shape), labels


def _having_groups(other: Input, column: Any) -> Input:
    _, labels = _labels(column, other.name)
    return other.including(labels)


def _numbers(other: Input, column: Any) -> Array:
    """The values of a further input, with a group as its number."""
    if not other.groups:
        return finite(column, other.name)
    places, labels = _labels(column, other.name)
    return np.asarray(np.array([other.number_of(label) for label in labels], float)[places])


def _columns_of(x: Any) -> list[Any]:
    if hasattr(x, "columns"):
        return [x.iloc[:, index] for index in range(x.shape[1])]
    if np.ndim(x) == 2 and np.shape(x)[1] > 1:
        return list((x if isinstance(x, np.ndarray) else np.asarray(x, object)).T)
    return [x]


def _number_first(x: Any, count: int) -> dict[str, Any]:
    """The columns of x by name. The first of a table's that holds no groups comes first, since the basis is on it."""
    given = [x] if np.size(x) == count and not hasattr(x, "columns") else _columns_of(x)
    names = [name_of(column, f"x{number}" if len(given) > 1 else "x") for number, column in enumerate(given, 1)]
    if len(set(names)) < len(names):
        raise ValueError("two inputs have the same name")
    by_name = dict(zip(names, [as_dates(given[0]), *given[1:]], strict=True))
    first = next((name for name, column in by_name.items() if not _holds_groups(column)), None)
    if first is None:
        raise ValueError(
            'x must be real numbers or dates in one column at least. To compare groups alone, give quantity="mean" '
            "and by"
        )
    if first != names[0] and not hasattr(x, "columns"):
        raise ValueError("the first column of x must be real numbers, since the basis is on it")
    return {first: by_name[first]} | by_name


def new_inputs(x: Any, count: int) -> Inputs:
    """The inputs of `count` points that follow no others. Only the first of several may hold dates."""
    (name, first), *rest = _number_first(x, count).items()
    seconds = seconds_of(first)
    values = finite(first if seconds is None else seconds, "x").reshape(-1)
    if len(values) != count or not count:
        raise ValueError(f"x and y must have the same length, 1 or more, not {len(values)} and {count}")
    unit = None if seconds is None else time_unit_for(float(np.ptp(values)))
    others = tuple(_having_groups(Input(key), column) if _holds_groups(column) else Input(key) for key, column in rest)
    columns = Columns(name, time_unit=unit, zone=zone_of(first), others=others)
    values = values / SECONDS[unit] if unit else values
    further = [_numbers(other, column) for other, (_, column) in zip(others, rest, strict=True)]
    return Inputs(np.column_stack([values, *further]) if others else values, columns)


def _counted(x: Any, columns: Columns) -> ArrayLike:
    if not columns.time_unit or (seconds := seconds_of(x := as_dates(x))) is None:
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


def _in_order(x: Any, columns: Columns) -> list[Any]:
    """The values of each input: a table's by their names, and any others by their places."""
    if not hasattr(x, "keys"):
        values = np.asarray(x, object)
        if values.shape[-1:] != (len(columns.inputs),):
            raise ValueError(
                f"x must have a value for each of {', '.join(columns.inputs)}, but has shape {values.shape}"
            )
        return list(np.moveaxis(values, -1, 0))
    by_name = {str(key): x[key] for key in x.keys()}  # noqa: SIM118
    if missing := [name for name in columns.inputs if name not in by_name]:
        if columns.x == "x1" and len(by_name) == len(columns.inputs):
            return list(by_name.values())  # the earlier inputs had no names
        raise ValueError(f"x has no column {missing[0]!r}: this belief's inputs are {', '.join(columns.inputs)}")
    return [by_name[name] for name in columns.inputs]


def own_inputs(x: Any, columns: Columns) -> ArrayLike:
    """x with dates in the earlier data's unit of time, groups as their numbers, and a table's columns by name."""
    if not columns.others and hasattr(x, "columns") and (x.shape[1] > 1 or columns.time_unit):
        (x,) = _in_order(x, columns) if x.shape[1] > 1 else _columns_of(x)
    if not (columns.grouped or (columns.others and hasattr(x, "keys"))):
        return _counted(x, columns)
    first, *rest = _in_order(x, columns)
    values = finite(_counted(first, columns), columns.x), *map(_numbers, columns.others, rest)
    return np.stack(np.broadcast_arrays(*values), axis=-1)


def with_names_in(x: Any, columns: Columns, count: int) -> Columns:
    """The columns of a basis over `count` inputs, named after those of x if it is the first table to name them."""
    names = [str(name) for name in x.keys()] if hasattr(x, "columns") or isinstance(x, dict) else []  # noqa: SIM118
    if columns.others or count < 2 or len(names) != count:
        return columns
    if len(set(names)) < count:
        raise ValueError("two inputs have the same name")
    return replace(columns, x=names[0], others=tuple(map(Input, names[1:])))


def with_groups_in(x: Any, columns: Columns) -> Columns:
    """The columns, with any groups that x is the first to show."""
    if not columns.grouped:
        return columns
    _, *rest = _in_order(x, columns)
    pairs = zip(columns.others, rest, strict=True)
    return replace(columns, others=tuple(_having_groups(other, own) if other.groups else other for other, own in pairs))
