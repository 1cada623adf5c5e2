"""Absorbing rows as another program appends them to the file of the study's last batch."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from bayescope.data import tables
from bayescope.data.tables import Reading, ReadOptions
from bayescope.models.fingerprint import Fingerprint, Fingerprinter, digest_of
from bayescope.progress import Progress
from bayescope.study import clock_times, opening, overlap, sources
from bayescope.study.rows import Rows, runs_newest_first
from bayescope.study.study import Study
from bayescope.words import counted
from bayescope_gui.state.jobs import Worker
from bayescope_gui.state.session import Session

_KEPT_NOTES = 8
_POLL_MS = 300


def _read_again(fresh: Study, study: Study) -> Study:
    """A study of new rows, with all that the user has set in `study`."""
    return replace(fresh, view=study.view, captions=study.captions, rivals=study.rivals)


def _own_rows(rows: Rows, earlier: "Sequence[overlap.Seen]", last: Fingerprint) -> Rows:
    """The rows of a file from where the last batch starts: past any that were left out as absorbed before."""
    try:
        own = rows.unseen(earlier)
    except overlap.MaybeAbsorbed as doubt:
        own = rows[doubt.rest]
    except overlap.PartlyAbsorbed:
        own = rows
    # The user may have chosen to add all rows.
    starts_right = digest_of(own.inputs[: last.rows], own.y[: last.rows]) == last.digest
    return own if starts_right else rows


class _Found(NamedTuple):
    """What a file holds beyond the study: rows that it has gained, or else a study of it, read `again`."""

    hasher: Fingerprinter
    gained: Rows
    again: Study | None = None


def _compared(study: Study, name: str, reading: Reading) -> _Found:
    rows = Rows.in_file_order(name, reading, study.columns)
    if runs_newest_first(reading):
        raise ValueError(f"{name} runs newest first, so its new rows will not come at its end.")
    *earlier, (_, last) = sources.held_batches(study)
    own = _own_rows(rows, earlier, last)
    hasher = Fingerprinter()
    if hasher.add(own.inputs[: last.rows], own.y[: last.rows]).digest == last.digest:
        return _Found(hasher, replace(own[last.rows :], skipped=0))
    if earlier:
        raise ValueError(f"{name} has changed since it was read.")
    # Most often the last line was only half written when the file was first read.
    hasher = Fingerprinter()
    hasher.add(rows.inputs, rows.y)
    return _Found(hasher, rows[:0], sources.from_rows(rows, study.model))


class Following(QObject):
    """Polls a file, and appends its new rows to the study's last batch.

    Attributes
    ----------
    notes : tuple of str
        What there has been to say about the rows that came while following, such as which were skipped.
    """

    changed = Signal()
    """Following has begun or ended, or there are new notes."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._worker = Worker(self)
        self._hasher = Fingerprinter()
        self._follower: tables.Follower | None = None
        self._expected: Fingerprint | None = None
        self._shift = 0.0
        self.notes: tuple[str, ...] = ()
        self._skipped = 0
        self._untold = 0
        """Skipped rows that the study learns of with the next usable one."""
        self._latest_notes: deque[str] = deque(maxlen=_KEPT_NOTES)
        session.opened.connect(self._forget_notes)
        self._worker.refused.connect(self._give_up)
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)

    @property
    def active(self) -> bool:
        """Whether a file is being followed."""
        return self._follower is not None

    def start(self, path: Path, options: ReadOptions, shift: float) -> None:
        """Follow the file that the last batch was read from with these options, and with this shift of its times."""
        self._shift = shift
        # The study's family counts, which may have been changed since.
        options = opening.for_same_y(replace(options, family=None), self._session.study.columns)
        follower = self._follower = tables.Follower(path, options)
        study = self._session.study

        def compare(progress: Progress) -> _Found:
            return _compared(study, path.name, clock_times.shifted(follower.start(progress), shift))

        def started(found: _Found) -> None:
            self._session.attempt(lambda: self._catch_up(study, found), self._give_up)

        self._worker.run("Following", compare, started)
        self.changed.emit()

    def _forget_notes(self) -> None:
        self.notes = ()
        self._skipped = 0
        self._latest_notes.clear()

    def stop(self) -> None:
        """Follow no file. The rows that have come stay."""
        self._worker.cancel()
        self._timer.stop()
        self._follower = None
        self.changed.emit()

    def _catch_up(self, before: Study, found: _Found) -> None:
        """Take in what the file gained between being read and being followed."""
        study = self._session.study
        self._expected = study.batches[-1].fingerprint
        refitted = found.again and study.model != before.model
        if refitted or (study.columns, self._expected) != (before.columns, before.batches[-1].fingerprint):
            raise ValueError("The study changed while the file was read")
        self._hasher = found.hasher
        self._timer.start()
        if again := found.again:
            self._expected = again.batches[-1].fingerprint
            if self._session.edit("Read the file again", partial(_read_again, again), report=self._give_up):
                self._session.say(
                    f"{again.title} has changed, so it was read again. Undo brings back the earlier points."
                )
        else:
            self._untold = 0
            self._append(found.gained)

    def _poll(self) -> None:
        if self._session.study.batches[-1].fingerprint != self._expected:
            self._give_up("The study no longer ends with the rows read so far")
        elif (follower := self._follower) and not self._worker.busy:
            self._worker.run("Following", lambda _: follower.poll(), self._arrive)

    def _arrive(self, reading: Reading | None) -> None:
        study = self._session.study
        last = study.batches[-1]
        if reading and last.fingerprint == self._expected:
            shifted = clock_times.shifted(reading, self._shift)
            self._session.attempt(
                lambda: self._append(Rows.in_file_order(last.name, shifted, study.columns)), self._give_up
            )
            if self.active:  # or the notes would take the place of the reason why not
                self._note(reading)

    def _note(self, reading: Reading) -> None:
        if not reading.notes:
            return
        self._skipped += reading.skipped
        self._latest_notes.extend(reading.notes)
        total = [f"Skipped {counted(self._skipped, 'row')} while following."] if self._skipped else []
        self.notes = (*total, *self._latest_notes)
        self._session.say(" ".join(reading.notes))
        self.changed.emit()

    def _append(self, rows: Rows) -> None:
        self._untold += rows.skipped
        if len(rows.y):
            rows = replace(rows, skipped=self._untold)
            self._untold = 0
            whole = self._expected = self._hasher.add(rows.inputs, rows.y)
            self._session.edit(
                "Follow the file", lambda study: sources.append_rows(study, rows, whole), self._follower, self._give_up
            )

    def _give_up(self, reason: str) -> None:
        self.stop()
        self._session.complain(f"{reason.rstrip('.')}. The file is no longer followed; nothing absorbed is lost.")

    def close(self) -> None:
        """Stop polling, and wait for any reading to end."""
        self._timer.stop()
        self._worker.close()
