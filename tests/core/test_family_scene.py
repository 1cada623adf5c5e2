"""What is painted for yes or no, counts and Student-t noise."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from matplotlib.path import Path
from numpy.testing import assert_allclose
from scipy import stats
from scipy.ndimage import map_coordinates
from scipy.special import expit

from bayescope.models.columns import Columns, Outcomes
from bayescope.models.families import columns_for
from bayescope.models.model import Model
from bayescope.progress import unwatched
from bayescope.scene.context import Pointer, ViewState
from bayescope.scene.easing import blend
from bayescope.scene.marks import Band, Curve, Dots, Field, Role, Text
from bayescope.scene.views import VIEWS, can_show, scene
from bayescope.study.fit import Fit
from bayescope.study.lessons import load_lesson
from bayescope.study.rows import Rows
from bayescope.study.sources import from_rows
from bayescope.study.stepping import go_to

FAMILIES = ["binomial", "poisson", "student:4"]


def study_of(family, x, y, basis="poly:1", precision=0.25, noise=None):
    model = Model(basis, (precision,), scaled=False, family=family, noise=noise)
    return from_rows(Rows("data", columns_for(family, Columns()), np.array(x, float), np.array(y, float)), model)


def simulated(family, count, basis="poly:1", noise=None):
    rng = np.random.default_rng(count)
    x = rng.uniform(-1, 1, count)
    eta = 0.3 + 1.5 * x
    y = {
        "binomial": rng.random(count) < expit(eta),
        "poisson": rng.poisson(np.exp(eta)),
        "student:4": eta + 0.5 * rng.standard_t(4, count),
    }[family]
    return study_of(family, x, y, basis, noise=noise).showing(weights=(0, 1))


def marks(study, view, kind, role=None, view_state=None):
    panels = scene(Fit(study), [view], view_state)
    return [mark for panel in panels for mark in panel.marks if isinstance(mark, kind) and role in (None, mark.role)]


def painted(field, places):
    """A field's opacity at (2, P) places."""
    across, up = np.linalg.solve(field.frame[1:].T, places - field.frame[0][:, None])
    rows, columns = field.values.shape
    return map_coordinates(field.values, [up * rows - 0.5, across * columns - 0.5], order=1)


def grid_over(field, side=150):
    steps = (np.arange(side) + 0.5) / side
    return field.frame[0][:, None] + field.frame[1:].T @ np.array(np.meshgrid(steps, steps)).reshape(2, -1)


def inside(outline, places):
    paths = [Path(np.column_stack(loop)) for loop in zip(outline.x, outline.y, strict=True)]
    return [path.contains_points(places.T) for path in paths]


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(
    ("count", "basis", "tolerance"),
    [(6, "poly:1", 0.04), (20, "poly:1", 0.02), (60, "poly:1", 0.1), (30, "poly:3", 0.15)],
)
def test_before_times_likelihood_is_after_in_the_painted_fields(family, count, basis, tolerance):
    study = simulated(family, count, basis)
    before, likelihood, after = (marks(study, view, Field)[0] for view in ("before", "likelihood", "posterior"))
    places = grid_over(after)
    (panel,) = scene(Fit(study), ["posterior"])
    low, high = np.array([panel.x.span, panel.y.span]).T[..., None]
    places = places[:, ((places > low) & (places < high)).all(axis=0)]
    product = painted(before, places) * painted(likelihood, places)
    assert_allclose(product / product.max(), painted(after, places), atol=tolerance)


