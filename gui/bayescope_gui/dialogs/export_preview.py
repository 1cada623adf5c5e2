"""The pane of the export dialog that shows a picture or a text."""

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontDatabase, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QPlainTextEdit, QStackedWidget, QWidget

from bayescope_gui.widgets.accessibility import described

_MARGIN = 10
_SQUARE = 8
_LIGHT_CHEQUERS = ("#ffffff", "#e8e8e8")
_DARK_CHEQUERS = ("#202020", "#343434")


def _chequers(dark: bool) -> QImage:
    """Two squares by two, to be tiled."""
    colours = _DARK_CHEQUERS if dark else _LIGHT_CHEQUERS
    tile = QImage(2, 2, QImage.Format.Format_RGB32)
    for x in range(2):
        for y in range(2):
            tile.setPixelColor(x, y, QColor(colours[(x + y) % 2]))
    return tile.scaled(2 * _SQUARE, 2 * _SQUARE)


class Picture(QWidget):
    """An image, scaled to fit. Chequers show through where it is transparent."""

    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.dark = False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(128, 128, 128, 50))
            if self.image.isNull():
                return
            room = QSizeF(self.width() - 2 * _MARGIN, self.height() - 2 * _MARGIN)
            place = QRectF()
            place.setSize(QSizeF(self.image.size()).scaled(room, Qt.AspectRatioMode.KeepAspectRatio))
            place.moveCenter(QRectF(self.rect()).center())
            painter.fillRect(place.toRect(), _chequers(self.dark))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(place.toRect(), self.image)


class PreviewPane(QStackedWidget):
    """Shows what an export would hold, as a picture or as text."""

    def __init__(self) -> None:
        super().__init__()
        self.picture = Picture()
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        for widget in (self.picture, self.text):
            self.addWidget(described(widget, "Preview", "What will be exported"))
        self.setMinimumSize(360, 260)

    @property
    def room(self) -> tuple[int, int]:
        """The width and height, in device pixels, that a picture can take."""
        ratio = self.devicePixelRatioF()
        return round((self.width() - 2 * _MARGIN) * ratio), round((self.height() - 2 * _MARGIN) * ratio)

    def display(self, content: bytes | str, dark: bool = False) -> None:
        """Show a PNG or a text. No bytes leave the pane empty."""
        if isinstance(content, str):
            self.text.setPlainText(content)
            self.setCurrentWidget(self.text)
        else:
            self.picture.image = QImage.fromData(content)
            self.picture.dark = dark
            self.picture.update()
            self.setCurrentWidget(self.picture)
