"""Choosing the input that the plots run along, and the values at which the others are held."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np

from bayescope.data.points import inputs_of
from bayescope.models.input_arrays import model_inputs
from bayescope.models.reach import predictable_span
from bayescope.models.slices import usual_values
from bayescope.study.places import At, held_values, value_text
from bayescope.study.study import Study

_AVERAGED = 10_000
"""The mean of so many points is near enough to that of all."""


def holding_usual(study: Study) -> Study:
    """With each input held near its mean, or at its baseline. Later edits to the points leave those values."""
    if not study.columns.others:
        return study
    points = study.points
    inputs = inputs_of(points.spread(0, points.count, _AVERAGED)) if points.count else None
    return study.showing(held=usual_values(study.columns, study.scales, inputs))


def run_along(study: Study, number: int) -> Study:
    """With the plots along this input. Predictions and deadlines along another are dropped."""
    if number not in study.columns.numeric_inputs:
        raise ValueError(f"“{study.columns.inputs[number]}” holds groups, and plots run along an input of numbers")
    if number == study.slice.along:
        return study
    return study.showing(along=number, at=(), questions=replace(study.view.questions, deadlines=()))


def input_number(study: Study, name: str) -> int:
    """The place of an input, by its name in any letter case."""
    names = [each.casefold() for each in study.columns.inputs]
    if name.casefold() not in names:
        raise ValueError(f"there is no input “{name}”: choose from {', '.join(study.columns.inputs)}")
    return names.index(name.casefold())


def run_along_named(study: Study, name: str) -> Study:
    """With the plots along the input of this name."""
    return run_along(study, input_number(study, name))


def hold(study: Study, number: int, value: float) -> Study:
    """With this input held at a value, as the engine takes it."""
    basis = study.engine.basis
    low, high = predictable_span(basis, study.scales)
    if not number and not (low <= value <= high and abs(value) < basis.largest_input):
        raise ValueError(f"the basis predicts nothing so far beyond the data's {study.columns.x}")
    held = list(study.slice.values)
    held[number] = value
    return study.showing(held=tuple(held))


def asking_at(study: Study, places: Sequence[At]) -> Study:
    """With predictions at these places, which are in the data's own units. They must lie along one input."""
    inputs = np.asarray(model_inputs(cast(Any, places), study.columns), float)
    if not study.columns.others:
        return study.showing(at=tuple(inputs.tolist()))
    varying = np.flatnonzero(np.ptp(inputs, axis=0)).tolist()
    along = varying[0] if varying else study.slice.along
    if len(varying) > 1 or along not in study.columns.numeric_inputs:
        raise ValueError("here the places of --at may differ in one input of numbers only: for others, use fit")
    for number, value in enumerate(inputs[0].tolist()):
        study = study if number == along else hold(study, number, value)
    return study.showing(along=along, at=tuple(inputs[:, along].tolist()))


def input_text(study: Study, number: int, value: float, digits: int | None = None) -> str:
    """A value of an input, as it is typed."""
    return value_text(study.columns, number, value, digits)


def parse_input(study: Study, number: int, text: str, date_order: str | None = None) -> float:
    """The inverse of `input_text`."""
    if number and (other := study.columns.others[number - 1]).groups:
        return float(other.number_of(text))
    return study.transform_for(number).parse(text, date_order)


def held_texts(study: Study) -> dict[str, str]:
    """The value of each held input, by its name."""
    return held_values(study.columns, study.slice)
