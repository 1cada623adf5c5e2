"""Families and several inputs as users meet them: defaults, what y may be, saving, and the command line."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit

import bayescope as bs
from bayescope_cli.main import main

RNG = np.random.default_rng(0)
X = RNG.uniform(10, 30, 60)
HEAT = RNG.normal(300, 20, 60)
YS = {
    "binomial": RNG.binomial(1, expit((X - 20) / 3)),
    "poisson": RNG.poisson(np.exp(X / 10)),
    "student": 3 * X + 0.1 * HEAT + RNG.standard_t(4, 60),
}
FRAME = pd.DataFrame({"load": X, "heat": HEAT})


def assert_alike(ours, theirs, sds=0.03):
    ours, theirs = ours.summary(), theirs.summary()
    assert_allclose(ours["mean"] / theirs["sd"], theirs["mean"] / theirs["sd"], atol=sds)
    assert_allclose(ours["sd"], theirs["sd"], rtol=0.03)


@pytest.fixture
def fit(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.assign(**YS).to_csv("all.csv", index=False)

    def fit(line, status=0):
        assert main(["fit", *line.split(), "--json"]) == status
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out)

    return fit


@pytest.mark.parametrize("family", YS)
@pytest.mark.parametrize("basis", ["poly:1", "poly:3", "rbf:5", "sigmoid:3", "spline:5", "fourier:1,PERIOD"])
def test_defaults_do_not_depend_on_the_units_of_x(family, basis):
    def prediction(unit, shift):
        belief = bs.fit(unit * X + shift, YS[family], basis.replace("PERIOD", str(50 * unit)), family=family)
        return belief.predict(unit * np.array([12.0, 25.0]) + shift)

    ours, theirs = prediction(1, 0), prediction(1000, 50_000_000)
    assert_allclose(ours.mean, theirs.mean, atol=0.05 * ours.function_sd.min())


def test_defaults_do_not_depend_on_the_units_of_exposure_or_of_y():
    hours, seconds = (bs.fit(X, YS["poisson"], exposure=np.full(60, size)).predict(20) for size in (2, 7200))
    assert hours.mean == pytest.approx(3600 * seconds.mean, rel=1e-6)
    plain, shifted = (bs.fit(X, unit * YS["student"] + shift, family="student") for unit, shift in [(1, 0), (1e-6, 5)])
    assert_allclose(shifted.mean, 1e-6 * plain.mean + [5, 0], atol=1e-9)


@pytest.mark.parametrize("basis", ["poly:1", "poly:3", "rbf:9"])
def test_the_default_prior_s_probabilities_are_not_all_steps(basis):
    prior = bs.prior_belief(bs.Model(basis, family="binomial"), bs.Scales(10, 30), bs.Columns())
    chances = expit(prior.sample(500, np.random.default_rng(0)) @ prior.basis(np.linspace(10, 30, 50)).T)
    assert np.mean((chances > 0.02) & (chances < 0.98)) > 0.4


def test_separated_data_is_finite_by_default_and_refused_under_a_flat_prior():
    assert np.isfinite(bs.fit(X, X > 20).summary()).all(axis=None)
    for x, y in [(X, X > 20), ([0, 1, 1, 2], [0, 0, 1, 1]), (X, 0 * X)]:
        with pytest.raises(ValueError, match="perfectly separated"):
            bs.fit(x, y, family="binomial", prior_sd=np.inf).predict(1.0)


@pytest.mark.parametrize("family", YS)
@pytest.mark.parametrize("basis", ["poly:1", "rbf:4"])
def test_batches_that_widen_the_range_give_the_default_fit_of_all_the_points(family, basis):
    order = np.argsort(X)
    belief = bs.fit(X[order[:30]], YS[family][order[:30]], basis, family=family)
    for index in order[30:33]:
        belief = belief.update(X[index], YS[family][index])
    belief = belief.update(X[order[33:]], YS[family][order[33:]])
    ours, theirs = belief.predict([12, 28]), bs.fit(X, YS[family], basis, family=family).predict([12, 28])
    assert_allclose(ours.mean / theirs.function_sd, theirs.mean / theirs.function_sd, atol=0.05)


@pytest.mark.parametrize(
    ("y", "keywords", "family"),
    [
        ([0, 1] * 4, {}, "binomial"),
        ([True, False] * 4, {}, "binomial"),
        (["Fail", "pass"] * 4, {}, "binomial"),
        ([0, 1, 0, 1, 0, 1, 0], {}, "gaussian"),
        ([1] * 8, {}, "gaussian"),
        ([0, 1, 2, 1] * 2, {}, "gaussian"),
        (["0.5", "1.5"] * 4, {}, "gaussian"),
        ([0, 1] * 4, {"family": "gaussian"}, "gaussian"),
        ([0, 1] * 4, {"noise_sd": 0.5}, "gaussian"),
        ([0, 1] * 4, {"sd": 0.5}, "gaussian"),
        ([0, 3], {"trials": 4}, "binomial"),
        ([0, 3], {"exposure": 4}, "poisson"),
    ],
)
def test_the_family_that_y_implies(y, keywords, family):
    assert bs.fit(np.arange(len(y)), y, **keywords).engine.family.name == family


def test_words_are_remembered_from_batch_to_batch():
    words = np.array(["cracked", "whole"])[YS["binomial"]]
    belief = bs.fit(X[:40], words[:40], success="whole").update(X[40:], words[40:])
    assert_alike(belief, bs.fit(X, YS["binomial"]))
    with pytest.raises(ValueError, match="two outcomes"):
        belief.update(20.0, "bent")


@pytest.mark.parametrize(
    ("y", "keywords", "cause"),
    [
        ([0, 1, 2], {"family": "binomial"}, "position 2, 2 successes out of 1"),
        ([0, 5, 1], {"trials": 4}, "position 1, 5 successes out of 4"),
        ([0, 1, 1], {"trials": [1, 2.5, 1]}, "position 1, a number of trials"),
        ([0, -1, 1], {"family": "poisson"}, "position 1, a number of events"),
        ([0.5, 1, 1], {"family": "poisson"}, "position 0, a number of events"),
        ([0, 1, 1], {"exposure": [1, 1, 0]}, "exposure must be above 0, and is not at position 2"),
        ([0, 1, 1], {"family": "poisson", "noise_sd": 1}, "no noise to set"),
        ([0, 1, 1], {"family": "poisson", "sd": 1}, "sd does not apply"),
        ([0, 1, 1], {"family": "poisson", "trials": 2}, "trials goes with"),
        ([0, 1, 1], {"family": "student:0"}, "degrees of freedom"),
        ([0, 1, 1], {"family": "gamma"}, "not a family"),
        (["a", "b", "a"], {}, 'give family="binomial"'),
    ],
)
def test_a_y_or_a_setting_that_cannot_be_is_named(y, keywords, cause):
    with pytest.raises(ValueError, match=cause):
        bs.fit([1, 2, 3], y, **keywords)


def test_single_points_are_checked_too():
    belief = bs.fit(X, YS["poisson"], exposure=2)
    with pytest.raises(ValueError, match="give exposure="):
        belief.update(20.0, 3)
    with pytest.raises(ValueError, match="whole number"):
        bs.fit(X, YS["binomial"]).update(20.0, 0.5)


def test_changing_the_arrays_afterwards_does_not_change_the_belief():
    x, y = X.copy(), YS["student"].copy()
    belief = bs.fit(x, y, family="student")
    y[:] = 0
    assert_allclose(belief.mean, bs.fit(X, YS["student"], family="student").mean)


def test_student_noise_can_have_each_point_s_own_scale():
    ours = bs.fit(X, YS["student"], family="student", sd=np.full(60, 2.0))
    known = bs.fit(X, YS["student"], family="student", noise_sd=2)
    assert_alike(ours, known)
    assert_allclose(ours.predict(20, sd=2).interval(), known.predict(20).interval(), rtol=1e-3)


def test_a_rate_far_beyond_the_data_has_quantiles_but_no_mean_to_trust():
    prediction = bs.fit([0, 1, 2], [1, 2, 4], family="poisson").predict([1, 40])
    assert np.isfinite(prediction.mean).tolist() == [True, False]
    assert np.isfinite(prediction.function_interval()).all()


def test_very_many_inputs_are_predicted_as_few_are():
    belief = bs.fit(X, YS["poisson"], family="poisson")
    many, few = belief.predict(np.linspace(10, 30, 5001)), belief.predict([10, 30])
    assert_allclose(many.mean[[0, -1]], few.mean, atol=0.02 * few.function_sd.min())
    assert_allclose(many.function_sd[[0, -1]], few.function_sd, rtol=0.05)


@pytest.mark.parametrize("family", YS)
def test_a_saved_belief_holds_its_points_once_and_goes_on_exactly(family, fit, tmp_path):
    table = pd.read_csv("all.csv")
    for number in range(3):
        table[20 * number : 20 * number + 20].to_csv(f"{number}.csv", index=False)
    columns = f"--x load --x heat --y {family} --family {family} --at 20,300"
    fit(f"0.csv {columns} --save b.json")
    fit("1.csv --from b.json --save b.json")
    result = fit("2.csv --from b.json --save b.json --at 20,300")
    ours, theirs = result["predictions"][0], fit(f"all.csv {columns}")["predictions"][0]
    assert ours["mean"] == pytest.approx(theirs["mean"], abs=0.03 * theirs["function_sd"])
    assert ours["x"] == [20, 300]
    assert (tmp_path / "b.json").read_text(encoding="utf-8").count(str(table.heat[0])) == 1
    loaded = bs.Belief.load("b.json")
    assert loaded.mean.tolist() == [weight["mean"] for weight in result["weights"]]
    assert [batch.statistics.kept for batch in loaded.record.batches] == [20, 40, 60]
    assert "its family is" in fit("2.csv --from b.json --family student:9", status=2)


@pytest.mark.parametrize("damage", [{"y": [7.0]}, {"x": []}, {"weight": [-1.0]}, {"share": [1.0, 1.0]}])
def test_a_belief_with_impossible_points_is_refused(damage):
    content = json.loads(bs.fit([1.0], [1], family="binomial").to_json())
    content["statistics"]["runs"][0] |= damage
    with pytest.raises(ValueError, match="damaged"):
        bs.Belief.from_json(json.dumps(content).encode())


def test_several_inputs_give_least_squares_under_a_flat_prior_and_are_named():
    belief = bs.fit(FRAME, YS["student"], "poly:2", prior_sd=np.inf)
    design = np.column_stack([np.ones(60), X, X**2, HEAT])
    assert_allclose(belief.mean, np.linalg.lstsq(design, YS["student"])[0], rtol=1e-9)
    assert list(belief.summary().index) == ["1", "load", "load²", "heat", "noise sd"]
    assert_allclose(belief.basis(FRAME), design)
    assert_allclose(bs.fit(FRAME.to_numpy(), YS["student"], "poly:2", prior_sd=np.inf).mean, belief.mean)


def test_a_table_s_columns_are_matched_by_name():
    belief = bs.fit(FRAME, YS["student"])
    assert_allclose(
        belief.predict(FRAME[["heat", "load"]].assign(other="a")).mean, belief.predict(FRAME.to_numpy()).mean
    )
    with pytest.raises(ValueError, match="no column 'heat'"):
        belief.predict(FRAME[["load"]])


def test_the_first_of_several_inputs_may_be_a_date():
    frame = pd.DataFrame({"day": pd.Timestamp("2024-01-01") + pd.to_timedelta(X, "D"), "heat": HEAT})
    assert_allclose(bs.fit(frame, YS["student"]).predict(frame).mean, bs.fit(FRAME, YS["student"]).predict(FRAME).mean)


def test_the_default_prior_does_not_depend_on_the_units_of_a_further_input():
    plain, scaled = (bs.fit(FRAME * [1, unit], YS["binomial"]) for unit in (1, 1e-6))
    assert_allclose(scaled.mean * [1, 1, 1e-6], plain.mean, rtol=1e-6)


def test_json_gives_a_rate_with_its_band_and_whole_numbers_for_a_new_count(fit):
    result = fit("all.csv --x load --y poisson --family poisson --at 20")
    (prediction,) = result["predictions"]
    assert prediction["lower"] < prediction["function_lower"] < prediction["mean"] < prediction["function_upper"]
    assert prediction["mean"] == pytest.approx(np.exp(2), abs=3 * prediction["function_sd"])
    assert all(prediction[key] == round(prediction[key]) for key in ("lower", "median", "upper"))
    assert (result["family"], result["noise_sd"], result["noise_scale"]) == ("poisson", None, None)


def test_a_prediction_needs_a_value_for_each_input(fit):
    for at in ("20", "20,1,2"):
        assert "a value for each of load, heat" in fit(f"all.csv --x load --x heat --y student --at {at}", status=2)


@pytest.mark.parametrize("prior_mean", [300, 1e3, 1e4, 1e6])
def test_counts_far_below_their_prior_find_the_peak(prior_mean):
    x = np.array([1.0, 2, 3])
    y = np.array([1, 2, 3])
    prior_sd = np.array([2, 0.4])
    belief = bs.fit(x, y, family="poisson", prior_mean=[prior_mean, 0], prior_sd=list(prior_sd))
    design = np.column_stack([np.ones(3), x])
    rates = np.exp(design @ belief.mean)
    slope = design.T @ (y - rates) - (belief.mean - [prior_mean, 0]) / prior_sd**2
    curvature = design.T * rates @ design + np.diag(prior_sd**-2.0)
    assert slope @ np.linalg.solve(curvature, slope) < 0.1**2  # the distance to the peak, in sds


def small_fit(options):
    x = np.arange(12.0)
    return bs.fit(x, x % 2 if options.get("family") == "binomial" else 1 + x % 3, **options)


EVERY_READING = [{}, {"log_y": True}, {"family": "student"}, {"family": "binomial"}, {"family": "poisson"}]


@pytest.mark.parametrize("options", EVERY_READING)
def test_a_missing_y_has_no_score_and_an_infinite_one_is_impossible(options):
    prediction = small_fit(options).predict(np.full(4, 3.0))
    y = [1.0, np.nan, -np.inf, np.inf]
    assert_allclose(prediction.log_density(y), [prediction.log_density(1.0)[0], np.nan, -np.inf, -np.inf])
    assert_allclose(prediction.cdf(y), [prediction.cdf(1.0)[0], np.nan, 0, 1])


@pytest.mark.parametrize("options", EVERY_READING)
@pytest.mark.parametrize("x", [3.0, [3.0, 4.0, 5.0]])
def test_a_prediction_refuses_y_of_another_length(options, x):
    with pytest.raises(ValueError, match="one y for all the inputs, or one for each"):
        small_fit(options).predict(x).log_density([1.0, 1.0])
