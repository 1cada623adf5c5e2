"""Edits to the points: pure functions from one study to the next. Bad input raises ValueError."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayescope.arrays import Array
from bayescope.data.points import (
    BY_HAND,
    EXTRA,
    MOVED,
    NO_POINTS,
    ORIGIN,
    Points,
    X,
    Y,
    inputs_of,
    joined,
    row_of,
    source_places,
    table_of,
)
from bayescope.study.extent import accommodate, check_points, check_reach, follow_points
from bayescope.study.provenance import batches_begun
from bayescope.study.study import Batch, Study

Where = float | Sequence[float]
"""A value for each input; or that of the plots' x alone, with any others where they are held or as they were."""


def _rising(indices: Sequence[int] | Array) -> Array:
    """Each once. `np.unique` would keep the window's thread from the interpreter, for 0.3 s on a million."""
    ordered = np.sort(np.asarray(indices, int))
    return ordered[np.diff(ordered, prepend=-1) > 0]


def _resized(study: Study, changes: Sequence[int]) -> tuple[Batch, ...]:
    batches = [replace(batch, count=batch.count + change) for batch, change in zip(study.batches, changes, strict=True)]
    kept = tuple(batch for batch in batches if batch.count or batch.excluded)
    return kept or (replace(batches[0], fingerprint=None),)


def insert(study: Study, table: Array) -> Study:
    """Absorb a table of points at the present step."""
    number = study.batch_of(max(study.step - 1, 0))
    count = table.shape[1]
    batches = _resized(study, [count if i == number else 0 for i in range(len(study.batches))])
    points = study.points.spliced(study.step, study.step, table)
    return accommodate(replace(study, points=points, batches=batches, step=study.step + count), table)


def placed_point(study: Study, x: Where, y: float, sd: float | None = None) -> Array:
    """The table of one point that the user placed."""
    return table_of([x] if isinstance(x, Sequence) else study.inputs_at(np.array([x])), y, sd, BY_HAND)


def add_point(study: Study, x: Where, y: float, sd: float | None = None) -> Study:
    """Absorb a point that the user placed."""
    return insert(study, placed_point(study, x, y, sd))


def move_point(study: Study, index: int, x: Where, y: float, sd: float | None = None) -> Study:
    """The prior and the axes stay as they are, so this suits every frame of a drag."""
    old = study.points[index]
    sd = old[EXTRA] if sd is None else sd
    # An sd that no column gave is the user's own to set.
    own_sd = not (study.columns.sd_name or study.columns.outcomes or study.columns.counts)
    was = [old[row_of(number)] for number in range(len(study.columns.inputs))]
    along = study.slice.along
    inputs = list(x) if isinstance(x, Sequence) else [*was[:along], x, *was[along + 1 :]]
    as_given = (inputs, y) == (was, old[Y]) and (sd == old[EXTRA] or own_sd)
    table = table_of([inputs], y, sd, old[ORIGIN] if as_given or old[ORIGIN] < 0 else MOVED - old[ORIGIN])
    check_points(study, table)
    check_reach(study, inputs_of(table))
    return replace(study, points=study.points.spliced(index, index + 1, table))


def set_point(study: Study, index: int, x: Where, y: float, sd: float | None = None) -> Study:
    """Change a point, with scales and axes as though it had been so from the start."""
    return follow_points(move_point(study, index, x, y, sd), study)


def without_points(study: Study, indices: Sequence[int] | Array) -> Study:
    """Drop points, and leave the scales and axes as they are."""
    gone = _rising(indices)
    if not gone.size:
        return study
    first = int(gone[0])
    last = int(gone[-1]) + 1
    kept = np.delete(study.points.table(first, last), gone - first, axis=1)
    losses = np.diff(np.searchsorted(gone, [0, *study.ends]))
    return replace(
        study,
        points=study.points.spliced(first, last, kept),
        batches=_resized(study, (-losses).tolist()),
        step=study.step - int(np.searchsorted(gone, study.step)),
    )


def remove_points(study: Study, indices: Sequence[int] | Array) -> Study:
    """Take points out of the fit. Those from a file are kept as excluded, and can be restored."""
    gone = _rising(indices)
    if not gone.size:
        return study
    return follow_points(without_points(_set_aside(study, gone), gone), study)


def _set_aside(study: Study, indices: Array) -> Study:
    """With copies of the files' rows among these points in `excluded`."""
    table = study.points.pick(indices)
    sourced = source_places(table[ORIGIN]) >= 0
    if study.source != "file" or not sourced.any():
        return study
    numbers = np.append(_excluded_from(study), np.searchsorted(study.ends, indices[sourced], "right"))
    excluded = joined([study.excluded.table(), table[:, sourced]])
    return _with_excluded(study, excluded, numbers)


