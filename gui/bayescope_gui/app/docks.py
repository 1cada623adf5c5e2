"""The panels around the plots that can be shown, hidden and moved."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

_FEATURES = QDockWidget.DockWidgetFeature.DockWidgetClosable | QDockWidget.DockWidgetFeature.DockWidgetMovable


class Docks:
    """A window's docks, by title."""

    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self._docks: dict[str, QDockWidget] = {}
        self._takes_keys: dict[str, QWidget | None] = {}

    def __getitem__(self, title: str) -> QDockWidget:
        return self._docks[title]

    def add(self, title: str, content: QWidget, area: Qt.DockWidgetArea, takes_keys: QWidget | None = None) -> None:
        """Add a dock, hidden at first. `takes_keys` gets the focus when the user opens it."""
        dock = QDockWidget(title, self._window)
        dock.setObjectName(title)
        dock.setFeatures(_FEATURES)
        dock.setWidget(content)
        self._window.addDockWidget(area, dock)
        dock.hide()
        self._docks[title] = dock
        self._takes_keys[title] = takes_keys

    def toggle(self, title: str) -> None:
        """Show a hidden dock, or hide one in sight. Unless it takes the keys, they go back to the plots."""
        dock = self._docks[title]
        dock.setVisible(not dock.isVisible())
        takes_keys = self._takes_keys[title]
        if takes_keys and takes_keys.isVisible():
            takes_keys.setFocus()
        elif plots := self._window.focusProxy():
            plots.setFocus()

    def hide_all(self) -> None:
        """Leave the whole window to the plots."""
        for dock in self._docks.values():
            dock.hide()
