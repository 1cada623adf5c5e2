"""The form for a model: a control for each of its settings."""

from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QWidget

from bayescope.inference.engine import Capability
from bayescope.models.setting import Setting, Setup, SliderSetting, WeightsSetting
from bayescope.models.settings import settings_for
from bayescope.study.settings import describe_model, settings_of, setup_of
from bayescope.study.study import Study
from bayescope_gui.panels.equation import Equation
from bayescope_gui.panels.section import Section
from bayescope_gui.panels.setting_controls import Control, SettingControls
from bayescope_gui.state.operations import tune
from bayescope_gui.state.session import Session
from bayescope_gui.state.settling import Settling
from bayescope_gui.widgets.controls import button
from bayescope_gui.widgets.labels import plain_label
from bayescope_gui.widgets.layouts import row
from bayescope_gui.widgets.log_slider import LogSlider

TUNE_TIP = (
    "Move the width of the prior, or the length and the sd of a Gaussian process, and the noise if it is known, "
    "to where the evidence is greatest"
)


class ModelSection(Section):
    """Shows the settings that apply to the study's model, and turns what is done to them into edits.

    Attributes
    ----------
    sliders : dict of LogSlider
        By the names of their settings.
    """

    held = Signal(bool)
    """A slider is grasped or let go."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Model")
        self.sliders: dict[str, LogSlider] = {}
        self._maker = SettingControls(session, self.edit, self.notice.tell, self.held.emit, self._type_in)
        self._controls: dict[str, Control] = {}
        self._rows: dict[str, QWidget] = {}
        self._settings: tuple[Setting, ...] = ()
        self._tune: QWidget | None = None
        self._remark = plain_label(wrap=True)
        self._remark.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.form.addRow(self._remark)
        self.gist = equation = Equation(session)
        self.held.connect(equation.hold)
        self.held.connect(Settling(session, self).hold)
        self.finish()

    def _build(self, study: Study) -> None:
        """Put rows for the study's kind of model in place of the present ones."""
        for line in self._rows.values():
            self._remove_row(line)
        for table in (self.sliders, self._controls, self._rows):
            table.clear()
        self._settings = settings_for(study.model)
        for setting in self._settings:
            self._add(setting)
        self._tune = button("Tune", TUNE_TIP, lambda: tune(self.session, self.notice.tell))
        self._add_beside(self._tune)
        # A new widget comes last in the window's order of Tab, wherever it stands.
        for before, after in pairwise([self._stop_before(), *self._tab_stops()]):
            self.setTabOrder(before, after)

    def _stop_before(self) -> QWidget:
        """The control that Tab comes from."""
        widget = self.previousInFocusChain()
        while widget and widget is not self and not widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            widget = widget.previousInFocusChain()
        return widget or self

    def _tab_stops(self) -> list[QWidget]:
        """The widgets of the rows that can take the keys, but for parts of a spin box or of a list's pop-up."""
        return [
            widget
            for line in self._rows.values()
            for widget in line.findChildren(QWidget)
            if widget.focusPolicy() != Qt.FocusPolicy.NoFocus
            and not widget.focusProxy()
            and widget.window() is self.window()
        ]

    def _remove_row(self, line: QWidget) -> None:
        """Take a row out. Its widgets last until the event that is being handled is over."""
        label = self.form.labelForField(line)
        self.form.takeRow(line)
        for widget in filter(None, (label, line)):
            widget.hide()
            widget.deleteLater()

    def _add(self, setting: Setting) -> None:
        self._controls[setting.title] = self._maker.make(setting)
        control = self._controls[setting.title].widget
        if isinstance(control, LogSlider):
            self.sliders[setting.name] = control
        if setting.beside:
            self._add_beside(control)
            return
        line = self._rows[setting.title] = row(control)
        position = len(self._rows) - 1
        if setting.wide or isinstance(setting, SliderSetting | WeightsSetting):
            self.form.insertRow(position, line)
        else:
            self.form.insertRow(position, setting.title if setting.labelled else "", line)
        self.form.setRowVisible(line, False)  # or Qt would show it later, whatever has been decided by then

    def _add_beside(self, control: QWidget) -> None:
        *_, last_row = self._rows.values()
        layout = last_row.layout()
        assert isinstance(layout, QHBoxLayout)
        layout.addWidget(control)

    def refresh(self) -> None:
        """While it is folded away, the form is neither built nor kept up."""
        if self.isVisible():
            super().refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def watched(self, study: Study) -> object:
        return study.model, study.start, study.scales, study.columns

    def display(self, study: Study) -> None:
        if settings_for(study.model) is not self._settings:
            self._build(study)
        assert self._tune
        self._tune.setVisible(Capability.TUNING in study.engine.capabilities)
        setup = setup_of(study)
        editable = bool(settings_of(study))
        dragged = [slider for slider in self.sliders.values() if slider.slider.isSliderDown()]
        for setting in self._settings:
            control, display = self._controls[setting.title]
            if dragged and control not in dragged:
                continue  # a drag changes nothing else, and each frame counts
            shown = editable and setting.shown(setup)
            if setting.beside:
                control.setVisible(shown)
            else:
                self.show_row(self._rows[setting.title], shown)
            if shown:
                display(setup)
                self._relabel(setting, setup)
        if not dragged:
            self._remark.setText(describe_model(study))
            self.show_row(self._remark, bool(self._remark.text()))

    def _relabel(self, setting: Setting, setup: Setup[Any]) -> None:
        if setting.label and isinstance(label := self.form.labelForField(self._rows[setting.title]), QLabel):
            label.setText(setting.label(setup))

    def _type_in(self, title: str) -> None:
        box, display = self._controls[title]
        self.show_row(self._rows[title], True)
        display(setup_of(self.session.study))
        box.setFocus()
