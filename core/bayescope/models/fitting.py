"""From a model and points to a belief."""

import math

from bayescope.inference.observations import Observations
from bayescope.models.belief import Belief
from bayescope.models.columns import Columns
from bayescope.models.fingerprint import Fingerprint
from bayescope.models.kinds import AnyModel, engine_of
from bayescope.models.process_search import with_process_found
from bayescope.models.record import Absorbed, Record
from bayescope.models.scales import Scales
from bayescope.progress import Progress, unwatched

_POINTS_AT_ONCE = 2**18
_SCORING_AT_ONCE = 1.3  # seconds, by the cautious estimate of the engine


def prior_belief(model: AnyModel, scales: Scales, columns: Columns) -> Belief:
    """The belief before any data, with the model's basis and prior placed on these scales."""
    engine = engine_of(model, scales, columns)
    return Belief.of(engine, engine.empty(), record=Record(columns, scales, model))


def belief_for(model: AnyModel, columns: Columns, points: Observations, progress: Progress = unwatched) -> Belief:
    """The belief before these points, with all the defaults that the model takes from them."""
    scales = model.scales_of(points)
    return prior_belief(with_process_found(model, scales, columns, points, progress), scales, columns)


def absorb(belief: Belief, points: Observations, name: str | None, progress: Progress = unwatched) -> Belief:
    """The belief after a batch, which it remembers under `name`. One that will never be saved needs no name."""
    count = len(points.y)
    if not count:
        return belief
    belief = belief.ready_for(points)
    size = _POINTS_AT_ONCE
    if belief.engine.sums_scores:
        size = min(size, math.ceil(_SCORING_AT_ONCE / belief.engine.costs.scoring))
    for start in range(0, count, size):
        belief = belief.after(points.pick(slice(start, start + size)))
        progress(min((start + size) / count, 1.0))
    if name is None:
        return belief
    batch = Absorbed(name, Fingerprint.of(points.x, points.y), belief.statistics)
    return belief.with_record(belief.record.after(batch))
