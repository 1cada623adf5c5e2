"""The export dialog's controls for a figure's size and for its views."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QHBoxLayout, QListWidget, QListWidgetItem, QWidget

from bayescope.export.style import DPI_RANGE, FONT_RANGE, LONGEST_SIDE, PRESETS, UNITS, FigureStyle, per_inch
from bayescope.scene.views import VIEWS
from bayescope_gui.widgets.accessibility import described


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
    box.setCurrentIndex(max(0, box.findData(key)))


def number(span: tuple[float, float], decimals: int, suffix: str, name: str, tip: str) -> QDoubleSpinBox:
    box = QDoubleSpinBox(decimals=decimals, suffix=suffix)
    box.setKeyboardTracking(False)
    box.setRange(*span)
    return described(box, name, tip)


class SizeControls(QWidget):
    """Width, height and unit in one row. Its owner places `preset`, `dpi` and `font_size`."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        titles = {key: title for key, (title, _) in PRESETS.items()} | {"custom": "Custom"}
        self.preset = choice(titles, "Preset", "A size, resolution and text size that suit one use")
        self.across = number((0, 1), 2, "", "Width", "The figure's width")
        self.down = number((0, 1), 2, "", "Height", "The figure's height; at 0, what the plots need")
        self.down.setSpecialValueText("Auto")
        self.unit = choice({unit: unit for unit in UNITS}, "Unit", "Centimetres, inches or pixels")
        self.dpi = number(DPI_RANGE, 0, " dpi", "Resolution", "Dots per inch; in SVG and PDF, of heat maps only")
        self.font_size = number(FONT_RANGE, 1, " pt", "Text size", "Of an axis label. Lines and dots scale with it")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget, stretch in ((self.across, 1), (self.down, 1), (self.unit, 0)):
            row.addWidget(widget, stretch)
        self.setFocusProxy(self.across)
        self.display(FigureStyle())
        self.preset.activated.connect(self._take_preset)
        self.unit.currentIndexChanged.connect(lambda: self.display(self.figure_style))
        self.across.valueChanged.connect(lambda value: self._edit(width=value / self._scale))
        self.down.valueChanged.connect(lambda value: self._edit(height=value / self._scale or None))
        self.font_size.valueChanged.connect(lambda value: self._edit(font_size=value))
        self.dpi.valueChanged.connect(self._resolve)

    @property
    def _scale(self) -> float:
        return per_inch(self.unit.currentData(), self.figure_style.dpi)

    def display(self, style: FigureStyle) -> None:
        self.figure_style = style
        boxes = self.across, self.down, self.dpi, self.font_size
        blockers = [QSignalBlocker(box) for box in boxes]
        pixels = self.unit.currentData() == "px"
        for box, least in ((self.across, 1 if pixels else 0.1), (self.down, 0)):
            box.setDecimals(0 if pixels else 2)
            box.setSingleStep(50 if pixels else 0.5)
            box.setRange(least, LONGEST_SIDE * self._scale)
        values = style.width * self._scale, (style.height or 0) * self._scale, style.dpi, style.font_size
        for box, value, blocker in zip(boxes, values, blockers, strict=True):
            box.setValue(value)
            blocker.unblock()
        select(self.preset, next((key for key, (_, own) in PRESETS.items() if own == style), "custom"))
        self.changed.emit()

    def _take_preset(self) -> None:
        if self.preset.currentData() in PRESETS:
            self.display(PRESETS[self.preset.currentData()][1])

    def _edit(self, **values: float | None) -> None:
        capped = {k: v and min(v, LONGEST_SIDE) if k in ("width", "height") else v for k, v in values.items()}
        self.display(replace(self.figure_style, **capped))  # type: ignore[arg-type]

    def _resolve(self, dpi: float) -> None:
        """The numbers in sight stay as they are, so a size in pixels becomes another in inches."""
        factor, style = self._scale / per_inch(self.unit.currentData(), dpi), self.figure_style
        self._edit(dpi=dpi, width=style.width * factor, height=style.height and style.height * factor)


class ViewList(QListWidget):
    """Every view, with a tick beside those to draw."""

    def __init__(self) -> None:
        super().__init__()
        described(self, "Chosen views", "Tick the views to draw")
        self.setMinimumHeight(4 * self.fontMetrics().lineSpacing())
        for title in (view.title for view in VIEWS.values()):
            QListWidgetItem(title, self).setCheckState(Qt.CheckState.Unchecked)

    @property
    def chosen(self) -> tuple[str, ...]:
        return tuple(name for row, name in enumerate(VIEWS) if self.item(row).checkState() == Qt.CheckState.Checked)

    def choose(self, names: Sequence[str]) -> None:
        for row, name in enumerate(VIEWS):
            self.item(row).setCheckState(Qt.CheckState.Checked if name in names else Qt.CheckState.Unchecked)
