"""The preview of a table before it is loaded, where the reader's choices can be overridden."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QHBoxLayout,
    QPlainTextEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from bayescope.data.tables import AmbiguityError, Preview, Reading, ReadOptions, TableError, preview_table
from bayescope.inference.bases.basis import MAX_WEIGHTS
from bayescope.words import counted, short
from bayescope_gui.dialogs.form import ok_and_cancel
from bayescope_gui.dialogs.import_choices import with_choice
from bayescope_gui.dialogs.import_form import ImportForm, answer_text
from bayescope_gui.dialogs.import_preview import PreviewPlot, PreviewTable
from bayescope_gui.state.jobs import Worker
from bayescope_gui.widgets.accessibility import described
from bayescope_gui.widgets.labels import bold_label


def _totals(reading: Reading) -> str:
    """What outcomes add up to, as a sentence after a space. Nothing for other data."""
    outcomes = reading.outcomes or reading.counts
    if outcomes is None or outcomes.quantity == "mean":
        return ""
    count = int(reading.y.sum())
    size = len(reading.y) if reading.sd is None else float(reading.sd.sum())
    if outcomes.quantity == "rate":
        return f" {counted(count, 'event')} in an exposure of {short(size, 6)}."
    successes = "1 success" if count == 1 else f"{count:,} successes"
    return f" {successes} in {counted(int(size), 'trial')}."


def _weights_of_line(reading: Reading) -> int:
    """Those of the model that a table opens with: an intercept, a slope, and what each further input adds."""
    return 2 + sum(other.weights for other in reading.other_inputs)


def _status(preview: Preview) -> str:
    if preview.reading is not None:
        tally = f"{counted(len(preview.reading.x), 'row')}, {preview.reading.skipped:,} skipped"
        return f"{tally}.{_totals(preview.reading)}" if preview.complete else f"{tally} so far. Checking the rest…"
    if isinstance(preview.problem, AmbiguityError):
        return f"{preview.problem.question} Which is meant?"
    return str(preview.problem)


class ImportDialog(QDialog):
    """Shows how a table is understood, and lets the user correct that.

    With `follows_data`, the table is a batch for earlier data, and so must hold what that does.

    Attributes
    ----------
    options : ReadOptions
        Once the dialog is accepted, these read the table as shown.
    preview : Preview or None
        What is shown; None while the table is being read with new options.
    answers : list of QPushButton
        One for each way to settle an ambiguity, while there is one.
    """

    def __init__(
        self,
        source: Path | bytes,
        name: str,
        options: ReadOptions,
        parent: QWidget | None = None,
        follows_data: bool = False,
    ) -> None:
        super().__init__(parent)
        self.options = options
        self.preview: Preview | None = None
        self.setWindowTitle(f"Open {name}")
        self._source = source
        self._accept_when_ready = False
        self._follows_data = follows_data
        self._may_suggest = not follows_data
        self._suggested = False
        self.worker = Worker(self)
        self.worker.refused.connect(self._refuse)

        self.form = ImportForm(options)
        self.form.chosen.connect(self._choose)
        self.form.boxes["quantity"].setEnabled(not follows_data)
        self.table = PreviewTable()
        self.plot = PreviewPlot()
        self.message = bold_label("Reading…", wrap=True)
        self.answers: list[QPushButton] = []
        self._answer_row = QHBoxLayout()
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.notes.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 12)
        described(self.notes, "Notes", "Which rows are skipped and why, and how cells were understood")
        buttons = ok_and_cancel(self)
        self.ok = buttons.button(QDialogButtonBox.StandardButton.Ok)
        self._lay_out(buttons)
        self.ok.setDefault(True)
        self._refresh()

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        views = QGridLayout()
        views.addWidget(self.table, 0, 0)
        views.addWidget(self.plot, 0, 1)
        views.setColumnStretch(0, 3)
        views.setColumnStretch(1, 2)
        self._answer_row.addWidget(self.message, 1)
        page = QVBoxLayout(self)
        page.addWidget(self.form)
        page.addLayout(views, 1)
        page.addLayout(self._answer_row)
        page.addWidget(self.notes)
        page.addWidget(buttons)
        self.notes.hide()
        self.resize(940, 580)

    def accept(self) -> None:
        if self.preview is None:
            self._accept_when_ready = True
        elif self.preview.reading is not None and self.ok.isEnabled():
            super().accept()

    def done(self, result: int) -> None:
        self.worker.dismiss()
        super().done(result)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.preview:
            self.table.display(self.preview, self.palette())
        super().changeEvent(event)

    def _choose(self, option: str, value: object) -> None:
        try:
            self.options = with_choice(self.options, option, value, self.preview)
        except TableError as error:
            self._refuse_choice(option, str(error))
            return
        if option == "quantity":
            self._may_suggest = False
            self._suggested = False
        if option in ("sheet", "header_row"):
            self.form.show_header_row(self.options.header_row)
        self._refresh()

    def _refuse_choice(self, option: str, reason: str) -> None:
        """A list goes back to what it showed. Typed codes stay, to be mended."""
        if self.preview and option != "missing":
            self._show(self.preview)
            self.message.setText(reason)
        else:
            self.worker.cancel()
            self._refuse(reason)

    def _refresh(self) -> None:
        self.preview = None
        self._accept_when_ready = False
        self.worker.run("Preview", partial(preview_table, self._source, self.options), self._show)

    def _refuse(self, reason: str) -> None:
        self.message.setText(reason)
        self.ok.setEnabled(False)

    def _show(self, preview: Preview) -> None:
        if preview.suggestion and self._may_suggest:
            self._suggested = True
            self.options = replace(self.options, quantity=preview.suggestion)
            self._refresh()
            return
        self.preview = preview
        reading = preview.reading
        question = preview.problem if isinstance(preview.problem, AmbiguityError) else None
        notes = reading.notes if reading else ()
        if self._suggested:
            notes = (
                f"There are not two columns for x and y, so the table is read for a {self.options.quantity}.",
                *notes,
            )
        self.form.display(self.options, preview)
        self.table.display(preview, self.palette())
        self.plot.display(reading)
        self.notes.setPlainText("\n".join(notes))
        self.notes.setVisible(bool(notes))
        self.ok.setEnabled(reading is not None)
        self._offer(question)
        self.message.setText(_status(preview))
        if reading and not self._follows_data and (weights := _weights_of_line(reading)) > MAX_WEIGHTS:
            self._refuse(f"These inputs need {weights:,} weights, and the limit is {MAX_WEIGHTS}.")
        if reading is None and question is None:
            self.form.more.setChecked(True)  # the remedy is likely to be among the overrides
        if not preview.complete:
            self.worker.run("Preview", partial(preview_table, self._source, self.options, whole=True), self._show)
        if self._accept_when_ready:
            self._accept_when_ready = False
            self.accept()

    def _offer(self, question: AmbiguityError | None) -> None:
        for button in self.answers:
            button.hide()
            button.deleteLater()
        self.answers = []
        if question is None:
            return
        choices = [(question.option, choice) for choice in question.choices]
        if question.option == "success" and len(choices) == 1:
            choices.append(("failure", question.choices[0]))
        for option, choice in choices:
            text = answer_text(option, choice)
            button = QPushButton(text.replace("&", "&&"), autoDefault=False)
            described(button, text, "Read the whole table this way")
            button.clicked.connect(partial(self._choose, option, int(choice) if option == "header_row" else choice))
            self._answer_row.addWidget(button)
            self.answers.append(button)
