"""The other inputs, which are held while a question is asked along one."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bayescope.inference.bases.sliced import Slice
from bayescope.models.columns import Columns, Input
from bayescope.models.validation import one_number
from bayescope.words import parse_number

Held = Mapping[str, float | str]
"""Values of inputs, by their names. A group is given by its own name."""


def held_by_name(held: Any) -> Held:
    """`held` as a caller gives it, if at all. A table's columns may be named by numbers."""
    if held is not None and not hasattr(held, "items"):
        raise ValueError(f'held must give each value under its input\'s name, as in {{"load": 40}}, not {held!r}')
    return {} if held is None else {str(name): value for name, value in held.items()}


def needs_holding(names: list[str]) -> str:
    """What to say if these inputs have no values."""
    if not names:
        return "the other inputs need names to be held by: give fit a table"
    return f"hold {' and '.join(names)} at a value, as with --hold {names[0]}=VALUE or held="


def _number(other: Input, value: float | str) -> float:
    if other.groups:
        return float(other.number_of(str(value)))
    return one_number(parse_number(value) if isinstance(value, str) else value, other.name)


def slice_holding(columns: Columns, held: Held) -> Slice | None:
    """The slice along the first input on which the others have these values; None without any."""
    if not held:
        return None
    by_key = {name.casefold(): value for name, value in held.items()}
    keys = [other.name.casefold() for other in columns.others]
    if unknown := [name for name in held if name.casefold() not in keys]:
        choices = ", ".join(columns.inputs[1:]) or "none"
        raise ValueError(f"“{unknown[0]}” is no input that can be held: those are {choices}")
    missing = [other.name for other, key in zip(columns.others, keys, strict=True) if key not in by_key]
    if missing:
        raise ValueError(needs_holding(missing))
    return Slice(0, (0.0, *(_number(other, by_key[key]) for other, key in zip(columns.others, keys, strict=True))))


def columns_along(columns: Columns, along: Slice | None) -> Columns:
    """Those of the function on a slice, whose x is the input that it runs along."""
    if not (along and along.along):
        return columns
    return replace(columns, x=columns.inputs[along.along], time_unit=None, zone=None, x_as=None, others=())
