"""Which rows of a file were absorbed before, told apart from replicates that merely have the same values.

A log that grows, a rolling window, and either of them newest first, all hold the absorbed rows as one run at an end
of the file. That run is left out. Absorbed rows in any other arrangement can be noticed but not listed, so such a file
is refused. Either verdict needs more agreement than repeated measurements at the same x would give by chance.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.models.belief import Belief
from bayescope.models.fingerprint import HEAD, Fingerprint, Hashes, digest_of

_BEYOND_CHANCE = 2e-4
_USUAL_TIE = 0.1
"""The chance that a replicate reads exactly the same, where the file does not show it."""
_USUAL_TIE_WEIGHT = 20
"""How many pairs of the file's own replicates count as much as that guess."""
_MARGIN = 3  # standard errors
_LEAST_AGREEMENT = 0.9
_LEAST_SHARED = 5
_SHORTEST_SERIES = 3
_MOST_CUTS = 8


class Seen(NamedTuple):
    """A batch that was absorbed."""

    name: str
    fingerprint: Fingerprint


class PartlyAbsorbed(ValueError):
    """Some of the rows were absorbed before, but it cannot be told exactly which."""


class MaybeAbsorbed(PartlyAbsorbed):
    """Rows agree with absorbed ones, as they might by chance. `rest` is the others."""

    def __init__(self, message: str, rest: slice) -> None:
        super().__init__(message)
        self.rest = rest


def sorted_anew(name: str) -> PartlyAbsorbed:
    """The error for a file that holds this batch's rows in another order."""
    return PartlyAbsorbed(
        f"the data holds rows of {name} that are already absorbed, but sorted anew or among others, "
        "so they cannot be left out and would count twice"
    )


@dataclass(frozen=True, eq=False)
class HashedFile:
    """Rows and their hashes, in the file's order or, if it is `mirrored`, from the bottom up."""

    x: Array
    y: Array
    hashes: Hashes
    mirrored: bool = False

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, rows: slice) -> "HashedFile":
        return HashedFile(self.x[rows], self.y[rows], Hashes(*(part[rows] for part in self.hashes)), rows.step == -1)

    @cached_property
    def short_hashes(self) -> Hashes:
        """To compare with probes."""
        return self.hashes.shortened()

    @cached_property
    def _sorted(self) -> Hashes:
        return Hashes(*map(np.sort, self.hashes))

    def count_x(self, rows: Array | slice) -> Array:
        """How many rows have the x of each of these."""
        return _occurrences(self._sorted.x, self.hashes.x[rows])

    def count_probes(self, probes: Hashes) -> Hashes:
        """How many rows have the x of each probe, and how many have its x and y."""
        return Hashes(*map(_occurrences, self._sorted_short, probes))

    @cached_property
    def _sorted_short(self) -> Hashes:
        return self._sorted.shortened()

    @cached_property
    def coverage(self) -> float:
        """At most the chance that a new replicate equals one of these rows.

        The share of rows that have an equal estimates it (Good, 1953).
        """
        share = 1 - np.count_nonzero(_group_sizes(self._sorted.row) == 1) / len(self)
        return max(float(share + _MARGIN * math.sqrt(share * (1 - share) / len(self))), _USUAL_TIE)

    @cached_property
    def _tie(self) -> float:
        """The chance that two rows with the same x have the same y."""
        same_x, same_row = (sizes @ (sizes - 1) / 2 for sizes in map(_group_sizes, self._sorted))
        return float((same_row + _USUAL_TIE * _USUAL_TIE_WEIGHT) / (same_x + _USUAL_TIE_WEIGHT))

    def chance_of(self, rows: Array) -> float:
        """The chance that other measurements at the x of these rows would all repeat their y."""
        twins = _occurrences(self._sorted.row, self.hashes.row[rows]) - 1
        return float(np.prod(np.maximum(twins / self.count_x(rows), self._tie)))

    def begins(self, batch: Fingerprint, start: int) -> bool:
        """Whether the first few rows of the batch lie at `start`."""
        head = slice(start, start + min(batch.rows, HEAD))
        return start >= 0 and digest_of(self.x[head], self.y[head]) == batch.head

    def holds(self, batch: Fingerprint, start: int) -> bool:
        """Whether the whole batch lies at `start`."""
        run = slice(start, start + batch.rows)
        return self.begins(batch, start) and digest_of(self.x[run], self.y[run]) == batch.digest


