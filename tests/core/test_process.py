"""Gaussian processes against the dense textbook formulas, and the search for their length and sd."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import gamma, kv

import bayescope as bs
from bayescope.inference.bases.kernels import KERNELS
from bayescope.inference.observations import Observations
from bayescope.models.process_evidence import evidence_of
from bayescope_cli.main import main

RNG = np.random.default_rng(4)
X = RNG.uniform(0, 10, 60)
Y = np.sin(1.2 * X) + 0.1 * X + RNG.normal(0, 0.2, 60)
AT = np.linspace(-8, 25, 67)
SDS = RNG.uniform(0.1, 0.4, 60)
YES_NO = (RNG.random(60) < 1 / (1 + np.exp(-3 * np.sin(X)))) * 1.0
COUNTS = RNG.poisson(np.exp(1.5 + np.sin(X)))


def covariance(kernel, a, b, length, sd):
    """Matérn's kernels come from their general form, with a Bessel function."""
    distance = np.abs(a[:, None] - b) / length
    if kernel == "se":
        return sd**2 * np.exp(-(distance**2) / 2)
    nu = {"matern52": 2.5, "matern32": 1.5}[kernel]
    r = np.sqrt(2 * nu) * np.maximum(distance, 1e-9)
    return sd**2 * 2 ** (1 - nu) / gamma(nu) * r**nu * kv(nu, r)


def dense(prior, y, noise_sd):
    """The mean and the covariance at the last inputs, and the log evidence, from a joint prior covariance."""
    n = len(y)
    seen = prior[:n, :n] + np.eye(n) * noise_sd**2
    gain = np.linalg.solve(seen, prior[:n, n:]).T
    evidence = -(y @ np.linalg.solve(seen, y) + np.linalg.slogdet(2 * np.pi * seen)[1]) / 2
    return gain @ y, prior[n:, n:] - gain @ prior[:n, n:], evidence


def assert_predicts(prediction, mean, joint):
    sd = np.sqrt(joint.diagonal())
    assert np.abs((prediction.mean - mean) / sd).max() < 0.01
    assert prediction.function_sd == pytest.approx(sd, rel=0.003)


@pytest.fixture
def run(capsys):
    def run(*arguments, status=0):
        assert main(["fit", *map(str, arguments)]) == status
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out) if "--json" in arguments else printed.out

    return run


def table(path, x, y):
    pd.DataFrame({"x": x, "y": y}).to_csv(path, index=False)
    return path


@pytest.mark.parametrize("name", ["motorcycle, se", "motorcycle, matern52"])
def test_a_known_curve_agrees(name, reference, run):
    answers = json.loads((reference / "models/answers.json").read_text(encoding="utf-8"))
    (case,) = (each for each in answers if (each["group"], each["name"]) == ("curves", name))
    result = run(reference / "models" / case["file"], *case["arguments"], "--json")
    for ours, theirs in zip(result["predictions"], case["answer"]["predictions"], strict=True):
        assert ours["mean"] == pytest.approx(theirs["mean"], abs=0.002 * theirs["function_sd"])
        assert ours["function_sd"] == pytest.approx(theirs["function_sd"], rel=0.001)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("form", ["poly:1+{}", "{}+poly:1"])
def test_a_sum_with_a_process_is_the_dense_one_within_the_data_and_beyond(kernel, form):
    belief = bs.fit(X, Y, form.format(f"gp:{kernel},1.5,0.8"), prior_sd=[2, 0.3], sd=SDS)
    both = np.append(X, AT)
    mean, joint, evidence = dense(covariance(kernel, both, both, 1.5, 0.8) + 4 + 0.09 * np.outer(both, both), Y, SDS)
    assert_predicts(belief.predict(AT), mean, joint)
    assert belief.log_evidence == pytest.approx(evidence, abs=0.01)
    assert belief.names == ("1", "x")
    assert belief.prior_precision == pytest.approx(np.diag([1 / 4, 1 / 0.09]))


def test_further_inputs_add_slopes_to_a_process():
    other = np.cos(7 * np.append(X, AT)) + 3
    inputs = np.column_stack([np.append(X, AT), other])
    y = Y + 2 * other[:60]
    belief = bs.fit(inputs[:60], y, "gp:se,1.5,0.8", prior_sd=3, noise_sd=0.2)
    prior = covariance("se", inputs[:, 0], inputs[:, 0], 1.5, 0.8) + 9 + 9 * np.outer(other, other)
    assert_predicts(belief.predict(inputs[60:]), *dense(prior, y, 0.2)[:2])
    assert bs.fit(inputs[:60], y, "gp").mean[1] == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize("noise", [25.0, bs.Gamma(2, 0.1)])
