"""Dates as pandas gives them."""

import json

import numpy as np
import pandas as pd
import pytest

import bayescope as bs
from bayescope_cli.main import main

HOURS = pd.date_range("2024-03-01", periods=24, freq="h", tz="Europe/Berlin")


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
