import errno
import os
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox

import bayescope as bs
from bayescope.data.tables import ReadOptions
from bayescope.scene.marks import Role
from bayescope.study.captions import write_caption
from bayescope.study.fit import Fit
from bayescope.study.settings import set_basis
from bayescope.study.storage import load_study
from bayescope.study.study import Caption
from bayescope_gui.dialogs.messages import report_fault
from bayescope_gui.documents.recent import recent_files
from bayescope_gui.state.operations import change_generator
from tests.gui.user import LEFT, PLAIN, wait_until


def lines(first, last):
    return "".join(f"{i},{2 * i + np.sin(i):.4f}\n" for i in range(first, last))


@pytest.fixture
def log(home):
    path = home / "log.csv"
    path.write_text("time,level\n" + lines(0, 30))
    return path


def test_the_nile_opens_at_its_last_step_and_can_be_stepped_through(start, reference):
    user = start(reference / "real/nile.csv")
    assert set(user.board.plots) == {"prediction", "residuals"}
    assert user.window.summary.isVisible()
    user.press("Ctrl+1")
    assert user.board.plots["posterior"].panel.x.label == "w₀, level at 1920"
    assert_allclose(user.session.fit.glance().predict([1875, 1965]).mean, [1042.85, 798.56], atol=0.1)
    user.press("Home", *["Space"] * 4)
    assert user.marks("posterior", Role.AFTER)


def test_a_table_is_previewed_before_anything_changes(user, log):
    user.press("Ctrl+O")
    user.pick_file(log)
    assert user.study.title == "A straight line"
    user.accept_preview()
    assert (user.study.step, user.board.plots["prediction"].panel.y.label) == (30, "level")
    assert recent_files() == [log]


def test_a_dropped_file_and_pasted_cells_open(user, log):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(log)])
    QApplication.sendEvent(
        user.window, QDragEnterEvent(QPointF(600, 200).toPoint(), Qt.DropAction.CopyAction, mime, LEFT, PLAIN)
    )
    QApplication.sendEvent(user.window, QDropEvent(QPointF(600, 200), Qt.DropAction.CopyAction, mime, LEFT, PLAIN))
    user.accept_preview()
    assert user.study.step == 30
    QApplication.clipboard().setText("a\tb\n1\t2,5\n2\t3,5\n3\tn/a\n")
    user.press("Ctrl+V")
    user.accept_preview()
    assert (user.study.points.table()[1].tolist(), "kipped" in user.message) == ([2.5, 3.5], True)


def test_a_file_that_raises_a_question_gets_its_preview(start, home):
    (home / "dates.csv").write_text("day,y\n01/02/2021,1\n03/04/2021,2\n05/06/2021,4\n")
    user = start(home / "dates.csv")
    wait_until(lambda: user.dialog() and user.dialog().preview)
    assert user.dialog().preview.problem.option == "date_order"


def test_a_grown_log_added_as_a_batch_brings_only_its_new_rows(start, log):
    user = start(log)
    log.write_text("time,level\n" + lines(0, 42))
    user.press("Ctrl+B")
    user.pick_file(log)
    user.accept_preview()
    assert ([batch.count for batch in user.study.batches], user.study.step) == ([30, 12], 30)
    assert "already absorbed" in user.message
    assert user.study.scales.x_high == 41
    user.press("Ctrl+Z")
    assert user.study.scales.x_high == 29


def test_a_followed_file_is_absorbed_as_it_grows(start, log):
    user = start(log)
    with log.open("a", buffering=1) as stream:
        stream.write(lines(30, 32))
        user.push("Follow the file as it grows")
        stream.write(lines(32, 35) + "35,7")
        stream.flush()
        wait_until(lambda: user.study.step == 35)
        stream.write("0.5\n")
        wait_until(lambda: user.study.step == 36)
    assert user.study.points[35][1] == 70.5
    log.write_text("time,level\n")
    wait_until(lambda: "truncated" in user.message)
    assert (user.study.step, user.control("Follow the file as it grows").isChecked()) == (36, False)


def test_a_saved_study_opens_as_it_was_left(start, home):
    user = start()
    user.click("samples", 0.2, 0.3)
    user.press("Right", "Ctrl+2")
    assert user.window.isWindowModified()
    user.press("Ctrl+S")
    user.pick_file(home / "class")
    assert not user.window.isWindowModified()
    assert np.array_equal(start(home / "class.bayescope").picture(), user.picture())


