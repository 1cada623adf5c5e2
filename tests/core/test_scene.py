from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import bayescope as bs
from bayescope.data.dates import Dates
from bayescope.inference.engine import Capability
from bayescope.models.columns import SECONDS, Columns, Outcomes
from bayescope.models.model import Model
from bayescope.models.quantity_model import QuantityModel
from bayescope.scene.context import SceneContext, ViewState
from bayescope.scene.easing import blend
from bayescope.scene.marks import Band, Curve, Dots, Field, Panel, Role, Text
from bayescope.scene.views import OTHER_PAGES, PAGES, VIEWS, ViewKind, can_show, page_of, scene
from bayescope.study import sources
from bayescope.study.edits import add_point
from bayescope.study.fit import Fit
from bayescope.study.fresh import blank_quantity
from bayescope.study.lessons import load_lesson
from bayescope.study.rows import Rows
from bayescope.study.stepping import go_to
from bayescope.study.view import QUANTITY_LINK, Threshold
from bayescope.ticks import number_ticks
from tests.core import direct


def panel_of(study, view):
    return scene(Fit(study), [view])[0]


def marks_of(panel, kind, role=None):
    return [mark for mark in panel.marks if isinstance(mark, kind) and role in (None, mark.role)]


def cell_centres(field):
    height, width = field.values.shape
    across, up = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    return field.frame[0] + across[..., None] * field.frame[1] + up[..., None] * field.frame[2]


def own_data(x, y, **model):
    return sources.from_rows(Rows("data", Columns(), np.array(x, float), np.array(y, float)), Model(**model))


@pytest.mark.parametrize("step", range(1, 6))
def test_the_likelihood_curve_is_the_density_of_the_newest_point(step):
    study = go_to(load_lesson("one-weight"), step).showing(overlay=False)
    curve = marks_of(panel_of(study, "likelihood"), Curve)[0]
    x, y = study.points[step - 1][:2]
    assert_allclose(curve.y, stats.norm(curve.x * x, 40**-0.5).pdf(y), atol=1e-9)
    assert curve.y.max() == pytest.approx(2.523133, rel=1e-3)


@pytest.mark.parametrize("chunk", [1, 3])
def test_the_heat_maps_show_the_posterior_and_the_likelihood(chunk):
    study = go_to(load_lesson("line"), 3).showing(chunk=chunk)
    belief = Fit(study).belief()
    x, y = study.points.table(3 - chunk, 3)[:2]
    posterior, likelihood = (marks_of(panel_of(study, view), Field)[0] for view in ("posterior", "likelihood"))
    density = stats.multivariate_normal(belief.mean, belief.covariance).pdf(cell_centres(posterior))
    assert_allclose(posterior.values, density / density.max(), atol=1e-9)
    product = stats.norm(cell_centres(likelihood) @ belief.basis(x).T, 0.2).pdf(y).prod(axis=-1)
    assert_allclose(likelihood.values, product / product.max(), atol=1e-6)


@pytest.mark.parametrize("count", [4, 6, 9, 11, 14, 30, 300])
def test_contours_and_bands_hold_their_share_under_unknown_noise(count):
    study = own_data(*direct.points(2, count))
    belief = Fit(study).belief()
    outlines = marks_of(panel_of(study, "posterior"), Curve, Role.AFTER)[0]
    samples = belief.sample(20_000, np.random.default_rng(0))
    for x, y, share in zip(outlines.x, outlines.y, (0.5, 0.95), strict=True):
        sides = np.diff(x)[:, None] * (samples[:, 1] - y[:-1, None]) - np.diff(y)[:, None] * (
            samples[:, 0] - x[:-1, None]
        )
        assert (sides > 0).all(axis=0).mean() == pytest.approx(share, abs=0.015)
    band = marks_of(panel_of(study, "prediction"), Band)[0]
    exact = belief.predict(band.x).interval(0.95)
    assert_allclose([band.low, band.high], exact, atol=0.01 * np.ptp(exact, axis=0).max())


def test_axes_hold_still_include_the_truth_and_zoom_by_stages():
    lesson = go_to(load_lesson("line"), 100_000)
    spans = []
    for step in (*range(21), 300, 5000, 100_000):
        samples, posterior = scene(Fit(go_to(lesson, step)), ["samples", "posterior"])
        assert (samples.x.span, samples.y.span) == lesson.frame
        assert posterior.x.span[0] < -0.3 < posterior.x.span[1]
        assert posterior.y.span[0] < 0.5 < posterior.y.span[1]
        spans.append(posterior.x.span)
    assert len(set(spans[:3])) == len(set(spans[3:8])) == len(set(spans[8:21])) == 1
    stages = np.log(np.ptp(spans[0]) / np.ptp(spans[21:], axis=1)) / np.log(2)
    assert_allclose(stages, stages.round(), atol=1e-9)
    assert 0 < stages[0] < stages[-1]


