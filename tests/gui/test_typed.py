"""A value that is still being typed counts when the study is saved, copied, exported or left."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from bayescope.study.storage import load_study
from tests.gui.user import LEFT, wait_until

ALPHA = "Prior precision α, typed"


def begin_typing(user, place, text):
    if place == "cell":
        user.press("Ctrl+T")
        table = user.window.points.table
        QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(2, 1)).center())
        user.press("F2")
        place = table.findChild(QLineEdit)
    user.begin_typing(place, text)


@pytest.mark.parametrize(
    ("place", "value_in"),
    [
        (ALPHA, lambda study: study.model.prior_precision[0]),
        ("Seed", lambda study: study.generator.seed),
        ("cell", lambda study: study.points[2][1]),
    ],
)
def test_it_is_saved(user, saved, place, value_in):
    begin_typing(user, place, "7")
    user.press("Ctrl+S")
    assert value_in(load_study(saved)) == 7
    assert not user.window.isWindowModified()


def test_it_is_saved_where_it_takes_long_to_apply(user, saved):
    user.type("Step by", "100000")
    user.press("Space")
    begin_typing(user, "True noise sd", "7")
    user.press("Ctrl+S")
    assert load_study(saved).generator.noise_sd == 7


@pytest.mark.parametrize("action", ["save as", "save belief", "export", "copy", "markdown"])
def test_it_is_entered_before_the_study_goes_elsewhere(user, action):
    user.press("End")
    begin_typing(user, ALPHA, "7")
    keys = user.window.commands[action].shortcut().toString()
    if keys:
        user.press(keys)
    else:
        user.menu(action)
    assert user.study.model.prior_precision == (7,)
    if action == "export":
        assert user.dialog()._fit.study is user.study
    if action == "markdown":
        assert f"{user.fresh_fit().mean[1]:.6g}" in QApplication.clipboard().text()


@pytest.mark.parametrize("action", ["quit", "lesson rbf"])
def test_it_is_unsaved_work(user, saved, action):
    begin_typing(user, ALPHA, "7")
    user.menu(action)
    user.answer("Save")
    assert load_study(saved).model.prior_precision == (7,)


@pytest.mark.parametrize("entered", [False, True])
def test_a_refused_value_stops_the_save_until_it_is_mended(user, saved, entered):
    user.click("samples", 0.2, 0.3)
    begin_typing(user, ALPHA, "-7")
    if entered:
        user.press("Return")
    user.press("Ctrl+S")
    assert "negative" in user.question
    user.answer("Cancel")
    assert load_study(saved).points.count == 20
    user.press("Home", "Del", "Ctrl+S")
    assert load_study(saved).model.prior_precision == (7,)


@pytest.mark.parametrize(
    ("place", "text", "cause"), [(ALPHA, "a", "not a finite"), ("Step by", "0", "from 1 to"), ("cell", "1,5", "commas")]
)
def test_a_refused_value_can_be_left_behind(user, place, text, cause):
    begin_typing(user, place, text)
    user.press("Ctrl+Q")
    assert cause in user.question
    user.answer("Go on")
    assert not user.window.isVisible()


def test_a_size_typed_in_the_export_dialog_is_used(user):
    user.press("Ctrl+E")
    dialog = user.dialog()
    user.choose(dialog.form.sizes.unit, "px")
    user.begin_typing(dialog.form.sizes.across, "900")
    dialog.copy.click()  # as its key does, which leaves the focus in the box
    wait_until(lambda: "Copied" in user.message)
    assert QApplication.clipboard().image().width() == 900
