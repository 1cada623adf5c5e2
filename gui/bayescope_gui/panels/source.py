"""Where the points come from: a generator, a file, or the user's hand."""

import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from bayescope.data.generator import SPACINGS, TRUTHS
from bayescope.study import edits, fresh, sources
from bayescope.study.fit import Fit
from bayescope.study.study import ORDERS, SOURCES, Study
from bayescope.words import parse_number
from bayescope_gui.documents.documents import Documents
from bayescope_gui.documents.importer import Importer
from bayescope_gui.panels.section import Section
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.accessibility import set_tip
from bayescope_gui.widgets.controls import Choice, Count, TextBox, button, check
from bayescope_gui.widgets.labels import Notice, plain_label
from bayescope_gui.widgets.layouts import row

_TIPS = {
    "generator": "Endless noisy points from a function that you know",
    "file": "Your own table: CSV, text or a workbook",
    "hand": "An empty plot to click points into. File ▸ New also sets its axes",
}
_TRUTHS = {formula: name for name, formula in TRUTHS.items()} | {"drawn": "Drawn from the prior", "typed": "A formula"}
_NOTE_LENGTH = 100


def _left_out(notes: Sequence[str]) -> list[str]:
    return [note for note in notes if re.search("skipped|left out", note, re.IGNORECASE)]


def _in_brief(read: Sequence[str], followed: Sequence[str]) -> str:
    """The first note on the reading, the follower's total and its newest note, and how many more there are."""
    shown = dict.fromkeys([*read[:1], *followed[:1], *followed[-1:]])
    lines = [textwrap.shorten(note, _NOTE_LENGTH, placeholder="…") for note in shown]
    if more := len({*read, *followed}) - len(shown):
        lines.append(f"Hover for {more:,} more.")
    return "\n".join(lines)


def reorder(session: Session, order: str) -> None:
    seed = session.history.count()
    session.work(
        "Shuffle" if order == "shuffled" else "Change the order", lambda fit, _: edits.reorder(fit.study, order, seed)
    )


