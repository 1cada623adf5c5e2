"""What a belief remembers of the data behind it: columns, scales, and which rows it has absorbed."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.model import Model
from bayescope.inference.scales import Columns, Scales
from bayescope.inference.summary import Summary

_HEAD = 5
KEPT_SUMMARIES = 6


class Fingerprinter:
    """SHA-256 over x and y, row by row as little-endian doubles, for rows that may come a few at a time."""

    def __init__(self) -> None:
        self._rows, self._whole, self._head = 0, hashlib.sha256(), hashlib.sha256()

    def add(self, x: Array, y: Array) -> "Fingerprint":
        for start in range(0, len(y), 2**16):
            rows = np.column_stack([x[start : start + 2**16], y[start : start + 2**16]]).astype("<f8", copy=False)
            self._head.update(rows[: max(0, _HEAD - self._rows)].tobytes())
            self._whole.update(rows.data)
            self._rows += len(rows)
        return Fingerprint(self._rows, self._whole.hexdigest(), self._head.hexdigest())


def _digest(x: Array, y: Array) -> str:
    return Fingerprinter().add(x, y).digest


@dataclass(frozen=True)
class Fingerprint:
    """A run of rows: their number, their hash, and the hash of the first few."""

    rows: int
    digest: str
    head: str

    @classmethod
    def of(cls, x: Array, y: Array) -> "Fingerprint":
        return Fingerprinter().add(x, y)

    @property
    def scattered(self) -> "Fingerprint":
        """For some of these rows, not in a run: a file that starts with them is recognised, but never matches."""
        return replace(self, digest="")


@dataclass(frozen=True, eq=False)
class Absorbed:
    """A batch behind a belief, with the summary of all the data up to its end if it is among the last few."""

    name: str
    fingerprint: Fingerprint
    summary: Summary | None = None


@dataclass(frozen=True, eq=False)
class Record:
    """With `scales` and a `model`, the belief's assumptions are that model placed on those scales."""

    columns: Columns = field(default_factory=Columns)
    scales: Scales | None = None
    model: Model | None = None
    batches: tuple[Absorbed, ...] = ()

    def after(self, *newer: Absorbed) -> "Record":
        """With more batches. Old ones keep only their fingerprints, so that a daily belief stays small."""
        batches = (*self.batches, *newer)
        old = (replace(batch, summary=None) for batch in batches[:-KEPT_SUMMARIES])
        return replace(self, batches=(*old, *batches[-KEPT_SUMMARIES:]))


class PartlyAbsorbed(ValueError):
    """Rows that begin like a batch already absorbed, and then differ from it."""


def rows_absorbed(batches: Sequence[tuple[str, Fingerprint]], x: Array, y: Array) -> int:
    """How many rows at the top of (x, y) are whole batches among the named ones."""
    done, left = 0, [batch for batch in batches if batch[1].rows]
    while done < len(y):
        heads = [_digest(x[done : done + rows], y[done : done + rows]) for rows in range(1, _HEAD + 1)]
        alike = [(name, seen) for name, seen in left if seen.head == heads[min(seen.rows, _HEAD) - 1]]
        for name, seen in alike:
            if seen.digest == _digest(x[done : done + seen.rows], y[done : done + seen.rows]):
                left.remove((name, seen))
                done += seen.rows
                break
        else:
            if alike and not alike[0][1].digest:
                raise PartlyAbsorbed(
                    f"some rows of {alike[0][0]}, in shuffled order, are already absorbed, so points would count twice"
                )
            if alike:
                raise PartlyAbsorbed(
                    f"from row {done + 1} the data begins like the {alike[0][1].rows:,} rows of {alike[0][0]}, which "
                    "are already absorbed, but is shorter or differs further down, so points would count twice"
                )
            break
    return done
