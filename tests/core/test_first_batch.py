"""Defaults that were scaled to a first batch stay weak, however little it showed."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import bayescope as bs
from bayescope.study.edits import remove_points
from bayescope.study.fit import Fit
from bayescope.study.rows import Rows
from bayescope.study.sources import add_batch, from_belief, from_rows
from bayescope.study.stepping import go_to

FIRST = 6
"""The rows of the first batch."""


def table(unvaried, level=2021.0, count=40):
    """In its first rows, the `unvaried` columns hold one value, which lies within the later ones."""
    rng = np.random.default_rng(0)
    x = pd.DataFrame(level + rng.uniform(-2, 2, (count, 3)), columns=["day", "heat", "load"])
    x["site"] = np.resize(["a", "b", "c"], count)
    for name in unvaried:
        x.loc[: FIRST - 1, name] = "a" if name == "site" else level
    numbers = x[["day", "heat", "load"]].to_numpy() - level
    return x, 20 + numbers @ [0.5, -1.0, 0.3] + (x["site"] == "b") + rng.normal(0, 0.3, count)


def in_two_batches(x, y, *arguments, **options):
    return bs.fit(x[:FIRST], y[:FIRST], *arguments, **options).update(x[FIRST:], y[FIRST:])


@pytest.mark.parametrize("level", [0.0, 2021.0])
@pytest.mark.parametrize("unvaried", [["day"], ["heat"], ["day", "load"], ["day", "heat", "load", "site"]])
@pytest.mark.parametrize("options", [{}, {"forgetting": 0.95}, {"family": "student:30"}])
def test_two_batches_give_the_slopes_of_one(unvaried, level, options):
    x, y = table(unvaried, level)
    whole = bs.fit(x, y, **options)
    parts = in_two_batches(x, y, **options)
    sds = np.sqrt(whole.covariance.diagonal())
    assert_allclose(parts.mean[1:] / sds[1:], whole.mean[1:] / sds[1:], atol=0.1)
    assert_allclose(np.sqrt(parts.covariance.diagonal())[1:], sds[1:], rtol=0.05)


@pytest.mark.parametrize("unvaried", [["day"], ["heat"], ["day", "heat"]])
@pytest.mark.parametrize("basis", ["poly:2", "spline:5", "gp:matern52,2,1"])
def test_the_new_range_loses_nothing_of_the_first_batch(basis, unvaried):
    x, y = table(unvaried)
    if "day" not in unvaried:
        x.loc[:1, "day"] = 2019.0, 2023.0
    parts = in_two_batches(x, y, basis, noise_sd=0.3)
    afresh = bs.Belief.of(parts.engine, parts.engine.empty(), record=parts.record).update(x, y)
    assert afresh.record.scales == parts.record.scales
    assert_allclose(parts.predict(x).mean, afresh.predict(x).mean, rtol=1e-9)
    assert_allclose(parts.log_evidence, afresh.log_evidence, rtol=1e-8)


def test_without_a_constant_the_new_range_is_exact_too():
    x, y = table(["heat"], level=3.0)
    x = x.drop(columns="site")
    parts = in_two_batches(x, y, "slope", prior_precision=0.0, noise_sd=0.3)
    assert_allclose(parts.mean, np.linalg.lstsq(x, y, rcond=None)[0], rtol=1e-9)


def test_single_points_and_a_saved_belief_set_the_range_too(tmp_path):
    x, y = table(["heat"])
    bs.fit(x[:FIRST], y[:FIRST]).save(tmp_path / "belief.json")
    belief = bs.Belief.load(tmp_path / "belief.json")
    for row, value in zip(x[FIRST:].itertuples(index=False), y[FIRST:], strict=True):
        belief = belief.update(tuple(row), value)
    assert_allclose(belief.mean[1:], bs.fit(x, y).mean[1:], atol=0.01)


def test_one_day_a_batch_has_that_day_as_its_origin_and_learns_the_trend():
    days = np.repeat(np.arange(10), 3)
    x = pd.DataFrame({"day": pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D"), "site": list("abc") * 10})
    y = 20 + 0.5 * days + np.tile([0, 1, 2], 10) + np.random.default_rng(0).normal(0, 0.3, 30)
    belief = bs.fit(x[:3], y[:3])
    for start in range(3, 30, 3):
        belief = belief.update(x[start : start + 3], y[start : start + 3])
    assert_allclose(belief.mean, bs.fit(x, y).mean, atol=0.01)


def test_a_process_whose_length_one_x_could_not_tell_refuses_to_go_on():
    days = pd.date_range("2024-01-01", periods=30)
    y = 5 + np.sin(np.arange(30) / 3)
    with pytest.raises(ValueError, match="state the length"):
        bs.fit(days[:1], y[:1], "gp", noise_sd=0.05).update(days[1:], y[1:])
    stated = bs.fit(days[:1], y[:1], "gp:matern52,7d,1", noise_sd=0.05).update(days[1:], y[1:])
    assert_allclose(stated.predict(days[[5, 14]]).mean, y[[5, 14]], atol=0.05)


@pytest.mark.parametrize("unvaried", [["day"], ["heat"]])
def test_a_study_that_goes_on_from_a_belief_sets_the_range_and_gives_it_up_again(unvaried):
    x, y = table(unvaried)
    first = bs.fit(x[:FIRST], y[:FIRST], noise_sd=0.3)
    _, later = first.read(x[FIRST:], y[FIRST:])
    study = add_batch(from_belief(first, "first"), Rows("later", first.record.columns, later.x, later.y))
    assert_allclose(Fit(go_to(study, len(later.y))).belief().mean, first.update(x[FIRST:], y[FIRST:]).mean, rtol=1e-8)
    emptied = remove_points(study, np.arange(len(later.y)))
    assert_allclose(Fit(emptied).belief().predict(x[:FIRST]).mean, first.predict(x[:FIRST]).mean, rtol=1e-8)
    assert emptied.scales == first.record.scales


@pytest.mark.parametrize("single", [False, True])
@pytest.mark.parametrize(("basis", "size"), [("gp:se,5,1", 1e-2), ("poly:1", 1e-5)])
def test_beside_a_stated_prior_the_noise_may_grow_far_beyond_the_first_batch_s(basis, size, single):
    x = np.array([0, 2, 4, 6, 8, 10, 1, 3, 5, 7, 9, 1.5, 5.5, 8.5])
    y = np.array([size, -size, 0, size, -size, 0, 1.2, -0.9, 1.1, -1.3, 0.8, -1, -0.7, -1.1])
    belief = bs.fit(x[:FIRST], y[:FIRST], basis, prior_sd=100)
    for point in zip(x[FIRST:].tolist(), y[FIRST:].tolist(), strict=True) if single else [(x[FIRST:], y[FIRST:])]:
        belief = belief.update(*point)
    assert_allclose(belief.summary(), bs.fit(x, y, basis, prior_sd=100).summary(), rtol=1e-3, atol=1e-4)


def test_a_new_group_far_from_the_rest_is_not_held_back_by_a_prior_for_each_weight():
    x = pd.DataFrame({"t": np.arange(12.0), "lot": list("abababcacbca")})
    y = np.array([10.1, 10.3, 9.9, 10.2, 10.0, 10.4, 50.1, 10, 49.9, 10.3, 50, 10.1])
    parts = in_two_batches(x, y, prior_sd=[100, 100, 100])
    assert_allclose(parts.mean, bs.fit(x, y, prior_sd=100).mean, atol=1e-3)


RATES = {"y": [1, 50], "exposure": [1e6, 5], "by": ["rare", "common"]}


def rate_in_one_batch():
    return bs.Rate().update(**RATES)


def rate_in_two_batches():
    return bs.Rate().update(1, exposure=1e6, by="rare").update([50], exposure=[5], by=["common"])


def rate_of_a_known_group():
    first = bs.Rate().update([1, 0], exposure=[1e6, 1e-9], by=RATES["by"])
    return first.update(50, exposure=5.0, by="common")


def rate_in_a_study():
    columns = rate_in_one_batch().record.columns
    rare = Rows("rare", columns, np.zeros(2), np.array([1.0, 60.0]), np.array([1e6, 6e7]))
    common = Rows("common", columns, np.ones(1), np.array([50.0]), np.array([5.0]))
    return Fit(go_to(add_batch(from_rows(rare), common), 3)).belief()


@pytest.mark.parametrize("make", [rate_in_one_batch, rate_in_two_batches, rate_of_a_known_group, rate_in_a_study])
def test_a_rate_s_default_prior_is_weak_for_a_group_far_above_the_rest(make):
    assert_allclose(make().marginal("common").mean, 50.5 / 5, rtol=1e-3)


def test_points_that_are_all_zero_can_be_checked_against_a_stated_prior():
    x = [1.0, 2.0, 3.0]
    assert bs.fit(x, [0, 0, 0], family="student", prior_sd=2).diagnose(x, [0, 0, 0]) == []


def test_under_heavy_tails_most_of_the_points_are_no_outliers_of_a_first_few():
    x = np.linspace(0, 1, 60)
    y = 100 + 5 * x + np.random.default_rng(0).normal(0, 0.3, 60)
    y[:FIRST] = 100 + 1e-6 * np.arange(FIRST)
    assert_allclose(in_two_batches(x, y, family="student").mean, bs.fit(x, y, family="student").mean, atol=0.01)
