"""The lessons as cards, in course order. Each has a thumbnail that is drawn from the lesson itself."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRect, QRectF, Qt, Signal
from PySide6.QtGui import QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QFrame, QGridLayout, QHBoxLayout, QPushButton, QScrollArea, QVBoxLayout, QWidget

from bayescope.progress import Progress
from bayescope.scene.cover import cover_of
from bayescope.scene.marks import Panel
from bayescope.study.lessons import lesson_card, lesson_names
from bayescope_gui.plots.painting import Brush, Look
from bayescope_gui.state.jobs import Worker
from bayescope_gui.widgets.accessibility import described
from bayescope_gui.widgets.controls import button
from bayescope_gui.widgets.labels import bold_label

_CARD_DIGITS = 28
"""The least width of a card, counted in digits so that it follows the system's font."""
_PICTURE_HEIGHT = 76
_WORD_LINES = 4
_PADDING = 7
_THUMBNAIL_SCALE = 0.65
_SHARE_OF_WINDOW = 0.97
_covers: dict[str, Panel] = {}
"""Those that have been made, by the lesson's name. They never change."""


class _Card(QPushButton):
    """A lesson's thumbnail, with its number, its title and its blurb."""

    def __init__(self, name: str, number: int, look: Look) -> None:
        super().__init__()
        card = lesson_card(name)
        described(self, card.title, "")
        self.setAccessibleDescription(card.blurb)
        self._name = name
        self._title = f"{number}  {card.title}"
        self._blurb = card.blurb
        self._look = Look(look.theme, _THUMBNAIL_SCALE)
        metrics = self.fontMetrics()
        self.setFixedHeight(_PICTURE_HEIGHT + _WORD_LINES * metrics.lineSpacing() + 3 * _PADDING)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        inside = self.rect().adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING)
        with QPainter(self) as painter:
            self._paint_words(painter, inside.adjusted(0, _PICTURE_HEIGHT + _PADDING, 0, _PADDING))
            self._paint_cover(painter, QRectF(inside.x(), inside.y(), inside.width(), _PICTURE_HEIGHT))

    def _paint_words(self, painter: QPainter, room: QRect) -> None:
        flags = int(Qt.AlignmentFlag.AlignTop) | int(Qt.TextFlag.TextWordWrap)
        for text, bold, ink in (
            (self._title, True, self._look.theme.ink),
            (self._blurb, False, self._look.theme.faint_ink),
        ):
            font = QFont(self.font())
            font.setBold(bold)
            painter.setFont(font)
            painter.setPen(ink)
            room.setTop(painter.drawText(room, flags, text).bottom() + 1)

    def _paint_cover(self, painter: QPainter, area: QRectF) -> None:
        painter.fillRect(area, self._look.theme.paper)
        if panel := _covers.get(self._name):
            painter.setClipRect(area)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            brush = Brush(painter, area, (panel.x.span, panel.y.span), self._look)
            for mark in panel.marks:
                brush.paint(mark)


class Gallery(QDialog):
    """Offers every lesson, with the other ways to begin beside them.

    Parameters
    ----------
    others
        What each of the other ways does, by the text of its button.
    """

    chosen = Signal(str)
    """The name of a lesson."""

    def __init__(self, window: QWidget, look: Look, others: dict[str, Callable[[], object]]) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Lessons")
        self.resize(window.size() * _SHARE_OF_WINDOW)
        self.cards = {name: _Card(name, number, look) for number, name in enumerate(lesson_names(), 1)}
        top = QHBoxLayout()
        top.addWidget(bold_label("A course in Bayesian learning, from a coin to a regression"), 1)
        for text, begin in (others | {"Close": lambda: None}).items():
            top.addWidget(button(text, "", partial(self._leave_for, begin)))
        layout = QVBoxLayout(self)
        layout.addLayout(top)
        layout.addWidget(self._shelf())
        next(iter(self.cards.values())).setFocus()
        self.worker = Worker(self)
        self.worker.progressed.connect(self._show_covers)
        self.finished.connect(self.worker.dismiss)
        self.worker.run("Drawing the lessons", _make_covers, self._show_covers)

    def _shelf(self) -> QScrollArea:
        shelf = QScrollArea(widgetResizable=True)
        shelf.setFrameShape(QFrame.Shape.NoFrame)
        shelf.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        shelf.setWidget(sheet := QWidget())
        grid = QGridLayout(sheet)
        grid.setContentsMargins(0, 0, 0, 0)
        card_width = self.fontMetrics().horizontalAdvance("0") * _CARD_DIGITS + grid.spacing()
        columns = max(1, (self.width() - 4 * _PADDING) // card_width)
        for number, (name, card) in enumerate(self.cards.items()):
            grid.addWidget(card, *divmod(number, columns))
            card.clicked.connect(partial(self._leave_for, partial(self.chosen.emit, name)))
        grid.setRowStretch(grid.rowCount(), 1)
        return shelf

    def _show_covers(self, _: object) -> None:
        for card in self.cards.values():
            card.update()

    def _leave_for(self, begin: Callable[[], object], *_: object) -> None:
        self.accept()
        begin()


def _make_covers(progress: Progress) -> None:
    names = lesson_names()
    for number, name in enumerate(names, 1):
        if name not in _covers:
            _covers[name] = cover_of(name)
        progress(number / len(names))
