"""Doing in the background the work that a fit waits for."""

import math
import time
from collections.abc import Callable

from bayescope.study.fit import Fit
from bayescope_gui.state.jobs import Worker

_SOON_DONE = 0.5
"""Seconds. A fit that takes less is left to end, so that the plots follow a slider, if with a lag."""
_BRIEF_WORK = 0.04
"""Seconds. So long, work may go on beside a drag, which is enough for the numbers of a summary."""


class Fitting:
    """Gives a worker the jobs of the newest fit, and calls `done` when some have ended.

    Attributes
    ----------
    fitted : Fit or None
        The last that the worker has made ready, until the present one is.
    """

    def __init__(self, worker: Worker, done: Callable[[], object]) -> None:
        self.fitted: Fit | None = None
        self._worker = worker
        self._done = done
        self._working_on: Fit | None = None
        self._declined: Fit | None = None
        self._side_work_ends = math.inf

    @property
    def _running(self) -> Fit | None:
        return self._working_on if self._worker.busy else None

    def start(self, fit: Fit, ready: bool) -> None:
        """Start what the fit is waiting for. A new model cancels the work of an older one."""
        if ready:
            self.fitted = None
        if (ready and not fit.scheduler.pending) or fit is self._declined:
            return
        running = self._running
        if running and running.engine is fit.engine and (ready or not running.ready):
            return
        if running and not running.ready and running.delay < _SOON_DONE:
            return
        job = fit.scheduler.take_pending() if ready else fit.prepare
        if job is None:
            return
        self._working_on = fit
        self._declined = fit  # so that a fit that is refused, or work that is cancelled, does not start again

        def done(_: object) -> None:
            self._declined = None
            self.fitted = None if ready else fit
            self._done()

        self._side_work_ends = time.monotonic() + _BRIEF_WORK if ready else math.inf
        label = "Working through the points" if ready else "Fitting"
        self._worker.run(label, job, done, failed=done if ready else None)

    def make_way_for(self, fit: Fit) -> None:
        """Stop lengthy work on points or a model that have since changed, which would halve the frames of a drag."""
        running = self._running
        outdated = running and running.cache.for_model is not fit.cache.for_model
        if outdated and time.monotonic() > self._side_work_ends:
            self._worker.cancel()
