"""Where a study's readings and limits lie on the plots, and the room that they and their answers need."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np

from bayescope.scene.regression.grid import DataSpans
from bayescope.study import asking
from bayescope.study.fit import Fit
from bayescope.study.study import Study

_FURTHEST = 30
"""In widths of the frame. An axis that reached further would leave the data a sliver."""
_STEPS_PER_DOUBLING = 4
"""The x axis grows in steps, so that it does not tremble with every point of a followed file."""
_X_MARGIN = 0.06
_Y_MARGIN = 0.22
"""There is room for the words at the top, and for the density beneath a low level."""


class Level(NamedTuple):
    """A reading or a limit: its field of `Questions`, its place there, and its height on the plots."""

    field: Literal["readings", "limits"]
    number: int
    height: float


def height_of(study: Study, y: float) -> float | None:
    """Where a y of the data's own lies on the plots, if anywhere."""
    return None if study.columns.log_y and y <= 0 else float(study.columns.model_y(y))


def plotted_x(study: Study, own: list[float]) -> Iterator[float]:
    """Where these x of the data's own lie on the plots, without those that lie nowhere."""
    for x in filter(math.isfinite, own):
        with suppress(ValueError):
            yield float(asking.plotted_columns(study).model_x(x))


def levels(study: Study) -> list[Level]:
    """Those that can be drawn."""
    questions = study.view.questions
    fields: tuple[Literal["readings", "limits"], ...] = ("readings", "limits")
    asked = ((field, *pair) for field in fields for pair in enumerate(getattr(questions, field)))
    return [Level(field, number, height) for field, number, y in asked if (height := height_of(study, y)) is not None]


def level_near(study: Study, height: float, reach: float) -> Level | None:
    """The nearest one within `reach` of this height."""
    near = [level for level in levels(study) if abs(level.height - height) < reach]
    return min(near, key=lambda level: abs(level.height - height), default=None)


def _extension(needed: float) -> float:
    """In widths of the frame."""
    steps = math.ceil(_STEPS_PER_DOUBLING * math.log2((1 + needed) * (1 + _X_MARGIN))) if needed > 0 else 0
    return float(2 ** (steps / _STEPS_PER_DOUBLING) - 1)


def with_room(fit: Fit, spans: DataSpans) -> DataSpans:
    """Ranges that also hold the levels, the deadlines, and the crossings after all of the study's points."""
    study = fit.study
    questions = study.view.questions
    if not questions:
        return spans
    (left, right), (bottom, top) = spans
    crossings = (
        [one for one in asking.rough_answers(fit, study.points.count) if one.is_limit] if questions.limits else []
    )
    own = [x for one in crossings for x in (*one.places, *questions.deadlines)]
    shares = (np.array(list(plotted_x(study, own))) - left) / (right - left)
    shares = shares[np.abs(shares) < _FURTHEST]
    before, after = map(_extension, (-shares.min(initial=0.0), shares.max(initial=1.0) - 1))
    heights = [level.height for level in levels(study)]
    lowest = min([bottom, *heights])
    highest = max([top, *heights])
    margin = _Y_MARGIN * (highest - lowest)
    y_span = (lowest - margin if lowest < bottom else bottom, highest + margin)
    return DataSpans((left - before * (right - left), right + after * (right - left)), y_span)
