"""Changing what a study's x and y are fitted as."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from bayescope.arrays import Array
from bayescope.data.points import EXTRA, Points, X, Y
from bayescope.models.model import Model
from bayescope.models.warp import Warp, tidied
from bayescope.study.extent import frame_of_points
from bayescope.study.holding import holding_usual
from bayescope.study.study import Study


def in_own_units(study: Study, table: Array) -> Array:
    """A copy of a table of the study's points, without its formulas for x and y."""
    own = table.copy()
    if study.columns.x_as:
        own[X] = study.transform_for(0).column(table[X])
    if study.columns.log_y:
        own[Y] = study.y_transform.column(table[Y])
        own[EXTRA] = tidied(table[EXTRA] * own[Y]) if study.columns.known_sd else table[EXTRA]
    return own


def set_axes(study: Study, model: Model, x_as: Warp | None, log_y: bool) -> Study:
    """The same points under other formulas. Raises ValueError, with the cause, if one has no value for a point."""
    if not study.points.count:
        raise ValueError("there are no points to transform")
    points, excluded = (in_own_units(study, held.table()) for held in (study.points, study.excluded))
    columns = replace(study.columns, x_as=x_as and Warp.over(x_as.formula, points[X]), log_y=log_y)
    for table in (points, excluded):
        y = columns.model_y(table[Y])
        if log_y and columns.known_sd:
            table[EXTRA] /= table[Y]
        table[X] = columns.model_x(table[X])
        table[Y] = y
    at = []
    for x in () if study.slice.along else study.view.at:
        with suppress(ValueError):
            at.append(float(columns.model_x(study.columns.own_x(np.array(x)))))
    changed = replace(
        study.showing(at=tuple(at)),
        points=Points.of(points),
        excluded=Points.of(excluded),
        batches=tuple(replace(batch, fingerprint=None) for batch in study.batches),
        columns=columns,
        scales=model.scales_of(study.observations(points)),
        stated=None,
        generator=None,
        model=model,
        rivals=(),
    )
    return holding_usual(replace(changed, frame=frame_of_points(changed)))