def test_a_belief_saved_in_the_window_goes_on_in_python_and_in_the_window(start, log, home):
    user = start(log)
    user.menu("save belief")
    user.pick_file(home / "belief.json")
    assert_allclose(bs.Belief.load(home / "belief.json").mean, user.fresh_fit().mean)
    user.press("Ctrl+O")
    user.pick_file(home / "belief.json")
    assert (user.study.points.count, user.study.start.count, user.study.columns.y) == (0, 30, "level")


def test_unsaved_work_is_asked_about_before_it_is_dropped(user, home):
    user.click("samples", 0.2, 0.3)
    user.menu("lesson rbf")
    user.answer("Cancel")
    user.press("Ctrl+Q")
    assert (user.study.points.count, user.window.isVisible()) == (21, True)
    user.answer("Save")
    user.pick_file(home / "kept.bayescope")
    assert not user.window.isVisible()
    assert load_study(home / "kept.bayescope").points.count == 21


def test_a_full_disk_keeps_the_old_file_and_the_work(user, home, monkeypatch):
    user.press("Ctrl+S")
    user.pick_file(home / "work.bayescope")
    user.click("samples", 0.2, 0.3)

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    user.press("Ctrl+S")
    assert "No space left" in user.message
    assert (user.window.isWindowModified(), load_study(home / "work.bayescope").points.count) == (True, 20)
    assert not list(home.glob(".*.part"))


def test_a_damaged_study_is_refused_and_the_present_one_stays(user, home):
    (home / "bad.bayescope").write_bytes(b"PK\x03\x04 cut off")
    user.press("Ctrl+O")
    user.pick_file(home / "bad.bayescope")
    assert ("cut off" in user.message, user.study.title) == (True, "A straight line")


def test_unsaved_work_is_offered_after_a_crash_but_not_while_its_window_lives(start):
    first = start()
    first.click("samples", 0.2, 0.3)
    wait_until(first.window.recovery.copy.exists)
    assert not start().dialog()
    first.window.recovery._lock.unlock()  # as when its process dies
    second = start()
    second.answer("Restore")
    assert (second.study.points.count, second.window.isWindowModified()) == (21, True)


def test_a_backup_that_fails_says_so_once_with_its_cause(user):
    user.window.recovery.copy.parent.write_text("a file in the folder's place")
    user.click("samples", 0.2, 0.3)
    wait_until(lambda: user.message)
    after_a_pause = user.message
    user.window.recovery.write_now()
    assert user.message == after_a_pause
    assert user.message.startswith(f"Unsaved work cannot be backed up: {user.window.recovery.copy.parent}: ")


def test_an_unexpected_error_gives_details_to_copy(user):
    before = user.study
    for _ in range(2):
        report_fault(user.window, KeyError("lost"))
    assert len(user.window.findChildren(QMessageBox)) == 1
    user.answer("Copy details")
    assert ("KeyError: 'lost'" in QApplication.clipboard().text(), user.study) == (True, before)


def test_the_layout_is_remembered(start):
    first = start()
    first.press("Ctrl+T", "Ctrl+Q")
    assert start().window.points.isVisible()


def change_basis(user, spec):
    """As the form would, but without waiting for the refit."""
    user.session.edit("Change the basis", lambda study: set_basis(study, spec))


def test_a_slow_refit_runs_in_the_background_and_can_be_taken_back(user):
    user.type("Step by", "100000")
    user.press("Space", "Space", "Space")
    for spec in ("rbf:150", "rbf:160"):
        change_basis(user, spec)
        user.board.refresh()
    assert user.window.activity.busy
    user.push(user.window.activity.cancel)
    assert (user.study.model.basis, user.study.step) == ("poly:1", 300_000)


@pytest.mark.parametrize(
    ("name", "signature"), [("figure.png", b"\x89PNG"), ("figure.svg", b"<?xml"), ("figure.pdf", b"%PDF")]
)
def test_the_figure_on_screen_exports_from_the_keyboard(user, home, name, signature):
    user.press("Space", "Ctrl+E")
    dialog = user.dialog()
    user.choose(user.control("Format", dialog), name[-3:])
    user.push(dialog.save)
    user.pick_file(home / name)
    wait_until(lambda: name in user.message)
    assert (home / name).read_bytes().startswith(signature)