def test_a_lone_point_stays_visible_beside_a_crowd():
    x, y = direct.points(0, 200_000)
    x[5] = 0.0
    y[5] = 30.0
    field = marks_of(panel_of(own_data(x, y), "samples"), Field)[0]
    assert field.values[cell_centres(field)[..., 1] > 20].max() > 0.4


def test_too_few_points_are_named_and_do_not_set_the_axes():
    panel = panel_of(go_to(own_data(*direct.points(0, 9)), 1), "posterior")
    assert marks_of(panel, Text)[0].text == "Learning the noise needs 2 more points"
    assert panel.x.provisional


@given(
    st.sampled_from(["poly:0", "poly:1", "slope", "poly:4", "rbf:4", "spline:5+fourier:1,1e-3"]),
    st.sampled_from(
        [
            ([1], [1]),
            ([0, 0, 0], [0, 0, 0]),
            ([2, 2, 2, 2], [1, 2, 3, 4]),
            (range(9), range(9)),
            (1.7e9 + np.arange(9), 1e-9 * np.sin(np.arange(9))),
            (1e-9 * np.arange(9), 1e9 + np.cos(np.arange(9))),
        ]
    ),
    st.sampled_from([{}, {"noise": 4.0}, {"scaled": False, "prior_precision": (0.0,)}, {"forgetting": 0.5}]),
    st.integers(0, 9),
    st.sampled_from([None, (), (1,)]),
)
def test_every_view_has_finite_labelled_axes_on_any_data(basis, data, model, step, weights):
    study = go_to(own_data(*data, basis=basis, **model), step).showing(weights=weights)
    for panel in scene(Fit(replace(study, rivals=(Model("poly:2"),))), list(VIEWS)):
        for axis in (panel.x, panel.y):
            assert -np.inf < axis.span[0] < axis.span[1] < np.inf
            assert axis.label or panel.bare
        assert all(0 <= field.values.min() <= field.values.max() <= 1 for field in marks_of(panel, Field))
        assert all(np.isfinite([band.low, band.high]).all() for band in marks_of(panel, Band))


def test_the_equations_show_the_numbers_of_this_step():
    study = go_to(load_lesson("one-weight"), 2)
    texts = [mark.text for mark in marks_of(panel_of(study, "equations"), Text)]
    assert {"412.8", "104.1", "308.7", "0.8076", "0.04895", "0.7587"} <= set(texts)


def test_model_probabilities_follow_from_the_evidence():
    study = go_to(load_lesson("occam"), 60)
    evidence = np.exp(
        [Fit(replace(study, model=model)).belief().log_evidence for model in (study.model, *study.rivals)]
    )
    curves = marks_of(panel_of(study, "probabilities"), Curve)
    assert_allclose([curve.y[-1] for curve in curves], evidence / evidence.sum())
    assert [int(np.argmax([curve.y[step] for curve in curves])) for step in (8, 32)] == [0, 1]


def test_easing_runs_from_one_picture_to_the_next():
    old, new = (scene(Fit(go_to(load_lesson("line"), step))) for step in (1, 2))
    first, middle, last = (marks_of(blend(old, new, time)[1], Curve, Role.AFTER)[0].y[0] for time in (0, 0.3, 1))
    assert (first, last) == pytest.approx([marks_of(panels[1], Curve, Role.AFTER)[0].y[0] for panels in (old, new)])
    assert last < middle < first


@given(st.floats(-1e12, 1e12), st.floats(-6, 11))
def test_ticks_are_distinct_and_say_where_they_stand(low, power):
    span = (low, low + max(10**power, abs(low) * 1e-11))
    ticks = number_ticks(span)
    assert 2 <= len({text for _, text in ticks}) == len(ticks) <= 8
    assert_allclose(
        [float(text.replace("−", "-")) for _, text in ticks],
        [value for value, _ in ticks],
        rtol=1e-13,
        atol=1e-9 * np.ptp(span),
    )


@pytest.mark.parametrize(("days", "second"), [(9000, "2030"), (200, "May 2021"), (5, "3 Jan"), (0.2, "01:00")])
def test_date_ticks_suit_the_span(days, second):
    start = 1_609_459_200 / SECONDS["day"] + (days > 1)
    assert Dates("day").ticks((start, start + days))[1][1] == second


@pytest.mark.parametrize(("count", "chunk"), [(6, 1), (13, 1), (25, 1), (25, 8), (400, 1)])
def test_the_likelihood_under_unknown_noise_is_drawn_to_a_percent(count, chunk):
    study = own_data(*direct.points(3, count), scaled=False, prior_precision=(1.0,), noise=bs.Gamma(2.0, 0.3))
    study = go_to(study, count - 1).showing(chunk=chunk)
    field = marks_of(panel_of(study, "likelihood"), Field)[0]
    x, y = study.points.table(0, study.step)[:2]
    squares = (y - cell_centres(field) @ np.array([x**0, x])) ** 2
    exact = sum(
        sign * (2 + n / 2) * np.log(0.3 + squares[..., :n].sum(axis=-1) / 2)
        for sign, n in ((-1, len(x)), (1, len(x) - chunk))
    )
    assert_allclose(field.values, np.exp(exact - exact.max()), atol=0.01)


