"""The pixels of every kind of mark, on screen and in a file."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bayescope.scene.marks import Band, Curve, Dots, Field, Intervals, Role, Text
from bayescope.scene.theme import DASHES, DOT_DIAMETER, LINE_WIDTH, THEMES
from bayescope_gui.plots.layers import Canvas
from tests.gui.pixels import (
    BLUE,
    EMPTY,
    LIGHT,
    ORANGE,
    SPECIMENS,
    ZOOM,
    Picture,
    file_pixels,
    level_line,
    rgb,
    values,
    widget_pixels,
)


def on_screen(panel, theme):
    canvas = Canvas(None)
    canvas.resize(400, 300)
    return widget_pixels(canvas, panel, theme)


def in_file(panel, theme):
    return file_pixels(panel, theme, lambda layout: layout.cells[0].plot)


@pytest.fixture(params=[on_screen, in_file])
def draw(request, qapp):
    def picture_of(*marks, theme="light"):
        panel = replace(EMPTY, marks=marks, bare=True)
        return Picture(request.param(panel, theme), panel, THEMES[theme])

    return picture_of


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("kind", SPECIMENS)
def test_a_mark_has_its_roles_colour_on_the_themes_paper(draw, kind, theme):
    picture = draw(replace(SPECIMENS[kind], role=Role.TRUTH), theme=theme)
    assert picture.shows(THEMES[theme].roles[Role.TRUTH], 15, 3)
    assert picture.blank(15, 0)


@pytest.mark.parametrize("kind", SPECIMENS)
def test_a_mark_lets_through_what_its_opacity_leaves(draw, kind):
    assert draw(replace(SPECIMENS[kind], opacity=0.4)).shows(BLUE, 15, 3, opacity=0.4)


@pytest.mark.parametrize("kind", SPECIMENS)
def test_later_marks_cover_earlier_ones(draw, kind):
    backdrop = Band(values(10, 30), values(-1, -1), values(4, 4), role=Role.NEWEST)
    assert draw(backdrop, SPECIMENS[kind]).shows(BLUE, 15, 3)
    assert draw(SPECIMENS[kind], backdrop).shows(ORANGE, 15, 3)


@pytest.mark.parametrize("count", [60, 2000])
def test_a_curve_follows_its_values_to_within_a_pixel(draw, count):
    def function(x):
        return (x - 16) ** 2 / 50 - 0.5

    x = np.linspace(11, 29, count)
    picture = draw(Curve(x, function(x), role=Role.AFTER))
    inside = (picture.x > 11.5) & (picture.x < 28.5)
    cover = picture.cover(BLUE)[:, inside]
    assert cover.sum(axis=0).min() > 0.3
    middle = picture.y @ cover / cover.sum(axis=0)
    assert_allclose(middle, function(picture.x[inside]), atol=ZOOM * (picture.y[0] - picture.y[1]))


def test_a_curve_breaks_at_nan(draw):
    picture = draw(Curve(values(12, 16, 20, 24, 28), values(0, 1, np.nan, 1, 3), role=Role.AFTER))
    assert picture.shows(BLUE, 14, 0.5)
    assert picture.shows(BLUE, 26, 2)
    assert not picture.cover(BLUE)[:, (picture.x > 16.2) & (picture.x < 23.8)].any()


@pytest.mark.parametrize("size", [1, 2.5])
@pytest.mark.parametrize("kind", [Curve, Intervals])
def test_a_line_is_solid_and_as_wide_as_its_size_says(draw, kind, size):
    picture = draw(level_line(kind, size=size))
    widths = picture.cover(BLUE).sum(axis=0)[(picture.x > 12.2) & (picture.x < 27.8)] / ZOOM
    assert_allclose(widths, LINE_WIDTH * size, rtol=0.25)
    assert np.median(widths) == pytest.approx(LINE_WIDTH * size, rel=0.05)


@pytest.mark.parametrize("kind", [Curve, Intervals])
def test_a_dashed_line_has_the_themes_dashes_and_gaps(draw, kind):
    picture = draw(level_line(kind, dashed=True))
    inked = picture.cover(BLUE).max(axis=0) > 0.5
    runs = np.diff(np.flatnonzero(np.diff(inked))) / (ZOOM * LINE_WIDTH)
    assert len(runs) > 20
    assert_allclose([np.median(runs[::2]), np.median(runs[1::2])], DASHES, atol=0.3)


def test_intervals_join_only_their_own_ends(draw):
    picture = draw(Intervals(values(12, 20), values(0, 3), values(12, 28), values(2, 1), role=Role.AFTER))
    assert all(picture.shows(BLUE, x, y) for x, y in [(12, 0.1), (12, 1.9), (22, 2.5), (26, 1.5)])
    assert all(picture.blank(x, y) for x, y in [(12, -0.2), (12, 2.2), (16, 2.5), (22, 1.5)])


@pytest.mark.parametrize("count", [2, 400])
def test_a_band_fills_the_area_between_its_curves(draw, count):
    x = np.linspace(12, 24, count)
    picture = draw(Band(x, (x - 12) / 12, (x - 12) / 6 + 1, role=Role.AFTER))
    assert all(picture.shows(BLUE, x, y) for x, y in [(12.2, 0.1), (18, 0.6), (18, 1.9), (23.8, 2.9)])
    assert all(picture.blank(x, y) for x, y in [(11.8, 0.5), (18, 0.4), (18, 2.1), (24.2, 2)])


@pytest.mark.parametrize(
    "mark",
    [
        Curve(values(12, 28), np.outer([0, 1, 2], [1, 1]), role=Role.SERIES, series=8),
        Dots(np.full(3, 15), values(0, 1, 2), role=Role.SERIES, series=8),
    ],
    ids=lambda mark: type(mark).__name__,
)
def test_a_series_takes_the_numbered_colours_in_turn(draw, mark):
    picture = draw(mark)
    assert all(picture.shows(LIGHT.series[number], 15, y) for y, number in enumerate([8, 9, 0]))


@pytest.mark.parametrize(
    ("shape", "inked"),
    [
        ("disc", {"centre", "arm", "between arms"}),
        ("ring", {"side", "rim"}),
        ("square", {"side", "corner"}),
        ("cross", {"centre", "arm", "side"}),
    ],
)
@pytest.mark.parametrize("size", [1.5, 3])
def test_each_shape_of_dot_inks_its_own_parts(draw, shape, inked, size):
    picture = draw(Dots(values(15), values(3), shape, role=Role.AFTER, size=size))
    radius = DOT_DIAMETER * size / 2
    parts = {
        "centre": (0, 0),
        "arm": (0.5 * radius, 0),
        "between arms": (0.45 * radius, 0.45 * radius),
        "side": (radius - 0.3, 0),
        "rim": (0.707 * radius, 0.707 * radius),
        "corner": (radius - 0.2, radius - 0.2),
        "outside": (radius + 3, 0),
    }
    for part, (a, b) in parts.items():
        if shape == "disc" and part in ("side", "rim"):
            continue  # its edge fades into the paper
        for right, up in [(a, b), (-b, a), (-a, -b), (b, -a)]:
            blueness = np.ptp(picture.at(15, 3, right, up)) / np.ptp(rgb(BLUE))
            assert (blueness > 0.5) == (part in inked), part


@pytest.mark.parametrize("shape", ["disc", "ring", "square", "cross"])
def test_a_dot_is_centred_on_its_point(draw, shape):
    picture = draw(Dots(values(26), values(0), shape, role=Role.AFTER))
    left, bottom, right, top = picture.extent(BLUE)
    assert_allclose([(left + right) / 2, (bottom + top) / 2], [0.8, 0.2], atol=0.003)


def test_every_one_of_thousands_of_dots_is_drawn(draw):
    x, y = (axis.ravel() for axis in np.meshgrid(np.linspace(11, 29, 60), np.linspace(-0.5, 3.5, 40)))
    picture = draw(Dots(x, y, role=Role.AFTER, size=0.5))
    assert all(picture.shows(BLUE, *point) for point in zip(x, y, strict=True))


@pytest.mark.parametrize("cells", [8, 150])
@pytest.mark.parametrize(
    "frame",
    [[(12, 0), (12, 0), (0, 3)], [(28, 3), (-12, 0), (0, -3)], [(16, -0.5), (12, 1.5), (-5, 2.5)]],
    ids=["upright", "reversed", "slanted"],
)
def test_a_fields_columns_run_along_its_first_edge_and_its_rows_along_the_second(draw, frame, cells):
    corner, first, second = frame = np.array(frame, float)
    quarters = np.array([[1.0, 0.6], [0.3, 0.0]])
    picture = draw(Field(np.kron(quarters, np.ones((cells, cells + 3))), frame, role=Role.AFTER))
    for (row, column), opacity in np.ndenumerate(quarters):
        point = corner + (0.1 + 0.8 * column) * first + (0.1 + 0.8 * row) * second
        assert picture.shows(BLUE, *point, opacity=opacity)
    assert picture.blank(*(corner - 0.05 * first + 0.2 * second))
    assert picture.blank(*(corner + 0.2 * first - 0.05 * second))


def test_what_runs_far_off_the_plot_keeps_its_part_inside(draw):
    picture = draw(
        Band(values(-1e9, 1e9), values(-1e12, -1e12), values(0, 0), role=Role.NEWEST),
        Intervals(values(25), values(1), values(25), values(1e30), role=Role.AFTER),
    )
    assert picture.shows(ORANGE, 20, -0.5)
    assert picture.shows(BLUE, 25, 3.9)
    assert picture.blank(20, 0.5)


@pytest.mark.parametrize("formula", [False, True])
@pytest.mark.parametrize("anchor", [(0.0, 0.0), (0.5, 0.5), (1.0, 1.0)])
def test_text_has_its_anchor_at_its_place(draw, anchor, formula):
    left, bottom, right, top = draw(Text(0.4, 0.7, "Hyphen", anchor, formula, role=Role.AFTER, size=1.5)).extent(BLUE)
    assert right - left > 2 * (top - bottom) > 0.04
    assert_allclose([left + anchor[0] * (right - left), bottom + anchor[1] * (top - bottom)], [0.4, 0.7], atol=0.025)


def test_text_is_upright_and_reads_from_left_to_right(draw):
    cover = draw(Text(0.5, 0.5, "L", role=Role.AFTER, size=4)).cover(BLUE) > 0.5
    rows, columns = np.nonzero(cover)
    letter = cover[rows.min() + 2 : rows.max() - 1, columns.min() + 2 : columns.max() - 1]
    assert letter[:, 0].all()
    assert letter[-1].all()
    assert not letter[0, -1]


@pytest.mark.parametrize("opacity", [1.0, 0.4])
def test_text_has_its_colour_and_opacity(draw, opacity):
    picture = draw(Text(0.5, 0.5, "H", role=Role.NEWEST, size=4, opacity=opacity))
    inkiest = picture.pixels.reshape(-1, 3)[picture.cover(ORANGE).argmax()]
    assert_allclose(inkiest, opacity * rgb(ORANGE) + (1 - opacity) * 255, atol=4)


def test_long_text_wraps_within_the_plot(draw):
    line = draw(Text(0.5, 0.5, "many words", role=Role.AFTER)).extent(BLUE)
    left, bottom, right, top = draw(Text(0.5, 0.5, "many words " * 12, role=Role.AFTER)).extent(BLUE)
    assert 0.01 < left < right < 0.99
    assert top - bottom > 1.8 * np.ptp(line[1::2])


def test_plain_text_fades_what_lies_behind_it_and_a_formula_does_not(draw):
    backdrop = Band(values(10, 30), values(-1, -1), values(4, 4), role=Role.NEWEST)
    text = Text(0.5, 0.5, "I   I", role=Role.AFTER, size=2)
    assert draw(backdrop, text).shows(ORANGE, 20, 1.5, opacity=0.15)
    assert draw(backdrop, replace(text, formula=True)).shows(ORANGE, 20, 1.5)
