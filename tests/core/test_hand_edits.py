"""Adding, moving and excluding the points of a study."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import bayescope as bs
from bayescope.models.columns import Columns
from bayescope.models.model import Model
from bayescope.models.record import HandEdits
from bayescope.models.zone import Zone
from bayescope.scene.views import PAGES, scene
from bayescope.study import active_learning, edits, sources, truth
from bayescope.study.batches import use_as_prior
from bayescope.study.captions import write_caption
from bayescope.study.fit import Fit
from bayescope.study.lessons import lesson_names, load_lesson
from bayescope.study.overlap import seen_by
from bayescope.study.prior_pen import Spot, pen_down, place_prior, stroke
from bayescope.study.report import report
from bayescope.study.rows import Rows
from bayescope.study.settings import set_basis
from bayescope.study.stepping import go_to
from bayescope.study.storage import load_study, save_study
from bayescope.study.study import Caption, Study
from tests.core import direct

X, Y = direct.points(0, 30)


def rows(x=X, y=Y, sd=None):
    return Rows("data.csv", Columns(known_sd=sd is not None), x, y, sd)


def assert_alike(study, other):
    assert (study.scales, study.frame) == (other.scales, other.frame)
    assert_allclose(
        Fit(study).belief().predict(X).function_interval(), Fit(other).belief().predict(X).function_interval()
    )


@pytest.mark.parametrize("basis", ["poly:1", "rbf:5"])
@pytest.mark.parametrize("wild", [(0.5, 1e30), (1e30, 0.5), (-40.0, -900.0)])
@pytest.mark.parametrize("sd", [None, 0.3])
def test_a_file_without_its_wild_point_equals_a_file_that_never_had_it(basis, wild, sd):
    def study_of(x, y):
        return sources.from_rows(rows(x, y, sd and np.full(len(y), sd)), Model(basis))

    spoilt = study_of(np.insert(X, 7, wild[0]), np.insert(Y, 7, wild[1]))
    cleaned = edits.remove_points(spoilt, [7])
    assert_alike(cleaned, study_of(X, Y))
    assert_alike(edits.set_point(spoilt, 7, 0.1, 0.2), study_of(np.insert(X, 7, 0.1), np.insert(Y, 7, 0.2)))
    restored = edits.restore_points(cleaned, [0])
    assert (restored.scales, restored.frame) == (spoilt.scales, spoilt.frame)


@pytest.mark.parametrize("wild", [(0.5, 1e30), (1e30, 0.5)])
@pytest.mark.parametrize(
    "study",
    [
        go_to(load_lesson("line"), 10),
        go_to(replace(load_lesson("line"), model=Model("rbf:4")), 10),
        sources.from_rows(rows()),
        use_as_prior(Fit(sources.from_rows(rows()))),
        use_as_prior(Fit(sources.from_rows(rows(np.ones(30))))),
    ],
    ids=["generator", "scaled generator", "file", "belief", "belief at one x"],
)
def test_a_wild_point_that_is_typed_and_removed_leaves_no_trace(study, wild, tmp_path):
    save_study(edits.add_point(study, *wild), tmp_path / "wild.bayescope")
    assert_alike(edits.remove_points(load_study(tmp_path / "wild.bayescope"), [study.step]), study)


def test_a_wild_row_in_a_later_batch_can_be_excluded_from_a_belief():
    start = use_as_prior(Fit(sources.from_rows(rows())))
    x, y = direct.points(1, 10)
    spoilt = go_to(sources.add_batch(start, rows(np.append(x, 0), np.append(y, 1e30))), 11)
    assert_alike(edits.remove_points(spoilt, [10]), go_to(sources.add_batch(start, rows(x, y)), 10))


def test_excluding_an_inner_point_leaves_a_lessons_axes_alone():
    lesson = go_to(load_lesson("nile"), 100)
    assert edits.remove_points(lesson, [50]).frame == lesson.frame


@pytest.mark.parametrize("unit", [1e-6, 1.0, 1e6])
def test_points_by_hand_give_the_fit_of_a_file_whatever_the_axes(unit):
    study = Study()
    for x, y in zip(X[:6] * unit, Y[:6], strict=True):
        study = edits.add_point(study, x, y)
    assert_allclose(Fit(study).belief().covariance, bs.fit(X[:6] * unit, Y[:6]).covariance)
    fewer = edits.remove_points(study, [2])
    assert_allclose(Fit(fewer).belief().mean, bs.fit(np.delete(X[:6], 2) * unit, np.delete(Y[:6], 2)).mean)


def test_an_axis_that_no_typed_point_lies_on_gives_way_to_the_points():
    study = Study()
    for x, y in ((160, 0.2), (190, -0.5), (175, 0.4)):
        study = edits.add_point(study, x, y)
    assert study.frame == (pytest.approx((158.8, 191.2)), (-1, 1))


def edited_study():
    study = edits.add_point(sources.from_rows(rows()), 0.1, 0.2)
    return edits.remove_points(edits.move_point(study, 3, 0.3, 0.4), [5, 6])


def test_edits_to_a_file_are_counted_in_its_summary_and_in_beliefs_that_follow():
    belief = bs.Belief.from_json(Fit(edited_study()).belief().to_json())
    assert report(belief).notes[0] == "Edited by hand: 1 point added, 1 point moved, 2 points excluded."
    later = edits.add_point(sources.from_belief(belief, "saved"), 0.0, 0.0)
    assert report(Fit(later).glance()).edits == HandEdits(2, 1, 2)
    assert report(Fit(go_to(edited_study(), 2)).glance()).edits == HandEdits(0, 0, 2)
    halfway = use_as_prior(Fit(go_to(edited_study(), 10)))
    assert report(Fit(go_to(halfway, 99)).belief()).edits == HandEdits(1, 1, 2)


@pytest.mark.parametrize("view", ["samples", "prediction", "residuals", "models"])
def test_edits_to_a_file_are_marked_where_they_lie(view):
    (panel,) = scene(Fit(edited_study()), [view])
    marks = {mark.label: mark for mark in panel.legend}
    assert [marks[label].x.tolist() for label in ("1 added", "1 moved", "2 excluded")] == [[0.1], [0.3], [X[5], X[6]]]
    assert len({marks[label].shape for label in ("1 added", "1 moved", "2 excluded", "points") if label in marks}) > 2


def test_playing_with_generated_points_marks_and_keeps_nothing():
    study = edits.remove_points(edits.move_point(edits.add_point(go_to(load_lesson("line"), 9), 0, 0), 1, 0, 1), [4])
    assert (study.excluded.count, report(Fit(study).belief()).edits) == (0, HandEdits())


@pytest.mark.parametrize("order", ["given", "x"])
@given(gone=st.sets(st.integers(0, 39)))
def test_restoring_excluded_points_gives_the_study_back(order, gone):
    study = sources.add_batch(sources.from_rows(rows()), rows(*direct.points(1, 10)))
    study = edits.reorder(go_to(study, 40), order)
    fewer = edits.remove_points(study, sorted(gone))
    assert fewer.excluded.count == len(gone)
    back = edits.restore_points(edits.restore_points(fewer, [0]), np.arange(len(gone)))
    assert_array_equal(back.points.table(), study.points.table())
    assert (back.batches, back.step, back.excluded.count) == (study.batches, 40, 0)


def test_excluded_rows_do_not_come_back_with_their_file():
    study = sources.add_batch(sources.from_rows(rows()), later := rows(*direct.points(1, 3)))
    belief = Fit(edits.remove_points(go_to(study, 33), [4, 30, 31, 32])).belief()
    assert [len(again.unseen(seen_by(belief)).y) for again in (rows(), later)] == [0, 0]


def random_edit(study, rng):
    def size():
        return float(rng.standard_normal() * 10.0 ** rng.choice([0, 0, 0, 5, -30, 60]))

    def some(count):
        return np.flatnonzero(rng.random(count) < rng.choice([0.1, 0.5, 1.0]))

    index = int(rng.integers(max(study.points.count, 1)))
    batch = Rows(
        "caf\udce9.csv", study.columns, *direct.points(index, 7), np.ones(7) if study.columns.known_sd else None
    )
    choices = [
        lambda: go_to(study, int(rng.integers(60))),
        lambda: edits.add_point(study, size(), size()),
        lambda: edits.set_point(study, index, size(), size()) if study.points.count else study,
        lambda: edits.remove_points(study, some(study.points.count)),
        lambda: edits.restore_points(study, some(study.excluded.count)),
        lambda: edits.split_off_batch(study, some(study.points.count)),
        lambda: edits.reorder(study, str(rng.choice(["given", "x", "shuffled"]))),
        lambda: edits.set_known_sd(study, rng.choice([None, 0.5])),
        lambda: write_caption(study, Caption(0, "half a pair: \ud83d"), None),
        lambda: sources.add_batch(study, batch),
        lambda: truth.draw_truth(study, study.generator) if study.endless else study,
        lambda: use_as_prior(Fit(study)),
        lambda: active_learning.ask(Fit(study)),
        lambda: replace(study, generated=study.generated + 30_000_000),
        lambda: replace(study, columns=replace(study.columns, time_unit="day", zone=Zone((0.0,), (3600.0,)))),
    ]
    if study.columns.outcomes:
        choices += [
            lambda: edits.add_point(study, rng.integers(2), rng.integers(3), rng.choice([None, 7])),
            lambda: place_prior(study, size(), abs(size())),
            lambda: stroke(pen_down(study), Spot(size(), size()), Spot(rng.random(), rng.random())),
        ]
    else:
        choices.append(lambda: set_basis(study, str(rng.choice(["poly:0", "slope+rbf:2", "spline:4", "sigmoid:2"]))))
    try:
        return choices[rng.integers(len(choices))]()
    except ValueError:
        return study


@settings(max_examples=250)
@given(direct.seeds, st.sampled_from([*lesson_names(), "hand", "file"]))
def test_whatever_saves_opens_as_it_was(tmp_path_factory, seed, beginning):
    rng = np.random.default_rng(seed)
    own = {"hand": Study, "file": lambda: sources.from_rows(rows())}
    study = own[beginning]() if beginning in own else load_lesson(beginning)
    for _ in range(12):
        study = random_edit(study, rng)
    first, second = (tmp_path_factory.getbasetemp() / name for name in ("first.bayescope", "second.bayescope"))
    save_study(study, first)
    loaded = load_study(first)
    save_study(loaded, second)
    assert first.read_bytes() == second.read_bytes()
    for points in ("points", "excluded"):
        assert_array_equal(getattr(loaded, points).table(), getattr(study, points).table())
    assert (loaded.step, loaded.scales, loaded.stated) == (study.step, study.scales, study.stated)
    belief = bs.Belief.from_json(Fit(loaded).belief().to_json())
    assert belief.count == study.step + (study.start.count if study.start else 0)


@pytest.mark.parametrize("page", PAGES)
def test_every_page_draws_with_a_whole_batch_excluded_or_all_of_them(page):
    study = sources.add_batch(sources.from_rows(rows()), rows(*direct.points(1, 5)))
    study = go_to(sources.add_batch(study, rows(*direct.points(2, 5))), 40).showing(page=page, handover=True)
    for gone in (range(30, 35), range(30), range(40)):
        assert scene(Fit(edits.remove_points(study, list(gone))))