def test_every_route_to_a_prediction_includes_what_the_weights_leave_out(noise):
    belief = bs.Belief(bs.GaussianProcess(1.5, 0.8, (0, 10)), 1.0, noise_precision=noise).update(X, Y)
    far = np.sqrt(0.8**2 + belief.covariance.item())
    assert belief.predict([40.0]).function_sd == pytest.approx(far)
    assert belief.predict(40.0).function_sd == pytest.approx(far)
    assert belief.predict([40.0], sd=None if isinstance(noise, bs.Gamma) else 2).function_sd == pytest.approx(far)
    assert belief.replay([40.0], [0.0]).function_sd == pytest.approx(far)
    point = Observations(np.array([40.0]), np.array([0.3]))
    score = belief.predict([40.0]).log_density(0.3)
    assert belief.engine.log_scores(belief.statistics, point) == pytest.approx(score)
    series = belief.engine.series([belief.statistics])
    assert series.log_scores(point) == pytest.approx(score)
    assert series.widest_band(belief.basis.features(point.x)) == pytest.approx(2 * 1.96 * far, rel=0.01)
    if noise == 25:
        assert belief.information_gain([40.0]) == pytest.approx(np.log1p(25 * far**2) / 2)


@pytest.mark.parametrize("kernel", KERNELS)
def test_sampled_functions_have_the_posteriors_covariance_beyond_the_data_too(kernel):
    belief = bs.fit(X, Y, f"gp:{kernel},1.5,0.8", prior_sd=0.1, noise_sd=0.2)
    at = np.array([5, 10.5, 12, 13, 30, 31.0])
    both = np.append(X, at)
    _, joint, _ = dense(covariance(kernel, both, both, 1.5, 0.8) + 0.01, Y, 0.2)
    drawn = np.cov(belief.sample_functions(at, 1500, np.random.default_rng(0)).T)
    sds = np.sqrt(joint.diagonal())
    assert np.abs((drawn - joint) / np.outer(sds, sds)).max() < 0.12


MODELS = {
    "learned noise": (Y, "{}", {}),
    "known noise": (Y, "{}", {"noise_sd": 0.25}),
    "a guess at the noise": (Y, "{}", {"noise_sd": "about 0.3"}),
    "own sds": (Y, "{}", {"sd": SDS}),
    "a sum": (Y, "poly:1+{}", {"prior_sd": [1, 0.2], "prior_mean": [1, 0]}),
    "forgetting": (Y, "{}", {"forgetting": 0.95, "noise_sd": 0.2}),
    "student": (Y, "{}", {"family": "student"}),
    "yes or no": (YES_NO, "{}", {"family": "binomial"}),
    "counts": (COUNTS, "{}", {"family": "poisson"}),
}


@pytest.mark.parametrize("name", MODELS)
def test_no_nearby_length_or_sd_has_more_evidence_than_those_found(name):
    y, form, options = MODELS[name]
    best = bs.fit(X, y, form.format("gp"), **options)
    process = best.basis.process
    slack = 0.05 if "family" in options else 0.0
    for longer, larger in ((1.15, 1), (0.87, 1), (1, 1.25), (1, 0.8), (3, 3), (0.4, 1)):
        other = bs.fit(X, y, form.format(f"gp:se,{process.length * longer},{process.sd * larger}"), **options)
        assert other.log_evidence < best.log_evidence + slack


@pytest.mark.parametrize("count", [40, 600, 5000])
@pytest.mark.parametrize("noise", [None, 20.0])
def test_the_searchs_own_evidence_is_that_of_the_fit(count, noise):
    rng = np.random.default_rng(count)
    x = rng.uniform(0, 10, count)
    points = Observations(x, 1e6 + np.sin(x) + rng.normal(0, 0.2, count))
    model = bs.Model("gp:se,1.5,0.8+fourier:1,0.37", noise=noise)
    scales = model.scales_of(points)
    belief = bs.prior_belief(model, scales, bs.Columns()).update(x, points.y)
    quick = evidence_of(model, scales, bs.Columns(), points).at(1.5, 0.8)
    assert quick == pytest.approx(belief.log_evidence, abs=0.002 if count < 1000 else 2)


def test_what_is_stated_stays_and_the_rest_is_found():
    found = bs.fit(X, Y, "gp").basis.process
    by_length = bs.fit(X, Y, f"gp:se,{found.length}").basis.process
    by_sd = bs.fit(X, Y, f"gp:se,auto,{found.sd}").basis.process
    assert (by_length.length, by_sd.sd) == (found.length, found.sd)
    assert (by_sd.length, by_length.sd) == pytest.approx((found.length, found.sd), rel=0.03)
    assert bs.fit(X, Y, "gp:se,0.3").basis.process.sd < 0.9 * found.sd


def test_what_is_found_depends_neither_on_units_nor_on_order():
    plain = bs.fit(X, Y, "gp").predict(AT)
    scaled = bs.fit(1e-9 * X[::-1] + 1e-6, 1e12 * Y[::-1] - 1e15, "gp").predict(1e-9 * AT + 1e-6)
    assert (scaled.mean + 1e15) / 1e12 == pytest.approx(plain.mean, abs=1e-3)
    assert scaled.sd / 1e12 == pytest.approx(plain.sd, rel=1e-3)


