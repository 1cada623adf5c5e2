"""One-step-ahead predictions for a whole series: each point from all the points before it."""

from collections.abc import Iterator
from copy import deepcopy
from functools import partial
from typing import TYPE_CHECKING, cast

import numpy as np

from bayescope.arrays import Array, check_magnitude
from bayescope.inference.gaussian import faded_scores
from bayescope.inference.gaussian.conditional import Conditional
from bayescope.inference.gaussian.grid import NoiseGrid
from bayescope.inference.gaussian.innovations import innovations
from bayescope.inference.gaussian.products import product
from bayescope.inference.gaussian.series import GaussianSeries
from bayescope.inference.gaussian.statistics import GaussianStatistics, running
from bayescope.inference.observations import Observations, first_input
from bayescope.inference.prediction import MixedPrediction, Prediction, Predictives, Unbounded
from bayescope.progress import Progress, portion, unwatched

if TYPE_CHECKING:
    from bayescope.inference.gaussian.engine import GaussianEngine

_MOST_GAIN = 1e4
"""How far the precision may grow from one exact factorisation before shortcuts lose digits."""
_LEAST_FOR_POLYNOMIALS = 256  # points; fewer are scored as quickly with a posterior for each
_SCORED_AT_ONCE = 2**15
_SHORTEST_RUN = 64
_LONGEST_RUN = 2**13


def replay(engine: "GaussianEngine", start: GaussianStatistics, points: Observations) -> Prediction:
    """See `Engine.replay`. A point that a flat prior cannot yet predict gets a mean of NaN and an infinite sd."""
    if engine.noise_variance is not None or not len(points.y):
        return _by_blocks(engine, start, points)
    from bayescope.inference.gaussian.outliers import observation_of

    runs = []
    unbounded = []
    for part, grid in _by_points(engine, start, points):
        missing = ~grid.conditional.determined
        features = engine.basis.features(part.x)[:, None, :]
        function = grid.function(features)
        function.means[missing] = np.nan
        # Copies, so that the prediction holds neither every posterior nor the caller's arrays.
        first, part = deepcopy((grid.conditional.statistics[0], part))
        weight = 1.0 if part.weight is None else part.weight[:, None]
        runs.append(
            Predictives(function, observation_of(grid, function, weight, partial(_before, engine, first, part)))
        )
        unbounded.append([missing | grid.unbounded(features)[:, 0], missing | (grid.tail <= 2)])
    return MixedPrediction(runs, Unbounded(*np.hstack(unbounded)), points.y.shape)


def _before(
    engine: "GaussianEngine", start: GaussianStatistics, points: Observations, steps: Array
) -> tuple[NoiseGrid, Array]:
    """The posteriors before some of the points, and the features of those."""
    series = running(start, engine.rows(points), points, engine.fading)
    return engine.grid(series[steps]), engine.basis.features(points.x[steps])


def log_scores(
    engine: "GaussianEngine", start: GaussianStatistics, points: Observations, progress: Progress = unwatched
) -> Array:
    """ln p(each y | the points before it), without keeping the mixtures."""
    count = len(points.y)
    if count < _LEAST_FOR_POLYNOMIALS or not faded_scores.serves(engine):
        return _scores_by_points(engine, start, points, progress)
    scores = np.empty(count)
    for done in range(0, count, _SCORED_AT_ONCE):
        part = points.pick(slice(done, done + _SCORED_AT_ONCE))
        found = scores[done : done + _SCORED_AT_ONCE]
        found[:] = faded_scores.log_scores(engine, start, part)
        own_progress = portion(progress, done / count, (done + len(found)) / count)
        for run in _runs_of(np.flatnonzero(~np.isfinite(found))):
            before = _extended(engine, start, part.pick(slice(run.start)))
            run_progress = portion(own_progress, run.start / len(found), run.stop / len(found))
            found[run] = _scores_by_points(engine, before, part.pick(run), run_progress)
        own_progress(1.0)
        if done + _SCORED_AT_ONCE < count:
            start = _extended(engine, start, part)
    return scores


def _extended(engine: "GaussianEngine", statistics: GaussianStatistics, points: Observations) -> GaussianStatistics:
    return cast(GaussianStatistics, engine.extend(statistics, points))


