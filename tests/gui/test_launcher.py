"""The launcher that has no console, run as pythonw runs it: without any standard stream."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path
from unittest.mock import Mock

import pytest

from bayescope import __version__
from bayescope_cli import windowed

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
DRIVER = """
import json, pathlib, pkgutil, sys
from PySide6 import QtCore, QtWidgets

def look():
    shown = [widget for widget in QtWidgets.QApplication.topLevelWidgets() if widget.isVisible()]
    boxes = [[box.text(), box.detailedText()] for box in shown if isinstance(box, QtWidgets.QMessageBox)]
    print("printing does no harm")
    print("nor here", file=sys.stderr)
    pathlib.Path("seen.json").write_text(json.dumps([len(shown), boxes]))
    for widget in shown:
        widget.close()

def watched(run):
    def exec(*arguments):
        QtCore.QTimer.singleShot(0, look)
        return run(*arguments)
    return exec

QtWidgets.QMessageBox.exec = watched(QtWidgets.QMessageBox.exec)
QtWidgets.QApplication.exec = staticmethod(watched(QtWidgets.QApplication.exec))
{before}
sys.stdin = sys.stdout = sys.stderr = None
pkgutil.resolve_name({entry!r})()
"""


@pytest.fixture
def launch(tmp_path):
    """Gives the exit status, the number of windows that were last in sight, and the words of the message boxes."""

    def launch(*arguments, before=""):
        driver = DRIVER.format(entry=PROJECT["gui-scripts"]["bayescope-app"], before=before)
        homes = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CONFIG", "DATA", "STATE")}
        environment = os.environ | homes | {"QT_QPA_PLATFORM": "offscreen"}
        done = subprocess.run([sys.executable, "-c", driver, *arguments], cwd=tmp_path, env=environment, timeout=50)
        return done.returncode, *json.loads((tmp_path / "seen.json").read_text())

    return launch


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [(["<b>gone.csv"], 2, "<b>gone.csv"), (["--colour"], 2, "--colour"), (["--version"], 0, __version__)],
)
def test_what_would_be_printed_is_in_a_message_box(launch, arguments, status, words):
    found, _, [(text, _)] = launch(*arguments)
    assert found == status
    assert words in text


def test_a_broken_installation_is_reported_with_its_traceback(launch):
    status, _, [box] = launch(before="sys.modules['numpy'] = None")
    assert status == 1
    assert "numpy" in box[0]
    assert "Traceback" in "".join(box)


def test_where_qt_cannot_be_loaded_windows_itself_shows_the_cause(monkeypatch):
    windll = Mock()
    with monkeypatch.context() as patch:
        patch.setattr(windowed, "sys", Mock(platform="win32"))
        patch.setattr(windowed.ctypes, "windll", windll, raising=False)
        patch.setattr(sys, "argv", ["bayescope-app"])
        for name in ("PySide6", "PySide6.QtCore"):
            patch.setitem(sys.modules, name, None)
        assert windowed.main_without_console() == 2
    (_, text, *_), _ = windll.user32.MessageBoxW.call_args
    assert "Qt cannot load" in text


def test_the_window_opens_and_closes(launch):
    assert launch("--lesson", "coin") == (0, 1, [])
