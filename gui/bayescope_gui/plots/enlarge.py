"""The button in a plot's title row that makes it fill the page, and takes it back."""

from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from bayescope_gui.plots.painting import Look
from bayescope_gui.plots.primitives import colour_of, pen_of

# As shares of the button's side.
_OUTER = 0.3
"""From its centre to the outer end of each arrow, across and up."""
_INNER = 0.07
_BARB = 0.2
_LINE_WIDTH = 0.075


class EnlargeButton(QAbstractButton):
    """Two arrows that point apart, or together while the plot is enlarged."""

    def __init__(self, parent: QWidget, look: Look) -> None:
        super().__init__(parent)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.present(look, enlarged=False)

    def present(self, look: Look, enlarged: bool) -> None:
        """Take on a look, and offer the way back if the plot is `enlarged`."""
        self._look = look
        self._enlarged = enlarged
        name = "Show all the plots" if enlarged else "Enlarge this plot"
        self.setAccessibleName(name)
        self.setToolTip(f"{name}, or double-click its title")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._look.theme
        side = self.height()
        tail, tip = (_OUTER, _INNER) if self._enlarged else (_INNER, _OUTER)
        barb = tip + (_BARB if self._enlarged else -_BARB)
        ends = [(tail, tail), (barb, tip), (tip, barb)]
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour_of(theme.grid if self.underMouse() else theme.paper))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(self.width() / 2, side / 2)
            painter.setPen(pen_of(theme.faint_ink, 1.0, _LINE_WIDTH * side, False))
            for reach in (side, -side):
                painter.drawLines([QLineF(x * reach, -y * reach, tip * reach, -tip * reach) for x, y in ends])
