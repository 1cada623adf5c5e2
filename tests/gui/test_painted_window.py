"""The pixels of the whole window: its plots show their marks, and follow edits."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtGui import QColor, QPalette

from bayescope.data.points import X, Y
from bayescope.scene.marks import Role
from bayescope.scene.views import PAGES
from tests.gui.pixels import Picture, pixels_of, rgb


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


@pytest.mark.parametrize("name", ["Heads", "Tails"])
def test_a_toss_button_can_be_read_after_the_palette_turns_dark(start, qapp, name):
    user = start("--lesson", "coin")
    original = qapp.palette()
    qapp.setPalette(QPalette(QColor("#303030")))
    user.settle()
    face = user.control(name).rect().adjusted(6, 6, -6, -6)
    face.moveTopLeft(user.control(name).mapTo(user.window, face.topLeft()))
    lightness = pixels_of(user.window.grab(face).toImage()).mean(axis=-1)
    qapp.setPalette(original)
    assert np.ptp(lightness) > 120
