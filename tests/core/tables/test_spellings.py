from datetime import UTC, datetime

import pytest

from bayescope.data.tables import AmbiguityError, ReadOptions, TableError, parse_stamp, read_table


def column(cells, role, separator="\t", **options):
    rows = [(cell, row) if role == "x" else (row, cell) for row, cell in enumerate(cells)]
    text = "".join(f"{x}{separator}{y}\n" for x, y in [("x", "y"), *rows])
    return read_table(text.encode(), ReadOptions(**options))


def seconds(*fields):
    return datetime(*fields, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "cell",
    [
        *("-1234.5", "-1,234.5", "-1.234,5", "-1 234,5", "-1\u202f234,5", "-1'234.5", "−1234.5", "(1,234.50)"),
        *("1234.5-", "-$1,234.50", "-1.234,50 €", "-1.2345E+03", "-1.2345D+03", "-1234.5*", "-１２３４.５"),
        "-1234,5 p",
        "-" + "0" * 70 + "1234.5",
    ],
)
def test_spelling_does_not_change_a_number(cell):
    assert column([cell, "7"], "y").y.tolist() == [-1234.5, 7]


@pytest.mark.parametrize("cell", ["1,23.5", "0,123", "about 3", "<0.5", "1e999", "True", "10²", "1.2.3", "#DIV/0!"])
def test_what_is_not_quite_a_number_is_skipped(cell):
    reading = column(["1.5", cell, "2.5", "3.5"], "y")
    assert (reading.y.tolist(), reading.skipped) == ([1.5, 2.5, 3.5], 1)


@pytest.mark.parametrize("neighbour", ["1.5", "1.5*"])
def test_long_numbers_are_rounded_correctly_on_every_path(neighbour):
    cells = ["0.000000001234567890123", "9007199254740993", "0.1000000000000000055511151231257827", "5e-324"]
    assert column([*cells, neighbour], "y").y.tolist() == [*map(float, cells), 1.5]


def test_a_comma_before_three_digits_is_a_question():
    with pytest.raises(AmbiguityError, match=r"Line 3: '1,234' .* --decimal") as raised:
        column(["12", "1,234"], "y")
    assert (raised.value.option, raised.value.choices) == ("decimal", (".", ","))
    assert column(["12", "1,234"], "y", decimal=".").y[1] == 1234
    assert column(["12", "1,234"], "y", decimal=",").y[1] == 1.234


def test_a_point_before_three_digits_is_a_question_where_it_may_group_thousands():
    with pytest.raises(AmbiguityError):
        column(["987", "1.024"], "y")
    with pytest.raises(AmbiguityError):
        column(["1.987", "1.024"], "y", separator=";")
    assert column(["987", "1.024"], "y", separator=",").y[1] == 1.024
    assert "--decimal" in column(["1.987", "1.024"], "y").notes[0]


def test_another_column_settles_the_decimal_mark():
    assert read_table(b"x;y\n1.000;2,5\n2.000;3,5\n").x.tolist() == [1000, 2000]


def test_a_cell_far_down_settles_the_decimal_mark():
    assert column(["1,234"] * 1000 + ["0,5"], "y").y[0] == 1.234


def test_a_doubtful_number_far_down_is_a_question():
    with pytest.raises(AmbiguityError, match="Line 1002"):
        column(["1"] * 1000 + ["1,234"], "y")


@pytest.mark.parametrize(
    "cell",
    [
        *("2021-03-14", "2021/3/14", "14.03.2021", "14/03/2021", "3/14/2021", "3/14/21", "14-Mar-21", "20210314"),
        *("14 March 2021", "March 14th, 2021", "Sun, 14 Mar 2021", "14. März 2021", "2021年3月14日", "14MAR2021"),
        *("2021-03-14T01:00:00+01:00", "2021-03-13 19:00 EST", "3/14/2021 12:00 AM", "20210314T000000Z"),
        "Sun Mar 14 00:00:00 2021",
    ],
)
def test_spelling_does_not_change_a_date(cell):
    reading = column([cell], "x")
    assert reading.x_is_date
    assert reading.x[0] == parse_stamp(cell).seconds == seconds(2021, 3, 14)


