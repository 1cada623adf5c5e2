"""Closing the real application in the middle of its work."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
import sys
from pathlib import Path
from PySide6.QtCore import QStandardPaths, QTimer
from bayescope.data.tables import ReadOptions
from bayescope.scene.context import ViewState
from bayescope_cli import window as window_command
from bayescope_cli.entry import run

QStandardPaths.setTestModeEnabled(True)
opened = window_command.open_window

def playing(window):
    window.session.go_to(20)
    window.player.set_speed(60)
    window.player.toggle()
    return lambda: window.player.playing

def loading(window):
    window.importer.load(b"x,y\\n" + b"1,2\\n3,4\\n" * 4_000_000, "large", ReadOptions())
    return lambda: window.documents.loader.busy

def exporting(window):
    from bayescope_gui.dialogs.export import ExportDialog
    from bayescope.export.job import export
    from bayescope.export.request import Request

    window.commands["export"].trigger()
    worker, fit = window.findChild(ExportDialog).worker, window.session.fit.follow(window.session.study, True)
    request = Request("pdf", tuple(range(300)))
    worker.run("Exporting", lambda progress: export(fit, ViewState(), request, Path("out.pdf"), progress), print)
    return lambda: worker.busy

def open_and_close(options):
    window = opened(options)
    busy = globals()[work](window)
    QTimer.singleShot(100, lambda: (print(busy()), window.close()))
    return window

window_command.open_window = open_and_close
work = sys.argv.pop()
run()
"""


@pytest.mark.parametrize("work", ["playing", "loading", "exporting"])
def test_closing_during_work_exits_cleanly_and_leaves_no_file(tmp_path, tmp_path_factory, work):
    environment = os.environ | {"HOME": str(tmp_path_factory.mktemp("home"))}
    command = [sys.executable, "-c", SCRIPT, work]
    ended = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120, check=False
    )
    assert (ended.returncode, ended.stdout, "Traceback" in ended.stderr) == (0, "True\n", False)
    assert not list(tmp_path.iterdir())
