import math
from itertools import combinations

import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtTest import QSignalSpy, QTest
from PySide6.QtWidgets import QApplication, QLineEdit

import bayescope as bs
from bayescope.scene.marks import Intervals, Role, Text
from tests.gui.pixels import pixels_of
from tests.gui.user import LEFT, wait_until


def test_a_slider_drag_shows_live_and_is_one_edit(user):
    slider = user.control("Prior precision α")
    seen = []
    place = QPoint(
        7 + (slider.width() - 14) * (slider.value() - slider.minimum()) // (slider.maximum() - slider.minimum()), 7
    )
    QTest.mousePress(slider, LEFT, pos=place)
    for shift in (15, 30):
        QTest.mouseMove(slider, place + QPoint(shift, 0))
        seen.append(user.study.model.prior_precision[0])
    QTest.mouseRelease(slider, LEFT, pos=place + QPoint(30, 0))
    assert 2 < seen[0] < seen[1]
    user.press("Ctrl+Z")
    assert user.study.model.prior_precision == (2.0,)


@pytest.mark.parametrize(
    ("box", "text", "cause"),
    [
        ("Prior precision α, typed", "-1", "negative"),
        ("Prior mean", "1, 2, 3", "one per weight"),
        ("Noise precision β, typed", "0", "positive"),
        ("Forgetting", "2", "at most 1"),
        ("Formula", "__import__('os')", "only numbers"),
        ("Formula", "log(x)", "no finite value"),
        ("Highest x", "-5", "lower x to a higher"),
    ],
)
def test_bad_input_is_explained_in_place_and_changes_nothing(user, box, text, cause):
    before = user.study
    user.type(box, text)
    user.press("S")
    assert user.study is before
    assert any(
        section.notice.isVisible() and cause in section.notice.text()
        for section in (user.window.model, user.window.source)
    )


def test_a_flat_prior_says_how_many_points_it_needs(user):
    user.type("Prior precision α, typed", "0")
    user.press("Space")
    assert user.marks("samples", kind=Text)[0].text == "A flat prior needs 1 more point"
    assert user.marks("likelihood", Role.LIKELIHOOD)


def test_with_many_weights_any_one_two_or_all_can_be_shown(user):
    user.press("End")
    user.choose("Basis", "rbf")
    assert len(user.marks("posterior", Role.AFTER, Intervals)[0].x0) == 10
    user.choose("Weight across", "3")
    assert user.board.plots["posterior"].panel.y.label == "density"
    user.choose("Weight up", "7")
    assert user.board.plots["likelihood"].panel.y.label == "w₇, bump 7"


def test_a_typed_sum_of_bases_is_used(user):
    user.choose("Basis", "sum")
    user.type("Basis, typed", "poly:1 + fourier:1,0.5")
    assert user.study.engine.basis.names == ("1", "x", "cos 1", "sin 1")


def test_a_new_truth_remakes_the_generated_points_and_keeps_the_clicked_ones(user):
    user.click("samples", 0.0, 0.5)
    user.type("True noise sd", "0")
    user.type("Formula", "x^2")
    table = user.study.points.table()
    assert_allclose(table[1, 1:], table[0, 1:] ** 2)
    assert table[1, 0] == pytest.approx(0.5, abs=0.01)


def test_tune_moves_the_sliders_to_the_greatest_evidence(user):
    user.press("End")
    x, y = user.study.points.table()[:2]
    best = bs.Belief(bs.Polynomial(1), 1, noise_precision=1).update(x, y).tuned()
    user.push("Tune")
    assert float(user.control("Noise precision β, typed").text()) == pytest.approx(best.noise_precision, rel=1e-4)
    assert user.control("Prior precision α").value() == round(40 * math.log10(best.prior_precision[0, 0]))


