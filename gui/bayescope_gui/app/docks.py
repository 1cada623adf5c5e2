"""The panels around the plots that can be shown, hidden and moved."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

_FEATURES = QDockWidget.DockWidgetFeature.DockWidgetClosable | QDockWidget.DockWidgetFeature.DockWidgetMovable


class _Dock(QDockWidget):
    """Its content is made when it is first shown, so that it costs neither start-up nor frames until then."""

    def __init__(self, title: str, content: Callable[[], QWidget]) -> None:
        super().__init__(title, features=_FEATURES)
        self.setObjectName(title)
        self._content = content
        self.hide()

    def setVisible(self, visible: bool) -> None:
        if visible and not self.widget():
            self.setWidget(self._content())
        super().setVisible(visible)


class Docks:
    """A window's docks, by title."""

    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self._docks: dict[str, QDockWidget] = {}

    def __getitem__(self, title: str) -> QDockWidget:
        return self._docks[title]

    def add(self, title: str, content: Callable[[], QWidget], area: Qt.DockWidgetArea) -> None:
        """Add a dock, hidden at first."""
        self._docks[title] = _Dock(title, content)
        self._window.addDockWidget(area, self._docks[title])

    def toggle(self, title: str) -> None:
        """Show a hidden dock, or hide one in sight. Unless its content has a focus proxy, the keys go to the plots."""
        dock = self._docks[title]
        dock.setVisible(not dock.isVisible())
        content = dock.widget() if dock.isVisible() else None
        if takes_keys := (content and content.focusProxy()) or self._window.focusProxy():
            takes_keys.setFocus()

    def hide_all(self) -> None:
        """Leave the whole window to the plots."""
        for dock in self._docks.values():
            dock.hide()
