"""A whole series of predictions, each as `predict` would give it before `update` takes its point."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from bayescope.inference.observations import Observations
from bayescope.inference.prediction import ExponentialPrediction, JoinedPrediction, PartialPrediction, Prediction
from bayescope.models.belief import Belief
from bayescope.models.predicting import relative_sd
from bayescope.models.reach import predictable
from bayescope.models.rescaling import scales_with_room


def _first_to_rescale(belief: Belief, points: Observations) -> int | None:
    """The place of the first point that would move the belief's scales, if any would."""

    def rescales(start: int, stop: int) -> bool:
        run = points.pick(slice(start, stop))
        return scales_with_room(belief.engine, belief.record, run, belief.count) != belief.record.scales

    low = 0
    high = len(points.y)
    if not rescales(low, high):
        return None
    while high - low > 1:
        middle = (low + high) // 2
        if rescales(low, middle):
            high = middle
        else:
            low = middle
    return low


def _extended(belief: Belief, points: Observations) -> Belief:
    """`Belief.after`, without the scores, which no prediction needs."""
    ready = belief.ready_for(points)
    return Belief.of(ready.engine, ready.engine.extend(ready.statistics, points), record=ready.record)


def _runs(belief: Belief, points: Observations) -> Iterator[tuple[Belief, Observations]]:
    """Runs of points that are predicted on the same scales, with the belief before each.

    The default prior follows the data, and a point must not shape the prior under which it is predicted.
    """
    while (last := _first_to_rescale(belief, points)) is not None:
        yield belief, points.pick(slice(last + 1))
        if last:
            belief = _extended(belief, points.pick(slice(last)))
        belief = _extended(belief, points.pick(slice(last, last + 1)))
        points = points.pick(slice(last + 1, None))
    yield belief.ready_for(points), points


def replay(belief: Belief, points: Observations, sd: ArrayLike | None) -> Prediction:
    """See `Belief.replay`. `sd` is as the caller gave it, in the units of y."""
    runs = list(_runs(belief, points))
    parts = [before.engine.replay(before.statistics, run) for before, run in runs]
    prediction = parts[0] if len(parts) == 1 else JoinedPrediction(parts)
    if belief.basis.local and len(parts) > 1:
        known = [predictable(before.basis, scales, run.x) for before, run in runs if (scales := before.record.scales)]
        prediction = PartialPrediction(prediction, np.concatenate(known))
    if not belief.record.columns.log_y:
        return prediction
    if sd is not None:  # the points' weights hold sd / y, and y is what is being predicted
        prediction = Prediction(prediction.mean, prediction.function_sd**2, relative_sd(sd, prediction) ** 2)
    return ExponentialPrediction(prediction)
