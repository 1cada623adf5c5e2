"""The marginals' axes, priors and thresholds, and the level of the scene's intervals."""

import re
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from bayescope.inference.quantity_priors import Beta, GammaPrior, Hypotheses, Normal, Uniform
from bayescope.models.columns import Columns, Outcomes
from bayescope.models.quantity_model import QuantityModel
from bayescope.scene.marks import Band, Curve, Gesture, Intervals, Role, Text
from bayescope.scene.thresholds import rounded_to_pixel, statements, with_threshold
from bayescope.scene.views import scene
from bayescope.study import edits, fresh
from bayescope.study.fit import Fit
from bayescope.study.lessons import load_lesson
from bayescope.study.stepping import go_to
from tests.core import direct
from tests.core.test_scene import marks_of, own_data, panel_of

FLAT = {"prior_precision": (0.0,)}
LEVELS = [0.1, 0.3, 0.5, 0.8, 0.95, 0.99, 0.999]


def marginals(study):
    return scene(Fit(study), ["marginals"])


def asking(study, index, value):
    return study.showing(thresholds=with_threshold(study.view, marginals(study)[index].x.link, value))


def answers(study):
    return [text.text for panel in marginals(study) for text in marks_of(panel, Text, Role.POINTER)]


def counted_study(outcomes, prior, *rows):
    study = fresh.blank_quantity(outcomes, model=QuantityModel(outcomes.quantity, prior))
    for row in rows:
        study = edits.add_point(study, *row)
    return study


def share_of_axis(panel):
    (bar,) = marks_of(panel, Intervals, Role.AFTER)
    low, high = panel.x.span
    assert low < bar.x0 < bar.x1 < high
    return (bar.x1 - bar.x0).item() / (high - low)


def test_marginals_keep_their_axes_and_the_prior_while_they_narrow():
    lesson = load_lesson("line")
    steps = [marginals(go_to(lesson, step))[1] for step in range(21)]
    assert len({panel.x.span for panel in steps}) == 1
    assert share_of_axis(steps[20]) < share_of_axis(steps[1]) / 5
    (prior,) = marks_of(steps[20], Curve, Role.BEFORE)
    assert_allclose(prior.y, stats.norm(0, 0.5**0.5).pdf(prior.x), atol=1e-9)


@pytest.mark.parametrize("step", [1, 30, 1000, 100_000])
def test_a_marginal_stays_readable_as_it_narrows(step):
    for panel in marginals(go_to(load_lesson("line"), step))[:2]:
        assert share_of_axis(panel) > 0.025
        assert marks_of(panel, Curve, Role.AFTER)[0].y.max() > 0.1 * panel.y.span[1]


@pytest.mark.parametrize("step", [4, 10, 300])
def test_marginals_are_readable_under_the_weak_prior(step):
    panels = marginals(go_to(own_data(*direct.points(2, 300)), step))
    assert min(map(share_of_axis, panels)) > 0.025


@pytest.mark.parametrize("prior", [Beta(1, 1), Beta(0.5, 0.5), Uniform(0, 0.5), Normal(0.5, 100)])
@pytest.mark.parametrize("successes", [0, 3_000_000])
def test_a_proportion_is_readable_after_millions_of_trials(prior, successes):
    (panel,) = marginals(counted_study(Outcomes("proportion", "n"), prior, (0, successes, 10**7)))
    assert share_of_axis(panel) > 0.025


def test_each_group_answers_the_same_question_and_there_is_no_noise_panel():
    study = counted_study(Outcomes("rate", "t", groups=("A", "B")), GammaPrior(2, 1), (0, 9, 3), (1, 4, 3))
    assert [panel.gesture for panel in marginals(study)] == [Gesture.SET_THRESHOLD] * 2
    for text, name, shape in zip(answers(asking(study, 0, 2.0)), "AB", (11, 6), strict=True):
        assert text.startswith(f"P({name} > 2) = {stats.gamma(shape, scale=1 / 4).sf(2):.0%}")


def test_the_shaded_area_is_the_probability():
    study = asking(go_to(load_lesson("line"), 5), 1, 0.5)
    belief = Fit(study).belief()
    above = stats.norm(belief.mean[1], belief.covariance[1, 1] ** 0.5).sf(0.5)
    assert answers(study) == [f"P(slope > 0.5) = {above:.0%}\nP(slope < 0.5) = {1 - above:.0%}"]
    shade = marks_of(marginals(study)[1], Band)[-1]
    assert np.diff(shade.x) @ (shade.high[1:] + shade.high[:-1]) / 2 == pytest.approx(above, abs=0.005)


@pytest.mark.parametrize(
    ("prior", "value", "below", "above"),
    [
        (Normal(0, 1), 3, "< 3) = 99.87%", "> 3) = 0.13%"),
        (Normal(0, 1), -4.5, "< −4.5) = 0.00034%", "> −4.5) = 99.99966%"),
        (Normal(0, 1), 500, "< 500) > 99.9999%", "> 500) < 0.0001%"),
        (Beta(1, 1), 1, "< 1) = 100%", "> 1) = 0%"),
        (Beta(1, 1), 0, "< 0) = 0%", "> 0) = 100%"),
        (Hypotheses([0.5, 0.9], [3, 1]), 0.5, "≤ 0.5) = 75%", "> 0.5) = 25%"),
    ],
)
def test_only_what_is_certain_is_called_0_or_100_percent(prior, value, below, above):
    assert statements(prior.distribution, "θ", value) == (f"P(θ {below}", f"P(θ {above}")


