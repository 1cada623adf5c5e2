"""The export dialog's options. Only those that bear on the chosen kind of export are in sight."""

import json
from contextlib import suppress
from dataclasses import asdict, replace
from typing import NamedTuple

from PySide6.QtCore import QSettings, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from bayescope.export.request import FIGURES, MOST_DRAWS, TABLES, Request
from bayescope.export.steps import parse_steps, storyboard_steps
from bayescope.export.style import BACKGROUNDS, PRESETS, FigureStyle
from bayescope.inference.engine import Capability
from bayescope.scene.views import VIEWS, page_of, views_for
from bayescope.study.study import Study
from bayescope_gui.dialogs.export_controls import SizeControls, ViewList, choice, fill, select
from bayescope_gui.widgets.accessibility import described
from bayescope_gui.widgets.controls import NumberBox
from bayescope_gui.widgets.layouts import row


class _Kind(NamedTuple):
    title: str
    forms: tuple[str, ...]


FORMAT_TITLES = {
    "png": "PNG image",
    "svg": "SVG drawing",
    "pdf": "PDF document",
    "gif": "GIF animation",
    "csv": "CSV table",
    "md": "Markdown table",
    "tex": "LaTeX table",
    "py": "Python script",
    "html": "HTML page",
}
_KINDS = {
    "figure": _Kind("Figure", FIGURES),
    "slides": _Kind("Web page to step through", ("html",)),
    "steps": _Kind("Every step", FIGURES),
    "storyboard": _Kind("Storyboard", FIGURES),
    "animation": _Kind("Animation", ("gif",)),
    "numbers": _Kind("Numbers", ("csv", "md", "tex")),
    "report": _Kind("Report", ("html",)),
    "script": _Kind("Python script", ("py",)),
}
_SERIES = ("slides", "steps", "animation")
_SETTING = "export/options"
_STEPS_TIP = "all, a list such as 0, 1, 2, 20, or a range such as 0-10 or 0-100:10"


def _tables_for(study: Study) -> dict[str, str]:
    """One quantity has no bands along x, and the quantities of groups have no covariance."""
    if Capability.QUANTITY not in study.engine.capabilities:
        return TABLES
    titles = TABLES | {"prediction": "Prediction of the next outcome"}
    return {name: title for name, title in titles.items() if name != "covariance"}


