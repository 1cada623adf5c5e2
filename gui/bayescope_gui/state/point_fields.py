"""The numbers of a point as users read and type them, in the table of points and wherever one is added."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import cast

import numpy as np

from bayescope.arrays import Array
from bayescope.data.points import EXTRA, X, Y, row_of
from bayescope.inference.families.counts import CountFamily
from bayescope.inference.families.family import Family
from bayescope.inference.families.outcomes import Events, Measurements, Trials
from bayescope.models.columns import Outcomes
from bayescope.study.holding import input_text, parse_input
from bayescope.study.sides import PLAIN, Sides, sides_of
from bayescope.study.study import Study
from bayescope.words import parse_number


@dataclass(frozen=True)
class Field:
    """One number of a point.

    Attributes
    ----------
    row : int
        Its place in a point: X, Y, EXTRA, or that of a further input.
    name : str
        Its heading in a table.
    format : callable
        Gives its text, from a point and a number of significant digits.
    parse : callable
        Gives its value for a text, or raises ValueError.
    options : tuple of str
        All the texts that it can have, where they are few.
    """

    row: int
    name: str
    format: Callable[[Array, int], str]
    parse: Callable[[str], float] = parse_number
    options: tuple[str, ...] = ()


def as_written(study: Study, point: Array) -> Array:
    """A point as its fields read and write it: a count with a size is that count, and not a share or a rate."""
    written = point.copy()
    written[Y] = study.engine.family.counted(point[Y], point[EXTRA])
    return written


def as_held(study: Study, y: float, extra: float | None) -> float:
    """The y that the study holds for a written one."""
    return float(study.engine.family.placed(np.array(y), extra or 1.0))


def trial_sides(study: Study) -> Sides | None:
    """The words for a success and a failure. None unless outcomes are those of trials."""
    return sides_of(study) if type(study.engine.family) is Trials else None


def group_names(study: Study) -> tuple[str, ...]:
    """Those of the study's groups, if it has any."""
    return study.columns.outcomes.groups if study.columns.outcomes else ()


def _number(row: int, name: str, parse: Callable[[str], float] = parse_number) -> Field:
    return Field(row, name, lambda point, digits: f"{point[row]:.{digits}g}", parse)


def _value_of_word(values: Mapping[str, float], text: str) -> float | None:
    """Case counts only where it tells two words apart."""
    folded = {word.casefold(): value for word, value in values.items()}
    return values.get(text.strip(), folded.get(text.strip().casefold()))


def _parse_group(names: tuple[str, ...], text: str) -> float:
    number = _value_of_word({name: float(number) for number, name in enumerate(names)}, text)
    if number is None:
        raise ValueError(f"there is no group “{text.strip()}”: choose from {', '.join(names)}")
    return number


def _parse_successes(sides: Sides, text: str) -> float:
    if (value := _value_of_word({sides.success: 1.0, sides.failure: 0.0}, text)) is not None:
        return value
    try:
        return parse_number(text)
    except ValueError:
        allowed = f"“{sides.success}”, “{sides.failure}” or a number of successes"
        raise ValueError(f"“{text.strip()}” is not an outcome: type {allowed}") from None


def _parse_size(name: str, text: str) -> float:
    size = parse_number(text)
    if size <= 0:
        raise ValueError(f"the {name} must be above 0, not {size:g}")
    return size


def _size(outcomes: Outcomes, name: str) -> Field:
    return _number(EXTRA, outcomes.size_name or name, partial(_parse_size, name))


def _trial_fields(study: Study, outcomes: Outcomes) -> list[Field]:
    sides = sides_of(study)
    written_in_numbers = outcomes.size_name or sides is PLAIN

    def successes(point: Array, digits: int) -> str:
        if written_in_numbers or point[EXTRA] != 1:
            return f"{point[Y]:.{digits}g}"
        return sides.success if point[Y] else sides.failure

    return [Field(Y, study.columns.y, successes, partial(_parse_successes, sides)), _size(outcomes, Trials.size_name)]


_OUTCOME_FIELDS: dict[type[Family], Callable[[Study, Outcomes], list[Field]]] = {
    Trials: _trial_fields,
    Events: lambda study, outcomes: [_number(Y, study.columns.y), _size(outcomes, Events.size_name)],
    Measurements: lambda study, _: [_number(Y, study.columns.y)],
}


def _group_field(study: Study, names: tuple[str, ...]) -> Field:
    return Field(X, study.columns.x, lambda point, _: names[int(point[X])], partial(_parse_group, names), names)


def _input_field(study: Study, number: int) -> Field:
    row = row_of(number)
    return Field(
        row,
        study.columns.inputs[number],
        lambda point, digits: input_text(study, number, float(point[row]), digits),
        partial(parse_input, study, number),
        study.columns.others[number - 1].groups if number else (),
    )


def inputs_in(study: Study, point: Mapping[int, float]) -> list[float]:
    """The value of each input, from a point's numbers by their rows. One quantity without groups has the x 0."""
    return [point.get(row_of(number), 0.0) for number in range(len(study.columns.inputs))]


def point_fields(study: Study) -> list[Field]:
    """The numbers that each of the study's points has: the inputs, y, and any third number."""
    family = study.engine.family
    if outcomes := study.columns.outcomes:
        fields = _OUTCOME_FIELDS[type(family)](study, outcomes)
        return [_group_field(study, outcomes.groups), *fields] if outcomes.groups else fields
    inputs = [_input_field(study, number) for number in range(len(study.columns.inputs))]
    if counts := study.columns.counts:
        fields = _OUTCOME_FIELDS[type(cast(CountFamily, family).outcomes)](study, counts)
        return [*inputs, *fields] if family.extra else [*inputs, fields[0]]
    on_y = study.y_transform
    y = Field(Y, study.columns.y, lambda point, digits: on_y.format(float(point[Y]), digits), on_y.parse)
    sd_name = f"sd of {study.columns.y_term}" if study.columns.log_y else family.extra
    return [*inputs, y, _number(EXTRA, sd_name or "")] if family.extra else [*inputs, y]
