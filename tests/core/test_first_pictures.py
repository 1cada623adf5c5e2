"""What the plots show before there is much to go by, and what they call a model."""

from dataclasses import replace

import numpy as np
import pytest

from bayescope.models.columns import Columns
from bayescope.models.families import columns_for
from bayescope.models.kinds import model_names
from bayescope.models.model import Model
from bayescope.models.scales import Scales
from bayescope.scene.context import ViewState
from bayescope.scene.marks import Band, Curve, Dots, Intervals, Role, Text
from bayescope.scene.views import scene
from bayescope.study.equations import model_lines
from bayescope.study.fit import Fit
from bayescope.study.lessons import load_lesson
from bayescope.study.study import Study
from bayescope.study.view import View


def plain(lesson, step, **changes):
    """A lesson's points and model, without its scenes."""
    return replace(load_lesson(lesson), captions=(), view=View(), step=step, **changes)


def marks(study, view, kind, spans=None):
    panel, *_ = scene(Fit(study), [view], ViewState(spans or {}))
    return [mark for mark in panel.marks if isinstance(mark, kind)]


def test_a_band_that_fills_the_plot_is_a_tint_behind_the_points_to_come():
    study = plain("calibration", 0, model=Model())
    (filling,) = marks(study, "prediction", Band)
    (whole,) = marks(study, "prediction", Band, {"y": (-100, 100)})
    assert filling.opacity < whole.opacity / 3
    (rings,) = marks(study, "prediction", Dots)
    assert rings.shape == "ring"
    assert np.array_equal(rings.y, study.points.table()[1])
    assert all(dots.shape == "disc" for dots in marks(replace(study, step=1), "prediction", Dots))


def test_samples_that_would_be_a_barcode_wait_for_a_zoom():
    study = plain("co2", 0, model=Model("poly:2+fourier:2,1y"))
    assert not marks(study, "samples", Curve)
    assert "zoom out" in marks(study, "samples", Text)[0].text
    assert marks(study, "samples", Curve, {"y": (-3000, 3000)})
    assert marks(replace(study, model=Model()), "samples", Curve)


def test_each_rival_band_has_edges_in_its_colour_unless_it_fills_the_plot():
    study = plain("occam", 8)
    bands = marks(study, "models", Band)
    curves = marks(study, "models", Curve)
    assert [band.series for band in bands] == [0, 1, 2]
    for band in bands:
        for edge in (band.low, band.high):
            assert any(curve.series == band.series and np.array_equal(curve.y, edge) for curve in curves)
    assert not marks(replace(study, step=0), "models", Band, {"y": (-0.1, 0.1)})


def test_a_page_gives_a_message_once_and_a_plot_alone_still_gives_it():
    study = plain("batches", 0).showing(page="batches")
    texts = [mark.text for panel in scene(Fit(study)) for mark in panel.marks if isinstance(mark, Text)]
    assert texts == ["A flat prior needs 1 more point"]
    assert [text.text for text in marks(study, "residuals", Text)] == texts


def test_a_history_begins_with_the_prior():
    study = plain("wrong-prior", 0)
    (dot,) = marks(study, "weights", Dots)
    (bar,) = (mark for mark in marks(study, "weights", Intervals) if mark.role is Role.AFTER)
    assert (*dot.x, *dot.y) == pytest.approx((0, 0.4))
    assert bar.y1 - bar.y0 == pytest.approx(2 * 1.96 / 1000**0.5, rel=0.01)
    assert not marks(replace(study, step=5), "weights", Dots)


@pytest.mark.parametrize(("lesson", "step"), [("batches", 100), ("batches", 120), ("co2", 521), ("nile", 100)])
def test_residuals_take_most_of_their_axis(lesson, step):
    (panel,) = scene(Fit(plain(lesson, step)), ["residuals"])
    largest = max(np.abs(mark.y).max() for mark in panel.marks if isinstance(mark, Dots))
    assert 0.6 < largest / panel.y.span[1] < 1


@pytest.mark.parametrize(
    ("basis", "title"),
    [
        ("poly:1", "Line"),
        ("poly:7", "Polynomial of degree 7"),
        ("rbf:9,0.5", "9 Gaussian bumps of width 0.5"),
        ("poly:2+fourier:2,1y", "Parabola + 2 harmonics of period 1y"),
        ("poly:0+step:2024-03-31T14:30", "Constant + step at 2024-03-31 14:30"),
        ("gp", "Gaussian process"),
        ("poly:1+gp:matern52,7,auto", "Line + Gaussian process (Matérn 5/2, length 7)"),
    ],
)
def test_a_model_has_a_plain_name(basis, title):
    assert Model(basis).title == title


def test_models_of_one_basis_are_named_by_what_differs():
    assert model_names([Model(), Model(forgetting=0.85)]) == ["Line, no forgetting", "Line, forgetting 0.85"]


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
def test_a_prior_that_rounding_makes_singular_gives_pictures_and_an_equation(family):
    sds = [4.7e22, 1.3e22, 1.5e21, 1.1e20, 1.0, 2e17, 5.2e15, 1e14, 1.4e12, 1.4e10, 9.1e7, 3.7e5, 680]
    precisions = tuple(sd**-2 for sd in sds)
    model = Model("poly:12", precisions, scaled=False, origin=45.0, by_weight=True, family=family)
    study = Study(model=model, columns=columns_for(family, Columns()), scales=Scales(-1.0, 1.0))
    assert "w₄ ~ Normal(0, 1²)" in model_lines(study)
    assert len(scene(Fit(study))) == 4
