"""The parts of a window that actions work on."""

from dataclasses import dataclass

from PySide6.QtWidgets import QMainWindow

from bayescope_gui.app.appearance import Appearance
from bayescope_gui.app.docks import Docks
from bayescope_gui.documents.documents import Documents
from bayescope_gui.documents.importer import Importer
from bayescope_gui.plots.board import Board
from bayescope_gui.state.player import Player
from bayescope_gui.state.session import Session


@dataclass(frozen=True)
class Workspace:
    """All that an action may use. `window` is there to be closed, and to be the parent of dialogs."""

    window: QMainWindow
    session: Session
    player: Player
    documents: Documents
    importer: Importer
    board: Board
    docks: Docks
    appearance: Appearance
