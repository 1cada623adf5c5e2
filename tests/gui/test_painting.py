"""The pixels of every kind of mark, on screen and in a file."""

import io
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image, ImageColor
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from bayescope.data.points import X, Y
from bayescope.export.drawing import Drawing
from bayescope.export.layout import Box
from bayescope.export.matplotlib_lock import matplotlib_lock
from bayescope.export.sheets import FigureSheet
from bayescope.export.spacing import SMALL_FONT
from bayescope.export.style import FigureStyle
from bayescope.export.text import LEADING
from bayescope.scene.legend import SWATCH_HEIGHT, SWATCH_WIDTH
from bayescope.scene.marks import Axis, Band, Curve, Dots, Field, Intervals, Panel, Role, Text
from bayescope.scene.theme import DASHES, DOT_DIAMETER, FONT_SIZE, LINE_WIDTH, THEMES
from bayescope.scene.views import PAGES
from bayescope.ticks import number_ticks
from bayescope_gui.plots.layers import LEGEND_ROW, Canvas, Legend
from bayescope_gui.plots.painting import Look
from bayescope_gui.plots.ruler import Ruler

LIGHT = THEMES["light"]
# The ranges differ and are off centre, so that a swapped or flipped axis shows.
EMPTY = Panel("test", "", Axis("x", "", (10.0, 30.0)), Axis("y", "", (-1.0, 4.0)), ())
ZOOM = 3
"""Pixels of a picture for each pixel of the theme's sizes, so that thin lines have a pure middle."""


def rgb(colour):
    return np.array(ImageColor.getrgb(colour), float)


def pixels_of(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)[..., :3].astype(float)


class Picture:
    """The pixels of a panel's plot area, read at data coordinates."""

    def __init__(self, pixels, panel, theme=LIGHT):
        self.pixels = pixels
        self.panel = panel
        self.theme = theme
        height, width, _ = pixels.shape
        self.x = np.interp(np.arange(width) + 0.5, (0, width), panel.x.span)
        self.y = np.interp(np.arange(height) + 0.5, (0, height), panel.y.span[::-1])

    def at(self, x, y, right=0.0, up=0.0):
        """The colour at a point, or some pixels of the theme's sizes away from it."""
        column = np.abs(self.x - x).argmin() + round(right * ZOOM)
        row = np.abs(self.y - y).argmin() - round(up * ZOOM)
        return self.pixels[row, column]

    def shows(self, colour, x, y, right=0.0, up=0.0, opacity=1.0):
        blend = opacity * rgb(colour) + (1 - opacity) * rgb(self.theme.paper)
        return np.abs(self.at(x, y, right, up) - blend).max() <= 4

    def blank(self, x, y, right=0.0, up=0.0):
        return self.shows(self.theme.paper, x, y, right, up)

    def cover(self, colour):
        """How much of each pixel this colour covers, from 0 to 1, if there is no other on the paper."""
        ink = rgb(colour) - rgb(self.theme.paper)
        return (self.pixels - rgb(self.theme.paper)) @ ink / (ink @ ink)

    def extent(self, colour):
        """The left, bottom, right and top of what has this colour, as shares of the plot."""
        rows, columns = np.nonzero(self.cover(colour) > 0.5)
        height, width, _ = self.pixels.shape
        return np.array(
            [columns.min() / width, 1 - rows.max() / height, columns.max() / width, 1 - rows.min() / height]
        )


def widget_pixels(layer, panel, theme):
    layer.present(panel, Look(THEMES[theme]))
    image = QImage(layer.size() * ZOOM, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ZOOM)
    layer.render(image)
    return pixels_of(image)


def file_pixels(panel, theme, box_in):
    """The pixels within the box that `box_in` finds in the figure's layout."""
    sheet = FigureSheet((panel,))
    style = FigureStyle(width=5, height=4, theme=theme)
    with matplotlib_lock():
        layout = Drawing([sheet], style).layout
        dots_per_point = ZOOM / layout.pixel
        png = Drawing([sheet], replace(style, dpi=72 * dots_per_point)).png(sheet)
    box = box_in(layout)
    edges = np.array([box.left, layout.height - box.top, box.right, layout.height - box.bottom]) * dots_per_point
    return np.array(Image.open(io.BytesIO(png)).convert("RGB").crop(edges.round().tolist()), float)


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


def values(*numbers):
    return np.array(numbers, float)


def level_line(kind, **style):
    """A line along y = 3, from x = 12 to 28."""
    if kind is Curve:
        return Curve(np.linspace(12, 28, 9), np.full(9, 3.0), role=Role.AFTER, **style)
    return Intervals(values(12), values(3), values(28), values(3), role=Role.AFTER, **style)


BLUE = LIGHT.roles[Role.AFTER]
ORANGE = LIGHT.roles[Role.NEWEST]
SPECIMENS = {
    "curve": level_line(Curve, size=2),
    "intervals": level_line(Intervals, size=2),
    "band": Band(values(12, 28), values(2, 2), values(3.5, 3.5), role=Role.AFTER),
    "dots": Dots(values(15), values(3), role=Role.AFTER),
    "field": Field(np.ones((4, 4)), np.array([(12.0, 2.0), (8.0, 0.0), (0.0, 1.5)]), role=Role.AFTER),
}
"""One mark of each kind, all of which cover the point (15, 3)."""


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


