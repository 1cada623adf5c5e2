"""The study as a document: opening, saving, recent files, and never dropping unsaved work without asking."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QWidget

from bayescope.inference.belief import Belief
from bayescope.progress import Progress
from bayescope.study.fit import Fit
from bayescope.study.sources import from_belief
from bayescope.study.storage import load_study, save_study
from bayescope.study.study import SUFFIX, Study
from bayescope_gui.dialogs.messages import ask, choose_file
from bayescope_gui.jobs import Worker
from bayescope_gui.lessons import load_lesson
from bayescope_gui.session import Session

STUDIES, BELIEFS = f"Studies (*{SUFFIX})", "Beliefs (*.json)"
_RECENT = 8


def recent_files() -> list[Path]:
    return [Path(line) for line in str(QSettings().value("recent", "")).splitlines()]


def remember(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *recent_files()])
    QSettings().setValue("recent", "\n".join(map(str, list(paths)[:_RECENT])))


def prepared(study: Study, progress: Progress) -> Fit:
    fit = Fit(study)
    fit.prepare(progress)
    return fit


class Documents(QObject):
    changed = Signal()
    """The file's name, or whether there is unsaved work."""

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self.session, self.window = session, window
        self._paths: dict[object, Path] = {}
        self.loader, self.saver = Worker(self), Worker(self)
        for worker in (self.loader, self.saver):
            worker.refused.connect(session.complain)
        session.history.cleanChanged.connect(self.changed)

    @property
    def path(self) -> Path | None:
        return self._paths.get(self.session.document)

    @property
    def unsaved(self) -> bool:
        return not self.session.history.isClean()

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.session.study.title

    def leave(self, then: Callable[[], object]) -> None:
        """Call `then` once the present study may be dropped."""
        if self.unsaved:
            ask(
                self.window, f"Save the changes to “{self.name}”?", {"&Save": lambda: self.save(then), "&Discard": then}
            )
        else:
            then()

    def begin(self, fit: Fit, path: Path | None = None) -> None:
        self.session.open(fit)
        self._paths = {self.session.document: path} if path else {}
        self.changed.emit()

    def adopt(self, path: Path) -> None:
        """Note that the study on screen came from this file."""
        self._paths[self.session.document] = path
        remember(path)
        self.changed.emit()

    def load(
        self,
        label: str,
        make: Callable[[Progress], Study],
        path: Path | None = None,
        then: Callable[[], object] = lambda: None,
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        """Make a study in the background. The present one stays until that has worked, and the user lets it go."""

        def done(fit: Fit) -> None:
            def begin() -> None:
                self.begin(fit, path)
                then()

            self.leave(begin)

        self.loader.run(
            label,
            lambda progress: prepared(
                make(lambda share: progress(0.7 * share)), lambda share: progress(0.7 + 0.3 * share)
            ),
            done,
            failed,
        )

    def open_lesson(self, name: str) -> None:
        self.loader.cancel()
        self.leave(lambda: self.begin(Fit(load_lesson(name))))

    def open_study(self, path: Path) -> None:
        self.load("Opening", lambda _: load_study(path), path, lambda: remember(path))

    def open_belief(self, path: Path) -> None:
        def opened() -> None:
            remember(path)
            self.session.say("This belief is now the prior. Add a batch, or click on a plot, to go on from it.")

        self.load("Opening", lambda _: from_belief(Belief.load(path), path.name), then=opened)

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self.path:
            self.save_to(self.path, then)
        else:
            self.save_as(then)

    def _suggested(self, suffix: str) -> str:
        return "".join(char if char.isalnum() or char in " -_" else "-" for char in Path(self.name).stem[:80]) + suffix

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        choose_file(
            self.window, "Save the study", STUDIES, lambda path: self.save_to(path, then), self._suggested(SUFFIX)
        )

    def save_to(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        study, history = self.session.study, self.session.history
        document, edits = self.session.document, self.session.edits
        if path.suffix.lower() != SUFFIX:
            path = path.with_name(path.name + SUFFIX)  # so that a study never takes the place of a data file
            if path.exists():
                self.session.complain(f"{path.name} exists already. Choose it by that name to replace it.")
                return

        def done(_: None) -> None:
            remember(path)
            if self.session.document is not document:
                return
            self._paths = {known: file for known, file in self._paths.items() if file != path} | {document: path}
            if self.session.edits == edits:
                history.setClean()
            else:
                history.resetClean()
            self.changed.emit()
            self.session.say(f"Saved {path.name}.")
            if not self.unsaved:
                then()

        self.saver.run("Saving", lambda progress: save_study(study, path, progress), done)

    def save_belief(self) -> None:
        def write(path: Path) -> None:
            fit = self.session.fit.follow(self.session.study, patient=True)
            self.session.editor.run(
                "Saving",
                lambda progress: fit.belief(progress).save(path),
                lambda _: self.session.say(f"Saved the belief as {path.name}."),
            )

        choose_file(self.window, "Save the belief", BELIEFS, write, self._suggested(".json"))

    def close(self) -> None:
        self.loader.close()
        self.saver.finish()
