"""The mouse on the prior, the outcomes and the threshold of one quantity."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from scipy import stats

from bayescope.data.points import EXTRA, X, Y
from bayescope.inference.quantity_priors import Beta, DensityTable
from bayescope.progress import unwatched
from bayescope.scene.marks import Curve, Role, Text
from bayescope.study.stepping import go_to
from bayescope.study.view import QUANTITY_LINK, Threshold
from bayescope_gui.documents.documents import prepared
from tests.core.quantity_studies import TOSSES, study_of
from tests.gui.user import RIGHT
from tests.gui.walk_checks import check_every_mark

Cursor = Qt.CursorShape


@pytest.fixture
def show(user):
    def begin(study):
        user.window.documents.begin(prepared(study, unwatched))
        user.settle()
        return user

    return begin


def prior_of(user):
    return user.study.model.prior.distribution


def outcomes_of(user):
    return user.study.points.table()[Y].tolist()


def height(user, name, share):
    return share * user.board.plots[name].panel.y.span[1]


def cursor_at(user, name, x, y):
    user.hover(name, x, y)
    return user.board.plots[name].viewport().cursor().shape()


def test_dragging_a_named_prior_sideways_moves_it_and_keeps_its_width(show):
    user = show(study_of("proportion", "beta:8,8"))
    user.drag("belief", (0.3, 1), (0.45, 1))
    assert prior_of(user).mean == pytest.approx(0.65, abs=0.005)
    assert prior_of(user).sd == pytest.approx(stats.beta(8, 8).std(), rel=0.01)
    assert all(number == round(number, 2) for number in user.study.model.prior.numbers)
    assert user.session.history.count() == 1
    user.press("Ctrl+Z")
    assert user.study.model.prior == Beta(8, 8)


@pytest.mark.parametrize(
    ("quantity", "prior", "x"),
    [("proportion", "beta:8,8", 0.2), ("rate", "gamma:9,3", 5), ("mean", "normal:1,2", 3), ("mean", "uniform:0,4", 1)],
)
def test_dragging_up_narrows_the_prior_and_down_widens_it_without_a_jump(show, quantity, prior, x):
    user = show(study_of(quantity, prior, [1, 0, 1]))
    start = prior_of(user)
    middle = height(user, "earlier", 0.3)
    user.drag("earlier", (x, middle), (x, height(user, "earlier", 0.34)))
    assert 0.85 * start.sd < prior_of(user).sd < start.sd
    assert prior_of(user).mean == pytest.approx(start.mean, abs=0.01 * start.sd)
    user.drag("earlier", (x, middle), (x, height(user, "earlier", 0.1)))
    assert prior_of(user).sd > start.sd
    assert user.study.step == 3


def test_the_prior_that_groups_share_can_be_dragged_before_any_outcome(show):
    user = show(study_of("proportion", "beta:8,8", groups=("A", "B")))
    user.drag("groups", (0.5, 1), (0.3, 1))
    assert prior_of(user).mean == pytest.approx(0.3, abs=0.005)


def test_dragging_a_weak_prior_states_one_in_sight(show):
    user = show(study_of("rate", None, [3, 5, 4]))
    low, high = user.board.plots["earlier"].panel.x.span
    user.drag("earlier", (8, height(user, "earlier", 0.1)), (3, height(user, "earlier", 0.8)))
    assert low < prior_of(user).mean < high
    assert prior_of(user).sd < (high - low) / 4


@pytest.mark.parametrize(("name", "outcomes"), [("belief", []), ("earlier", TOSSES)])
def test_the_curve_stays_under_the_pen_and_then_has_an_area_of_one(show, name, outcomes):
    user = show(study_of("proportion", "table:0,7,1,7", outcomes))
    role = Role.BEFORE if outcomes else Role.AFTER
    seen = []

    def look():
        (curve,) = user.marks(name, role, Curve)
        seen.append(np.interp([0.1, 0.25, 0.39], curve.x, curve.y))

    user.drag(name, (0.2, 3), (0.6, 3), look)
    assert_allclose(seen, [[1, 3, 3]] * 2, atol=0.06)
    (curve,) = user.marks(name, role, Curve)
    assert np.trapezoid(curve.y, curve.x) == pytest.approx(1, abs=0.01)
    assert user.session.history.count() == 1
    user.press("Ctrl+Z")
    assert user.study.model.prior == DensityTable([0, 1], [7, 7])


def test_drawing_below_the_axis_makes_the_prior_zero_there(show):
    user = show(study_of("proportion", "table:0,1,1,1"))
    user.drag("belief", (0.5, 0.02), (1.02, -1))
    assert prior_of(user).above(0.78) == pytest.approx(0, abs=1e-12)
    assert "prior is 0, so it stays 0" in [mark.label for mark in user.marks("belief")]


def test_the_pen_can_draw_beyond_the_ends_of_a_table(show):
    user = show(study_of("mean", "table:0,1,2,1", [5.0, 6.0], noise=1.0))
    level = height(user, "earlier", 0.2)
    user.drag("earlier", (3, level), (5, level))
    assert prior_of(user).above(2.9) > 0.3
    assert prior_of(user).cdf(2.9) - prior_of(user).cdf(2.1) == pytest.approx(0, abs=1e-12)


def test_a_bar_follows_the_pointer_and_the_others_keep_their_proportions(show):
    user = show(study_of("proportion", "points:0.2,1,0.5,3,0.8,4"))
    user.drag("belief", (0.8, 0.5), (0.5, 0.2))
    assert_allclose(prior_of(user).masses().masses, [0.2, 0.6, 0.2], atol=0.01)
    assert user.session.history.count() == 1


def test_a_click_flips_a_toss_and_a_right_click_removes_it(show):
    user = show(go_to(study_of("proportion", "beta:1,1", TOSSES * 2), 15))
    expected = TOSSES * 2
    user.click("outcomes", 2, -1)
    expected[11] = 1 - expected[11]
    assert outcomes_of(user) == expected
    assert user.board.plots["outcomes"].panel.title == f"Heads: {sum(expected[:15])} of 15"
    user.click("outcomes", 3, 0, RIGHT)
    del expected[2]
    assert outcomes_of(user) == expected
    user.click("outcomes", 5, -3)
    assert (user.study.step, user.session.history.count()) == (14, 2)


def test_a_click_adds_a_measurement_to_the_chosen_group_and_a_drag_moves_it(show):
    user = show(study_of("mean", "normal:0,3", groups=("A", "B"), noise=1.0).showing(group=1))
    user.click("outcomes", 2, 6)
    assert user.study.points[0][[X, Y]] == pytest.approx([1, 2], abs=0.15)
    user.drag("outcomes", (outcomes_of(user)[0], 1), (-4, 5))
    assert user.study.points[0][[X, Y]] == pytest.approx([1, -4], abs=0.25)
    assert (user.study.points.count, user.session.history.count()) == (1, 2)


@pytest.mark.parametrize(("quantity", "prior"), [("rate", "gamma:2,4"), ("proportion", "beta:1,1")])
def test_counts_stay_whole_and_possible(show, quantity, prior):
    user = show(study_of(quantity, prior, [4], [10]))
    user.click("outcomes", 0.71, 6)
    assert user.study.points[1][[Y, EXTRA]].tolist() == [7, 10]
    user.drag("outcomes", (0.4, 1), (-0.3, 1))
    assert outcomes_of(user) == [0, 7]
    assert not user.message


def test_a_threshold_reads_the_probability_and_is_no_edit(show):
    user = show(study_of("proportion", "beta:1,1", TOSSES))
    user.drag("belief", (0.2, 1), (0.5, 1))
    (text,) = user.marks("belief", Role.POINTER, Text)
    assert text.text.startswith(f"P(θ > 0.5) = {stats.beta(7, 4).sf(0.5):.0%}")
    user.click("belief", 0.7, 1, RIGHT)
    assert (user.study.view.thresholds, user.session.history.count()) == ((), 0)


def test_a_threshold_can_be_moved_over_the_prior_without_moving_that(show):
    user = show(study_of("proportion", "beta:2,2").showing(thresholds=(Threshold(QUANTITY_LINK, 0.5),)))
    user.drag("belief", (0.5, 1), (0.8, 1))
    assert user.study.view.thresholds == (Threshold(QUANTITY_LINK, 0.8),)
    assert user.study.model.prior == Beta(2, 2)


def test_cursors_tell_what_the_button_would_do(show):
    user = show(study_of("proportion", "beta:2,2", TOSSES))
    assert cursor_at(user, "belief", 0.5, 1) == Cursor.SplitHCursor
    assert cursor_at(user, "earlier", 0.5, 1) == Cursor.SizeAllCursor
    assert cursor_at(user, "outcomes", 1, 0) == Cursor.PointingHandCursor
    assert cursor_at(user, "outcomes", 1, -3) == Cursor.ArrowCursor


def test_the_hints_on_the_plots_stay_without_the_preview_of_a_click(start):
    user = start()
    user.menu("lesson coin")
    user.press("Space")
    user.menu("preview")
    assert not user.board.viewport.preview
    assert "click to flip, right-click to remove" in [plot.panel.x.label for plot in user.board.plots.values()]
    check_every_mark(user)
