"""From a model and points to a belief, under the defaults that suit any units."""

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import finite
from bayescope.inference.families.noise import Noise, checked_sd
from bayescope.inference.observations import Observations
from bayescope.models.belief import Belief
from bayescope.models.columns import Columns
from bayescope.models.fingerprint import Fingerprint
from bayescope.models.kinds import AnyModel, engine_of
from bayescope.models.model import Model
from bayescope.models.record import Absorbed, Record
from bayescope.models.scales import Scales
from bayescope.progress import Progress, unwatched

_POINTS_AT_ONCE = 2**18
_SCORED_AT_ONCE = 2**13


def prior_belief(model: AnyModel, scales: Scales, columns: Columns) -> Belief:
    """The belief before any data, with the model's basis and prior placed on these scales."""
    engine = engine_of(model, scales, columns)
    return Belief.of(engine, engine.empty(), record=Record(columns, scales, model))


def absorb(belief: Belief, points: Observations, name: str | None, progress: Progress = unwatched) -> Belief:
    """The belief after a batch, which it remembers under `name`. One that will never be saved needs no name."""
    count = len(points.y)
    if not count:
        return belief
    belief = belief.ready_for(points)
    size = _SCORED_AT_ONCE if belief.engine.sums_scores else _POINTS_AT_ONCE
    for start in range(0, count, size):
        belief = belief.after(points.pick(slice(start, start + size)))
        progress(min((start + size) / count, 1.0))
    if name is None:
        return belief
    batch = Absorbed(name, Fingerprint.of(points.x, points.y), belief.statistics)
    return belief.with_record(belief.record.after(batch))


def _name_of(column: ArrayLike, default: str) -> str:
    return str(getattr(column, "name", None) or default)


def fit(
    x: ArrayLike,
    y: ArrayLike,
    basis: str = "poly:1",
    *,
    sd: ArrayLike | None = None,
    noise_precision: Noise | None = None,
    forgetting: float = 1.0,
) -> Belief:
    """The posterior under the defaults of the window and the command line: a weak scaled prior, and learned noise.

    Parameters
    ----------
    x, y : (N,) array_like
    basis : str
        Written as on the command line, such as "poly:2" or "rbf:9".
    sd : float or (N,) array_like, optional
        Each point's known noise standard deviation.
    noise_precision : float or NoisePrior, optional
        One known precision for all the points, or a prior on it.
    forgetting : float
        A point k before the newest counts this to the power k.

    Returns
    -------
    Belief
    """
    inputs = finite(x, "x").reshape(-1)
    targets = finite(y, "y").reshape(-1)
    if len(inputs) != len(targets) or not len(targets):
        raise ValueError(f"x and y must have the same length, 1 or more, not {len(inputs)} and {len(targets)}")
    if not isinstance(basis, str):
        raise ValueError('write the basis as on the command line, such as "poly:2", or use Belief')
    weight = None
    if sd is not None:
        sds = checked_sd(sd).reshape(-1)
        if noise_precision is not None:
            raise ValueError("sd takes the place of noise_precision: give only one")
        if len(sds) not in (1, len(targets)):
            raise ValueError(f"x and sd differ in length: {len(targets)} and {len(sds)}")
        weight = np.broadcast_to(sds**-2.0, len(targets))
    points = Observations(inputs, targets, weight)
    columns = Columns(_name_of(x, "x"), _name_of(y, "y"), known_sd=sd is not None)
    model = Model(basis, noise=noise_precision, forgetting=forgetting)
    return absorb(prior_belief(model, model.scales_of(points), columns), points, "data")
