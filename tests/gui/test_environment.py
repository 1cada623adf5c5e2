"""Starting without standard streams, or with variables that were set for other programs."""

import json
import os
import subprocess
import sys

import pytest

import bayescope as bs
from bayescope_cli.main import main

NO_STREAMS = "import sys; sys.stdin = sys.stdout = sys.stderr = None"
CLOSE_AT_ONCE = """
from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QApplication
QStandardPaths.setTestModeEnabled(True)
QApplication.exec = lambda self: 0 if any(w.isVisible() and w.grab().width() for w in self.topLevelWidgets()) else 9
"""


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    """A table that gives a note, for its last row."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_text("x,y\n1,2\n2,4.1\n3,5.9\n4,8\n5,none\n")


def run(setup, line, **variables):
    script = f"{setup}\nfrom bayescope_cli.entry import run\nrun()"
    command = [sys.executable, "-c", script, *line.split()]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=False)


def test_without_streams_the_window_opens():
    assert run(NO_STREAMS + CLOSE_AT_ONCE, "").returncode == 0


def test_without_streams_a_command_does_its_work():
    assert run(NO_STREAMS, "fit table.csv --save belief.json").returncode == 0
    assert bs.Belief.load("belief.json").count == 4


@pytest.mark.parametrize("line", ["fit -", "fit absent.csv", "fit --nonsense"])
def test_without_streams_a_refusal_still_has_its_status(line):
    assert run(NO_STREAMS, line).returncode == 2


def test_without_standard_error_notes_stay_out_of_the_json(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    assert main(["fit", "table.csv", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["skipped"] == 1


@pytest.mark.parametrize(
    ("setup", "line"), [(CLOSE_AT_ONCE, ""), ("", "export table.csv -o a.png")], ids=["window", "export"]
)
def test_a_toolkit_chosen_for_other_programs_does_no_harm(setup, line):
    ended = run(setup, line, PYQTGRAPH_QT_LIB="PyQt5", QT_API="pyqt5", MPLBACKEND="Qt4Agg")
    assert (ended.returncode, "Traceback" in ended.stderr) == (0, False)
