"""The pane of the export dialog that shows a picture or a text."""

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontDatabase, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QPlainTextEdit, QStackedWidget, QWidget

from bayescope_gui.widgets.accessibility import described

_MARGIN, _SQUARE = 10, 8
_CHEQUERS = {False: ("#ffffff", "#e8e8e8"), True: ("#202020", "#343434")}


class Picture(QWidget):
    """An image, scaled to fit. Chequers show through where it is transparent."""

    def __init__(self) -> None:
        super().__init__()
        self.image, self.dark = QImage(), False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(128, 128, 128, 50))
            if self.image.isNull():
                return
            room = QSizeF(self.width() - 2 * _MARGIN, self.height() - 2 * _MARGIN)
            place = QRectF()
            place.setSize(QSizeF(self.image.size()).scaled(room, Qt.AspectRatioMode.KeepAspectRatio))
            place.moveCenter(QRectF(self.rect()).center())
            tile = QImage(2, 2, QImage.Format.Format_RGB32)
            for cell in range(4):
                tile.setPixelColor(cell % 2, cell // 2, QColor(_CHEQUERS[self.dark][cell in (1, 2)]))
            painter.fillRect(place.toRect(), tile.scaled(2 * _SQUARE, 2 * _SQUARE))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(place.toRect(), self.image)


class PreviewPane(QStackedWidget):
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
        """The device pixels that a picture can take."""
        ratio = self.devicePixelRatioF()
        return round((self.width() - 2 * _MARGIN) * ratio), round((self.height() - 2 * _MARGIN) * ratio)

    def display(self, content: bytes | str, dark: bool = False) -> None:
        """Show a PNG or a text. No bytes leave the pane empty."""
        if isinstance(content, str):
            self.text.setPlainText(content)
            self.setCurrentWidget(self.text)
        else:
            self.picture.image, self.picture.dark = QImage.fromData(content), dark
            self.picture.update()
            self.setCurrentWidget(self.picture)
