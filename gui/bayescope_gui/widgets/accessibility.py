"""What every control is given: a name for screen readers, a tooltip, and a rule for taking the keys."""

from html import escape
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from bayescope_gui.widgets.wheel import guard_from_wheel

Widget = TypeVar("Widget", bound=QWidget)


def described(widget: Widget, name: str, tip: str) -> Widget:
    """Give a widget its accessible name and its tooltip, guard it from the wheel, and return it."""
    widget.setAccessibleName(name)
    set_tip(widget, tip)
    guard_from_wheel(widget)
    return widget


def set_tip(widget: QWidget, text: str) -> None:
    """Set a tooltip that wraps, and that shows `text` as it is even if it looks like HTML."""
    widget.setToolTip(f"<p style='white-space:pre-wrap'>{escape(text)}</p>" if text else "")


def focused_by_tab(widget: Widget) -> Widget:
    """Let only Tab give a control the focus, so that a click leaves the stepping keys with the plots. Returns it."""
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget
