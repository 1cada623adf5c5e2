from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QLineEdit,
    QScrollArea,
    QScrollBar,
    QTextBrowser,
    QWidget,
)

from bayescope.scene.marks import Curve, Mark, Role
from bayescope.scene.views import PAGES
from bayescope.study.lessons import lesson_names
from bayescope_gui.plots.painting import PAINTERS
from tests.gui.user import LEFT, wait_until


def test_keys_step_as_soon_as_the_window_opens(user):
    assert user.study.title == "A straight line"
    assert list(user.board.plots) == ["samples", "prediction", "posterior", "likelihood"]
    for key, step in (
        ("Space", 1),
        ("Right", 2),
        ("PgDown", 3),
        ("Left", 2),
        ("PgUp", 1),
        ("End", 20),
        ("Right", 21),
        ("Home", 0),
    ):
        user.press(key)
        assert user.study.step == step


def test_going_back_gives_exactly_the_earlier_picture(user):
    user.press("Right", "Right")
    earlier = user.picture()
    user.push("Next point")
    assert not np.array_equal(user.picture(), earlier)
    user.press("Left")
    assert np.array_equal(user.picture(), earlier)


def test_keys_yield_to_a_box_being_edited_and_return_after_enter(user):
    box = user.control("Formula")
    QTest.mouseClick(box, LEFT)
    user.press("End", "Space", "Left", "Home")
    assert (user.study.step, box.text()) == (0, "-0.3 + 0.5*x ")
    user.press("Return", "Space")
    assert user.study.step == 1


def test_a_clicked_control_leaves_the_keys_with_the_plots_and_a_tabbed_one_takes_them(user):
    user.push("Redraw")
    user.press("Space")
    assert (user.study.step, user.study.view.seed) == (1, 277)
    user.control("Redraw").setFocus(Qt.FocusReason.TabFocusReason)
    user.press("Space")
    assert (user.study.step, user.study.view.seed) == (1, 278)


def test_chunk_and_slider_choose_the_step(user):
    user.type("Step by", "5000")
    user.press("Space")
    assert user.board.plots["likelihood"].panel.title == "Likelihood of points 1–5,000"
    slider = user.control("Step")
    QTest.mousePress(slider, LEFT, pos=QPoint(slider.width() - 6, slider.height() // 2))
    QTest.mouseMove(slider, slider.rect().center())
    QTest.mouseRelease(slider, LEFT, pos=slider.rect().center())
    assert user.study.step == pytest.approx(2500, abs=100)


def without_captions(user):
    user.session.edit("Remove the captions", lambda study: replace(study, captions=()))
    return user


def test_play_runs_to_the_end_of_a_file_and_stops(start):
    user = without_captions(start("--lesson", "batches"))
    user.choose("Speed", "60")
    user.push("Play")
    wait_until(lambda: not user.window.player.playing)
    assert user.study.step == 120


def test_play_can_ask_until_the_band_is_narrow_enough(start):
    user = without_captions(start("--lesson", "active"))
    user.push("Ask here")
    user.press("Space")
    user.choose("Speed", "60")
    user.press("P")
    wait_until(lambda: not user.window.player.playing)
    assert user.study.step == 11
    assert user.fresh_fit().predict(np.linspace(0, 2 * np.pi, 300)).function_sd.max() < 0.1


def test_steps_ease_without_delaying_the_study(user):
    shown = []
    user.board.motion = True
    user.board.presented.connect(lambda: shown.append(user.marks("prediction", Role.AFTER, Curve)[0].y[-1]))
    user.press("End")
    assert user.study.step == 20
    assert shown[-1] == pytest.approx(user.fresh_fit().predict(1.04).mean)
    assert shown == sorted(shown)
    assert 0 < shown[0] <= shown[-1]


def test_presenter_mode_hides_the_panels_and_follows_a_clicker(user):
    user.press("F5", "PgDown", "PgDown", "PgUp")
    assert user.window.isFullScreen()
    assert (user.study.step, user.board.look.scale > 1, user.window.model.isVisible()) == (1, True, False)
    user.press("Esc")
    assert (user.window.isFullScreen(), user.window.model.isVisible()) == (False, True)


@pytest.mark.parametrize("lesson", lesson_names())
def test_every_page_of_every_lesson_paints_and_fits_a_small_screen(start, lesson):
    user = start("--lesson", lesson)
    user.press("Space", "Space")
    for page in PAGES:
        user.menu(f"page {page}")
        assert len(np.unique(user.picture())) > 50
        assert (user.window.width(), user.window.height()) == (1280, 720)
        side = user.window.docks["Settings"].findChild(QScrollArea)
        assert side.widget().minimumSizeHint().width() <= side.viewport().width()
        assert user.window.options.minimumSizeHint().width() <= user.window.options.width()


def test_every_control_has_an_accessible_name_and_a_tooltip(user):
    user.press("Ctrl+T", "Ctrl+I")
    kinds = QAbstractButton | QComboBox | QLineEdit | QAbstractSlider
    for widget in user.window.findChildren(QWidget):
        if (
            isinstance(widget, kinds)
            and not isinstance(widget, QScrollBar)
            and widget.isVisible()
            and not widget.objectName().startswith("qt_")
            and not widget.inherits("QTableCornerButton")
        ):
            assert widget.accessibleName()
            assert widget.toolTip()


def test_help_lists_the_keys(user):
    user.press("F1")
    assert "Space, Right, PgDown" in user.dialog().findChild(QTextBrowser).toPlainText()


def test_every_kind_of_mark_has_a_painter():
    assert set(PAINTERS) >= {kind for kind in Mark.__subclasses__() if kind.__module__ == Mark.__module__}
