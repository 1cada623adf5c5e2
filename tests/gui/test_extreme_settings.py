"""Every page and export works, or refuses clearly, at the far ends of the model's settings."""

from dataclasses import replace

import numpy as np
import pytest

from bayescope.scene.views import PAGES, VIEWS, scene
from bayescope.study.fit import Fit
from bayescope.study.lessons import load_lesson
from bayescope.study.stepping import go_to
from bayescope.study.tuning import tune
from bayescope_cli.main import main

EXTREMES = [
    {"prior_precision": (1e34,)},
    {"prior_precision": (1e41,), "prior_mean": (0.5,)},
    {"prior_precision": (1e290,)},
    {"prior_precision": (1e-300,)},
    {"prior_mean": (1e17,)},
    {"prior_mean": (-1e140,), "noise": None},
    {"noise": 1e-100},
    {"noise": 1e100},
    {"forgetting": 1e-300},
]


@pytest.mark.parametrize("settings", EXTREMES, ids=str)
@pytest.mark.parametrize(("lesson", "step"), [("line", 1), ("one-weight", 0), ("rbf", 3), ("nile", 20)])
def test_every_view_has_finite_axes(lesson, step, settings):
    study = go_to(load_lesson(lesson), step)
    fit = Fit(replace(study, model=replace(study.model, **settings)))
    spans = np.array([axis.span for panel in scene(fit, tuple(VIEWS)) for axis in (panel.x, panel.y)])
    assert np.isfinite(spans).all()
    assert (spans[:, 0] < spans[:, 1]).all()


@pytest.mark.parametrize("precision", [1e34, 1e290, 1e-300])
def test_the_window_paints_every_page(start, precision):
    user = start("--lesson", "nile")
    user.type(user.window.model.sliders["prior_precision"].box, str(precision))
    assert user.study.model.prior_precision == (precision,)
    for page in PAGES:
        user.menu(f"page {page}")
        assert np.ptp(user.picture())
        assert not user.message


def test_tuning_from_too_far_away_is_refused_with_the_reason():
    study = load_lesson("nile")
    study = go_to(replace(study, model=replace(study.model, prior_precision=(1e299,))), 20)
    with pytest.raises(ValueError, match="too far from the data's scale"):
        tune(Fit(study))


@pytest.mark.parametrize("suffix", ["png", "svg", "csv", "tex", "py"])
def test_a_pinned_prior_exports(tmp_path, suffix):
    path = tmp_path / f"pinned.{suffix}"
    model = ["--prior-precision", "1e34", "--prior-mean", "900"]
    assert main(["export", "--lesson", "nile", *model, "-o", str(path)]) == 0
    assert path.stat().st_size


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        ("--prior-precision=1e-310", "use 0 for a flat prior"),
        ("--prior-precision=1e305", "too large"),
        ("--noise-precision=1e101", "between"),
        ("--forgetting=0", "above 0"),
    ],
)
def test_beyond_the_ends_a_setting_is_refused_with_the_reason(tmp_path, capsys, option, reason):
    assert main(["export", "--lesson", "line", option, "-o", str(tmp_path / "a.png")]) == 2
    assert reason in capsys.readouterr().err
