"""The side bar: where to begin, and the data, the model and the plots' options, each folded to its gist."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from bayescope_gui.panels.model import ModelSection
from bayescope_gui.panels.options import PlotOptions
from bayescope_gui.panels.source import SourceSection
from bayescope_gui.widgets.controls import action_button
from bayescope_gui.widgets.fold import Fold
from bayescope_gui.widgets.layouts import column, row

_WIDTH_DIGITS = 35
"""Counted in digits, so that it follows the system's font."""
_BEGINNINGS = {"gallery": "Lessons", "open": "Open your data", "new": "New"}
"""The texts of the buttons on top, by the names of their actions."""


class SideBar(QScrollArea):
    """The sections, one above another."""

    def __init__(
        self, actions: Mapping[str, QAction], source: SourceSection, model: ModelSection, options: PlotOptions
    ) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * _WIDTH_DIGITS)
        begin = row(*(action_button(actions[name], text) for name, text in _BEGINNINGS.items()))
        begin.setContentsMargins(8, 10, 8, 4)
        self.folds = (
            Fold("Data", "Show or hide where the points come from", source.gist, source),
            Fold("Model", "Show or hide the model's settings", model.gist, model),
            Fold("Plots", "Show or hide more options of the plots", options, options.lesser),
        )
        rest = QWidget()
        self.setWidget(column(begin, *self.folds, rest, stretched=rest))
        for section in (source, model):
            section.notice.told.connect(partial(self._scroll_to, section.notice))

    def _scroll_to(self, notice: QWidget) -> None:
        """A refusal stands below its section, which may be out of sight. Its place is known once it is laid out."""
        QTimer.singleShot(0, self, lambda: self.ensureWidgetVisible(notice))
