"""That what the window shows is what a fresh fit gives."""

from dataclasses import fields, replace

import numpy as np
from numpy.testing import assert_allclose

from bayescope.inference.weighted.statistics import filled
from bayescope.scene.marks import Curve, Role
from bayescope.scene.views import scene
from bayescope.study.evaluation import centre_name, centre_of
from bayescope.study.fit import Fit

WORST_CONDITION = 1e10
"""Of the weights' covariance. Beyond it, rounding alone parts two routes to a posterior."""
SDS = 1e-3
"""How far apart two routes may be, in posterior sds."""
ROUNDING = 1e-8


def _check_statistics(study, shown, fresh):
    """These can be compared however ill-determined the weights are."""
    if study.columns.outcomes:
        groups = study.engine.basis.size
        tallies = np.array(fresh.tally(groups))
        assert shown.count == fresh.count
        assert_allclose(shown.tally(groups), tallies, rtol=1e-7, atol=1e-9 * np.abs(tallies).max())
        return
    if study.engine.keeps_points:
        assert shown.count == fresh.count
        if fresh.runs:
            kept = min(shown.kept, fresh.kept)
            ours, theirs = shown.newest(kept), fresh.newest(kept)
            assert_allclose(*(np.column_stack([run.x, run.y]) for run in (ours, theirs)), rtol=0)
            for field in ("weight", "share"):
                assert_allclose(*(filled(getattr(run, field), run) for run in (ours, theirs)), rtol=1e-9)
        return
    assert_allclose([shown.count, shown.mass], [fresh.count, fresh.mass])
    scale = np.linalg.norm(fresh.triangle, axis=0) + 1e-140
    assert_allclose(*((part.triangle / scale).T @ (part.triangle / scale) for part in (shown, fresh)), atol=1e-9)


def _is_well_conditioned(posterior, size):
    if not posterior.usable:
        return False
    covariance = posterior.covariance(np.eye(size))
    return np.isfinite(covariance).all() and np.linalg.cond(covariance) < WORST_CONDITION


def _assert_near(shown, fresh, sd):
    near = np.abs(shown - fresh) <= SDS * sd + ROUNDING * np.abs(fresh).max()
    assert near.all(), f"{shown[~near]} is shown for {fresh[~near]}"


def _checked_posterior(user):
    """The posterior of one update with all the points, which the window's equals. None if it is ill conditioned."""
    study = user.study
    statistics = user.fresh_fit().statistics
    _check_statistics(study, user.session.fit.statistics(study.step), statistics)
    fresh = study.engine.posterior(statistics, coarse=True)
    size = study.engine.basis.size
    if not _is_well_conditioned(fresh, size):
        return None
    shown = user.session.fit.posterior(study.step)
    ours, theirs = (posterior.marginals(np.eye(size)) for posterior in (shown, fresh))
    _assert_near(ours.mean, theirs.mean, theirs.sd)
    _assert_near(ours.sd, theirs.sd, theirs.sd)
    return fresh


def check_against_one_update(user):
    """Check the statistics and, if it is well conditioned, the posterior and the plotted prediction.

    Returns the names of what was compared.
    """
    study = user.study
    assert user.session.fit.engine is study.engine
    fresh = _checked_posterior(user)
    if fresh is None:
        return ["statistics"]
    family = study.engine.family
    curves = user.marks("prediction", Role.AFTER, Curve) if "prediction" in user.board.plots else []
    curve = next((curve for curve in curves if curve.label == centre_name(family)), None)
    if curve is None:
        return ["statistics", "posterior"]
    function = fresh.function(study.curve_basis.features(curve.x))
    centre = centre_of(function, family, fresh.band_stride)
    _assert_near(curve.y, centre, np.abs(centre) if family.link else function.sd)
    return ["statistics", "posterior", "prediction"]


def check_every_mark(user):
    """Check each plot against that of a fit without any cache. All work in the background must have ended."""
    fit = user.session.fit
    view_state = user.board.viewport.view_state
    keeps_up = fit.scheduler.can_wait(fit.solving(user.study.step + 1))  # a slow fit has no preview
    fresh = scene(Fit(user.study), None, replace(view_state, preview=view_state.preview and keeps_up))
    assert [panel.name for panel in fresh] == list(user.board.plots)
    for panel in fresh:
        shown = user.board.plots[panel.name].panel
        kinds = [[(type(mark).__name__, mark.label) for mark in each.marks] for each in (shown, panel)]
        assert kinds[0] == kinds[1], f"{panel.name}: {kinds}"
        for ours, theirs in zip(shown.marks, panel.marks, strict=True):
            for field in fields(theirs):
                _assert_same(getattr(ours, field.name), getattr(theirs, field.name), f"{panel.name}: {theirs.label}")


def _assert_same(shown, fresh, where):
    if isinstance(fresh, np.ndarray) and fresh.dtype.kind == "f":
        size = np.abs(fresh[np.isfinite(fresh)]).max(initial=0)
        assert_allclose(shown, fresh, atol=1e-6 * size, err_msg=where)
    elif isinstance(fresh, str):
        assert shown == fresh, where
