"""Which outcomes in a file were absorbed before, though a new batch of tosses may well equal an old one.

Rows are left out only where they agree with absorbed ones far beyond chance. Lesser agreement is a question if the
file also has the earlier one's name, and otherwise a warning. The same holds for yes/no and counts against x.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.observations import Observations, first_input
from bayescope.models.columns import Columns
from bayescope.models.fingerprint import HEAD, Fingerprint, Hashes, digest_of, one_input
from bayescope.study.chance import repeat_chances, repeat_chances_at_x
from bayescope.study.overlap import (
    HashedFile,
    MatchedRun,
    MaybeAbsorbed,
    PartlyAbsorbed,
    Seen,
    cut_run,
    holds_copies,
    sorted_anew,
)
from bayescope.words import counted

_BEYOND_CHANCE = 1e-5
_MOST_RUNS = 16
_FOLLOWED = 32
"""So many batches in a row show where a run most likely begins."""
_LATEST = 8
"""So many of the batches are looked for in part, or with edits."""
_MOST_EDITS = 2
"""Among a batch's probes."""
_LEAST_SHARED = 10
"""Different values, which a file must share with a batch to be taken for that batch sorted anew."""
_SHORTEST_LOG = 5
_UNNAMED = ("standard input", "pasted table")


class Unseen(NamedTuple):
    """The rows to absorb, and a warning if some of them could be old."""

    rows: slice
    warning: str = ""


def unseen_outcomes(batches: Sequence[Seen], name: str, rows: Observations, columns: Columns) -> Unseen:
    """The rows of a file of outcomes that are in none of the batches.

    Parameters
    ----------
    batches : sequence of Seen
        In the order in which they were absorbed.
    name : str
        The file's.
    rows : Observations
    columns : Columns
        They have `outcomes` or `counts`.

    Raises
    ------
    MaybeAbsorbed
        If the file has the name and the rows of earlier batches, but they are too few to tell.
    PartlyAbsorbed
        If it holds absorbed rows that cannot be left out.
    """
    batches = [batch for batch in batches if batch.fingerprint.rows]
    if not (batches and len(rows.y)):
        return Unseen(slice(None))
    x = one_input(rows.x)
    file = HashedFile(x, rows.y, Hashes.of(x, rows.y))
    runs = sorted(_runs(file, [batch.fingerprint for batch in batches]), key=lambda run: -run.length)
    for run in runs:
        goes_on = bool(columns.time_unit) and _goes_on_in_time(run, rows)
        if goes_on or _log_chance_of(run, rows, columns) < math.log(_BEYOND_CHANCE / len(batches)):
            others = [batch for number, batch in enumerate(batches) if number not in run.numbers]
            if run.length < len(file):
                _check_new(file[run.rest], rows.pick(run.rest), others[-_LATEST:], columns)
            return Unseen(run.rest)
    whole = [run for run in runs if run.cut is None]
    held = {number for run in whole for number in run.numbers}
    others = [batch for number, batch in enumerate(batches) if number not in held]
    _check_new(file, rows, others[-_LATEST:], columns)
    return _in_doubt(whole, batches, name)


def _runs(file: HashedFile, batches: Sequence[Fingerprint]) -> Iterator[MatchedRun]:
    """From either end of the file: each batch or the end of one, and then the later batches that follow on."""

    @cache
    def digest(start: int, count: int) -> str:
        return digest_of(file.x[start : start + count], file.y[start : start + count])

    def follows(number: int, length: int, at_top: bool) -> bool:
        batch = batches[number]
        start = length if at_top else len(file) - length - batch.rows
        return (
            start >= 0
            and digest(start, min(batch.rows, HEAD)) == batch.head
            and digest(start, batch.rows) == batch.digest
        )

    def in_a_row(first: int, at_top: bool) -> int:
        """How many rows agree with this batch and the next few, with none passed over."""
        length = 0
        for number in range(first, min(first + _FOLLOWED, len(batches))):
            if not follows(number, length, at_top):
                break
            length += batches[number].rows
        return length

    def with_later(run: MatchedRun) -> MatchedRun:
        length = run.length
        numbers = list(run.numbers)
        for number in range(numbers[0] + 1, len(batches)):
            if length < len(file) and follows(number, length, run.at_top):
                length += batches[number].rows
                numbers.append(number)
        return replace(run, length=length, numbers=tuple(numbers))

    for at_top in (True, False):
        # Among thousands of short batches, many are alike.
        lengths = {number: length for number in range(len(batches)) if (length := in_a_row(number, at_top))}
        firsts = sorted(nlargest(_MOST_RUNS, lengths, key=lengths.__getitem__))
        starts = [MatchedRun(file, at_top, batches[number].rows, (number,)) for number in firsts]
        latest = range(len(batches))[-_LATEST:]
        starts += [run for number in latest if (run := cut_run(file, at_top, number, batches[number]))]
        yield from map(with_later, starts)


def _chances(rows: Observations, columns: Columns) -> Array:
    if columns.outcomes:
        return repeat_chances(rows, columns.outcomes.quantity)
    assert columns.counts
    return repeat_chances_at_x(rows, columns.counts.quantity)


