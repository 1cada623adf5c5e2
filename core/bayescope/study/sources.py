"""Edits that bring a study its data: the rows of a file, or a saved belief."""

from dataclasses import replace

import numpy as np

from bayescope.arrays import Array
from bayescope.data.points import ORIGIN, Points, X, Y, inputs_of, table_of
from bayescope.inference.engine import Capability
from bayescope.models.belief import Belief
from bayescope.models.fingerprint import Fingerprint
from bayescope.models.kinds import AnyModel, model_for, pinned
from bayescope.models.new_groups import model_with_groups, with_groups_of
from bayescope.models.record import Record
from bayescope.models.scales import Scales
from bayescope.study import clock_times
from bayescope.study.evaluation import centre_of
from bayescope.study.extent import accommodate, frame_around, frame_of_points
from bayescope.study.holding import holding_usual
from bayescope.study.overlap import Seen, seen_by
from bayescope.study.rows import Rows
from bayescope.study.study import Batch, Study


def _batch_of(name: str, rows: Rows) -> Batch:
    return Batch(name, len(rows.y), rows.fingerprint, skipped=rows.skipped, notes=(*rows.reading_notes, *rows.notes))


def from_rows(rows: Rows, model: AnyModel | None = None) -> Study:
    """A study of a table, at its last step."""
    model = model_for(rows.columns, model)
    scales = rows.scales(model)
    if rows.columns.time_unit and not model.scaled:
        model = pinned(model, scales, rows.columns)  # or earlier dates would move a stated prior
    points = Points.of(table_of(rows.inputs, rows.y, rows.sd))
    study = Study(
        title=rows.name,
        source="file",
        points=points,
        batches=(_batch_of(rows.name, rows),),
        columns=rows.columns,
        scales=scales,
        model=model,
        step=points.count,
    )
    study.engine.check_points(rows.observations)
    return holding_usual(replace(study, frame=frame_of_points(study)))


def from_belief(belief: Belief, name: str) -> Study:
    """A study without points that starts from a saved belief."""
    record = belief.record
    study = Study(title=name, source="file", columns=record.columns, start=belief, scales=record.scales or Scales())
    if record.columns.outcomes or record.columns.counts:
        study = replace(study, model=model_for(record.columns, record.model))
    scales = study.scales
    posterior = belief.engine.posterior(belief.statistics, coarse=True)
    ys = scales.y_centre + np.array([-2.5, 2.5]) * scales.y_spread
    family = belief.engine.family
    if posterior.determined and Capability.FUNCTION in belief.engine.capabilities:
        function = posterior.function(study.curve_basis.features(np.linspace(*scales.domain, 50)))
        ys = np.append(ys, centre_of(function, family))
    bounds = np.array([[scales.x_low, ys.min()], [scales.x_high, ys.max()]])
    return holding_usual(replace(study, frame=frame_around(bounds, family)))


def fingerprint_of(table: Array) -> Fingerprint:
    """The fingerprint of those points that came from a source, in the source's order."""
    sourced = table[:, table[ORIGIN] >= 0]
    order = np.argsort(sourced[ORIGIN], kind="stable")
    return Fingerprint.of(inputs_of(sourced)[order], sourced[Y, order])


def absorbed_part(batch: Batch, table: Array, count: int) -> Fingerprint:
    """The fingerprint of the first `count` points of a batch's table."""
    whole = batch.fingerprint or fingerprint_of(table)
    if count == batch.count:
        return whole
    taken, left = (origins[origins >= 0] for origins in (table[ORIGIN, :count], table[ORIGIN, count:]))
    part = fingerprint_of(table[:, :count])
    # Only an unedited run from the top of the source can be left out when the source comes again.
    clean = taken.max(initial=-1) < left.min(initial=np.inf) and fingerprint_of(table) == whole
    return part if clean or not part.rows else whole.scattered


def held_batches(study: Study) -> list[Seen]:
    """Every batch that the study holds, or that lies behind its start."""
    own = [
        Seen(batch.name, batch.fingerprint or fingerprint_of(study.points.table(end - batch.count, end)))
        for batch, end in zip(study.batches, study.ends, strict=True)
    ]
    return (seen_by(study.start) if study.start else []) + own


def past_of(study: Study) -> "clock_times.Past":
    """All the data that a new batch would follow, absorbed or waiting."""
    record = study.start.record if study.start else Record()
    covered = record.covered_by(study.earlier_count)
    if study.points.count:
        low, high = study.points.bounds[:, X].tolist()
        covered = record.covering(low, high, study.earlier_count).covered
    return clock_times.Past(study.columns, covered, study.earlier_count + study.points.count, held_batches(study))


def _in_columns_of(study: Study, rows: Rows) -> Study:
    """With what the rows have shown of the columns: more of the time zone, the words for y, or more groups."""
    columns = replace(study.columns, zone=rows.columns.zone, outcomes=rows.columns.outcomes, counts=rows.columns.counts)
    columns = with_groups_of(columns, rows.columns)
    model, *rivals = (
        each if study.start else model_with_groups(each, study.scales, study.columns, columns)
        for each in (study.model, *study.rivals)
    )
    # Other data does not come from the truth, and may have groups that it lacks.
    generator = None if columns.outcomes else study.generator
    start = study.start and study.start.in_columns(columns)
    return replace(
        study, source="file", columns=columns, start=start, generator=generator, model=model, rivals=tuple(rivals)
    )


def add_batch(study: Study, rows: Rows) -> Study:
    """The rows wait as the next batch, so that it can be seen how they sit in the present prediction."""
    if not len(rows.y):
        return study
    if not (study.points.count or study.start):
        return replace(from_rows(rows, study.model), step=0).showing(by_batch=True)
    study.check_room_for_batch()
    table = table_of(rows.inputs, rows.y, rows.sd)
    taken = {name for name, _ in seen_by(study.start)} if study.start else set()
    taken |= {batch.name for batch in study.batches}
    name = f"{rows.name} ({len(taken) + 1})" if rows.name in taken else rows.name
    batches = (*(batch for batch in study.batches if batch.count or batch.excluded), _batch_of(name, rows))
    points = study.points + Points.of(table)
    grown = replace(_in_columns_of(study, rows), points=points, batches=batches, step=study.points.count)
    if study.start and not study.start.record.scales and not study.points.count:
        frame = frame_around(grown.points.bounds, grown.engine.family)
        grown = replace(grown, scales=rows.scales(model_for(rows.columns)), frame=frame, columns=rows.columns)
    return accommodate(grown, table).showing(by_batch=True)


def append_rows(study: Study, rows: Rows, whole: Fingerprint) -> Study:
    """Rows that the last batch's file has gained. They are absorbed at once if all the earlier ones are.

    `whole` is the fingerprint of that batch with these rows.
    """
    count = len(rows.y)
    table = table_of(rows.inputs, rows.y, rows.sd, np.arange(whole.rows - count, whole.rows))
    *earlier, last = study.batches
    skipped = None if last.skipped is None else last.skipped + rows.skipped
    grown = replace(
        _in_columns_of(study, rows),
        points=study.points + Points.of(table),
        batches=(*earlier, replace(last, count=last.count + count, fingerprint=whole, skipped=skipped)),
        step=study.step + count if study.step == study.points.count else study.step,
    )
    return accommodate(grown, table)
