"""The one door through which the study on screen changes."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from bayescope.progress import Progress, unless_long, unwatched
from bayescope.study.fit import Fit
from bayescope.study.settings import with_model_of
from bayescope.study.stepping import go_to
from bayescope.study.study import Study, surveyed
from bayescope_gui.state.fitting import Fitting
from bayescope_gui.state.history import Swap, Version, carry_over
from bayescope_gui.state.jobs import Worker

Change = Callable[[Study], Study]
"""An edit: a pure function from a study to the edited one. It refuses by raising ValueError."""
Report = Callable[[str], object]
"""Shows the user why something was refused."""
_MANY_POINTS = 100_000
"""From this many on, an edit that reads every point would hold up the window."""
_GENERATING = "Making the points"


def _same_but_for_steps(first: Study, second: Study) -> bool:
    """Whether no edit lies between two studies."""
    return replace(first, view=second.view, step=0) == replace(second, step=0)


class Session(QObject):
    """Holds the study on screen with its fit and its history. Every change to the study goes through it.

    Attributes
    ----------
    fit : Fit
        Of the present study. It never blocks: `catch_up` starts the work that it waits for.
    fitting : Fitting
        Does that work.
    history : QUndoStack
        The edits. Steps and view options are not in it.
    editor, background, copier : Worker
        For long edits, for the work that the fit waits for, and for what goes on the clipboard.
    refusal : str or None
        Why the last thing attempted was refused, if it was.
    document : object
        A token for the open document.
    edits : int
        How many edits, undos and redos there have been.
    """

    changed = Signal()
    """The study is another, or work that it was waiting for is done."""
    opened = Signal()
    """Another document has begun."""
    said = Signal(str, bool)
    """A message for the user, and whether it is about trouble."""

    def __init__(self, study: Study, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.fit = Fit(study, blocking=False)
        self.history = QUndoStack(self)
        self.editor = Worker(self)
        self.background = Worker(self)
        self.copier = Worker(self)
        self.copier.refused.connect(self.complain)
        self.editor.refused.connect(self._refuse)
        self.background.refused.connect(self.complain)
        self.refusal: str | None = None
        self._job = ""
        self._job_is_slow = False
        self.fitting = Fitting(self.background, self.changed.emit)
        self._ready_index = 0
        self._ready_study = study
        self.document = object()
        self.edits = 0

    @property
    def study(self) -> Study:
        """The study on screen."""
        return self.fit.study

    @property
    def workers(self) -> tuple[Worker, ...]:
        """All those that `cancel` stops."""
        return self.editor, self.background, self.copier

    def say(self, text: str) -> None:
        """Tell the user something, on the message line."""
        self.said.emit(text, False)

    def complain(self, text: str) -> None:
        """Tell the user of trouble, on the message line."""
        self.said.emit(text, True)

    def _refuse(self, reason: str, report: Report | None = None) -> None:
        self.refusal = reason
        (report or self.complain)(reason)

    def open(self, fit: Fit) -> None:
        """Begin on another document, with an empty history."""
        self.editor.cancel()
        self.background.cancel()
        self.fit = fit.follow(fit.study, blocking=False)
        self.fitting.fitted = None
        self._ready_index = 0
        self._ready_study = fit.study
        self.document = object()
        self.history.clear()
        self.opened.emit()
        self.changed.emit()

    def show(self, study: Study) -> None:
        """Show a change that is not undone: a step, or a view option."""
        if study is not self.study:
            self.fit = self.fit.follow(study)
            self.changed.emit()

    def move(self, to: Change) -> None:
        """Show where a function of `stepping` leads. A generator makes very many points in the background."""
        study = self.study

        def arrive(moved: Study) -> None:
            if _same_but_for_steps(self.study, study):
                self.show(moved)

        def begin() -> None:
            if self._job == _GENERATING:
                self.editor.cancel()
            if moved := unless_long(lambda: to(study)):
                self.show(moved)
            else:
                self._start_job(_GENERATING, lambda _: to(study), arrive)

        self.attempt(begin)

    def go_to(self, step: int) -> None:
        """Show the belief after `step` points."""
        self.move(lambda study: go_to(study, step))

    def view(self, **options: object) -> None:
        """Change fields of the study's view options."""
        self.attempt(lambda: self.show(self.study.showing(**options)))

    def attempt(self, action: Callable[[], object], report: Report | None = None) -> bool:
        """Run `action`. If it refuses its input, tell `report` or else the message line, and return False."""
        try:
            action()
        except ValueError as error:
            self._refuse(str(error), report)
            return False
        self.refusal = None
        return True

    def edit(self, label: str, change: Change, gesture: Hashable | None = None, report: Report | None = None) -> bool:
        """Make an edit that can be undone, and return whether it was accepted.

        Parameters
        ----------
        label
            Its name in the Edit menu.
        gesture
            If the last edit had the same one, the two become one entry in the history.
        report
            Is told why the edit is refused, in place of the message line.
        """

        def push() -> None:
            if (after := change(self.study)) != self.study:
                self._push(label, Version(after, self.document), gesture)

        return self.attempt(push, report)

    def edit_points(self, label: str, change: Change, report: Report | None = None) -> bool:
        """Make an edit of a few points. If the scales must then follow very many, it becomes `work`."""

        def changed(study: Study) -> Study:
            if (after := unless_long(lambda: change(study))) is None:
                self._work_on(label, lambda fit, _: change(fit.study))
            return after or study

        return self.edit(label, changed, report=report)

    def start_over(self, label: str, change: Change) -> bool:
        """Make an edit that leaves nothing of the study. It can be undone, but is not saved over the study's file."""
        return self.attempt(lambda: self._push(label, Version(change(self.study), document=object())))

    def _push(self, label: str, after: Version, gesture: Hashable | None = None) -> None:
        before = Version(self.study, self.document)
        self.history.push(Swap(label, before, after, self._swap, gesture, began_ready=self.fit.ready))

    def _swap(self, old: Version, new: Version) -> None:
        self.document = new.document
        self.edits += 1
        carried = partial(carry_over, old.study, new.study, self.study)
        if study := unless_long(carried):
            self.show(study)
        else:
            self.show(new.study)
            self.move(lambda _: carried())

    def work(
        self, label: str, job: Callable[[Fit, Progress], Study], report: Report | None = None, slow: bool = False
    ) -> bool:
        """Make an edit that reads every point. On many points, or if it is `slow`, it runs in the background.

        Returns
        -------
        bool
            False if it was refused at once. A later refusal goes to the message line.
        """
        if self.has_many_points or slow:
            return self._work_on(label, job, slow)
        return self.edit(label, lambda study: job(self.fit.follow(study, blocking=True), unwatched), report=report)

    def _work_on(self, label: str, job: Callable[[Fit, Progress], Study], slow: bool = False) -> bool:
        fit = self.fit.follow(self.study, blocking=True)

        def done(study: Study) -> None:
            began_from = fit.study
            if _same_but_for_steps(self.study, began_from):
                sets_view = study.view != began_from.view
                self.edit(label, lambda now: study if sets_view else replace(study, view=now.view))
            else:
                self._refuse(f"“{label}” was dropped, because the study changed meanwhile.")

        self._start_job(label, lambda progress: job(fit, progress), done, slow)
        return True

    def _start_job(
        self, label: str, job: Callable[[Progress], Study], done: Callable[[Study], None], slow: bool = False
    ) -> None:
        def finish(study: Study) -> None:
            done(study)
            if displaced and not self.refusal:
                self.complain(f"“{displaced}” was dropped, because “{label}” came before it had ended.")

        displaced = self._job if self.editor.busy else ""
        self._job = label
        self._job_is_slow = slow
        self.editor.run(label, lambda progress: surveyed(job(progress)), finish)

    @property
    def has_many_points(self) -> bool:
        """Whether an edit that reads them all would hold up the window."""
        return self.study.points.count + self.study.excluded.count >= _MANY_POINTS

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
        """Start the slow work that the fit is waiting for."""
        ready = self.fit.ready
        if ready:
            self._ready_index = self.history.index()
            self._ready_study = self.study
        self.fitting.start(self.fit, ready)

    def cancel(self) -> None:
        """Stop all work. The edit that could not be fitted in time is taken back, and any later ones stay."""
        self.editor.cancel()
        self.copier.cancel()
        if self.fit.ready:
            self.background.cancel()
        elif self.history.index() <= self._ready_index or self._waits_for_last_edit:
            self.background.cancel()
            self.history.setIndex(self._ready_index)
            if self.study.points is self._ready_study.points and not self.fit.ready:
                self.go_to(self._ready_study.step)
        else:
            self._take_back_model()

    @property
    def _waits_for_last_edit(self) -> bool:
        last = self.history.command(self.history.index() - 1)
        return self.history.index() == self._ready_index + 1 and isinstance(last, Swap) and last.began_ready

    def _take_back_model(self) -> None:
        before = self.study
        if not before.start:
            self.edit("Take back the model", partial(with_model_of, self._ready_study))
        if self.study is before:
            self.say("The fit goes on, since stopping it would undo your later edits.")
        else:
            self.background.cancel()
            self.say("The model is as it was before. Your other edits stay.")

    def close(self) -> None:
        """Stop all work, and wait until it has cleaned up."""
        self.history.blockSignals(True)  # it would announce its own destruction
        for worker in self.workers:
            worker.close()
