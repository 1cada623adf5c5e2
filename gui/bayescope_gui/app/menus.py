"""The menu bar, built from the table of actions."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QKeySequence, QUndoStack
from PySide6.QtWidgets import QMenu

from bayescope_gui.app.action import Action
from bayescope_gui.app.actions import menus
from bayescope_gui.app.workspace import Workspace
from bayescope_gui.documents.recent import recent_files
from bayescope_gui.state.session import Session


def _shortcuts(action: Action) -> list[QKeySequence]:
    """Each key once, since Qt ignores a shortcut that is given twice. A standard key differs between systems."""
    sequences: list[QKeySequence] = []
    for key in action.keys:
        if isinstance(key, QKeySequence.StandardKey):
            sequences += QKeySequence.keyBindings(key)[:1]
        else:
            sequences.append(QKeySequence(key))
    distinct = {sequence.toString(): sequence for sequence in sequences}
    return list(distinct.values())


def _add_item(menu: QMenu, action: Action, workspace: Workspace) -> QAction:
    item = QAction(action.text, workspace.window, statusTip=action.tip, checkable=bool(action.checked))
    item.triggered.connect(lambda *_: action.trigger(workspace))
    if checked := action.checked:
        menu.aboutToShow.connect(lambda: item.setChecked(checked(workspace)))
    if action.apart:
        menu.addSeparator()
    menu.addAction(item)
    workspace.window.addAction(item)  # so that its keys work while the bar is hidden
    return item


class _Offer:
    """Keeps the menus to the actions that apply to the session's study, each with its text and its keys."""

    def __init__(self, session: Session, items: Mapping[Action, QAction]) -> None:
        self._session = session
        self._items = items
        self._shown: object = None

    def refresh(self) -> None:
        study = self._session.study
        if (watched := (study.engine.capabilities, study.columns)) == self._shown:
            return
        self._shown = watched
        taken: list[QKeySequence] = []
        for action, item in self._items.items():
            applies = bool(action.applies(study))
            keys = [key for key in _shortcuts(action) if applies and key not in taken]
            taken += keys
            item.setVisible(applies)
            item.setShortcuts(keys)
            if applies and action.text_for:
                item.setText(action.text_for(study))


def _recent_menu(workspace: Workspace) -> QMenu:
    menu = QMenu("Open &recent", workspace.window)

    def reopen(path: Path, *_: object) -> None:
        workspace.importer.open(path)

    def fill() -> None:
        menu.clear()
        for path in recent_files():
            menu.addAction(str(path).replace("&", "&&"), partial(reopen, path))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    menu.aboutToShow.connect(fill)
    return menu


def _name_undo_and_redo(items: Mapping[str, QAction], history: QUndoStack) -> None:
    items["undo"].setText(f"&Undo {history.undoText().lower()}".strip())
    items["redo"].setText(f"&Redo {history.redoText().lower()}".strip())


def fill_menu_bar(workspace: Workspace) -> dict[str, QAction]:
    """Give the window its menus and its keys, and return the menu items by the names of their actions."""
    items: dict[str, QAction] = {}
    by_path: dict[str, QMenu] = {}
    table = menus()
    for path, actions in table.items():
        parent_path, _, title = path.rpartition("/")
        parent = by_path[parent_path] if parent_path else workspace.window.menuBar()
        by_path[path] = parent.addMenu(title)
        for action in actions:
            items[action.name] = _add_item(by_path[path], action, workspace)
    by_path["&File"].insertMenu(items["batch"], _recent_menu(workspace))
    by_path["&Edit"].aboutToShow.connect(lambda: _name_undo_and_redo(items, workspace.session.history))
    offer = _Offer(workspace.session, {action: items[action.name] for actions in table.values() for action in actions})
    offer.refresh()
    workspace.session.changed.connect(lambda: offer.refresh())  # Qt would not keep a bound method's object alive
    return items
