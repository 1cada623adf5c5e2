"""Studies with several inputs: edits, batches, files, pictures and exports."""

import runpy
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import bayescope as bs
from bayescope.data.points import Y
from bayescope.data.tables import ReadOptions, read_table
from bayescope.models.model import Model
from bayescope.scene.context import Pointer, ViewState, point_under
from bayescope.scene.marks import Curve, Dots, Field, Role
from bayescope.scene.views import VIEWS, scene
from bayescope.study import edits, sources
from bayescope.study.adjusted import drawn
from bayescope.study.batches import use_as_prior
from bayescope.study.fit import Fit
from bayescope.study.holding import held_texts, hold, parse_input, run_along
from bayescope.study.questions import Questions
from bayescope.study.report import report_for
from bayescope.study.rows import Rows
from bayescope.study.stepping import go_to
from bayescope.study.storage import load_study, save_study
from bayescope_cli.main import main

FLAT = Model(prior_precision=(0.0,), scaled=False, origin=0.0)
INPUTS = ["--x", "load", "--x", "line", "--x", "heat", "--y", "wear"]


def table(count=40, lines="BA", seed=0):
    rng = np.random.default_rng(seed)
    line = np.resize(list(lines), count)
    frame = pd.DataFrame({"load": rng.uniform(1, 10, count), "line": line, "heat": rng.normal(300, 20, count)})
    wear = 2 * frame.load + 0.2 * frame.heat + 9 * (line == "A") + rng.normal(size=count)
    return frame.assign(wear=wear, faults=rng.poisson(frame.load)).round(4)


def rows_of(frame, earlier=None, name="wear.csv", y="wear", **options):
    options = ReadOptions(x="load", others=("line", "heat"), y=y, **options)
    return Rows.of(name, read_table(frame.to_csv(index=False).encode(), options), earlier)


def least_squares(frame):
    groups = [frame.line == name for name in frame.line.unique()[1:]]
    design = np.column_stack([np.ones(len(frame)), frame.load, *groups, frame.heat])
    weights = np.linalg.lstsq(design, frame.wear)[0]
    return weights, (frame.wear - design @ weights).to_numpy()


def dots_of(panel):
    marks = [mark for mark in panel.marks if isinstance(mark, Dots) and mark.role in (Role.DATA, Role.NEWEST)]
    return np.hstack([[mark.x, mark.y] for mark in marks])


FRAME = table()


@pytest.fixture
def study():
    return sources.from_rows(rows_of(FRAME), FLAT)


def test_inputs_are_held_near_their_means_and_at_the_baseline(study):
    assert_allclose(study.slice.values, [FRAME.load.mean(), 0, FRAME.heat.mean()], atol=0.05)


def test_points_are_partial_residuals_about_the_curve_at_the_held_values(study):
    study = run_along(hold(hold(study, 0, 4.0), 1, 1.0), 2)
    prediction, residuals = scene(Fit(study), ["prediction", "residuals"])
    weights, left = least_squares(FRAME)
    level = weights[:3] @ [1, 4, 1]
    (curve,) = (mark for mark in prediction.marks if isinstance(mark, Curve) and mark.role is Role.AFTER)
    assert prediction.x.label == "heat"
    assert_allclose(curve.y, level + weights[3] * curve.x)
    assert_allclose(dots_of(prediction), [FRAME.heat, level + weights[3] * FRAME.heat + left])
    assert_allclose(dots_of(residuals), [FRAME.heat, left], atol=1e-9)
    assert prediction.title == "Prediction, at load = 4, line = A, with 95% bands"
    assert "points, moved there along the fit" in [mark.label for mark in prediction.legend]


def test_counts_are_drawn_as_observed_and_the_plot_says_so():
    (panel,) = scene(Fit(sources.from_rows(rows_of(FRAME, y="faults", family="poisson"))), ["prediction"])
    assert_allclose(dots_of(panel), [FRAME.load, FRAME.faults])
    assert any("as observed" in mark.label for mark in panel.legend)