@pytest.mark.parametrize("y", [[0, 0, 1, 0, 1, 1], [0, 0, 0, 1, 1, 1]], ids=["mixed", "separated"])
def test_the_painted_posterior_and_its_contours_are_those_of_a_dense_grid(y):
    x = np.array([-1, -0.5, -0.1, 0.1, 0.6, 1])
    study = study_of("binomial", x, y, precision=0.01)
    places = np.array(np.meshgrid(*[np.linspace(-50, 50, 500)] * 2)).reshape(2, -1)
    logs = stats.bernoulli.logpmf(np.array(y)[:, None], expit(places[0] + x[:, None] * places[1])).sum(axis=0)
    density = np.exp(logs - 0.01 * (places**2).sum(axis=0) / 2)
    (field,) = marks(study, "posterior", Field)
    assert_allclose(painted(field, places), density / density.max(), atol=0.06)
    (outline,) = marks(study, "posterior", Curve, Role.AFTER)
    assert_allclose([density[part].sum() / density.sum() for part in inside(outline, places)], [0.5, 0.95], atol=0.01)


def test_two_modes_get_an_outline_each():
    x = np.tile(np.linspace(-1, 1, 4), 2)
    study = study_of("student:1", x, np.repeat([-2, 2], 4), noise=25.0)
    (outline,) = marks(study, "posterior", Curve, Role.AFTER)
    holds = np.array(inside(outline, np.array([[-2.0, 2.0, 0.0], [0.0, 0.0, 0.0]])))
    assert holds[:, :2].any(axis=0).all()
    assert not holds[:, 2].any()
    assert holds.sum(axis=1).max() == 1


def test_contours_ease_from_one_step_to_the_next_without_collapsing():
    def areas(panels):
        (outline,) = (mark for mark in panels[0].marks if isinstance(mark, Curve) and mark.role is Role.AFTER)
        return (outline.x[:, :-1] * outline.y[:, 1:] - outline.x[:, 1:] * outline.y[:, :-1]).sum(axis=1)

    scenes = [scene(Fit(go_to(load_lesson("logistic"), step)), ["posterior"]) for step in range(8)]
    for old, new in pairwise(scenes):
        between = areas(blend(old, new, 0.2))
        assert (between > 0.9 * np.minimum(areas(old), areas(new))).all()
        assert not np.allclose(between, areas(new))


def test_yes_and_no_lie_on_named_rails_and_the_prediction_is_a_probability():
    study = go_to(load_lesson("logistic"), 23)
    (panel,) = scene(Fit(study), ["prediction"])
    ticks = dict(panel.y.ticks)
    assert (ticks[0], ticks[1], min(ticks), max(ticks)) == ("intact", "damaged", 0, 1)
    (band,) = (mark for mark in panel.marks if isinstance(mark, Band) and mark.role is Role.AFTER)
    assert 0 < band.low.min() < band.high.max() <= 1
    (note,) = marks(study, "prediction", Text)
    assert float(note.text.removeprefix("At 31: ").partition("%")[0]) == pytest.approx(99, abs=0.6)


def test_the_band_of_a_new_count_is_whole_numbers():
    counts, rate = marks(go_to(load_lesson("counts"), 30), "prediction", Band)
    ends = np.array([counts.low, counts.high])
    assert np.array_equal(ends, ends.round())
    assert counts.low.min() == 0
    assert counts.high.max() > rate.high.max()


def test_a_count_is_drawn_as_a_share_with_the_area_of_its_trials():
    trials = np.array([5.0, 20, 20, 20, 80])
    columns = Columns(counts=Outcomes("proportion", "tested"))
    study = from_rows(Rows("data", columns, np.arange(5.0), np.array([0.2, 0.1, 0.5, 0.6, 0.9]), trials))
    study = study.showing(chunk=5)
    sizes = {x: dots.size for dots in marks(study, "samples", Dots) for x in dots.x}
    assert_allclose([(sizes[x] / sizes[1]) ** 2 for x in range(5)], trials / 20)
    assert scene(Fit(study), ["samples"])[0].y.label == "y / tested"


def test_a_wild_point_shrinks_under_student_noise():
    study = go_to(load_lesson("outliers"), 12)
    discs = [dots for dots in marks(study, "samples", Dots, Role.DATA) if dots.shape == "disc"]
    sizes = {x: dots.size for dots in discs for x in dots.x}
    assert sizes.pop(9.5) < 0.3
    assert min(sizes.values()) > 0.8


