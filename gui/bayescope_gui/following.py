"""Absorbing rows as another program appends them to the file of the study's last batch."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from bayescope.data.tables import Follower, Reading, ReadOptions
from bayescope.inference.record import Fingerprint, Fingerprinter, PartlyAbsorbed, rows_absorbed
from bayescope.study import sources
from bayescope.study.batches import Rows
from bayescope_gui.jobs import Worker
from bayescope_gui.session import Session


class Following(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._worker, self._hasher = session, Worker(self), Fingerprinter()
        self._follower: Follower | None = None
        self._expected: Fingerprint | None = None
        self.notes: tuple[str, ...] = ()
        """What there has been to say about the rows that came while following, such as which were skipped."""
        self._worker.refused.connect(self._give_up)
        self._timer = QTimer(self, interval=300)
        self._timer.timeout.connect(self._poll)

    @property
    def active(self) -> bool:
        return self._follower is not None

    def start(self, path: Path, options: ReadOptions) -> None:
        self._follower = Follower(path, options)
        self._worker.run(
            "Following",
            self._follower.start,
            lambda reading: self._session.attempt(lambda: self._catch_up(path.name, reading), self._give_up),
        )
        self.changed.emit()

    def stop(self) -> None:
        self._worker.cancel()
        self._timer.stop()
        self._follower = None
        self.changed.emit()

    def _catch_up(self, name: str, reading: Reading) -> None:
        """Take in what the file gained between being read and being followed."""
        study = self._session.study
        rows, (*earlier, (_, last)) = Rows.of(name, reading, study.columns), sources.held_batches(study)
        try:
            own = rows.after(rows_absorbed(earlier, rows.x, rows.y))
        except PartlyAbsorbed:
            own = rows
        self._hasher, self._expected = Fingerprinter(), study.batches[-1].fingerprint
        self._timer.start()
        if self._hasher.add(own.x[: last.rows], own.y[: last.rows]) == last:
            self._append(own.after(last.rows))
        elif not earlier:
            # Most often the last line was only half written when the file was first read.
            self._hasher = Fingerprinter()
            self._expected = self._hasher.add(rows.x, rows.y)
            self._session.edit(
                "Read the file again",
                lambda now: replace(
                    sources.from_rows(rows, now.model), view=now.view, captions=now.captions, rivals=now.rivals
                ),
                report=self._give_up,
            )
            self._session.say(f"{name} has changed, so it was read again. Undo brings back the earlier points.")
        else:
            raise ValueError(f"{name} has changed since it was read.")

    def _poll(self) -> None:
        if self._session.study.batches[-1].fingerprint != self._expected:
            self._give_up("The study no longer ends with the rows read so far")
        elif (follower := self._follower) and not self._worker.busy:
            self._worker.run("Following", lambda _: follower.poll(), self._arrive)

    def _arrive(self, reading: Reading | None) -> None:
        study = self._session.study
        if reading and study.batches[-1].fingerprint == self._expected:
            self._session.attempt(
                lambda: self._append(Rows.of(study.batches[-1].name, reading, study.columns)), self._give_up
            )
            if reading.notes:
                self._session.say(" ".join(reading.notes))

    def _append(self, rows: Rows) -> None:
        if len(rows.y):
            whole = self._expected = self._hasher.add(rows.x, rows.y)
            self._session.edit(
                "Follow the file", lambda study: sources.append_rows(study, rows, whole), self._follower, self._give_up
            )

    def _give_up(self, reason: str) -> None:
        self.stop()
        self._session.complain(f"{reason.rstrip('.')}. The file is no longer followed; nothing absorbed is lost.")

    def close(self) -> None:
        self._timer.stop()
        self._worker.close()