def _group_sizes(ordered: Array) -> Array:
    """The length of each run of equal values."""
    return np.diff(np.flatnonzero(ordered[1:] != ordered[:-1]), prepend=-1, append=len(ordered) - 1)


def _occurrences(ordered: Array, values: Array) -> Array:
    return np.asarray(np.searchsorted(ordered, values, "right") - np.searchsorted(ordered, values, "left"))


@dataclass(frozen=True, eq=False)
class MatchedRun:
    """The first or last `length` rows of a file, which agree with the batches that have the given `numbers`."""

    file: HashedFile
    at_top: bool
    length: int = 0
    numbers: tuple[int, ...] = ()
    checked: tuple[Array, ...] = ()
    """The rows that show the agreement."""
    cut: Fingerprint | None = None
    """The batch that the end of the file cuts through, if one does."""

    @property
    def rest(self) -> slice:
        """The other rows, in the file's own order."""
        leading = self.at_top != self.file.mirrored
        return slice(self.length, None) if leading else slice(len(self.file) - self.length)

    def extended(self, batches: Sequence[Fingerprint]) -> "MatchedRun":
        """With every whole batch that follows on."""
        length = self.length
        numbers = dict.fromkeys(self.numbers)
        checked = list(self.checked)
        in_turn = list(enumerate(batches))
        found = -1
        while found < len(numbers):
            found = len(numbers)
            for number, batch in in_turn:
                start = length if self.at_top else len(self.file) - length - batch.rows
                if number not in numbers and self.file.holds(batch, start):
                    length += batch.rows
                    numbers[number] = None
                    checked.append(start + np.union1d(batch.places, np.arange(min(batch.rows, HEAD))))
            in_turn.reverse()  # or batches that lie newest first would take a pass each
        return replace(self, length=length, numbers=tuple(numbers), checked=tuple(checked))

    def convincing(self, batch_count: int, dated: bool) -> bool:
        """Whether the agreement is more than replicates would give."""
        if not self.length:
            return False
        as_written = self.at_top and not self.file.mirrored
        if self.cut is None and as_written and (self.length == len(self.file) or len(self.numbers) == batch_count):
            return True  # the same file again, or a log that has grown
        if self.cut and len(self.numbers) == 1 and not self.at_top and self.length == len(self.file):
            return False  # a batch's own file, cut short, is more likely damaged than meant
        checked = np.concatenate(self.checked)
        holds_latest = batch_count - 1 in self.numbers
        # The more batches and places there were to try, the likelier that one agrees by chance.
        tries = 1 if holds_latest else batch_count
        if self.cut:
            tries *= int(self.file.count_x(checked[:1])[0])
        if tries * self.file.chance_of(checked) < _BEYOND_CHANCE:
            return True
        goes_on = holds_latest and len(self.file) >= _SHORTEST_SERIES
        return (dated or goes_on) and self.in_series()

    def in_series(self) -> bool:
        """Whether the rows before and after the run share no x with it or with each other, as times do not."""
        rows = slice(self.length) if self.at_top else slice(len(self.file) - self.length, None)
        inside = self.file[rows]
        if (self.file.count_x(rows) > inside.count_x(slice(None))).any():
            return False
        if self.cut is None:
            return True
        return not (self.file.count_probes(self.cut.hashes).x > inside.count_probes(self.cut.hashes).x).any()


def cut_run(file: HashedFile, at_top: bool, number: int, batch: Fingerprint) -> MatchedRun | None:
    """The longest end of a batch that the file begins with, or the longest beginning that it ends with."""
    if not (batch.probes and batch.digest):
        return None
    # Rows are counted from the end of the file inwards, and probes from the inner end of the batch outwards.
    rows = file.short_hashes.row if at_top else file.short_hashes.row[::-1]
    depths = batch.rows - 1 - batch.places if at_top else batch.places
    innermost = batch.hashes.row[np.argmin(depths)]
    ends = np.flatnonzero(rows[: batch.rows - 1] == innermost)
    for depth, wanted in zip(depths, batch.hashes.row, strict=True):
        if not ends.size:
            return None
        ends = ends[(ends < depth) | (rows[np.maximum(ends - depth, 0)] == wanted)]
    if not ends.size:
        return None
    end = int(ends[-1])
    checked = end - depths[depths <= end]
    return MatchedRun(file, at_top, end + 1, (number,), (checked if at_top else len(file) - 1 - checked,), batch)


