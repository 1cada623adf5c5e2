"""A step at a known x or date."""

import numpy as np
import pandas as pd
import pytest

import bayescope as bs
from bayescope.models.step_spec import with_offsets
from bayescope.scene.regression.grid import sample_x

X = np.arange(1.0, 41.0)
Y = 2 + 0.05 * X + 1.5 * (X >= 25) + np.random.default_rng(0).normal(0, 0.1, len(X))
FLAT = {"prior_precision": 0, "noise_sd": 0.1}


def least_squares(*columns):
    return np.linalg.lstsq(np.column_stack(np.broadcast_arrays(*columns)).astype(float), Y)[0]


@pytest.mark.parametrize(
    ("basis", "x_as", "columns"),
    [
        ("step:25", None, [1, X >= 25]),
        ("poly:1+step:10+step:2.5e+1", None, [1, X, X >= 10, X >= 25]),
        ("step:25+poly:1", None, [1, X >= 25, X]),
        ("slope+step:25", None, [X, X >= 25]),
        ("poly:1+step:25", "log(x)", [1, np.log(X), X >= 25]),
        ("poly:1+step:25", "1/x", [1, 1 / X, X >= 25]),
    ],
)
def test_a_step_is_a_column_of_ones_from_its_own_x_on(basis, x_as, columns):
    belief = bs.fit(X, Y, basis, x_as=x_as, **FLAT)
    assert belief.mean == pytest.approx(least_squares(*columns))
    assert "step at 25" in belief.names


@pytest.mark.parametrize(
    ("place", "first"),
    [
        ("2024-03-02", 25),
        ("2024-03-01 9:30", 11),
        ("2024-03-01T09:00", 10),
        ("2024-03-01T09:00Z", 11),
        ("2024-03-01 09:00:00+02:00", 9),
        ("2024-03-01T09:00-05:00", 16),
    ],
)
def test_a_date_without_a_zone_is_in_that_of_the_data(place, first):
    dates = pd.Series(pd.date_range("2024-03-01", periods=len(X), freq="h", tz="+01:00"))
    belief = bs.fit(dates, Y, f"step:{place}+poly:0", **FLAT)
    assert belief.mean == pytest.approx(least_squares(1, first <= X))
    columns = belief.record.columns
    anywhere = bs.Model(with_offsets(belief.record.model.basis, columns))
    assert (
        bs.prior_belief(anywhere, belief.record.scales, bs.Columns(time_unit="hour")).basis.jumps == belief.basis.jumps
    )


def test_a_saved_belief_learns_a_step_that_was_yet_to_come():
    early = bs.fit(X[:20], Y[:20], "poly:1+step:25")
    assert early.mean[:2] == pytest.approx(bs.fit(X[:20], Y[:20]).mean)
    later = bs.Belief.from_json(early.to_json()).update(X[20:], Y[20:])
    assert later.mean == pytest.approx(least_squares(1, X, X >= 25), abs=2e-3)


def test_the_class_adds_to_any_basis():
    belief = bs.Belief(bs.Polynomial(1) + bs.Step(25), 0, noise_precision=100.0).update(X, Y)
    assert bs.Belief.from_json(belief.to_json()).mean == pytest.approx(least_squares(1, X, X >= 25))


def test_curves_are_drawn_through_both_sides_of_a_step():
    belief = bs.fit(X, Y, "poly:1+step:24.7")
    x, features = sample_x(belief.basis, (0.0, 41.0), belief.record.scales)
    (before,) = np.flatnonzero(np.diff(features[:, -1]))
    assert x[before : before + 2] == pytest.approx(24.7)


@pytest.mark.parametrize(
    ("basis", "x_as", "cause"),
    [
        ("step", None, "step:X"),
        ("step:24,5", None, "decimal point"),
        ("step:2024-03-01", None, "holds numbers"),
        ("step:3+step:3.0", None, "same place"),
        ("step:-1", "log(x)", "has no value"),
        ("step:-1", "1/x", "only rises or only falls"),
    ],
)
def test_a_bad_step_is_refused_with_the_cause(basis, x_as, cause):
    with pytest.raises(ValueError, match=cause):
        bs.fit(X, Y, basis, x_as=x_as)
