from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence

from bayescope.scene.theme import THEMES
from tests.core.export.studies import lesson, told

SMALL = "--views samples,posterior --size 500px --dpi 80 --captions"


def frames_of(path):
    """Each frame's pixels, and its milliseconds."""
    with Image.open(path) as image:
        return [
            (np.asarray(frame.convert("RGB"), int), frame.info["duration"]) for frame in ImageSequence.Iterator(image)
        ]


@pytest.mark.parametrize("theme", THEMES)
def test_an_animation_rests_on_the_still_figure_of_each_step(write, theme):
    options = f"{SMALL} --step 0-2 --theme {theme}"
    rests = [pixels for pixels, length in frames_of(write(lesson("line"), "a.gif", options)[0]) if length > 100]
    for pixels, path in zip(rests, write(lesson("line"), "a.png", options), strict=True):
        with Image.open(path) as still:
            difference = np.abs(pixels - np.asarray(still.convert("RGB")))
        assert difference.mean() < 1
        assert difference.max() < 80
        assert tuple(pixels[0, 0]) == ImageColor.getrgb(THEMES[theme].paper)


def test_an_animation_moves_between_steps_and_repeats(write):
    (path,) = write(lesson("line"), "a.gif", f"{SMALL} --step 1,2")
    frames = [pixels for pixels, _ in frames_of(path)]
    assert sum((earlier != later).any() for earlier, later in pairwise(frames)) >= 8
    with Image.open(path) as image:
        assert image.info["loop"] == 0


@pytest.mark.parametrize("seconds", [0.05, 0.5])
def test_a_single_step_is_reached_from_the_prior_at_the_pace_asked_for(write, seconds):
    frames = frames_of(write(lesson("line"), "a.gif", f"{SMALL} --step 2 --seconds {seconds}")[0])
    assert sum(length for _, length in frames) == 3 * 1000 * seconds + 1500


def test_an_animation_has_a_background_even_in_a_transparent_theme(write):
    ((pixels, _),) = frames_of(write(lesson("line"), "a.gif", f"{SMALL} --step 0 --theme transparent")[0])
    assert tuple(pixels[0, 0]) == ImageColor.getrgb(THEMES["light"].paper)


def test_thirty_steps_are_under_2_megabytes_and_glide_most_where_they_move_most(write):
    (path,) = write(replace(lesson("line"), captions=()), "a.gif", "--step 0-30")
    with Image.open(path) as image:
        rests = np.flatnonzero([frame.info["duration"] > 100 for frame in ImageSequence.Iterator(image)])
    in_motion = np.diff(rests) - 1
    assert path.stat().st_size < 2_000_000
    assert len(rests) == 31
    assert in_motion[0] >= 5 > in_motion[-1]


def test_an_animation_turns_the_page_with_its_lesson(write):
    options = "--step 1,3 --size 500px --dpi 50"
    last, _ = frames_of(write(told(), "a.gif", options)[0])[-1]
    with Image.open(write(told(), "a.png", options)[-1]) as still:
        assert np.abs(last - np.asarray(still.convert("RGB"))).max() < 80
