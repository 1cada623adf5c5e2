"""Where the points come from: a generator, a file, or the user's hand."""

import re
import textwrap
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from bayescope.data.generator import SPACINGS, TRUTHS, Generator
from bayescope.study import fresh
from bayescope.study.study import ORDERS, SOURCES, Study
from bayescope.words import parse_number
from bayescope_gui.documents.documents import Documents
from bayescope_gui.documents.importer import Importer, Origin
from bayescope_gui.panels.section import Section
from bayescope_gui.state.operations import change_generator, draw_truth, reorder
from bayescope_gui.widgets.accessibility import set_tip
from bayescope_gui.widgets.controls import Choice, Count, TextBox, button, check
from bayescope_gui.widgets.labels import Notice, plain_label
from bayescope_gui.widgets.layouts import row

_TIPS = {
    "generator": "Endless noisy points from a function that you know",
    "file": "Your own table: CSV, text or a workbook",
    "hand": "An empty plot to click points into. File ▸ New also sets its axes",
}
_DRAWN = "drawn"
_TYPED = "typed"
_TRUTHS = {formula: name for name, formula in TRUTHS.items()} | {_DRAWN: "Drawn from the prior", _TYPED: "A formula"}
_INSTRUCTIONS = {
    "hand": "Click on either function plot to place a point, or press A to type one.",
    "quiz": "The truth is hidden until you reveal it.",
}
_LARGEST_SEED = 9999
_NOTE_LENGTH = 100
_TITLE_LENGTH = 80
_COLUMN_NAME_LENGTH = 60


def _left_out(notes: Sequence[str]) -> list[str]:
    return [note for note in notes if re.search("skipped|left out", note, re.IGNORECASE)]


def _in_brief(read: Sequence[str], followed: Sequence[str]) -> str:
    """The first note on the reading, the follower's total and its newest note, and how many more there are."""
    shown = dict.fromkeys([*read[:1], *followed[:1], *followed[-1:]])
    lines = [textwrap.shorten(note, _NOTE_LENGTH, placeholder="…") for note in shown]
    if more := len({*read, *followed}) - len(shown):
        lines.append(f"Hover for {more:,} more.")
    return "\n".join(lines)


def _truth_key(formula: str) -> str:
    """The entry in the list of truths. A truth that was drawn from the prior has no formula."""
    if formula in _TRUTHS:
        return formula
    return _TYPED if formula else _DRAWN


def _about_table(study: Study, origin: Origin | None) -> str:
    batches = study.batches
    title = batches[0].name if origin and len(batches) == 1 else study.title
    columns = f"{study.columns.y[:_COLUMN_NAME_LENGTH]} against {study.columns.x[:_COLUMN_NAME_LENGTH]}"
    if len(batches) > 1:
        columns += f", in {len(batches)} batches"
    return f"{title[:_TITLE_LENGTH]}\n{columns}"


