"""Inputs as Python gives them: numbers, dates or the names of groups, in one column or in several."""

from dataclasses import replace
from datetime import date, datetime
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, Span, finite
from bayescope.models.clock import as_dates, begins_with_date, names_zone, offset_of, seconds_of, time_unit_for, zone_of
from bayescope.models.columns import SECONDS, Columns, Input
from bayescope.models.outcome_arrays import factorised

_FIRST_YEAR = 1900
_LAST_YEAR = 2100
_FAR_FROM_DATA = 10 * SECONDS["year"]


class Inputs(NamedTuple):
    """x as the engines take it, and the columns with what it has shown of them."""

    x: Array
    columns: Columns


def name_of(column: Any, default: str) -> str:
    """That of a pandas column, or else the default."""
    name = getattr(column, "name", None)
    return default if name is None or name == "" else str(name)


def _holds_groups(column: Any) -> bool:
    """Whether it is categorical, or has text that is neither numbers nor dates."""
    if str(getattr(column, "dtype", "")) == "category":
        return True
    values = np.asarray(column)
    if values.dtype.kind not in "OUT" or begins_with_date(np.atleast_1d(values)):
        return False
    try:
        values.astype(float)
    except (TypeError, ValueError):
        return any(isinstance(value, str) for value in values.flat)
    return False


def _numbered(other: Input, column: Any, grows: bool) -> tuple[Array, Input]:
    """A column of groups as their numbers, and the input with any new groups if it `grows`."""
    places, labels = factorised(column, other.name)
    other = other.including(labels) if grows else other
    return np.asarray(np.array([other.number_of(label) for label in labels], float)[places]), other


def _further(other: Input, column: Any, grouped: bool, grows: bool) -> tuple[Array, Input]:
    """As `_numbered`, for any input after the first."""
    return _numbered(other, column, grows) if grouped else (finite(column, other.name), other)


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
    by_name = dict(zip(names, given, strict=True))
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
    for key, column in rest:
        if not _holds_groups(column) and (begins_with_date(column) or seconds_of(column) is not None):
            raise ValueError(f"only the first input can hold dates: put {key!r} first, or make it categorical")
    dates = as_dates(first)
    seconds = seconds_of(dates)
    values = finite(first if seconds is None else seconds, "x").reshape(-1)
    if len(values) != count or not count:
        raise ValueError(f"x and y must have the same length, 1 or more, not {len(values)} and {count}")
    unit = None if seconds is None else time_unit_for(float(np.ptp(values)))
    further = [_further(Input(key), column, _holds_groups(column), grows=True) for key, column in rest]
    others = tuple(other for _, other in further)
    columns = Columns(name, time_unit=unit, zone=zone_of(first, dates), others=others)
    values = values / SECONDS[unit] if unit else values
    return Inputs(np.column_stack([values, *(numbers for numbers, _ in further)]) if others else values, columns)


def looks_like_year(x: Any) -> bool:
    """Whether a number among dates may be meant as a year, and not as the time since 1970."""
    return bool(_FIRST_YEAR <= x <= _LAST_YEAR)


def _check_time_since_1970(x: Any, unit: str, covered: Span | None) -> None:
    """Refuse text that is no date, and numbers that are surely years, where the data `covered` a range of dates."""
    values = np.asarray(x)
    if values.dtype.kind in "OUT" and (text := [value for value in values.flat if isinstance(value, str)]):
        raise ValueError(f"x holds dates, so give a date or text like 2024-03-31, in one column, not {str(text[0])!r}")
    if not (covered and values.size):
        return
    low, high = covered
    far = max(low - _LAST_YEAR, _FIRST_YEAR - high) * SECONDS[unit] > _FAR_FROM_DATA
    if far and all(isinstance(value, Real) and looks_like_year(value) for value in values.flat):
        year = float(values.flat[0])
        raise ValueError(
            f'x holds dates, so {year:g} would count {unit}s from 1970: for the year, write "{int(year)}-01-01"'
        )


def _counted(x: Any, columns: Columns, covered: Span | None = None, grows: bool = False) -> tuple[ArrayLike, Columns]:
    """The first input with dates in the columns' unit of time, and the columns, whose zone it extends if it `grows`."""
    if not columns.time_unit:
        return x, columns
    dates = as_dates(x)
    seconds = seconds_of(dates)
    if seconds is None:
        _check_time_since_1970(x, columns.time_unit, covered)
        return x, columns
    if columns.zone and not names_zone(dates):
        seconds = columns.zone.to_utc(seconds)
    elif columns.zone and grows and (zone := zone_of(x, dates)):
        return seconds / SECONDS[columns.time_unit], replace(columns, zone=columns.zone + zone)
    return seconds / SECONDS[columns.time_unit], columns


def one_date(moment: date | np.datetime64, columns: Columns, absorbed: bool) -> Any:
    """One date as the model sees it. None if it is to be `absorbed` and has an offset that the zone must learn."""
    if not (columns.time_unit and isinstance(moment, datetime) and moment.tzinfo):
        x, _ = _counted(moment, columns)
        return x
    seconds = moment.timestamp()
    if absorbed and columns.zone and not columns.zone.agrees(seconds, offset_of(moment)):
        return None
    return seconds / SECONDS[columns.time_unit]


