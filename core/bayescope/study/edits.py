"""Edits to the points: pure functions from one study to the next. Bad input raises ValueError."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.data.points import BY_HAND, ORIGIN, SD, Points, X, Y, table_of
from bayescope.data.units import format_x
from bayescope.inference.model import parse_basis
from bayescope.inference.scales import Scales
from bayescope.study.study import Batch, Study


def padded(low: float, high: float, share: float) -> Span:
    margin = (high - low) * share if high - low > 1e-13 * abs(high) else abs(high) / 2 or 1.0
    return low - margin, high + margin


def frame_around(bounds: Array) -> tuple[Span, Span]:
    (x_low, y_low), (x_high, y_high) = bounds.tolist()
    return padded(x_low, x_high, 0.04), padded(y_low, y_high, 0.15)


def check_reach(study: Study, x: Array) -> None:
    """A belief without its points cannot move its basis, so it refuses points that the basis does not reach."""
    if study.start:
        study.start.ready_for(x, np.empty(0))


def accommodate(study: Study, new: Array) -> Study:
    """Make room for a table of new points: on the axes, and in the scales if they have outgrown them."""
    if not new.size:
        return study
    start, old = study.start and study.start.ready_for(*study.observations(new)), study.scales
    if start:
        scales = start.record.scales or old
    else:
        scales = old if old.reaches(new[X]) and old.holds(new[Y]) else _scales_for(study)
    # An axis that was only a guess is dropped. Any other just grows.
    guessed = old.only_x != scales.only_x, old.constant_y != scales.constant_y
    x_span, y_span = (
        wide
        if guess
        else held
        if held[0] <= values.min() and values.max() <= held[1]
        else (min(held[0], wide[0]), max(held[1], wide[1]))
        for held, wide, values, guess in zip(
            study.frame, frame_around(study.points.bounds), new[:2], guessed, strict=True
        )
    )
    return replace(study, frame=(x_span, y_span), start=start, scales=scales)


def _scales_for(study: Study) -> Scales:
    """Scales for all the points. Those of a study that did not get its scales from data only ever grow."""
    x, y, sd = study.points.table()[:3]
    noise_sd = float(sd.max()) if study.columns.known_sd else study.model.noise_sd
    return (
        Scales.of(x, y, noise_sd) if study.source == "file" else study.scales.stretched_over(x).spread_over(y, noise_sd)
    )


def _resized(study: Study, changes: Sequence[int]) -> tuple[Batch, ...]:
    batches = [replace(batch, count=batch.count + change) for batch, change in zip(study.batches, changes, strict=True)]
    return tuple(batch for batch in batches if batch.count) or (replace(batches[0], fingerprint=None),)


def insert(study: Study, table: Array) -> Study:
    """Absorb a table of points at the present step."""
    number, count = study.batch_of(max(study.step - 1, 0)), table.shape[1]
    batches = _resized(study, [count * (i == number) for i in range(len(study.batches))])
    points = study.points.spliced(study.step, study.step, table)
    return accommodate(replace(study, points=points, batches=batches, step=study.step + count), table)


def add_point(study: Study, x: float, y: float, sd: float | None = None) -> Study:
    return insert(study, table_of(x, y, sd, BY_HAND))


def move_point(study: Study, index: int, x: float, y: float, sd: float | None = None) -> Study:
    """The prior and the axes stay as they are, so this suits every frame of a drag."""
    old = study.points[index]
    table = table_of(x, y, old[SD] if sd is None else sd, old[ORIGIN])
    check_reach(study, table[X])
    return replace(study, points=study.points.spliced(index, index + 1, table))


def set_point(study: Study, index: int, x: float, y: float, sd: float | None = None) -> Study:
    moved = move_point(study, index, x, y, sd)
    return accommodate(moved, moved.points.table(index, index + 1))


def remove_points(study: Study, indices: Sequence[int] | Array) -> Study:
    gone = np.unique(np.asarray(indices, int))
    if not gone.size:
        return study
    first, last = int(gone[0]), int(gone[-1]) + 1
    kept = np.delete(study.points.table(first, last), gone - first, axis=1)
    losses = np.diff(np.searchsorted(gone, [0, *study.ends]))
    return replace(
        study,
        points=study.points.spliced(first, last, kept),
        batches=_resized(study, (-losses).tolist()),
        step=study.step - int(np.searchsorted(gone, study.step)),
    )


def split_off_batch(study: Study, indices: Sequence[int] | Array) -> Study:
    """Move the chosen points to the end, as a batch of their own that is next to be absorbed."""
    rest = remove_points(study, indices)
    if rest.points.count in (0, study.points.count):
        raise ValueError("select some of the points, but not all, to make a batch of them")
    chosen = Points.of(study.points.table()[:, np.unique(indices)])
    batches = (*rest.batches, Batch(f"batch {len(rest.batches) + 1}", chosen.count))
    return replace(rest, points=rest.points + chosen, batches=batches, step=rest.points.count).showing(by_batch=True)


def bring_forward(study: Study, index: int) -> Study:
    """Absorb a waiting point of the present batch next."""
    table = study.points.table(index, index + 1)
    points = study.points.spliced(index, index + 1).spliced(study.step, study.step, table)
    return replace(study, points=points, step=study.step + 1)


def reorder(study: Study, order: str, seed: int = 0) -> Study:
    """Put the points of each batch in one of the ORDERS. Points placed by hand come last in the given order."""
    table, rng = study.points.table(), np.random.default_rng(seed)
    for batch in np.split(table, study.ends[:-1], axis=1):
        if order == "shuffled":
            batch[:] = batch[:, rng.permutation(batch.shape[1])]
        else:
            key = batch[X] if order == "x" else np.where(batch[ORIGIN] < 0, np.inf, batch[ORIGIN])
            batch[:] = batch[:, np.argsort(key, kind="stable")]
    return replace(study, points=Points.of(table), order=order)


def set_known_sd(study: Study, sd: float | None) -> Study:
    """Give every point its own sd, starting from this one; or, with None, go back to one noise for all."""
    if study.start:
        raise ValueError("the noise is fixed by the belief that this study starts from")
    points = study.points
    if sd is not None:
        table = points.table()
        points = Points.of(table_of(table[X], table[Y], sd, table[ORIGIN]))
    return replace(study, points=points, columns=replace(study.columns, known_sd=sd is not None))


def set_caption(study: Study, text: str) -> Study:
    """The caption of the present step. An empty one is removed."""
    captions = dict(study.captions) | {study.step: " ".join(text.split())}
    return replace(study, captions=tuple(sorted(item for item in captions.items() if item[1])))


def set_basis(study: Study, spec: str) -> Study:
    """A prior given weight by weight cannot carry over to another number of weights; its largest precision does."""
    model = replace(study.model, basis="".join(spec.lower().split()))
    if parse_basis(model.basis, study.scales, study.columns).size != study.assumptions.basis.size:
        mean = model.prior_mean if len(model.prior_mean) == 1 else (0.0,)
        model = replace(model, prior_precision=(max(model.prior_precision),), prior_mean=mean)
    return replace(study, model=model)


def describe_scales(study: Study) -> str:
    scales, centred = study.scales, study.assumptions.basis.intercept
    low, high = (
        format_x(end, study.columns, 6)[: 10 if study.columns.time_unit in ("year", "day") else None]
        for end in scales.domain
    )
    centre = f"about {scales.y_centre:.4g} " * centred
    return f"x from {low} to {high}; y {centre}in units of {scales.y_size(centred):.3g}"
