"""Tables whose columns are matched by name, and dates in the forms that Python programs hold them in."""

from datetime import datetime, timedelta, timezone

import numpy as np
import pandas as pd
import pytest

import bayescope as bs

RNG = np.random.default_rng(0)
FRAME = pd.DataFrame({"load": RNG.normal(0, 1, 30), "heat": RNG.normal(500, 100, 30), "age": RNG.normal(9, 2, 30)})
Y = (FRAME @ [2, 0.01, -1]).to_numpy() + RNG.normal(0, 0.1, 30)
REORDERED = FRAME[["age", "load", "heat"]]
DAYS = pd.date_range("2024-03-01", periods=30)
FORMS = {
    "datetimes": lambda days: list(days.to_pydatetime()),
    "dates": lambda days: pd.Series(days.date),
    "timestamps": tuple,
    "numpy's": lambda days: list(days.to_numpy()),
    "text": lambda days: list(days.strftime("%Y-%m-%d")),
    "a column of text": lambda days: pd.Series(days.strftime("%Y-%m-%d %H:%M")),
    "an array of text": lambda days: np.array(list(days.strftime("%Y-%m-%d"))),
    "a table": lambda days: pd.DataFrame({"x": days}),
}


def linear():
    return bs.Belief(bs.Linear(3), prior_precision=1e-6, noise_precision=100)


@pytest.mark.parametrize("belief", [linear().update(FRAME, Y), bs.fit(FRAME, Y)])
def test_reordered_columns_give_the_same_numbers_even_after_saving(belief):
    loaded = bs.Belief.from_json(belief.to_json())
    assert loaded.names == ("1", "load", "heat", "age")
    assert loaded.predict(REORDERED.assign(other="a")).mean == pytest.approx(belief.predict(FRAME.to_numpy()).mean)
    assert loaded.predict(REORDERED.iloc[3]).mean == pytest.approx(Y[3], abs=0.3)
    assert loaded.update(REORDERED, Y).mean == pytest.approx(belief.update(FRAME.to_numpy(), Y).mean)
    with pytest.raises(ValueError, match="no column 'heat'"):
        loaded.predict(FRAME.rename(columns={"heat": "cold"}))


def test_a_belief_on_one_input_takes_its_column_from_a_table():
    belief = bs.fit(FRAME["load"], Y)
    assert belief.predict(REORDERED).mean.tolist() == belief.predict(FRAME["load"]).mean.tolist()
    with pytest.raises(ValueError, match="no column 'load'"):
        belief.predict(FRAME[["heat", "age"]])


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_of_dates_gives_the_same_fit_and_prediction(form):
    expected = bs.fit(DAYS, Y)
    assert bs.fit(form(DAYS), Y).mean == pytest.approx(expected.mean)
    assert expected.predict(form(DAYS)).mean == pytest.approx(expected.predict(DAYS).mean)
    assert expected.update(form(DAYS), Y).mean == pytest.approx(expected.update(DAYS, Y).mean)


def test_dates_in_different_zones_are_the_moments_that_they_name():
    belief = bs.fit(DAYS, np.arange(30) + Y / 1e6)
    moments = [datetime(2024, 3, 2, 12, tzinfo=timezone(timedelta(hours=hours))) for hours in (0, 6)]
    assert belief.predict(moments).mean == pytest.approx([1.5, 1.25], abs=1e-3)
    assert belief.predict("2024-03-02T12:00+06:00").mean == pytest.approx(1.25, abs=1e-3)


@pytest.mark.parametrize("second", ["03/04/2024", 5, None, "2024-02-31", "2024-03-02T12:00Z"])
def test_a_doubtful_date_among_others_is_refused(second):
    with pytest.raises(ValueError, match="cannot be read as dates"):
        bs.fit(DAYS, Y).predict(["2024-03-01", second])
