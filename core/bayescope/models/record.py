"""What a belief remembers of the data behind it: columns, scales, and which rows it has absorbed."""

from dataclasses import dataclass, field, replace

from bayescope.arrays import Span
from bayescope.inference.engine import Statistics
from bayescope.models import kinds
from bayescope.models.columns import Columns
from bayescope.models.fingerprint import Fingerprint
from bayescope.models.scales import Scales
from bayescope.words import counted

KEPT_STATISTICS = 6
MAX_ABSORBED = 100_000
"""Batches that a belief remembers: one an hour for eleven years. A saved one with more still opens."""


@dataclass(frozen=True, eq=False)
class Absorbed:
    """A batch behind a belief, with the statistics of all the data up to its end if it is among the last few."""

    name: str
    fingerprint: Fingerprint
    statistics: Statistics | None = None


@dataclass(frozen=True)
class HandEdits:
    """How many points were added to the files' own by hand, and how many of those were moved or excluded."""

    added: int = 0
    moved: int = 0
    excluded: int = 0

    def __bool__(self) -> bool:
        return bool(self.added or self.moved or self.excluded)

    def __add__(self, other: "HandEdits") -> "HandEdits":
        return HandEdits(self.added + other.added, self.moved + other.moved, self.excluded + other.excluded)

    def __str__(self) -> str:
        parts = [f"{counted(count, 'point')} {what}" for what, count in vars(self).items() if count]
        return f"Edited by hand: {', '.join(parts)}."


@dataclass(frozen=True, eq=False)
class Record:
    """A belief's account of its data. With `scales` and a `model`, its engine is that model on those scales.

    `covered` is the range of the first input among its points, as the model sees it.
    """

    columns: Columns = field(default_factory=Columns)
    scales: Scales | None = None
    model: "kinds.AnyModel | None" = None
    batches: tuple[Absorbed, ...] = ()
    edits: HandEdits = field(default_factory=HandEdits)
    covered: Span | None = None

    def covering(self, low: float, high: float, count: int) -> "Record":
        """With points from `low` to `high`, after `count` others."""
        old = self.covered_by(count)
        if old == self.covered and old and old[0] <= low and high <= old[1]:
            return self
        covered = (min(low, old[0]), max(high, old[1])) if old else (low, high)
        wider = object.__new__(Record)  # `replace` would add half to the time of each update in a time series
        vars(wider).update(vars(self), covered=covered)
        return wider

    def covered_by(self, count: int) -> Span | None:
        """`covered`, for a belief with so many points. Those saved by release 0.1.0 know only their scales."""
        return self.covered or (self.scales.domain if count and self.scales else None)

    @property
    def data_range(self) -> Span | None:
        """`covered` or, without that, the range of x on which the model is placed."""
        return self.covered_by(1)

    def check_room(self, count: int) -> None:
        """Raise ValueError unless so many more batches can be remembered."""
        if count and len(self.batches) + count > MAX_ABSORBED:
            raise ValueError(
                f"the belief would have more batches than the limit of {MAX_ABSORBED:,}. "
                "Fit the data anew from fewer files, or go on with Belief.update in Python, which remembers none"
            )

    def after(self, *newer: Absorbed) -> "Record":
        """With more batches. Old ones keep only a thin fingerprint, so that a daily belief stays small."""
        self.check_room(len(newer))
        batches = (*self.batches, *newer)
        old = (Absorbed(batch.name, batch.fingerprint.thinned()) for batch in batches[:-KEPT_STATISTICS])
        return replace(self, batches=(*old, *batches[-KEPT_STATISTICS:]))