@pytest.mark.parametrize("along", [0, 2])
@pytest.mark.parametrize(
    ("model", "options"),
    [
        (FLAT, {}),
        (Model("rbf:4"), {"log_y": True, "x_as": "log(x)"}),
        (Model("gp:se,3,5"), {}),
        (Model("poly:1+step:5", family="student:4"), {}),
        (None, {"y": "faults", "family": "poisson"}),
    ],
)
def test_every_view_shows_at_every_stage(model, options, along):
    study = run_along(sources.from_rows(rows_of(FRAME[:12], **options), model), along)
    study = edits.remove_points(study, [3]).showing(at=(study.curve_scales.x_high + 1,))
    pointer = Pointer("samples", {"x": study.curve_scales.x_low, "y": 3.0}, {"x": 0.01, "y": 0.01})
    for step in (0, 1, 11):
        panels = scene(Fit(go_to(study, step)), list(VIEWS), ViewState(pointer=pointer, preview=True))
        assert {panel.x.label for panel in panels if panel.x.link == "x"} == {panels[0].x.label}
        assert study.x_name in panels[0].x.label


def test_edits_give_the_fit_of_the_edited_table(study):
    edited = edits.add_point(hold(hold(study, 1, 1.0), 2, 280.0), 5.0, 70.0)
    edited = edits.set_point(run_along(edited, 2), 0, 333.0, 75.0)
    edited = edits.reorder(edits.restore_points(edits.remove_points(edited, [4, 5]), [0]), "x")
    frame = FRAME.drop(5)
    frame.loc[0, ["heat", "wear"]] = 333.0, 75.0
    frame.loc[99] = 5.0, "A", 280.0, 70.0, 0
    assert_allclose(Fit(edited).belief().mean, least_squares(frame)[0])


def test_all_points_can_be_excluded_and_restored(study):
    emptied = edits.remove_points(study, np.arange(40))
    assert scene(Fit(emptied), list(VIEWS))
    assert_allclose(edits.restore_points(emptied, np.arange(40)).points.table(), study.points.table())


@pytest.mark.parametrize("as_prior", [False, True])
def test_a_batch_brings_a_new_group(study, as_prior):
    later = table(9, "CA", seed=1)
    study = use_as_prior(Fit(study)) if as_prior else study
    grown = sources.add_batch(study, rows_of(later, study.columns, "later.csv"))
    assert scene(Fit(grown), list(VIEWS))
    belief = Fit(go_to(grown, grown.points.count)).belief()
    assert belief.names == ("1", "load", "line: A", "line: C", "heat")
    assert_allclose(belief.mean, least_squares(pd.concat([FRAME, later]))[0])


def test_a_saved_study_keeps_its_inputs_and_its_slice(study, tmp_path):
    study = run_along(hold(edits.remove_points(study, [2]), 1, 1.0), 2)
    save_study(study, tmp_path / "s.bayescope")
    loaded = load_study(tmp_path / "s.bayescope")
    assert (loaded.slice, loaded.columns) == (study.slice, study.columns)
    assert np.array_equal(loaded.points.table(), study.points.table())
    assert np.array_equal(loaded.excluded.table(), study.excluded.table())


def test_predictions_are_at_the_held_values(study):
    study = run_along(hold(hold(study, 0, 4.0), 1, 1.0), 2).showing(at=(310.0,))
    (forecast,) = report_for(Fit(study).belief(), study.view).forecasts
    assert forecast.x == (4, "A", 310)
    assert_allclose(forecast.mean, least_squares(FRAME)[0] @ [1, 4, 1, 310])


def test_a_crowd_is_sampled_and_follows_a_held_value_without_being_placed_anew():
    frame = table(50_000)
    frame.loc[49_999, "wear"] += 50
    fit = Fit(sources.from_rows(rows_of(frame)))
    drawn(fit, 50_000)
    slid = fit.follow(hold(fit.study, 2, 350.0))
    moved = drawn(slid, 50_000).table
    assert_allclose(moved[Y], drawn(Fit(slid.study), 50_000).table[Y])
    assert point_under(slid, Pointer("", {"x": moved[0, -1], "y": moved[Y, -1]}, {"x": 0.01, "y": 0.1})) == 49_999
    panel, _ = scene(slid, ["prediction", "residuals"])
    assert [mark.label[:20] for mark in panel.marks if isinstance(mark, Field)] == ["16,668 of the points"]


def test_a_belief_over_unnamed_inputs_is_refused():
    with pytest.raises(ValueError, match="Linear basis"):
        sources.from_belief(bs.Belief(bs.Linear(2), 1.0, noise_precision=1.0), "b")


