"""What a fit takes over from the last one when points are added."""

from dataclasses import replace

import numpy as np
import pytest

from bayescope.data.points import Points, table_of
from bayescope.scene.views import scene
from bayescope.study.edits import add_point
from bayescope.study.fit import Fit
from bayescope.study.lessons import load_lesson
from bayescope.study.stepping import go_to


def points(start, stop):
    x = np.arange(start, stop, dtype=float)
    return Points.of(table_of(x, x**2, origin=x))


def test_points_extend_those_that_they_were_added_to_and_no_edited_ones():
    earlier = points(0, 1)
    for count in range(1, 2200, 7):
        later = earlier + points(count, count + 7)
        assert later.extends(earlier)
        assert not earlier.extends(later)
        assert not later.extends(later)
        for place in (0, count // 2, count - 1):
            assert not later.spliced(place, place + 1, table_of([-1.0], [0.0])).extends(earlier)
        earlier = later


def test_a_new_point_leaves_the_last_posterior_in_place():
    fit = Fit(go_to(load_lesson("line"), 40))
    posterior = fit.posterior(40)
    assert fit.follow(go_to(fit.study, 41)).posterior(40) is posterior


def test_two_fits_that_add_different_points_do_not_share_their_posteriors():
    fit = Fit(go_to(load_lesson("line"), 40))
    for y in (-0.9, 0.9):
        study = add_point(fit.study, 0.5, y)
        followed, fresh = (each.posterior(41).marginals(np.eye(2)).mean for each in (fit.follow(study), Fit(study)))
        assert followed == pytest.approx(fresh, rel=1e-12)


@pytest.mark.parametrize("lesson", ["line", "rbf"])
def test_stepping_on_and_back_gives_the_axes_of_a_fresh_fit(lesson):
    fit = Fit(replace(load_lesson(lesson), captions=()))
    for step in [*range(60), *range(60, 0, -7)]:
        fit = fit.follow(go_to(fit.study, step))
        followed, fresh = ([(panel.x, panel.y) for panel in scene(each)] for each in (fit, Fit(fit.study)))
        assert followed == fresh
