"""The scene of a belief that has no study."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from bayescope.arrays import union
from bayescope.data.points import Points, table_of
from bayescope.inference.observations import Observations
from bayescope.models.belief import Belief
from bayescope.models.scales import Scales
from bayescope.scene.finished import without_step
from bayescope.scene.marks import Dots, Panel, Role, Text
from bayescope.scene.views import VIEWS, can_show, scene, views_for
from bayescope.study.extent import frame_of_points
from bayescope.study.fit import Fit
from bayescope.study.holding import hold, holding_usual, input_number, parse_input, run_along_named
from bayescope.study.sources import from_belief
from bayescope.study.study import Batch, Study

_SAME = 1e-6
"""In sds. Points whose fit lies this near the belief are the ones that it has absorbed."""
_OF_A_STEP = ("before", "likelihood", "equations", "belief")
"""These views are about the last step, and so keep the belief before it."""


def _with_points(study: Study, points: Observations, absorbed: bool) -> Study:
    count = len(points.y)
    extra = points.weight**-0.5 if points.weight is not None and study.engine.family.needs_sd else points.weight
    held = replace(
        study,
        points=Points.of(table_of(points.x, points.y, extra)),
        batches=(Batch("data", count),),
        step=count if absorbed else 0,
    )
    x_span, y_span = frame_of_points(held)
    scales = study.scales
    if not (study.start and study.start.record.scales):
        scales = Scales.of(points.x, points.y)
    elif not absorbed:
        own_x, own_y = study.frame
        x_span = union([x_span, own_x])
        y_span = union([y_span, own_y])
    return replace(held, frame=(x_span, y_span), scales=scales).showing(by_batch=not absorbed)


def _explains(study: Study, belief: Belief) -> bool:
    """Whether the study's points give the belief's posterior."""
    ours = study.engine.posterior(Fit(study).statistics(study.step))
    if not (ours.determined and belief.posterior.determined):
        return False
    found, given = (posterior.marginals(belief.engine.conversion) for posterior in (ours, belief.posterior))
    return bool((np.abs(found.mean - given.mean) <= _SAME * given.typical_sd + 1e-12 * np.abs(given.mean)).all())


def _study_of(belief: Belief, points: Observations | None) -> Study:
    alone = from_belief(belief, "")
    if points is None or not len(points.y):
        return alone
    if len(points.y) == belief.count:
        prior = Belief.of(belief.engine, belief.engine.empty(), record=replace(belief.record, batches=()))
        retold = _with_points(replace(alone, start=prior), points, absorbed=True)
        if _explains(retold, belief):
            return retold
    return _with_points(alone, points, absorbed=False)


def _without_verdict(panel: Panel) -> Panel:
    """Points that are only shown are no next batch: they may be among those behind the belief."""
    kept = (mark for mark in panel.marks if not (isinstance(mark, Text) and mark.text.startswith("Next batch")))
    shown = (
        replace(mark, label="points") if isinstance(mark, Dots) and mark.role is Role.GUIDE and mark.label else mark
        for mark in kept
    )
    return replace(panel, marks=tuple(shown))


def _sliced(study: Study, along: str | None, held: Mapping[str, object]) -> Study:
    if not study.columns.others and (along or held):
        raise ValueError("along and held are for a belief with several inputs")
    study = run_along_named(study, along) if along else study
    for name, value in held.items():
        number = input_number(study, name)
        study = hold(study, number, parse_input(study, number, str(value)))
    return study


def panels_of(
    belief: Belief, points: Observations | None, view: str, along: str | None, held: Mapping[str, object]
) -> tuple[Study, list[Panel]]:
    """A study that stands for the belief with these points, and the panels of one of its views."""
    study = _sliced(holding_usual(_study_of(belief, points)), along, held)
    if view == "prediction" and study.columns.outcomes:
        view = "groups" if can_show(study, "groups") else "marginals"
    if view not in VIEWS:
        raise ValueError(f"there is no view “{view}”: choose from {', '.join(views_for(study))}")
    panels = list(map(_without_verdict, scene(Fit(study), [view])))
    return study, panels if view in _OF_A_STEP else list(map(without_step, panels))
