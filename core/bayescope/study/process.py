"""Keeping the Gaussian processes of a study suited to its points.

An open length and sd are found again when the model, the scales or the number of the user's points changes. Steps and
drags change none of those.
"""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from typing import cast

from bayescope.data.points import X
from bayescope.models.kinds import AnyModel, engine_of
from bayescope.models.model import Model
from bayescope.models.process_search import leaves_process_open, with_process_found
from bayescope.progress import Progress, unwatched
from bayescope.study.study import Extent, Study

_DIGEST_BYTES = 8


def _occasion(study: Study, model: Model) -> str:
    """What a length and an sd would be found for. Studies are saved with it, so it is the same in every run."""
    made = study.generated if study.endless else 0
    generator = study.generator if study.endless else None
    facts = replace(model, found=None), study.scales, study.columns.known_sd, generator, study.points.count - made
    return hashlib.blake2b(ascii(facts).encode(), digest_size=_DIGEST_BYTES).hexdigest()


def _is_due(study: Study, model: AnyModel) -> bool:
    """A hidden truth was drawn from the process as it is, which therefore stays."""
    if study.start or study.view.quiz or not (isinstance(model, Model) and leaves_process_open(model)):
        return False
    return model.found is None or model.found_for != _occasion(study, model)


def _falls_short(study: Study) -> bool:
    """Whether a point has been dragged beyond the range for which a process was placed."""
    if study.start or not study.points.count or study.columns.outcomes:
        return False
    low, high = study.scales.wide_domain
    least, greatest = study.points.bounds[:, X]
    engines = (engine_of(model, study.scales, study.columns) for model in (study.model, *study.rivals))
    return (least < low or greatest > high) and any(engine.basis.process for engine in engines)


def is_settled(study: Study) -> bool:
    """Whether `settled` would leave it as it is."""
    return not (_falls_short(study) or any(_is_due(study, model) for model in (study.model, *study.rivals)))


def _with_models(study: Study, change: Callable[[AnyModel], AnyModel]) -> Study:
    return replace(study, model=change(study.model), rivals=tuple(map(change, study.rivals)))


def reaching_its_points(study: Study) -> Study:
    """With any process stretched over all the points. Its length and its sd stay, so this suits a drag."""
    if not _falls_short(study):
        return study
    stated = None if study.source == "file" else study.stated or Extent(study.scales, study.frame)
    wider = replace(study, scales=study.scales.stretched_over(study.points.bounds[:, X]), stated=stated)

    def held(model: AnyModel) -> AnyModel:
        if not (isinstance(model, Model) and model.found) or _is_due(study, model):
            return model
        return replace(model, found_for=_occasion(wider, model))

    return _with_models(wider, held)


def settled(study: Study, progress: Progress = unwatched) -> Study:
    """With the lengths and sds that its models leave open found on all its points, those still to come included."""
    if is_settled(study):
        return study
    study = reaching_its_points(study)

    def found(model: AnyModel) -> AnyModel:
        if not _is_due(study, model):
            return model
        points = study.observations(study.points.table())
        best = with_process_found(cast(Model, model), study.scales, study.columns, points, progress)
        return replace(best, found_for=_occasion(study, best))

    return _with_models(study, found)
