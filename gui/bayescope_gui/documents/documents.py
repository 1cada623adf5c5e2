"""The study as a document: opening, saving, and never dropping unsaved work without asking."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from bayescope.models.belief import Belief
from bayescope.progress import Progress, portion
from bayescope.scene.views import on_result
from bayescope.study import SUFFIX, sources
from bayescope.study.fit import Fit
from bayescope.study.lessons import load_lesson
from bayescope.study.storage import load_study, save_study
from bayescope.study.study import Study, surveyed
from bayescope_gui.dialogs.files import choose_to_write
from bayescope_gui.dialogs.messages import ask
from bayescope_gui.documents.beliefs import claim_belief, has_moved_on
from bayescope_gui.documents.recent import remember
from bayescope_gui.documents.saving import FileVersion, Save, Saver
from bayescope_gui.documents.typed import after_typing, typed_in
from bayescope_gui.state.jobs import Worker
from bayescope_gui.state.session import Change, Session

STUDIES = f"Studies (*{SUFFIX})"
BELIEFS = "Beliefs (*.json)"
_READING = 0.7
"""The share of the progress of opening that goes to reading. The rest goes to fitting."""
_LONGEST_STEM = 80


def prepared(study: Study, progress: Progress) -> Fit:
    """A fit of the study that has done its slow work, and so can be shown at once."""
    fit = Fit(surveyed(study))
    fit.prepare(progress)
    return fit


def _file_stem(name: str) -> str:
    """The name without its suffix, and without what a file's name should not have."""
    stem = re.sub(r"\.\w+$", "", name)[:_LONGEST_STEM]
    return "".join(char if char.isalnum() or char in " -_" else "-" for char in stem) or "study"


