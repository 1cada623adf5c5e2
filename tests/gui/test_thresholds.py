"""Thresholds on the marginals, set with the mouse."""

import pytest
from PySide6.QtCore import Qt
from scipy import stats

from bayescope.scene.marks import Role, Text
from bayescope.scene.thresholds import HINT
from tests.gui.user import RIGHT

SLOPE = "marginal 1"


@pytest.fixture
def reader(user):
    user.press("Right", "Right", "Right")
    user.session.view(page="marginals")
    user.settle()
    return user


def values(user):
    return [threshold.value for threshold in user.study.view.thresholds]


def test_a_click_shows_the_probability_in_place_of_the_hint(reader):
    assert [text.text for text in reader.marks("marginal 0", kind=Text)] == [HINT]
    reader.hover("marginal 0", 0.0, 1.0)
    assert reader.board.plots["marginal 0"].viewport().cursor().shape() == Qt.CursorShape.SplitHCursor
    reader.click("marginal 0", 0.0, 1.0)
    belief = reader.fresh_fit()
    above = stats.norm(belief.mean[0], belief.covariance[0, 0] ** 0.5).sf(0)
    (text,) = reader.marks("marginal 0", kind=Text)
    assert text.text.startswith(f"P(intercept > 0) = {100 * above:.2g}%")
    assert not reader.session.history.canUndo()


def test_a_drag_moves_the_threshold_live_and_never_pans(reader):
    span = reader.board.plots[SLOPE].panel.x.span
    seen = []
    reader.drag(SLOPE, (-1.0, 1.0), (1.0, 1.0), lambda: seen.extend(values(reader)))
    assert seen == [0.0, 1.0]
    assert reader.board.plots[SLOPE].panel.x.span == span


def test_a_threshold_outlasts_steps_until_a_right_click(reader):
    reader.click("marginal 0", 0.0, 1.0)
    reader.click(SLOPE, 0.5, 1.0)
    (before,) = reader.marks(SLOPE, Role.POINTER, Text)
    reader.press("Right")
    (after,) = reader.marks(SLOPE, Role.POINTER, Text)
    assert before.text != after.text
    assert after.text.startswith("P(slope > 0.5)")
    reader.click(SLOPE, -1.0, 1.0, RIGHT)
    assert values(reader) == [0.0]


def test_a_drag_with_shift_pans(reader):
    low, _ = reader.board.plots[SLOPE].panel.x.span
    reader.drag(SLOPE, (0.0, 1.0), (1.0, 1.0), modifier=Qt.KeyboardModifier.ShiftModifier)
    assert reader.board.plots[SLOPE].panel.x.span[0] == pytest.approx(low - 1, abs=0.03)
    assert values(reader) == []
