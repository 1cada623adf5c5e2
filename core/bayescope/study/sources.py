"""Edits that bring a study its data: a generator, a file, an empty plot, or a saved belief."""

from dataclasses import replace

import numpy as np

from bayescope.arrays import Array, padded
from bayescope.data.generator import Drawn, Generator
from bayescope.data.points import ASKED, EXTRA, ORIGIN, Points, X, Y, source_places, table_of
from bayescope.inference.engine import Capability
from bayescope.models.belief import Belief
from bayescope.models.fingerprint import Fingerprint
from bayescope.models.kinds import AnyModel, model_for, pinned
from bayescope.models.model import Model
from bayescope.models.scales import Scales
from bayescope.study.extent import accommodate, check_reach, frame_around, frame_of_points
from bayescope.study.overlap import Seen, seen_by
from bayescope.study.rows import Rows
from bayescope.study.study import Batch, Study, View

# The axes around a generator's truth.
_X_MARGIN = 0.02
_Y_MARGIN = 0.12
_NOISE_SDS = 3
_TYPICAL_POINTS = 100


def from_rows(rows: Rows, model: AnyModel | None = None) -> Study:
    """A study of a table, at its last step."""
    model = model_for(rows.columns, model)
    scales = rows.scales(model)
    if rows.columns.time_unit and not model.scaled:
        model = pinned(model, scales, rows.columns)  # or earlier dates would move a stated prior
    points = Points.of(table_of(rows.x, rows.y, rows.sd))
    study = Study(
        title=rows.name,
        source="file",
        points=points,
        batches=(Batch(rows.name, points.count, rows.fingerprint),),
        columns=rows.columns,
        scales=scales,
        model=model,
        step=points.count,
    )
    study.engine.check_points(rows.observations)
    return replace(study, frame=frame_of_points(study))


def from_belief(belief: Belief, name: str) -> Study:
    """A study without points that starts from a saved belief."""
    record = belief.record
    study = Study(title=name, source="file", columns=record.columns, start=belief, scales=record.scales or Scales())
    if record.columns.outcomes:
        study = replace(study, model=model_for(record.columns, record.model))
    scales = study.scales
    posterior = belief.posterior
    ys = scales.y_centre + np.array([-2.5, 2.5]) * scales.y_spread
    if posterior.determined and Capability.FUNCTION in belief.engine.capabilities:
        ys = np.append(ys, belief.predict(np.linspace(*scales.domain, 50)).mean)
    return replace(study, frame=frame_around(np.array([[scales.x_low, ys.min()], [scales.x_high, ys.max()]])))


def fingerprint_of(table: Array) -> Fingerprint:
    """The fingerprint of those points that came from a source, in the source's order."""
    sourced = table[:, table[ORIGIN] >= 0]
    x, y = sourced[:2, np.argsort(sourced[ORIGIN], kind="stable")]
    return Fingerprint.of(x, y)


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


def _in_columns_of(study: Study, rows: Rows) -> Study:
    """With what the rows have shown of the columns: more of the time zone, the words for y, or more groups."""
    columns = replace(study.columns, zone=rows.columns.zone, outcomes=rows.columns.outcomes)
    # Other data does not come from the truth, and may have groups that it lacks.
    generator = None if columns.outcomes else study.generator
    start = study.start and study.start.in_columns(columns)
    return replace(study, source="file", columns=columns, start=start, generator=generator)


def add_batch(study: Study, rows: Rows) -> Study:
    """The rows wait as the next batch, so that it can be seen how they sit in the present prediction."""
    if not len(rows.y):
        return study
    if not (study.points.count or study.start):
        return replace(from_rows(rows, study.model), step=0).showing(by_batch=True)
    table = table_of(rows.x, rows.y, rows.sd)
    taken = {name for name, _ in seen_by(study.start)} if study.start else set()
    taken |= {batch.name for batch in study.batches}
    name = f"{rows.name} ({len(taken) + 1})" if rows.name in taken else rows.name
    batches = (
        *(batch for batch in study.batches if batch.count or batch.excluded),
        Batch(name, len(rows.y), rows.fingerprint),
    )
    points = study.points + Points.of(table)
    grown = replace(_in_columns_of(study, rows), points=points, batches=batches, step=study.points.count)
    if study.start and not study.start.record.scales and not study.points.count:
        grown = replace(
            grown, scales=rows.scales(Model()), frame=frame_around(grown.points.bounds), columns=rows.columns
        )
    return accommodate(grown, table).showing(by_batch=True)


