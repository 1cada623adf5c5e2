"""Bumps and sigmoids: their width, and how far they predict."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import bayescope as bs
from bayescope.study.report import report

X = np.linspace(0, 9, 60)
Y = 0.5 * X + np.random.default_rng(0).normal(0, 0.2, len(X))
SHAPES = {"rbf": lambda distance: np.exp(-(distance**2) / 2), "sigmoid": lambda distance: 1 / (1 + np.exp(-distance))}


@pytest.mark.parametrize("name", SHAPES)
def test_a_stated_width_gives_the_closed_form(name):
    belief = bs.fit(X, Y, basis=f"{name}:4,1.7", prior_sd=2, noise_sd=0.2)
    design = np.column_stack([np.ones(len(X)), SHAPES[name]((X[:, None] - [0, 3, 6, 9]) / 1.7)])
    precision = design.T @ design / 0.2**2 + np.eye(5) / 2**2
    assert_allclose(belief.mean, np.linalg.solve(precision, design.T @ Y / 0.2**2))


def test_a_width_on_dates_needs_a_unit_and_is_the_same_in_any():
    dates = np.datetime64("2026-01-01") + np.arange(len(X))
    with pytest.raises(ValueError, match="the width needs a unit"):
        bs.fit(dates, Y, basis="rbf:5,12")
    expected = bs.fit(np.arange(len(X)), Y, basis="rbf:5,12").mean
    for width in ("12d", "288h"):
        assert_allclose(bs.fit(dates, Y, basis=f"rbf:5,{width}").mean, expected, rtol=1e-7)


@pytest.mark.parametrize("spec", ["rbf:9,0", "rbf:9,-1", "rbf:9,1e-300", "rbf:9,", "sigmoid:9,1,2", "rbf", "poly:1,2"])
def test_a_bad_width_is_refused(spec):
    with pytest.raises(ValueError, match=r"width must be above 0|should be written|number"):
        bs.fit(X, Y, basis=spec)


@pytest.mark.parametrize("noise", [{}, {"noise_sd": 0.2}])
@pytest.mark.parametrize(
    ("spec", "margin"), [("rbf:9", 1), ("sigmoid:9", 1), ("rbf:9,2", 2), ("rbf:9,0.1", 0.45), ("poly:1+rbf:9", 1)]
)
def test_predictions_end_where_the_basis_levels_off(spec, margin, noise):
    belief = bs.fit(X, Y, basis=spec, **noise)
    x = np.array([[-1.01 * margin, -0.99 * margin], [9 + 0.99 * margin, 9 + 1.01 * margin]])
    known = np.array([[False, True], [True, False]])
    prediction = belief.predict(x)
    ends = (*prediction.interval(), *prediction.function_interval())
    for values in (prediction.mean, *ends, prediction.cdf(1), prediction.log_density(1)):
        assert np.array_equal(np.isnan(values), ~known)
    for values in (prediction.sd, prediction.function_sd):
        assert np.array_equal(np.isinf(values), ~known)
    assert_allclose(prediction.mean[known], belief.basis(x[known]) @ belief.mean)
    assert np.isnan(belief.predict(30.0).mean)


def test_a_saved_belief_with_own_sds_has_no_far_prediction_either(tmp_path):
    bs.fit(X, Y, basis="rbf:9", sd=0.2).save(tmp_path / "belief.json")
    belief = bs.Belief.load(tmp_path / "belief.json")
    assert np.isnan(belief.predict([5, 14]).function_interval()[0]).tolist() == [False, True]
    assert np.isnan(belief.predict([5, 14], sd=0.2).interval()[0]).tolist() == [False, True]


def test_other_bases_and_bumps_of_ones_own_predict_everywhere():
    own = bs.Belief(bs.Gaussian([0, 3, 6, 9], 3), 1, noise_precision=25).update(X, Y)
    assert own.predict(100).mean == pytest.approx(own.mean[0])
    assert np.isfinite(bs.fit(X, Y, basis="spline:5").predict(14).interval()).all()


def test_the_report_says_why_a_prediction_is_missing():
    result = report(bs.fit(X, Y, basis="rbf:9"), at=[5, 14])
    near, far = result.as_json(0)["predictions"]
    assert near["lower"] < 2.5 < near["upper"]
    assert far == dict.fromkeys(far) | {"x": 14}
    (note,) = result.notes
    assert "no prediction" in note
