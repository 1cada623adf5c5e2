"""Beginning another study: what is asked first, and what the new one takes from the old."""

import pytest
from numpy.testing import assert_allclose
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import bayescope as bs
from bayescope.models.columns import Columns
from bayescope.models.model import Model
from bayescope.study.storage import load_study
from tests.gui.user import wait_until

HEIGHTS = [152.0, 160.0, 168.0, 175.0, 183.0, 191.0]
WEIGHTS = [51.0, 59.5, 64.0, 73.0, 78.5, 87.0]


def type_points(user):
    for height, weight in zip(HEIGHTS, WEIGHTS, strict=True):
        user.press("A")
        QTest.keyClicks(user.control(user.study.columns.x, user.dialog()), str(height))
        user.type(user.control(user.study.columns.y, user.dialog()), str(weight))


def fill_new(user, fields):
    user.press("Ctrl+N")
    for name, text in fields.items():
        box = user.begin_typing(user.control(name, user.dialog()), text)
    user.type(box, text)


def paste(user):
    QApplication.clipboard().setText("a\tb\n1\t2\n2\t3\n3\t5\n")
    user.press("Ctrl+V")
    user.accept_preview()


def start_over(user, way):
    if way == "quiz":
        user.menu(way)
    elif way == "new":
        fill_new(user, {"Name of x": "height"})
    else:
        user.push(way)


@pytest.mark.parametrize("way", ["quiz", "Generator", "By hand", "new"])
def test_a_pasted_table_is_asked_about_before_it_is_replaced(user, home, way):
    paste(user)
    pasted = user.study
    start_over(user, way)
    user.answer("Cancel")
    assert user.study is pasted
    assert [name for name, button in user.window.source.buttons.items() if button.isChecked()] == ["file"]
    start_over(user, way)
    user.answer("Save")
    user.pick_file(home / "kept")
    assert load_study(home / "kept.bayescope").points.count == 3
    assert user.study.source != "file"
    assert not user.window.isWindowModified()


def test_a_pasted_table_is_backed_up(user):
    paste(user)
    assert user.window.isWindowModified()
    wait_until(user.window.recovery.copy.exists)
    assert load_study(user.window.recovery.copy).points.count == 3


@pytest.mark.parametrize("edited", [False, True])
def test_other_columns_are_asked_about_only_if_edits_would_be_lost(user, edited):
    paste(user)
    if edited:
        user.click("prediction", 1.5, 4.0)
    user.push("Columns")
    user.accept_preview()
    assert user.question.startswith("Save the changes") == edited
    assert user.window.isWindowModified()


@pytest.mark.parametrize("edited", [False, True])
def test_undo_brings_a_study_back_as_saved_or_unsaved_as_it_was(user, saved, edited):
    if edited:
        user.click("samples", 0.2, 0.3)
    user.push("By hand")
    if edited:
        user.answer("Discard")
    user.push("Generator")
    assert not user.dialog()
    user.press("Ctrl+Z", "Ctrl+Z")
    assert (user.window.documents.path, user.study.points.count) == (saved, 20 + edited)
    assert user.window.isWindowModified() == edited


def test_a_new_study_has_the_axes_given_and_the_model_for_own_data(user):
    ranges = {"x from": "140", "x to": "200", "y from": "40", "y to": "100"}
    fill_new(user, {"Name of x": "height", "Name of y": "weight"} | ranges)
    panel = user.board.plots["samples"].panel
    assert (panel.x.label, panel.x.span) == ("height", (140, 200))
    assert (panel.y.label, panel.y.span) == ("weight", (40, 100))
    assert (user.study.source, user.study.model) == ("hand", Model())
    type_points(user)
    assert_allclose(user.session.fit.glance().mean, bs.fit(HEIGHTS, WEIGHTS, origin=170).mean, rtol=1e-9)


@pytest.mark.parametrize(
    ("box", "text", "cause"),
    [("x to", "0", "range of x must run"), ("y from", "low", "range of y, “low”"), ("x to", "1e200", "below 1e100")],
)
def test_a_bad_range_is_explained_and_the_dialog_stays(user, box, text, cause):
    before = user.study
    fill_new(user, {box: text})
    assert cause in user.dialog().notice.text()
    assert user.study is before


def test_by_hand_does_not_fit_own_data_under_the_lessons_prior(user):
    user.push("By hand")
    type_points(user)
    assert user.session.fit.glance().mean[1] == pytest.approx(bs.fit(HEIGHTS, WEIGHTS).mean[1], rel=1e-9)


def test_by_hand_takes_neither_model_nor_dates_nor_sd_from_a_file(start, home):
    (home / "log.csv").write_text("day,level,error\n2021-01-01,1,0.1\n2021-01-02,2,0.2\n2021-01-05,4,0.1\n")
    user = start(home / "log.csv", "--sd", "error", "--basis", "poly:2")
    user.push("By hand")
    assert (user.study.model, user.study.columns) == (Model(), Columns())
