"""The progress of one part of a longer job."""

from bayescope.progress import Progress


def portion(progress: Progress, start: float, stop: float) -> Progress:
    """As the part goes from 0 to 1, the whole goes from `start` to `stop`."""
    return lambda fraction: progress(start + fraction * (stop - start))
