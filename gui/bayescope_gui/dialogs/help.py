"""The Help menu's pages."""

from collections.abc import Collection, Iterable
from html import escape
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTextBrowser, QVBoxLayout, QWidget

from bayescope import __version__
from bayescope.inference.engine import Capability
from bayescope_gui.widgets.accessibility import described


class _Gesture(NamedTuple):
    deed: str
    effect: str
    needs: Capability | None = None


_GESTURES = (
    _Gesture("Click a function plot", "Add a point there", Capability.FUNCTION),
    _Gesture("Drag a point", "Move it", Capability.FUNCTION),
    _Gesture("Right-click a point", "Remove it; a file's point is excluded, and can be put back", Capability.FUNCTION),
    _Gesture("Drag a reading or a limit", "Move it; right-click to clear", Capability.FUNCTION),
    _Gesture("Drag elsewhere", "Pan; in the weight plots and the marginals, with Shift", Capability.FUNCTION),
    _Gesture("Drag in a weight plot", "Try those weights against the data", Capability.WEIGHT_SPACE),
    _Gesture("Hover", "A point's likelihood, a curve's weights, the density at x", Capability.FUNCTION),
    _Gesture("Drag in “From prior to posterior”", "Move and widen the prior, or draw it", Capability.QUANTITY),
    _Gesture(
        "Click among the outcomes",
        "Flip a toss; add a count or a measurement, or drag one to move it",
        Capability.QUANTITY,
    ),
    _Gesture("Right-click an outcome", "Remove it; a file's is excluded, and can be put back", Capability.QUANTITY),
    _Gesture("Drag with Shift", "Pan", Capability.QUANTITY),
    _Gesture(
        "Click or drag on a distribution", "Set a threshold, for the probability on each side; right-click to clear"
    ),
    _Gesture("Wheel", "Zoom; over an axis, only that axis"),
    _Gesture("Click a history plot", "Go to that step"),
    _Gesture("Tab", "Move through the controls"),
    _Gesture("Esc", "Cancel work, leave presenter mode, or give the keys back to the plots"),
)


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


def show_keys(parent: QWidget, actions: Iterable[QAction], capabilities: Collection[Capability]) -> None:
    """List the mouse's gestures for a model with these capabilities, and the keys of those actions that have any."""
    gestures = {gesture.deed: gesture.effect for gesture in _GESTURES if gesture.needs in (None, *capabilities)}
    keys = {_keys_of(action): action.statusTip() for action in actions if action.shortcuts()}
    rows = "".join(
        f"<tr><td><b>{escape(key)}</b></td><td>{escape(text)}</td></tr>" for key, text in (gestures | keys).items()
    )
    _show(parent, "Keys and mouse", f"<table cellpadding='3'>{rows}</table>", height=620)


def show_about(parent: QWidget, credit: str) -> None:
    """Show the version and the licence, with the credit for the study's data."""
    html = (
        f"<h2>Bayescope {__version__}</h2>"
        "<p>Bayesian inference, one observation at a time. MIT licence.</p>"
        f"<p>{escape(credit)}</p>"
    )
    _show(parent, "About Bayescope", html, height=240)
