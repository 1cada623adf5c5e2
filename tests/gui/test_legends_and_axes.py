"""What legends and axes show, on screen and in a file."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from PySide6.QtCore import QEvent, QRectF
from PySide6.QtGui import QFontMetricsF, QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip

from bayescope.export.layout import Box
from bayescope.export.spacing import SMALL_FONT
from bayescope.export.text import LEADING
from bayescope.scene.legend import SWATCH_HEIGHT, SWATCH_WIDTH
from bayescope.scene.marks import Axis, Curve, Dots, Role
from bayescope.scene.theme import FONT_SIZE
from bayescope.ticks import number_ticks
from bayescope_gui.plots.eliding import elided
from bayescope_gui.plots.layers import LEGEND_ROW, Legend
from bayescope_gui.plots.painting import Look
from bayescope_gui.plots.ruler import Ruler
from tests.gui.pixels import BLUE, EMPTY, LIGHT, SPECIMENS, ZOOM, file_pixels, pixels_of, rgb, values, widget_pixels
from tests.gui.user import wait_until


def test_the_legend_follows_a_change_in_its_marks_look(qtbot):
    legend = Legend(None)
    qtbot.addWidget(legend)
    legend.resize(100, 15)
    legend.show()
    look = Look(LIGHT)
    dots = Dots(values(15), values(3), role=Role.AFTER, label="points")
    centres = []
    for shape in ("disc", "square"):
        panel = replace(EMPTY, marks=(replace(dots, shape=shape),))
        legend.present(panel, look)
        legend.place(panel, look, legend.width(), stacked=False)
        qtbot.waitExposed(legend)
        QApplication.processEvents()
        centres.append(pixels_of(legend.screen().grabWindow(legend.winId()).toImage())[7, 8])
    assert_allclose(centres, [rgb(BLUE), rgb(LIGHT.paper)], atol=4)


def swatch_on_screen(panel):
    legend = Legend(None)
    legend.resize(100, LEGEND_ROW)
    legend.place(panel, Look(LIGHT), legend.width(), stacked=False)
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
    ruler.present(Axis("y", "", (-3.0, 3.0), number_ticks((-3.0, 3.0))), Look(LIGHT), QRectF(0, 0, 50, 60), 60)
    assert shown == ["−2", "0", "2"]


@pytest.mark.parametrize(
    ("keeps_end", "expected"), [(False, "flow of water …"), (True, "flow of … (m³)")], ids=["title", "axis"]
)
def test_long_words_are_shortened_by_whole_words(qapp, keeps_end, expected):
    metrics = QFontMetricsF(Look(LIGHT).font())
    text = "flow of water through the turbines (m³)"
    assert elided(text, metrics, metrics.horizontalAdvance(text), keeps_end) == text
    assert elided(text, metrics, metrics.horizontalAdvance(expected) + 1, keeps_end) == expected


def test_a_legends_tip_has_the_entries_that_gave_way(user):
    user.session.go_to(5)
    user.session.view(page="history")
    user.settle()
    plot = user.board.plots["prediction"]
    legend = plot.findChild(Legend)
    assert "mean" not in [entry.text for entry in legend.entries]
    place = legend.geometry().center()
    QApplication.sendEvent(plot.viewport(), QHelpEvent(QEvent.Type.ToolTip, place, plot.mapToGlobal(place)))
    assert "\nmean\n" in QToolTip.text()
    QToolTip.hideText()
    wait_until(lambda: not QToolTip.isVisible())