def append_rows(study: Study, rows: Rows, whole: Fingerprint) -> Study:
    """Rows that the last batch's file has gained. They are absorbed at once if all the earlier ones are.

    `whole` is the fingerprint of that batch with these rows.
    """
    count = len(rows.y)
    table = table_of(rows.x, rows.y, rows.sd, np.arange(whole.rows - count, whole.rows))
    *earlier, last = study.batches
    grown = replace(
        _in_columns_of(study, rows),
        points=study.points + Points.of(table),
        batches=(*earlier, replace(last, count=last.count + count, fingerprint=whole)),
        step=study.step + count if study.step == study.points.count else study.step,
    )
    return accommodate(grown, table)


def _framed(study: Study, generator: Generator) -> Study:
    if generator.levels is not None:
        typical = generator.points(0, _TYPICAL_POINTS)
        scales = study.scales if study.start else study.model.scales_of(study.observations(typical))
        bounds = Points.of(typical).bounds
        return replace(study, generator=generator, frame=frame_around(bounds), scales=scales, stated=None)
    truth = generator.function(generator.grid)
    noise = generator.noise_sd
    y_low, y_high = padded(truth.min() - _NOISE_SDS * noise, truth.max() + _NOISE_SDS * noise, _Y_MARGIN)
    frame = padded(generator.low, generator.high, _X_MARGIN), (float(y_low), float(y_high))
    scales = study.scales if study.start else replace(Scales.of(generator.grid, truth, noise), constant_y=False)
    return replace(study, generator=generator, frame=frame, scales=scales, stated=None)


def set_generator(study: Study, generator: Generator) -> Study:
    """Make the generated points again under new settings. Points placed by hand stay."""
    check_reach(study, generator.grid)
    table = study.points.table()
    table[ORIGIN] = source_places(table[ORIGIN])
    made = table[ORIGIN] >= 0
    asked = table[ORIGIN] == ASKED
    index = table[ORIGIN, made].astype(int)
    remade_rows = ORIGIN if generator.family else EXTRA  # an sd is the user's own, and the size of a count is not
    table[:remade_rows, made] = generator.points_at(index)[:remade_rows]
    table[Y, asked] = generator.answers(table[X, asked], 0)[Y]
    batches = tuple(replace(batch, fingerprint=None) for batch in study.batches)
    remade = replace(study, points=Points.of(table), batches=batches, generator=generator)
    old = study.generator
    if old and replace(generator, seed=old.seed, spacing=old.spacing) == old:
        return remade  # only the draws differ, so the axes stay
    return accommodate(_framed(remade, generator), table[:, ~made])


def draw_truth(study: Study, generator: Generator) -> Study:
    """Take as the truth a function drawn from the prior, by the generator's seed."""
    basis = study.engine.basis
    prior = study.engine.posterior(study.start.statistics if study.start else study.engine.empty())
    if not prior.determined:
        raise ValueError("nothing can be drawn from a flat prior")
    rng = np.random.default_rng([generator.seed, 2])
    (weights,), _ = prior.samples(rng.standard_normal((1, basis.size)), rng.random(1))
    drawn = set_generator(study, replace(generator, truth=Drawn(basis, tuple(weights.tolist()))))
    return replace(drawn, scales=study.scales, stated=None)  # the prior stays the one that the truth came from


def quiz(study: Study, seed: int) -> Study:
    """An empty plot with a hidden truth drawn from the prior. The axes show the prior, and so give nothing away."""
    stated_prior = study.engine.proper and not (study.model.scaled or study.start)
    usable = study.endless and stated_prior and Capability.FUNCTION in study.engine.capabilities
    base = study if usable else Study(model=Model("rbf:9", (5.0,), scaled=False, noise=100.0))
    generator = replace(study.generator if usable and study.generator else Generator(noise_sd=0.1), seed=seed)
    view = View(study.view.page, samples=study.view.samples, quiz=True)
    empty = Study(
        "Hidden truth", source="generator", generator=generator, scales=base.scales, model=base.model, view=view
    )
    prior = empty.engine.posterior(empty.engine.empty())
    low, high = prior.function(empty.engine.basis.features(generator.grid)).interval(0.998)
    drawn = draw_truth(empty, generator)
    x_span, _ = drawn.frame
    return replace(drawn, frame=(x_span, padded(float(low.min()), float(high.max()), 0.05)))
