"""Stepping on a timer."""

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from bayescope.scene.views import page_of
from bayescope.study import captions
from bayescope.study.active_learning import ask, has_better_than_next, target_reached
from bayescope.study.fit import Fit
from bayescope.study.stepping import advance, can_advance, has_next_beat, staged
from bayescope_gui.state.session import Session

SPEEDS = (0.5, 1, 2, 5, 15, 60)
"""Steps a second."""
DEFAULT_SPEED = 2


def _asks(fit: Fit) -> bool:
    """Whether the next step asks for a point. A generator's earlier ones are stepped through, unless outdated."""
    study = fit.study
    waiting = study.step < study.points.count
    asking = study.view.asking and "information" in page_of(study).views and not has_next_beat(study)
    return asking and fit.ready and (waiting != study.endless or has_better_than_next(fit))


class Player(QObject):
    """Steps through the points, once or on a timer, which pauses at every caption."""

    changed = Signal()
    """Playing has begun or ended."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._run = object()  # the gesture that makes one edit of all the points asked for in a run
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._advance)
        self.set_speed(DEFAULT_SPEED)
        session.opened.connect(self.stop)

    @property
    def playing(self) -> bool:
        """Whether the timer is running."""
        return self._timer.isActive()

    def set_speed(self, speed: float) -> None:
        """Play at this many steps a second."""
        self._timer.setInterval(int(1000 / speed))

    def toggle(self) -> None:
        """Play or pause. At the end, playing begins again from the prior."""
        if self.playing:
            self.stop()
            return
        study = self._session.study
        if not can_advance(study):
            self._session.go_to(0)
        self._run = object()
        self._timer.start()
        self.changed.emit()
        self._advance()

    def stop(self) -> None:
        """Pause."""
        self._timer.stop()
        self.changed.emit()

    def step(self) -> None:
        """Absorb the next points; or, where the study is set to ask, the point that teaches most."""
        session = self._session
        if not _asks(session.fit):
            session.move(advance)
        elif reached := target_reached(session.fit):
            session.say(reached)
        else:
            self._ask()

    def _ask(self) -> None:
        """In a lesson this is a step like any other, and leaves nothing to save."""
        session = self._session
        only_a_step = bool(session.study.captions) and session.history.isClean()
        gesture = self._run if self.playing and not only_a_step else None
        session.edit("Ask for a point", lambda study: staged(study, ask(session.fit)), gesture)
        if only_a_step:
            session.history.setClean()

    def _advance(self) -> None:
        session = self._session
        study = self._session.study
        if not session.fit.ready:
            return
        self.step()
        now = session.study
        stuck = (now.step, now.view.beat) == (study.step, study.view.beat)
        if stuck or not can_advance(now) or captions.own(now):
            self.stop()
