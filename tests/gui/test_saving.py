"""No file is replaced without a question, and no save is dropped."""

import threading

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

import bayescope as bs
from bayescope.models.belief_files import claimed
from bayescope.study.fit import Fit
from bayescope.study.storage import load_study
from bayescope_cli.main import main
from bayescope_gui.documents import documents as documents
from tests.gui.user import LEFT, wait_until


def table(path, first, last):
    path.write_text("x,y\n" + "".join(f"{i},{2 * i + i % 3}\n" for i in range(first, last)))
    return path


def open_chooser(user, action):
    user.menu(action)
    if action == "export":
        user.push(user.dialog().save)


def name_file(user, path):
    """As `pick_file`, but without waiting for the work that it starts."""
    QApplication.processEvents()
    box = user.begin_typing(user.dialog(QFileDialog).findChild(QLineEdit, "fileNameEdit"), str(path))
    QTest.keyClick(box, Qt.Key.Key_Return)


def pick_existing(user, path):
    """Qt's chooser asks about the file in an event loop of its own, so the answer is sent from within that."""
    chooser = user.dialog(QFileDialog)
    box = user.begin_typing(chooser.findChild(QLineEdit, "fileNameEdit"), str(path))
    yes = QMessageBox.StandardButton.Yes
    QTimer.singleShot(0, lambda: QTest.mouseClick(chooser.findChild(QMessageBox).button(yes), LEFT))
    QTest.keyClick(box, Qt.Key.Key_Return)
    user.settle()


@pytest.fixture
def slow_disk(monkeypatch):
    """Saves stand still until the event is set, and then notice if they were cancelled."""
    free = threading.Event()

    def held(write):
        def slowly(*arguments):
            free.wait(60)
            arguments[-1](0.0)
            return write(*arguments)

        return slowly

    monkeypatch.setattr(documents, "save_study", held(documents.save_study))
    monkeypatch.setattr(Fit, "belief", held(Fit.belief))
    yield free
    free.set()


@pytest.mark.parametrize("answer", ["Cancel", "Replace"])
@pytest.mark.parametrize(
    ("action", "name"), [("save as", "old.bayescope"), ("save belief", "old.json"), ("export", "old.png")]
)
def test_a_name_typed_without_its_suffix_is_asked_about(user, home, action, name, answer):
    (home / name).write_bytes(b"old")
    open_chooser(user, action)
    chooser = user.dialog(QFileDialog)
    chooser.setOption(QFileDialog.Option.DontConfirmOverwrite)  # a native one finds no file of the name typed
    user.pick_file(home / "old")
    assert user.question == f"{name} exists already. Replace it?"
    user.answer(answer)
    if answer == "Replace":
        wait_until(lambda: name in user.message)
    assert ((home / name).read_bytes() == b"old") == (answer == "Cancel")


def test_a_whole_name_is_asked_about_once(user, home):
    (home / "old.json").write_bytes(b"old")
    user.menu("save belief")
    pick_existing(user, home / "old.json")
    assert not user.dialog()
    assert bs.Belief.load(home / "old.json").count == 0


def test_a_belief_with_a_dot_in_its_name_reopens(user, home):
    user.press("End")
    user.menu("save belief")
    user.pick_file(home / "alpha 0.5")
    user.press("Ctrl+O")
    user.pick_file(next(home.glob("alpha*")))
    assert user.study.start.count == 20


def test_a_belief_does_not_take_the_place_of_a_table(user, home):
    before = table(home / "log.csv", 0, 9).read_bytes()
    user.menu("save belief")
    pick_existing(user, home / "log.csv")
    assert (home / "log.csv").read_bytes() == before
    assert bs.Belief.load(home / "log.csv.json").count == 0


def test_an_export_does_not_take_the_place_of_the_data(start, home):
    before = table(home / "log.csv", 0, 9).read_bytes()
    user = start(home / "log.csv")
    user.press("Ctrl+E")
    user.choose(user.dialog().form.kind, "numbers")
    user.push(user.dialog().save)
    user.pick_file(home / "log")
    assert "log.csv holds this study’s data" in user.question
    assert (home / "log.csv").read_bytes() == before


