"""Importing pyqtgraph, in a new process, since this one has built most of Qt."""

import subprocess
import sys

import pytest

CHECKS = """
import bayescope_gui.app.window
import pyqtgraph as pg
from PySide6 import QtWidgets

print("QWizard" in vars(QtWidgets))
assert "QWizard" in dir(QtWidgets)
assert pg.QtWidgets.QWizard is QtWidgets.QWizard
"""


@pytest.mark.parametrize(("before", "built"), [("", False), ("import PySide6.QtCore, pyqtgraph", True)])
def test_the_window_builds_no_unused_class_of_qt_and_leaves_all_within_reach(before, built):
    result = subprocess.run([sys.executable, "-c", before + CHECKS], capture_output=True, text=True)
    assert result.stdout.strip() == str(built)
    assert result.returncode == 0, result.stderr
