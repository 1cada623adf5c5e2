"""A real window whose plots measure 1400 × 900, with settings of its own."""

from contextlib import contextmanager
from tempfile import TemporaryDirectory

import numpy as np
from PySide6.QtCore import QSettings, QStandardPaths, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from bayescope.models.columns import Columns
from bayescope.models.model import Model
from bayescope.progress import unwatched
from bayescope.study.rows import Rows
from bayescope.study.sources import from_rows
from bayescope_gui.app.launch import favour_the_window
from bayescope_gui.documents.documents import prepared
from tests.gui.user import User


@contextmanager
def stage(kind=User):
    QStandardPaths.setTestModeEnabled(True)
    qInstallMessageHandler(lambda *_: None)
    (QApplication.instance() or QApplication([])).setOrganizationName("Bayescope benchmarks")
    QApplication.setStyle("Fusion")
    settings = TemporaryDirectory()  # a random walk changes the theme and the preferences
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings.name)
    user = kind(size=(1400, 900))
    user.window.resize(2800 - user.board.width(), 1800 - user.board.height())
    user.window.recovery.close()  # backups of edits would write to the disk during the timings
    user.settle()
    favour_the_window()
    yield user
    user.leave()
    settings.cleanup()


def study_of(count, basis, noise=10.0):
    rng = np.random.default_rng()
    x = rng.uniform(0, 10, count)
    y = 0.4 * x + np.sin(x) * (basis != "poly:1") + 0.3 * rng.standard_normal(count)
    return from_rows(Rows("data", Columns(), x, y), Model(basis, (1.0,), scaled=False, noise=noise)).showing(
        weights=(0, 1)
    )


def begin(user, study):
    user.window.documents.begin(prepared(study, unwatched))
    user.settle()


def paint(user):
    """Everything from the change to the pixels."""
    QApplication.processEvents()
    QApplication.processEvents()
    if not user.board.settled:  # background work has just finished
        QApplication.processEvents()
