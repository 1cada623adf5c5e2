from bayescope.ticks import thinned

TICKS = [(10.0 * n, str(n)) for n in range(-3, 4)]


def labels(ticks):
    return [label for _, label in ticks]


def test_ticks_with_room_for_their_labels_all_stay():
    assert thinned(TICKS, [8] * 7) == TICKS
    assert thinned([], []) == []


def test_crowded_ticks_are_thinned_evenly_and_keep_zero():
    assert labels(thinned(TICKS, [15] * 7)) == ["-2", "0", "2"]


def test_two_labels_are_kept_rather_than_zero_alone():
    assert labels(thinned(TICKS[2:5], [15] * 3)) == ["-1", "1"]


def test_thinned_times_keep_the_one_that_names_its_day():
    ticks = list(enumerate(["18:00", "2 Jan 00:00", "06:00", "12:00"]))
    assert labels(thinned(ticks, [1.5] * 4)) == ["2 Jan 00:00", "12:00"]
