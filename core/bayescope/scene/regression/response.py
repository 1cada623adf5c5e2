"""The words and the ticks of the y axis, which for counts is a probability, a share or a rate."""

from collections.abc import Callable
from functools import partial

from bayescope.arrays import Span
from bayescope.scene.style import ticks_within
from bayescope.study.sides import Sides, sides_of
from bayescope.study.study import Study
from bayescope.ticks import Ticks, count_ticks

_LONGEST_WORD = 14
"""Of an outcome's name on the axis. More would crowd out the plot."""


def on_rails(study: Study) -> bool:
    """Whether each y is a yes or a no."""
    family = study.engine.family
    return family.support == (0, 1) and not family.extra


def y_name(study: Study) -> str:
    """What a point's place on the y axis is."""
    columns = study.columns
    return f"{columns.y} / {columns.size_name}" if columns.size_name else columns.y_term


def y_label(study: Study) -> str:
    """That of the y axis."""
    if study.columns.log_y:
        return study.columns.y
    return f"P({study.columns.y} = {sides_of(study).success})" if on_rails(study) else y_name(study)


def _rail_ticks(sides: Sides, span: Span) -> Ticks:
    low, high = span
    words = {0.0: sides.failure, 1.0: sides.success}
    rails = {value: _shortened(word) for value, word in words.items() if low <= value <= high}
    return tuple(sorted((dict(ticks_within((0, 1), span)) | rails).items()))


def _shortened(word: str) -> str:
    return word if len(word) <= _LONGEST_WORD else f"{word[: _LONGEST_WORD - 1]}…"


def y_ticks(study: Study) -> Callable[[Span], Ticks]:
    """Gives the ticks of the y axis over a range. None lies where y cannot."""
    family = study.engine.family
    if on_rails(study):
        return partial(_rail_ticks, sides_of(study))
    if study.columns.log_y:
        return study.y_transform.ticks
    return count_ticks if family.whole and not family.extra else partial(ticks_within, family.support)
