"""Real processes that are told to end, or killed, while they hold unsaved work."""

import os
import signal
import subprocess
import sys

import pytest

from bayescope.study.storage import load_study

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows sends no signals")

SCRIPT = """
import os
import sys
import threading
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit
from bayescope.study.edits import add_point
from bayescope_cli import window as window_command
from bayescope_gui.documents import recovery
from bayescope_cli.entry import run

threading.Timer(60, os._exit, [1]).start()  # a script that never gets ready must not hold up the tests
recovery.recovery_folder = lambda: Path("recovery").absolute()
opened = window_command.open_window

def ready():
    print("ready", flush=True)

def idle(window):
    ready()

def edited(window):
    window.recovery._due.blockSignals(True)  # so that no copy is written in the usual way
    window.session.edit("Add point", lambda study: add_point(study, 0.2, 0.3))
    window.side_bar.folds[1].heading.setChecked(True)
    (mean,) = (box for box in window.findChildren(QLineEdit) if box.accessibleName() == "Prior mean")
    mean.setFocus()
    mean.selectAll()
    QTest.keyClicks(mean, "7")
    ready()

def backing_up(window):
    os.fsync = lambda _: (ready(), threading.Event().wait())
    window.session.edit("Add point", lambda study: add_point(study, 0.2, 0.3))

def saving(window):
    signalled, abandon, fsync = threading.Event(), window.abandon, os.fsync
    window.abandon = lambda: (signalled.set(), abandon())
    os.fsync = lambda file: (signalled.wait(), fsync(file))
    for name in ("first", "second"):
        window.documents._save_to(Path(f"{name}.bayescope"), print)
    ready()

def open_and_work(options):
    window = opened(options)
    QTest.qWaitForWindowActive(window)
    QTimer.singleShot(0, lambda: globals()[work](window))
    return window

window_command.open_window = open_and_work
work = sys.argv.pop()
run()
"""


@pytest.fixture
def end(tmp_path):
    """Start the application, send it a signal once it has got to some work, and give its exit status."""

    def end(work, number):
        environment = os.environ | {"HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
        with subprocess.Popen(
            [sys.executable, "-c", SCRIPT, work],
            cwd=tmp_path,
            env=environment,
            stdout=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # the tests may be run under nohup
        ) as process:
            try:
                assert process.stdout.readline() == b"ready\n"
                process.send_signal(number)
                return process.wait(60)
            finally:
                process.kill()

    return end


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_signal_to_end_leaves_a_copy_of_unsaved_work(end, tmp_path, name):
    number = signal.Signals[name]
    assert end("edited", number) == -number
    (copy,) = tmp_path.glob("recovery/*.bayescope")
    study = load_study(copy)
    assert (study.points.count, study.model.prior_mean) == (21, (7,))


def test_saves_that_were_asked_for_are_completed_before_the_end(end, tmp_path):
    assert end("saving", signal.SIGTERM) == -signal.SIGTERM
    assert [load_study(tmp_path / f"{name}.bayescope").points.count for name in ("first", "second")] == [20, 20]


def test_the_next_start_clears_what_a_kill_during_a_backup_left(end, tmp_path):
    end("backing_up", signal.SIGKILL)
    assert list(tmp_path.glob("recovery/*.part"))
    assert end("idle", signal.SIGTERM) == -signal.SIGTERM
    assert list((tmp_path / "recovery").iterdir()) == []
