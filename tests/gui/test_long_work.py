"""Work that grows with the data stays off the UI thread. How long the window pauses is a benchmark."""

import math
import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import bayescope as bs
from bayescope.progress import Cancelled, stoppable, unwatched
from bayescope.study import captions
from bayescope.study.edits import add_point
from bayescope.study.fit import Fit
from bayescope.study.handover import handed_over
from bayescope.study.stepping import MADE_AT_ONCE, go_to
from bayescope_gui.dialogs import clipboard, export
from bayescope_gui.panels.points_model import PointsModel
from tests.benchmarks.large_studies import curve, generated, in_batches, with_captions
from tests.gui.user import LEFT, PLAIN, wait_until

MANY = 100_000


def begin(user, study):
    user.window.documents.begin(Fit(study))
    user.settle()


@pytest.mark.parametrize("modifier", [PLAIN, Qt.KeyboardModifier.ControlModifier])
def test_selecting_many_points_asks_only_about_the_cells_in_sight(user, monkeypatch, modifier):
    asked = []
    flags = PointsModel.flags
    monkeypatch.setattr(PointsModel, "flags", lambda model, index: asked.append(1) or flags(model, index))
    begin(user, curve(20_000))
    user.menu("points")
    table = user.window.points.table
    user.press("Ctrl+A")
    for header in (table.verticalHeader(), table.horizontalHeader()):
        QTest.mouseClick(header.viewport(), LEFT, modifier, QPoint(8, 8))
        user.window.grab()
    assert 0 < len(asked) < 2000
    user.push("Remove")
    assert user.study.points.count == 0


def test_a_click_with_ctrl_on_a_heading_adds_its_row_or_takes_it_away(user):
    begin(user, curve(10))
    user.menu("points")
    table = user.window.points.table
    header = table.verticalHeader()
    for row in (1, 3, 4, 3):
        place = QPoint(8, header.sectionViewportPosition(row) + 8)
        QTest.mouseClick(header.viewport(), LEFT, Qt.KeyboardModifier.ControlModifier, place)
    assert [index.row() for index in table.selectionModel().selectedRows()] == [1, 4]


