"""Under a kilobyte by which a run of rows is known again, whole or in part, without keeping the rows."""

import base64
import hashlib
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property

HEAD = 5
"""The number of first rows that have a digest of their own."""
_MOST_PROBES = 64
_PROBES_WHEN_OLD = 8
_PROBES_AT_EACH_END = 12
_PROBE_BYTES = 8
_ROWS_AT_ONCE = 2**16
_EXACT_BITS = 53


class Hashes(NamedTuple):
    """One hash for each row of its x alone, and one of its x and y. They have 64 bits, of which probes keep 32."""

    x: Array
    row: Array

    @classmethod
    def of(cls, x: Array, y: Array) -> "Hashes":
        """Those of some rows."""
        mixed = _mix(_bits(one_input(x)))
        return cls(mixed, _mix(mixed ^ _bits(y)))

    def shortened(self) -> "Hashes":
        """With the upper 32 bits of each."""
        return Hashes(*((bits >> np.uint64(32)).astype("<u4") for bits in self))


def one_input(x: Array) -> Array:
    """For (N,) or (N, inputs) values, one number a row: the input itself, or of several a hash that a double holds."""
    if x.ndim == 1:
        return x
    if x.shape[1] == 1:
        return x[:, 0]
    mixed = np.zeros(len(x), np.uint64)
    for values in x.T:
        mixed = _mix(mixed ^ _bits(values))
    return np.asarray(mixed >> np.uint64(64 - _EXACT_BITS), float)


def _bits(values: Array) -> Array:
    return np.ascontiguousarray(values, float).view(np.uint64)


def _mix(bits: Array) -> Array:
    """The output function of Steele, Lea and Flood's SplitMix64, in which each bit moves all the others."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(bits ^ (bits >> np.uint64(31)))


@lru_cache(maxsize=256)
def probe_places(rows: int) -> Array:
    """The rows whose hashes are kept: those near each end and some spread between, the most telling first.

    Saved files hold the hashes in this order, so it never changes.
    """
    spread = [rows * (618_034 * k % 10**6) // 10**6 for k in range(1, _MOST_PROBES + 1)]  # by the golden ratio
    in_turn = [place for k in range(_PROBES_AT_EACH_END) for place in (rows - 1 - k, k, spread[k])]
    wanted = dict.fromkeys([*in_turn, *spread, *range(_MOST_PROBES)])
    return np.array([place for place in wanted if 0 <= place < rows][:_MOST_PROBES], int)


@dataclass(frozen=True)
class Fingerprint:
    """What is kept of a run of rows.

    Attributes
    ----------
    rows : int
        Their number.
    digest, head : str
        SHA-256 of all of them and of the first five, over `one_input` and y row by row as little-endian doubles.
    probes : str
        Base64 of the shortened `Hashes` at the first few `probe_places`. Format 1 kept none.
    """

    rows: int
    digest: str
    head: str
    probes: str = ""

    def __post_init__(self) -> None:
        if not 0 <= self.rows < 2**53 or len(self.hashes.row) > len(probe_places(self.rows)):
            raise ValueError("a batch's fingerprint does not match its number of rows")

    @classmethod
    def of(cls, x: Array, y: Array) -> "Fingerprint":
        """That of rows that come all at once. x has the shape (N,) or (N, inputs)."""
        return Fingerprinter().add(x, y)

    @cached_property
    def hashes(self) -> Hashes:
        """Those of the rows at `places`."""
        return Hashes(*np.frombuffer(base64.b64decode(self.probes, validate=True), "<u4").reshape(-1, 2).T)

    @property
    def places(self) -> Array:
        """The rows at which it has probes."""
        return probe_places(self.rows)[: len(self.hashes.row)]

    def thinned(self) -> "Fingerprint":
        """With fewer probes, for a batch long past."""
        if len(self.hashes.row) <= _PROBES_WHEN_OLD:
            return self
        kept = base64.b64decode(self.probes)[: _PROBES_WHEN_OLD * _PROBE_BYTES]
        return replace(self, probes=base64.b64encode(kept).decode())

    @property
    def scattered(self) -> "Fingerprint":
        """For some of these rows, not in a run: a file that holds them is recognised, but never matches."""
        return replace(self, digest="")


class Fingerprinter:
    """The fingerprint of rows that come a few at a time."""

    def __init__(self) -> None:
        self._whole = hashlib.sha256()
        self._head = hashlib.sha256()
        self._runs: list[tuple[Array, Array]] = []
        self._starts = [0]

    def add(self, x: Array, y: Array) -> Fingerprint:
        """The fingerprint of all the rows so far, with these at the end."""
        x = one_input(x)
        earlier = self._starts[-1]
        head = slice(max(HEAD - earlier, 0))
        _feed(self._head, x[head], y[head])
        _feed(self._whole, x, y)
        self._runs.append((x, y))
        rows = earlier + len(y)
        self._starts.append(rows)
        probed = np.array([self._row(place) for place in probe_places(rows).tolist()]).reshape(-1, 2)
        probes = base64.b64encode(np.column_stack(Hashes.of(*probed.T).shortened()).tobytes()).decode()
        return Fingerprint(rows, self._whole.hexdigest(), self._head.hexdigest(), probes)

    def _row(self, place: int) -> tuple[float, float]:
        run = bisect_right(self._starts, place) - 1
        x, y = self._runs[run]
        return x[place - self._starts[run]], y[place - self._starts[run]]


def digest_of(x: Array, y: Array) -> str:
    """The `digest` that the fingerprint of these rows would have."""
    digest = hashlib.sha256()
    _feed(digest, one_input(x), y)
    return digest.hexdigest()


def _feed(digest: "hashlib._Hash", x: Array, y: Array) -> None:
    for start in range(0, len(y), _ROWS_AT_ONCE):
        run = slice(start, start + _ROWS_AT_ONCE)
        digest.update(np.column_stack([x[run], y[run]]).astype("<f8", copy=False).data)
