"""Yes or no, counts and Student-t noise in the window."""

import time

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from bayescope.data.points import EXTRA, Y
from bayescope.scene.marks import Curve, Role
from bayescope.study import edits
from bayescope.study import fit as fit_module
from tests.gui.user import wait_until


def cell(user, row, column):
    model = user.window.points.model
    model.refresh()
    return model.index(row, column)


def test_clicks_on_an_empty_plot_of_yes_or_no_land_on_the_nearer_rail(user):
    user.new("binomial")
    user.click("samples", 2, 0.3)
    user.click("samples", 8, 0.7)
    assert user.study.points.table()[Y].tolist() == [0, 1]
    user.drag("samples", (2, 0), (3, 0.8))
    assert user.study.points[0][Y] == 1


def test_clicks_on_an_empty_plot_of_counts_give_whole_numbers(user):
    user.new("poisson")
    user.click("prediction", 2, 3.3)
    user.click("prediction", 6, -0.3)
    assert user.study.points.table()[Y].tolist() == [3, 0]


def test_choosing_a_family_remakes_the_generators_points_and_can_be_undone(user):
    first = user.study
    user.choose("Family", "binomial")
    assert set(user.study.points.table()[Y]) == {0, 1}
    assert user.control("Laplace's approximation")
    user.menu("undo")
    assert user.study == first
    assert not user.control("Laplace's approximation")


def test_a_family_that_the_points_cannot_have_is_refused_in_place(user):
    user.menu("lesson outliers")
    first = user.study
    user.choose("Family", "poisson")
    assert user.study is first
    assert "cannot be read as “Counts”" in user.window.model.notice.text()
    assert user.control("Family").currentData() == "student"


def test_the_table_reads_and_takes_the_datas_own_words(user):
    user.menu("lesson logistic")
    index = cell(user, 0, 1)
    assert index.data() == "intact"
    assert index.model().setData(index, "Damaged")
    assert user.study.points[0][Y] == 1
    assert not index.model().setData(index, "0.5")


def test_counts_with_a_size_are_read_and_typed_as_counts(user):
    user.choose("Family", "binomial")
    user.type("Trials per point", "20")
    user.press("Esc", "Space")
    count = round(20 * user.study.points[0][Y])
    assert [cell(user, 0, column).data() for column in (1, 2)] == [str(count), "20"]
    assert user.window.points.model.setData(cell(user, 0, 2), "40")
    assert user.study.points[0][[Y, EXTRA]].tolist() == [count / 40, 40]
    user.click("samples", 0.5, 0.25)
    dialog = user.dialog()
    assert user.control("y", dialog).text() == "10"
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    user.settle()
    assert user.study.points[1][[Y, EXTRA]].tolist() == [0.25, 40]


def test_dragging_a_point_far_away_releases_the_student_line_but_not_the_gaussian_one(user):
    def heights():
        means = [curve for curve in user.marks("models", Role.SERIES, Curve) if curve.label]
        return np.array([np.interp(8.5, mean.x, mean.y) for mean in means])

    user.menu("lesson outliers")
    user.session.go_to(8)
    user.settle()
    first = heights()
    x, y = user.study.points[4][:2]
    user.drag("models", (x, y), (x, 0.5))
    student, gaussian = first - heights()
    assert abs(student) < 0.3
    assert gaussian > 1


@pytest.mark.parametrize("page", ["overview", "compare"])
def test_slow_fits_reach_the_plots_by_way_of_the_background(user, monkeypatch, page):
    user.menu("lesson outliers")
    user.session.view(page=page)
    monkeypatch.setattr(fit_module.Fit, "solving", lambda *_, **__: 0.2)
    user.session.go_to(9)
    assert not user.session.fit.ready
    user.settle()
    (name, *_) = user.board.plots
    assert user.marks(name, Role.NEWEST)[0].x.tolist() == [9.5]
    named = [curve for curve in user.marks(name, Role.SERIES, Curve) if curve.label]
    assert len(named) == (2 if page == "compare" else 1)
    user.menu("summary")
    wait_until(lambda: "N = 9" in user.window.summary.facts.text())


def test_a_drag_stops_work_that_it_has_outdated_and_the_history_catches_up_after_it(user):
    user.menu("lesson logistic")
    user.session.go_to(23)
    user.session.view(page="history", enlarged="")
    user.settle()
    (first,) = user.marks("evidence", Role.AFTER)

    def endless(progress):
        while True:
            progress(0.0)
            time.sleep(0.001)

    user.session.fit.scheduler.pending["endless"] = endless
    user.session.catch_up()
    user.board.hold(True)
    time.sleep(0.05)
    user.session.edit("Move point", lambda study: edits.move_point(study, 0, 81.0, 1.0))
    wait_until(lambda: not user.session.background.busy, seconds=5)
    user.board.hold(False)
    user.settle()
    (later,) = user.marks("evidence", Role.AFTER)
    assert later.y[-1] < first.y[-1] - 1
