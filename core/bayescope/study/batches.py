"""From rows of data to a belief, batch after batch, without counting any row twice."""

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import finite
from bayescope.inference.families.noise import Noise, checked_sd
from bayescope.inference.gaussian.statistics import GaussianStatistics
from bayescope.models.belief import Belief
from bayescope.models.model import Model, engine_of
from bayescope.models.record import Absorbed, Record
from bayescope.models.scales import Columns, Scales
from bayescope.progress import Progress, unwatched
from bayescope.study.overlap import Seen
from bayescope.study.rows import Rows

_SLICE = 2**18


def fingerprints(belief: Belief) -> list[Seen]:
    return [Seen(batch.name, batch.fingerprint) for batch in belief.record.batches]


def prior_belief(model: Model, scales: Scales, columns: Columns) -> Belief:
    """The belief before any data, with the model's basis and prior placed on these scales."""
    engine = engine_of(model, scales, columns)
    record = Record(columns, scales, model)
    return Belief.of(engine, GaussianStatistics.empty(engine.basis.size), record=record)


def absorb(belief: Belief, rows: Rows, progress: Progress = unwatched, remember: bool = True) -> Belief:
    """The belief after a batch. Unless it will never be saved, it should `remember` the batch's hash."""
    belief = belief.with_record(belief.record.in_zone(rows.columns.zone))
    if not len(rows.y):
        return belief
    weight = rows.weight
    belief = belief.ready_for(rows.x, rows.y, weight)
    size = _SLICE if belief.engine.forgetting == 1 else _SLICE // 32
    for start in range(0, len(rows.y), size):
        part = slice(start, start + size)
        belief = belief.update(rows.x[part], rows.y[part], None if weight is None else weight[part])
        progress(min(part.stop / len(rows.y), 1.0))
    if not remember:
        return belief
    batch = Absorbed(rows.name, rows.fingerprint, belief.statistics)
    return belief.with_record(belief.record.after(batch))


def fit(
    x: ArrayLike,
    y: ArrayLike,
    basis: str = "poly:1",
    *,
    sd: ArrayLike | None = None,
    noise_precision: Noise | None = None,
    forgetting: float = 1.0,
) -> Belief:
    """The posterior under the defaults of the window and the command line: a weak scaled prior, unknown noise.

    `basis` is written as on the command line. `sd` gives each point's known noise standard deviation.
    """
    inputs, targets = finite(x, "x").reshape(-1), finite(y, "y").reshape(-1)
    if len(inputs) != len(targets) or not len(targets):
        raise ValueError(f"x and y must have the same length, 1 or more, not {len(inputs)} and {len(targets)}")
    if not isinstance(basis, str):
        raise ValueError('write the basis as on the command line, such as "poly:2", or use Belief')
    sds = None if sd is None else checked_sd(sd).reshape(-1)
    if sds is not None:
        if noise_precision is not None:
            raise ValueError("sd takes the place of noise_precision: give only one")
        if len(sds) not in (1, len(targets)):
            raise ValueError(f"x and sd differ in length: {len(targets)} and {len(sds)}")
        sds = np.broadcast_to(sds, len(targets))
    names = (str(getattr(column, "name", None) or default) for column, default in ((x, "x"), (y, "y")))
    rows = Rows("data", Columns(next(names), next(names), known_sd=sds is not None), inputs, targets, sds)
    model = Model(basis, noise=noise_precision, forgetting=forgetting)
    return absorb(prior_belief(model, rows.scales(model), rows.columns), rows)
