"""Keeping a study's scales and axes suited to its points, as those come, change and go."""

from dataclasses import replace

import numpy as np

from bayescope.arrays import Array, Span, padded
from bayescope.data.points import EXTRA, X, Y, inputs_of
from bayescope.inference.families.family import Family
from bayescope.inference.observations import Observations
from bayescope.models.scales import Scales
from bayescope.progress import long_work_ahead
from bayescope.study.study import Extent, Study

_X_MARGIN = 0.04
_Y_MARGIN = 0.15
_FLOOR_MARGIN = 0.06
"""Below 0, where y cannot be less, so that the points there clear the frame."""
_QUICKLY_READ = 300_000
"""Values of the inputs. Scales from more take long."""


def _all_points(study: Study) -> Array:
    if study.points.count * len(study.columns.inputs) > _QUICKLY_READ:
        long_work_ahead()
    return study.points.table()


def count_span(family: Family, greatest: float) -> Span:
    """The range of y for counts up to the greatest. It begins at 0, and holds both a yes and a no."""
    _, most = family.support
    top = min(greatest if family.extra and greatest > 0 else max(greatest, 1.0), most)
    return -_FLOOR_MARGIN * top, (1 + _Y_MARGIN) * top


def frame_around(bounds: Array, family: Family) -> tuple[Span, Span]:
    """The ranges of x and y that show all within [[least x, least y], [greatest x, greatest y]]."""
    (x_low, y_low), (x_high, y_high) = bounds.tolist()
    y_span = count_span(family, y_high) if family.link else padded(y_low, y_high, _Y_MARGIN)
    return padded(x_low, x_high, _X_MARGIN), y_span


def plot_frame(study: Study) -> tuple[Span, Span]:
    """The study's frame, with the range of the input that the plots run along."""
    x_span, y_span = study.frame
    return padded(*study.curve_scales.domain, _X_MARGIN) if study.slice.along else x_span, y_span


def frame_of_points(study: Study) -> tuple[Span, Span]:
    """The ranges that show all the study's points, with their error bars."""
    bounds = study.points.bounds.copy()
    family = study.engine.family
    table = _all_points(study) if family.needs_sd else None
    if table is not None and (sd := family.error_bars(table[EXTRA])) is not None:
        y = table[Y]
        bars = np.minimum(sd, max(np.ptp(y), np.median(sd)))  # one huge sd must not flatten the rest
        bounds[:, Y] = (y - bars).min(), (y + bars).max()
    return frame_around(bounds, family)


def check_points(study: Study, table: Array) -> None:
    """Raise ValueError, with the cause, for a point that the study's model could not have observed."""
    study.engine.check_points(study.observations(table))


def check_reach(study: Study, x: Array) -> None:
    """A belief without its points cannot move its basis, so it refuses points that the basis does not reach."""
    if study.start:
        study.start.ready_for(Observations(x, np.empty(0)))


def accommodate(study: Study, new: Array) -> Study:
    """Make room for a table of new points: on the axes, and in the scales if they have outgrown them."""
    if not new.size:
        return study
    check_points(study, new)
    start = study.start and study.start.ready_for(study.observations(new))
    scales = (start.record.scales or study.scales) if start else _scales_after(study, new)
    x_wide, y_wide = frame_around(study.points.bounds, study.engine.family)
    x_span, y_span = study.frame
    x_guessed, y_guessed = _guessed_axes(study, scales)
    frame = (
        x_wide if x_guessed else _grown(x_span, new[X], x_wide),
        y_wide if y_guessed else _grown(y_span, new[Y], y_wide),
    )
    if (scales, frame) == (study.scales, study.frame):
        return study
    stated = None if _made_from_points(study) else study.stated or Extent(study.scales, study.frame)
    return replace(study, frame=frame, start=start, scales=scales, stated=stated)


def follow_points(study: Study, before: Study) -> Study:
    """The scales and axes as they would be had the points that `before` had in their place never been there."""
    if not _made_from_points(study):
        return accommodate(_as_stated(study), _placed_points(study))
    if not study.points.count:
        return study
    # An axis stays as it is, as a lesson may have set it, unless the points that decide it have changed.
    was = frame_of_points(before) if before.points.count else (None, None)
    x_span, y_span = (
        held if old == new else new for held, old, new in zip(study.frame, was, frame_of_points(study), strict=True)
    )
    return replace(study, frame=(x_span, y_span), scales=_scales_of_points(study))


def _made_from_points(study: Study) -> bool:
    """Whether scales and axes come from the points alone, and not from a generator, a belief or the user."""
    return study.source == "file" and not (study.start and study.start.record.scales)


def _as_stated(study: Study) -> Study:
    if not study.stated:
        return study
    start = study.start and study.start.on_scales(study.stated.scales)
    return replace(study, scales=study.stated.scales, frame=study.stated.frame, start=start, stated=None)


def _placed_points(study: Study) -> Array:
    """The points that the axes must hold: all but those that a generator made."""
    if not study.endless:
        return _all_points(study)
    return study.points.pick(study.points.edited)


def _guessed_axes(study: Study, scales: Scales) -> tuple[bool, bool]:
    """Whether the x axis and the y axis were only a guess. Such an axis is dropped, where any other grows."""
    if study.source == "file":
        return study.scales.only_x != scales.only_x, study.scales.constant_y != scales.constant_y
    if study.source == "hand":
        stated = np.array(study.stated.frame if study.stated else study.frame)
        least, greatest = study.points.bounds
        x_missed, y_missed = ((greatest < stated[:, 0]) | (least > stated[:, 1])).tolist()
        return x_missed, y_missed
    return False, False


def _grown(span: Span, values: Array, wide: Span) -> Span:
    low, high = span
    if low <= values.min() and values.max() <= high:
        return span
    wide_low, wide_high = wide
    return min(low, wide_low), max(high, wide_high)


def _scales_of_points(study: Study) -> Scales:
    return study.model.scales_of(study.observations(_all_points(study)))


def _scales_after(study: Study, new: Array) -> Scales:
    """Points by hand under a scaled prior set the scales, once they vary. Any others do so only by outgrowing them."""
    x_varies, y_varies = np.ptp(study.points.bounds, axis=0)
    varied = x_varies and (y_varies or study.columns.counts)
    if study.source == "hand" and study.model.scaled and (study.columns.outcomes or varied):
        return _scales_of_points(study)
    scales = study.scales
    still_weak = study.model.widened(scales, study.observations(new), 0.0) == scales
    if still_weak and scales.covers(inputs_of(new)) and scales.holds(new[Y]):
        return scales
    if study.source == "file":
        return _scales_of_points(study)
    points = study.observations(_all_points(study))
    noise_sd = study.engine.family.known_scatter(points.weight)
    return study.model.widened(scales.stretched_over(points.x).spread_over(points.y, noise_sd), points, noise_sd)
