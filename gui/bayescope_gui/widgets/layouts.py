"""Widgets side by side, or one above another."""

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from bayescope_gui.widgets.labels import plain_label


def row(*parts: QWidget | str, stretch: bool = False) -> QWidget:
    """The parts side by side, with each string as a label. With `stretch`, the widgets share the spare width."""
    holder = QWidget()
    fill_row(holder, *parts, stretch=stretch)
    return holder


def fill_row(holder: QWidget, *parts: QWidget | str, stretch: bool = False) -> None:
    """Make a widget that has no layout yet into a `row`."""
    layout = QHBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(5)
    for part in parts:
        if isinstance(part, str):
            layout.addWidget(plain_label(part))
        else:
            layout.addWidget(part, 1 if stretch else 0)


def column(*widgets: QWidget, stretched: QWidget | None = None) -> QWidget:
    """The widgets one above another. The spare height goes to `stretched`, or else stays below them."""
    holder = QWidget()
    layout = QVBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    for widget in widgets:
        layout.addWidget(widget, 1 if widget is stretched else 0)
    if stretched is None:
        layout.addStretch()
    return holder
