"""Entries of a legend keep their places, on screen and in a series of figures."""

from dataclasses import replace

import pytest

from bayescope.export.request import Request
from bayescope.export.sheets import sheets_of
from bayescope.export.spacing import legend_block
from bayescope.scene.context import ViewState
from bayescope.scene.legend_places import LegendPlaces, name_of
from bayescope.scene.marks import Mark, Role
from bayescope.study.fit import Fit
from bayescope.study.lessons import load_lesson


def marks(*labels):
    return [Mark(role=Role.SERIES, series=sum(map(ord, label)), label=label) for label in labels]


def placed(places, *labels, later=()):
    return {entry.text: (entry.row, entry.left) for entry in places.entries(marks(*labels), marks(*later))}


def row_of(letters):
    return LegendPlaces(letters, len, gap=2)


def test_an_entry_keeps_its_place_as_others_come_and_go():
    places = row_of(40)
    assert placed(places, "one", "two") == {"one": (0, 0), "two": (0, 5)}
    assert placed(places, "three", "two") == {"three": (0, 10), "two": (0, 5)}
    assert placed(places, "two", "one", "three") == {"one": (0, 0), "two": (0, 5), "three": (0, 10)}


def test_a_number_in_a_label_can_grow_in_place():
    places = row_of(40)
    first = placed(places, "A: 5%", "B")
    assert placed(places, "A: 99.5%", "B")["B"] == first["B"]


def test_room_is_kept_for_later_entries():
    places = row_of(14)
    assert list(placed(places, "mean", "curve", later=["newest"])) == ["curve"]
    assert placed(places, "mean", "curve", "newest") == {"curve": (0, 0), "newest": (0, 7)}


def test_a_label_is_brief_only_where_room_is_short():
    legend = [replace(mark, brief=mark.label[0]) for mark in marks("first", "second")]
    assert [entry.text for entry in row_of(13).entries(legend)] == ["first", "second"]
    assert [entry.text for entry in row_of(12).entries(legend)] == ["f", "s"]


def test_a_newcomer_without_room_hides_a_lesser_entry_for_as_long_as_it_stays():
    places = row_of(14)
    first = placed(places, "curve", "points")
    assert placed(places, "curve", "points", "limit") == {"curve": (0, 0), "limit": (0, 7)}
    assert placed(places, "curve", "points") == first


def test_names_that_cannot_be_guessed_take_more_rows_rather_than_go():
    assert placed(row_of(12), "north", "south", "east") == {"north": (0, 0), "south": (0, 7), "east": (1, 0)}


def test_a_newcomer_adds_no_row_unless_it_names_a_colour():
    places = row_of(14)
    adjusted, moved = (Mark(role=Role.DATA, label=label) for label in ("adjusted ones", "1 moved"))
    places.entries([adjusted])
    assert [entry.text for entry in places.entries([adjusted, moved])] == ["1 moved"]
    assert places.rows == 1
    assert len(placed(places, "north", "south", "east")) == 3
    assert places.rows == 2


@pytest.mark.parametrize("lesson", ["line", "coin", "batches"])
def test_a_series_of_figures_has_every_entry_and_each_in_one_place(lesson):
    study = replace(load_lesson(lesson), captions=()).showing(page="overview", enlarged="")
    places = {}
    for sheet in sheets_of(Fit(study), ViewState(), Request("pdf", steps=(0, 1, 2, 5, 12))):
        for number, panel in enumerate(sheet.panels):
            entries = [entry for entry in legend_block(sheet.seats(number), 9, 240).entries if entry.mark.label]
            assert {entry.mark for entry in entries} == set(panel.legend)
            for entry in entries:
                place = entry.across, entry.down
                assert places.setdefault((panel.name, name_of(entry.mark.label)), place) == place
    assert len(places) > 8
