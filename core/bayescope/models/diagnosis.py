"""Whether a model fits its points: the checks that fail."""

from typing import TYPE_CHECKING

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.checks.examination import Claims, examine
from bayescope.inference.checks.finding import ALARM
from bayescope.inference.checks.outliers import count_distances
from bayescope.inference.checks.residuals import Sample
from bayescope.inference.checks.rounding import rounding_steps
from bayescope.inference.checks.tails import normal_limit
from bayescope.inference.families.counts import CountFamily
from bayescope.inference.families.student import Student
from bayescope.inference.gaussian.engine import GaussianEngine
from bayescope.inference.observations import Observations
from bayescope.inference.posterior import Posterior
from bayescope.inference.weighted.engine import WeightedEngine
from bayescope.models.check_wording import Check, Wording
from bayescope.models.columns import Columns
from bayescope.models.model import Model
from bayescope.models.record import Record
from bayescope.progress import checkpoint

if TYPE_CHECKING:
    from bayescope.models.belief import Belief

_Regression = GaussianEngine | WeightedEngine
_MOST_POINTS = 8192
_MOST_FEATURES = 2**18
_RUN = 16
"""Of more points, runs of so many rows are examined, with the farthest of all the points."""
_MOST_FAR = 1000
_AT_ONCE = 2**17
_LEAST_SHARE = 0.25
"""A point that counts for less is forgotten, and is not expected to fit."""
_EXACT = 1e-7
_EXACT_UNDER_PROCESS = 1e-3
"""In spreads of y. Residuals below this are those of the arithmetic, or of a process's finite basis."""


def _remembered(belief: "Belief", points: Observations) -> Observations:
    engine = belief.engine
    if not engine.fading:
        return points
    _, shares, _ = engine.fading.together(points.x, belief.statistics.latest)
    return points.pick(shares >= _LEAST_SHARE)


def _distances(engine: _Regression, weights: Array, points: Observations) -> Array:
    """Each point's from the curve: in proportion to its sds, or for counts the root of its deviance."""
    family = engine.family
    distances = np.empty(len(points.y))
    length = _AT_ONCE // (engine.basis.size + 2)
    for start in range(0, len(distances), length):
        checkpoint()
        rows = np.s_[start : start + length]
        x, y, weight = points.pick(rows)
        function = engine.basis.features(x) @ weights
        if isinstance(family, CountFamily):
            distances[rows] = count_distances(family, function, y, np.ones(len(y)) if weight is None else weight)
        else:
            np.abs(y - function if weight is None else (y - function) * np.sqrt(weight), out=distances[rows])
    return distances


def _examined_rows(engine: _Regression, weights: Array, points: Observations) -> Array:
    count = len(points.y)
    most = min(_MOST_POINTS, _MOST_FEATURES // engine.basis.size)
    if count <= most:
        return np.arange(count)
    starts = np.linspace(0, count - _RUN, most // _RUN).astype(int)
    rows = (starts[:, None] + np.arange(_RUN)).ravel()
    if isinstance(engine.family, Student):
        return np.asarray(rows)
    distances = _distances(engine, weights, points)
    typical = 1.0 if engine.family.whole else np.sort(distances[rows])[len(rows) // 2] / normal_limit(0.5)
    far = np.flatnonzero(distances > typical * normal_limit(ALARM / count))
    if len(far) > _MOST_FAR:  # so many show among the runs too
        far = np.array([distances.argmax()])
    return np.union1d(rows, far)


def _sample(engine: _Regression, record: Record, points: Observations, weights: Array, precision: float) -> Sample:
    basis = engine.basis
    x, y, weight = points
    steps = np.zeros(len(y))
    if not engine.family.whole:
        own_y = record.columns.own_y(y)
        steps = rounding_steps(own_y) / (own_y if record.columns.log_y else 1.0)
        steps += (_EXACT_UNDER_PROCESS if basis.process else _EXACT) * np.median(np.abs(y - np.median(y)))
    return Sample(
        family=engine.family,
        inputs=x.reshape(len(y), -1),
        y=y,
        weight=precision * (np.ones(len(y)) if weight is None else weight),
        steps=steps,
        features=basis.features(x),
        start=weights,
        penalty=engine.prior.rows[basis.size - basis.latent :],
    )


def _claims(engine: _Regression, model: Model | None, columns: Columns, total: int, precision: float) -> Claims:
    basis = engine.basis
    default_noise = model and model.noise is None and not engine.family.needs_sd
    degree = int(basis.powers.max()) if basis.intercept else 0
    return Claims(
        total=total,
        noise=None if default_noise or engine.family.whole else engine.noise,
        precision=precision,
        prior=None if model and model.weak else engine.prior,
        degree=degree,
        straight=(basis.size, degree) == (2, 1) and not (columns.x_as or columns.time_unit or basis.input_shape),
        fades=bool(engine.fading),
        y_as_written=not (columns.log_y or engine.family.whole),
    )


def diagnose(belief: "Belief", points: Observations, posterior: Posterior | None = None) -> tuple[Check, ...]:
    """Check the latest of the points behind a belief, which need not be all. One quantity has no checks.

    A `posterior` for pictures may stand in for the belief's own.
    """
    engine = belief.engine
    record = belief.record
    if not (isinstance(engine, _Regression) and len(points.y)):
        return ()
    posterior = posterior or belief.posterior
    goes_on = len(points.y) < belief.count
    points = _remembered(belief, points)
    count = len(points.y)
    if not (count and posterior.usable):
        return ()
    weights = posterior.central_weights
    precision = posterior.noise.typical_sd**-2 if posterior.noise else 1.0
    model = record.model if isinstance(record.model, Model) else None
    with np.errstate(all="ignore"):
        sample = _sample(engine, record, points.pick(_examined_rows(engine, weights, points)), weights, precision)
        findings = examine(sample, _claims(engine, model, record.columns, count, precision))
    return tuple(map(Wording(engine, record.columns, model, engine.noise, goes_on).check, findings))
