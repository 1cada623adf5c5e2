"""The one door through which the study on screen changes."""

from collections.abc import Callable, Hashable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from bayescope.progress import Progress, unwatched
from bayescope.study.fit import Fit
from bayescope.study.stepping import go_to
from bayescope.study.study import Study
from bayescope_gui.jobs import Worker

Change = Callable[[Study], Study]
_LARGE = 100_000


class _Swap(QUndoCommand):
    """Two studies, which share all the points that the edit left alone. Edits of one gesture merge."""

    def __init__(
        self, session: "Session", label: str, after: Study, gesture: Hashable | None, document: object
    ) -> None:
        super().__init__(label)
        self.documents = session.document, document
        self.session, self.before, self.after, self.gesture = session, session.study, after, gesture

    def id(self) -> int:
        return -1 if self.gesture is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Swap) or other.gesture != self.gesture:
            return False
        self.after = other.after
        return True

    def redo(self) -> None:
        self.session.document = self.documents[1]
        self._swap(self.before, self.after)

    def undo(self) -> None:
        self.session.document = self.documents[0]
        self._swap(self.after, self.before)

    def _swap(self, old: Study, new: Study) -> None:
        """Stepping and view options since the edit are not part of it, so they carry over."""
        now = self.session.study
        if now is not old:
            edited = {name: value for name, value in vars(new.view).items() if value != getattr(old.view, name)}
            new = go_to(replace(new, view=replace(now.view, **edited)), new.step + now.step - old.step)
        self.session.edits += 1
        self.session.show(new)


class Session(QObject):
    changed = Signal()
    """The study is another, or work that it was waiting for is done."""
    opened = Signal()
    said = Signal(str, bool)
    """A message for the user, and whether it is about trouble."""

    def __init__(self, study: Study, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.fit = Fit(study, patient=False)
        self.history = QUndoStack(self)
        self.editor, self.background = Worker(self), Worker(self)
        for worker in (self.editor, self.background):
            worker.refused.connect(self.complain)
        self._working_on: Fit | None = None
        self._declined: Fit | None = None
        self._last_ready = 0
        self.document, self.edits = object(), 0
        """A token for the open document, and how many edits, undos and redos there have been."""

    @property
    def study(self) -> Study:
        return self.fit.study

    def say(self, text: str) -> None:
        self.said.emit(text, False)

    def complain(self, text: str) -> None:
        self.said.emit(text, True)

    def open(self, fit: Fit) -> None:
        """Begin on another document."""
        self.editor.cancel()
        self.background.cancel()
        self.fit, self._last_ready = fit.follow(fit.study, patient=False), 0
        self.document = object()
        self.history.clear()
        self.opened.emit()
        self.changed.emit()

    def show(self, study: Study) -> None:
        """A change that is not undone: a step, or a view option."""
        if study is not self.study:
            self.fit = self.fit.follow(study)
            self.changed.emit()

    def go_to(self, step: int) -> None:
        self.attempt(lambda: self.show(go_to(self.study, step)))

    def view(self, **options: object) -> None:
        self.attempt(lambda: self.show(self.study.showing(**options)))

    def attempt(self, action: Callable[[], object], report: Callable[[str], object] | None = None) -> bool:
        """Run `action`. If it refuses its input, tell `report` or else the message line, and return False."""
        try:
            action()
        except ValueError as error:
            (report or self.complain)(str(error))
            return False
        return True

    def edit(
        self, label: str, change: Change, gesture: Hashable | None = None, report: Callable[[str], object] | None = None
    ) -> bool:
        """One entry in the history, or part of one if the last edit had the same `gesture`."""

        def push() -> None:
            if (after := change(self.study)) != self.study:
                self.history.push(_Swap(self, label, after, gesture, self.document))

        return self.attempt(push, report)

    def start_over(self, label: str, change: Change) -> None:
        """An edit that leaves nothing of the study. It can be undone, but is not saved over the study's file."""
        self.attempt(lambda: self.history.push(_Swap(self, label, change(self.study), None, object())))

    def work(
        self,
        label: str,
        job: Callable[[Fit, Progress], Study],
        report: Callable[[str], object] | None = None,
        slow: bool = False,
    ) -> bool:
        """An edit that reads every point. On many points, or if it is `slow`, it runs in the background."""
        fit = self.fit.follow(self.study, patient=True)
        if fit.study.points.count < _LARGE and not slow:
            return self.edit(label, lambda _: job(fit, unwatched), report=report)

        def done(study: Study) -> None:
            if replace(self.study, view=fit.study.view, step=0) == replace(fit.study, step=0):
                self.edit(label, lambda now: study if study.view != fit.study.view else replace(study, view=now.view))
            else:
                self.complain(f"“{label}” was dropped, because the study changed meanwhile.")

        self.editor.run(label, lambda progress: job(fit, progress), done)
        return True

    def catch_up(self) -> None:
        """Start the slow work that the fit is waiting for. A new model cancels that of an older one."""
        fit = self.fit
        ready = fit.ready
        if ready:
            self._last_ready = self.history.index()
        if (ready and not fit.wanted) or fit is self._declined:
            return
        running = self._working_on
        if self.background.busy and running and running.assumptions is fit.assumptions and (ready or not running.ready):
            return
        jobs = [fit.wanted.pop(key) for key in list(fit.wanted)] if ready else [fit.prepare]
        self._working_on = self._declined = fit  # so that a job that fails or is cancelled does not start again

        def done(_: object) -> None:
            self._declined = None
            self.changed.emit()

        self.background.run(
            "Working through the points" if ready else "Fitting", lambda progress: [job(progress) for job in jobs], done
        )

    def cancel(self) -> None:
        """Stop all work. A model that could not be fitted in time is taken back."""
        self.editor.cancel()
        self.background.cancel()
        if not self.fit.ready:
            self.history.setIndex(self._last_ready)

    def close(self) -> None:
        self.history.blockSignals(True)  # it would announce its own destruction
        self.editor.close()
        self.background.close()
