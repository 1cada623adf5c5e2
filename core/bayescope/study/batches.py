"""Going on from a belief, batch after batch."""

from dataclasses import replace

import numpy as np

from bayescope.progress import Progress, unwatched
from bayescope.study.edits import forget_excluded, without_points
from bayescope.study.fit import Fit
from bayescope.study.provenance import batches_begun
from bayescope.study.study import Study


def hands_over(study: Study) -> bool:
    """Whether one batch's posterior is the prior of another."""
    return len(study.batches) > 1 or bool(study.start and study.points.count)


def use_as_prior(fit: Fit, progress: Progress = unwatched) -> Study:
    """Start from the present posterior. The absorbed points live on in it, and the waiting ones stay."""
    study = fit.study
    if not study.step:
        raise ValueError("no points are absorbed yet, so the posterior is still the prior")
    rest = without_points(forget_excluded(study, batches_begun(study)), np.arange(study.step))
    if study.step not in study.ends:
        rest = replace(rest, batches=(replace(rest.batches[0], fingerprint=None), *rest.batches[1:]))
    captions = tuple(replace(each, step=each.step - study.step) for each in study.captions if each.step > study.step)
    return replace(rest, start=fit.belief(progress), rivals=(), captions=captions, stated=None)
