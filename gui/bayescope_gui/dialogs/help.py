"""The Help menu's pages."""

from html import escape
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTextBrowser, QVBoxLayout

from bayescope import __version__
from bayescope_gui.widgets.accessibility import described

if TYPE_CHECKING:
    from bayescope_gui.app.window import Window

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


def _show(window: "Window", title: str, html: str, height: int) -> None:
    dialog = QDialog(window)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    page, buttons = (described(QTextBrowser(), title, title), QDialogButtonBox(QDialogButtonBox.StandardButton.Close))
    page.setHtml(html)
    buttons.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    layout.addWidget(page)
    layout.addWidget(buttons)
    dialog.resize(640, height)
    dialog.open()


def show_keys(window: "Window") -> None:
    keys = {
        ", ".join(
            key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts()
        ): action.statusTip()
        for action in window.commands.values()
        if action.shortcuts()
    }
    rows = "".join(
        f"<tr><td><b>{escape(key)}</b></td><td>{escape(text)}</td></tr>" for key, text in (_GESTURES | keys).items()
    )
    _show(window, "Keys and mouse", f"<table cellpadding='3'>{rows}</table>", 620)


def show_about(window: "Window") -> None:
    words = ("Bayesian regression, one observation at a time. MIT licence.", window.session.study.credit)
    _show(
        window,
        "About Bayescope",
        f"<h2>Bayescope {__version__}</h2>" + "".join(f"<p>{escape(line)}</p>" for line in words),
        240,
    )