def test_the_table_edits_removes_and_batches_points(user):
    user.push("Table of points")
    table = user.window.points.table

    def select(row, column=0, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.mouseClick(table.viewport(), LEFT, modifier, table.visualRect(table.model().index(row, column)).center())

    select(2, 1)
    user.press("F2")
    user.type(table.findChild(QLineEdit), "7.5")
    assert user.study.points[2][1] == 7.5 < user.board.plots["samples"].panel.y.span[1]
    select(2)
    user.press("Del")
    assert user.study.points.count == 19
    select(0)
    select(3, 0, Qt.KeyboardModifier.ShiftModifier)
    user.push("As batch")
    assert ([batch.count for batch in user.study.batches], user.study.step) == ([15, 4], 15)
    assert "inside the 95% band" in user.marks("prediction", kind=Text)[0].text


@pytest.mark.parametrize(("before", "after"), [("", "7.5"), ("7", ".5")])
def test_a_cell_keeps_what_is_being_typed_while_points_arrive(user, before, after):
    user.push("Table of points")
    table = user.window.points.table
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(2, 1)).center())
    user.press("F2")
    editor = table.findChild(QLineEdit)
    QTest.keyClicks(editor, before)
    refreshes = QSignalSpy(table.model().dataChanged)
    user.menu("next")
    wait_until(refreshes.count)
    QTest.keyClicks(editor, after)
    user.press("Return")
    assert user.study.points[2][1] == 7.5


def test_use_as_prior_goes_on_to_the_same_posterior(start):
    user = start("--lesson", "batches")
    user.press("End")
    whole = user.fresh_fit()
    user.press("Left", "Ctrl+I")
    user.push("Use as prior")
    assert (user.study.points.count, user.control("Basis")) == (20, None)
    user.press("Space")
    assert_allclose(user.session.fit.glance().covariance, whole.covariance, rtol=1e-10)
    wait_until(lambda: user.window.summary.estimates.item(1, 0).text() == "3.99832")


def test_a_prediction_can_be_asked_at_a_date_beyond_the_data(start):
    user = start("--lesson", "co2")
    user.press("End", "Ctrl+I")
    user.type("Predict at", "1 June 2010")
    assert {"beyond the data", "asked for, 95%"} <= {mark.label for mark in user.marks("prediction")}
    wait_until(lambda: user.window.summary.forecasts.rowCount() == 1)
    assert 385 < float(user.window.summary.forecasts.item(0, 0).text()) < 392


def test_a_kept_model_is_compared_with_the_next(user):
    user.press("End")
    user.menu("page compare")
    user.push("Keep this model")
    user.type("Size of the basis", "0")
    assert [mark.label for mark in user.marks("probabilities", Role.SERIES)] == ["Constant: 0%", "Line: 100%"]
    user.type("Prior precision α, typed", "0")
    assert "flat prior" in user.marks("probabilities", kind=Text)[0].text


def test_a_caption_and_a_point_can_be_added_from_the_keyboard(user):
    user.press("A")
    QTest.keyClicks(user.control("x", user.dialog()), "0.5")
    user.type(user.control("y", user.dialog()), "0.25")
    user.press("C")
    user.type(user.dialog().findChild(QLineEdit), "$5 <b> & 50%_x")
    assert_allclose(user.study.points[0][:2], [0.5, 0.25])
    assert user.window.header.caption.text == "$5 <b> & 50%_x"


def test_the_summary_copies_as_markdown(user):
    user.press("End")
    user.menu("markdown")
    assert f"{user.fresh_fit().mean[1]:.6g}" in QApplication.clipboard().text()


def test_the_options_do_not_widen_the_window(user):
    user.type("Size of the basis", "4")
    user.press("End", "Ctrl+T", "Ctrl+=")
    side = user.window.side_bar
    controls = [user.control(name, side) for name in ("Samples", "Weight up", "Level", "Truth", "Reset zoom")]
    boxes = [control.rect().translated(control.mapTo(side, QPoint())) for control in controls]
    assert user.window.width() == 1280
    assert all(box.right() < side.viewport().width() for box in boxes)
    assert not any(first.intersects(second) for first, second in combinations(boxes, 2))


def test_the_line_of_totals_stands_clear_of_the_window_s_edge(user):
    user.press("End", "Ctrl+I")
    facts = user.window.summary.facts
    wait_until(lambda: facts.text().startswith("N = "))
    margin = pixels_of(user.window.grab(QRect(0, facts.mapTo(user.window, QPoint()).y(), 9, facts.height())).toImage())
    assert (margin == margin[0, 0]).all()
