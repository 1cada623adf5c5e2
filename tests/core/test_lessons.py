"""What holds for every lesson: its words fit, and its scenes show what they name."""

import json
import re
from importlib.resources import files

import pytest

from bayescope.models.settings import settings_for
from bayescope.scene.marks import Text
from bayescope.scene.views import can_show, pages_for, scene
from bayescope.study.fit import Fit
from bayescope.study.lessons import lesson_names, load_lesson
from bayescope.study.settings import setup_of
from bayescope.study.stepping import held_steps
from tests.core.lesson_scenes import scenes_of

pytestmark = pytest.mark.parametrize("name", lesson_names())

BANNED = re.compile(r"\b(dark|pale|light|black|white|chunk)|▸|on the (left|right)\b|poly:|rbf:", re.IGNORECASE)
"""Words that are false in one theme, or in presenter mode, or that name what the user does not see."""


def test_captions_fit_two_lines_and_hold_in_any_theme_and_mode(name):
    for caption in load_lesson(name).captions:
        assert len(caption.text) <= 150
        assert not BANNED.search(caption.text), caption.text


def test_next_passes_every_caption_in_its_own_scene(name):
    lesson = load_lesson(name)
    assert [text for text, _ in scenes_of(name)] == [caption.text for caption in lesson.captions]
    assert {caption.step for caption in lesson.captions} <= set(held_steps(lesson))
    assert (lesson.captions[0].step, lesson.captions[-1].step) == (0, lesson.points.count)


def test_a_scene_names_only_the_page_plot_axes_and_settings_that_it_has(name):
    for caption, (_, study) in zip(load_lesson(name).captions, scenes_of(name), strict=True):
        view = study.view
        assert view.page in pages_for(study)
        offered = {setting.name for setting in settings_for(study.model) if setting.shown(setup_of(study))}
        assert set(caption.settings) <= offered
        if view.enlarged or view.zoom:
            panels = scene(Fit(study))
            assert not view.enlarged or [panel.name for panel in panels] == [view.enlarged]
            assert {zoom.link for zoom in view.zoom} <= {axis.link for panel in panels for axis in (panel.x, panel.y)}


def test_a_lesson_opens_with_something_drawn_on_most_of_its_plots(name):
    panels = scene(Fit(load_lesson(name)))
    empty = [panel for panel in panels if all(isinstance(mark, Text) for mark in panel.marks)]
    assert len(empty) <= len(panels) // 4


def test_a_lesson_has_a_blurb_and_a_cover(name):
    (file,) = (file for file in (files("bayescope_assets") / "lessons").iterdir() if file.name[3:] == f"{name}.json")
    content = json.loads(file.read_bytes())
    lesson = load_lesson(name)
    assert 0 < len(content["blurb"]) <= 60
    assert can_show(lesson, content["cover"]["view"])
    assert content["cover"]["step"] <= lesson.points.count