@pytest.mark.parametrize("view", ["posterior", "marginals", "prediction"])
def test_laplace_is_overlaid_only_when_asked_for(view):
    def overlaid(study):
        return [mark for mark in marks(study, view, Curve) if mark.label.startswith("Laplace")]

    study = simulated("binomial", 20)
    assert not overlaid(study)
    assert overlaid(study.showing(approximation=True))


def test_the_preview_is_that_of_the_nearest_possible_point():
    def preview(y):
        pointer = Pointer("samples", {"x": 0.33, "y": y}, {"x": 1e-3, "y": 1e-3})
        return marks(simulated("binomial", 20), "samples", Curve, Role.POINTER, ViewState({}, None, pointer, True))[0].y

    assert np.array_equal(preview(0.6), preview(1.1))
    assert not np.allclose(preview(0.6), preview(0.4))


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("changes", [{}, {"prior_precision": (0.0,)}, {"forgetting": 0.8}, {"basis": "poly:0"}])
def test_every_view_shows_something_or_says_why_not(family, changes):
    study = simulated(family, 6)
    study = replace(study, model=replace(study.model, **changes), rivals=(replace(study.model, basis="poly:2"),))
    fit = Fit(study)
    for step in (0, 1, 2, 6):
        fit = fit.follow(go_to(study, step).showing(approximation=True, at=(0.5, 3.0)))
        views = [name for name in VIEWS if can_show(fit.study, name)]
        assert all(scene(fit, [name])[0].marks for name in views)


def test_a_window_solves_no_slow_posterior_between_frames(monkeypatch):
    study = simulated("binomial", 400_000)
    study = replace(study, rivals=(replace(study.model, basis="poly:2"),))
    fit = Fit(study.showing(level=0.99, approximation=True), blocking=False)
    assert not fit.ready
    fit.prepare(unwatched)
    assert fit.ready
    with monkeypatch.context() as patch:
        patch.setattr(type(fit.engine), "posterior", lambda *_, **__: pytest.fail("solved between frames"))
        scene(
            fit, list(VIEWS), ViewState({}, None, Pointer("samples", {"x": 0, "y": 0.5}, {"x": 0.01, "y": 0.01}), True)
        )
    assert {"exact", "rivals"} <= fit.scheduler.pending.keys()
    assert not fit.follow(go_to(fit.study, 300_000)).ready


def irregular():
    x = [2, 8.6165, 8, 5, 1, 6.5, 3.5, 7, 4]
    y = [4.1, 3.7321, 7.9, 6.1, 2.6, 7, 4.7, 7.1, 5.1]
    study = study_of("student:1000000", x, y, "poly:12", precision=0.00025, noise=0.25)
    return replace(study, model=replace(study.model, origin=-1e4))


def test_chains_that_never_part_give_a_note_and_no_picture_of_certainty():
    fit = Fit(irregular())
    assert fit.posterior(9).nodes.effective < 2
    marks = [mark for panel in scene(fit, ["prediction", "posterior"]) for mark in panel.marks]
    assert not any(isinstance(mark, Band | Field) for mark in marks)
    assert any("too irregular" in mark.text for mark in marks if isinstance(mark, Text))


@pytest.mark.parametrize(
    ("study", "cause"),
    [
        (irregular(), "too irregular"),
        (study_of("binomial", range(6), [0, 0, 0, 1, 1, 1], "poly:2", precision=0.0), "grow without end"),
        (study_of("poisson", [1, 2], [3, 4], "poly:4", precision=0.0), "flat prior on the other weights"),
    ],
)
def test_a_missing_likelihood_is_put_down_to_its_own_cause(study, cause):
    (note,) = marks(study.showing(weights=(0, 1)), "likelihood", Text)
    assert cause in note.text
