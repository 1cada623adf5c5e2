"""Starting the application, or saying why that cannot be done here. Importing this module loads no Qt."""

import builtins
import ctypes
import gc
import os
import sys
import threading
from collections.abc import Callable
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from bayescope_gui.app.window import Window

QT_LIBRARIES = (
    "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-keysyms1 libxcb-shape0"
)
"""The Debian packages that Qt needs."""
_HEADLESS = "`bayescope fit` and `bayescope export` work without a window."
_DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
_SWITCH_SECONDS = 0.001
"""So short that background work hands the interpreter back well within a frame."""
_COLLECT_EVERY = 5000
"""Allocations between two runs of the garbage collector."""
_SLOW_IMPORTS = ("scipy.special", "scipy.optimize", "scipy.interpolate")
_IMPORT_AFTER_MS = 1000
"""By then the window is painted, and the user is still reading it."""


def _missing_library(error: Exception) -> str:
    advice = f"On Debian or Ubuntu, run:\n  sudo apt install {QT_LIBRARIES}\n" if sys.platform == "linux" else ""
    return f"Qt cannot load a system library ({error}).\n{advice}{_HEADLESS}"


def _why_no_display(plugins: Path) -> str:
    for plugin in plugins.glob("platforms/libqxcb.so"):
        try:
            ctypes.CDLL(str(plugin))
        except OSError as error:
            return _missing_library(error)
    return f"the display cannot be opened. Check DISPLAY and QT_QPA_PLATFORM.\n{_HEADLESS}"


def create_application() -> "QApplication":
    """Load Qt and connect to the display.

    Raises
    ------
    ValueError
        If there is no display, or Qt lacks a system library. The message says what to do.
    """
    if sys.platform == "linux" and not any(map(os.environ.get, _DISPLAY_VARIABLES)):
        raise ValueError(f"there is no display. Start it from a desktop, or connect with `ssh -X`.\n{_HEADLESS}")
    plain_import = builtins.__import__
    try:
        from PySide6 import QtCore, QtWidgets
    except ImportError as error:
        raise ValueError(_missing_library(error)) from error
    # PySide hooks every later import, and reads the module's source in case it uses `__feature__`. Nothing here does.
    builtins.__import__ = plain_import

    def explain_abort(kind: QtCore.QtMsgType, _: object, __: str) -> None:
        """Qt aborts if it finds no way to show a window, so the advice must be given from its last message."""
        if kind == QtCore.QtMsgType.QtFatalMsg:
            plugins = Path(QtCore.QLibraryInfo.path(QtCore.QLibraryInfo.LibraryPath.PluginsPath))
            print(f"bayescope: {_why_no_display(plugins)}", file=sys.stderr, flush=True)
            os._exit(2)

    QtCore.qInstallMessageHandler(explain_abort)
    application = QtWidgets.QApplication(sys.argv[:1])
    QtCore.qInstallMessageHandler(None)
    application.setStyle("Fusion")  # the one style that takes every colour from the palette, on every system
    application.setOrganizationName("Bayescope")
    application.setApplicationName("Bayescope")
    return application


def favour_the_window() -> None:
    """Set the interpreter so that neither other threads nor the garbage collector hold up a frame."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()  # full collections then skip all that start-up made
    gc.set_threshold(_COLLECT_EVERY)


def import_ahead() -> None:
    """Import in the background the parts of SciPy that would else hold up the window when a model first needs them."""
    threading.Thread(target=lambda: list(map(import_module, _SLOW_IMPORTS)), name="Importing").start()


def launch(open_window: Callable[[], "Window"]) -> int:
    """Run the application until its window closes, and return the exit status.

    Parameters
    ----------
    open_window
        Shows the window. It is called once Qt is known to work, so it may import `bayescope_gui.app.opening`.
    """
    application = create_application()
    from PySide6.QtCore import QTimer
    from PySide6.QtGui import QIcon

    from bayescope_gui.app.shutdown import Shutdown
    from bayescope_gui.dialogs.messages import report_fault

    application.setWindowIcon(QIcon(str(files("bayescope_assets") / "icon.svg")))
    window = open_window()

    def report(kind: type[BaseException], error: BaseException, trace: object) -> None:
        sys.__excepthook__(kind, error, error.__traceback__)
        window.player.stop()
        report_fault(window, error)

    sys.excepthook = report
    Shutdown(application, window)
    favour_the_window()
    QTimer.singleShot(_IMPORT_AFTER_MS, import_ahead)
    return application.exec()
