"""What the mouse does on a plot of functions while the truth is hidden."""

from PySide6.QtCore import QPointF, Qt

from bayescope.scene.context import Pointer
from bayescope.study.verdict import draw_guess
from bayescope_gui.plots.handlers import Ask, Drag, pointer_within
from bayescope_gui.plots.plot import Plot


class _Pen(Drag):
    def __init__(self, handler: Ask, pointer: Pointer) -> None:
        self._handler = handler
        self._place = pointer.at["x"], pointer.at["y"]

    def move(self, plot: Plot, position: QPointF) -> None:
        at = pointer_within(plot, position).at
        if not {"x", "y"} <= at.keys():
            return  # a key changed the plot under the drag
        start = self._place
        end = at["x"], at["y"]
        self._place = end
        self._handler.session.edit("Draw a guess", lambda study: draw_guess(study, start, end), self)

    def click(self, plot: Plot, pointer: Pointer) -> None:
        self._handler.click(plot, pointer)


class AskOrGuess(Ask):
    """A click asks the generator for a point at that x, and a drag draws the guess."""

    def cursor(self, pointer: Pointer) -> Qt.CursorShape:
        return Qt.CursorShape.CrossCursor

    def grab(self, plot: Plot, pointer: Pointer) -> Drag | None:
        return _Pen(self, pointer)
