"""Changing a study's model to one that reads y in another way: as numbers, as yes/no, or as counts."""

from dataclasses import replace

from bayescope.data.points import BY_HAND, EXTRA, ORIGIN, Points, Y
from bayescope.models.columns import Outcomes
from bayescope.models.families import columns_for
from bayescope.models.model import Model
from bayescope.study.extent import accommodate, check_points, frame_of_points
from bayescope.study.fresh import blank
from bayescope.study.study import Study
from bayescope.study.truth import for_family, set_generator

_USUAL_TOP = 10.0
"""Of the y axis of an empty plot, for anything but yes or no."""


def _counts_for(study: Study, quantity: str) -> Outcomes:
    """With the words and the sizes that the points had as counts, if they have been any."""
    earlier = study.columns.counts or study.kept_counts
    if earlier is None or study.endless:
        return Outcomes(quantity)
    for counts in (study.columns.counts, study.kept_counts):
        if counts and counts.quantity == quantity:
            return counts
    return Outcomes(quantity, earlier.size_name)


def _reread(study: Study, model: Model) -> Study:
    """With the columns as the model reads them. A count stays that count, with its size or without."""
    columns = columns_for(model.family, study.columns)
    if columns.counts:
        columns = replace(columns, counts=_counts_for(study, columns.counts.quantity))
    kept = study.columns.counts or study.kept_counts
    changed = replace(study, model=model, columns=columns, kept_counts=kept, rivals=())

    def reread(points: Points) -> Points:
        table = points.table()
        count = study.engine.family.counted(table[Y], table[EXTRA])
        if columns.counts and not columns.size_name:
            table[EXTRA] = 1.0
        table[Y] = changed.engine.family.placed(count, table[EXTRA])
        return Points.of(table) if points.count else points

    return replace(changed, points=reread(study.points), excluded=reread(study.excluded))


def _check(study: Study, model: Model) -> None:
    """A generator's own points will be made again, so only the others must suit the family."""
    table = study.points.table()
    try:
        check_points(study, table[:, table[ORIGIN] == BY_HAND] if study.endless else table)
    except ValueError as error:
        which = "the points placed by hand" if study.endless else "these points"
        raise ValueError(f"{which} cannot be read as “{model.kind.title}”, since {error}") from None


def _reframed(study: Study) -> Study:
    """With a y axis and scales for what y now is."""
    x_span, _ = study.frame
    table = study.points.table()
    if study.source == "file" and study.points.count:
        _, y_span = frame_of_points(study)
        return replace(study, frame=(x_span, y_span), scales=study.model.scales_of(study.observations(table)))
    empty = blank(study.columns, x_span, (0.0, _USUAL_TOP))
    scales = replace(empty.scales, x_low=study.scales.x_low, x_high=study.scales.x_high)
    return accommodate(replace(study, frame=empty.frame, scales=scales, stated=None), table)


def set_family(study: Study, model: Model) -> Study:
    """The study under this model. A generator that is the source makes its points again, in the new family.

    Raises ValueError, with the cause, if the family cannot give the points.
    """
    if isinstance(study.model, Model) and model.family == study.model.family:
        return replace(study, model=model)
    same_y = model.suits(study.columns)
    changed = replace(study, model=model) if same_y else _reread(study, model)
    _check(changed, model)
    if study.endless and study.generator:
        return set_generator(changed, for_family(study.generator, changed.engine.family))
    return changed if same_y else _reframed(replace(changed, generator=None))
