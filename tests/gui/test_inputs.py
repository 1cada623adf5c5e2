"""Several inputs in the window."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from bayescope.data.points import OTHERS, X, Y
from bayescope.study.adjusted import drawn
from tests.core.test_input_studies import FRAME, INPUTS
from tests.gui.user import LEFT, RIGHT, wait_until

HEAT = OTHERS + 1


@pytest.fixture
def path(home):
    FRAME.to_csv(home / "wear.csv", index=False)
    return home / "wear.csv"


@pytest.fixture
def several(start, path):
    user = start(path, *INPUTS)
    wait_until(lambda: user.study.columns.others)
    user.settle()
    return user


def shown_at(user, index):
    return drawn(user.session.fit, user.study.step).table[: Y + 1, index]


def test_the_controls_appear_with_the_inputs_that_the_dialog_chooses(user, path):
    assert user.control("Plot along") is None
    user.window.importer.open(path)
    dialog = user.dialog()
    for name, column in [
        ("y column", "wear"),
        *(("More inputs", each) for each in ("faults", "line", "heat", "faults")),
    ]:
        wait_until(lambda: dialog.preview)
        user.choose(user.control(name, dialog), column)
    user.accept_preview()
    assert user.study.columns.inputs == ["load", "line", "heat"]
    assert all(map(user.control, ("Plot along", "Held line", "Held heat")))
    assert user.control("Held load") is None


def test_a_held_value_is_slid_typed_and_chosen(several):
    slider = several.control("Held heat")
    before = shown_at(several, 0)[Y]
    QTest.mouseClick(slider, LEFT, pos=QPoint(slider.width() - 2, slider.height() // 2))
    several.settle()
    assert several.study.slice.values[2] > FRAME.heat.mean() + 1
    assert shown_at(several, 0)[Y] > before
    several.type("Held heat, typed", "400")
    several.choose("Held line", "1")
    several.type("Held heat, typed", "warm")
    assert "not a finite number" in several.message
    assert several.study.slice.values[1:] == (1, 400)
    bottom, top = several.board.plots["prediction"].panel.y.span
    assert bottom < shown_at(several, 0)[Y] < top
    assert not several.session.history.count()


def test_gestures_act_on_the_points_where_they_are_drawn(several):
    several.choose("Plot along", "2")
    several.choose("Held line", "1")
    index = int(np.argmax(FRAME.heat))
    was = several.study.points[index]
    x, y = shown_at(several, index)
    several.drag("prediction", (x, y), (x - 10, y - 5))
    now = several.study.points[index]
    assert_allclose([now[HEAT] - was[HEAT], now[Y] - was[Y]], [-10, -5], atol=0.5)
    assert (now[X], now[OTHERS]) == (was[X], was[OTHERS])
    place = shown_at(several, index)
    several.click("prediction", *place, RIGHT)
    assert several.study.excluded[0][HEAT] == now[HEAT]
    several.press("Ctrl+Z", "Ctrl+Z")
    assert np.array_equal(several.study.points[index], was)
    several.click("prediction", 270, 95)
    added = several.study.points[40]
    assert_allclose(added[[X, OTHERS, HEAT, Y]], [several.study.slice.values[0], 1, 270, 95], atol=0.5)


def test_a_drag_does_not_move_a_narrow_plots_frame(several):
    plot = several.board.plots["prediction"]
    plot.setFixedWidth(300)  # the legend then has no room for another entry
    several.settle()
    frames = [plot.area]
    x, y = shown_at(several, 3)
    several.drag("prediction", (x, y), (x, y - 5), during=lambda: frames.append(plot.area))
    assert any(mark.label == "1 moved" for mark in plot.panel.legend)
    assert frames == [plot.area] * 3


def test_the_table_and_the_dialog_have_every_input(several):
    several.push("Table of points")
    model = several.window.points.model
    assert [field.name for field in model.fields] == ["load", "line", "heat", "wear"]
    assert model.setData(model.index(0, 1), "a")
    wait_until(lambda: model.data(model.index(0, 1)) == "A")
    assert not model.setData(model.index(0, 1), "Z")
    several.push("Add")
    dialog = several.dialog()
    several.begin_typing(several.control("load", dialog), "3")
    several.type(several.control("wear", dialog), "66")
    assert several.study.points[40][[X, Y, OTHERS, HEAT]].tolist() == [3, 66, 0, several.study.slice.values[2]]


def test_a_followed_file_brings_a_new_group(several, path):
    several.push("Follow the file as it grows")
    with path.open("a") as stream:
        stream.write("5,C,300,80,1\n")
    wait_until(lambda: several.study.step == 41)
    several.settle()
    several.choose("Held line", "2")
    assert several.study.engine.basis.names[3] == "line: C"
    several.press("Ctrl+Z")
    assert several.study.slice.values[1] == 0
