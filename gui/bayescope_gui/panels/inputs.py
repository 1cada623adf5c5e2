"""With several inputs: which one the plots run along, and where the others are held."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QSlider, QWidget

from bayescope.models.columns import Columns
from bayescope.models.slices import round_step
from bayescope.study import holding
from bayescope.study.study import Study
from bayescope.words import to_digits
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.accessibility import described, focused_by_tab, set_tip
from bayescope_gui.widgets.controls import Choice, TextBox
from bayescope_gui.widgets.labels import plain_label
from bayescope_gui.widgets.layouts import fill_row

_PER_LINE = 3
_MOST_LINES = 3
"""More are scrolled."""
_NAME_DIGITS = 17
_NUMBER_DIGITS = 10
_DATE_DIGITS = 19
_PAGE_PARTS = 10
_Change = Callable[[Callable[[Study], Study]], bool]
"""Shows a changed study, and says whether the change was accepted."""


class _HeldNumber(QWidget):
    """A slider over an input's range in the data, and a box for any value."""

    def __init__(self, study: Study, number: int, change: _Change) -> None:
        super().__init__()
        name = study.columns.inputs[number]
        tip = f"The value of {name} at which the plots and the predictions are made"
        self._number = number
        self._first = 0.0
        self._step = 1.0
        self._slider = focused_by_tab(described(QSlider(Qt.Orientation.Horizontal), f"Held {name}", tip))
        self._slider.valueChanged.connect(lambda _: change(partial(holding.hold, number=number, value=self._slid())))

        def typed(text: str) -> bool:
            return change(lambda now: holding.hold(now, number, holding.parse_input(now, number, text)))

        digits = _DATE_DIGITS if study.columns.time_unit and not number else _NUMBER_DIGITS
        self._box = TextBox(f"Held {name}, typed", tip, typed, self.fontMetrics().horizontalAdvance("0" * digits))
        fill_row(self, self._slider, self._box, stretch=True)

    def _slid(self) -> float:
        """The slider's value, without the error of rounding that would show in its last digits."""
        return to_digits((round(self._first / self._step) + self._slider.value()) * self._step, 15)

    def display(self, study: Study) -> None:
        value = study.slice.values[self._number]
        self._box.display(holding.input_text(study, self._number, value))
        if self._slider.isSliderDown():
            return
        low, high = study.span_of(self._number)
        self._step = round_step((low, high))
        self._first = round(low / self._step) * self._step
        last = round((high - self._first) / self._step)
        with QSignalBlocker(self._slider):
            self._slider.setRange(0, last)
            self._slider.setPageStep(last // _PAGE_PARTS)
            self._slider.setValue(round(min(max((value - self._first) / self._step, 0), last)))


class _HeldGroup(Choice):
    """A choice among an input's groups."""

    def __init__(self, study: Study, number: int, change: _Change) -> None:
        other = study.columns.others[number - 1]
        super().__init__(
            f"Held {other.name}",
            f"The group of {other.name} for which the plots and the predictions are made",
            {str(place): group for place, group in enumerate(other.groups)},
            lambda key: change(lambda now: holding.hold(now, number, float(key))),
        )


class InputsBar(QScrollArea):
    """The choice of the plots' input, and a control for each other one. It is hidden while there is only one."""

    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self._session = session
        self._columns: Columns | None = None
        self._cells: list[tuple[QWidget, _HeldNumber | _HeldGroup]] = []
        self._arranged: int | None = None
        self._shown: object = None
        self.setAccessibleName("Inputs")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.hide()
        session.changed.connect(self._refresh)
        self._refresh()

    def _change(self, change: Callable[[Study], Study]) -> bool:
        return self._session.attempt(lambda: self._session.show(change(self._session.study)))

    def _name_label(self, name: str) -> QWidget:
        metrics = self.fontMetrics()
        label = plain_label(
            metrics.elidedText(name, Qt.TextElideMode.ElideRight, metrics.horizontalAdvance("0" * _NAME_DIGITS))
        )
        set_tip(label, name)
        return label

    def _build(self, study: Study) -> None:
        columns = study.columns
        self._along = Choice(
            "Plot along",
            "The input on the x axis. The others are held at the values beside this",
            {str(number): columns.inputs[number] for number in columns.numeric_inputs},
            lambda key: self._change(partial(holding.run_along, number=int(key))),
        )
        self._grid = QGridLayout(holder := QWidget())
        self._grid.setContentsMargins(8, 3, 8, 0)
        self._grid.setVerticalSpacing(2)
        self._grid.addWidget(plain_label("Plot along"), 0, 0)
        self._grid.addWidget(self._along, 0, 1)
        for place in range(_PER_LINE):
            self._grid.setColumnStretch(2 * place + 1, 1)
        self._cells = []
        for number, name in enumerate(columns.inputs):
            kind = _HeldNumber if number in columns.numeric_inputs else _HeldGroup
            self._cells.append((self._name_label(name), kind(study, number, self._change)))
        self.setWidget(holder)
        self._columns = columns
        self._arranged = None

    def _arrange(self, along: int) -> None:
        """The held inputs follow the choice, line by line."""
        for number, cell in enumerate(self._cells):
            line, place = divmod(number + 1 if number < along else number, _PER_LINE)
            for side, widget in enumerate(cell):
                self._grid.removeWidget(widget)
                self._grid.addWidget(widget, line if number != along else 0, 2 * place + side)
                widget.setVisible(number != along)
        lines = math.ceil(len(self._cells) / _PER_LINE)
        self.setFixedHeight(self._grid.sizeHint().height() * min(lines, _MOST_LINES) // lines)
        self._arranged = along

    def _refresh(self) -> None:
        study = self._session.study
        shown = (study.columns, study.slice, study.scales, study.points) if study.columns.others else None
        if shown == self._shown:
            return
        self._shown = shown
        self.setVisible(bool(shown))
        if not shown:
            return
        if study.columns != self._columns:
            self._build(study)
        if study.slice.along != self._arranged:
            self._arrange(study.slice.along)
        self._along.display(str(study.slice.along))
        for (_, control), value in zip(self._cells, study.slice.values, strict=True):
            if isinstance(control, _HeldGroup):
                control.display(str(int(value)))
            else:
                control.display(study)
