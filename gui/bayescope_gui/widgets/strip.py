"""A row of controls that takes another line rather than widen the window."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import QWidget

_SIDE_MARGIN = 8
_LINE_MARGIN = 3
_SPACING = 14


class Strip(QWidget):
    """Lays out the parts that are not hidden from left to right, on as many lines as they need."""

    def __init__(self) -> None:
        super().__init__()
        self._in_order: Sequence[QWidget] = ()
        self._corner: QWidget | None = None

    def fill(self, parts: Sequence[QWidget], corner: QWidget) -> None:
        """Take the parts. `corner` ends the first line, and keeps its room while hidden so that nothing moves."""
        self._in_order = parts
        self._corner = corner
        for widget in (*parts, corner):
            widget.setParent(self)

    def _in_use(self) -> list[QWidget]:
        return [part for part in self._in_order if not part.isHidden()]

    def minimumSizeHint(self) -> QSize:
        widest = max((part.sizeHint().width() for part in self._in_use()), default=0)
        return QSize(widest + 2 * _SIDE_MARGIN, self.height())

    def arrange(self) -> None:
        """Place the parts, and take the height that they need."""
        if not (corner := self._corner):
            return
        line_height = max(widget.sizeHint().height() for widget in (*self._in_order, corner))
        edge = self.width() - _SIDE_MARGIN
        corner_width = corner.sizeHint().width()
        corner.setGeometry(edge - corner_width, _LINE_MARGIN, corner_width, line_height)
        line_end = edge - corner_width - _SPACING
        left = _SIDE_MARGIN
        top = _LINE_MARGIN
        for part in self._in_use():
            width = part.sizeHint().width()
            if left + width > line_end:
                line_end = edge
                left = _SIDE_MARGIN
                top += line_height + _LINE_MARGIN
            part.setGeometry(left, top, width, line_height)
            left += width + _SPACING
        self.setFixedHeight(top + line_height + _LINE_MARGIN)
        self.updateGeometry()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Show):
            self.arrange()
        return super().event(event)
