"""Slices through the inputs of some columns, and their values in the data's own units."""

import math
from typing import Any

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.inference.bases.sliced import Slice
from bayescope.models.columns import Columns
from bayescope.models.scales import Scales
from bayescope.models.warp import tidied

_LEAST_STEPS = 100


def round_step(span: Span) -> float:
    """The power of ten that divides a range into 100 to 1,000 steps."""
    low, high = span
    return float(10.0 ** math.floor(math.log10((high - low) / _LEAST_STEPS)))


def usual_values(columns: Columns, scales: Scales, inputs: Array | None = None) -> tuple[float, ...]:
    """Where inputs are held at first: near the mean of some (N, inputs) values, or else in the middle of their ranges.

    An input of groups is held at its baseline.
    """
    if not columns.others:
        return ()
    spans = [scales.domain, *scales.others]
    centres = np.mean(spans, axis=1) if inputs is None else inputs.mean(axis=0)
    steps = np.array([round_step(span) for span in spans])
    values = tidied(np.round(centres / steps) * steps)
    values[1:][[bool(other.groups) for other in columns.others]] = 0.0
    return tuple(values.tolist())


def slice_within(columns: Columns, scales: Scales, along: int, held: tuple[float, ...]) -> Slice:
    """That slice, with the usual choice in place of any that these columns do not have, as may be after an undo."""
    if not columns.others:
        return Slice()
    if len(held) != len(columns.inputs):
        held = usual_values(columns, scales)
    first, *rest = held
    pairs = zip(columns.others, rest, strict=True)
    rest = [value if not other.groups or value in range(len(other.groups)) else 0.0 for other, value in pairs]
    return Slice(along if along in columns.numeric_inputs else 0, (first, *rest))


def by_name(columns: Columns, inputs: Array) -> dict[str, Any]:
    """The engine's (N,) or (N, inputs) values as a belief takes them: in their own units, and with groups by name."""
    first, *rest = inputs.T if columns.others else [inputs]
    named = {columns.x: tidied(columns.own_x(first)) if columns.x_as else first}
    for other, values in zip(columns.others, rest, strict=True):
        named[other.name] = np.array(other.groups, object)[values.astype(np.intp)] if other.groups else values
    return named
