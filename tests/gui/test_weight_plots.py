"""The plots of the weights: equal scales, the likelihood over the belief before it, and why it may be no ridge."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bayescope.export.layout import lay_out
from bayescope.export.request import Request
from bayescope.export.sheets import sheets_of
from bayescope.export.style import FigureStyle
from bayescope.scene.context import ViewState
from bayescope.scene.marks import Curve, Field, Role, Text
from bayescope.scene.views import scene
from bayescope.study.fit import Fit
from bayescope.study.lessons import load_lesson
from bayescope.study.stepping import go_to
from bayescope_gui.plots.primitives import dashes


def lesson(name, step, **view):
    return go_to(replace(load_lesson(name), captions=()), step).showing(**view)


def panel_of(study, view):
    return scene(Fit(study), [view])[0]


def marks_of(panel, kind, role=None):
    return [mark for mark in panel.marks if isinstance(mark, kind) and role in (None, mark.role)]


def ring_size(panel, width, height):
    """Of the outer ring, in a plot of this size."""
    rings = marks_of(panel, Curve, Role.AFTER)[0]
    return np.ptp(rings.x) / np.ptp(panel.x.span) * width, np.ptp(rings.y) / np.ptp(panel.y.span) * height


@pytest.mark.parametrize("enlarged", ["", "posterior"])
def test_a_round_prior_is_round_in_a_window_of_any_shape(user, enlarged):
    user.session.view(enlarged=enlarged)
    for size in ((1280, 720), (1900, 700), (1000, 1400)):
        user.window.resize(*size)
        user.settle()
        plot = user.board.plots["posterior"]
        across, up = ring_size(plot.panel, plot.area.width(), plot.area.height())
        assert across == pytest.approx(up)
        assert up > 0.8 * plot.area.height()


@pytest.mark.parametrize("style", [FigureStyle(), FigureStyle(width=12, height=5)])
def test_a_round_prior_is_round_in_a_series_of_figures(style):
    sheets = sheets_of(Fit(lesson("line", 20)), ViewState(), Request("pdf", views=("posterior",), steps=(0, 3, 20)))
    plot = lay_out(sheets, style).cells[0].plot
    across, up = ring_size(sheets[0].panels[0], plot.width, plot.height)
    assert across == pytest.approx(up)


def test_the_wheel_keeps_scales_equal_and_the_weights_under_the_pointer(user):
    user.wheel("posterior", 0.5, 1.0, 2)
    panel = user.board.plots["posterior"].panel
    assert np.ptp(panel.x.span) == pytest.approx(np.ptp(panel.y.span))
    user.hover("posterior", 0.5, 1.0)
    tried = user.marks("samples", Role.POINTER, Curve)[0]
    assert_allclose(tried.y, 0.5 + tried.x, atol=0.03)


def test_the_posterior_of_a_line_is_whole_and_large_enough_at_every_step():
    for step in range(21):
        panel = panel_of(lesson("line", step), "posterior")
        rings = marks_of(panel, Curve, Role.AFTER)[0]
        assert np.ptp(panel.x.span) == pytest.approx(np.ptp(panel.y.span))
        assert max(ring_size(panel, 1, 1)) > (0.2 if step == 2 else 0.33)
        for values, (low, high) in ((rings.x, panel.x.span), (rings.y, panel.y.span)):
            assert low < values.min() < values.max() < high


@pytest.mark.parametrize("name", ["logistic", "outliers"])
def test_weights_on_unlike_scales_have_no_square_plot(name):
    assert not panel_of(lesson(name, 8), "posterior").square


def test_the_likelihood_of_two_weights_lies_over_the_belief_before():
    plain = panel_of(lesson("line", 2, overlay=False), "likelihood")
    overlaid = panel_of(lesson("line", 2, overlay=True), "likelihood")
    assert [field.role for field in marks_of(plain, Field)] == [Role.LIKELIHOOD]
    assert [field.role for field in marks_of(overlaid, Field)] == [Role.BEFORE, Role.LIKELIHOOD]
    earlier = marks_of(panel_of(lesson("line", 1), "posterior"), Curve, Role.AFTER)[0]
    assert_allclose(marks_of(overlaid, Curve, Role.BEFORE)[0].y, earlier.y)


def test_the_overlaid_curves_of_one_weight_multiply_to_the_posterior():
    study = lesson("one-weight", 3, overlay=True)
    overlaid = panel_of(study, "likelihood")
    (before,), (likelihood,) = (marks_of(overlaid, Curve, role) for role in (Role.BEFORE, Role.LIKELIHOOD))
    after = marks_of(panel_of(study, "posterior"), Curve, Role.AFTER)[0]
    product = np.exp(sum(np.interp(after.x, curve.x, np.log(curve.y + 1e-300)) for curve in (before, likelihood)))
    assert_allclose(product / product.max(), after.y / after.y.max(), atol=0.05)
    assert 0.5 < likelihood.y.max() / overlaid.y.span[1] < 1


@pytest.mark.parametrize(("noise", "step", "said"), [(None, 4, True), (25.0, 4, False), (None, 3000, False)])
def test_a_likelihood_that_learned_noise_has_bent_says_so(noise, step, said):
    study = lesson("line", step)
    notes = marks_of(panel_of(replace(study, model=replace(study.model, noise=noise)), "likelihood"), Text)
    assert any("noise is learned" in note.text for note in notes) == said


def test_no_dash_bridges_a_break_in_a_line():
    for end in np.linspace(20, 40, 9):
        ends = dashes(np.array([[0, 0], [end, 0], [np.nan, np.nan], [200, 0], [240, 0]]), width=2.0)
        assert np.nanmax(ends[:, 2] - ends[:, 0]) <= 8 + 1e-9