def _excluded_from(study: Study) -> Array:
    """The number of the batch of each excluded point."""
    return np.arange(len(study.batches)).repeat([batch.excluded for batch in study.batches])


def _with_excluded(study: Study, table: Array, numbers: Array) -> Study:
    """With these points, of the batches with these numbers, as all that are excluded."""
    counts = np.bincount(numbers, minlength=len(study.batches)).tolist()
    batches = tuple(replace(batch, excluded=count) for batch, count in zip(study.batches, counts, strict=True))
    order = np.lexsort([source_places(table[ORIGIN]), numbers])
    return replace(study, excluded=Points.of(table[:, order]) if order.size else NO_POINTS, batches=batches)


def forget_excluded(study: Study, batch_count: int) -> Study:
    """Without the excluded points of the first so many batches."""
    numbers = _excluded_from(study)
    kept = numbers >= batch_count
    return _with_excluded(study, study.excluded.table()[:, kept], numbers[kept])


def restore_points(study: Study, indices: Sequence[int] | Array) -> Study:
    """Put the excluded points at these indices back in their places in their batches."""
    table = study.excluded.table()
    numbers = _excluded_from(study)
    chosen = np.isin(np.arange(len(numbers)), indices)
    if not chosen.any():
        return study
    check_reach(study, inputs_of(table[:, chosen]))
    restored = _with_excluded(study, table[:, ~chosen], numbers[~chosen])
    for number in _rising(numbers[chosen]).tolist():
        restored = _put_back(restored, number, table[:, chosen & (numbers == number)])
    return follow_points(restored, study)


def _put_back(study: Study, number: int, table: Array) -> Study:
    def keys(points: Array) -> Array:
        return points[X] if study.order == "x" else source_places(points[ORIGIN])

    batch = study.batches[number]
    stop = study.ends[number]
    start = stop - batch.count
    held = study.points.table(start, stop)
    table = table[:, np.argsort(keys(table), kind="stable")]
    places = np.searchsorted(np.maximum.accumulate(keys(held)), keys(table))
    absorbed = int(np.count_nonzero(start + places <= study.step)) if number < batches_begun(study) else 0
    batches = list(study.batches)
    batches[number] = replace(batch, count=batch.count + table.shape[1])
    points = study.points.spliced(start, stop, np.insert(held, places, table, axis=1) if held.size else table)
    return replace(study, points=points, batches=tuple(batches), step=study.step + absorbed)


def split_off_batch(study: Study, indices: Sequence[int] | Array) -> Study:
    """Move the chosen points to the end, as a batch of their own that is next to be absorbed."""
    study.check_room_for_batch()
    rest = without_points(study, indices)
    if rest.points.count in (0, study.points.count):
        raise ValueError("select some of the points, but not all, to make a batch of them")
    chosen = Points.of(study.points.table()[:, _rising(indices)])
    batches = (*rest.batches, Batch(f"batch {len(rest.batches) + 1}", chosen.count))
    return replace(rest, points=rest.points + chosen, batches=batches, step=rest.points.count).showing(by_batch=True)


def bring_forward(study: Study, index: int) -> Study:
    """Absorb a waiting point of the present batch next."""
    table = study.points.table(index, index + 1)
    points = study.points.spliced(index, index + 1).spliced(study.step, study.step, table)
    return replace(study, points=points, step=study.step + 1)


def reorder(study: Study, order: str, seed: int = 0) -> Study:
    """Put the points of each batch in one of the ORDERS. Points placed by hand come last in the given order."""
    table = study.points.table()
    rng = np.random.default_rng(seed)
    for batch in np.split(table, study.ends[:-1], axis=1):
        if order == "shuffled":
            batch[:] = batch[:, rng.permutation(batch.shape[1])]
        else:
            places = source_places(batch[ORIGIN])
            key = batch[X] if order == "x" else np.where(places < 0, np.inf, places)
            batch[:] = batch[:, np.argsort(key, kind="stable")]
    return replace(study, points=Points.of(table), order=order)


def set_known_sd(study: Study, sd: float | None) -> Study:
    """Give every point its own sd, starting from this one; or, with None, go back to one noise for all."""
    if study.start:
        raise ValueError("the noise is fixed by the belief that this study starts from")
    if study.columns.outcomes:
        raise ValueError("the outcomes of one quantity cannot have their own sd")
    if study.columns.counts:
        raise ValueError("counts scatter by chance alone, so they cannot have their own sd")
    columns = replace(study.columns, known_sd=sd is not None, sd_name=None)
    if sd is None:
        return replace(study, columns=columns)

    def with_sd(points: Points) -> Points:
        table = points.table()
        return Points.of(table_of(inputs_of(table), table[Y], sd, table[ORIGIN])) if points.count else points

    return replace(
        study, points=with_sd(study.points), excluded=with_sd(study.excluded), columns=columns, kept_counts=None
    )
