import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QSettings, Qt
from PySide6.QtWidgets import QApplication

from bayescope_gui.documents import recovery
from tests.gui.user import User


@pytest.fixture
def home(qapp, tmp_path, monkeypatch):
    """Settings and recovery copies of their own, so that no test touches the real ones."""
    qapp.setStyle("Fusion")
    qapp.setOrganizationName("Bayescope tests")
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setattr(recovery, "recovery_folder", lambda: tmp_path / "recovery")
    return tmp_path


@pytest.fixture
def start(home):
    """Open a window as the command line would. Afterwards, none of its widgets may be left."""
    users = []
    before = set(QApplication.topLevelWidgets())

    def open_window(*arguments, kind=User, **options):
        users.append(kind(*map(str, arguments), **options))
        return users[-1]

    yield open_window
    for user in users:
        user.leave()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert set(QApplication.topLevelWidgets()) <= before


@pytest.fixture
def user(start):
    return start()


@pytest.fixture
def saved(user, home):
    """The file in which `user` has saved the first lesson."""
    user.press("Ctrl+S")
    user.pick_file(home / "work.bayescope")
    return home / "work.bayescope"
