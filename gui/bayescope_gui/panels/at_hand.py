"""The controls of the settings that a caption mentions, beside it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from bayescope.models.setting import Setting
from bayescope.study import captions
from bayescope.study.settings import settings_named, setup_of
from bayescope_gui.panels.setting_controls import Control, SettingControls
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.labels import plain_label
from bayescope_gui.widgets.log_slider import LogSlider

_SLIDER_DIGITS = 27
_BOX_DIGITS = 19
"""Widths, counted in digits so that they follow the system's font."""


class AtHand(QWidget):
    """A control for each setting that the caption in sight mentions. Without any it takes no room."""

    held = Signal(bool)
    """A slider is grasped or let go."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("At hand")
        self._session = session
        self._maker = SettingControls(session, session.edit, session.complain, self.held.emit)
        self._controls: dict[Setting, Control] = {}
        self._cells: list[QWidget] = []
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(8, 0, 8, 0)
        self._layout.setSpacing(12)
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        study = self._session.study
        caption = captions.shown(study)
        settings = settings_named(study, caption.settings) if caption else []
        if settings != list(self._controls):
            self._build(settings)
        for control in self._controls.values():
            control.display(setup_of(study))
        self.setVisible(bool(settings))

    def _build(self, settings: list[Setting]) -> None:
        for cell in self._cells:
            cell.hide()
            cell.deleteLater()
        self._controls = {setting: self._maker.make(setting) for setting in settings}
        self._cells = [self._cell(setting, control.widget) for setting, control in self._controls.items()]
        for cell in self._cells:
            self._layout.addWidget(cell)

    def _cell(self, setting: Setting, widget: QWidget) -> QWidget:
        """A slider has its own label. Any other control gets one above it."""
        digit = self.fontMetrics().horizontalAdvance("0")
        if isinstance(widget, LogSlider):
            widget.setFixedWidth(digit * _SLIDER_DIGITS)
            return widget
        cell = QWidget()
        cell.setFixedWidth(digit * _BOX_DIGITS)
        layout = QVBoxLayout(cell)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(1)
        layout.addWidget(plain_label(setting.title))
        layout.addWidget(widget)
        return cell
