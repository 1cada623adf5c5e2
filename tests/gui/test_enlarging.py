"""One plot fills the page, and a scene brings a zoom of its own."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from bayescope.scene import views
from bayescope.study.fit import Fit
from bayescope.study.lessons import load_lesson
from bayescope.study.stepping import go_to
from bayescope.study.view import Zoom
from tests.gui.user import LEFT, PLAIN

OVERVIEW = ["samples", "prediction", "posterior", "likelihood"]


def names(study):
    return [panel.name for panel in views.scene(Fit(study))]


@pytest.mark.parametrize("lesson", ["line", "diagnosis", "a-b", "batches", "gp"])
def test_every_panel_of_every_page_can_be_enlarged(lesson):
    study = go_to(load_lesson(lesson), 3)
    for page in views.pages_for(study):
        for name in names(study.showing(page=page, enlarged="")):
            assert names(study.showing(page=page, enlarged=name)) == [name]


@pytest.mark.parametrize("name", ["equations", "posterior of nothing"])
def test_a_page_ignores_an_enlarged_panel_that_it_lacks(name):
    assert names(load_lesson("line").showing(page="overview", enlarged=name)) == OVERVIEW


def test_only_the_enlarged_view_is_computed():
    computed = {}
    views.scene(Fit(load_lesson("line").showing(page="overview", enlarged="posterior")), kept=computed)
    assert list(computed) == ["posterior"]


def test_the_button_appears_under_the_pointer_and_leads_there_and_back(user):
    user.hover("prediction", 0, 0)
    assert not user.control("Enlarge this plot", user.board.plots["samples"])
    user.push(user.control("Enlarge this plot", user.board.plots["prediction"]))
    assert list(user.board.plots) == ["prediction"]
    assert user.board.plots["prediction"].size() == user.board.size()
    user.click("prediction", 0.5, 1.0)
    assert tuple(user.study.points[user.study.step - 1][:2]) == pytest.approx((0.5, 1.0), abs=0.01)
    user.push("Show all the plots")
    assert list(user.board.plots) == OVERVIEW


def test_a_double_click_on_a_title_enlarges_its_plot(user):
    for expected in (["likelihood"], OVERVIEW):
        place = user.board.plots["likelihood"].mapTo(user.window, QPoint(60, 12))
        QTest.mouseDClick(user.window.windowHandle(), LEFT, PLAIN, place)
        user.settle()
        assert list(user.board.plots) == expected


def test_toggling_takes_the_plot_under_the_pointer(user):
    user.hover("posterior", 0, 0)
    for expected in (["posterior"], OVERVIEW):
        user.board.toggle_enlarged()
        user.settle()
        assert list(user.board.plots) == expected


def test_the_users_zoom_wins_over_a_scenes_until_another_arrives(user):
    def show(span):
        user.session.show(replace(user.study, captions=()).showing(zoom=(Zoom("x", span),)))
        user.settle()
        return user.board.plots["prediction"].panel.x.span

    assert show((-3.0, 3.0)) == (-3, 3)
    user.wheel("prediction", 0, 0, 1)
    assert show((-3.0, 3.0)) == pytest.approx((-2.4, 2.4), abs=0.01)
    assert show((0.0, 5.0)) == (0, 5)
