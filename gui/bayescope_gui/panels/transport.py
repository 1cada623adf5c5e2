"""The bar that steps through the points."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QPalette
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from bayescope.study.stepping import can_advance, has_next_beat
from bayescope.study.study import Study
from bayescope_gui.panels.activity import Activity
from bayescope_gui.panels.outcomes import OutcomeBar
from bayescope_gui.state.player import DEFAULT_SPEED, SPEEDS, Player
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.accessibility import described, focused_by_tab
from bayescope_gui.widgets.controls import Choice, Count, action_button, check
from bayescope_gui.widgets.glyphs import GlyphButton
from bayescope_gui.widgets.labels import Ticker
from bayescope_gui.widgets.layouts import row
from bayescope_gui.widgets.marked_slider import MarkedSlider

_LARGEST_CHUNK = 100_000


def _next_text(study: Study) -> str:
    if has_next_beat(study):
        return "Go on"
    if study.view.by_batch and study.step < study.points.count:
        return "Next batch"
    if study.view.chunk == 1:
        return "Next point"
    return f"Next {study.view.chunk:,} points"


class Transport(QWidget):
    """Buttons and a slider for stepping, outcomes by hand, and the progress of any work. The slider marks captions."""

    def __init__(self, session: Session, player: Player, actions: Mapping[str, QAction], activity: Activity) -> None:
        super().__init__()
        self._session = session
        self._player = player
        self._room: object = None
        self.next = action_button(actions["next"], tip=f"{actions['next'].statusTip()} (Space)")
        self.next.setProperty("look", "primary")
        self.play = GlyphButton.of(actions["play"], "play", "Play")
        first, back, last = (GlyphButton.of(actions[name], name, flat=True) for name in ("first", "back", "last"))
        self.slider = focused_by_tab(described(MarkedSlider(), "Step", "Scrub through the points. A dot is a caption"))
        self.slider.valueChanged.connect(session.go_to)
        self.counter = Ticker("Position", Qt.AlignmentFlag.AlignRight, QPalette.ColorRole.Window)
        self.outcomes = OutcomeBar(session, actions)
        self.by_batch = check("By batch", "Step a whole batch at a time", lambda on: session.view(by_batch=on))
        pace = self._make_pace()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 5, 10, 5)
        layout.setSpacing(4)
        for widget in (first, back, self.next, self.play, last, *pace, self.by_batch, self.outcomes):
            layout.addWidget(widget)
        layout.addWidget(self.slider, 1)
        layout.addWidget(self.counter)
        layout.addWidget(activity)
        session.changed.connect(self.refresh)
        player.changed.connect(self._offer_play_or_pause)
        self.refresh()

    def _make_pace(self) -> tuple[QPushButton, QWidget]:
        """A button, and the controls that it unfolds."""
        speeds = {str(speed): f"{speed} / s" for speed in SPEEDS}
        speed = Choice("Speed", "Steps a second while playing", speeds, lambda key: self._player.set_speed(float(key)))
        speed.display(str(DEFAULT_SPEED))
        tip = "How many points each step takes"
        self.chunk = Count(
            "Step by", tip, 1, _LARGEST_CHUNK, lambda count: self._session.view(chunk=count), self._session.complain
        )
        self._chunking = row("Step by", self.chunk)
        pace = row(self._chunking, speed)
        pace.hide()
        unfold = GlyphButton("more", "Pace", "Set how many points a step takes, and how fast they play", flat=True)
        unfold.setCheckable(True)
        unfold.toggled.connect(pace.setVisible)
        return unfold, pace

    def _offer_play_or_pause(self) -> None:
        offered = "pause" if self._player.playing else "play"
        self.play.display(offered)
        self.play.setText(offered.capitalize())

    def refresh(self) -> None:
        """Show the session's study."""
        study = self._session.study
        if (text := _next_text(study)) != self.next.text():
            # "Go on" is short, and the buttons beside it must stay under the pointer.
            self.next.setMinimumWidth(self.next.width() if has_next_beat(study) and self.isVisible() else 0)
            self.next.setText(text)
        self.next.setEnabled(can_advance(study))
        self.outcomes.display(study)
        self.chunk.display(study.view.chunk)
        self._chunking.setEnabled(not study.view.by_batch)
        self.by_batch.setVisible(len(study.batches) > 1 or study.view.by_batch)
        self.by_batch.setChecked(study.view.by_batch)
        self.slider.mark([caption.step for caption in study.captions if caption.step <= study.points.count])
        self._show_position(study.step, study.points.count)

    def _show_position(self, step: int, count: int) -> None:
        with QSignalBlocker(self.slider):
            if count != self.slider.maximum():
                self.slider.setRange(0, count)
                self.slider.setPageStep(max(1, count // 10))
            self.slider.setValue(step)
        # Room for the widest text, so that the slider holds still.
        characters = len(f"{count:,} of {count:,}") + 1
        if (room := (characters, self.font())) != self._room:
            self._room = room
            self.counter.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * characters)
        self.counter.display(f"{step:,} of {count:,}")
