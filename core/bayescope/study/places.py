"""A place at which a prediction is asked for, as it is typed: a value for each input, joined by commas."""

import csv
from collections.abc import Sequence

import numpy as np

from bayescope.data.dates import transform_of
from bayescope.data.transform import Numbers
from bayescope.inference.bases.sliced import Slice
from bayescope.models.columns import Columns, Input
from bayescope.models.labels import key_of
from bayescope.models.slices import by_name
from bayescope.words import parse_number

Place = tuple[float | str, ...]
"""A value for each of several inputs, before any formula, with a group as its name."""
At = float | Place
"""Where a prediction is asked for: x, or a value for each of several inputs, before any formula."""
_DIGITS = 8
_WARPED_DIGITS = 4
"""A round value of a formula is no round x, and is cut to so many. One that was typed is left whole."""


def _value(other: Input, text: str) -> float | str:
    return other.groups[other.number_of(text)] if other.groups else parse_number(text)


def _names_group(other: Input, text: str) -> bool:
    return key_of(text) in map(key_of, other.groups)


def _number_first(texts: list[str], columns: Columns) -> list[str]:
    """Groups may be typed before the first number, as their columns may be given before its column."""
    if all(_names_group(other, text) for other, text in zip(columns.others, texts[1:], strict=True) if other.groups):
        return texts
    leading = [*map(_names_group, columns.others, texts), False].index(False)
    return [texts[leading], *texts[:leading], *texts[leading + 1 :]]


def parse_place(text: str, columns: Columns, date_order: str | None = None) -> At:
    """One x as a number, or several inputs as a `Place`. A group's name that has a comma goes in quotes."""
    transform = transform_of(columns.plain)
    if not columns.others:
        return transform.parse(text, date_order)
    texts = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    surplus = len(texts) - len(columns.inputs)
    if surplus < 0 or (surplus and not columns.time_unit):
        raise ValueError(f"--at takes a value for each of {', '.join(columns.inputs)}, joined by commas, not {text}")
    first, *rest = _number_first([", ".join(texts[: surplus + 1]), *texts[surplus + 1 :]], columns)
    return (transform.parse(first, date_order), *map(_value, columns.others, rest))


def places_on(held: Slice, x: Sequence[float], columns: Columns) -> list[Place]:
    """The places at these values along a slice."""
    named = by_name(columns, held.inputs_at(np.array(x)))
    return list(zip(*(values.tolist() for values in named.values()), strict=True))


def format_place(place: At, columns: Columns) -> str:
    """A place as a table of predictions shows it."""
    first, *rest = place if isinstance(place, tuple) else (place,)
    further = (value if isinstance(value, str) else f"{value:.12g}" for value in rest)
    return ", ".join([transform_of(columns.plain).format(float(first)), *further])


def value_text(columns: Columns, number: int, value: float, digits: int | None = None) -> str:
    """The engine's value of the input with this number, as it is typed."""
    if number:
        groups = columns.others[number - 1].groups
        return groups[int(value)] if groups else Numbers().format(value, digits or _DIGITS)
    transform = transform_of(columns)
    text = transform.format(value, digits or _DIGITS)
    if columns.x_as and not digits and float(text) != float(transform.format(value)):
        return transform.format(value, _WARPED_DIGITS)
    return text


def held_values(columns: Columns, along: Slice) -> dict[str, str]:
    """The value of each input that a slice holds, by its name, for titles and sentences."""
    held = {}
    for number, value in enumerate(along.values):
        if number != along.along:
            text = value_text(columns, number, value)
            negative = number in columns.numeric_inputs and text.startswith("-")
            held[columns.inputs[number]] = f"−{text[1:]}" if negative else text
    return held
