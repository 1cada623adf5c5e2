"""The bar that steps through the points, with the caption beneath it."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSlider, QVBoxLayout, QWidget

from bayescope.scene.views import caption
from bayescope.study.stepping import next_step
from bayescope_gui.panels.activity import Activity
from bayescope_gui.state.player import SPEEDS, Player
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.accessibility import described, focused_by_tab, set_tip
from bayescope_gui.widgets.controls import Choice, Count, button, check
from bayescope_gui.widgets.labels import Notice, Ticker
from bayescope_gui.widgets.layouts import row

_GLYPHS: dict[str, list[tuple[float, ...]]] = {  # polygons on a 16 × 16 grid
    "first": [(3, 3, 5, 3, 5, 13, 3, 13), (13, 3, 13, 13, 5, 8)],
    "back": [(11, 3, 11, 13, 3.5, 8)],
    "last": [(13, 3, 11, 3, 11, 13, 13, 13), (3, 3, 3, 13, 11, 8)],
    "play": [(4, 3, 4, 13, 12.5, 8)],
    "pause": [(4, 3, 7, 3, 7, 13, 4, 13), (9, 3, 12, 3, 12, 13, 9, 13)],
}


class Transport(QWidget):
    def __init__(self, session: Session, player: Player, actions: Mapping[str, QAction], activity: Activity) -> None:
        super().__init__()
        self._session, self._player = session, player
        self.buttons: dict[str, QPushButton] = {}
        for name in ("first", "back", "next", "play", "last"):
            action = actions[name]
            self.buttons[name] = button(
                action.text().replace("&", ""), f"{action.statusTip()} ({action.shortcut().toString()})", action.trigger
            )
            if name in ("first", "back", "last"):
                self.buttons[name].setText("")
        self.buttons["next"].setStyleSheet(
            "QPushButton { background: #0072b2; color: white; font-weight: bold;"
            " border-radius: 4px; padding: 5px 18px }"
            "QPushButton:hover, QPushButton:focus { background: #1a88c6 }"
            "QPushButton:disabled { background: rgba(128, 128, 128, 110) }"
        )
        self.speed = Choice(
            "Speed",
            "Steps a second while playing",
            {str(speed): f"{speed} / s" for speed in SPEEDS},
            lambda key: player.set_speed(float(key)),
        )
        self.speed.display("2")
        self.chunk = Count(
            "Chunk", "How many points each step takes", 1, 100_000, lambda count: session.view(chunk=count)
        )
        self.by_batch = check("By batch", "Step a whole batch at a time", lambda on: session.view(by_batch=on))
        self.slider = focused_by_tab(described(QSlider(Qt.Orientation.Horizontal), "Step", "Scrub through the points"))
        self.slider.valueChanged.connect(session.go_to)
        self.counter = Ticker("Position", Qt.AlignmentFlag.AlignRight)
        self.caption, self.notice = Ticker("Caption", Qt.AlignmentFlag.AlignLeft), Notice()
        self._chunking = row("Chunk", self.chunk)
        self._extras = row(self.speed, self._chunking, self.by_batch)
        controls, words, layout = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        for widget in (*self.buttons.values(), self._extras, self.slider, self.counter):
            controls.addWidget(widget, int(widget is self.slider))
        for widget in (self.caption, self.notice, activity):
            words.addWidget(widget, int(widget is not activity))
        layout.addLayout(controls)
        layout.addLayout(words)
        layout.setContentsMargins(10, 5, 10, 6)
        self.set_scale(1.0)
        self._paint_icons()
        session.changed.connect(self.refresh)
        session.said.connect(self._say)
        player.changed.connect(self._paint_icons)
        self._said_at: object = None
        self.refresh()

    def set_scale(self, scale: float) -> None:
        """Above 1, as for presenting, the caption is large and the lesser controls go."""
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 1.15 * scale)
        self.caption.setFont(font)
        height = self.caption.fontMetrics().lineSpacing() * (2 if scale > 1 else 1) + 10
        self.caption.setFixedHeight(height)
        self.notice.setMinimumHeight(height)
        self._extras.setVisible(scale == 1)

    def _icon(self, name: str) -> QIcon:
        pixmap = QPixmap(64, 64)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.palette().buttonText())
            for polygon in _GLYPHS[name]:
                painter.drawPolygon([QPointF(4 * x, 4 * y) for x, y in zip(polygon[::2], polygon[1::2], strict=True)])
        return QIcon(pixmap)

    def _paint_icons(self) -> None:
        for name in ("first", "back", "last", "play"):
            self.buttons[name].setIcon(self._icon("pause" if name == "play" and self._player.playing else name))
        self.buttons["play"].setText("Pause" if self._player.playing else "Play")

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.buttons:
            self._paint_icons()

    def _say(self, text: str, trouble: bool) -> None:
        """A message takes the caption's place until the user next does something."""
        self._said_at = self._session.study
        self.notice.tell(text if len(text) < 400 else text[:400] + "…", trouble)
        set_tip(self.notice, text)
        self.caption.setVisible(not text)

    def refresh(self) -> None:
        study = self._session.study
        count, batches = study.points.count, study.view.by_batch and study.step < study.points.count
        if self._said_at is not None and self._said_at is not study:
            self._say("", False)
            self._said_at = None
        self.caption.display(caption(study))
        self.buttons["next"].setText(
            "Next batch" if batches else "Next point" if study.view.chunk == 1 else f"Next {study.view.chunk:,} points"
        )
        self.buttons["next"].setEnabled(next_step(study) > study.step)
        self.chunk.display(study.view.chunk)
        self._chunking.setEnabled(not study.view.by_batch)
        self.by_batch.setVisible(len(study.batches) > 1 or study.view.by_batch)
        self.by_batch.setChecked(study.view.by_batch)
        self.slider.blockSignals(True)
        self.slider.setRange(0, count)
        self.slider.setPageStep(max(1, count // 10))
        self.slider.setValue(study.step)
        self.slider.blockSignals(False)
        self.counter.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * (2 * len(f"{count:,}") + 5))
        self.counter.display(f"{study.step:,} of {count:,}")