def test_a_length_among_dates_has_a_unit_of_time():
    dates = np.datetime64("2020-01-01") + (X * 86400).astype("timedelta64[s]")
    by_dates = bs.fit(dates, Y, "gp:se,36h,1")
    assert by_dates.predict(dates).mean == pytest.approx(bs.fit(X, Y, "gp:se,1.5,1").predict(X).mean, abs=1e-4)
    with pytest.raises(ValueError, match="the length needs a unit"):
        bs.fit(dates, Y, "gp:se,1.5,1")


def test_ten_noisy_points_are_smoothed_and_not_joined():
    x = np.linspace(0, 6, 10)
    beliefs = [bs.fit(x, np.sin(x) + noise, "gp") for noise in np.random.default_rng(0).normal(0, 0.2, (9, 10))]
    assert np.median([belief.marginal("noise sd").quantile(0.5) for belief in beliefs]) == pytest.approx(0.2, rel=0.4)


@pytest.mark.parametrize(
    ("y", "error"), [(2 * X, 0.01), (0 * X + 3, 0.01), (np.sin(X), 1e-3)], ids=["line", "constant", "no noise"]
)
def test_points_without_noise_are_followed(y, error):
    assert bs.fit(X, y, "gp").predict(X).mean == pytest.approx(y, abs=error)


def test_pure_noise_is_mostly_taken_for_noise():
    swings = [bs.fit(X, noise, "gp").predict(X).mean.std() for noise in np.random.default_rng(1).normal(size=(9, 60))]
    assert np.median(swings) < 0.15


def test_a_few_points_lie_in_their_band():
    for count in (1, 2, 4):
        low, high = bs.fit(X[:count], Y[:count], "gp").predict(X[:count]).interval()
        assert (low < Y[:count]).all()
        assert (Y[:count] < high).all()


@pytest.mark.parametrize("family", ["gaussian", "poisson", "student"])
def test_many_points_give_the_length_of_their_wave(family):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, 6000)
    y = rng.poisson(np.exp(np.sin(2 * x))) if family == "poisson" else np.sin(2 * x) + rng.normal(0, 0.5, len(x))
    assert 0.8 < bs.fit(x, y, "gp", family=family).basis.process.length < 2


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("gp:se,0.01,1", "more than the 199 weights"),
        ("gp:matern12", "not a kernel"),
        ("gp:se,1,1,1", "should be written"),
        ("gp:se,-1,1", "above 0"),
        ("gp:se,1,0", "above 0"),
        ("gp+gp", "only one"),
        ("gp+rbf:199", "weights that are left"),
    ],
)
def test_a_bad_process_is_refused_with_the_cause(spec, cause):
    with pytest.raises(ValueError, match=cause):
        bs.fit(X, Y, spec)


def test_the_report_gives_the_process_and_none_of_its_weights(run, tmp_path):
    path = table(tmp_path / "a.csv", X, Y)
    result = run(path, "--basis", "poly:1+gp:matern52,2,0.5", "--json")
    assert [weight["name"] for weight in result["weights"]] == ["1", "x"]
    assert np.shape(result["covariance"]) == (2, 2)
    assert result["gp"] == {"kernel": "matern52", "length": 2, "length_unit": None, "sd": 0.5}
    assert "Matérn 5/2 kernel, length 2, sd 0.5" in run(path, "--basis", "gp:matern52,2,0.5")


def test_a_saved_belief_keeps_its_length_and_sd_and_refuses_what_it_does_not_reach(run, tmp_path):
    order = np.argsort(np.abs(X - 5))[::-1]
    first, second = order[:40], order[40:]
    saved = tmp_path / "belief.json"
    options = ("--noise-sd", 0.2, "--prior-sd", 2, "--at", 5, "--at", 12, "--json")
    found = run(table(tmp_path / "a.csv", X[first], Y[first]), "--basis", "gp", *options, "--save", saved)["gp"]
    later = run(table(tmp_path / "b.csv", X[second], Y[second]), "--basis", "gp", *options, "--from", saved)
    whole = run(table(tmp_path / "c.csv", X, Y), "--basis", f"gp:se,{found['length']},{found['sd']}", *options)
    assert later["gp"] == found
    for ours, theirs in zip(later["predictions"], whole["predictions"], strict=True):
        assert ours == pytest.approx(theirs, rel=1e-6)
    assert "does not reach" in run(table(tmp_path / "d.csv", X + 5, Y), "--from", saved, status=2)
    assert "its basis is gp (" in run(tmp_path / "b.csv", "--basis", "gp:se,9,1", "--from", saved, status=2)


def test_a_later_batch_of_far_larger_y_leaves_the_process_as_it_was():
    prior = bs.prior_belief(bs.Model("gp"), bs.Scales(0, 10), bs.Columns())
    assert prior.update(X, Y).update(5.0, 1e3).basis == prior.basis


def test_too_short_a_length_is_refused_with_the_limit_that_was_given():
    with pytest.raises(ValueError, match="more than the 20 weights"):
        bs.GaussianProcess(0.01, 1.0, (0, 1), most=20)
