"""The author's list of a lesson's captions."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QListWidget, QVBoxLayout, QWidget

from bayescope.scene.views import PAGES
from bayescope.study import captions
from bayescope.study.stepping import go_to_caption, staged
from bayescope.study.study import Caption, Study
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.accessibility import described
from bayescope_gui.widgets.controls import TextBox, action_button, button
from bayescope_gui.widgets.glyphs import GlyphButton
from bayescope_gui.widgets.labels import plain_label
from bayescope_gui.widgets.layouts import column, row

_WIDTH_DIGITS = 36


def _entry(caption: Caption, before: Caption, outdated: bool) -> str:
    facts = [f"Step {caption.step:,}", PAGES.get(caption.view.page, PAGES["overview"]).title]
    if (caption.model, caption.rivals) != (before.model, before.rivals):
        facts.append("new model")
    if outdated:
        facts.append("hidden by edits")
    return f"{' · '.join(facts)}\n{caption.text}"


class CaptionList(QWidget):
    """The lesson's title, and its captions in order. Choosing one goes to its scene."""

    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session = session
        self._entries: list[str] = []
        self.title = TextBox("Lesson's title", "Shown above the caption", self._set_title)
        self.list = described(QListWidget(), "Captions", "")
        self.list.setWordWrap(True)
        self.list.setAlternatingRowColors(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # or lines would wrap without it
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.currentRowChanged.connect(self._go_to)
        self.list.itemClicked.connect(lambda item: self._go_to(self.list.row(item)))
        self.list.itemActivated.connect(lambda _: actions["caption"].trigger())
        self._edit = action_button(actions["caption"], "Edit…")
        self._remove = button("Remove", "Remove the chosen caption", self._remove_chosen)
        self._earlier = GlyphButton("up", "Move up", "Change places, and so steps, with the caption above")
        self._later = GlyphButton("down", "Move down", "Change places, and so steps, with the caption below")
        self._earlier.clicked.connect(lambda: self._move(-1))
        self._later.clicked.connect(lambda: self._move(1))
        confirm = partial(session.edit, "Confirm the captions", captions.confirm_captions)
        confirm_button = button(
            "They still hold", "Show the hidden captions again, for the edited points and model", confirm
        )
        hint = plain_label("Your edits hide captions. For a new scene with this model, press Add. Or:", wrap=True)
        self._hidden = column(hint, confirm_button, stretched=hint)
        buttons = row(
            action_button(actions["another caption"], "Add…"), self._edit, self._remove, self._earlier, self._later
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 4, 6, 6)
        for widget in (row("Title", self.title), self.list, self._hidden, buttons):
            layout.addWidget(widget, 1 if widget is self.list else 0)
        session.changed.connect(self._refresh)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0") * _WIDTH_DIGITS, super().sizeHint().height())

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        study = self._session.study
        self.title.display(study.title)
        outdated = captions.outdated(study)
        entries = list(map(_entry, study.captions, study.captions[:1] + study.captions, outdated))
        number = captions.number_here(study)
        with QSignalBlocker(self.list):
            if entries != self._entries:
                self._entries = entries
                self.list.clear()
                self.list.addItems(entries)
            self.list.setCurrentRow(-1 if number is None else number)
        self._hidden.setVisible(any(outdated))
        self._edit.setEnabled(number is not None)
        self._remove.setEnabled(number is not None)
        self._earlier.setEnabled(bool(number))
        self._later.setEnabled(number is not None and number + 1 < len(entries))

    def _set_title(self, text: str) -> bool:
        title = " ".join(text.split()) or Study.title
        return self._session.edit("Change the title", lambda study: replace(study, title=title))

    def _go_to(self, number: int) -> None:
        if number >= 0:
            self._session.move(partial(go_to_caption, number=number))

    def _remove_chosen(self) -> None:
        number = self.list.currentRow()
        self._session.edit(
            "Remove the caption", lambda study: staged(study, captions.replace_caption(study, number, None))
        )

    def _move(self, by: int) -> None:
        number = self.list.currentRow()

        def moved(study: Study) -> Study:
            return go_to_caption(staged(study, captions.swap_captions(study, min(number, number + by))), number + by)

        self._session.edit("Move the caption", moved)
