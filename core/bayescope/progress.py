"""How long work reports on itself and is stopped."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

Value = TypeVar("Value")
Progress = Callable[[float], None]
"""Called now and then with the fraction done. It stops the work by raising `Cancelled`."""


class Cancelled(Exception):
    """The user no longer wants the result."""


def unwatched(fraction: float) -> None:
    """The progress of work that nobody watches. Within a `stoppable` job it is still a `checkpoint`."""
    checkpoint()


def portion(progress: Progress, start: float, stop: float) -> Progress:
    """The progress of a part of the work that runs from `start` to `stop` of the whole."""
    return lambda fraction: progress(start + (stop - start) * fraction)


_CHECK: ContextVar[Callable[[], None] | None] = ContextVar("check", default=None)


def stoppable(job: Callable[[Progress], Value], progress: Progress) -> Value:
    """`job(progress)`, in which every `checkpoint` repeats the last report, and so can stop the job too."""
    last = 0.0

    def report(fraction: float) -> None:
        nonlocal last
        last = fraction
        progress(fraction)

    token = _CHECK.set(lambda: progress(last))
    try:
        return job(report)
    finally:
        _CHECK.reset(token)


def checkpoint() -> None:
    """For work of unknown length that lies deep within a job: stop here, if that job is `stoppable` and cancelled."""
    if check := _CHECK.get():
        check()


_HURRIED = ContextVar("hurried", default=False)


def unless_long(job: Callable[[], Value]) -> Value | None:
    """`job()`, or None if it comes to `long_work_ahead`. The job must change nothing, so that it can be run again."""
    token = _HURRIED.set(True)
    try:
        return job()
    except Cancelled:
        return None
    finally:
        _HURRIED.reset(token)


def long_work_ahead() -> None:
    """A `checkpoint` before work that would hold up a window. A job that is run `unless_long` ends here."""
    if _HURRIED.get():
        raise Cancelled
    checkpoint()
