import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QScrollArea, QSlider, QTabBar, QWidget

from bayescope.scene.marks import Curve, Dots, Intervals, Role
from tests.gui.user import RIGHT


@pytest.mark.parametrize("panel", ["samples", "prediction"])
def test_a_click_is_absorbed_at_the_present_step_and_never_pans(user, panel):
    user.press("Right", "Right")
    third = user.study.points[2]
    spans = user.board.plots[panel].panel.x.span
    user.click(panel, 0.25, 0.7)
    assert (user.study.step, user.study.points.count) == (3, 21)
    assert_allclose(user.study.points[2][:2], [0.25, 0.7], atol=0.01)
    assert_allclose(user.study.points[3], third)
    assert user.board.plots[panel].panel.x.span == spans


def test_a_drag_is_followed_live_and_undone_in_one_go(user):
    user.press("Right", "Right")
    original = user.study
    means = []
    user.drag(
        "samples",
        original.points[0][:2],
        (0.5, 0.8),
        lambda: means.append(user.marks("prediction", Role.AFTER, Curve)[0].y[-1]),
    )
    assert means[0] < means[1] == pytest.approx(user.fresh_fit().predict(1.04).mean)
    assert_allclose(user.study.points[0][:2], [0.5, 0.8], atol=0.015)
    moved = user.study
    user.press("Ctrl+Z")
    assert user.study == original
    user.press("Ctrl+Shift+Z")
    assert user.study == moved


def test_a_right_click_removes_only_a_point_under_it(user):
    user.press("Right", "Right")
    user.click("prediction", 0.0, 0.9, RIGHT)
    assert user.study.points.count == 20
    second = user.study.points[1]
    user.click("prediction", *user.study.points[0][:2], RIGHT)
    assert (user.study.step, user.study.points.count) == (1, 19)
    assert_allclose(user.study.points[0], second)


def test_a_pan_never_adds_a_point_and_reset_returns(user):
    automatic = user.board.plots["samples"].panel.x.span
    user.drag("samples", (0.0, 0.5), (0.5, 0.5))
    assert user.study.points.count == 20
    assert_allclose(user.board.plots["prediction"].panel.x.span, np.subtract(automatic, 0.5), atol=0.01)
    user.wheel("samples", 0.0, 0.0, 2)
    assert np.ptp(user.board.plots["samples"].panel.x.span) == pytest.approx(0.64 * np.ptp(automatic))
    user.push("Reset zoom")
    assert user.board.plots["samples"].panel.x.span == automatic


def turn_wheel(user, widget, x, y):
    """Over the middle of a widget, through its window's handle, as the system sends it."""
    window = widget.window()
    QTest.wheelEvent(window.windowHandle(), widget.mapTo(window, widget.rect().center()), QPoint(x, y))
    user.settle()


@pytest.mark.parametrize("turn", [(0, 0), (120, 0), (-40, 3)])
def test_an_empty_or_sideways_turn_of_the_wheel_leaves_the_axes_automatic(user, turn):
    plot = user.board.plots["posterior"]
    turn_wheel(user, plot, *turn)
    assert not user.board.viewport.spans
    turn_wheel(user, plot, 3, -40)
    assert user.board.viewport.spans.keys() == {"w0", "w1"}


def test_panning_along_one_axis_leaves_the_other_automatic(user):
    user.press("Shift+Left")
    assert user.board.viewport.spans.keys() == {"x"}


def pinch(user, name, x, y, value, kind=Qt.NativeGestureType.ZoomNativeGesture):
    place = QPointF(user.board.plots[name].viewport().mapTo(user.window, user.pixel(name, x, y)))
    device = QPointingDevice.primaryPointingDevice()
    event = QNativeGestureEvent(kind, device, 2, place, place, user.window.mapToGlobal(place), value, QPointF())
    QApplication.sendEvent(user.window.windowHandle(), event)
    user.settle()


def test_a_pinch_zooms_about_the_pointer(user):
    plot = user.board.plots["samples"]
    before = np.array([plot.panel.x.span, plot.panel.y.span])
    pinch(user, "samples", 0.5, -0.4, 0.0)
    pinch(user, "samples", 0.5, -0.4, 20.0, Qt.NativeGestureType.RotateNativeGesture)
    assert not user.board.viewport.spans
    pinch(user, "samples", 0.5, -0.4, 0.25)
    pointer = np.array([[0.5], [-0.4]])
    assert_allclose([plot.panel.x.span, plot.panel.y.span], pointer + (before - pointer) / 1.25, atol=0.005)


def wheel_controls(window):
    kinds = QAbstractSpinBox | QComboBox | QSlider | QTabBar
    return [each for each in window.findChildren(QWidget) if isinstance(each, kinds) and each.isVisible()]


def setting(control):
    return control.currentIndex() if isinstance(control, QComboBox | QTabBar) else control.value()