def _runs(file: HashedFile, batches: Sequence[Fingerprint]) -> Iterator[MatchedRun]:
    for oriented in (file, file[::-1]):
        for at_top in (True, False):
            cuts = [run for number, batch in enumerate(batches) if (run := cut_run(oriented, at_top, number, batch))]
            cuts.sort(key=lambda run: run.length)
            for run in (MatchedRun(oriented, at_top), *cuts[-_MOST_CUTS:]):
                yield run.extended(batches)


def holds_copies(file: HashedFile, probes: Hashes) -> bool:
    """Whether nearly every probed row whose x the file has is in it, in whatever order."""
    counts = file.count_probes(probes)
    shared = probes.row[counts.row > 0]
    agreeing = len(shared)
    comparable = max(int(np.count_nonzero(counts.x)), agreeing)
    if len(np.unique(shared)) < _LEAST_SHARED or agreeing < _LEAST_AGREEMENT * comparable:
        return False
    tie = file.coverage
    if agreeing <= tie * comparable:
        return False
    # Chernoff's bound on the binomial tail.
    share = agreeing / comparable
    divergence = share * math.log(share / tie)
    if share < 1:
        divergence += (1 - share) * math.log((1 - share) / (1 - tie))
    return math.exp(-min(comparable, len(file)) * divergence) < _BEYOND_CHANCE


def _check_new(file: HashedFile, others: Sequence[Seen], first_row: int) -> None:
    for name, batch in others:
        head = np.arange(min(batch.rows, HEAD))
        begins = file.begins(batch, 0)
        if not batch.digest and (begins or holds_copies(file, batch.hashes)):
            raise PartlyAbsorbed(
                f"some rows of {name}, in shuffled order, are already absorbed, so points would count twice"
            )
        if begins and file.chance_of(head) < _BEYOND_CHANCE:
            raise PartlyAbsorbed(
                f"from row {first_row} the data begins like the {batch.rows:,} rows of {name}, which "
                "are already absorbed, but is shorter or differs further down, so points would count twice"
            )
    pooled = Hashes(*np.hstack([batch.hashes for _, batch in others]))
    for name, hashes in [*((name, batch.hashes) for name, batch in others), ("earlier batches", pooled)]:
        if holds_copies(file, hashes):
            raise sorted_anew(name)


def unseen_rows(batches: Sequence[Seen], x: Array, y: Array, dated: bool = False) -> slice:
    """The rows of a file that are in none of the batches.

    Parameters
    ----------
    batches : sequence of Seen
        In the order in which they were absorbed.
    x, y : (N,) arrays
    dated : bool
        Whether x is a date, so that a row with the same x and y is most likely the same measurement.

    Raises
    ------
    PartlyAbsorbed
        If the file holds absorbed rows that cannot be left out.
    """
    batches = [batch for batch in batches if batch.fingerprint.rows]
    if not (batches and len(y)):
        return slice(None)
    file = HashedFile(x, y, Hashes.of(x, y))
    runs = _runs(file, [batch.fingerprint for batch in batches])
    convincing = (run for run in runs if run.convincing(len(batches), dated))
    best = max(convincing, key=lambda run: run.length, default=MatchedRun(file, at_top=True))
    matched = set(best.numbers)
    others = [batch for number, batch in enumerate(batches) if number not in matched]
    if others and best.length < len(file):
        _check_new(file[best.rest], others, (best.rest.start or 0) + 1)
    return best.rest


def seen_by(belief: Belief) -> list[Seen]:
    """The batches behind a belief."""
    return [Seen(batch.name, batch.fingerprint) for batch in belief.record.batches]
