"""Files follow a lesson's scenes, and show each caption at its own step only."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.text import Text
from PIL import Image

from bayescope.export.drawing import Drawing
from bayescope.export.matplotlib_lock import matplotlib_lock
from bayescope.export.request import Request
from bayescope.export.sheets import sheets_of
from bayescope.export.steps import parse_steps
from bayescope.export.style import PRESETS, FigureStyle
from bayescope.scene.context import ViewState
from bayescope.scene.marks import Dots
from bayescope.study.captions import retaken
from bayescope.study.fit import Fit
from bayescope.study.stepping import go_to
from bayescope.study.study import Caption
from tests.core.export.studies import lesson, table, told
from tests.core.export.test_layout import faults


def sheets(study, form="pdf", steps=tuple(range(7)), zoom=None, **options):
    return sheets_of(Fit(study), ViewState(zoom or {}), Request(form, steps, **options))


def names(sheet):
    return [panel.name for panel in sheet.panels]


def words(sheet):
    with matplotlib_lock():
        return [text.get_text() for text in Drawing([sheet], FigureStyle()).show(sheet).findobj(Text)]


def test_a_caption_is_on_its_own_step_and_other_steps_ask_for_no_click():
    study = told()
    study = replace(study, captions=tuple(replace(caption, lasts=True) for caption in study.captions))
    series = sheets(study, captions=True)
    own = [(sheet.step, sheet.caption) for sheet in series if sheet.own_caption]
    assert own == [(caption.step, caption.text) for caption in study.captions]
    others = [sheet.caption for sheet in series if not sheet.own_caption]
    assert others == [f"Point {step} has turned the last posterior into this one." for step in (1, 3, 4, 6)]


def test_a_series_turns_the_page_unless_views_are_named():
    assert ["equations" in names(sheet) for sheet in sheets(told())] == [False] * 3 + [True] * 3 + [False] * 2
    assert {tuple(names(sheet)) for sheet in sheets(told(), views=("posterior",))} == {("posterior",)}


def test_without_captions_a_stop_that_has_only_new_words_is_left_out():
    study = told()
    first, *later = study.captions
    study = replace(study, captions=(first, replace(first, text="And again."), *later))
    assert [sheet.step for sheet in sheets(study, steps=(0, 1), captions=True)] == [0, 0, 1]
    assert [sheet.step for sheet in sheets(study, steps=(0, 1))] == [0, 1]


def test_a_scene_keeps_its_zoom_and_the_users_own_wins():
    zoomed = [sheet.panels[0].x.span == (2, 3) for sheet in sheets(told(), "png", views=("prediction",))]
    assert zoomed == [False, False, True, False, False, False, False]
    assert {sheet.panels[0].x.span for sheet in sheets(told(), zoom={"x": (0, 1)}, views=("prediction",))} == {(0, 1)}


@pytest.mark.parametrize("start", [0, 6])
def test_a_step_has_the_model_of_its_scene_wherever_the_study_stands(start):
    study = told()
    bare = [replace(study, captions=(), model=study.captions[number].model) for number in (0, -1)]
    found = sheets(go_to(study, start), "png", (1, 5), views=("prediction",))
    for sheet, alone in zip(found, bare, strict=True):
        (expected,) = sheets(alone, "png", (sheet.step,), views=("prediction",))
        means = [next(mark.y for mark in each.panels[0].marks if mark.label == "mean") for each in (sheet, expected)]
        np.testing.assert_allclose(*means)


def test_the_figure_on_screen_keeps_the_caption_that_is_reached():
    (sheet,) = sheets(go_to(told(), 2, beat=1), "png", (2,), captions=True)
    assert (sheet.caption, "equations" in names(sheet)) == ("The same, as equations.", True)


def test_all_includes_a_caption_that_next_would_pass():
    study = table(20).showing(chunk=10)
    study = replace(study, captions=(retaken(study, Caption(3, "Here.")),))
    assert {0, 3, 20} <= set(parse_steps("all", study))


def test_pages_of_different_grids_have_one_size(write):
    sizes = set()
    for path in write(told(), "a.png", "--step 1,3 --dpi 40"):
        with Image.open(path) as image:
            sizes.add(image.size)
    assert len(sizes) == 1


@pytest.mark.parametrize("preset", ["standard", "one-column", "slide"])
def test_a_storyboard_has_the_whole_of_each_caption_above_its_row(preset):
    study = told()
    essay = " ".join(f"word{number}" for number in range(150))
    study = replace(study, captions=(replace(study.captions[0], text=essay), *study.captions[1:]))
    (sheet,) = sheets(study, steps=(0, 2, 5), storyboard=True, captions=True)
    with matplotlib_lock():
        drawing = Drawing([sheet], PRESETS[preset].style)
        assert list(faults(drawing, sheet)) == []
        texts = sorted(drawing.show(sheet).findobj(Text), key=lambda text: -text.get_position()[1])
    down_the_page = " ".join(text.get_text() for text in texts)
    order = [essay, "Prior", "Two points.", "Posterior after 2", "A firm prior.", "Posterior after 5"]
    places = [down_the_page.index(part) for part in order]
    assert places == sorted(places)


def test_a_storyboard_of_a_lesson_has_captions_unless_told_otherwise(write):
    assert "A firm prior." in write(told(), "a.svg", "--storyboard --step 0,5")[0].read_text()
    assert "A firm prior." not in write(told(), "a.svg", "--storyboard --step 0,5 --no-captions")[0].read_text()


def test_a_storyboard_holds_a_vague_prior_whole():
    (sheet,) = sheets(table(30), steps=(0, 30), views=("posterior",), storyboard=True)
    for panel in sheet.panels:
        (samples,) = (mark for mark in panel.marks if isinstance(mark, Dots) and mark.label == "samples")
        assert np.mean((panel.x.span[0] < samples.x) & (samples.x < panel.x.span[1])) >= 0.9


def test_a_legend_with_numbers_stays_with_its_row():
    study = replace(lesson("coin"), captions=())
    (sheet,) = sheets(study, steps=(1, 20), views=("belief",), storyboard=True)
    assert [sheet.legend(number) for number in (0, 1)] == [panel.legend for panel in sheet.panels]


@pytest.mark.parametrize(("titles", "legends"), [(True, False), (False, True)])
def test_titles_and_legends_can_be_left_out(titles, legends):
    (sheet,) = sheets(told(), steps=(1,), views=("prediction",), titles=titles, legends=legends)
    assert (sheet.panels[0].title in words(sheet), "mean" in words(sheet)) == (titles, legends)


def test_a_figure_without_titles_and_legends_is_shorter(write):
    heights = []
    for options in ("", "--no-titles", "--no-titles --no-legends"):
        with Image.open(write(told(), "a.png", f"--step 1 --dpi 40 {options}")[0]) as image:
            heights.append(image.height)
    assert heights[0] > heights[1] > heights[2]
