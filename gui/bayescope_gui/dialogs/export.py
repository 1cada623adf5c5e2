"""The export dialog: options beside a live preview."""

import re
import threading
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QHBoxLayout, QProgressBar, QPushButton, QWidget

from bayescope.export.content import content_of
from bayescope.export.job import export, targets
from bayescope.export.preview import ExportPreview, preview_of
from bayescope.export.request import Request
from bayescope.progress import Progress
from bayescope.scene.context import ViewState
from bayescope.study.fit import Fit
from bayescope.words import counted
from bayescope_gui.dialogs.clipboard import copy
from bayescope_gui.dialogs.export_form import FORMAT_TITLES, ExportForm
from bayescope_gui.dialogs.export_preview import PreviewPane
from bayescope_gui.dialogs.files import choose_to_write, last_folder
from bayescope_gui.state.jobs import Worker
from bayescope_gui.widgets.accessibility import described
from bayescope_gui.widgets.controls import NumberBox
from bayescope_gui.widgets.labels import as_sentence, bold_label, plain_label

Result = TypeVar("Result")
_FOLDER = "export/folder"
_SETTLE_MS = 120
"""The time without a change before the preview is drawn."""
_MOST_TITLE_WORDS = 6
_LONGEST_STEM = 80


def _suggested_name(title: str, request: Request) -> str:
    """A file name from the first words of the study's title, and from what is exported."""
    without_suffix = re.sub(r"\.\w{2,4}$", "", title)
    words = re.findall(r"\w+", without_suffix.lower())[:_MOST_TITLE_WORDS] or ["bayescope"]
    if request.form == "csv":
        words.append(request.table)
    elif request.storyboard:
        words.append("storyboard")
    elif request.form == "py":
        words.append("script")
    elif request.form == "html" and not request.slides:
        words.append("report")
    stem = "-".join(words)[-_LONGEST_STEM:]
    return f"{stem}.{request.form}"


def _exported_text(paths: list[Path]) -> str:
    first, *others = paths
    if others:
        return f"Exported {first} and {counted(len(others), 'more file')}"
    return f"Exported {first}"