def test_a_view_that_outlasts_its_inputs_falls_back(study):
    assert replace(study, view=replace(study.view, along=1, held=(1.0, 7.0, 2.0))).slice.values == (1, 0, 2)


@pytest.fixture
def export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.to_csv("wear.csv", index=False)
    return lambda line: main(["export", "wear.csv", *INPUTS, *line.split()])


def test_exported_tables_hold_all_inputs(export):
    assert export("--table points -o points.csv") == 0
    pd.testing.assert_frame_equal(pd.read_csv("points.csv"), FRAME.drop(columns="faults"))
    assert export("--prior-precision 0 --at 4,a,290 --at 4,a,310 --table prediction -o curve.csv") == 0
    curve = pd.read_csv("curve.csv")
    assert (set(curve.load), set(curve.line)) == ({4}, {"A"})
    weights, _ = least_squares(FRAME)
    assert_allclose(curve["mean"], weights[:3] @ [1, 4, 1] + weights[3] * curve.heat)
    assert export("--at 4,a,290 --at 5,a,310 -o plot.png") == 2


@pytest.mark.parametrize(
    "options", ["--along heat", "--prior-sd 50 --at 4,A,300", "--log-y --x-as log(x) --along heat"]
)
def test_an_exported_script_draws_the_same_points(export, options, monkeypatch):
    monkeypatch.setattr(plt, "show", plt.close)
    assert export(f"{options} -o wear_plot.py") == 0
    script = runpy.run_path("wear_plot.py")
    belief = script["belief"]
    frame = FRAME.assign(**script["held"])
    assert belief.names[2:] == ("line: A", "heat")
    assert_allclose(script["y"], FRAME.wear)
    scale = np.log if "--log-y" in options else np.asarray
    left = scale(FRAME.wear) - scale(belief.predict(FRAME).median)
    assert_allclose(scale(script["moved_y"]) - scale(belief.predict(frame).median), left, atol=1e-3)


def wavy(lines):
    rng = np.random.default_rng(0)
    x = np.linspace(0, 10, 300)
    line = np.resize(list(lines), len(x))
    return pd.DataFrame({"x": x, "line": line}), np.sin(4 * x) + 2 * (line == "b") + rng.normal(0, 0.1, len(x))


@pytest.mark.parametrize("basis", ["gp:matern32", "gp:matern52", "gp:matern32,1,1", "poly:1+gp:matern32"])
def test_a_process_leaves_a_weight_for_each_group(basis):
    belief = bs.fit(*wavy("abcde"), basis=basis)
    at = pd.DataFrame({"x": [5.0, 5.0], "line": ["a", "b"]})
    assert_allclose(belief.predict(at).mean, np.sin(20) + np.array([0, 2]), atol=0.15)


def test_a_new_group_joins_a_process_only_if_that_can_stay_as_it_is():
    inputs, y = wavy("abc")
    later = pd.DataFrame({"x": [5.0], "line": ["d"]})
    at = inputs[::50]
    roomy = bs.fit(inputs, y, basis="gp:se,0.4,1")
    assert_allclose(roomy.update(later, [7.0]).predict(at).mean, roomy.predict(at).mean, atol=1e-3)
    with pytest.raises(ValueError, match="leaves too few of the 200 weights for a new group"):
        bs.fit(inputs, y, basis="gp:matern32,1,1").update(later, [7.0])


@pytest.mark.parametrize(
    ("along", "name", "typed", "shown"),
    [(0, "heat", "2451545.5", "2451545.5"), (0, "heat", "-3", "−3"), (2, "load", "3.14159", "3.14159")],
)
def test_titles_and_answers_show_a_held_value_as_it_was_typed(along, name, typed, shown):
    study = run_along(sources.from_rows(rows_of(FRAME, x_as="log(x)")), along)
    assert len(held_texts(run_along(study, 2))["load"]) <= len("1.234")
    number = study.columns.inputs.index(name)
    study = hold(study, number, parse_input(study, number, typed)).showing(questions=Questions(limits=(70.0,)))
    assert held_texts(study)[name] == shown
    (answer,) = report_for(Fit(study).belief(), study.view).answers
    assert f"{name} = {shown}" in answer
