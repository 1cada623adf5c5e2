"""Dates as pandas gives them."""

import json

import numpy as np
import pandas as pd
import pytest

import bayescope as bs
from bayescope_cli.main import main

HOURS = pd.date_range("2024-03-01", periods=24, freq="h", tz="Europe/Berlin")
TABLE = pd.DataFrame({"time": HOURS, "load": np.arange(24.0) % 7})


@pytest.mark.parametrize("stamps", [HOURS, pd.Series(HOURS)], ids=["index", "column"])
def test_a_later_table_without_a_zone_is_read_in_that_of_the_fitted_dates(stamps, tmp_path, capsys):
    bs.fit(stamps, np.arange(24.0), noise_sd=0.1).save(tmp_path / "belief.json")
    (tmp_path / "later.csv").write_text("x,y\n2024-03-02 06:00,30\n2024-03-02 07:00,31\n2024-03-02 08:00,32\n")
    assert main(["fit", str(tmp_path / "later.csv"), "--from", str(tmp_path / "belief.json"), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["weights"][1]["mean"] == pytest.approx(1, abs=1e-4)
    assert result["origin"].endswith("00:00:00+01:00")


def test_dates_can_be_suggested_and_their_slope_is_found_as_x():
    belief = bs.fit(HOURS[:12], np.arange(12.0) % 5)
    assert belief.suggest(HOURS) == HOURS[-1]
    assert belief.marginal("x").mean == belief.marginal("per hour").mean


def test_later_dates_without_a_zone_are_in_that_of_the_data():
    hours = np.arange(24.0)
    belief = bs.fit(HOURS, hours, noise_sd=0.01)
    on_the_clock = HOURS.tz_localize(None)
    for dates in (HOURS, HOURS.tz_convert("UTC"), on_the_clock, pd.Series(on_the_clock), on_the_clock.to_numpy()):
        assert belief.predict(dates).mean == pytest.approx(hours, abs=1e-3)
        assert belief.update(dates, hours).mean == pytest.approx(belief.mean, abs=1e-3)
    for date in (HOURS[6].to_pydatetime(), on_the_clock[6].to_pydatetime()):
        assert belief.predict(date).mean == pytest.approx(6, abs=1e-3)


@pytest.mark.parametrize("family", ["gaussian", "student"])
def test_rows_that_begin_with_a_date_are_read_as_a_table_is(family):
    y = np.arange(24.0) % 5
    belief = bs.fit(TABLE, y, family=family)
    expected = belief.predict(TABLE).mean
    rows = list(TABLE.itertuples(index=False, name=None))
    assert belief.predict(rows).mean == pytest.approx(expected)
    assert belief.predict(TABLE.to_numpy()).mean == pytest.approx(expected)
    assert belief.predict(rows[3]).mean == pytest.approx(expected[3])
    assert belief.predict(("2024-03-01 03:00", 3)).mean == pytest.approx(expected[3])
    assert belief.update(rows, y).mean == pytest.approx(belief.update(TABLE, y).mean)


def test_a_suggestion_from_a_table_has_its_date():
    y = np.arange(12.0) % 5
    assert bs.fit(TABLE[["time"]][:12], y).suggest(TABLE[["time"]]) == HOURS[-1]
    candidates = TABLE.assign(load=3.0)
    assert bs.fit(TABLE[:12], y).suggest(candidates) == (HOURS[-1], 3.0)
    grouped = TABLE.assign(load=["low", "high"] * 12)
    assert bs.fit(grouped[:12], y).suggest(grouped[1::2]) == (HOURS[-1], "high")


@pytest.mark.parametrize("date", ["2024-03-01", HOURS[3], np.datetime64("2024-03-01")])
def test_a_lone_date_is_its_own_suggestion(date):
    assert bs.fit(HOURS, np.arange(24.0) % 5).suggest(date) == date


@pytest.mark.parametrize("step", ["h", "D", "YS"])
@pytest.mark.parametrize("x", ["2025", "20240301", ["2025"], 2025, 2025.5, [2025], np.arange(2025, 2026)])
def test_a_year_or_digits_are_not_taken_for_the_time_since_1970(x, step):
    y = np.arange(24.0) + np.arange(24) % 2
    table = TABLE.assign(time=pd.date_range("2000-01-01", periods=24, freq=step))
    belief = bs.fit(table["time"], y)
    first = np.ravel(x).tolist()[0]
    for use in (
        lambda: belief.predict(x),
        lambda: belief.update(x, 3.0),
        lambda: belief.crossing(40).cdf(x),
        lambda: bs.fit(table, y).predict((first, 1.0)),
        lambda: bs.fit(table, y).update({"time": first, "load": 1.0}, 3.0),
    ):
        with pytest.raises(ValueError, match=r"x holds dates, .*\d{4}-\d\d-\d\d"):
            use()


def test_other_numbers_count_from_1970_and_any_date_is_taken():
    y = np.arange(24.0) % 5
    recent = bs.fit(pd.date_range("2024-01-01", periods=24), y)
    assert recent.predict(19723).mean == pytest.approx(recent.predict("2024-01-01").mean)
    assert np.isnan(recent.crossing(9).cdf(np.nan))
    assert recent.update("1975-07-19", 1.0).count == 25
    old = bs.fit(pd.date_range("1975-01-01", periods=24), y)
    assert old.predict(2025).mean == pytest.approx(old.predict("1975-07-19").mean)


SPRING = pd.date_range("2024-03-30", periods=60, freq="h", tz="Europe/Berlin")


@pytest.mark.parametrize("form", [pd.Series, list, lambda stamps: [str(stamp) for stamp in stamps]])
@pytest.mark.parametrize("way", ["fit", "batch", "points", "rows"])
def test_summer_time_is_learned_however_the_dates_come(form, way):
    y = np.arange(60.0)
    if way == "fit":
        belief = bs.fit(form(SPRING), y, noise_sd=0.01)
    elif way == "rows":
        belief = bs.fit(pd.DataFrame({"time": form(SPRING[:20]), "load": y[:20] % 3}), y[:20], noise_sd=0.01)
    else:
        belief = bs.fit(form(SPRING[:20]), y[:20], noise_sd=0.01)
    if way == "batch":
        belief = belief.update(form(SPRING[20:]), y[20:])
    elif way != "fit":
        for stamp, value in zip(form(SPRING[20:]), y[20:], strict=True):
            belief = belief.update((stamp, 0.0) if way == "rows" else stamp, value)
    for text, hours in (("2024-03-30 10:00", 10), ("2024-04-01 10:00", 57)):
        assert belief.predict((text, 0.0) if way == "rows" else text).mean == pytest.approx(hours, abs=1e-3)


def test_a_date_whose_number_looks_like_a_year_can_be_asked_for(tmp_path, capsys):
    days = pd.date_range("2024-01-01", periods=20)
    y = np.arange(20.0) + np.resize([0.1, -0.1], 20)
    pd.DataFrame({"day": days, "y": y}).to_csv(tmp_path / "a.csv", index=False)
    assert main(["fit", str(tmp_path / "a.csv"), "--at", "1975-06-01", "--json"]) == 0
    (forecast,) = json.loads(capsys.readouterr().out)["predictions"]
    assert forecast["mean"] == pytest.approx(bs.fit(days, y).predict("1975-06-01").mean)
