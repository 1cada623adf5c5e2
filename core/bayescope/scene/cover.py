"""The picture that stands for a lesson in the gallery."""

from dataclasses import replace

from bayescope.scene.marks import Panel, Text
from bayescope.scene.views import scene
from bayescope.study.fit import Fit
from bayescope.study.lessons import lesson_card, load_lesson
from bayescope.study.stepping import go_to


def cover_of(name: str) -> Panel:
    """The view and the step that the lesson's file names, without any words."""
    card = lesson_card(name)
    study = go_to(load_lesson(name), card.step).showing(enlarged="")
    panel, *_ = scene(Fit(study), [card.view] if card.view else None)
    return replace(panel, marks=tuple(mark for mark in panel.marks if not isinstance(mark, Text)))