@pytest.mark.parametrize("cell", ["2021-04", "Apr 2021", "2021M04", "2021-Q2", "Q2 2021", "04/2021", "Apr-21"])
def test_a_month_or_quarter_is_its_first_day(cell):
    assert column([cell], "x").x[0] == seconds(2021, 4, 1)


@pytest.mark.parametrize(
    "text",
    [
        "date time v\n2021-03-14 10:00:30.25 1\n2021-03-14 15:00:00 2\n",
        "date v\n14.03.2021 10:00:30,25 1\n14.03.2021 3:00 PM 2\n",
        "date,time,v\n2021-03-14,10:00:30.25,1\n2021-03-14,15:00,2\n",
    ],
)
def test_a_date_and_its_time_are_one_x(text):
    reading = read_table(text.encode(), ReadOptions(x="date", y="v"))
    assert reading.x.tolist() == [seconds(2021, 3, 14, 10, 0, 30, 250_000), seconds(2021, 3, 14, 15)]


def test_times_without_a_date_are_seconds():
    reading = column(["0:00:05", "25:01:00"], "x")
    assert (reading.x.tolist(), reading.x_is_date) == ([5, 90_060], False)


def test_dates_that_do_not_exist_are_skipped():
    assert column(["2021-02-28", "2021-02-30", "2021-03-01 25:00", "2021-03-02"], "x").skipped == 2


def test_day_or_month_first_is_a_question():
    cells = ["01/01/2021", "03/04/2021"]
    with pytest.raises(AmbiguityError, match=r"Line 3: '03/04/2021' .* --date-order dmy") as raised:
        column(cells, "x")
    assert (raised.value.option, raised.value.choices) == ("date_order", ("dmy", "mdy"))
    assert column(cells, "x", date_order="mdy").x[1] == seconds(2021, 3, 4)


def test_a_date_far_down_settles_the_order():
    assert column(["03/04/2021"] * 1000 + ["03/14/2021"], "x").x[0] == seconds(2021, 3, 4)


@pytest.mark.parametrize(
    "cells",
    [["13/04/2021"] * 1000 + ["04/14/2021"], ["2021-04-13"] * 1000 + ["03/04/2021"], ["21-03-04", "21-03-05"]],
    ids=["mixed orders", "another spelling far down", "year perhaps first"],
)
def test_an_order_is_never_assumed(cells):
    with pytest.raises(AmbiguityError, match="--date-order"):
        column(cells, "x")


def test_typed_dates_follow_the_same_rules():
    assert parse_stamp("2030").seconds == seconds(2030, 1, 1)
    assert parse_stamp("03/04/2021", "dmy").seconds == parse_stamp("03.04.2021").seconds == seconds(2021, 4, 3)
    with pytest.raises(AmbiguityError):
        parse_stamp("03/04/2021")
    with pytest.raises(TableError, match="not a date"):
        parse_stamp("tomorrow")


def test_each_row_keeps_the_offset_of_its_zone():
    reading = column(["2026-03-29 01:00+01:00", "never", "2026-03-29 03:00 CEST", "2026-03-29 04:00"], "x")
    assert reading.utc_offsets.tolist() == [3600, 7200, 7200]
    assert reading.x.tolist() == [seconds(2026, 3, 29, hour) for hour in range(3)]
    assert column(["2026-03-29 01:00"], "x").utc_offsets is None


def test_a_typed_stamp_says_whether_it_names_a_zone():
    assert parse_stamp("2026-03-29 12:00") == (seconds(2026, 3, 29, 12), None)
    assert parse_stamp("2026-03-29 12:00Z") == (seconds(2026, 3, 29, 12), 0)
    assert parse_stamp("29/03/2026 12:00 -03:30") == (seconds(2026, 3, 29, 15, 30), -12_600)
