"""The one door through which the study on screen changes."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from bayescope.progress import Progress, unwatched
from bayescope.study.fit import Fit
from bayescope.study.settings import set_basis
from bayescope.study.stepping import go_to
from bayescope.study.study import Study
from bayescope_gui.state.jobs import Worker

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
        self.began_ready = session.fit.ready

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


def _with_model_of(earlier: Study, study: Study) -> Study:
    """`study` with the basis and the forgetting of `earlier`, which are what can make a model slow to fit."""
    restored = replace(set_basis(study, earlier.model.basis).model, forgetting=earlier.model.forgetting)
    carried = set_basis(earlier, study.model.basis).model
    if (carried.prior_precision, carried.prior_mean) == (study.model.prior_precision, study.model.prior_mean):
        # The prior has not been edited since, so what the other basis could not hold of it comes back.
        restored = replace(restored, prior_precision=earlier.model.prior_precision, prior_mean=earlier.model.prior_mean)
    return replace(study, model=restored)


class Session(QObject):
    changed = Signal()
    """The study is another, or work that it was waiting for is done."""
    opened = Signal()
    said = Signal(str, bool)
    """A message for the user, and whether it is about trouble."""

    def __init__(self, study: Study, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.fit = Fit(study, blocking=False)
        self.history = QUndoStack(self)
        self.editor, self.background = Worker(self), Worker(self)
        self.editor.refused.connect(self._refuse)
        self.background.refused.connect(self.complain)
        self.refusal: str | None = None
        """Why the last thing attempted was refused, if it was."""
        self._job = ""
        self._job_is_slow = False
        self._working_on: Fit | None = None
        self._declined: Fit | None = None
        self._ready_index = 0
        self._ready_study = study
        self.document, self.edits = object(), 0
        """A token for the open document, and how many edits, undos and redos there have been."""

    @property
    def study(self) -> Study:
        return self.fit.study

    def say(self, text: str) -> None:
        self.said.emit(text, False)

    def complain(self, text: str) -> None:
        self.said.emit(text, True)

    def _refuse(self, reason: str, report: Callable[[str], object] | None = None) -> None:
        self.refusal = reason
        (report or self.complain)(reason)

    def open(self, fit: Fit) -> None:
        """Begin on another document."""
        self.editor.cancel()
        self.background.cancel()
        self.fit = fit.follow(fit.study, blocking=False)
        self._ready_index = 0
        self._ready_study = fit.study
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
            self._refuse(str(error), report)
            return False
        self.refusal = None
        return True

    def edit(
        self, label: str, change: Change, gesture: Hashable | None = None, report: Callable[[str], object] | None = None
    ) -> bool:
        """One entry in the history, or part of one if the last edit had the same `gesture`."""

        def push() -> None:
            if (after := change(self.study)) != self.study:
                self.history.push(_Swap(self, label, after, gesture, self.document))

        return self.attempt(push, report)

    def start_over(self, label: str, change: Change) -> bool:
        """An edit that leaves nothing of the study. It can be undone, but is not saved over the study's file."""
        return self.attempt(lambda: self.history.push(_Swap(self, label, change(self.study), None, object())))

    def work(
        self,
        label: str,
        job: Callable[[Fit, Progress], Study],
        report: Callable[[str], object] | None = None,
        slow: bool = False,
    ) -> bool:
        """An edit that reads every point. On many points, or if it is `slow`, it runs in the background."""
        fit = self.fit.follow(self.study, blocking=True)
        if fit.study.points.count < _LARGE and not slow:
            return self.edit(label, lambda _: job(fit, unwatched), report=report)

        def done(study: Study) -> None:
            if replace(self.study, view=fit.study.view, step=0) == replace(fit.study, step=0):
                self.edit(label, lambda now: study if study.view != fit.study.view else replace(study, view=now.view))
            else:
                self._refuse(f"“{label}” was dropped, because the study changed meanwhile.")
            if displaced and not self.refusal:
                self.complain(f"“{displaced}” was dropped, because “{label}” came before it had ended.")

        displaced = self._job if self.editor.busy else ""
        self._job = label
        self._job_is_slow = slow
        self.editor.run(label, lambda progress: job(fit, progress), done)
        return True

    @property
    def editing(self) -> bool:
        """Whether an edit is on its way that is worth waiting for."""
        return self.editor.busy and not self._job_is_slow

    def after_edits(self, then: Callable[[], object]) -> None:
        """Call `then` once the study has the edits that were asked for, but for a `slow` one."""
        if self.editing:
            self.editor.after(then)
        else:
            then()

    def catch_up(self) -> None:
        """Start the slow work that the fit is waiting for. A new model cancels that of an older one."""
        fit = self.fit
        ready = fit.ready
        if ready:
            self._ready_index = self.history.index()
            self._ready_study = fit.study
        if (ready and not fit.scheduler.pending) or fit is self._declined:
            return
        running = self._working_on
        if self.background.busy and running and running.engine is fit.engine and (ready or not running.ready):
            return
        jobs = [fit.scheduler.pending.pop(key) for key in list(fit.scheduler.pending)] if ready else [fit.prepare]
        self._working_on = self._declined = fit  # so that a job that fails or is cancelled does not start again

        def done(_: object) -> None:
            self._declined = None
            self.changed.emit()

        self.background.run(
            "Working through the points" if ready else "Fitting", lambda progress: [job(progress) for job in jobs], done
        )

    def cancel(self) -> None:
        """Stop all work. The edit that could not be fitted in time is taken back, and any later ones stay."""
        self.editor.cancel()
        if self.fit.ready:
            self.background.cancel()
        elif self.history.index() <= self._ready_index or self._waits_for_last_edit:
            self.background.cancel()
            self.history.setIndex(self._ready_index)
        else:
            self._take_back_model()

    @property
    def _waits_for_last_edit(self) -> bool:
        last = self.history.command(self.history.index() - 1)
        return self.history.index() == self._ready_index + 1 and isinstance(last, _Swap) and last.began_ready

    def _take_back_model(self) -> None:
        before = self.study
        if not before.start:
            self.edit("Take back the model", partial(_with_model_of, self._ready_study))
        if self.study is before:
            self.say("The fit goes on, since stopping it would undo your later edits.")
        else:
            self.background.cancel()
            self.say("The model is as it was before. Your other edits stay.")

    def close(self) -> None:
        self.history.blockSignals(True)  # it would announce its own destruction
        self.editor.close()
        self.background.close()
