"""What a belief remembers of the data behind it: columns, scales, and which rows it has absorbed."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.inference.summary import Summary

SECONDS = {"second": 1.0, "minute": 60.0, "hour": 3600.0, "day": 86400.0, "year": 365.2425 * 86400}
_HEAD = 5
KEPT_SUMMARIES = 6


@dataclass(frozen=True)
class Columns:
    """With a `time_unit` (a key of SECONDS), x is a date, counted in that unit from 1970."""

    x: str = "x"
    y: str = "y"
    time_unit: str | None = None
    known_sd: bool = False

    def __post_init__(self) -> None:
        if self.time_unit not in (None, *SECONDS):
            raise ValueError(f"{self.time_unit!r} is not a unit of time")


@dataclass(frozen=True)
class Scales:
    """The range of x on which a basis is placed, and the centre and spread of y."""

    x_low: float = -1.0
    x_high: float = 1.0
    y_centre: float = 0.0
    y_spread: float = 1.0

    def __post_init__(self) -> None:
        if not (max(map(abs, vars(self).values())) < 1e100 and min(self.x_high - self.x_low, self.y_spread) > 1e-100):
            raise ValueError("x and y must be below 1e100 in size, and vary by more than 1e-100")

    @classmethod
    def of(cls, x: Array, y: Array, noise_sd: float = 0.0) -> "Scales":
        """Values that do not vary lend their own size as the scale, so that units never matter.

        Points may happen to lie closer together than a known `noise_sd`, which is then the spread.
        """
        low, high, centre = float(x.min()), float(x.max()), float(y.mean())
        if low == high:
            low, high = low - (abs(low) or 1.0) / 2, high + (abs(high) or 1.0) / 2
        with np.errstate(over="ignore"):
            spread = float(y.std()) if y.min() < y.max() else abs(centre) or 1.0
        return cls(low, high, centre, max(spread, noise_sd))

    @property
    def domain(self) -> Span:
        return self.x_low, self.x_high

    @property
    def reach(self) -> Span:
        """Where bumps and splines placed on the domain can still be trusted."""
        margin = (self.x_high - self.x_low) / 20
        return self.x_low - margin, self.x_high + margin

    def reaches(self, x: Array) -> bool:
        return not x.size or bool(self.reach[0] <= x.min() and x.max() <= self.reach[1])

    def holds(self, y: Array) -> bool:
        """Whether a prior scaled to this centre and spread is still weak for these values."""
        return not y.size or max(y.max() - self.y_centre, self.y_centre - y.min()) <= 10 * self.y_spread

    def y_size(self, centred: bool) -> float:
        return self.y_spread if centred else math.hypot(self.y_centre, self.y_spread)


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


@dataclass(frozen=True, eq=False)
class Absorbed:
    """A batch behind a belief, with the summary of all the data up to its end if it is among the last few."""

    name: str
    fingerprint: Fingerprint
    summary: Summary | None = None


@dataclass(frozen=True, eq=False)
class Record:
    """`basis` is the basis as written on the command line; `scaled` says that the prior follows the scales."""

    columns: Columns = Columns()
    scales: Scales | None = None
    basis: str | None = None
    scaled: bool = False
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
            if alike:
                raise PartlyAbsorbed(
                    f"from row {done + 1} the data begins like the {alike[0][1].rows:,} rows of {alike[0][0]}, which "
                    "are already absorbed, but is shorter or differs further down, so points would count twice"
                )
            break
    return done