@pytest.mark.parametrize("answer", ["Cancel", "Replace", "Save as…"])
@pytest.mark.parametrize("opened_by", ["command", "menu"])
def test_a_study_that_another_window_has_saved_is_asked_about(user, start, saved, opened_by, answer):
    user.click("samples", 0.2, 0.3)
    second = start(saved) if opened_by == "command" else start()
    if opened_by == "menu":
        second.press("Ctrl+O")
        second.pick_file(saved)
    user.settle()
    user.press("Ctrl+S")
    second.settle()
    second.click("samples", -0.5, 0.1)
    second.click("samples", 0.6, -0.4)
    second.press("Ctrl+S")
    assert "work.bayescope has changed on disk" in second.question
    second.answer(answer)
    if answer == "Save as…":
        second.pick_file(saved.with_name("mine"))
        assert load_study(saved.with_name("mine.bayescope")).points.count == 22
    assert load_study(saved).points.count == (22 if answer == "Replace" else 21)
    assert second.window.isWindowModified() == (answer == "Cancel")


@pytest.mark.parametrize("meanwhile", ["touch", "unlink"])
def test_a_file_that_holds_nothing_new_is_saved_without_a_question(user, saved, meanwhile):
    getattr(saved, meanwhile)()
    user.click("samples", 0.2, 0.3)
    user.press("Ctrl+S")
    assert load_study(saved).points.count == 21


@pytest.mark.parametrize("moved_on", [False, True])
@pytest.mark.parametrize("reopened", [False, True])
def test_a_belief_that_has_moved_on_since_the_study_started_is_asked_about(start, home, reopened, moved_on):
    belief = str(home / "belief.json")
    main(["fit", str(table(home / "monday.csv", 0, 10)), "--save", belief])
    user = start(table(home / "tuesday.csv", 10, 15), "--from", belief)
    if reopened:
        user.press("Ctrl+S")
        user.pick_file(home / "week")
        user = start(home / "week.bayescope")
    if moved_on:
        main(["fit", str(table(home / "wednesday.csv", 15, 22)), "--from", belief, "--save", belief])
    user.menu("save belief")
    pick_existing(user, belief)
    assert ("belief.json has changed on disk" in user.question) == moved_on
    assert bs.Belief.load(belief).count == (17 if moved_on else 15)


def test_a_belief_is_not_saved_over_one_that_a_command_is_updating(user, home):
    belief = home / "belief.json"
    main(["fit", str(table(home / "monday.csv", 0, 10)), "--save", str(belief)])
    user.menu("save belief")
    with claimed(belief, print):
        pick_existing(user, belief)
    assert "Another program is updating belief.json" in user.message
    assert bs.Belief.load(belief).count == 10


def test_saves_take_their_turn_and_closing_waits_for_them(user, home, slow_disk):
    user.press("End")
    for action, name in (("save belief", "first"), ("save as", "second"), ("save as", "third")):
        user.window.commands[action].trigger()
        name_file(user, home / name)
    user.window.close()
    assert user.window.isVisible()
    slow_disk.set()
    wait_until(lambda: not user.window.isVisible())
    assert bs.Belief.load(home / "first.json").count == 20
    assert [load_study(home / f"{name}.bayescope").step for name in ("second", "third")] == [20, 20]


@pytest.mark.parametrize("action", ["shuffle", "lesson rbf"])
def test_saving_a_belief_outlasts_the_next_job(user, home, slow_disk, action):
    user.type("Step by", "100000")
    user.press("Space")
    user.menu("save belief")
    name_file(user, home / "belief")
    user.window.commands[action].trigger()
    slow_disk.set()
    user.settle()
    assert bs.Belief.load(home / "belief.json").count == 100_000


def test_the_window_stays_if_the_save_that_it_waits_for_fails(user, home, slow_disk):
    (home / "gone").mkdir()
    user.menu("save belief")
    name_file(user, home / "gone" / "belief")
    (home / "gone").rmdir()
    user.window.close()
    slow_disk.set()
    user.settle()
    assert user.window.isVisible()
    assert "belief.json: No such file" in user.message


def test_a_save_that_is_stopped_says_so(user, home, slow_disk):
    user.menu("save belief")
    name_file(user, home / "belief")
    wait_until(user.window.activity.isVisible)
    user.push(user.window.activity.cancel)
    slow_disk.set()
    user.window.documents.saver.finish()
    assert user.message == "Saving was stopped."
    assert not (home / "belief.json").exists()


def test_model_options_are_an_edit_of_the_study_that_they_open(start, saved):
    assert not start(saved, "--at", "0.5").window.isWindowModified()
    user = start(saved, "--basis", "poly:2")
    assert (user.study.model.basis, user.window.isWindowModified()) == ("poly:2", True)
    user.press("Ctrl+Z")
    assert (user.study.model.basis, user.window.isWindowModified()) == ("poly:1", False)
