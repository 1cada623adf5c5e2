"""The export dialog's controls for a figure's size and for its views."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QListWidget, QListWidgetItem, QWidget

from bayescope.export.style import DPI_RANGE, FONT_RANGE, LONGEST_SIDE, PRESETS, UNITS, FigureStyle, per_inch
from bayescope_gui.widgets.accessibility import described
from bayescope_gui.widgets.controls import NumberBox


class _Increments(NamedTuple):
    """How a side's length is typed and stepped in one kind of unit."""

    decimals: int
    step: float
    least_width: float


_IN_PIXELS = _Increments(decimals=0, step=50, least_width=1)
_ON_PAPER = _Increments(decimals=2, step=0.5, least_width=0.1)


def choice(options: Mapping[str, str], name: str, tip: str) -> QComboBox:
    """A box that shows the titles, and whose data are the keys."""
    box = described(QComboBox(), name, tip)
    fill(box, options)
    return box


def fill(box: QComboBox, options: Mapping[str, str], chosen: str | None = None) -> None:
    """Offer these options, with the first selected unless `chosen` is among them."""
    with QSignalBlocker(box):
        box.clear()
        for key, title in options.items():
            box.addItem(title, key)
        select(box, chosen)


def select(box: QComboBox, key: object) -> None:
    """Select the option with this key, or else the first."""
    box.setCurrentIndex(max(0, box.findData(key)))


class SizeControls(QWidget):
    """Width, height and unit in one row. Its owner places `preset`, `dpi` and `font_size`.

    Attributes
    ----------
    figure_style : FigureStyle
        What the controls say, with the size in inches whatever unit is shown.
    """

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        titles = {key: title for key, (title, _) in PRESETS.items()} | {"custom": "Custom"}
        self.preset = choice(titles, "Preset", "A size, resolution and text size that suit one use")
        self.across = NumberBox("Width", "The figure's width", (0, 1))
        self.down = NumberBox("Height", "The figure's height; at 0, what the plots need", (0, 1))
        self.down.setSpecialValueText("Auto")
        self.unit = choice({unit: unit for unit in UNITS}, "Unit", "Centimetres, inches or pixels")
        self.dpi = NumberBox("Resolution", "Dots per inch; in SVG and PDF, of heat maps only", DPI_RANGE, suffix=" dpi")
        self.font_size = NumberBox(
            "Text size", "Of an axis label. Lines and dots scale with it", FONT_RANGE, decimals=1, suffix=" pt"
        )
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.across, 1)
        row.addWidget(self.down, 1)
        row.addWidget(self.unit)
        self.setFocusProxy(self.across)
        self.display(FigureStyle())
        self.preset.activated.connect(self._take_preset)
        self.unit.currentIndexChanged.connect(lambda: self.display(self.figure_style))
        self.across.valueChanged.connect(lambda width: self._edit(width=self._in_inches(width)))
        self.down.valueChanged.connect(lambda height: self._edit(height=self._in_inches(height) or None))
        self.font_size.valueChanged.connect(lambda size: self._edit(font_size=size))
        self.dpi.valueChanged.connect(self._set_resolution)

    @property
    def _units_per_inch(self) -> float:
        return per_inch(self.unit.currentData(), self.figure_style.dpi)

    def _in_inches(self, length: float) -> float:
        return min(length / self._units_per_inch, LONGEST_SIDE)

    def display(self, style: FigureStyle) -> None:
        """Show the style's size in the chosen unit, with the preset that it equals, if any."""
        self.figure_style = style
        increments = _IN_PIXELS if self.unit.currentData() == "px" else _ON_PAPER
        self._display_side(self.across, style.width, increments.least_width, increments)
        self._display_side(self.down, style.height or 0, 0, increments)
        with QSignalBlocker(self.dpi), QSignalBlocker(self.font_size):
            self.dpi.setValue(style.dpi)
            self.font_size.setValue(style.font_size)
        equal_presets = (key for key, (_, preset) in PRESETS.items() if preset == style)
        select(self.preset, next(equal_presets, "custom"))
        self.changed.emit()

    def _display_side(self, box: NumberBox, inches: float, least: float, increments: _Increments) -> None:
        with QSignalBlocker(box):
            box.setDecimals(increments.decimals)
            box.setSingleStep(increments.step)
            box.setRange(least, LONGEST_SIDE * self._units_per_inch)
            box.setValue(inches * self._units_per_inch)

    def _take_preset(self) -> None:
        if self.preset.currentData() in PRESETS:
            _, style = PRESETS[self.preset.currentData()]
            self.display(style)

    def _edit(self, **fields: Any) -> None:
        self.display(replace(self.figure_style, **fields))

    def _set_resolution(self, dpi: float) -> None:
        """The numbers in sight stay as they are, so a size in pixels becomes another in inches."""
        style = self.figure_style
        factor = self._units_per_inch / per_inch(self.unit.currentData(), dpi)
        width = min(style.width * factor, LONGEST_SIDE)
        height = min(style.height * factor, LONGEST_SIDE) if style.height else None
        self._edit(dpi=dpi, width=width, height=height)


class ViewList(QListWidget):
    """The views on offer, given as titles by name, with a tick beside those to draw."""

    def __init__(self, titles: Mapping[str, str]) -> None:
        super().__init__()
        self.names = tuple(titles)
        described(self, "Chosen views", "Tick the views to draw")
        self.setMinimumHeight(4 * self.fontMetrics().lineSpacing())
        for title in titles.values():
            QListWidgetItem(title, self).setCheckState(Qt.CheckState.Unchecked)

    @property
    def chosen(self) -> tuple[str, ...]:
        """The names of the ticked views."""
        return tuple(
            name for row, name in enumerate(self.names) if self.item(row).checkState() == Qt.CheckState.Checked
        )

    def choose(self, names: Sequence[str]) -> None:
        """Tick these views, and no others."""
        for row, name in enumerate(self.names):
            self.item(row).setCheckState(Qt.CheckState.Checked if name in names else Qt.CheckState.Unchecked)
