"""Starting the window, or saying why that cannot be done here."""

import ctypes
import errno
import gc
import os
import sys
from argparse import Namespace
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from bayescope.models.model import Model
from bayescope.progress import unwatched
from bayescope.study.storage import load_study
from bayescope.study.study import Study
from bayescope_cli.inputs import asked_at, names_study, study_of
from bayescope_cli.model_options import chosen_model, has_model_options
from bayescope_cli.table_options import read_options

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from bayescope_gui.app.window import Window

QT_LIBRARIES = (
    "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-keysyms1 libxcb-shape0"
)
_HEADLESS = "`bayescope fit` and `bayescope export` work without a window."


def _missing_library(error: Exception) -> str:
    advice = f"On Debian or Ubuntu, run:\n  sudo apt install {QT_LIBRARIES}"
    return f"Qt cannot load a system library ({error}).\n{advice}\n{_HEADLESS}"


def _application() -> "QApplication":
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise ValueError(f"there is no display. Start it from a desktop, or connect with `ssh -X`.\n{_HEADLESS}")
    try:
        from PySide6 import QtCore, QtWidgets
    except ImportError as error:
        raise ValueError(_missing_library(error)) from error

    def explain_abort(kind: QtCore.QtMsgType, _: object, __: str) -> None:
        """Qt aborts if it finds no way to show a window, so the advice must be given from its last message."""
        if kind != QtCore.QtMsgType.QtFatalMsg:
            return
        advice = f"the display cannot be opened. Check DISPLAY and QT_QPA_PLATFORM.\n{_HEADLESS}"
        for plugin in Path(QtCore.QLibraryInfo.path(QtCore.QLibraryInfo.LibraryPath.PluginsPath)).glob(
            "platforms/libqxcb.so"
        ):
            try:
                ctypes.CDLL(str(plugin))
            except OSError as error:
                advice = _missing_library(error)
        print(f"bayescope: {advice}", file=sys.stderr, flush=True)
        os._exit(2)

    QtCore.qInstallMessageHandler(explain_abort)
    application = QtWidgets.QApplication(sys.argv[:1])
    QtCore.qInstallMessageHandler(None)
    application.setOrganizationName("Bayescope")
    application.setApplicationName("Bayescope")
    return application


def _window_on_table(options: Namespace) -> "Window":
    """The table loads after the window shows, with progress. One that raises a question gets its preview."""
    from bayescope_gui.app.window import Window

    path = Path(options.source)
    reading = read_options(options)
    model = chosen_model(options, Model())
    window = Window(Study(title=path.name))
    window.show()

    def opened() -> None:
        window.importer.follow(options.follow)
        window.session.attempt(lambda: window.session.view(at=asked_at(options, window.session.study.columns)))

    window.importer.load(path, path.name, reading, model, opened, ask_if_unclear=True)
    return window


def _window_on_study(options: Namespace) -> "Window":
    """Options that change the study's model are an edit, since the file does not have them."""
    from bayescope_gui.app.window import Window
    from bayescope_gui.documents.saving import digest_of

    path = Path(options.source)
    digest = digest_of(path)
    notes: list[str] = []
    study = study_of(options, unwatched, notes.append)
    saved_model = load_study(path).model if has_model_options(options) else study.model
    window = Window(replace(study, model=saved_model))
    window.show()
    window.documents.adopt(path, digest)
    window.session.edit("Apply the model options", lambda _: study)
    window.session.say(" ".join(notes))
    return window


def _window_on_lesson_or_belief(options: Namespace) -> "Window":
    from bayescope_gui.app.window import Window
    from bayescope_gui.documents.saving import digest_of

    digest = digest_of(Path(options.belief)) if options.belief else None
    notes: list[str] = []
    window = Window(study_of(options, unwatched, notes.append))
    window.show()
    window.session.say(" ".join(notes))
    if options.belief:
        window.documents.saver.note(Path(options.belief), digest)
    if options.source:
        window.documents.data_files.add(Path(options.source))
    return window


def open_window(options: Namespace) -> "Window":
    """Show a window on what the command line names."""
    if names_study(options):
        window = _window_on_study(options)
    elif options.source and not options.belief and not options.lesson:
        window = _window_on_table(options)
    else:
        window = _window_on_lesson_or_belief(options)
    window.recovery.offer()
    return window


def launch(options: Namespace) -> int:
    if options.source and not Path(options.source).is_file():
        code = errno.EISDIR if Path(options.source).is_dir() else errno.ENOENT
        raise OSError(code, os.strerror(code), options.source)
    application = _application()
    from PySide6.QtGui import QIcon

    from bayescope_gui.app.shutdown import Shutdown
    from bayescope_gui.dialogs.messages import report_fault

    application.setWindowIcon(QIcon(str(files("bayescope_assets") / "icon.svg")))
    window = open_window(options)

    def report(kind: type[BaseException], error: BaseException, trace: object) -> None:
        sys.__excepthook__(kind, error, error.__traceback__)
        window.player.stop()
        report_fault(window, error)

    sys.excepthook = report
    Shutdown(application, window)
    sys.setswitchinterval(0.001)  # background work then hands the interpreter back well within a frame
    gc.freeze()  # full collections then skip all that start-up made, and fit within a frame
    gc.set_threshold(5000)
    return application.exec()
