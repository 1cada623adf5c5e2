"""From rows of data to a belief, batch after batch, without counting any row twice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, finite
from bayescope.data.units import time_unit_for
from bayescope.inference.belief import Belief
from bayescope.inference.model import Model, assumptions_of
from bayescope.inference.noise import Noise, checked_sd
from bayescope.inference.record import Absorbed, Fingerprint, Record, rows_absorbed
from bayescope.inference.scales import SECONDS, Columns, Scales
from bayescope.inference.summary import Summary
from bayescope.progress import Progress, unwatched
from bayescope.words import counted

if TYPE_CHECKING:
    from bayescope.data.tables import Reading

_SLICE = 2**18


@dataclass(frozen=True, eq=False)
class Rows:
    """A named batch as it arrives, with x in the unit of its columns."""

    name: str
    columns: Columns
    x: Array
    y: Array
    sd: Array | None = None

    @classmethod
    def of(cls, name: str, reading: "Reading", earlier: Columns | None = None) -> "Rows":
        """The rows of a table. With `earlier`, they must be able to follow data in those columns."""
        unit = time_unit_for(float(np.ptp(reading.x)) if len(reading.x) else 0.0) if reading.x_is_date else None
        columns = Columns(reading.x_name, reading.y_name, unit, reading.sd is not None)
        if earlier:
            if bool(earlier.time_unit) != reading.x_is_date:
                kinds = ("dates", "numbers") if reading.x_is_date else ("numbers", "dates")
                raise ValueError(f"x holds {kinds[0]} in {name}, but {kinds[1]} in the earlier data")
            if earlier.known_sd != columns.known_sd:
                had, needed = ("had", "needs an") if earlier.known_sd else ("did not have", "cannot have an")
                raise ValueError(f"the earlier points {had} their own sd, so {name} {needed} sd column")
            columns = replace(columns, time_unit=earlier.time_unit)
        x = reading.x / SECONDS[columns.time_unit] if columns.time_unit else reading.x
        return cls(name, columns, x, reading.y, reading.sd)

    @property
    def weight(self) -> Array | None:
        return None if self.sd is None else self.sd**-2.0

    @cached_property
    def fingerprint(self) -> Fingerprint:
        return Fingerprint.of(self.x, self.y)

    def scales(self, model: Model) -> Scales:
        return Scales.of(self.x, self.y, model.noise_sd if self.sd is None else float(self.sd.max()))

    def after(self, count: int) -> "Rows":
        return replace(self, x=self.x[count:], y=self.y[count:], sd=None if self.sd is None else self.sd[count:])

    def unseen(self, batches: Sequence[tuple[str, Fingerprint]]) -> "tuple[Rows, str | None]":
        """Without the leading rows that are among `batches`, and a note if there were any."""
        seen = rows_absorbed(batches, self.x, self.y)
        if not seen:
            return self, None
        rest = self.after(seen)
        return (
            rest,
            f"{self.name} starts with {counted(seen, 'row')} already absorbed, and adds {len(rest.y):,} more.",
        )


def fingerprints(belief: Belief) -> list[tuple[str, Fingerprint]]:
    return [(batch.name, batch.fingerprint) for batch in belief.record.batches]


def prior_belief(model: Model, scales: Scales, columns: Columns) -> Belief:
    """The belief before any data, with the model's basis and prior placed on these scales."""
    assumptions = assumptions_of(model, scales, columns)
    record = Record(columns, scales, model)
    return Belief.of(assumptions, Summary.empty(assumptions.basis.size), record=record)


def absorb(belief: Belief, rows: Rows, progress: Progress = unwatched, remember: bool = True) -> Belief:
    """The belief after a batch. Unless it will never be saved, it should `remember` the batch's hash."""
    if not len(rows.y):
        return belief
    weight = rows.weight
    belief = belief.ready_for(rows.x, rows.y, weight)
    size = _SLICE if belief.assumptions.forgetting == 1 else _SLICE // 32
    for start in range(0, len(rows.y), size):
        part = slice(start, start + size)
        belief = belief.update(rows.x[part], rows.y[part], None if weight is None else weight[part])
        progress(min(part.stop / len(rows.y), 1.0))
    if not remember:
        return belief
    batch = Absorbed(rows.name, rows.fingerprint, belief.summary)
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
