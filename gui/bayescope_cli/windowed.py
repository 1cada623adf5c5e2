"""The command line of a process that has no console: what it would print on its way out goes in a message box."""

import ctypes
import io
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout

_FAULT = 1
"""The exit status of Python itself after an uncaught error."""
_LONGEST_MESSAGE = 1200
"""In characters. The whole of a longer one is behind a button."""
_ERROR_ICON = 0x10
"""MB_ICONERROR, in Windows."""


def _show_with_qt(text: str, failed: bool) -> None:
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QApplication, QMessageBox

    from bayescope_gui.app.launch import create_application

    application = QApplication.instance() or create_application()
    icon = QMessageBox.Icon.Critical if failed else QMessageBox.Icon.Information
    box = QMessageBox(icon, application.applicationName(), text)
    box.setTextFormat(Qt.TextFormat.PlainText)
    if len(text) > _LONGEST_MESSAGE:
        lines = text.splitlines()
        box.setText((lines[-1] if failed else lines[0])[:_LONGEST_MESSAGE])  # a cause comes last
        box.setDetailedText(text)
    box.exec()


def _show(text: str, failed: bool) -> None:
    print(text, file=sys.stderr if failed else sys.stdout)
    try:
        _show_with_qt(text, failed)
    except (ImportError, ValueError):  # the trouble is with Qt itself, or with the display
        if sys.platform == "win32":
            ctypes.windll.user32.MessageBoxW(None, text, "Bayescope", _ERROR_ICON)


def main_without_console() -> int:
    """Run the command line of the process, show any error or help, and return its exit status."""
    printed = io.StringIO()
    parser_stopped = False
    with redirect_stdout(printed), redirect_stderr(printed):
        try:
            from bayescope_cli.main import main

            status = main()
        except SystemExit as stop:
            parser_stopped = True
            status = int(stop.code or 0)
        except Exception:
            traceback.print_exc()
            status = _FAULT
    if status or parser_stopped:
        _show(printed.getvalue().strip(), failed=bool(status))
    return status