@pytest.mark.parametrize("dialog", [None, "export"])
def test_the_wheel_changes_no_control_that_is_out_of_focus(start, dialog):
    user = start("--lesson", "rbf")
    user.window.resize(1280, 1200)
    user.press("Right", "Ctrl+2")
    if dialog:
        user.menu(dialog)
    study = user.study
    controls = [each for each in wheel_controls(user.dialog() or user.window) if not each.hasFocus()]
    assert len(controls) > 5
    for control in controls:
        before = setting(control)
        for turn in (120, -120):
            turn_wheel(user, control, 0, turn)
            assert (setting(control), control.hasFocus()) == (before, False), control.accessibleName()
    assert user.study is study


def test_the_wheel_over_a_control_scrolls_its_panel(user):
    user.window.resize(1280, 420)
    user.settle()
    side = user.window.docks["Settings"].findChild(QScrollArea)
    turn_wheel(user, wheel_controls(side)[0], 0, -120)
    assert side.verticalScrollBar().value() > 0


def test_the_wheel_still_turns_a_control_in_focus(user):
    chunk = next(each for each in wheel_controls(user.window) if each.accessibleName() == "Step by")
    QTest.mouseClick(chunk.lineEdit(), Qt.MouseButton.LeftButton)
    turn_wheel(user, chunk, 0, 120)
    assert user.study.view.chunk == 2


def test_the_users_zoom_survives_stepping(user):
    user.drag("posterior", (0, 0), (0.5, 0), modifier=Qt.KeyboardModifier.ShiftModifier)
    span = user.board.plots["posterior"].panel.x.span
    user.press("End")
    assert user.board.plots["likelihood"].panel.x.span == span
    assert span[0] < -2


def test_undo_keeps_the_steps_and_views_taken_since(user):
    user.click("samples", 0.0, 0.5)
    user.press("Right", "Right", "Ctrl+2", "Ctrl+Z")
    assert (user.study.step, user.study.points.count, user.study.view.page) == (2, 20, "update")


def test_hovering_links_the_views(user):
    user.press("Right", "Right", "Right")
    user.hover("posterior", 0.5, 1.0)
    tried = user.marks("samples", Role.POINTER, Curve)[0]
    assert_allclose(tried.y, 0.5 + tried.x, atol=0.03)
    user.hover("samples", *user.study.points[0][:2])
    assert user.board.plots["likelihood"].panel.title == "Likelihood of point 1"
    curves = user.marks("samples", Role.SERIES)[0]
    top = int(curves.y[:, -3].argmax())
    user.hover("samples", curves.x[-3], curves.y[top, -3])
    assert user.marks("posterior", Role.SERIES, Dots)[-1].series == top


def test_dragging_in_weight_space_tries_weights_against_the_data(user):
    user.press("End")
    stems = []
    user.drag(
        "posterior", (0, 0), (1.0, 0.0), lambda: stems.append(user.marks("prediction", Role.POINTER, Intervals)[0])
    )
    assert_allclose(stems[-1].y1, 1.0, atol=0.03)
    assert not user.board.viewport.spans


def test_the_preview_shows_what_a_click_then_does_and_can_be_switched_off(user):
    user.hover("prediction", 0.5, 0.6)
    ghost = user.marks("prediction", Role.POINTER, Curve)[0].y[0]
    user.click("prediction", 0.5, 0.6)
    assert_allclose(user.marks("prediction", Role.AFTER, Curve)[0].y, ghost)
    user.menu("preview")
    user.hover("prediction", -0.5, 0.6)
    assert not user.marks("prediction", Role.POINTER)


def test_a_click_on_the_history_goes_to_that_step(user):
    user.menu("page history")
    user.click("evidence", 13, np.mean(user.board.plots["evidence"].panel.y.span))
    assert user.study.step == 13


def test_with_the_truth_hidden_a_click_asks_the_generator(start):
    user = start("--lesson", "rbf")
    user.menu("quiz")
    user.click("prediction", 2.0, 1.9)
    x, y = user.study.points[0][:2]
    assert (x, y) == pytest.approx((2.0, user.study.generator.function(np.array([x]))[0]), abs=0.6)
    assert not user.marks("prediction", Role.TRUTH)
    assert not user.control("Formula")
    user.push("Reveal")
    assert user.marks("prediction", Role.TRUTH)


def test_where_points_have_their_own_sd_a_click_asks_for_it(user):
    user.choose("Noise", "each")
    user.click("samples", 0.1, 0.4)
    user.type(QApplication.focusWidget() or user.control("Its noise sd"), "0")
    assert user.study.step == 0
    user.type("Its noise sd", "0.5")
    bar = user.marks("prediction", Role.NEWEST, Intervals)[0]
    assert_allclose(bar.y1 - bar.y0, 1.0)


def test_one_point_among_very_many_can_be_dragged(user):
    user.type("Step by", "100000")
    user.press("Space", "Space")
    user.click("samples", -0.8, 0.9)
    user.drag("samples", (-0.8, 0.9), (-0.5, 0.85))
    assert_allclose(user.study.points[200_000][:2], [-0.5, 0.85], atol=0.015)
    assert_allclose(user.session.fit.glance().mean, user.fresh_fit().mean, rtol=1e-10)
