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


def test_a_table_of_one_other_column_is_refused():
    for belief in (bs.fit(FRAME[["load"]], Y), bs.fit(FRAME["load"].to_numpy(), Y).update(FRAME["load"], Y)):
        with pytest.raises(ValueError, match="no column 'load'"):
            belief.update(FRAME[["heat"]], Y)
        with pytest.raises(ValueError, match="no column 'load'"):
            belief.predict(FRAME[["heat"]])
        assert belief.predict(FRAME["heat"]).mean == pytest.approx(belief.predict(FRAME["heat"].to_numpy()).mean)


@pytest.mark.parametrize(
    "first",
    [linear().update(FRAME.to_numpy(), Y), bs.fit(FRAME.to_numpy(), Y), bs.fit(FRAME.to_numpy(), Y, family="student")],
)
@pytest.mark.parametrize("later", [FRAME[:1], FRAME.iloc[0], dict(FRAME.iloc[0])], ids=["table", "series", "dict"])
def test_the_first_names_after_arrays_are_learned(first, later):
    assert first.predict(FRAME).mean == pytest.approx(first.predict(FRAME.to_numpy()).mean)
    belief = bs.Belief.from_json(first.update(later, Y[0]).to_json())
    assert belief.names == ("1", "load", "heat", "age")
    assert belief.predict(REORDERED).mean == pytest.approx(belief.predict(FRAME.to_numpy()).mean)
    assert belief.update(REORDERED.iloc[1], Y[1]).mean == pytest.approx(belief.update(FRAME[1:2], Y[1]).mean)


def test_a_misspelt_column_is_refused_among_names_like_those_of_arrays():
    belief = bs.fit(FRAME.set_axis(["x1", "x2", "x3"], axis=1), Y)
    with pytest.raises(ValueError, match="no column 'x1'"):
        belief.predict(FRAME.set_axis(["x2", "x_1", "x3"], axis=1))


def test_dates_in_text_are_never_taken_for_groups():
    table = pd.DataFrame({"line": ["EU", "NA"] * 15, "day": DAYS.strftime("%Y-%m-%d"), "load": FRAME["load"]})
    belief = bs.fit(table, Y)
    assert belief.names == ("1", "day per day", "line: NA", "load")
    assert belief.mean == pytest.approx(bs.fit(table.assign(day=DAYS), Y).mean)
    with pytest.raises(ValueError, match="put 'day' first"):
        bs.fit(table[["load", "day"]], Y)
    assert len(bs.fit(table[["load", "day"]].astype({"day": "category"}), Y).names) == 31