def test_a_figure_is_copied_in_the_background_and_that_can_be_cancelled(user, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(clipboard, "figure_of", lambda *_: release.wait(20) and "figure")
    QApplication.clipboard().setText("earlier")
    user.window.commands["copy"].trigger()
    wait_until(user.window.activity.isVisible)
    user.press("Esc")
    release.set()
    user.session.copier.finish()
    user.settle()
    assert QApplication.clipboard().text() == "earlier"
    user.menu("copy")
    assert QApplication.clipboard().text() == "figure"


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_the_export_dialog_closes_without_waiting_for_its_preview(user, monkeypatch):
    release = threading.Event()
    threads = []
    monkeypatch.setattr(export, "preview_of", lambda *_: threads.append(threading.current_thread()) or release.wait(20))
    user.menu("export")
    wait_until(lambda: threads)
    user.dialog().reject()
    user.settle()
    assert not user.window.findChildren(export.ExportDialog)
    assert threads[0].is_alive()
    release.set()
    threads[0].join()


def test_unwatched_work_within_a_job_is_cancelled_with_it():
    def cancel(_):
        raise Cancelled

    with pytest.raises(Cancelled):
        stoppable(lambda _: unwatched(0.5), cancel)


def test_a_long_jump_of_a_generator_is_made_in_the_background_and_outlasts_undo(user):
    begin(user, generated("line", 5))
    user.session.edit("Title", lambda study: replace(study, title="Other"))
    far = 2 * MADE_AT_ONCE + 7
    user.session.go_to(far)
    assert user.study.step == 5
    user.settle()
    user.menu("undo")
    assert user.study.step == far
    assert np.array_equal(user.study.points.table(100), user.study.generator.points(100, far))


def test_a_later_step_calls_off_a_jump(user):
    begin(user, generated("line", 5))
    user.session.go_to(2 * MADE_AT_ONCE)
    user.session.go_to(2)
    user.settle()
    assert user.study.step == 2


def test_many_points_get_other_axes_in_the_background_or_say_why_not(user):
    begin(user, curve(MANY))
    labels = []
    user.session.editor.started.connect(labels.append)
    user.choose("Axes", "log-log")
    assert labels
    assert user.study.columns.log_y
    assert user.control("Axes").currentData() == "log-log"
    user.menu("undo")
    user.choose("Family", "poisson")
    assert "cannot be read as" in user.message
    assert user.control("Family").currentData() == "gaussian"


def test_handing_over_many_batches_waits_for_the_background_and_later_steps_reuse_it():
    study = in_batches(curve(2000), 200)
    fit = Fit(study, blocking=False)
    assert handed_over(fit) is None
    fit.scheduler.pending["handover"](unwatched)
    earlier = go_to(study, 1234)
    rows = np.eye(2)
    reused = handed_over(fit.follow(earlier)).covariance(rows)
    assert np.array_equal(reused, handed_over(Fit(earlier)).covariance(rows))


def test_captions_on_many_points_are_judged_together_as_each_would_be_alone():
    study = with_captions(curve(9000))
    table = study.points.table(5000, 6000) + 1
    edited, twin = (replace(study, points=study.points.spliced(5000, 6000, table)) for _ in range(2))
    outdated = captions.outdated(edited)
    assert outdated == [not captions.holds(twin, caption) for caption in study.captions]
    assert not outdated[0]
    assert outdated[-1]


def test_a_slow_posterior_in_the_background_does_not_hold_up_another(monkeypatch):
    slow, quick = (bs.fit([1, 2, 3, 4], [1, 2, 2, y]).update(5, 5) for y in (4, 5))
    begun = threading.Event()
    release = threading.Event()
    solve = type(slow.engine).posterior

    def posterior(engine, *arguments, **options):
        if threading.current_thread() is thread:
            begun.set()
            release.wait(10)
        return solve(engine, *arguments, **options)

    monkeypatch.setattr(type(slow.engine), "posterior", posterior)
    thread = threading.Thread(target=lambda: slow.posterior)
    thread.start()
    assert begun.wait(10)
    assert quick.posterior.count == 5
    assert thread.is_alive()
    release.set()
    thread.join()


def test_a_step_among_many_points_under_very_many_weights_is_left_to_the_background():
    fit = Fit(curve(12_000, basis="rbf:199"), blocking=False)
    fit.prepare(unwatched)
    assert fit.ready
    earlier = fit.follow(go_to(fit.study, 11_000))
    assert not earlier.ready
    earlier.prepare(unwatched)
    assert earlier.ready


def test_a_click_that_the_scales_of_very_many_points_must_follow_is_made_in_the_background(user):
    begin(user, curve(60_000, inputs=6))
    user.session.edit_points("Add point", lambda study: add_point(study, 50.0, 6.0))
    assert user.session.editor.busy
    user.settle()
    assert (user.study.points.count, user.study.scales.x_high) == (60_001, 50.0)


def test_a_refused_job_in_the_background_is_reported_once_and_stops_no_other(user):
    begin(user, curve(10))
    scheduler = user.session.fit.scheduler
    tries = []

    def refused(_):
        tries.append(1)
        raise ValueError("this cannot be done")

    def ask(*keys):
        scheduler.result("refused", math.inf, refused)
        for key in keys:
            scheduler.result(key, math.inf, lambda _: "done")
        user.session.catch_up()
        user.settle()

    shown = []
    user.session.changed.connect(lambda: shown.append(scheduler.is_done("beside it")))
    ask("beside it")
    assert shown == [True]
    assert "cannot be done" in user.message
    ask("later")
    assert scheduler.is_done("later")
    assert len(tries) == 1
