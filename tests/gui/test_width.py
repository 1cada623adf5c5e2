"""The width of bumps in the window, and where their curves end."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from bayescope.scene.marks import Band, Curve, Role, Text
from tests.core.test_placed import X, Y
from tests.gui.user import LEFT, PLAIN


@pytest.fixture
def user(start, home):
    path = home / "rising.csv"
    np.savetxt(path, np.column_stack([X, Y]), delimiter=",", header="x,y", comments="")
    return start(path, "--basis", "rbf:9")


def test_a_typed_width_outlasts_the_count_and_an_empty_box_is_automatic(user):
    assert user.control("Width, typed").text() == "1"
    user.type("Width, typed", "2.5")
    user.type("Size of the basis", "18")
    assert user.study.engine.basis.width == 2.5
    user.type("Width, typed", "1,5")
    assert "decimal point" in user.window.model.notice.text()
    user.begin_typing("Width, typed", "1")
    QTest.keyClick(user.control("Width, typed"), Qt.Key.Key_Backspace)
    QTest.keyClick(user.control("Width, typed"), Qt.Key.Key_Return)
    user.settle()
    assert user.study.model.basis == "rbf:18"
    assert user.control("Width, typed").text() == "0.5"


def test_a_drag_of_the_slider_widens_the_bumps_and_is_one_edit(user):
    slider = user.control("Width")
    middle = slider.rect().center()
    QTest.mousePress(slider, LEFT, PLAIN, middle)
    widths = []
    for shift in (15, 30):
        QTest.mouseMove(slider, middle + QPoint(shift, 0))
        widths.append(user.study.engine.basis.width)
    QTest.mouseRelease(slider, LEFT, PLAIN, middle + QPoint(30, 0))
    assert 1 < widths[0] < widths[1]
    user.press("Ctrl+Z")
    assert user.study.model.basis == "rbf:9"


def test_narrow_bumps_are_drawn_to_their_tops(user):
    user.type("Width, typed", "0.05")
    (mean,) = user.marks("prediction", Role.AFTER, Curve)
    assert np.diff(mean.x).max() < 0.05 / 2


def test_curves_end_with_the_bumps_and_a_far_question_gets_no_number(user):
    assert not user.marks("prediction", Role.GUIDE, Band)
    user.press("Ctrl+1")
    user.type("Predict at", "14")
    for curve in (*user.marks("prediction", Role.AFTER), *user.marks("samples", Role.SERIES)):
        assert curve.x.max() == pytest.approx(10)
    (veil,) = user.marks("prediction", Role.GUIDE, Band)
    assert veil.x[0] == pytest.approx(10)
    assert not user.marks("prediction", Role.POINTER)
    (remark,) = user.marks("prediction", kind=Text)
    assert "no prediction" in remark.text


def test_a_rival_ends_with_its_own_basis(user):
    user.window.session.view(page="compare")
    user.push("Keep this model")
    user.choose("Basis", "poly")
    user.wheel("models", 4, 2, -8)
    ends = sorted(curve.x.max() for curve in user.marks("models", Role.SERIES, Curve) if curve.label)
    assert ends == pytest.approx([10, user.board.plots["models"].panel.x.span[1]])
