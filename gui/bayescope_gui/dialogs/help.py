"""The Help menu's pages."""

from collections.abc import Iterable
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTextBrowser, QVBoxLayout, QWidget

from bayescope import __version__
from bayescope_gui.widgets.accessibility import described

_GESTURES = {
    "Click a function plot": "Add a point there",
    "Drag a point": "Move it",
    "Right-click a point": "Remove it; a file's point is excluded, and can be put back",
    "Drag elsewhere": "Pan; in the weight plots, with Shift",
    "Drag in a weight plot": "Try those weights against the data",
    "Wheel": "Zoom; over an axis, only that axis",
    "Hover": "A point's likelihood, a curve's weights, the density at x",
    "Click a history plot": "Go to that step",
    "Tab": "Move through the controls",
    "Esc": "Cancel work, leave presenter mode, or give the keys back to the plots",
}


def _show(parent: QWidget, title: str, html: str, height: int) -> None:
    dialog = QDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    page = described(QTextBrowser(), title, title)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    page.setHtml(html)
    buttons.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    layout.addWidget(page)
    layout.addWidget(buttons)
    dialog.resize(640, height)
    dialog.open()


def _keys_of(action: QAction) -> str:
    return ", ".join(key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts())


def show_keys(parent: QWidget, actions: Iterable[QAction]) -> None:
    """List the mouse's gestures, and the keys of those actions that have any."""
    keys = {_keys_of(action): action.statusTip() for action in actions if action.shortcuts()}
    rows = "".join(
        f"<tr><td><b>{escape(key)}</b></td><td>{escape(text)}</td></tr>" for key, text in (_GESTURES | keys).items()
    )
    _show(parent, "Keys and mouse", f"<table cellpadding='3'>{rows}</table>", height=620)


def show_about(parent: QWidget, credit: str) -> None:
    """Show the version and the licence, with the credit for the study's data."""
    html = (
        f"<h2>Bayescope {__version__}</h2>"
        "<p>Bayesian regression, one observation at a time. MIT licence.</p>"
        f"<p>{escape(credit)}</p>"
    )
    _show(parent, "About Bayescope", html, height=240)
