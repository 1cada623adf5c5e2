"""Timing jobs side by side."""

import statistics
import time


def take_turns(*jobs, rounds=5):
    """Each job's seconds in every round. The jobs take turns, so that a busy machine slows them alike."""
    times = [[] for _ in jobs]
    for _ in range(1 + rounds):  # the first warms up
        for job, taken in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            taken.append(time.perf_counter() - start)
    return [taken[1:] for taken in times]


def side_by_side(*jobs, rounds=5):
    """Median seconds."""
    return [statistics.median(taken) for taken in take_turns(*jobs, rounds=rounds)]


def duration(seconds):
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    return f"{seconds * scale:.3g} {unit}"


def faster(work, ours, theirs, peer):
    return (
        work,
        duration(ours),
        f"{peer}: {duration(theirs)}",
        f"{theirs / ours:.1f}× faster" if ours < theirs else f"{ours / theirs:.1f}× slower",
    )


def as_long(work, ours, other, name):
    return work, duration(ours), f"{name}: {duration(other)}", f"{ours / other:.2f}× as long"
