from dataclasses import replace

import pytest

from bayescope.export.request import Request
from bayescope.export.sheets import sheets_of
from bayescope.export.steps import storyboard_steps
from bayescope.models.columns import Columns
from bayescope.scene.context import ViewState
from bayescope.scene.narration import caption
from bayescope.study import captions, edits, fresh
from bayescope.study.fit import Fit
from bayescope.study.lessons import lesson_after, lesson_names, load_lesson
from bayescope.study.stepping import advance, go_to, go_to_caption, restore_models, retreat, tour
from bayescope.study.storage import load_study, save_study
from bayescope.study.study import MAX_CAPTIONS, Caption
from bayescope.study.view import Zoom

ZOOM = (Zoom("x", (0.0, 0.5)),)


def with_noise(study, precision):
    return replace(study, model=replace(study.model, noise=precision))


def write(study, text, **options):
    return captions.write_caption(study, Caption(0, text, **options), None)


@pytest.fixture
def lesson():
    """Captions at steps 0, 3, 3 and 6. The second turns the page, and the third zooms in and changes the noise."""
    study = write(replace(load_lesson("line"), captions=()).showing(page="overview", enlarged=""), "first")
    study = write(go_to(study, 3).showing(page="history"), "second", lasts=True)
    study = write(with_noise(study, 4.0).showing(zoom=ZOOM), "third", settings=("noise",))
    study = write(with_noise(go_to(study, 6), 25.0).showing(zoom=()), "fourth")
    return go_to(study, 0)


def seen(study):
    own = captions.own(study)
    return study.step, own and own.text, study.view.page, study.view.zoom, study.model.noise


STOPS = [
    (0, "first", "overview", (), 25),
    (1, None, "overview", (), 25),
    (2, None, "overview", (), 25),
    (3, "second", "history", (), 25),
    (3, "third", "history", ZOOM, 4),
    (4, None, "history", ZOOM, 4),
    (5, None, "history", ZOOM, 4),
    (6, "fourth", "history", (), 25),
]


def test_next_and_back_pass_the_same_scenes(lesson):
    for move, stops in ((advance, STOPS), (retreat, STOPS[::-1])):
        assert seen(lesson) == stops[0]
        for stop in stops[1:]:
            lesson = move(lesson)
            assert seen(lesson) == stop


def test_a_tour_misses_no_caption_however_long_the_steps(lesson):
    assert [seen(stop) for stop in tour(lesson)][: len(STOPS)] == STOPS
    stops = list(tour(lesson.showing(chunk=10)))
    assert [(stop.step, stop.view.beat) for stop in stops] == [(0, 0), (3, 0), (3, 1), (6, 0), (16, 0), (20, 0)]


def test_scenes_are_saved(lesson, tmp_path):
    save_study(lesson, tmp_path / "a.bayescope")
    assert [seen(stop) for stop in tour(load_study(tmp_path / "a.bayescope"))][: len(STOPS)] == STOPS


def test_the_users_own_page_stays_until_the_lesson_turns_to_another(lesson):
    turned = lesson.showing(page="basis")
    assert [go_to(turned, step).view.page for step in (2, 3)] == ["basis", "history"]
    assert go_to_caption(turned, 0).view.page == "overview"


def test_a_scene_never_replaces_a_model_that_the_user_has_edited(lesson):
    edited = go_to(with_noise(lesson, 9.0), 4)
    assert edited.model.noise == 9
    assert restore_models(edited).model.noise == 4


def test_a_caption_gives_way_to_edits_of_its_own_points_only(lesson):
    last = go_to(lesson, 6)
    assert caption(edits.set_point(last, 6, 0.0, 1.0)) == "fourth"
    moved = edits.set_point(last, 5, 0.0, 1.0)
    assert "edits" in caption(moved)
    assert captions.outdated(moved) == [False, False, False, True]
    assert caption(captions.confirm_captions(moved)) == "fourth"


def test_a_caption_allows_the_setting_that_it_mentions_and_no_other(lesson):
    third = go_to_caption(lesson, 2)
    assert caption(with_noise(third, 1.0)) == "third"
    assert captions.gave_way(replace(third, model=replace(third.model, prior_precision=(9.0,))))
    assert captions.gave_way(replace(third, rivals=(lesson.model,)))


def test_a_general_caption_outlasts_any_edit(lesson):
    study = write(go_to(lesson, 2), "general", any_points=True, any_model=True)
    assert caption(with_noise(edits.set_point(study, 0, 0.0, 1.0), 1.0)) == "general"


def test_only_a_lasting_caption_stays_for_later_steps(lesson):
    assert "next caption, at step 3" in caption(go_to(lesson, 2))
    second_last = captions.replace_caption(lesson, 2, None)
    assert [caption(go_to(second_last, step)) == "second" for step in (3, 5, 6)] == [True, True, False]


def test_confirming_a_new_model_leaves_the_scenes_that_had_another(lesson):
    confirmed = captions.confirm_captions(with_noise(lesson, 9.0))
    assert [each.model.noise for each in confirmed.captions] == [9, 9, 4, 9]
    assert not any(captions.outdated(confirmed))


def test_swapped_captions_take_each_others_steps_and_still_hold(lesson):
    swapped = captions.swap_captions(lesson, 2)
    assert [(each.step, each.text) for each in swapped.captions[2:]] == [(3, "fourth"), (6, "third")]
    assert seen(go_to(swapped, 6)) == (6, "third", "history", ZOOM, 4)


def test_captions_past_the_limit_are_refused(lesson):
    full = replace(lesson, captions=lesson.captions[:1] * MAX_CAPTIONS)
    with pytest.raises(ValueError, match=f"at most {MAX_CAPTIONS} captions"):
        write(full, "one more")


def test_each_lesson_leads_to_the_next_and_shows_all_its_captions():
    names = lesson_names()
    for name, following in zip(names, [*names[1:], None], strict=True):
        lesson = load_lesson(name)
        assert lesson_after(lesson) == following
        assert [own for stop in tour(lesson) if (own := captions.own(stop))] == list(lesson.captions)


def test_confirming_carries_an_edit_into_a_scene_that_differs_in_another_setting(lesson):
    firmer = replace(lesson, model=replace(lesson.model, prior_precision=(9.0,)))
    third = captions.confirm_captions(firmer).captions[2]
    assert (third.model.prior_precision, third.model.noise) == ((9.0,), 4)


def test_a_storyboard_has_a_row_for_each_caption_of_a_short_lesson(lesson):
    request = Request("svg", storyboard_steps(lesson), storyboard=True, captions=True)
    (sheet,) = sheets_of(Fit(lesson), ViewState(), request)
    assert sheet.row_captions == ("first", "second", "third", "fourth")


def test_a_generator_keeps_the_names_and_the_range_of_a_plot_by_hand():
    study = fresh.generating(fresh.blank(Columns("hours", "score"), (0.0, 10.0), (0.0, 10.0)))
    assert (study.columns.x, study.columns.y, study.generator.low, study.generator.high) == ("hours", "score", 0, 10)