@pytest.mark.parametrize(
    ("value", "pixel", "rounded"), [(0.4968, 0.009, 0.5), (0.4731, 0.004, 0.47), (-0.003, 0.01, 0), (1234.5, 7, 1230)]
)
def test_a_threshold_has_no_more_digits_than_a_pixel_tells(value, pixel, rounded):
    assert rounded_to_pixel(value, pixel) == rounded


@pytest.mark.parametrize("count", [4, 8, 50, 5000])
@pytest.mark.parametrize(("share", "written"), [(0.3, "30%"), (0.0012, "0.12%"), (5e-6, "0.0005%")])
def test_far_tails_of_the_slope_and_the_noise_are_students_and_chi_squared(count, share, written):
    x, y = direct.points(2, count)
    study = own_data(x, y, **FLAT)
    line = stats.linregress(x, y)
    squares = np.sum((y - line.intercept - line.slope * x) ** 2)
    slope = stats.t(count - 2, line.slope, line.stderr).isf(share)
    sd = np.sqrt(squares / stats.chi2(count - 2).ppf(share))
    for text in answers(asking(asking(study, 1, slope), 2, sd)):
        assert text.splitlines()[0].endswith(f"= {written}")


@pytest.mark.parametrize("count", [4, 8, 50, 5000])
@pytest.mark.parametrize("level", [0.5, 0.95, 0.999])
def test_the_bars_of_the_slope_and_the_noise_are_students_and_chi_squared(count, level):
    x, y = direct.points(2, count)
    line = stats.linregress(x, y)
    squares = np.sum((y - line.intercept - line.slope * x) ** 2)
    slopes = stats.t(count - 2, line.slope, line.stderr).interval(level)
    sds = np.sqrt(squares / np.flip(stats.chi2(count - 2).interval(level)))
    _, *panels = marginals(own_data(x, y, **FLAT).showing(level=level))
    for panel, exact in zip(panels, (slopes, sds), strict=True):
        (bar,) = marks_of(panel, Intervals, Role.AFTER)
        assert_allclose([*bar.x0, *bar.x1], exact, rtol=0, atol=0.005 * np.ptp(exact))


def test_a_threshold_stays_only_while_its_weight_means_the_same():
    x, y = direct.points(2, 30)
    study = asking(asking(own_data(x + 100, y), 0, 0.1), 1, 0.2)

    def asked(other):
        return [re.search(r"> (\S+)\)", text)[1] for text in answers(other.showing(thresholds=study.view.thresholds))]

    assert asked(own_data(x + 500, y)) == ["0.2"]
    assert asked(edits.remove_points(study, [7])) == ["0.1", "0.2"]
    assert asked(own_data(x + 100, y, basis="poly:2")) == []
    assert asked(replace(study, columns=Columns("x", "height"))) == []


@pytest.mark.parametrize("count", [3, 6, 30])
@pytest.mark.parametrize("level", LEVELS)
def test_bands_are_at_the_level_that_the_title_says(count, level):
    study = own_data(*direct.points(2, count)).showing(level=level)
    panel = panel_of(study, "prediction")
    new_point, function = marks_of(panel, Band)
    prediction = Fit(study).belief().predict(function.x)
    assert panel.title == f"Prediction, with {100 * level:g}% bands"
    assert (new_point.label, function.label) == ("outer band: new point", "inner band: function")
    for band, exact in ((new_point, prediction.interval(level)), (function, prediction.function_interval(level))):
        assert (np.abs(np.subtract([band.low, band.high], exact)) < 0.02 * np.ptp(exact, axis=0)).all()


@pytest.mark.parametrize("count", [4, 6, 30])
@pytest.mark.parametrize("level", LEVELS)
def test_the_outer_contour_holds_the_level(count, level):
    study = own_data(*direct.points(2, count)).showing(level=level)
    outlines = marks_of(panel_of(study, "posterior"), Curve, Role.AFTER)[0]
    assert outlines.label.endswith(f"{100 * level:g}% sure)")
    samples = Fit(study).belief().sample(40_000, np.random.default_rng(0))
    x = outlines.x[-1, :, None]
    y = outlines.y[-1, :, None]
    sides = np.diff(x, axis=0) * (samples[:, 1] - y[:-1]) - np.diff(y, axis=0) * (samples[:, 0] - x[:-1])
    assert (sides > 0).all(axis=0).mean() == pytest.approx(level, abs=min(0.015, (1 - level) / 2))


@pytest.mark.parametrize("lesson", ["line", "rbf", "batches", "occam"])
def test_no_label_keeps_the_usual_level(lesson):
    study = go_to(load_lesson(lesson), 5).showing(level=0.8, at=(0.5,))
    views = ["prediction", "before", "posterior", "marginals", "residuals", "models"]
    for panel in scene(Fit(study), views):
        assert "95%" not in " ".join([panel.title, *(mark.label for mark in panel.marks)])


def test_the_bar_of_a_marginal_is_its_interval():
    study = counted_study(Outcomes("proportion", "n"), Beta(1, 1), (0, 6, 9)).showing(level=0.89)
    (bar,) = marks_of(marginals(study)[0], Intervals, Role.AFTER)
    assert_allclose([*bar.x0, *bar.x1], stats.beta(7, 4).interval(0.89))
    assert bar.label == "89%: 0.4 to 0.85"


def test_an_interval_is_not_rounded_to_what_cannot_be():
    study = counted_study(Outcomes("proportion", "n"), Beta(1, 1), (0, 9, 9))
    (bar,) = marks_of(marginals(study)[0], Intervals, Role.AFTER)
    assert bar.label == f"95%: {0.025**0.1:.2f} to {0.975**0.1:.4f}"
