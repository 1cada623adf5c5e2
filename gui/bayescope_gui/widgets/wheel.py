"""The wheel scrolls past a control, and changes it only while it has the keyboard's focus."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QSlider, QTabBar, QWidget


class _WheelGuard(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus():
            event.ignore()  # Qt then offers it to the panel around the control
            return True
        return False


def guard_from_wheel(widget: QWidget) -> None:
    """Let the wheel pass over a control while it is not in focus."""
    if isinstance(widget, QAbstractSpinBox | QComboBox | QSlider | QTabBar):
        widget.installEventFilter(_WheelGuard(widget))
        if widget.focusPolicy() == Qt.FocusPolicy.WheelFocus:
            widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
