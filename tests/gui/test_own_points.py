"""Editing a file's points in the window, and adding the file again as it changes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import bayescope as bs
from tests.core import direct
from tests.gui.user import LEFT, PLAIN, RIGHT, wait_until

X, Y = direct.points(0, 120)


def write(path, x, y):
    np.savetxt(path, np.column_stack([x, y]), delimiter=",", header="load,stretch", comments="")
    return path


def select_row(user, row):
    table = user.window.points.table
    table.scrollTo(index := table.model().index(row, 0))
    QTest.mouseClick(table.viewport(), LEFT, PLAIN, table.visualRect(index).center())


def row_names(user):
    model = user.window.points.model
    wait_until(lambda: model.rowCount() == user.study.points.count + user.study.excluded.count)
    return [model.headerData(row, Qt.Orientation.Vertical) for row in range(model.rowCount())]


def test_right_clicking_a_wild_reading_gives_the_fit_and_the_axes_of_the_file_without_it(start, home):
    clean = start(write(home / "clean.csv", X[:20], Y[:20]))
    user = start(write(home / "wild.csv", [*X[:20], 0.0], [*Y[:20], 1e30]))
    user.click("prediction", 0.0, 1e30, RIGHT)
    assert_allclose(user.session.fit.belief().covariance, bs.fit(X[:20], Y[:20]).covariance)
    axes = [[(panel.x.span, panel.y.span) for panel in one.board.panels] for one in (user, clean)]
    assert_allclose(*axes)


def test_right_clicking_its_cross_restores_an_excluded_point(start, home):
    user = start(write(home / "a.csv", [0, 1, 2, 3], [0, 1.2, 1.9, 3]))
    user.click("prediction", 1, 1.2, RIGHT)
    assert (user.study.points.count, user.study.excluded.count) == (3, 1)
    user.press("Ctrl+1")
    user.click("samples", 1, 1.2, RIGHT)
    assert user.study.points.table()[1].tolist() == [0, 1.2, 1.9, 3]


@pytest.mark.parametrize("key", ["Del", "Backspace"])
def test_the_table_marks_edited_points_and_restores_excluded_ones(start, home, key):
    user = start(write(home / "a.csv", [0, 1, 2, 3], [0, 1.2, 1.9, 3]))
    user.click("prediction", 0.5, 2.5)
    user.drag("prediction", (1, 1.2), (1, 0.4))
    user.press("Ctrl+T")
    select_row(user, 2)
    user.press(key)
    assert row_names(user) == ["1", "2 moved", "3", "4 added", "excluded"]
    wait_until(lambda: "1 point added, 1 point moved, 1 point excluded" in user.window.summary.facts.text())
    user.push("Restore")
    assert row_names(user) == ["1", "2 moved", "3", "4", "5 added"]
    assert (user.study.points[2][1], user.study.step, user.control("Restore")) == (1.9, 5, None)


def test_a_rolling_window_added_as_a_batch_brings_only_its_new_rows(start, home):
    user = start(write(home / "monday.csv", X[:80], Y[:80]))
    user.press("Ctrl+B")
    user.pick_file(write(home / "tuesday.csv", X[40:], Y[40:]))
    user.accept_preview()
    assert_allclose(user.study.points.table()[0], X)
    assert "40 rows already absorbed" in user.message


def test_rows_skipped_while_following_stay_noted_as_more_rows_come(start, home):
    path = write(home / "log.csv", X[:10], Y[:10])
    user = start(path, "--follow")
    following = user.window.importer.following
    wait_until(lambda: following.active and not following._worker.busy)
    for count, lines in ((11, "0.1,ERR\n0.2,0.3\n"), (12, "0.3,ERR\n0.4,0.5\n"), (13, "0.5,0.6\n")):
        with path.open("a") as stream:
            stream.write(lines)
        wait_until(lambda count=count: user.study.points.count == count)
    assert following.notes[0] == "Skipped 2 rows while following."
    assert ("line 12" in following.notes[1], "line 14" in following.notes[2]) == (True, True)


def test_tune_leaves_learned_noise_learned(start, home):
    user = start(write(home / "a.csv", X, Y))
    user.push("Tune")
    assert (user.control("Noise").currentText(), user.study.model.weak) == ("Learned", False)
