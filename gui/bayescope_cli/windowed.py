"""The command line of a process that has no console: what it would print on its way out goes in a message box."""

import io
import traceback
from contextlib import redirect_stderr, redirect_stdout

_FAULT = 1
"""The exit status of Python itself after an uncaught error."""
_LONGEST_MESSAGE = 1200
"""In characters. The whole of a longer one is behind a button."""


def _show(text: str, failed: bool) -> None:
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


def main_without_console() -> int:
    """Run the command line of the process, show its error or its output, and return its exit status."""
    output = io.StringIO()
    errors = io.StringIO()
    with redirect_stdout(output), redirect_stderr(errors):
        try:
            from bayescope_cli.main import main

            status = main()
        except SystemExit as stop:  # from the parser, after its help or its complaint
            status = int(stop.code or 0)
        except Exception:
            traceback.print_exc()
            status = _FAULT
    if text := (errors if status else output).getvalue().strip():
        _show(text, failed=bool(status))
    return status
