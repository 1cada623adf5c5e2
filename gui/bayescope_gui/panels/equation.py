"""The model, written out with its priors."""

import re

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QLabel, QSizePolicy

from bayescope.study.equations import model_lines
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.accessibility import set_tip
from bayescope_gui.widgets.labels import SERIFS

_REFRESH_MS = 100
"""Numbers cannot be read at 60 frames a second, so they leave that time to the plots."""
_SIZE = 1.08
_WITHIN_A_TERM = r" (?=·)|(?<=[·+]) "
"""The spaces at which a line should not break."""


class Equation(QLabel):
    """The study's likelihood and priors in a few lines. The tooltip has them in full."""

    def __init__(self, session: Session) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.setAccessibleName("Equation")
        self.setProperty("look", "equation")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        font = QFont(SERIFS)
        font.setPointSizeF(self.font().pointSizeF() * _SIZE)
        self.setFont(font)
        self._session = session
        self._shown: object = None
        self._due = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._due.timeout.connect(self._write)
        session.changed.connect(self._schedule)
        session.opened.connect(self._write)
        self._write()

    def hold(self, held: bool) -> None:
        """Keep the height while a slider below is grasped, which would else move from under the pointer."""
        self.setMinimumHeight(self.height() if held else 0)
        self.setMaximumHeight(self.height() if held else self.screen().size().height())

    def _schedule(self) -> None:
        study = self._session.study
        if (study.engine, study.columns) != self._shown and not self._due.isActive():
            self._due.start()

    def _write(self) -> None:
        study = self._session.study
        self._shown = study.engine, study.columns
        lines = "\n".join(model_lines(study, brief=True))
        self.setText(re.sub(_WITHIN_A_TERM, "\N{NO-BREAK SPACE}", lines))
        set_tip(self, "\n".join(model_lines(study)))
