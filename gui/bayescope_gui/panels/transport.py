"""The bar that steps through the points, with the caption beneath it."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSlider, QVBoxLayout, QWidget

from bayescope.scene.narration import caption
from bayescope.study.stepping import can_advance
from bayescope.study.study import Study
from bayescope_gui.panels.activity import Activity
from bayescope_gui.panels.glyphs import glyph
from bayescope_gui.panels.outcomes import OutcomeBar
from bayescope_gui.state.player import DEFAULT_SPEED, SPEEDS, Player
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.accessibility import described, focused_by_tab, set_tip
from bayescope_gui.widgets.controls import Choice, Count, action_button, check
from bayescope_gui.widgets.labels import Notice, Ticker
from bayescope_gui.widgets.layouts import row

_ICON_ONLY = ("first", "back", "last")
_NEXT_STYLE = (
    "QPushButton { background: #0072b2; color: white; font-weight: bold; border-radius: 4px; padding: 5px 18px }"
    "QPushButton:hover, QPushButton:focus { background: #1a88c6 }"
    "QPushButton:disabled { background: rgba(128, 128, 128, 110) }"
)
_LARGEST_CHUNK = 100_000
_CAPTION_SIZE = 1.15
"""As a multiple of the size of the controls' type."""
_LONGEST_MESSAGE = 400
"""In characters. The tooltip has the rest."""


def _next_text(study: Study) -> str:
    if study.view.by_batch and study.step < study.points.count:
        return "Next batch"
    if study.view.chunk == 1:
        return "Next point"
    return f"Next {study.view.chunk:,} points"


class Transport(QWidget):
    """Buttons and a slider for stepping, and outcomes by hand.

    Beneath them is the caption or a message, and the progress of any work.

    Attributes
    ----------
    buttons : dict of QPushButton
        By the name of the action that each triggers.
    notice : Notice
        The window's message line.
    """

    def __init__(self, session: Session, player: Player, actions: Mapping[str, QAction], activity: Activity) -> None:
        super().__init__()
        self._session = session
        self._player = player
        self._said_at: Study | None = None
        self.buttons: dict[str, QPushButton] = {}
        for name in ("first", "back", "next", "play", "last"):
            action = actions[name]
            self.buttons[name] = action_button(action, tip=f"{action.statusTip()} ({action.shortcut().toString()})")
        for name in _ICON_ONLY:
            self.buttons[name].setText("")
        self.buttons["next"].setStyleSheet(_NEXT_STYLE)
        speeds = {str(speed): f"{speed} / s" for speed in SPEEDS}
        self.speed = Choice("Speed", "Steps a second while playing", speeds, lambda key: player.set_speed(float(key)))
        self.speed.display(str(DEFAULT_SPEED))
        self.chunk = Count(
            "Chunk", "How many points each step takes", 1, _LARGEST_CHUNK, lambda count: session.view(chunk=count)
        )
        self.by_batch = check("By batch", "Step a whole batch at a time", lambda on: session.view(by_batch=on))
        self.slider = focused_by_tab(described(QSlider(Qt.Orientation.Horizontal), "Step", "Scrub through the points"))
        self.slider.valueChanged.connect(session.go_to)
        self.counter = Ticker("Position", Qt.AlignmentFlag.AlignRight)
        self.caption = Ticker("Caption", Qt.AlignmentFlag.AlignLeft)
        self.notice = Notice()
        self.outcomes = OutcomeBar(session, actions)
        self._chunking = row("Chunk", self.chunk)
        self._extras = row(self.speed, self._chunking, self.by_batch)
        self._lay_out(activity)
        self.set_scale(1.0)
        self._paint_icons()
        session.changed.connect(self.refresh)
        session.said.connect(self._say)
        player.changed.connect(self._paint_icons)
        self.refresh()

    def _lay_out(self, activity: Activity) -> None:
        controls = QHBoxLayout()
        for widget in (*self.buttons.values(), self.outcomes, self._extras):
            controls.addWidget(widget)
        controls.addWidget(self.slider, 1)
        controls.addWidget(self.counter)
        words = QHBoxLayout()
        words.addWidget(self.caption, 1)
        words.addWidget(self.notice, 1)
        words.addWidget(activity)
        layout = QVBoxLayout(self)
        layout.addLayout(controls)
        layout.addLayout(words)
        layout.setContentsMargins(10, 5, 10, 6)

    def set_scale(self, scale: float) -> None:
        """Scale the caption's type. Above 1, as for presenting, it gets two lines and the lesser controls go."""
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * _CAPTION_SIZE * scale)
        self.caption.setFont(font)
        lines = 2 if scale > 1 else 1
        height = lines * self.caption.fontMetrics().lineSpacing() + 10
        self.caption.setFixedHeight(height)
        self.notice.setMinimumHeight(height)
        self._extras.setVisible(scale == 1)

    def _paint_icons(self) -> None:
        ink = self.palette().buttonText()
        for name in _ICON_ONLY:
            self.buttons[name].setIcon(glyph(name, ink))
        offered = "pause" if self._player.playing else "play"
        self.buttons["play"].setIcon(glyph(offered, ink))
        self.buttons["play"].setText(offered.capitalize())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.buttons:
            self._paint_icons()

    def _say(self, text: str, trouble: bool) -> None:
        """A message takes the caption's place until the user next does something."""
        self._said_at = self._session.study
        self.notice.tell(text if len(text) < _LONGEST_MESSAGE else text[:_LONGEST_MESSAGE] + "…", trouble)
        set_tip(self.notice, text)
        self.caption.setVisible(not text)

    def refresh(self) -> None:
        """Show the session's study."""
        study = self._session.study
        if self._said_at is not None and self._said_at is not study:
            self._say("", False)
            self._said_at = None
        self.caption.display(caption(study))
        self.buttons["next"].setText(_next_text(study))
        self.buttons["next"].setEnabled(can_advance(study))
        self.outcomes.display(study)
        self.chunk.display(study.view.chunk)
        self._chunking.setEnabled(not study.view.by_batch)
        self.by_batch.setVisible(len(study.batches) > 1 or study.view.by_batch)
        self.by_batch.setChecked(study.view.by_batch)
        self._show_position(study.step, study.points.count)

    def _show_position(self, step: int, count: int) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, count)
            self.slider.setPageStep(max(1, count // 10))
            self.slider.setValue(step)
        # Room for the widest text, so that the slider holds still.
        characters = len(f"{count:,} of {count:,}") + 1
        self.counter.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * characters)
        self.counter.display(f"{step:,} of {count:,}")
