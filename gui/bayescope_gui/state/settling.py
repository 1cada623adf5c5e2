"""Finding the length and the sd that a model leaves open, without holding up the window."""

import math
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer

from bayescope.study.process import is_settled, settled
from bayescope_gui.state.session import Session


class Settling(QObject):
    """Shows the session's study `settled`, as soon as the background has that. It is no edit, and is not undone."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._held = False
        self._due = QTimer(self, singleShot=True, interval=0)
        self._due.timeout.connect(self._settle)
        session.changed.connect(self._schedule)
        self._schedule()

    def hold(self, held: bool) -> None:
        """Leave the study as it is for as long as a slider is grasped."""
        self._held = held
        self._schedule()

    def _schedule(self) -> None:
        if not (self._held or is_settled(self._session.study)):
            self._due.start()

    def _settle(self) -> None:
        session = self._session
        study = session.study
        if self._held or is_settled(study):
            return
        key = ("settled", study.rivals)
        found = session.fit.scheduler.result(key, math.inf, partial(settled, study), stand_in=False)
        if found is None:
            session.catch_up()
        else:
            fields = {name: getattr(found, name) for name in ("model", "rivals", "scales", "stated")}
            session.show(replace(study, **fields))
