"""The top of the window: the title, the pages, and the caption with what it offers."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QFont, QPalette
from PySide6.QtWidgets import QApplication, QHBoxLayout, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from bayescope.scene.narration import caption
from bayescope.study import captions
from bayescope.study.lessons import is_over, lesson_after
from bayescope.study.study import Study
from bayescope_gui.panels.at_hand import AtHand
from bayescope_gui.panels.pages import PageTabs
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.accessibility import set_tip
from bayescope_gui.widgets.controls import action_button
from bayescope_gui.widgets.glyphs import GlyphButton
from bayescope_gui.widgets.labels import Notice, Ticker
from bayescope_gui.widgets.layouts import row

# As multiples of the size of the controls' type.
_TITLE_SIZE = 1.5
_CAPTION_SIZE = 1.35
_CAPTION_LINES = 2
_LEAST_CAPTION_HEIGHT = 48
"""In pixels. A slider at hand then fits beside it, and so the plots never move."""
_LONGEST_MESSAGE = 400
"""In characters. The tooltip has the rest."""
_LEAST_TITLE_WIDTH = 120


class _Offer(NamedTuple):
    """The text of a button beside the caption, and when it is there."""

    text: str
    applies: Callable[[Study], object]


_OFFERS = {
    "restore": _Offer("Back to the lesson", captions.gave_way),
    "reveal": _Offer("Reveal", lambda study: study.view.quiz),
    "quiz": _Offer("Play again", lambda study: study.view.guess and not study.view.quiz),
    "next lesson": _Offer("Next lesson", lambda study: is_over(study) and lesson_after(study)),
    "gallery": _Offer("All lessons", lambda study: is_over(study) and not lesson_after(study)),
}
"""By the names of their actions."""


def _sized(size: float, bold: bool = False) -> QFont:
    font = QApplication.font()
    font.setPointSizeF(font.pointSizeF() * size)
    font.setBold(bold)
    return font


class Header(QWidget):
    """Says what is on screen, and what comes next.

    Attributes
    ----------
    notice : Notice
        The window's message line. A message takes the caption's place until the user next does something.
    """

    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session = session
        self._said_at: Study | None = None
        self.title = Ticker("Title", Qt.AlignmentFlag.AlignLeft, one_line=True)
        self.title.setMinimumWidth(_LEAST_TITLE_WIDTH)
        self.tabs = PageTabs(session)
        self.tabs.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.caption = Ticker("Caption", Qt.AlignmentFlag.AlignLeft, QPalette.ColorRole.Base)
        self.notice = Notice()
        self.at_hand = AtHand(session)
        self._offers = {name: action_button(actions[name], offer.text) for name, offer in _OFFERS.items()}
        self._place = Ticker("Caption number", Qt.AlignmentFlag.AlignHCenter, QPalette.ColorRole.Base)
        self._place.setFixedWidth(self.fontMetrics().horizontalAdvance("000 of 000"))
        earlier = GlyphButton.of(actions["previous caption"], "left", flat=True)
        later = GlyphButton.of(actions["next caption"], "right", flat=True)
        self._turning = row(earlier, self._place, later)
        theme = GlyphButton.of(actions["dark"], "theme", flat=True)
        self._lay_out([theme, GlyphButton.of(actions["present"], "screen", flat=True)])
        self.set_scale(1.0)
        session.changed.connect(self.refresh)
        session.said.connect(self._say)
        self.refresh()

    def _lay_out(self, switches: list[QPushButton]) -> None:
        top = QHBoxLayout()
        top.addWidget(self.title, 1)
        for widget in (self.tabs, *switches):
            top.addWidget(widget)
        words = QHBoxLayout()
        words.addWidget(self.caption, 1)
        words.addWidget(self.notice, 1)
        words.addWidget(self.at_hand)
        for offer in self._offers.values():
            offer.setProperty("look", "primary")
            words.addWidget(offer)
        words.addWidget(self._turning)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 0, 8, 3)
        layout.setSpacing(0)
        for line in (top, words):
            line.setSpacing(4)
            layout.addLayout(line)

    def set_scale(self, scale: float) -> None:
        """Scale the type. Above 1, as for presenting, the tabs go."""
        self.title.setFont(_sized(max(_TITLE_SIZE, scale), bold=True))
        self.title.setMinimumHeight(self.title.fontMetrics().height())
        self.caption.setFont(_sized(_CAPTION_SIZE * scale))
        height = max(_CAPTION_LINES * self.caption.fontMetrics().lineSpacing() + 2, _LEAST_CAPTION_HEIGHT)
        self.caption.setFixedHeight(height)
        self.notice.setMinimumHeight(height)
        self.tabs.setVisible(scale == 1)

    def _say(self, text: str, trouble: bool) -> None:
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
        self.title.display(study.title)
        self.caption.display(caption(study, self._session.fit))
        for name, offer in self._offers.items():
            offer.setVisible(bool(_OFFERS[name].applies(study)))
        self._turning.setVisible(bool(study.captions))
        number = captions.reached(study)
        self._place.display(f"{0 if number is None else number + 1} of {len(study.captions)}")
