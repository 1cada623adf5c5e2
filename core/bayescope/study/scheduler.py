"""Which work is done between two frames, and which waits for the background."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from bayescope.progress import Progress, unwatched

Value = TypeVar("Value")
Job = Callable[[Progress], object]
FRAME = 0.012
"""Seconds of estimated work that may be done between two frames."""


class Scheduler:
    """Slow results for one fit.

    Attributes
    ----------
    blocking : bool
        Whether all work is done at once, however long it takes.
    pending : dict
        The jobs that were asked for and are too slow, for the owner to run in the background.
    """

    def __init__(self, blocking: bool) -> None:
        self.blocking = blocking
        self.pending: dict[Hashable, Job] = {}
        self._refused: set[Hashable] = set()
        self._results: dict[Hashable, Any] = {}
        self._stand_ins: dict[Hashable, Any] = {}

    def carried_over(self, blocking: bool, same_results: bool, same_parameters: bool) -> "Scheduler":
        """The scheduler after an edit. Old results can stand in for new ones while they are about the same things."""
        scheduler = Scheduler(blocking)
        if same_results:
            scheduler._results = self._results
        if same_parameters:
            scheduler._stand_ins = self._stand_ins
        return scheduler

    def can_wait(self, seconds: float) -> bool:
        """Whether work that takes about this long is done at once."""
        return self.blocking or seconds < FRAME

    def take_pending(self) -> Job | None:
        """One job that does all the `pending` ones, or None if there is nothing to do.

        A refusal is raised only after the other jobs are done, and that job is never taken again.
        """
        taken = {key: self.pending.pop(key) for key in list(self.pending)}
        jobs = {key: job for key, job in taken.items() if key not in self._refused}

        def run_all(progress: Progress) -> None:
            refusals = []
            for key, job in jobs.items():
                try:
                    job(progress)
                except ValueError as refusal:
                    self._refused.add(key)
                    refusals.append(refusal)
            if refusals:
                raise refusals[0]

        return run_all if jobs else None

    def is_done(self, key: Hashable) -> bool:
        """Whether the `result` under this key is the real one, and no stand-in."""
        return key in self._results

    def result(
        self, key: Hashable, seconds: float, compute: Callable[[Progress], Value], stand_in: bool = True
    ) -> Value | None:
        """The result of work that takes about `seconds`, and depends only on the points, the model and `key`.

        Until it is done there is None or, with `stand_in`, the last result under that key.
        """

        def run(progress: Progress) -> None:
            if key not in self._results:
                self._results[key] = self._stand_ins[key] = compute(progress)

        if key not in self._results:
            if self.can_wait(seconds):
                run(unwatched)
            else:
                self.pending[key] = run
        value: Value | None = self._results.get(key, self._stand_ins.get(key) if stand_in else None)
        return value
