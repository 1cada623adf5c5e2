"""Beliefs and predictions as a notebook shows them."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import PathCollection, QuadMesh
from matplotlib.dates import date2num
from matplotlib.figure import Figure

import bayescope as bs

X = np.linspace(1, 50, 40)
Y = 3 * X**1.5 * np.exp(np.random.default_rng(0).normal(0, 0.1, len(X)))


@pytest.fixture
def axes():
    return Figure().add_subplot()


def dots(axes):
    found = np.vstack([dots.get_offsets() for dots in axes.collections if isinstance(dots, PathCollection)])
    return np.asarray(found[np.argsort(found[:, 0])])


def test_the_update_of_one_quantity_keeps_the_belief_before(axes):
    outcomes = [1, 0, 1, 1]
    bs.plot(bs.Proportion().update(outcomes), np.zeros(4), outcomes, view="belief", ax=axes)
    _, labels = axes.get_legend_handles_labels()
    assert {"before", "after"} <= set(labels)


def test_a_power_law_is_drawn_in_its_own_units_on_logarithmic_axes(axes):
    belief = bs.fit(X, Y, x_as="log(x)", log_y=True)
    assert bs.plot(belief, X, Y, ax=axes) is axes
    assert (axes.get_xscale(), axes.get_yscale()) == ("log", "log")
    assert dots(axes) == pytest.approx(np.column_stack([X, Y]))
    x, y = axes.lines[0].get_data()
    assert y == pytest.approx(belief.predict(x).median, rel=1e-4)


def test_dates_are_matplotlibs_and_names_stay_text(axes):
    days = pd.Series(pd.date_range("2024-01-01", periods=len(X)), name="day")
    cost = pd.Series(Y, name=r"$\per$")
    bs.plot(bs.fit(days, cost), days, cost, ax=axes)
    assert dots(axes)[:, 0] == pytest.approx(date2num(days), abs=1e-6)
    axes.figure.draw_without_rendering()


def test_other_points_are_shown_and_not_absorbed(axes):
    belief = bs.fit(X, Y)
    bs.plot(belief, X, Y + 500, ax=axes)
    x, y = axes.lines[0].get_data()
    assert y == pytest.approx(belief.predict(x).mean)
    assert dots(axes)[:, 1] == pytest.approx(Y + 500)


def test_a_view_of_several_panels_needs_as_many_axes(axes):
    belief = bs.fit(X, Y)
    every = bs.plot(belief, view="marginals", ax=Figure().subplots(2, 2))
    assert [one.get_xlabel() for one in every] == ["w₀, intercept", "w₁, slope", "noise sd σ"]
    with pytest.raises(ValueError, match="3 panels"):
        bs.plot(belief, view="marginals", ax=axes)


def test_one_quantity_is_drawn_as_its_density(axes):
    bs.plot(bs.fit([1, 1, 1, 0], quantity="proportion"), ax=axes)
    x, y = max((line.get_data() for line in axes.lines), key=lambda data: data[1].max())
    assert y == pytest.approx(np.maximum(20 * x**3 * (1 - x), 0), abs=1e-6)


def test_a_wrong_view_lists_the_right_ones(axes):
    with pytest.raises(ValueError, match=r"choose from .*residuals"):
        bs.plot(bs.fit(X, Y), view="residual", ax=axes)


def test_a_belief_and_a_prediction_print_their_numbers():
    belief = bs.fit(pd.Series(X, name="<i>"), Y)
    prediction = belief.predict([10, 20])
    for shown, number in ((belief, belief.mean[1]), (prediction, prediction.interval()[1][1])):
        assert f"{number:.6f}" in repr(shown)
        assert f"{number:.6f}" in shown._repr_html_()
        assert "<i>" not in shown._repr_html_()


@pytest.mark.parametrize(
    "shown",
    [
        bs.Belief(bs.Polynomial(2), 0, noise_precision=1).update(1, 2),
        bs.Belief(bs.Polynomial(1), 1, noise_precision=bs.LogUniform()),
        bs.fit([1], [2]),
        bs.fit(X, Y, sd=np.ones(len(X))).predict(3),
        bs.fit(X, X > 20, family="binomial").predict([3, 4]),
        bs.fit(X, Y, "rbf:5").predict([3, 4e4]),
    ],
)
def test_what_lacks_some_numbers_still_prints(shown):
    assert "mean" in repr(shown)
    assert "<table" in shown._repr_html_()


def test_several_inputs_are_drawn_along_one_with_the_others_held(axes):
    frame = pd.DataFrame({"size": X, "heat": np.cos(X), "line": np.resize(["a", "b"], len(X))})
    belief = bs.fit(frame, Y, x_as="log(x)")
    held = {"size": 30, "line": "b"}
    bs.plot(belief, frame, Y, ax=axes, along="heat", held=held)
    x, y = axes.lines[0].get_data()
    assert (axes.get_xlabel(), axes.get_xscale()) == ("heat", "linear")
    assert y == pytest.approx(belief.predict(held | {"heat": x}).mean)


@pytest.mark.parametrize("view", ["prediction", "posterior"])
def test_a_density_lies_where_the_points_or_the_weights_do(axes, view):
    x = np.geomspace(1, 100, 5000)
    y = 3 * x * np.random.default_rng(0).lognormal(0, 0.1, len(x))
    belief = bs.fit(x, y, x_as="log(x)", log_y=True)
    bs.plot(belief, x, y, view=view, ax=axes)
    if view == "posterior":
        assert (axes.images[0].get_transform() - axes.transData).transform([0.5, 0.5]) == pytest.approx(
            belief.mean, 1e-3
        )
    else:
        (mesh,) = (drawn for drawn in axes.collections if isinstance(drawn, QuadMesh))
        places = np.asarray(mesh.get_coordinates())[:-1, :-1][np.asarray(mesh.get_array()) > 0]
        assert np.median(places[:, 1] / places[:, 0]) == pytest.approx(3, rel=0.1)
