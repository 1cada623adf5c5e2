"""How the window looks: its theme, its size and layout, presenter mode, and the user's preferences."""

from typing import NamedTuple

from PySide6.QtCore import QByteArray, QObject, QSettings, QSize, Qt, Signal
from PySide6.QtWidgets import QApplication, QMainWindow

from bayescope.scene.theme import THEMES
from bayescope_gui.app.chrome import CHROMES
from bayescope_gui.app.docks import Docks
from bayescope_gui.plots.board import Board
from bayescope_gui.plots.painting import Look

_FRAME = QSize(10, 44)
"""What a window manager adds around a window."""
_LARGEST_FIRST_SIZE = QSize(1400, 900)
_PRESENTED_HEIGHT = 560
"""The pixels that a presented page needs in ordinary type. A taller screen leaves room for larger type."""
_LEAST_PRESENTING_SCALE = 1.2
_MOST_PRESENTING_SCALE = 2.2


def _system_theme() -> str:
    return "dark" if QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"


def chosen_theme() -> str:
    """The name in `THEMES` of the theme that the user has switched to, or else of the system's."""
    name = QSettings().value("theme")
    return name if isinstance(name, str) and name in THEMES else _system_theme()


class _Arrangement(NamedTuple):
    docks: QByteArray
    state: Qt.WindowState


class Appearance(QObject):
    """Keeps the window and its plots looking as the system and the user want them."""

    presenting_changed = Signal(bool)

    def __init__(self, window: QMainWindow, board: Board, docks: Docks) -> None:
        super().__init__(window)
        self._window = window
        self._board = board
        self._docks = docks
        self._before_presenting: _Arrangement | None = None
        self.theme = chosen_theme()
        self._apply_preferences()
        QApplication.styleHints().colorSchemeChanged.connect(self.apply_theme)

    @property
    def presenting(self) -> bool:
        """Whether presenter mode is on."""
        return self._before_presenting is not None

    @property
    def scale(self) -> float:
        """The size of type as a multiple of the usual. For presenting, it is as large as the screen has room for."""
        if not self.presenting:
            return 1.0
        room = self._window.screen().size().height() / _PRESENTED_HEIGHT
        return min(max(room, _LEAST_PRESENTING_SCALE), _MOST_PRESENTING_SCALE)

    def toggle_theme(self) -> None:
        """Switch to the other theme, for this and later runs. Back at the system's, it follows the system again."""
        other = "light" if self.theme == "dark" else "dark"
        QSettings().setValue("theme", "" if other == _system_theme() else other)
        self.apply_theme()

    def apply_theme(self) -> None:
        """Give the window, its dialogs and its plots the colours of the `chosen_theme`."""
        self.theme = chosen_theme()
        QApplication.setPalette(CHROMES[self.theme].palette())
        self._window.setStyleSheet(CHROMES[self.theme].style_sheet())
        self._restyle_plots()

    def _restyle_plots(self) -> None:
        self._board.set_look(Look(THEMES[self.theme], self.scale))

    def present(self, on: bool) -> None:
        """Enter or leave presenter mode: full screen, with large type and no panels."""
        if on == self.presenting:
            return
        window = self._window
        if before := self._before_presenting:
            self._before_presenting = None
            window.restoreState(before.docks)
            state = before.state
        else:
            self._before_presenting = _Arrangement(window.saveState(), window.windowState())
            self._docks.hide_all()
            state = Qt.WindowState.WindowFullScreen
        window.menuBar().setVisible(not on)
        self.presenting_changed.emit(on)
        window.setWindowState(state)
        self._restyle_plots()
        self._board.setFocus()

    def prefers(self, name: str) -> bool:
        """Whether the preference "motion" or "preview" is on, as each is at first."""
        return bool(QSettings().value(name, True, bool))

    def toggle_preference(self, name: str) -> None:
        """Switch a preference on or off, for this and later runs."""
        QSettings().setValue(name, not self.prefers(name))
        self._apply_preferences()
        self._board.viewport.changed.emit()

    def _apply_preferences(self) -> None:
        self._board.motion = self.prefers("motion")
        self._board.viewport.preview = self.prefers("preview")

    def restore_layout(self) -> None:
        """Give the window the size and the docks that it had last time, or else a size that fits the screen."""
        window = self._window
        room = window.screen().availableSize() - _FRAME
        window.resize(room.boundedTo(_LARGEST_FIRST_SIZE))
        if isinstance(geometry := QSettings().value("geometry"), QByteArray):
            window.restoreGeometry(geometry)
        if isinstance(layout := QSettings().value("layout"), QByteArray):
            window.restoreState(layout)

    def save_layout(self) -> None:
        """Remember the window's size and docks for the next run."""
        QSettings().setValue("geometry", self._window.saveGeometry())
        QSettings().setValue("layout", self._window.saveState())