def through_formula(x: ArrayLike, columns: Columns) -> ArrayLike:
    """With any formula applied to the first input."""
    if not columns.x_as:
        return x
    values = finite(x, "x")
    if not columns.others:
        return columns.model_x(values)
    return np.concatenate([columns.model_x(values[..., :1]), values[..., 1:]], axis=-1) if values.ndim else values


def model_inputs(x: Any, columns: Columns, covered: Span | None = None) -> ArrayLike:
    """x as the model sees it. See `own_inputs`."""
    return through_formula(own_inputs(x, columns, covered), columns)


def _stand_in_for(names: list[str], columns: Columns) -> bool:
    """Whether the inputs have only the names that arrays get, and these are as many others to take their places."""
    unnamed = [f"x{number}" for number in range(1, len(names) + 1)] if columns.others else ["x"]
    return columns.inputs == unnamed and len(names) == len(unnamed) and set(names).isdisjoint(unnamed)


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
        if _stand_in_for(list(by_name), columns):
            return list(by_name.values())
        raise ValueError(f"x has no column {missing[0]!r}: this belief's inputs are {', '.join(columns.inputs)}")
    return [by_name[name] for name in columns.inputs]


def gives_dates(x: Any, columns: Columns) -> bool:
    """Whether the first input holds dates, and x is a table or has rows that begin with one."""
    if not columns.time_unit:
        return False
    first = x
    while isinstance(first, list | tuple) and first:
        first = first[0]
    if isinstance(first, np.ndarray) and first.size:
        first = first.flat[0]
    return hasattr(x, "columns") or isinstance(first, dict | str | date | np.datetime64)


def _read(x: Any, columns: Columns, covered: Span | None, grows: bool) -> tuple[ArrayLike, Columns]:
    if not columns.others:
        if hasattr(x, "columns"):
            (column,) = _in_order(x, columns)
            x = column if x.shape[1] > 1 or columns.time_unit else x  # results keep the shape of x
        return _counted(x, columns, covered, grows)
    if not (columns.grouped or hasattr(x, "keys") or gives_dates(x, columns)):
        if columns.time_unit:
            _check_time_since_1970(np.atleast_1d(x)[..., :1], columns.time_unit, covered)
        return x, columns
    first, *rest = _in_order(x, columns)
    first, columns = _counted(first, columns, covered, grows)
    pairs = zip(columns.others, rest, strict=True)
    further, others = zip(*(_further(other, own, bool(other.groups), grows) for other, own in pairs), strict=True)
    values = np.broadcast_arrays(finite(first, columns.x), *further)
    return np.stack(values, axis=-1), columns if others == columns.others else replace(columns, others=others)


def own_inputs(x: Any, columns: Columns, covered: Span | None = None) -> ArrayLike:
    """x with dates in the earlier data's unit of time, groups as their numbers, and a table's columns by name.

    Given the range of dates that the data `covered`, it refuses numbers that are surely meant as years.
    """
    inputs, _ = _read(x, columns, covered, grows=False)
    return inputs


def later_inputs(x: Any, columns: Columns, covered: Span | None) -> tuple[ArrayLike, Columns]:
    """As `model_inputs`, and the columns with any groups, or offsets from UTC, that x is the first to show."""
    inputs, columns = _read(x, columns, covered, grows=True)
    return through_formula(inputs, columns), columns


def one_row(x: Any, columns: Columns, absorbed: bool) -> list[Any] | None:
    """`model_inputs` for a dict, a Series, a list or a tuple that holds one point's inputs, with no new group.

    None for anything else. Values that need no translating are not checked.
    """
    if hasattr(x, "keys") and getattr(x, "ndim", None) == 1:
        x = dict(zip(x.index.tolist(), x.tolist(), strict=True))
    if type(x) is dict:
        values = [*map(x.get, columns.inputs)]
    elif isinstance(x, list | tuple) and len(x) == 1 + len(columns.others):
        values = [*x]
    else:
        return None
    for place, other in enumerate(columns.others, 1):
        if other.groups:
            label = values[place]
            if not (isinstance(label, str) and label in other.groups):
                return None
            values[place] = other.groups.index(label)
    if isinstance(values[0], date | np.datetime64):
        values[0] = one_date(values[0], columns, absorbed)
    elif columns.time_unit and isinstance(values[0], float | int | np.number) and looks_like_year(values[0]):
        return None
    elif columns.x_as:
        values[0] = columns.model_x(values[0])[()] if isinstance(values[0], float | int) else None
    return values


def _names_in(x: Any, count: int) -> list[str]:
    """Those of a table's columns, or of a row's values. Over one input, a Series is a column and not a row."""
    if hasattr(x, "columns") or isinstance(x, dict):
        return [str(name) for name in x.keys()]  # noqa: SIM118
    if not hasattr(x, "keys"):
        return []
    if count > 1:
        return [name for name in x.keys() if isinstance(name, str)]  # noqa: SIM118
    return [name_of(x, "x")] if len(x) > 1 else []


def with_names_in(x: Any, columns: Columns, count: int) -> Columns:
    """The columns of a basis over `count` inputs, named after those of x if it is the first to name them."""
    names = _names_in(x, count)
    undescribed = count > len(columns.inputs)
    if len(names) != count or not (undescribed or _stand_in_for(names, columns)):
        return columns
    if len(set(names)) < count:
        raise ValueError("two inputs have the same name")
    groups = [other.groups for other in columns.others] or [()] * (count - 1)
    return replace(columns, x=names[0], others=tuple(map(Input, names[1:], groups)))
