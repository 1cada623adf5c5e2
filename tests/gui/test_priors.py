"""Stating a prior in the model's panel."""

from itertools import takewhile

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from bayescope.models.columns import Outcomes
from bayescope.study.fit import Fit
from bayescope.study.fresh import blank_quantity
from tests.core.test_priors import HEIGHT, MASS, closed_form
from tests.gui.user import wait_until

LEVEL = "level at 45 kg"
SLOPE = "slope, cm per kg"


@pytest.fixture
def user(start, home):
    path = home / "heights.csv"
    np.savetxt(path, np.column_stack([MASS, HEIGHT]), delimiter=",", header="weight (kg),height (cm)", comments="")
    user = start(path)
    user.choose("Prior", "weights")
    user.type(f"Prior mean of {LEVEL}", "178")
    user.type(f"Prior sd of {LEVEL}", "20")
    user.type(f"Prior mean of {SLOPE}", "2")
    user.type(f"Prior sd of {SLOPE}", "0.1")
    return user


def test_tab_goes_from_the_source_to_the_model_after_a_change_of_kind(user):
    for kind, first in (("proportion", "Prior"), ("regression", "Basis")):
        user.new(kind)
        user.control("Table of points").setFocus()
        visited = []
        for _ in range(12):
            QTest.keyClick(user.window.focusWidget(), Qt.Key.Key_Tab)
            visited.append(user.window.focusWidget())
        heading, *visited = visited
        assert heading is user.control("Model")
        in_model = list(takewhile(user.window.model.isAncestorOf, visited))
        assert in_model[0] is user.control(first)
        assert user.control("Forgetting") in in_model


def test_the_editor_the_plots_and_the_summary_show_the_same_weights(user):
    user.choose("Noise", "known")
    user.type("Noise sd", "5")
    assert user.control("Origin").text() == "45"
    user.press("Ctrl+1")
    posterior = user.board.plots["posterior"].panel
    assert (posterior.x.label, posterior.y.label) == (f"w₀, {LEVEL}", f"w₁, {SLOPE}")
    table = user.window.summary.estimates
    wait_until(lambda: table.rowCount() >= 2 and table.item(2, 0).text() == "5")
    assert [table.verticalHeaderItem(row).text() for row in (0, 1)] == [LEVEL, SLOPE]
    shown = [[float(table.item(row, column).text()) for column in (0, 1)] for row in (0, 1)]
    assert_allclose(shown, closed_form(MASS - 45, [(178, 20), (2, 0.1)], 5), rtol=1e-5)


def test_the_rows_come_back_after_the_other_choices(user):
    user.choose("Prior", "shared")
    user.type("Prior precision α, typed", "3")
    user.choose("Prior", "automatic")
    assert not user.control(f"Prior mean of {LEVEL}")
    assert not user.control("Prior precision α")
    user.choose("Prior", "weights")
    assert [user.control(f"Prior {what} of {LEVEL}").text() for what in ("mean", "sd")] == ["178", "20"]


def test_a_refused_sd_says_why_and_changes_nothing(user):
    model = user.study.model
    user.type(f"Prior sd of {SLOPE}", "-1")
    assert "above 0" in user.window.model.notice.text()
    assert user.study.model == model


def test_tab_runs_through_the_form_from_top_to_bottom(user):
    user.begin_typing("Origin", "45")
    names = []
    for _ in range(6):
        QTest.keyClick(user.window.focusWidget(), Qt.Key.Key_Tab)
        names.append(user.window.focusWidget().accessibleName())
    boxes = [f"Prior {what} of {title}" for title in (LEVEL, SLOPE) for what in ("mean", "sd")]
    assert names == ["Prior", *boxes, "Family"]


def test_many_weights_take_little_room_and_can_be_set_at_once(user):
    user.choose("Basis", "rbf")
    editor = user.control("Prior of each weight")
    height = editor.height()
    user.type("Size of the basis", "60")
    assert editor.height() == pytest.approx(height, abs=5)
    user.type("Prior sd of all weights", "10")
    assert user.study.model.prior_precision == (0.01,) * 61
    assert user.study.model.prior_mean[0] == 178


def test_tuning_the_automatic_prior_shows_and_can_be_left(user):
    user.choose("Prior", "automatic")
    user.push("Tune")
    assert user.control("Prior").currentText() == "Automatic, tuned"
    user.choose("Prior", "automatic")
    assert user.study.model.weak


def test_the_form_follows_the_kind_of_model(user):
    user.session.open(Fit(blank_quantity(Outcomes("mean"))))
    user.settle()
    assert not any(map(user.control, ["Basis", "Origin", "Tune"]))
    user.type("Noise sd", "about 0.3")
    assert user.control("Noise").currentData() == "about"
    assert user.study.model.noise.rate == pytest.approx(0.18)


def test_the_summary_cuts_no_number_short(user):
    user.type(f"Prior sd of {SLOPE}", "1.23456e-7")
    user.type("Predict at", "50")
    summary = user.window.summary
    wait_until(summary.forecasts.isVisible)
    user.settle()
    for table in (summary.estimates, summary.forecasts):
        for column in range(table.columnCount()):
            assert table.columnWidth(column) >= table.sizeHintForColumn(column)