def _runs_of(places: Array) -> list[slice]:
    """Runs that cover these rising places. They span any gap too short to be worth a fresh start."""
    groups = np.split(places, np.flatnonzero(np.diff(places) > _LEAST_FOR_POLYNOMIALS) + 1)
    return [slice(int(group[0]), int(group[-1]) + 1) for group in groups if len(group)]


def _scores_by_points(
    engine: "GaussianEngine", start: GaussianStatistics, points: Observations, progress: Progress
) -> Array:
    scores = np.empty(len(points.y))
    done = 0
    for part, grid in _by_points(engine, start, points):
        found = GaussianSeries(engine.basis, grid).log_scores(part)
        scores[done : done + len(found)] = np.where(grid.conditional.determined, found, np.nan)
        done += len(found)
        progress(done / len(scores))
    return scores


def _by_points(
    engine: "GaussianEngine", statistics: GaussianStatistics, points: Observations
) -> Iterator[tuple[Observations, NoiseGrid]]:
    """Runs of points, with the posterior before each point: the way for unknown noise and for fading."""
    longest = max(16, min(4096, 2**15 // engine.basis.size))
    done = 0
    while done < len(points.y):
        # The first points need many more noise nodes than the rest, so they go in a short stretch.
        chosen = slice(done, done + min(longest, 32 + 4 * statistics.count))
        part = points.pick(chosen)
        rows = engine.rows(part)
        check_magnitude(rows)
        series = running(statistics, rows, part, engine.fading)
        yield part, engine.grid(series[:-1])
        statistics = series[-1]
        done = chosen.stop


def _by_blocks(engine: "GaussianEngine", statistics: GaussianStatistics, points: Observations) -> Prediction:
    """Known noise: whiten a run of points by the posterior before it, where Gram matrices are safe."""
    _, y, weight = points
    noise = engine.noise_variance or 1.0  # without any points, the noise need not be known
    size = engine.basis.size
    errors = np.full(len(y), np.nan)
    gains = np.full(len(y), np.inf)
    unexplained = np.zeros(len(y))
    whitening = None
    summarised = 0
    done = 0
    length = _SHORTEST_RUN
    while done < len(y):
        part = points.pick(slice(done, done + length))
        rows = engine.rows(part)
        if process := engine.basis.process:
            unexplained[done : done + length] = process.unexplained(process.features(first_input(part.x)))
        if whitening is None:
            statistics = _extended(engine, statistics, points.pick(slice(summarised, done)))
            summarised = done
            whitening = _whitening(engine.grid(statistics).conditional, noise)
        check_magnitude(np.array([rows.min(), rows.max()]))
        if whitening is None:
            # Points that leave the rank as it is are skipped together.
            series = running(statistics, rows, part, engine.fading)
            count = max(1, int(np.argmax(np.append(engine.grid(series[:-1]).conditional.determined, True))))
        else:
            whitened = product(rows, whitening)
            leverage = np.cumsum(np.einsum("ij,ij->i", whitened[:, :size], whitened[:, :size]))
            count = max(1, int(np.searchsorted(leverage, _MOST_GAIN)))
            run = slice(done, done + count)
            if leverage[0] < _MOST_GAIN:
                errors[run], gains[run], change = innovations(whitened[:count])
            else:
                errors[run] = whitened[0, -1]
                gains[run] = leverage[0]
            # After a greater gain, only the exact factor of all the points keeps its digits.
            whitening = whitening @ change if leverage[-1] < _MOST_GAIN else None
        done += count
        length = min(max(_SHORTEST_RUN, 8 * count), _LONGEST_RUN)
    variance = noise if weight is None else noise / weight
    return Prediction(y - errors * np.sqrt(variance), gains * variance + unexplained, variance)


def _whitening(conditional: Conditional, noise_variance: float) -> Array | None:
    """What turns [Φ y] into rows whose weights and noise are standard normal, once the weights are determined."""
    if not conditional.determined:
        return None
    return np.asarray(
        np.block([[conditional.factor, -conditional.centre[:, None]], [np.zeros(conditional.size), 1.0]])
        / noise_variance**0.5
    )
