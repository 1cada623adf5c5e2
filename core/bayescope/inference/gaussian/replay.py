"""One-step-ahead predictions for a whole series: each point from all the points before it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from bayescope.arrays import Array, check_magnitude
from bayescope.inference.gaussian import faded_scores
from bayescope.inference.gaussian.grid import NoiseGrid
from bayescope.inference.gaussian.series import GaussianSeries
from bayescope.inference.gaussian.statistics import GaussianStatistics, merge, running, triangle_of
from bayescope.inference.observations import Observations, first_input
from bayescope.inference.prediction import MixedPrediction, Prediction, Run, Unbounded
from bayescope.progress import Progress, portion, unwatched

if TYPE_CHECKING:
    from bayescope.inference.gaussian.engine import GaussianEngine

MAX_GAIN = 1e4
"""How far the precision may grow from one exact factorisation before shortcuts lose digits."""
_LEAST_FOR_POLYNOMIALS = 256  # points; fewer are scored as quickly with a posterior for each
_SCORED_AT_ONCE = 2**15


def replay(engine: "GaussianEngine", start: GaussianStatistics, points: Observations) -> Prediction:
    """See `Engine.replay`. A point that a flat prior cannot yet predict gets a mean of NaN and an infinite sd."""
    if engine.noise_variance is not None or not len(points.y):
        return _by_blocks(engine, start, points)
    runs = []
    unbounded = []
    for part, grid in _by_points(engine, start, points):
        missing = ~grid.conditional.determined
        features = engine.basis.features(part.x)[:, None, :]
        function = grid.function(features)
        function.means[missing] = np.nan
        runs.append(Run(function, grid.with_noise(function, 1.0 if part.weight is None else part.weight[:, None])))
        unbounded.append([missing | grid.unbounded(features)[:, 0], missing | (grid.tail <= 2)])
    return MixedPrediction(runs, Unbounded(*np.hstack(unbounded)), points.y.shape)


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
    return engine.merge([statistics, engine.summarise(points)])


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
    """Known noise: whiten a run of points by the exact posterior before it, where Gram matrices are safe."""
    _, y, weight = points
    noise = engine.noise_variance or 1.0
    size = engine.basis.size
    errors = np.full(len(y), np.nan)
    gains = np.full(len(y), np.inf)
    unexplained = np.zeros(len(y))
    done = 0
    length = 64
    while done < len(y):
        given = engine.grid(statistics).conditional
        run = slice(done, done + length)
        rows = engine.rows(points.pick(run))
        check_magnitude(rows)
        if process := engine.basis.process:
            unexplained[run] = process.unexplained(process.features(first_input(points.x[run])))
        if given.determined:
            whitened = rows @ np.block([[given.factor, -given.centre[:, None]], [np.zeros(size), 1.0]]) / noise**0.5
            leverage = np.cumsum(np.einsum("ij,ij->i", whitened[:, :size], whitened[:, :size]))
            count = max(1, int(np.searchsorted(leverage, MAX_GAIN)))
            run = slice(done, done + count)
            errors[run], gains[run] = _innovations(whitened[:count]) if count > 1 else (whitened[0, -1], leverage[0])
        else:
            # Points that leave the rank as it is are skipped together.
            series = running(statistics, rows, points.pick(run), engine.fading)
            count = max(1, int(np.argmax(np.append(engine.grid(series[:-1]).conditional.determined, True))))
        newer = triangle_of(np.concatenate([rows[:count], np.zeros_like(statistics.triangle)]))
        statistics = merge([statistics, GaussianStatistics(newer, count, float(count))])
        done = done + count
        length = min(max(64, 8 * count), max(2048, 2**16 // size))
    variance = noise if weight is None else noise / weight
    return Prediction(y - errors * np.sqrt(variance), gains * variance + unexplained, variance)


def _innovations(rows: Array) -> tuple[Array, Array]:
    """Each point's prediction error and function variance, for weights and noise that are standard normal.

    Sums of Gram matrices give the posterior before each block. Within a block, the Cholesky factor of the
    predictive covariance holds the conditional variances on its diagonal, and a border row gives the errors.
    """
    count = len(rows)
    size = rows.shape[1] - 1
    length = min(max(12, size + size // 4), count)
    blocks = np.concatenate([rows, np.zeros((-count % length, size + 1))]).reshape(-1, length, size + 1)
    features = blocks[..., :size]
    grams = features.swapaxes(1, 2) @ blocks
    earlier = np.zeros_like(grams)
    np.cumsum(grams[:-1], axis=0, out=earlier[1:])
    gain = features @ np.linalg.inv(earlier[..., :size] + np.eye(size))
    errors = blocks[..., size] - (gain @ earlier[..., size:])[..., 0]
    bordered = np.empty((len(blocks), length + 1, length + 1))
    bordered[:, :length, :length] = gain @ features.swapaxes(1, 2)
    diagonal = np.arange(length)
    variances = bordered[:, diagonal, diagonal]
    bordered[:, diagonal, diagonal] += 1
    bordered[:, length, :length] = bordered[:, :length, length] = errors
    bordered[:, length, length] = 1 + 2 * np.einsum("ij,ij->i", errors, errors)
    factor = np.linalg.cholesky(bordered)
    errors = factor[:, length, :length] * factor[:, diagonal, diagonal]
    # Taking what the block's earlier points explain from the variance keeps digits that "diagonal² − 1" loses.
    factor[:, diagonal, diagonal] = 0
    variances -= np.einsum("bij,bij->bi", factor[:, :length], factor[:, :length])
    return errors.ravel()[:count], np.maximum(variances.ravel()[:count], 0.0)