@pytest.mark.parametrize("low", [-1e6, 3.0, 1e3])
def test_a_likelihood_seen_from_very_far_or_off_its_peak_stays_finite(low):
    study = own_data(*direct.points(0, 3000)).showing(chunk=3000)
    for width in (1e-3, 10.0, 1e7):
        view_state = ViewState({"w0": (low, low + width), "w1": (-width, width)})
        values = marks_of(scene(Fit(study), ["likelihood"], view_state)[0], Field)[0].values
        assert 0 <= values.min() <= values.max() <= 1


def study_lacking(monkeypatch, *lacking):
    study = go_to(load_lesson("line"), 3)
    monkeypatch.setattr(type(study.engine), "capabilities", study.engine.capabilities - set(lacking))
    return study


@pytest.mark.parametrize(
    ("lacking", "left"),
    [
        ((), ["before", "likelihood", "posterior", "prediction", "equations"]),
        ((Capability.EQUATIONS,), ["before", "likelihood", "posterior", "prediction"]),
        ((Capability.WEIGHT_SPACE,), ["prediction", "equations"]),
        ((Capability.FUNCTION, Capability.EQUATIONS), ["before", "likelihood", "posterior"]),
    ],
)
def test_a_page_leaves_out_the_views_that_the_engine_cannot_give(monkeypatch, lacking, left):
    study = study_lacking(monkeypatch, *lacking).showing(page="update")
    assert list(page_of(study).views) == left
    assert [panel.name for panel in scene(Fit(study))] == left


def test_asking_for_a_view_that_the_engine_cannot_give_names_those_that_it_can(monkeypatch):
    study = study_lacking(monkeypatch, *Capability)
    with pytest.raises(ValueError) as refusal:
        scene(Fit(study), ["marginals", "prediction"])
    assert str(refusal.value) == (
        "the view “prediction” does not apply to this model: "
        "choose from marginals, sd, evidence, surprise, probabilities, factors"
    )


def test_views_that_need_no_function_never_ask_for_the_x_axis(monkeypatch):
    study = study_lacking(monkeypatch, Capability.FUNCTION)
    monkeypatch.delattr(SceneContext, "data_spans")
    views = [name for name in VIEWS if can_show(study, name)]
    assert len(scene(Fit(study), views)) >= len(views) > 0


def test_a_new_view_is_a_function_and_a_row(monkeypatch):
    def doubt_panel(context):
        sd = context.function.sd
        y_axis = context.axis("doubt", "sd", (0, sd.max()))
        return Panel("doubt", "Doubt", context.x_axis, y_axis, (Curve(context.grid, sd, role=Role.AFTER),))

    monkeypatch.setitem(VIEWS, "doubt", ViewKind("Doubt", doubt_panel, needs=Capability.FUNCTION))
    study = go_to(load_lesson("line"), 3)
    (curve,) = panel_of(study, "doubt").marks
    assert_allclose(curve.y, Fit(study).belief().predict(curve.x).function_sd)


def test_every_view_is_on_a_page_and_pages_name_only_views():
    pages = [page for table in (PAGES, *OTHER_PAGES.values()) for page in table.values()]
    assert {name for page in pages for name in page.views} == set(VIEWS)
    assert all(table.keys() <= PAGES.keys() for table in OTHER_PAGES.values())


def test_outcomes_of_groups_do_not_glide_as_their_strip_scrolls():
    old, new = (scene(Fit(go_to(load_lesson("a-b"), step)), ["outcomes"]) for step in (40, 41))
    (between,) = blend(old, new, 0.2)
    for shown, wanted in zip(marks_of(between, Dots), marks_of(new[0], Dots), strict=True):
        assert_allclose([shown.x, shown.y], [wanted.x, wanted.y])


@pytest.mark.parametrize("view", ["belief", "priors", "groups"])
def test_the_far_tail_of_a_quantity_is_exact_under_a_prior_on_a_grid(view):
    groups = ("a", "b") if view == "groups" else ()
    study = replace(
        blank_quantity(Outcomes("proportion", groups=groups)), model=QuantityModel("proportion", bs.Uniform(0.2, 1))
    )
    study = add_point(study, 0, 14, 20).showing(thresholds=(Threshold(QUANTITY_LINK, 0.961),))
    posterior = stats.beta(15, 7)
    percent = 100 * posterior.sf(0.961) / posterior.sf(0.2)
    marks = panel_of(study, view).marks
    assert any(f"> 0.961) = {percent:.2g}%" in getattr(mark, "text", mark.label) for mark in marks)
