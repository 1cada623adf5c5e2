"""One point means the same in every form, and bad ones are refused as they are in a chunk."""

from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import bayescope as bs

RNG = np.random.default_rng(0)
X = RNG.uniform(1, 9, 60)
Y = 20 + X + RNG.standard_normal(60)
TABLE = pd.DataFrame({"load": X, "heat": RNG.uniform(0, 5, 60), "line": RNG.choice(["a", "b"], 60)})
DAYS = pd.date_range("2024-03-01", periods=60)


def assert_means_the_same(belief, form, twice, shape=(), **keywords):
    """`twice` holds the same input two times, so that it is read as a chunk."""
    ours = belief.predict(form, **keywords)
    theirs = belief.predict(twice, **keywords)
    for name in ("mean", "sd", "function_sd", "median"):
        assert getattr(ours, name).shape == shape
        assert_allclose(getattr(ours, name), getattr(theirs, name)[0], rtol=1e-10)
    assert np.shape(ours.interval()) == np.shape(ours.function_interval()) == (2, *shape)
    assert_allclose(ours.cdf(24.0), theirs.cdf(24.0)[0], rtol=1e-9)
    assert_allclose(ours.log_density(24.0), theirs.log_density(24.0)[0], rtol=1e-9)
    singly = belief.update(form, 24, **keywords).update(form, [25.0], **keywords)
    together = belief.update(twice, [24, 25], **keywords)
    assert_allclose(singly.mean, together.mean, rtol=1e-10)
    assert singly.log_evidence == pytest.approx(together.log_evidence, abs=1e-9)
    assert (singly.record.columns, singly.record.covered) == (together.record.columns, together.record.covered)


@pytest.mark.parametrize("options", [{}, {"noise_sd": 1}, {"basis": "rbf:4"}, {"x_as": "log(x)"}, {"log_y": True}])
def test_one_number_in_any_form(options):
    belief = bs.fit(X, Y, **options)
    for form in (
        3,
        3.0,
        np.float32(3),
        np.uint8(3),
        np.array(3),
        [3],
        (3.0,),
        np.array([3]),
        np.array([[3.0]]),
        pd.Series([3]),
    ):
        assert_means_the_same(belief, form, [3.0, 3.0], np.shape(form))


def test_one_row_in_any_form():
    belief = bs.Belief(bs.Linear(2), 0.01, noise_precision=1.0).update(TABLE[["load", "heat"]].to_numpy(), Y)
    row = np.array([3.0, 1.0])
    for form in ([3, 1.0], (np.float32(3), True), row, row.astype(int), row[None], [[3, 1]], [row], pd.Series(row)):
        assert_means_the_same(belief, form, [row, row], np.shape(form)[:-1])


@pytest.mark.parametrize("options", [{}, {"basis": "rbf:4"}, {"x_as": "log(x)"}])
def test_a_row_with_names_and_groups(options):
    belief = bs.fit(TABLE, Y, **options)
    named = {"line": "b", "other": None, "heat": 1, "load": 3.0}
    for form in (
        named,
        pd.Series(named),
        {**named, "line": " B"},
        (3.0, 1, "b"),
        np.array([3, 1, "b"], object),
        *pd.DataFrame([named])[TABLE.columns].itertuples(index=False),
    ):
        assert_means_the_same(belief, form, pd.DataFrame([named, named]))
    assert_means_the_same(belief, pd.DataFrame([named]), pd.DataFrame([named, named]), (1,))
    assert belief.update({**named, "line": "c"}, 24).names[-1] == "line: c"


def test_groups_that_are_numbers_are_not_taken_for_places():
    table = TABLE.assign(line=pd.Categorical([1, 0] * 30))
    assert_means_the_same(bs.fit(table, Y), [3.0, 1.0, 1], pd.DataFrame([[3.0, 1.0, 1]] * 2, columns=table.columns))


def test_dicts_serve_from_the_first_prediction():
    belief = bs.Belief(bs.Linear(2), 1.0, noise_precision=1.0)
    assert belief.predict({"a": 1.0, "b": 2.0}).sd == pytest.approx(7**0.5)
    assert_allclose(
        belief.update({"a": 1, "b": 2}, 3).update({"b": 0, "a": 1}, 1).mean,
        belief.update([[1, 2], [1, 0]], [3, 1]).mean,
    )