class SourceSection(Section):
    def __init__(self, documents: Documents, importer: Importer, show_points: Callable[[], object]) -> None:
        session = documents.session
        super().__init__(session, "Data source")
        self._documents = documents
        self._importer = importer
        self.buttons = {
            name: button(title, _TIPS[name], partial(self._switch, name)) for name, title in SOURCES.items()
        }
        for switch in self.buttons.values():
            switch.setCheckable(True)
            switch.setMinimumWidth(40)
        self.truth = Choice("Truth", "The function that the points come from", _TRUTHS, self._choose_truth)
        self.formula = TextBox(
            "Formula", "Any formula in x, such as exp(-x) * sin(3*x)", lambda text: self._set("truth", str, text)
        )
        self.low = TextBox(
            "Lowest x", "Where the generator's x begin", lambda text: self._set("low", parse_number, text)
        )
        self.high = TextBox(
            "Highest x", "Where the generator's x end", lambda text: self._set("high", parse_number, text)
        )
        self.noise = TextBox(
            "True noise sd",
            "The sd of the noise that the generator adds",
            lambda text: self._set("noise_sd", parse_number, text),
        )
        self.seed = Count(
            "Seed", "The same seed gives the same points", 0, 9999, lambda seed: self._set("seed", int, seed)
        )
        self.spacing = Choice(
            "Spacing", "How the generator picks each x", SPACINGS, lambda spacing: self._set("spacing", str, spacing)
        )
        self.about = plain_label(wrap=True)
        self.notes = Notice()
        self.notes.setAccessibleName("Notes on the file")
        self.columns = button(
            "Columns…", "Choose other columns, or read the file in another way", importer.choose_columns
        )
        add = button("Add batch…", "Add another file as the next batch", lambda: importer.choose(as_batch=True))
        self.order = Choice(
            "Order", "The order in which the points of each batch arrive", ORDERS, lambda order: reorder(session, order)
        )
        self.follow = check(
            "Follow the file as it grows", "Absorb rows as another program appends them", importer.follow
        )
        self.form.addRow(row(*self.buttons.values()))
        self._rows: dict[QWidget, str] = {}
        for source, label, widget in (
            ("generator", "Truth", self.truth),
            ("generator", "y =", self.formula),
            ("generator", "x from", row(self.low, "to", self.high)),
            ("generator", "Noise sd", row(self.noise, "Seed", self.seed)),
            ("generator", "Spacing", self.spacing),
            ("about", None, self.about),
            ("notes", None, self.notes),
            ("file", None, row(self.columns, add)),
            ("file", "Order", self.order),
            ("file", None, self.follow),
        ):
            if label:
                self.form.addRow(label, widget)
            else:
                self.form.addRow(widget)
            self._rows[widget] = source
        self.form.addRow(button("Table of points", "See and edit the points as numbers", show_points))
        importer.changed.connect(self.refresh)
        self.finish()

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
        generator, source = study.generator, "quiz" if study.view.quiz else study.source
        for name, widget in self.buttons.items():
            widget.setChecked(name == study.source)
        origin = self._importer.origin
        read = _left_out(origin.notes) if origin else []
        followed = self._importer.following.notes if origin else ()
        shown = {source: True, "about": source != "generator", "notes": bool(read or followed)}
        for holder, owner in self._rows.items():
            self.show_row(holder, shown.get(owner, False))
        self.notes.tell(_in_brief(read, followed), trouble=False)
        set_tip(self.notes, "\n".join([*read, *followed]))
        if generator and source == "generator":
            formula = generator.truth if isinstance(generator.truth, str) else ""
            self.truth.display(formula if formula in _TRUTHS else "typed" if formula else "drawn")
            self.formula.display(formula)
            for box, value in (
                (self.low, generator.low),
                (self.high, generator.high),
                (self.noise, generator.noise_sd),
            ):
                box.display(f"{value:.6g}")
            self.seed.display(generator.seed)
            self.spacing.display(generator.spacing)
        name = study.batches[0].name if origin and len(study.batches) == 1 else study.title
        batches = f", in {len(study.batches)} batches" * (len(study.batches) > 1)
        about = {
            "hand": "Click on either function plot to place a point, or press A to type one.",
            "quiz": "The truth is hidden until you reveal it.",
        }
        self.about.setText(
            about.get(source, f"{name[:80]}\n{study.columns.y[:60]} against {study.columns.x[:60]}{batches}")
        )
        set_tip(self.about, "\n".join([study.credit, *(origin.notes if origin else ())]).strip())
        self.order.display(study.order)
        self.columns.setEnabled(origin is not None)
        self.follow.setEnabled(self._importer.can_follow)
        self.follow.setChecked(self._importer.following.active)

    def _switch(self, source: str) -> None:
        if source == "file":
            self._importer.choose()
        elif source != self.session.study.source:
            self._documents.start_over("Change the source", fresh.by_hand if source == "hand" else fresh.generating)
        self.display(self.session.study)

    def _set(self, field: str, parse: Callable[[Any], Any], value: Any) -> bool:
        def changed(fit: Fit, _: object) -> Study:
            assert fit.study.generator
            generator = replace(fit.study.generator, **{field: parse(value)})
            drawn = field == "seed" and not isinstance(generator.truth, str)
            return (sources.draw_truth if drawn else sources.set_generator)(fit.study, generator)

        return bool(self.session.study.generator) and self.session.work("Change the generator", changed, self.refuse)

    def _choose_truth(self, key: str) -> None:
        generator = self.session.study.generator
        if key == "typed":
            self.formula.setFocus()
            self.formula.selectAll()
        elif key == "drawn" and generator:
            self.session.work("Draw a truth", lambda fit, _: sources.draw_truth(fit.study, generator), self.refuse)
        else:
            self._set("truth", str, key)
