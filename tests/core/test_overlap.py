"""No row counts twice, and every replicate counts."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import bayescope as bs
from bayescope.inference.observations import Observations
from bayescope.models.fingerprint import Fingerprint, Fingerprinter, digest_of, probe_places
from bayescope.models.fitting import absorb
from bayescope.study.overlap import PartlyAbsorbed, Seen, seen_by, unseen_rows
from tests.core import direct


def log(kind, count, seed=0):
    rng = np.random.default_rng(seed)
    steps = np.arange(float(count))
    x = {"time": steps, "scatter": rng.random(count), "cycle": steps % 5}[kind]
    return np.array([x, (x + rng.standard_normal(count)).round(3)])


def seen(*tables):
    return [Seen(f"batch {number}", Fingerprint.of(*table)) for number, table in enumerate(tables)]


def unseen(batches, table, dated=False):
    return table[:, unseen_rows(batches, *table, dated)]


@pytest.mark.parametrize("kind", ["time", "scatter", "cycle"])
@pytest.mark.parametrize("direction", [1, -1], ids=["oldest first", "newest first"])
@given(seed=direct.seeds, window=st.integers(12, 400), gains=st.lists(st.integers(0, 8), min_size=1, max_size=12))
def test_a_rolling_window_gives_each_row_once(kind, direction, seed, window, gains):
    ends = window + np.cumsum([0, *(gain * (window - 4) // 8 for gain in gains)])
    whole = log(kind, ends[-1], seed)
    taken = []
    for end in ends:
        taken.append(unseen(seen(*taken), whole[:, end - window : end][:, ::direction]))
    assert_array_equal(np.hstack([table[:, ::direction] for table in taken]), whole)


@pytest.mark.parametrize("kind", ["time", "scatter"])
@pytest.mark.parametrize("overlap", [1, 2, 3])
def test_a_series_that_repeats_only_its_last_rows_loses_them(kind, overlap):
    whole = log(kind, 60)
    assert_array_equal(unseen(seen(whole[:, :30]), whole[:, 30 - overlap :]), whole[:, 30:])


def test_a_window_of_so_many_rows_that_short_hashes_collide_still_rolls():
    whole = log("time", 900_000)
    assert unseen_rows(seen(whole[:, :600_000]), *whole[:, 300_000:]) == slice(300_000, None)


def test_a_log_that_grows_at_either_end_or_is_turned_over_gives_its_new_rows():
    whole = log("cycle", 50)
    batches = seen(whole[:, 20:30], whole[:, :20])
    assert_array_equal(unseen(batches, whole), whole[:, 30:])
    assert_array_equal(unseen(batches, whole[:, 20:]), whole[:, 30:])
    assert_array_equal(unseen(batches, whole[:, ::-1]), whole[:, :29:-1])
    assert_array_equal(unseen(seen(whole[:, 35:]), whole), whole[:, :35])


def test_a_log_of_few_values_that_has_grown_gives_its_new_rows():
    whole = np.array([np.zeros(30), np.arange(30) % 2])
    assert_array_equal(unseen(seen(whole[:, :4], whole[:, 4:9]), whole), whole[:, 9:])


def test_a_fingerprint_of_format_1_finds_its_whole_batch_at_either_end():
    whole = log("time", 50)
    old = [Seen("old", replace(Fingerprint.of(*whole[:, :30]), probes=""))]
    assert_array_equal(unseen(old, whole), whole[:, 30:])
    assert_array_equal(unseen(old, whole[:, ::-1]), whole[:, :29:-1])


@pytest.mark.parametrize("kind", ["time", "scatter", "cycle"])
@pytest.mark.parametrize("count", [6, 80, 5000])
def test_a_file_sorted_anew_is_refused(kind, count):
    whole = log(kind, count * 3 // 2)
    shuffled = whole[:, np.random.default_rng(0).permutation(whole.shape[1])]
    with pytest.raises(PartlyAbsorbed, match="sorted anew"):
        unseen(seen(whole[:, :count]), shuffled)


def test_many_small_batches_sorted_anew_are_refused():
    whole = log("scatter", 90)
    with pytest.raises(PartlyAbsorbed, match="sorted anew"):
        unseen(seen(*np.split(whole[:, :60], 30, axis=1)), whole[:, np.argsort(whole[1])])


def test_a_window_that_rolled_and_was_sorted_or_corrected_is_refused():
    whole = log("time", 120)
    window = whole[:, 40:].copy()
    with pytest.raises(PartlyAbsorbed, match="count twice"):
        unseen(seen(whole[:, :80]), window[:, np.argsort(window[1])])
    window[1, 38] += 1
    with pytest.raises(PartlyAbsorbed, match="count twice"):
        unseen(seen(whole[:, :80]), window)


def test_a_batchs_own_file_cut_short_or_changed_is_refused():
    whole = log("scatter", 50)
    changed = whole.copy()
    changed[1, 19] = 0
    for table in (whole[:, :15], changed):
        with pytest.raises(PartlyAbsorbed, match="begins like the 20 rows"):
            unseen(seen(whole[:, :20]), table)


@pytest.mark.parametrize(
    ("x", "steps_per_sd"),
    [
        (np.arange(8.0), 2),
        (np.arange(30.0), 1),
        (np.arange(5.0).repeat(3), 2),
        (np.tile(np.arange(5.0), 40), 1),
        (np.zeros(10), 2),
        (np.zeros(300), 0.5),
    ],
)
def test_replicates_at_the_same_x_all_count_although_many_read_the_same(x, steps_per_sd):
    rng = np.random.default_rng(0)
    weeks = []
    for week in range(40):
        order = x[:: -1 if week % 3 == 0 else 1]
        table = np.array([order, np.round(10 * order + steps_per_sd * rng.standard_normal(len(x))) + 0.0])
        assert_array_equal(unseen(seen(*weeks), table), table)
        weeks.append(table)


def test_a_sweep_down_that_begins_where_the_sweep_up_ended_counts_whole():
    up = np.array([np.arange(6.0), [0, 10, 20, 31, 40, 50]])
    down = np.array([np.arange(6.0)[::-1], [50, 40, 30, 21, 10, 1]])
    assert_array_equal(unseen(seen(up), down), down)
    assert_array_equal(unseen(seen(up), up[:, -1:]), up[:, -1:])


@given(st.lists(st.integers(0, 90), min_size=1, max_size=6))
def test_a_fingerprint_is_the_same_however_its_rows_arrive(sizes):
    whole = log("scatter", sum(sizes))
    fingerprinter = Fingerprinter()
    growing = [fingerprinter.add(*part) for part in np.split(whole, np.cumsum(sizes)[:-1], axis=1)]
    assert growing[-1] == Fingerprint.of(*whole)
    assert len(set(probe_places(sum(sizes)).tolist())) == min(sum(sizes), 64)


def test_probes_are_as_format_2_saved_them():
    assert probe_places(1000)[:9].tolist() == [999, 0, 618, 998, 1, 236, 997, 2, 854]
    assert Fingerprint.of(np.array([1.0, 2.0]), np.array([0.5, -3.0])).probes == "UjfhEnuqKGaAzSAqkbD8Aw=="


@pytest.mark.parametrize("rows_a_day", [3, 500])
def test_a_belief_fed_daily_stays_small_and_remembers_every_day(rows_a_day):
    x, y = direct.points(0, 300 * rows_a_day)
    belief = bs.fit(x[:rows_a_day], y[:rows_a_day])
    for day in range(rows_a_day, len(y), rows_a_day):
        belief = absorb(belief, Observations(x, y).pick(slice(day, day + rows_a_day)), "log")
    text = belief.to_json()
    assert len(text) < 110_000
    batches = seen_by(bs.Belief.from_json(text))
    assert not y[unseen_rows(batches, x, y)].size
    assert not y[10:][unseen_rows(batches, x[10:], y[10:])].size


def test_a_fingerprint_takes_every_input_into_account_in_its_place():
    rng = np.random.default_rng(0)
    x = rng.integers(0, 3, (30, 3)).astype(float)
    y = rng.normal(size=30)
    whole = Fingerprint.of(x, y)
    changed = x.copy()
    changed[-1, 2] += 1
    assert Fingerprint.of(changed, y).digest != whole.digest
    assert Fingerprint.of(changed, y).probes != whole.probes
    assert Fingerprint.of(x[:, [0, 2, 1]], y).digest != whole.digest
    assert Fingerprint.of(x[:, :1], y) == Fingerprint.of(x[:, 0], y)
    in_parts = Fingerprinter()
    in_parts.add(x[:3], y[:3])
    assert in_parts.add(x[3:], y[3:]) == whole
    assert digest_of(x, y) == whole.digest