class ExportForm(QWidget):
    """The options of an export. It opens on the figure on screen, in the format and the style of the last time.

    `theme` is the name of the theme on screen.
    """

    changed = Signal()

    def __init__(self, study: Study, theme: str) -> None:
        super().__init__()
        self._study = study
        self._screen_theme = theme
        self._figure_format = FIGURES[0]
        self.kind = choice({key: kind.title for key, kind in _KINDS.items()}, "What to export", "What to export")
        self.table = choice(_tables_for(study), "Table", "Which numbers to write")
        self.draws = NumberBox("Samples", "How many samples to draw from the posterior", (1, MOST_DRAWS))
        self.draws.setValue(Request.draws)
        self.format = choice({}, "Format", "The kind of file. Every step in PNG or SVG gives numbered files")
        views = {"usual": "", "all": "All views", "chosen": "Choose several…"}
        titles = {name: VIEWS[name].title for name in views_for(study)}
        self.views = choice(views | titles, "Views", "Which plots to draw")
        self.views.setMaxVisibleItems(self.views.count())
        self.view_list = ViewList(titles)
        self.view_list.choose(page_of(study).views)
        self.steps = described(QLineEdit("all"), "Steps", _STEPS_TIP)
        usual_rows = ", ".join(map(str, storyboard_steps(study)))
        self.rows = described(QLineEdit(usual_rows), "Steps, a row each", _STEPS_TIP)
        self.seconds = NumberBox(
            "Time per step", "How long the animation stays on each step", (0, 60), decimals=2, suffix=" s"
        )
        self.seconds.setSpecialValueText("Automatic")
        self.seconds.setSingleStep(0.25)
        self.sizes = SizeControls()
        self.theme = choice({"screen": "As on screen", **BACKGROUNDS}, "Theme", "The colours and the background")
        self.greyscale = described(QCheckBox("&Greyscale"), "Greyscale", "Greys and dash patterns, for print")
        self.captions = described(QCheckBox("Capt&ion"), "Caption", "Write the step's caption under the plots")
        self.row_captions = described(QCheckBox("Capt&ions"), "Captions", "Write each step's caption above its row")
        self.row_captions.setChecked(bool(study.captions))
        self.titles = described(QCheckBox("Tit&les"), "Titles", "Write each plot's title")
        self.titles.setChecked(True)
        self.legends = described(QCheckBox("Lege&nds"), "Legends", "Write each plot's legend")
        self.legends.setChecked(True)
        self._words = row(self.titles, self.legends, self.captions, self.row_captions)
        self._lay_out()
        self._adapt()  # lists the formats, for the remembered one to be among them
        self._recall()
        self._suit_preset()
        self._adapt()
        self._watch_controls()

    def _lay_out(self) -> None:
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._fields: list[tuple[str, QWidget]] = [
            ("&What", self.kind),
            ("Ta&ble", self.table),
            ("Sa&mples", self.draws),
            ("&Format", self.format),
            ("&Views", self.views),
            ("", self.view_list),
            ("&Steps", self.steps),
            ("&Steps", self.rows),
            ("Ti&me per step", self.seconds),
            ("&Preset", self.sizes.preset),
            ("Si&ze", self.sizes),
            ("&Resolution", self.sizes.dpi),
            ("Te&xt size", self.sizes.font_size),
            ("&Theme", self.theme),
            ("", self.greyscale),
            ("Show", self._words),
        ]
        for label, field in self._fields:
            self._form.addRow(label, field)

    def _watch_controls(self) -> None:
        self.kind.currentIndexChanged.connect(self._suit_preset)
        for signal in (
            *(box.currentIndexChanged for box in (self.kind, self.table, self.format, self.views, self.theme)),
            *(box.valueChanged for box in (self.draws, self.seconds)),
            *(line.textChanged for line in (self.steps, self.rows)),
            *(box.toggled for box in (self.greyscale, self.captions, self.row_captions, self.titles, self.legends)),
            self.view_list.itemChanged,
            self.sizes.changed,
        ):
            signal.connect(self._adapt)

    def _suit_preset(self) -> None:
        """An animation has a usual size of its own. One that the user has chosen stays."""
        if self.sizes.preset.currentData() in ("standard", "animation"):
            self.sizes.display(PRESETS["animation" if self.kind.currentData() == "animation" else "standard"].style)

    def _offer_formats(self, kind: str) -> None:
        forms = _KINDS[kind].forms
        if kind == "numbers" and self.table.currentData() != "summary":
            forms = ("csv",)
        if self.format.currentData() in FIGURES:
            self._figure_format = self.format.currentData()
        offered = tuple(map(self.format.itemData, range(self.format.count())))
        if forms != offered:
            fill(self.format, {form: FORMAT_TITLES[form] for form in forms}, self._figure_format)

    def _adapt(self) -> None:
        """Show the controls that bear on the chosen kind."""
        kind = self.kind.currentData()
        self._offer_formats(kind)
        self.views.setItemText(0, "The usual ones" if kind == "storyboard" else "As on screen")
        drawn = kind not in ("numbers", "report", "script")
        shown: dict[QWidget, bool] = {
            self.kind: True,
            self.table: kind == "numbers",
            self.draws: kind == "numbers" and self.table.currentData() == "samples",
            self.format: self.format.count() > 1,
            self.view_list: drawn and self.views.currentData() == "chosen",
            self.steps: kind in _SERIES,
            self.rows: kind == "storyboard",
            self.seconds: kind == "animation",
        }
        if kind == "slides":  # the reader's screen gives the size
            shown |= dict.fromkeys(
                [self.sizes.preset, self.sizes, self.sizes.dpi, self.sizes.font_size, self.greyscale], False
            )
        self.captions.setVisible(kind not in ("storyboard", "slides"))
        self.row_captions.setVisible(kind == "storyboard")
        for _, field in self._fields:
            self._form.setRowVisible(field, shown.get(field, drawn))
        self.changed.emit()

    def _chosen_views(self) -> tuple[str, ...]:
        match self.views.currentData():
            case "usual":
                return ()
            case "all":
                return self.view_list.names
            case "chosen" if not self.view_list.chosen:
                raise ValueError("tick at least one view")
            case "chosen":
                return self.view_list.chosen
            case name:
                return (name,)

    def _chosen_steps(self, kind: str) -> tuple[int, ...]:
        if kind == "storyboard":
            return parse_steps(self.rows.text(), self._study)
        if kind in _SERIES:
            return parse_steps(self.steps.text(), self._study)
        return (self._study.step,)

    def _chosen_style(self, kind: str) -> FigureStyle:
        theme = self.theme.currentData()
        if theme == "screen":
            theme = self._screen_theme
        if kind == "slides":
            return replace(PRESETS["slide"].style, theme=theme)
        return replace(self.sizes.figure_style, theme=theme, greyscale=self.greyscale.isChecked())

    def request(self) -> Request:
        """What the options ask for.

        Raises
        ------
        ValueError
            If that cannot be made.
        """
        kind = self.kind.currentData()
        form = self.format.currentData()
        steps = self._chosen_steps(kind)
        if kind in ("report", "script"):
            return Request(form, steps)
        if kind == "numbers":
            return Request(form, steps, table=self.table.currentData(), draws=int(self.draws.value()))
        captions = {"slides": True, "storyboard": self.row_captions.isChecked()}.get(kind, self.captions.isChecked())
        return Request(
            form,
            steps,
            self._chosen_views(),
            storyboard=kind == "storyboard",
            slides=kind == "slides",
            captions=captions,
            titles=self.titles.isChecked(),
            legends=self.legends.isChecked(),
            style=self._chosen_style(kind),
            seconds=(self.seconds.value() or None) if kind == "animation" else None,
        )

    def remember(self) -> None:
        """Keep the format and the style for the next time."""
        options = {
            "format": self._figure_format,
            "table": self.table.currentData(),
            "unit": self.sizes.unit.currentData(),
            "look": asdict(self.sizes.figure_style),
            "theme": self.theme.currentData(),
            "greyscale": self.greyscale.isChecked(),
            "captions": self.captions.isChecked(),
            "seconds": self.seconds.value(),
            "draws": self.draws.value(),
        }
        QSettings().setValue(_SETTING, json.dumps(options))

    def _recall(self) -> None:
        # Settings from another version, or edited by hand, must not keep the dialog from opening.
        with suppress(ValueError, TypeError, LookupError, OverflowError):
            options = json.loads(str(QSettings().value(_SETTING, "{}")))
            boxes = {"format": self.format, "table": self.table, "unit": self.sizes.unit, "theme": self.theme}
            for name, box in boxes.items():
                select(box, options[name])
            self.sizes.display(FigureStyle(**options["look"]))
            self.greyscale.setChecked(bool(options["greyscale"]))
            self.captions.setChecked(bool(options["captions"]))
            self.seconds.setValue(float(options["seconds"]))
            self.draws.setValue(float(options["draws"]))