def window_picture(user, name):
    """What the whole window shows where this plot has its data."""
    plot = user.board.plots[name]
    area = plot.area.toRect()
    area.moveTopLeft(plot.viewport().mapTo(user.window, area.topLeft()))
    shot = user.window.screen().grabWindow(user.window.winId()).toImage()
    return Picture(pixels_of(shot.copy(area)), plot.panel, user.board.look.theme)


def test_the_window_shows_its_points_and_its_fit_where_they_lie(user):
    user.press("Right", "Right", "Right")
    picture = window_picture(user, "prediction")
    colours = picture.theme.roles
    first, second, newest = (user.study.points[index] for index in range(3))
    assert picture.shows(colours[Role.DATA], first[X], first[Y])
    assert picture.shows(colours[Role.DATA], second[X], second[Y])
    assert picture.shows(colours[Role.NEWEST], newest[X], newest[Y])
    on_mean = np.abs(picture.pixels - rgb(colours[Role.AFTER])).max(axis=-1) < 20
    rows, columns = np.nonzero(on_mean)
    assert len(set(columns)) > len(picture.x) / 2
    assert_allclose(picture.y[rows], user.fresh_fit().predict(picture.x[columns]).mean, atol=0.03)


def test_the_window_repaints_after_a_click_and_after_undo(user):
    newest = user.board.look.theme.roles[Role.NEWEST]

    def inked():
        picture = window_picture(user, "prediction")
        rows, columns = np.nonzero(np.abs(picture.pixels - rgb(newest)).max(axis=-1) < 40)
        return np.column_stack([picture.x[columns], picture.y[rows]])

    user.click("prediction", 0.5, 0.8)
    assert_allclose(inked().mean(axis=0), [0.5, 0.8], atol=0.03)
    user.press("Ctrl+Z")
    assert not len(inked())


@pytest.mark.parametrize("page", PAGES)
def test_every_plot_of_a_page_shows_its_marks(user, page):
    user.press("End")
    user.menu(f"page {page}")
    for name, plot in user.board.plots.items():
        shown = window_picture(user, name).pixels
        plot.present(replace(plot.panel, marks=()), user.board.look)
        user.settle()
        changed = (window_picture(user, name).pixels != shown).any(axis=-1)
        assert changed.sum() > 100, name


def test_the_legend_follows_a_change_in_its_marks_look(qtbot):
    legend = Legend(None)
    qtbot.addWidget(legend)
    legend.resize(100, 15)
    legend.show()
    look = Look(LIGHT)
    dots = Dots(values(15), values(3), role=Role.AFTER, label="points")
    centres = []
    for shape in ("disc", "square"):
        legend.present(replace(EMPTY, marks=(replace(dots, shape=shape),)), look)
        qtbot.waitExposed(legend)
        QApplication.processEvents()
        centres.append(pixels_of(legend.screen().grabWindow(legend.winId()).toImage())[7, 8])
    assert_allclose(centres, [rgb(BLUE), rgb(LIGHT.paper)], atol=4)


def swatch_on_screen(panel):
    legend = Legend(None)
    legend.resize(100, LEGEND_ROW)
    margin = round((LEGEND_ROW - SWATCH_HEIGHT * FONT_SIZE) / 2 * ZOOM)
    return widget_pixels(legend, panel, "light")[margin:-margin, 1 : 1 + round(SWATCH_WIDTH * FONT_SIZE * ZOOM)]


def swatch_in_file(panel):
    def first_swatch(layout):
        cell = layout.cells[0]
        middle = cell.legend_top - SMALL_FONT * LEADING * layout.em / 2
        height = SWATCH_HEIGHT * layout.em
        return Box(cell.outer.left, middle - height / 2, SWATCH_WIDTH * layout.em, height)

    return file_pixels(panel, "light", first_swatch)


SWATCHED = SPECIMENS | {
    "several curves": Curve(values(12, 28), np.outer([0, 1, 2, 3], [1, 1]), role=Role.SERIES),
    "several dots": Dots(np.full(4, 15), values(0, 1, 2, 3), role=Role.SERIES, size=0.8),
}


@pytest.mark.parametrize("kind", SWATCHED)
def test_a_legend_has_the_same_swatch_on_screen_and_in_a_file(qapp, kind):
    panel = replace(EMPTY, marks=(replace(SWATCHED[kind], label="label"),))
    screen, file = (
        np.asarray(Image.fromarray(pixels.astype(np.uint8)).resize((3, 3), Image.Resampling.BOX), float)
        for pixels in (swatch_on_screen(panel), swatch_in_file(panel))
    )
    assert screen.min() < 150
    assert np.abs(screen - file).mean() < 10


def test_a_crowded_axis_on_screen_keeps_its_zero(qapp, monkeypatch):
    ruler = Ruler(vertical=True)
    shown = []
    monkeypatch.setattr(ruler, "set_scale", lambda span, ticks: shown.extend(label for _, label in ticks))
    ruler.present(Axis("y", "", (-3.0, 3.0), number_ticks((-3.0, 3.0))), Look(LIGHT), QRectF(0, 0, 50, 60))
    assert shown == ["−2", "0", "2"]
