"""Where the points come from: a generator, a file, or the user's hand."""

import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QSizePolicy, QWidget

from bayescope.inference.engine import Capability
from bayescope.study import fresh
from bayescope.study.study import ORDERS, SOURCES, Study
from bayescope.words import counted
from bayescope_gui.documents.documents import Documents
from bayescope_gui.documents.importer import Importer, Origin
from bayescope_gui.panels.generator import GeneratorRows
from bayescope_gui.panels.section import Section
from bayescope_gui.state.operations import reorder
from bayescope_gui.widgets.accessibility import set_tip
from bayescope_gui.widgets.controls import Choice, button, check
from bayescope_gui.widgets.labels import Notice, plain_label
from bayescope_gui.widgets.layouts import column, row

_TIPS = {
    "generator": "Endless random points from a truth that you know",
    "file": "Your own table: CSV, text or a workbook",
    "hand": "An empty study for points of your own. File ▸ New also chooses what it is about",
}
_PLACING = "Click on either function plot to place a point, or press A to type one."
_ADDING = "Add outcomes with the controls under the plots, or press A to type one."
_GENERATING = "Random points from a known truth."
_HIDDEN = "The truth is hidden until you reveal it."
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


def _orders(study: Study) -> dict[str, str]:
    """Without an input, x is the number of the group."""
    if Capability.FUNCTION in study.engine.capabilities:
        return ORDERS
    if Capability.GROUPS in study.engine.capabilities:
        return ORDERS | {"x": "By group"}
    return {key: title for key, title in ORDERS.items() if key != "x"}


def _about_table(study: Study, origin: Origin | None) -> str:
    batches = study.batches
    title = batches[0].name if origin and len(batches) == 1 else study.title
    names = study.columns
    columns = replace(names, x=names.x[:_COLUMN_NAME_LENGTH], y=names.y[:_COLUMN_NAME_LENGTH], others=()).subject
    if names.others:
        second, *rest = names.inputs[1:]
        columns += f" and {counted(len(names.others), 'more input') if rest else second[:_COLUMN_NAME_LENGTH]}"
    if len(batches) > 1:
        columns += f", in {len(batches)} batches"
    return f"{title[:_TITLE_LENGTH]}\n{columns}"


def _about(study: Study, origin: Origin | None) -> str:
    if study.view.quiz:
        return _HIDDEN
    if study.endless:
        return _GENERATING
    if study.credit and not origin:
        return study.credit
    if study.source == "hand":
        return _PLACING if Capability.FUNCTION in study.engine.capabilities else _ADDING
    return _about_table(study, origin)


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
        self._generator_rows = GeneratorRows(self)
        self.about = plain_label(wrap=True)
        self.about.setContentsMargins(6, 0, 0, 0)
        self.about.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.notes = Notice()
        self.notes.setAccessibleName("Notes on the file")
        self.gist = column(self.about, self.notes, stretched=self.about)
        self._file_rows = self._add_file_rows()
        self.form.addRow(button("Table of points", "See and edit the points as numbers", show_points))
        importer.changed.connect(self.refresh)
        self.finish()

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
        for name, switch in self.buttons.items():
            switch.setChecked(name == study.source)
        self._generator_rows.display(study)
        for widget in self._file_rows:
            self.show_row(widget, study.source == "file" and not study.view.quiz)
        origin = self._importer.origin
        self._display_notes(origin)
        self.about.setText(_about(study, origin))
        notes = origin.notes if origin else ()
        set_tip(self.about, "\n".join([study.credit, *notes]).strip())
        self.order.offer(_orders(study))
        self.order.display(study.order)
        self.columns.setEnabled(origin is not None)
        self.follow.setEnabled(self._importer.can_follow)
        self.follow.setChecked(self._importer.following.active)

    def _display_notes(self, origin: Origin | None) -> None:
        read = _left_out(origin.notes) if origin else []
        followed = self._importer.following.notes if origin else ()
        self.notes.tell(_in_brief(read, followed), trouble=False)
        set_tip(self.notes, "\n".join([*read, *followed]))

    def _switch(self, source: str) -> None:
        if source == "file":
            self._importer.choose()
        elif source != self.session.study.source:
            self._documents.start_over("Change the source", fresh.by_hand if source == "hand" else fresh.generating)
        self.display(self.session.study)