def test_another_source_is_not_saved_over_the_study_until_that_is_undone(user, home):
    user.press("Ctrl+S")
    user.pick_file(home / "mine.bayescope")
    user.push("By hand")
    user.press("Ctrl+S")
    user.dialog().reject()
    user.settle()
    assert load_study(home / "mine.bayescope").points.count == 20
    user.press("Ctrl+Z")
    assert user.window.documents.path == home / "mine.bayescope"


def test_stopping_a_refit_takes_back_the_model_and_keeps_later_edits(user):
    user.type("Prior precision α, typed", "2, 3")
    user.type("Step by", "100000")
    user.press("Space", "Space", "Space")
    model = user.study.model
    change_basis(user, "rbf:150")
    user.board.refresh()
    user.session.edit("Change the caption", lambda study: write_caption(study, Caption(0, "Written meanwhile"), None))
    user.push(user.window.activity.cancel)
    assert (user.study.model, user.study.captions[-1].step, user.study.captions[-1].text) == (
        model,
        300_000,
        "Written meanwhile",
    )


def test_stopping_a_refit_with_no_later_edit_undoes_it(user):
    user.type("Step by", "100000")
    user.press("Space", "Space", "Space")
    change_basis(user, "rbf:150")
    user.board.refresh()
    user.push(user.window.activity.cancel)
    assert (user.study.model.basis, user.window.isWindowModified()) == ("poly:1", False)


def test_an_edit_that_gives_way_to_the_next_is_reported(user):
    user.type("Step by", "100000")
    user.press("Space")
    user.window.commands["shuffle"].trigger()
    change_generator(user.session, "noise_sd", lambda: 7.0, user.session.complain)
    user.settle()
    assert "“Shuffle” was dropped" in user.message


def test_a_batch_that_is_being_read_does_not_give_way_to_the_next(start, log):
    user = start(log)
    user.window.importer.add(("time,level\n" + lines(30, 40)).encode(), "second", ReadOptions())
    user.window.importer.paste(as_batch=True, text="time,level\n" + lines(40, 45))
    user.accept_preview()
    assert [batch.count for batch in user.study.batches] == [30, 10, 5]


def test_stopping_the_first_fit_of_a_large_study_undoes_nothing(user):
    user.type("Step by", "100000")
    user.press("Space", "Space", "Space")
    user.window.documents.begin(Fit(set_basis(user.study, "rbf:40")))
    user.board.refresh()
    user.session.edit("Change the caption", lambda study: write_caption(study, Caption(0, "Written meanwhile"), None))
    user.push(user.window.activity.cancel)
    assert (user.study.captions[-1].step, user.study.captions[-1].text) == (300_000, "Written meanwhile")
    assert user.session.fit.ready


def test_skipped_rows_stay_in_sight_while_the_file_is_followed(start, log):
    log.write_text(log.read_text() + "30,n/a\n" + lines(31, 33))
    user = start(log, "--follow")
    for step, rows in enumerate(["33,n/a\n" + lines(34, 35), "35,n/a\n" + lines(36, 37), lines(37, 38)], 33):
        with log.open("a") as stream:
            stream.write(rows)
        wait_until(lambda step=step: user.study.step == step)
    notes = user.control("Notes on the file").text()
    assert "line 32" in notes
    assert user.study.batches[-1].skipped == 3
    assert "line 37" in notes
    assert "while following" in notes


def test_a_batch_without_new_rows_does_not_bring_back_the_file_of_an_undone_one(start, home):
    (home / "a.csv").write_text("x,y\n" + "".join(f"{x},{x * x % 7}.5\n" for x in range(20)))
    (home / "b.csv").write_text("x,y\n30,1\n31,5\n32,2\n")
    user = start(home / "a.csv")
    for name in ("b.csv", "a.csv"):
        user.press("Ctrl+B")
        user.pick_file(home / name)
        user.accept_preview()
        user.press("Ctrl+Z")
    origin = user.window.importer.origin
    assert [batch.name for batch in user.study.batches] == ["a.csv"]
    assert origin is None or origin.name == "a.csv"


@pytest.mark.parametrize(
    ("title", "stem"), [("A/B test", "A-B test"), ("Dose vs. response", "Dose vs- response"), ("wear.csv", "wear")]
)
def test_the_suggested_name_keeps_all_of_the_title_but_a_suffix(user, title, stem):
    user.press("Ctrl+K")
    user.type("Lesson's title", title)
    user.press("Ctrl+S")
    assert Path(user.dialog().selectedFiles()[0]).name == f"{stem}.bayescope"