class Documents(QObject):
    """Opens and saves the session's study, and asks before unsaved work is dropped.

    Attributes
    ----------
    window : QWidget
        The parent of its questions and file choosers.
    data_files : set of Path
        The tables that were read into this study, which no save or export may replace.
    loader : Worker
        Reads files.
    """

    changed = Signal()
    """The file's name, or whether there is unsaved work."""

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self.session = session
        self.window = window
        self._paths: dict[object, Path] = {}
        self._left_saved: dict[object, bool] = {}
        """For each document that Undo can bring back, whether it was saved when it was left."""
        self._document = session.document
        self.data_files: set[Path] = set()
        self.loader = Worker(self)
        self.loader.refused.connect(session.complain)
        self.saver = Saver(session, window)
        session.history.cleanChanged.connect(self.changed)
        session.history.indexChanged.connect(self._notice_return)

    @property
    def path(self) -> Path | None:
        """The study's file, if it has one."""
        return self._paths.get(self.session.document)

    @property
    def unsaved(self) -> bool:
        """Whether there are edits that no file holds."""
        return not self.session.history.isClean()

    @property
    def name(self) -> str:
        """The name of the study's file, or else its title."""
        return self.path.name if self.path else self.session.study.title

    @property
    def at_risk(self) -> bool:
        """Whether dropping the study now could lose something."""
        return self.unsaved or self.saver.worker.busy or self.session.editing or typed_in(self.window) is not None

    def leave(self, then: Callable[[], object]) -> None:
        """Call `then` once the present study may be dropped: after what is being typed or saved, and any question."""

        def ask_if_unsaved() -> None:
            if self.unsaved:
                answers = {"&Save": lambda: self.save(lambda: self.leave(then)), "&Discard": then}
                ask(self.window, f"Save the changes to “{self.name}”?", answers)
            else:
                then()

        after_typing(self.window, self.session, lambda: self.saver.after_saves(ask_if_unsaved))

    def begin(self, fit: Fit) -> None:
        """Begin on another document at once, without asking."""
        self._paths.clear()
        self._left_saved.clear()
        self.data_files.clear()
        self.session.open(fit)
        self.changed.emit()

    def replace_with(self, study: Study) -> None:
        """Begin on a study that is quick to fit, once the user lets the present one go."""

        def begin() -> None:
            self.loader.cancel()
            self.begin(Fit(study))

        self.leave(begin)

    def start_over(self, label: str, change: Change) -> None:
        """Like `replace_with`, but the study is made from the present one, and Undo brings that back."""

        def begin() -> None:
            self._left_saved[self.session.document] = not self.unsaved
            if self.session.start_over(label, change):
                self.session.history.setClean()

        self.leave(begin)

    def _notice_return(self) -> None:
        """The history knows one saved state, but each document in it has its own."""
        if self.session.document is not self._document:
            self._document = self.session.document
            if self._left_saved.pop(self._document, False):
                self.session.history.setClean()

    def adopt(self, file: FileVersion) -> None:
        """Note that the study on screen came from this file, so that Save writes to it."""
        self._paths[self.session.document] = file.path
        self.saver.note(file)
        remember(file.path)
        self.changed.emit()

    def load(
        self,
        label: str,
        make: Callable[[Progress], Study],
        then: Callable[[], object] = lambda: None,
        failed: Callable[[Exception], object] | None = None,
        loses_nothing: Callable[[], bool] = lambda: False,
    ) -> None:
        """Make a study in the background. The present one stays until that has worked, and the user lets it go.

        Parameters
        ----------
        label
            What the progress bar says.
        then
            Called once the new study is on screen.
        failed
            Gets the error if `make` refuses.
        loses_nothing
            Tells, once the study is made, whether the present one may go without a question.
        """

        def done(fit: Fit) -> None:
            def begin() -> None:
                self.begin(fit)
                then()

            if loses_nothing():
                begin()
            else:
                self.leave(begin)

        def job(progress: Progress) -> Fit:
            study = make(portion(progress, 0.0, _READING))
            return prepared(study, portion(progress, _READING, 1.0))

        self.loader.run(label, job, done, failed)

    def open_lesson(self, name: str) -> None:
        """Begin on a built-in lesson."""
        self.replace_with(load_lesson(name))

    def _open(self, path: Path, read: Callable[[Path], Study], opened: Callable[[FileVersion], object]) -> None:
        file = FileVersion(path, None)

        def make(_: Progress) -> Study:
            nonlocal file
            file = FileVersion.of(path)
            return read(path)

        self.load("Opening", make, lambda: opened(file))

    def open_study(self, path: Path) -> None:
        """Begin on a saved study."""
        self._open(path, load_study, self.adopt)

    def open_belief(self, path: Path) -> None:
        """Begin on a study without points, whose prior is a saved belief."""

        def opened(file: FileVersion) -> None:
            self.saver.note(file)
            remember(path)
            self.session.say("This belief is now the prior. Add a batch, or points by hand, to go on from it.")

        self._open(path, lambda path: on_result(sources.from_belief(Belief.load(path), path.name)), opened)

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        """Save the study to its file, or ask for one. `then` is called only once it is written."""
        if self.path:
            self._save_to(self.path, then)
        else:
            self.save_as(then)

    def _choose(self, title: str, kinds: str, suffix: str, write: Callable[[Path], object]) -> None:
        suggested = _file_stem(self.name) + suffix
        choose_to_write(self.window, title, kinds, suggested, write, data_files=self.data_files)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        """Ask for a file, and save the study there. `then` is called only once it is written."""
        self._choose("Save the study", STUDIES, SUFFIX, lambda path: self._save_to(path, then))

    def _save_to(self, path: Path, then: Callable[[], object]) -> None:
        document = self.session.document
        edits = self.session.edits

        def done() -> None:
            remember(path)
            self._left_saved.clear()
            self._paths = {known: file for known, file in self._paths.items() if file != path} | {document: path}
            if self.session.edits == edits:
                self.session.history.setClean()
            else:
                self.session.history.resetClean()
            self.changed.emit()
            then()

        write = partial(save_study, self.session.study, path)
        self.saver.save(Save(path, write, f"Saved {path.name}.", lambda: self.save_as(then), done))

    def save_belief(self) -> None:
        """Save the belief that is on screen now, whatever is played or followed while its name is chosen."""
        fit = self.session.fit.follow(self.session.study, blocking=True)

        def choose() -> None:
            self._choose("Save the belief", BELIEFS, ".json", save_to)

        def save_to(path: Path) -> None:
            def write(progress: Progress) -> None:
                fit.belief(progress).save(path)

            message = f"Saved the belief as {path.name}."
            overtaken = partial(has_moved_on, path, fit.study)
            self.saver.save(Save(path, write, message, choose, overtaken=overtaken, claim=claim_belief))

        choose()

    def close(self) -> None:
        """Stop reading, and complete the saves."""
        self.loader.close()
        self.saver.finish()
