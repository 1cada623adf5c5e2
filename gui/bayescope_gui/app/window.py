"""The main window: it puts the parts in place, and takes keys, drops and the request to close."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QMimeData, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QShortcut
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QDialog,
    QMainWindow,
    QSlider,
    QTabBar,
    QToolBar,
    QWidget,
)

from bayescope.caching import cached_property
from bayescope.scene.theme import THEMES
from bayescope.scene.views import RESULT
from bayescope.study.study import Study
from bayescope_gui.app.appearance import Appearance, chosen_theme
from bayescope_gui.app.docks import Docks
from bayescope_gui.app.menus import fill_menu_bar
from bayescope_gui.app.workspace import Workspace
from bayescope_gui.documents.documents import Documents
from bayescope_gui.documents.importer import Importer
from bayescope_gui.documents.recovery import Recovery
from bayescope_gui.documents.typed import KeyInBoxes
from bayescope_gui.panels.activity import Activity
from bayescope_gui.panels.checks import CheckBar
from bayescope_gui.panels.header import Header
from bayescope_gui.panels.inputs import InputsBar
from bayescope_gui.panels.model import ModelSection
from bayescope_gui.panels.options import PlotOptions
from bayescope_gui.panels.side_bar import SideBar
from bayescope_gui.panels.source import SourceSection
from bayescope_gui.panels.transport import Transport
from bayescope_gui.plots.board import Board
from bayescope_gui.plots.painting import Look
from bayescope_gui.state.checking import Checking
from bayescope_gui.state.jobs import wait_for_dismissed_jobs
from bayescope_gui.state.player import Player
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.accessibility import Widget
from bayescope_gui.widgets.layouts import column

if TYPE_CHECKING:
    from bayescope_gui.panels.captions import CaptionList
    from bayescope_gui.panels.points import PointsTable
    from bayescope_gui.panels.summary import SummaryTable

_Area = Qt.DockWidgetArea
_CONTROL_KEYS = (Qt.Key.Key_Space, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End)


def _works_control(event: QKeyEvent, control: QWidget | None) -> bool:
    """Whether the key works a control that was reached with Tab, or a table that was clicked, and so is no shortcut."""
    if event.key() in _CONTROL_KEYS:
        return isinstance(control, QAbstractButton | QSlider | QComboBox | QAbstractItemView | QTabBar)
    typing = event.text().isalnum() and event.modifiers() == Qt.KeyboardModifier.NoModifier
    return typing and isinstance(control, QAbstractItemView | QComboBox)


def _local_files(dragged: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]


class Window(QMainWindow):
    """The plots of one study, with the panels around them.

    Attributes
    ----------
    session : Session
        Holds the study. Every other part shows it, or edits it through the session.
    commands : dict of QAction
        The menu items, by the names that `actions.menus` gives them.
    """

    def __init__(self, study: Study) -> None:
        self._leaving = False
        super().__init__()
        self.session = Session(study, self)
        self.player = Player(self.session)
        self.checking = Checking(self.session, self)
        self.documents = Documents(self.session, self)
        self.importer = Importer(self.documents)
        self.recovery = Recovery(self.documents)
        self.board = Board(self.session, Look(THEMES[chosen_theme()]))
        self.docks = Docks(self)
        self.appearance = Appearance(self, self.board, self.docks)
        self.appearance.apply_theme()  # before the controls exist, or each would be styled twice
        workspace = Workspace(
            self, self.session, self.player, self.documents, self.importer, self.board, self.docks, self.appearance
        )
        self.commands = fill_menu_bar(workspace)
        self._add_header()
        self._add_docks()
        self._add_plots()
        self._add_transport()

        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setAcceptDrops(True)
        self.setFocusProxy(self.board)
        QShortcut(Qt.Key.Key_Escape, self, self._escape)
        KeyInBoxes(self.commands["export"], self)
        self.documents.changed.connect(self._retitle)
        self.session.history.indexChanged.connect(self._retitle)
        self.appearance.presenting_changed.connect(self._show_presenting)
        self.appearance.restore_layout()
        self.docks["Settings"].show()
        self._retitle()
        self.board.refresh()
        self.board.setFocus()

    def _add_bar(self, name: str, content: QWidget, area: Qt.ToolBarArea) -> None:
        """Across the whole window, docks included."""
        bar = QToolBar(name, movable=False)
        bar.setObjectName(name)
        bar.addWidget(content)
        self.addToolBar(area, bar)

    def _add_header(self) -> None:
        self.header = Header(self.session, self.commands)
        self._add_bar("Header", self.header, Qt.ToolBarArea.TopToolBarArea)

    def _add_plots(self) -> None:
        self.inputs = InputsBar(self.session)
        self.checks = CheckBar(self.session, self.checking)
        self.setCentralWidget(column(self.board, self.inputs, self.checks, stretched=self.board))

    def _add_docks(self) -> None:
        self.source = SourceSection(self.documents, self.importer, lambda: self.docks.toggle("Points"))
        self.model = ModelSection(self.session)
        self.model.held.connect(self.board.hold)
        self.header.at_hand.held.connect(self.model.held)
        self.options = PlotOptions(self.session, self.board.viewport, self.commands)
        self.side_bar = SideBar(self.commands, self.source, self.model, self.options)
        self.docks.add("Settings", lambda: self.side_bar, _Area.LeftDockWidgetArea)
        self.docks.add("Points", lambda: self.points, _Area.RightDockWidgetArea)
        self.docks.add("Captions", lambda: self.captions, _Area.RightDockWidgetArea)
        self.docks.add("Summary", lambda: self.summary, _Area.BottomDockWidgetArea)
        self.session.opened.connect(self._show_summary_with_result)
        self.docks["Settings"].setTitleBarWidget(QWidget())

    @cached_property
    def points(self) -> "PointsTable":
        """The table of points. Like the next two, it is imported and made when first needed."""
        from bayescope_gui.panels.points import PointsTable

        return self._adopted(PointsTable(self.session))

    @cached_property
    def captions(self) -> "CaptionList":
        """The author's list."""
        from bayescope_gui.panels.captions import CaptionList

        return self._adopted(CaptionList(self.session, self.commands))

    @cached_property
    def summary(self) -> "SummaryTable":
        """The table of estimates."""
        from bayescope_gui.panels.summary import SummaryTable

        questions = {"Reading…": self.commands["reading"], "Limit…": self.commands["limit"]}
        return self._adopted(
            SummaryTable(self.session, [self.commands["prior"], self.commands["save belief"]], questions)
        )

    def _adopted(self, panel: Widget) -> Widget:
        panel.setParent(self)
        return panel

    def _show_summary_with_result(self) -> None:
        study = self.session.study
        self.docks["Summary"].setVisible(study.view.page == RESULT and not study.captions)

    def _add_transport(self) -> None:
        workers = [*self.session.workers, self.documents.loader, self.documents.saver.worker]
        self.activity = Activity(workers, self._cancel)
        self.transport = Transport(self.session, self.player, self.commands, self.activity)
        self._add_bar("Steps", self.transport, Qt.ToolBarArea.BottomToolBarArea)

    def _retitle(self) -> None:
        name = self.documents.name.replace("[*]", "[*][*]")  # Qt shows its mark for unsaved work at a single [*]
        title = f"{name}[*] – Bayescope"
        unsaved = self.documents.unsaved
        if title != self.windowTitle() or unsaved != self.isWindowModified():
            self.setWindowTitle(title)
            self.setWindowModified(unsaved)

    def _show_presenting(self, on: bool) -> None:
        self.checks.set_presenting(on)
        self.header.set_scale(self.appearance.scale)

    def _cancel(self) -> None:
        """A save is stopped only if it is all that is going on."""
        if any(worker.busy for worker in (self.documents.loader, *self.session.workers)):
            self.documents.loader.cancel()
            self.session.cancel()
        else:
            self.documents.saver.cancel()

    def _escape(self) -> None:
        if self.activity.isVisible():
            self._cancel()
        elif self.board.enlarged and not self.appearance.presenting:
            self.board.toggle_enlarged()
        else:
            self.appearance.present(False)
        self.board.setFocus()

    def event(self, event: QEvent) -> bool:
        overriding = event.type() == QEvent.Type.ShortcutOverride
        if overriding and isinstance(event, QKeyEvent) and _works_control(event, self.focusWidget()):
            event.accept()
            return True
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        dragged = event.mimeData()
        is_text = dragged.hasText() and not dragged.hasUrls()
        event.setAccepted(is_text or bool(_local_files(dragged)))

    def dropEvent(self, event: QDropEvent) -> None:
        if files := _local_files(event.mimeData()):
            self.importer.open(files[0])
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
        wait_for_dismissed_jobs()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.player.stop()
        if self.documents.at_risk and not self._leaving:
            event.ignore()
            self.documents.leave(self._leave)
            return
        self.appearance.present(False)
        self._reject_dialogs()
        self.appearance.save_layout()
        self.hide()  # what follows waits for work to end
        for part in (self.importer.following, self.documents, self.checking, self.session, self.recovery):
            part.close()
        wait_for_dismissed_jobs()
