"""How long work reports on itself and is stopped."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called now and then with the fraction done. It stops the work by raising `Cancelled`."""


class Cancelled(Exception):
    """The user no longer wants the result."""


def unwatched(fraction: float) -> None:
    """The progress of work that nobody watches."""


def portion(progress: Progress, start: float, stop: float) -> Progress:
    """The progress of a part of the work that runs from `start` to `stop` of the whole."""
    return lambda fraction: progress(start + (stop - start) * fraction)
