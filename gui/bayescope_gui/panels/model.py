"""The form for a model: a control for each of its settings."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHBoxLayout, QLabel, QWidget

from bayescope.inference.engine import Capability
from bayescope.models.setting import (
    ChoiceSetting,
    CountSetting,
    Setting,
    Setup,
    SliderSetting,
    WeightsSetting,
    WriteRow,
)
from bayescope.models.settings import settings_for
from bayescope.study.settings import apply_setup, describe_model, fitted_setup, settings_of, setup_of
from bayescope.study.study import Study
from bayescope_gui.panels.section import Section
from bayescope_gui.state.operations import tune
from bayescope_gui.state.session import Session
from bayescope_gui.state.settling import Settling
from bayescope_gui.widgets.controls import Choice, Count, TextBox, button
from bayescope_gui.widgets.labels import plain_label
from bayescope_gui.widgets.layouts import row
from bayescope_gui.widgets.log_slider import LogSlider
from bayescope_gui.widgets.weight_rows import WeightRows

TUNE_TIP = (
    "Move the width of the prior, or the length and the sd of a Gaussian process, and the noise if it is known, "
    "to where the evidence is greatest"
)
_COUNT_WIDTH = 52
Display = Callable[[Setup[Any]], object]
"""Makes a control show its setting's value in a setup."""


def _display_choice(choice: Choice, setting: ChoiceSetting, setup: Setup[Any]) -> None:
    choice.offer(setting.choices_for(setup))
    choice.display(setting.read(setup))


def _display_slider(slider: LogSlider, setting: SliderSetting, setup: Setup[Any]) -> None:
    slider.display(setting.read(setup), setting.remark(setup), setting.values(setup), setting.natural(setup))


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
        self._controls: dict[str, QWidget] = {}
        self._displays: dict[str, Display] = {}
        self._rows: dict[str, QWidget] = {}
        self._settings: tuple[Setting, ...] = ()
        self._tune: QWidget | None = None
        self._remark = plain_label(wrap=True)
        self._remark.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.form.addRow(self._remark)
        self.held.connect(Settling(session, self).hold)
        self.finish()

    def _build(self, study: Study) -> None:
        """Put rows for the study's kind of model in place of the present ones."""
        old_stops = self._tab_stops()
        for line in self._rows.values():
            self._remove_row(line)
        for table in (self.sliders, self._controls, self._displays, self._rows):
            table.clear()
        self._settings = settings_for(study.model)
        for setting in self._settings:
            self._add(setting)
        self._tune = button("Tune", TUNE_TIP, lambda: tune(self.session, self.notice.tell))
        self._add_beside(self._tune)
        # A new widget comes last in the window's order of Tab, wherever it stands.
        for before, after in pairwise(old_stops[:1] + self._tab_stops()):
            self.setTabOrder(before, after)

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
        control, display = self._control(setting)
        self._controls[setting.title] = control
        self._displays[setting.title] = display
        if setting.beside:
            self._add_beside(control)
            return
        line = self._rows[setting.title] = row(control)
        position = len(self._rows)  # after the section's title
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

    def _control(self, setting: Setting) -> tuple[QWidget, Display]:
        """The widget for a setting, and how it is made to show a setup."""
        write = partial(self._write, setting)
        if isinstance(setting, ChoiceSetting):
            choice = Choice(setting.title, setting.tip, setting.choices, partial(self._choose, setting))
            return choice, partial(_display_choice, choice, setting)
        if isinstance(setting, CountSetting):
            count = Count(setting.title, setting.tip, 0, setting.most, lambda value: write(str(value)))
            count.setFixedWidth(_COUNT_WIDTH)
            return count, lambda setup: count.display(int(setting.read(setup)))
        if isinstance(setting, WeightsSetting):
            write_mean = partial(self._write_row, setting.write_mean)
            rows = WeightRows(setting.title, setting.tip, write_mean, partial(self._write_row, setting.write_sd))
            return rows, lambda setup: rows.display(setting.rows(setup))
        if isinstance(setting, SliderSetting):
            slider = self.sliders[setting.name] = LogSlider(setting.title, setting.tip, write, setting.decades)
            slider.slid.connect(partial(self._slide, setting))
            slider.held.connect(self.held)
            return slider, partial(_display_slider, slider, setting)
        box = TextBox(setting.title, setting.tip, write)
        return box, lambda setup: box.display(setting.read(setup))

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
            control = self._controls[setting.title]
            if dragged and control not in dragged:
                continue  # a drag changes nothing else, and each frame counts
            shown = editable and setting.shown(setup)
            if setting.beside:
                control.setVisible(shown)
            else:
                self.show_row(self._rows[setting.title], shown)
            if shown:
                self._displays[setting.title](setup)
                self._relabel(setting, setup)
        if not dragged:
            self._remark.setText(describe_model(study))
            self.show_row(self._remark, bool(self._remark.text()))

    def _relabel(self, setting: Setting, setup: Setup[Any]) -> None:
        if setting.label and isinstance(label := self.form.labelForField(self._rows[setting.title]), QLabel):
            label.setText(setting.label(setup))

    def _edit(self, setting: Setting, change: Callable[[], Setup[Any]], gesture: object = None) -> bool:
        label = f"Change the {setting.name.replace('_', ' ')}"
        return self.edit(label, lambda study: apply_setup(study, change()), gesture)

    def _write(self, setting: Setting, text: str) -> bool:
        return self._edit(setting, lambda: setting.write(fitted_setup(self.session.fit), text))

    def _write_row(self, write: WriteRow, index: int | None, text: str) -> bool:
        return self.edit("Change the prior", lambda study: apply_setup(study, write(setup_of(study), index, text)))

    def _slide(self, setting: SliderSetting, value: float, gesture: object) -> None:
        self._edit(setting, lambda: setting.slide(setup_of(self.session.study), value), gesture)

    def _choose(self, setting: ChoiceSetting, key: str) -> None:
        if key in setting.typed_in:
            title = setting.typed_in[key]
            self._displays[setting.title](setup_of(self.session.study))  # in case nothing is typed
            self.show_row(self._rows[title], True)
            self._displays[title](setup_of(self.session.study))
            self._controls[title].setFocus()
        elif not self._write(setting, key):
            self._displays[setting.title](setup_of(self.session.study))
