"""The control for each kind of setting, and the edit that it makes."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtWidgets import QWidget

from bayescope.models.setting import (
    ChoiceSetting,
    CountSetting,
    Setting,
    Setup,
    SliderSetting,
    WeightsSetting,
    WriteRow,
)
from bayescope.study.settings import apply_setup, fitted_setup, reads_points, setup_of
from bayescope.study.study import Study
from bayescope_gui.state.session import Change, Report, Session
from bayescope_gui.widgets.controls import Choice, Count, TextBox
from bayescope_gui.widgets.log_slider import LogSlider
from bayescope_gui.widgets.weight_rows import WeightRows

_COUNT_WIDTH = 52
Edit = Callable[[str, Change, Hashable | None], bool]
"""Takes an edit's label, its change and its gesture, and returns whether it was accepted."""


class Control(NamedTuple):
    """A setting's widget, and how it is made to show the setting's value in a setup."""

    widget: QWidget
    display: Callable[[Setup[Any]], object]


def _display_slider(slider: LogSlider, setting: SliderSetting, setup: Setup[Any]) -> None:
    slider.display(setting.read(setup), setting.remark(setup), setting.values(setup), setting.natural(setup))


class SettingControls:
    """Makes the controls of settings.

    Parameters
    ----------
    edit
        Makes each edit, and shows why if it is refused.
    report
        Shows why a control itself refuses what was typed.
    held
        Is told when a slider is grasped or let go.
    type_in
        Opens the setting with a title, for a choice that is `typed_in`. Without it, such choices are not offered.
    """

    def __init__(
        self,
        session: Session,
        edit: Edit,
        report: Report,
        held: Callable[[bool], object],
        type_in: Callable[[str], None] | None = None,
    ) -> None:
        self._session = session
        self._edit = edit
        self._report = report
        self._held = held
        self._type_in = type_in

    def make(self, setting: Setting) -> Control:
        """A new control for the setting."""
        write = partial(self._write, setting)
        if isinstance(setting, ChoiceSetting):
            choice: Choice = Choice(setting.title, setting.tip, {}, lambda key: self._choose(choice, setting, key))
            return Control(choice, partial(self._display_choice, choice, setting))
        if isinstance(setting, CountSetting):
            count = Count(setting.title, setting.tip, 0, setting.most, lambda value: write(str(value)), self._report)
            count.setFixedWidth(_COUNT_WIDTH)
            return Control(count, lambda setup: count.display(int(setting.read(setup))))
        if isinstance(setting, WeightsSetting):
            write_mean = partial(self._write_row, setting.write_mean)
            rows = WeightRows(setting.title, setting.tip, write_mean, partial(self._write_row, setting.write_sd))
            return Control(rows, lambda setup: rows.display(setting.rows(setup)))
        if isinstance(setting, SliderSetting):
            slider = LogSlider(setting.title, setting.tip, write, setting.decades)
            slider.slid.connect(partial(self._slide, setting))
            slider.held.connect(self._held)
            return Control(slider, partial(_display_slider, slider, setting))
        box = TextBox(setting.title, setting.tip, write)
        return Control(box, lambda setup: box.display(setting.read(setup)))

    def _display_choice(self, choice: Choice, setting: ChoiceSetting, setup: Setup[Any]) -> None:
        choices = setting.choices_for(setup)
        choice.offer({key: text for key, text in choices.items() if self._type_in or key not in setting.typed_in})
        choice.display(setting.read(setup))

    def _apply(self, setting: Setting, change: Callable[[], Setup[Any]], gesture: Hashable | None = None) -> bool:
        label = f"Change the {setting.name.replace('_', ' ')}"

        def changed(study: Study) -> Study:
            setup = change()
            if self._session.has_many_points and reads_points(study, setup):
                self._session.work(label, lambda fit, _: apply_setup(fit.study, setup))
                return study
            return apply_setup(study, setup)

        return self._edit(label, changed, gesture)

    def _write(self, setting: Setting, text: str) -> bool:
        return self._apply(setting, lambda: setting.write(fitted_setup(self._session.fit), text))

    def _write_row(self, write: WriteRow, index: int | None, text: str) -> bool:
        return self._edit(
            "Change the prior", lambda study: apply_setup(study, write(setup_of(study), index, text)), None
        )

    def _slide(self, setting: SliderSetting, value: float, gesture: Hashable | None) -> None:
        self._apply(setting, lambda: setting.slide(setup_of(self._session.study), value), gesture)

    def _choose(self, choice: Choice, setting: ChoiceSetting, key: str) -> None:
        typed = self._type_in and key in setting.typed_in
        if typed or not self._write(setting, key) or self._session.editor.busy:
            self._display_choice(choice, setting, setup_of(self._session.study))
        if self._type_in and typed:
            self._type_in(setting.typed_in[key])
