"""The main window: it puts the parts in place, and looks after its own state."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QShortcut
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QDialog,
    QDockWidget,
    QFrame,
    QMainWindow,
    QMenu,
    QScrollArea,
    QSlider,
    QTabBar,
    QToolBar,
    QVBoxLayout,
    QWidget,
)

from bayescope.scene.theme import THEMES
from bayescope.study.study import Study
from bayescope_gui.app import actions
from bayescope_gui.documents.documents import Documents, recent_files
from bayescope_gui.documents.importer import Importer
from bayescope_gui.documents.recovery import Recovery
from bayescope_gui.documents.typed import KeyInBoxes
from bayescope_gui.panels.activity import Activity
from bayescope_gui.panels.model import ModelSection
from bayescope_gui.panels.options import OptionStrip
from bayescope_gui.panels.pages import PageTabs
from bayescope_gui.panels.points import PointsTable
from bayescope_gui.panels.source import SourceSection
from bayescope_gui.panels.summary import SummaryTable
from bayescope_gui.panels.transport import Transport
from bayescope_gui.plots.board import Board
from bayescope_gui.plots.painting import Look
from bayescope_gui.state.player import Player
from bayescope_gui.state.session import Session

_Area = Qt.DockWidgetArea
_CONTROL_KEYS = (Qt.Key.Key_Space, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End)


def _column(*widgets: QWidget, stretched: QWidget | None = None) -> QWidget:
    holder = QWidget()
    layout = QVBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    for widget in widgets:
        layout.addWidget(widget, int(widget is stretched))
    if stretched is None:
        layout.addStretch()
    return holder


class Window(QMainWindow):
    def __init__(self, study: Study) -> None:
        self.presenting, self._built, self._leaving = False, False, False
        super().__init__()
        session = self.session = Session(study, self)
        self.player, self.documents = Player(session), Documents(session, self)
        self.importer, self.recovery = Importer(self.documents), Recovery(self.documents)
        self.board = Board(session, Look(THEMES[self.theme_name]))
        self.commands, menus = actions.install(self)
        self._recent = QMenu("Open &recent", self)
        self._recent.aboutToShow.connect(self._list_recent)
        menus["&File"].insertMenu(self.commands["batch"], self._recent)
        menus["&Edit"].aboutToShow.connect(self._name_undo)

        self.tabs, self.options = PageTabs(session), OptionStrip(session, self.board.viewport, self.commands)
        self.setCentralWidget(_column(self.tabs, self.board, self.options, stretched=self.board))
        self.source, self.model = (
            SourceSection(self.documents, self.importer, lambda: self.toggle_dock("Points")),
            ModelSection(session),
        )
        self.model.held.connect(self.board.hold)
        self.points = PointsTable(session)
        self.summary = SummaryTable(session, [self.commands[name] for name in ("prior", "save belief")])
        side = QScrollArea(widgetResizable=True)
        side.setFrameShape(QFrame.Shape.NoFrame)
        side.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        side.setWidget(_column(self.source, self.model))
        side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        side.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 36)
        self.docks = {
            "Settings": self._dock("Settings", side, _Area.LeftDockWidgetArea),
            "Points": self._dock("Points", self.points, _Area.RightDockWidgetArea),
            "Summary": self._dock("Summary", self.summary, _Area.BottomDockWidgetArea),
        }
        self.docks["Settings"].setTitleBarWidget(QWidget())
        self.setCorner(Qt.Corner.BottomLeftCorner, _Area.LeftDockWidgetArea)
        self.activity = Activity(
            [session.editor, session.background, self.documents.loader, self.documents.saver.worker], self._cancel
        )
        self.transport = Transport(session, self.player, self.commands, self.activity)
        bar = QToolBar("Steps", movable=False)
        bar.setObjectName("Steps")
        self.transport.setAutoFillBackground(True)
        bar.addWidget(self.transport)
        self.addToolBar(Qt.ToolBarArea.BottomToolBarArea, bar)

        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setAcceptDrops(True)
        self.setFocusProxy(self.board)
        QShortcut(Qt.Key.Key_Escape, self, self._escape)
        KeyInBoxes(self.commands["export"], self)
        self.documents.changed.connect(self._retitle)
        session.history.indexChanged.connect(self._retitle)
        self._restore_layout()
        self._retitle()
        self._built = True
        self.board.refresh()
        self.board.setFocus()

    def _dock(self, name: str, content: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        dock = QDockWidget(name, self)
        dock.setObjectName(name)
        dock.setFeatures(
            QDockWidget.DockWidgetFeature.DockWidgetClosable | QDockWidget.DockWidgetFeature.DockWidgetMovable
        )
        dock.setWidget(content)
        self.addDockWidget(area, dock)
        dock.setVisible(name == "Settings")
        return dock

    def _restore_layout(self) -> None:
        self.resize((self.screen().availableSize() - QSize(10, 44)).boundedTo(QSize(1400, 900)))  # less the frame
        restorers: dict[str, Callable[[QByteArray], bool]] = {
            "geometry": self.restoreGeometry,
            "layout": self.restoreState,
        }
        for key, restore in restorers.items():
            if isinstance(saved := QSettings().value(key), QByteArray):
                restore(saved)
        self.docks["Settings"].show()
        self.board.motion, self.board.viewport.preview = self.prefers("motion"), self.prefers("preview")

    def prefers(self, name: str) -> bool:
        return bool(QSettings().value(name, True, bool))

    def prefer(self, name: str, on: bool) -> None:
        QSettings().setValue(name, on)
        self.board.motion, self.board.viewport.preview = self.prefers("motion"), self.prefers("preview")

    @property
    def theme_name(self) -> str:
        return "dark" if self.palette().window().color().lightness() < 128 else "light"

    @property
    def _scale(self) -> float:
        """Type for presenting is as large as the screen's height leaves room for."""
        return min(max(self.screen().size().height() / 560, 1.2), 2.2) if self.presenting else 1.0

    def _restyle(self) -> None:
        self.board.set_look(Look(THEMES[self.theme_name], self._scale))

    def _retitle(self) -> None:
        title, unsaved = (self.documents.name.replace("[*]", "[*][*]") + "[*] – Bayescope", self.documents.unsaved)
        if (title, unsaved) != (self.windowTitle(), self.isWindowModified()):
            self.setWindowTitle(title)
            self.setWindowModified(unsaved)

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in recent_files():
            self._recent.addAction(str(path).replace("&", "&&"), partial(self._reopen, path))
        if self._recent.isEmpty():
            self._recent.addAction("Nothing yet").setEnabled(False)

    def _reopen(self, path: Path, *_: object) -> None:
        self.importer.open(path)

    def _name_undo(self) -> None:
        history = self.session.history
        for name, edit in (("undo", history.undoText()), ("redo", history.redoText())):
            self.commands[name].setText(f"&{name.capitalize()} {edit.lower()}".strip())

    def toggle_dock(self, name: str) -> None:
        self.docks[name].setVisible(not self.docks[name].isVisible())
        (self.points.table if name == "Points" and self.points.isVisible() else self.board).setFocus()

    def present(self, on: bool) -> None:
        if on == self.presenting:
            return
        self.presenting = on
        if on:
            self._normal = self.saveState(), self.windowState()
            for dock in self.docks.values():
                dock.hide()
        else:
            self.restoreState(self._normal[0])
        self.menuBar().setVisible(not on)
        self.options.setVisible(not on)
        self.tabs.setMaximumHeight(0 if on else 100)
        self.transport.set_scale(self._scale)
        self.setWindowState(Qt.WindowState.WindowFullScreen if on else self._normal[1])
        self._restyle()
        self.board.setFocus()

    def _cancel(self) -> None:
        """A save is stopped only if it is all that is going on."""
        if any(worker.busy for worker in (self.documents.loader, self.session.editor, self.session.background)):
            self.documents.loader.cancel()
            self.session.cancel()
        else:
            self.documents.saver.cancel()

    def _escape(self) -> None:
        if self.activity.isVisible():
            self._cancel()
        else:
            self.present(False)
        self.board.setFocus()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            # A control that was reached with Tab, or a table that was clicked, keeps the keys that work it.
            focus = self.focusWidget()
            typing = (
                isinstance(focus, QAbstractItemView | QComboBox)
                and event.text().isalnum()
                and event.modifiers() == Qt.KeyboardModifier.NoModifier
            )
            if typing or (
                event.key() in _CONTROL_KEYS
                and isinstance(focus, QAbstractButton | QSlider | QComboBox | QAbstractItemView | QTabBar)
            ):
                event.accept()
                return True
        elif event.type() == QEvent.Type.PaletteChange and self._built:
            self._restyle()
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(
            any(url.isLocalFile() for url in event.mimeData().urls())
            or (event.mimeData().hasText() and not event.mimeData().hasUrls())
        )

    def dropEvent(self, event: QDropEvent) -> None:
        if files := [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]:
            self.importer.open(Path(files[0]))
        else:
            self.importer.paste(text=event.mimeData().text())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def _leave(self) -> None:
        self._leaving = True
        QTimer.singleShot(0, self, self.close)  # this may be reached from within closeEvent

    def _reject_dialogs(self) -> None:
        for dialog in self.findChildren(QDialog):
            dialog.reject()

    def abandon(self) -> None:
        """The process is about to end. Back up unsaved work, complete the saves, and leave no export half done."""
        self.recovery.write_now()
        self.documents.saver.finish()
        self._reject_dialogs()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.player.stop()
        if self.documents.at_risk and not self._leaving:
            event.ignore()
            self.documents.leave(self._leave)
            return
        self.present(False)
        self._reject_dialogs()
        QSettings().setValue("geometry", self.saveGeometry())
        QSettings().setValue("layout", self.saveState())
        for part in (self.importer.following, self.documents, self.session, self.recovery):
            part.close()
