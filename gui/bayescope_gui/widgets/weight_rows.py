"""The control for a prior that is stated weight by weight."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QScrollArea, QSizePolicy, QWidget

from bayescope.models.setting import WeightRow
from bayescope_gui.widgets.accessibility import set_tip
from bayescope_gui.widgets.controls import TextBox
from bayescope_gui.widgets.labels import plain_label

Entered = Callable[[int | None, str], bool]
"""Gets the index of a weight, or None for all, and what was typed. Says whether it was accepted."""
_MOST_IN_SIGHT = 5
"""More rows than this scroll, and begin with one that sets them all."""
_BOX_DIGITS = 7
_ALL = "all weights"


class _Line(NamedTuple):
    label: QLabel
    mean: TextBox
    sign: QLabel
    sd: TextBox


def _shared(texts: Sequence[str]) -> str:
    return texts[0] if len(set(texts)) == 1 else ""


class WeightRows(QScrollArea):
    """A named row for each weight, with boxes for its mean ± its sd."""

    def __init__(self, name: str, tip: str, mean_entered: Entered, sd_entered: Entered) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._tip = tip
        self._mean_entered = mean_entered
        self._sd_entered = sd_entered
        self._lines: dict[int | None, _Line] = {}
        self._titles: dict[int | None, str] = {}
        self._sheet = QWidget()
        self._grid = QGridLayout(self._sheet)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(3)
        self._grid.setColumnStretch(0, 1)
        self.setWidget(self._sheet)

    def _add_line(self, index: int | None) -> None:
        width = self.fontMetrics().horizontalAdvance("0") * _BOX_DIGITS + 8
        line = _Line(
            plain_label(wrap=True),
            TextBox("", self._tip, partial(self._mean_entered, index), width),
            plain_label("±"),
            TextBox("", self._tip, partial(self._sd_entered, index), width),
        )
        line.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        for column, widget in enumerate(line):
            self._grid.addWidget(widget, len(self._lines), column)
        # A new widget comes last in the window's order of Tab, wherever it stands.
        before = next(reversed(self._lines.values())).sd if self._lines else self
        self.setTabOrder(before, line.mean)
        self.setTabOrder(line.mean, line.sd)
        self._lines[index] = line

    def _name_lines(self, titles: dict[int | None, str]) -> None:
        """Show a line for each title. Lines that are left over wait, hidden, for a larger basis."""
        for index in (None, *titles):
            if index not in self._lines:
                self._add_line(index)
        for index, line in self._lines.items():
            for widget in line:
                widget.setVisible(index in titles)
            title = titles.get(index, "")
            line.label.setText(title)
            set_tip(line.label, title)
            line.mean.setAccessibleName(f"Prior mean of {title}")
            line.sd.setAccessibleName(f"Prior sd of {title}")
        self._titles = titles
        self._fit_height()

    def _fit_height(self) -> None:
        """As high as the rows, up to a few and half of the next, which shows that there are more."""
        if not self._lines:
            return
        height = max(self._grid.heightForWidth(self.viewport().width()), self._grid.minimumSize().height())
        shown = _MOST_IN_SIGHT + 0.5 if len(self._titles) > _MOST_IN_SIGHT else len(self._titles)
        self.setFixedHeight(round(height * shown / len(self._titles)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_height()

    def display(self, rows: Sequence[WeightRow]) -> None:
        """Show these rows."""
        shown: dict[int | None, WeightRow] = dict(enumerate(rows))
        if len(rows) > _MOST_IN_SIGHT:
            every = WeightRow(_ALL, _shared([row.mean for row in rows]), _shared([row.sd for row in rows]))
            shown = {None: every, **shown}
        titles = {index: row.title for index, row in shown.items()}
        if titles != self._titles:
            self._name_lines(titles)
        for index, row in shown.items():
            self._lines[index].mean.display(row.mean)
            self._lines[index].sd.display(row.sd)