class SourceSection(Section):
    """Chooses the source, and shows the controls of the chosen one.

    Attributes
    ----------
    buttons : dict of QPushButton
        By the name in `SOURCES` of the source that each chooses.
    """

    def __init__(self, documents: Documents, importer: Importer, show_points: Callable[[], object]) -> None:
        super().__init__(documents.session, "Data source")
        self._documents = documents
        self._importer = importer
        self.buttons = {
            name: button(title, _TIPS[name], partial(self._switch, name)) for name, title in SOURCES.items()
        }
        for switch in self.buttons.values():
            switch.setCheckable(True)
            switch.setMinimumWidth(40)
        self.form.addRow(row(*self.buttons.values()))
        self._generator_rows = self._add_generator_rows()
        self.about = plain_label(wrap=True)
        self.form.addRow(self.about)
        self.notes = Notice()
        self.notes.setAccessibleName("Notes on the file")
        self.form.addRow(self.notes)
        self._file_rows = self._add_file_rows()
        self.form.addRow(button("Table of points", "See and edit the points as numbers", show_points))
        importer.changed.connect(self.refresh)
        self.finish()

    def _number_box(self, field: str, name: str, tip: str) -> TextBox:
        return TextBox(name, tip, lambda text: self._set(field, lambda: parse_number(text)))

    def _add_generator_rows(self) -> list[QWidget]:
        self.truth = Choice("Truth", "The function that the points come from", _TRUTHS, self._choose_truth)
        self.formula = TextBox(
            "Formula", "Any formula in x, such as exp(-x) * sin(3*x)", lambda text: self._set("truth", lambda: text)
        )
        self.low = self._number_box("low", "Lowest x", "Where the generator's x begin")
        self.high = self._number_box("high", "Highest x", "Where the generator's x end")
        self.noise = self._number_box("noise_sd", "True noise sd", "The sd of the noise that the generator adds")
        self.seed = Count(
            "Seed",
            "The same seed gives the same points",
            0,
            _LARGEST_SEED,
            lambda seed: self._set("seed", lambda: seed),
        )
        self.spacing = Choice(
            "Spacing", "How the generator picks each x", SPACINGS, lambda key: self._set("spacing", lambda: key)
        )
        rows = {
            "Truth": self.truth,
            "y =": self.formula,
            "x from": row(self.low, "to", self.high),
            "Noise sd": row(self.noise, "Seed", self.seed),
            "Spacing": self.spacing,
        }
        for label, widget in rows.items():
            self.form.addRow(label, widget)
        return list(rows.values())

    def _add_file_rows(self) -> list[QWidget]:
        importer = self._importer
        self.columns = button(
            "Columns…", "Choose other columns, or read the file in another way", importer.choose_columns
        )
        add = button("Add batch…", "Add another file as the next batch", lambda: importer.choose(as_batch=True))
        self.order = Choice(
            "Order", "The order in which the points of each batch arrive", ORDERS, partial(reorder, self.session)
        )
        self.follow = check(
            "Follow the file as it grows", "Absorb rows as another program appends them", importer.follow
        )
        buttons = row(self.columns, add)
        self.form.addRow(buttons)
        self.form.addRow("Order", self.order)
        self.form.addRow(self.follow)
        return [buttons, self.order, self.follow]

    def watched(self, study: Study) -> object:
        names = [batch.name for batch in study.batches]
        return (
            study.source,
            study.generator,
            study.view.quiz,
            study.order,
            study.columns,
            names,
            study.title,
            self._importer.origin,
            self._importer.following.active,
            self._importer.following.notes,
        )

    def display(self, study: Study) -> None:
        source = "quiz" if study.view.quiz else study.source
        for name, switch in self.buttons.items():
            switch.setChecked(name == study.source)
        for widget in self._generator_rows:
            self.show_row(widget, source == "generator")
        self.show_row(self.about, source != "generator")
        for widget in self._file_rows:
            self.show_row(widget, source == "file")
        if study.generator and source == "generator":
            self._display_generator(study.generator)
        origin = self._importer.origin
        self._display_notes(origin)
        self.about.setText(_INSTRUCTIONS.get(source) or _about_table(study, origin))
        notes = origin.notes if origin else ()
        set_tip(self.about, "\n".join([study.credit, *notes]).strip())
        self.order.display(study.order)
        self.columns.setEnabled(origin is not None)
        self.follow.setEnabled(self._importer.can_follow)
        self.follow.setChecked(self._importer.following.active)

    def _display_generator(self, generator: Generator) -> None:
        formula = generator.truth if isinstance(generator.truth, str) else ""
        self.truth.display(_truth_key(formula))
        self.formula.display(formula)
        self.low.display(f"{generator.low:.6g}")
        self.high.display(f"{generator.high:.6g}")
        self.noise.display(f"{generator.noise_sd:.6g}")
        self.seed.display(generator.seed)
        self.spacing.display(generator.spacing)

    def _display_notes(self, origin: Origin | None) -> None:
        read = _left_out(origin.notes) if origin else []
        followed = self._importer.following.notes if origin else ()
        self.show_row(self.notes, bool(read or followed))
        self.notes.tell(_in_brief(read, followed), trouble=False)
        set_tip(self.notes, "\n".join([*read, *followed]))

    def _switch(self, source: str) -> None:
        if source == "file":
            self._importer.choose()
        elif source != self.session.study.source:
            self._documents.start_over("Change the source", fresh.by_hand if source == "hand" else fresh.generating)
        self.display(self.session.study)

    def _set(self, field: str, value: Callable[[], object]) -> bool:
        return change_generator(self.session, field, value, self.notice.tell)

    def _choose_truth(self, key: str) -> None:
        if key == _TYPED:
            self.formula.setFocus()
            self.formula.selectAll()
        elif key == _DRAWN:
            draw_truth(self.session, self.notice.tell)
        else:
            self._set("truth", lambda: key)