class ExportDialog(QDialog):
    """Exports a fit. It closes once an export or a copy has succeeded, after `exported` has said what was done.

    Parameters
    ----------
    view_state
        The user's zoom, which figures keep.
    theme
        The name of the theme on screen.
    data_files
        The files that the data came from, which are never replaced.
    """

    exported = Signal(str)

    def __init__(
        self,
        fit: Fit,
        view_state: ViewState,
        theme: str,
        parent: QWidget | None = None,
        data_files: Collection[Path] = (),
    ) -> None:
        super().__init__(parent)
        self._data_files = data_files
        self.setWindowTitle("Export")
        self._fit = fit.follow(fit.study, blocking=True)
        self._view_state = view_state
        self._request: Request | None = None
        self._fit_in_use = threading.Lock()
        self.form = ExportForm(fit.study, theme)
        self.preview = PreviewPane()
        self.about = plain_label(wrap=True)
        self.about.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message = bold_label(wrap=True)
        self.progress = described(QProgressBar(maximum=100), "Progress", "How much of the export is done")
        self.stop = described(QPushButton("St&op"), "Stop", "Stop the export, and leave every file as it was")
        self.copy = described(QPushButton("&Copy"), "Copy", "Copy a figure or a table to the clipboard")
        self.save = described(QPushButton("&Export…"), "Export", "Choose a file, and write it")
        self.cancel = described(QPushButton("Close"), "Close", "Close without exporting")
        self._lay_out()

        self.previewer = Worker(self)
        self.worker = Worker(self)
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(self._draw_preview)
        self.form.changed.connect(self._read_form)
        for box in self.form.findChildren(NumberBox):
            box.refused.connect(self._complain)
        self.previewer.refused.connect(self._refuse_options)
        self.worker.refused.connect(self._complain)
        self.worker.started.connect(self._show_state)
        self.worker.ended.connect(self._show_state)
        self.worker.progressed.connect(lambda fraction: self.progress.setValue(round(100 * fraction)))
        self.stop.clicked.connect(self._stop)
        self.copy.clicked.connect(self._copy)
        self.save.clicked.connect(self._ask_for_file)
        self.cancel.clicked.connect(self.reject)
        self._read_form()

    def _lay_out(self) -> None:
        buttons = QDialogButtonBox()
        buttons.addButton(self.copy, QDialogButtonBox.ButtonRole.ActionRole)
        buttons.addButton(self.save, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton(self.cancel, QDialogButtonBox.ButtonRole.RejectRole)
        foot = QHBoxLayout()
        foot.addWidget(self.message, 1)
        foot.addWidget(self.progress, 1)
        foot.addWidget(self.stop)
        foot.addWidget(buttons)
        grid = QGridLayout(self)
        grid.setHorizontalSpacing(14)
        grid.addWidget(self.form, 0, 0, 2, 1)
        grid.addWidget(self.preview, 0, 1)
        grid.addWidget(self.about, 1, 1)
        grid.addLayout(foot, 2, 0, 1, 2)
        grid.setColumnMinimumWidth(0, 26 * self.fontMetrics().averageCharWidth() + 190)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(0, 1)
        self.save.setDefault(True)
        self.form.kind.setFocus()
        self.resize(1060, 600)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.preview.currentWidget() is self.preview.picture:
            self._settle.start()

    def done(self, result: int) -> None:
        self._request = None
        self._settle.stop()
        self.previewer.dismiss()
        self.worker.dismiss()
        self.form.remember()
        super().done(result)

    def _show_state(self) -> None:
        busy = self.worker.busy
        request = self._request
        self.progress.setValue(0)
        self.progress.setVisible(busy)
        self.stop.setVisible(busy)
        self.form.setEnabled(not busy)
        self.save.setEnabled(bool(request) and not busy)
        single = request is not None and not request.slides and (request.storyboard or len(request.steps) == 1)
        self.copy.setEnabled(single and not busy)

    def _complain(self, cause: str) -> None:
        self.message.setText(as_sentence(cause))

    def _refuse_options(self, cause: str) -> None:
        self._request = None
        self.preview.display(b"")
        self.about.clear()
        self._complain(cause)
        self._show_state()

    def _read_form(self) -> None:
        self.previewer.cancel()
        try:
            self._request = self.form.request()
        except ValueError as error:
            self._refuse_options(str(error))
            return
        self.message.clear()
        self._show_state()
        self._settle.start()

    def _suggested(self, request: Request) -> Path:
        return last_folder(_FOLDER) / _suggested_name(self._fit.study.title, request)

    def _in_turn(self, job: Callable[[Progress], Result], progress: Progress) -> Result:
        """A cancelled job runs on until it next reports, and two at once would race for the fit's caches."""
        with self._fit_in_use:
            progress(0.0)
            return job(progress)

    def _draw_preview(self) -> None:
        if not (request := self._request) or self.worker.busy:
            return

        def show(preview: ExportPreview) -> None:
            self.preview.display(preview.content, request.style.dark)
            self.about.setText(preview.about)

        job = partial(preview_of, self._fit, self._view_state, request, self._suggested(request), self.preview.room)
        self.previewer.run("Drawing the preview", partial(self._in_turn, job), show)

    def _final_request(self) -> Request | None:
        """The request, with any number that is still being typed. None if one has just been refused."""
        confirmed = all(box.confirm() for box in self.form.findChildren(NumberBox) if box.isVisible())
        return self._request if confirmed else None

    def _ask_for_file(self) -> None:
        if request := self._final_request():
            choose_to_write(
                self,
                "Export",
                f"{FORMAT_TITLES[request.form]} (*.{request.form})",
                self._suggested(request).name,
                partial(self._write, request),
                data_files=self._data_files,
                targets=partial(targets, self._fit.study, request),
                setting=_FOLDER,
            )

    def _run(self, job: Callable[[Progress], Result], finish: Callable[[Result], str]) -> None:
        def done(result: Result) -> None:
            self.exported.emit(finish(result))
            self.accept()

        self.previewer.cancel()
        self.message.clear()
        self.worker.run("Exporting", partial(self._in_turn, job), done)
        self.stop.setFocus()

    def _write(self, request: Request, path: Path) -> None:
        self._run(partial(export, self._fit, self._view_state, request, path), _exported_text)

    def _copy(self) -> None:
        def copied(content: bytes | str) -> str:
            copy(content)
            return f"Copied the {'text' if isinstance(content, str) else 'figure'} to the clipboard"

        if request := self._final_request():
            self._run(partial(content_of, self._fit, self._view_state, request), copied)

    def _stop(self) -> None:
        self.worker.cancel()
        self.message.setText("Stopped.")
        self._settle.start()