def _goes_on_in_time(run: MatchedRun, rows: Observations) -> bool:
    """Whether the file is a log that starts with the run, and goes on from there to later dates."""
    if not run.at_top or run.length == len(rows.y):
        return False
    dates = first_input(rows.x)
    last = dates[: run.length].max()
    after = dates[run.length :]
    if after.min() < last or after.max() == last:
        return False
    # Where a day has several rows, two files may well share one day, and agree on it by chance.
    is_telling = dates[: run.length].min() < last or len(np.unique(dates)) == len(dates) >= _SHORTEST_LOG
    return bool(is_telling) and (run.cut is None or run.in_series())


def _log_ways(numbers: Sequence[int]) -> float:
    """ln of the ways to pass over as many batches as these do. Enough short batches would spell out any file."""
    span = numbers[-1] - numbers[0]
    taken = len(numbers) - 1
    return math.lgamma(span + 1) - math.lgamma(taken + 1) - math.lgamma(span - taken + 1)


def _log_chance_of(run: MatchedRun, rows: Observations, columns: Columns) -> float:
    """ln of the chance that new outcomes agree with the batches wherever this run does."""
    offset = 0 if run.at_top else len(rows.y) - run.length
    with np.errstate(divide="ignore"):
        logs = np.log(_chances(rows.pick(slice(offset, offset + run.length)), columns))
    if run.cut is None:
        return _log_ways(run.numbers) + float(logs.sum())
    # Of a batch that is cut, only the probes were compared, and they were tried at every place.
    (probed,) = run.checked
    inner_end = int(probed.max() if run.at_top else probed.min()) - offset
    whole = logs[inner_end + 1 :] if run.at_top else logs[:inner_end]
    places = min(run.cut.rows, len(rows.y))
    return _log_ways(run.numbers) + math.log(places) + float(logs[probed - offset].sum() + whole.sum())


def _check_new(file: HashedFile, rows: Observations, others: Sequence[Seen], columns: Columns) -> None:
    for name, batch in others:
        if _is_edited(file, rows, batch, columns):
            raise PartlyAbsorbed(
                f"the data repeats rows of {name} that are already absorbed, but not all of them as they were, "
                "so they cannot be left out and would count twice"
            )
        if _is_sorted_anew(file, rows, batch, columns):
            raise sorted_anew(name)


def _is_sorted_anew(file: HashedFile, rows: Observations, batch: Fingerprint, columns: Columns) -> bool:
    """Whether a batch's probes are in the file in any order, where their values or their x can show that."""
    found = file.count_probes(batch.hashes)
    if columns.outcomes:
        shared = np.unique(batch.hashes.row[found.row > 0])
        return len(shared) >= _LEAST_SHARED and columns.outcomes.quantity == "mean" and holds_copies(file, batch.hashes)
    # Among several rows at one x, some row has each outcome anyway.
    telling = found.x == 1
    if np.count_nonzero(telling) < _LEAST_SHARED or not found.row[telling].all():
        return False
    probed = np.isin(file.short_hashes.row, batch.hashes.row[telling])
    return bool(_LATEST * np.prod(_chances(rows, columns)[probed]) < _BEYOND_CHANCE)


def _is_edited(file: HashedFile, rows: Observations, batch: Fingerprint, columns: Columns) -> bool:
    """Whether nearly all of a batch's probes are in their places, or have moved with a row or two above them."""
    within = batch.places < len(file)
    places = batch.places[within]
    wanted = batch.hashes.row[within]
    agree: Array = file.short_hashes.row[places] == wanted
    tries = 1
    if not agree.all() and 0 < abs(len(file) - batch.rows) <= _MOST_EDITS:
        # A row was put in or taken out, and those below it have moved.
        moved = np.clip(places + len(file) - batch.rows, 0, len(file) - 1)
        below = places >= places[~agree].min()
        places = np.where(below, moved, places)
        agree = file.short_hashes.row[places] == wanted
        tries = len(places)
    edits = int(np.count_nonzero(~agree))
    if edits > _MOST_EDITS or edits == len(places):
        return False
    chances = _chances(rows.pick(slice(batch.rows + _MOST_EDITS)), columns)
    chance = np.prod(chances[np.unique(places[agree])])
    return bool(_LATEST * tries * math.comb(len(places), edits) * chance < _BEYOND_CHANCE)


def _in_doubt(runs: Sequence[MatchedRun], batches: Sequence[Seen], name: str) -> Unseen:
    """What to do about whole batches that a file holds, longest first, as it might by chance."""
    # A batch gets a number after its name if that is taken.
    namesakes = {at for at, batch in enumerate(batches) if re.sub(r" \(\d+\)$", "", batch.name) == name}
    is_namesake = bool(namesakes) and name not in _UNNAMED
    run = next((run for run in runs if namesakes <= set(run.numbers)), None)
    if run and is_namesake:
        raise MaybeAbsorbed(
            f"{_which_rows(run)} the same as those absorbed from {name} before, "
            "but that could be chance, so it cannot be told whether they are new",
            run.rest,
        )
    if run := next((run for run in runs if run.at_top), None):
        earlier = batches[run.numbers[0]].name + (" and later batches" if len(run.numbers) > 1 else "")
        warning = f"In {name}, {_which_rows(run)} the same as those of {earlier}. That could be chance, "
        return Unseen(slice(None), warning + "so they are taken as new. If they are not, they now count twice.")
    if is_namesake:
        return Unseen(slice(None), f"A file named {name} was absorbed before. This one differs, and is taken as new.")
    return Unseen(slice(None))


def _which_rows(run: MatchedRun) -> str:
    if run.length == len(run.file):
        return "the outcomes are"
    return f"the outcomes of the {'first' if run.at_top else 'last'} {counted(run.length, 'row')} are"