@pytest.mark.parametrize("zone", [None, "Europe/Berlin"])
def test_one_date_in_any_form(zone):
    belief = bs.fit(DAYS.tz_localize(zone), Y, half_life="20d")
    twice = pd.DatetimeIndex(["2024-05-05"] * 2)
    for form in (date(2024, 5, 5), datetime(2024, 5, 5), np.datetime64("2024-05-05"), twice[0], "2024-05-05"):
        assert_means_the_same(belief, form, twice)
    assert_means_the_same(belief, datetime(2024, 5, 5, tzinfo=UTC), twice.tz_localize(UTC))


@pytest.mark.parametrize(
    "options", [{"noise_sd": 1}, {"sd": 2}, {"sd": 2, "log_y": True}, {"noise_sd": 1, "forgetting": 0.9}]
)
def test_a_point_with_its_own_sd(options):
    assert_means_the_same(bs.fit(X, Y, **options), 3.0, [3.0, 3.0], sd=0.5)


@pytest.mark.parametrize(
    ("x", "y", "keywords", "cause"),
    [
        ([1.0, np.nan], 1.0, {}, "NaN"),
        ([1.0, 10**400], 1.0, {}, "real numbers"),
        ([1.0, 2j], 1.0, {}, "real numbers"),
        ([1.0, None], 1.0, {}, "NaN"),
        ([1.0], 1.0, {}, "2 columns"),
        ([1.0, 1e200], 1.0, {}, "overflow"),
        (np.ma.array([1.0, 2.0], mask=[0, 1]), 1.0, {}, "masked"),
        ([1.0, 2.0], np.inf, {}, "infinity"),
        ([1.0, 2.0], 10**400, {}, "real numbers"),
        ([1.0, 2.0], [1.0, 2.0], {}, "differ in length"),
        ([1.0, 2.0], 1.0, {"weight": 0}, "above 0"),
        ([1.0, 2.0], 1.0, {"sd": -1.0}, "above 0"),
        ([1.0, 2.0], 1.0, {"sd": 1.0, "weight": 1.0}, "not both"),
    ],
)
def test_a_bad_point_is_refused_at_once(x, y, keywords, cause):
    with pytest.raises(ValueError, match=cause):
        bs.Belief(bs.Linear(2), 1.0, noise_precision=1.0).update(x, y, **keywords)


@pytest.mark.parametrize("forgetting", [1.0, 0.9])
@pytest.mark.parametrize(
    ("kind", "size"), [(bs.Proportion, None), (bs.Proportion, 3), (bs.Rate, None), (bs.Rate, 0.5), (bs.Mean, None)]
)
@pytest.mark.parametrize("groups", [None, ["a", "b", "a"] * 10])
def test_outcomes_one_at_a_time_equal_a_chunk(kind, size, groups, forgetting):
    y = [0, 1, 1, 1, 0] * 6
    sizes = () if size is None else (size,)
    first = singly = kind(forgetting=forgetting).update(y[:6], *sizes, by=groups and groups[:6])
    for place, outcome in enumerate(y):
        singly = singly.update(outcome, *sizes, by=groups and groups[place])
    together = first.update(y, *sizes, by=groups)
    assert singly.count == together.count == 36
    assert_allclose(singly.summary(), together.summary(), rtol=1e-7)
    assert singly.log_evidence == pytest.approx(together.log_evidence, rel=1e-10)


def test_an_impossible_outcome_is_refused_at_once():
    counted = bs.Proportion().update(1, 2)
    for y, trials in ((2, None), (0.5, None), (-1, None), (3, 2), (1, 2.5), (np.nan, None)):
        with pytest.raises(ValueError, match=r"impossible|whole number|NaN"):
            counted.update(y, trials)
    with pytest.raises(ValueError, match="rules these outcomes out"):
        bs.Proportion(bs.Hypotheses([0.0, 1.0], [0.5, 0.5])).update(1).update(0)
