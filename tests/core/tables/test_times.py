from datetime import UTC, datetime

import pytest

from bayescope.data.tables import AmbiguityError, ReadOptions, read_table, text
from bayescope.models.columns import Columns
from bayescope.progress import unwatched
from bayescope.study.opening import read_batch


def read(lines, **options):
    return read_table(lines.replace("|", "\n").encode() + b"\n", ReadOptions(**options))


def stamps(reading):
    assert reading.x_is_date
    return [datetime.fromtimestamp(x, UTC).strftime("%Y-%m-%d %H:%M") for x in reading.x]


def clock(times, name="time", **options):
    return read(f"{name},v|" + "|".join(f"{time},1" for time in times.split()), **options).x.tolist()


@pytest.mark.parametrize(
    "lines",
    [
        "stamp,v|2024053106,1.5|2024053118,2.5|2024060100,4",
        "START,END,v|202405310600,202405310630,1.5|202405311800,202405311830,2.5|202406010000,202406010030,4",
        "t,v|20240531060000,1.5|20240531180000,2.5|20240601000000,4",
        "t,v|2024053106:00,1.5|2024053118:00,2.5|2024060100:00,4",
        "t,v|2024-05-31T06,1.5|2024-05-31T18,2.5|2024-06-01T00,4",
        "t,v|2024-05-31_06-00-00,1.5|2024-05-31_18-00-00,2.5|2024-06-01_00-00-00,4",
        "t;v|31.05.2024 06.00.00;1,5|31.05.2024 18.00.00;2,5|01.06.2024 00.00.00;4",
        "t,v|31MAY2024:06:00:00,1.5|31MAY2024:18:00:00,2.5|01JUN2024:00:00:00,4",
        "t,v|06:00 31/05/2024,1.5|18:00 31/05/2024,2.5|00:00 01/06/2024,4",
        "t,v|5/31/2024 6 AM,1.5|5/31/2024 6 PM,2.5|6/1/2024 12 AM,4",
        "Time,Date,v|6:00 AM,5/31/2024,1.5|6:00 PM,5/31/2024,2.5|12:00 AM,6/1/2024,4",
        "06:00:00 2024-05-31 1.5|18:00:00 2024-05-31 2.5|00:00:00 2024-06-01 4",
        "Date;Time;v|31/05/2024;06.00.00;1,5|31/05/2024;18.00.00;2,5|01/06/2024;00.00.00;4",
        "Date;Heure;v|31/05/2024;6h00;1,5|31/05/2024;18h00;2,5|31/05/2024;24h00;4",
        "Date,Time,v|20240531,600,1.5|20240531,1800,2.5|20240601,0,4",
        "Date,Time,v|2024-05-31,060000,1.5|2024-05-31,180000,2.5|2024-06-01,000000,4",
        "Date,site,Time,v|2024-05-31 00:00,A,06:00,1.5|2024-05-31 00:00,A,18:00,2.5|2024-06-01 00:00,A,00:00,4",
        "Date,Time,v|2024-05-31,08:00+02:00,1.5|2024-05-31,20:00+02:00,2.5|2024-06-01,02:00+02:00,4",
        "# STN,YYYYMMDD,HH,v|260,20240531,6,1.5|260,20240531,18,2.5|260,20240531,24,4",
        "#YY MM DD hh mm v|#yr mo dy hr mn m/s|2024 05 31 06 00 1.5|2024 05 31 18 00 2.5|2024 06 01 00 00 4",
        "No,year,month,day,hour,v|1,2024,5,31,6,1.5|2,2024,5,31,18,2.5|3,2024,6,1,0,4",
        "Tag;Monat;Jahr;Uhrzeit;v|31;5;2024;06:00;1,5|31;5;2024;18:00;2,5|1;6;2024;00:00;4",
        "Year,DOY,Time,v|2024,152,600,1.5|2024,152,1800,2.5|2024,152,2400,4",
    ],
)
def test_a_date_and_its_time_are_found_however_they_are_laid_out(lines):
    reading = read(lines)
    assert stamps(reading) == ["2024-05-31 06:00", "2024-05-31 18:00", "2024-06-01 00:00"]
    assert reading.y.tolist() == [1.5, 2.5, 4]
    assert stamps(read_table(lines.replace("|", "\n").encode(), reading.options)) == stamps(reading)


@pytest.mark.parametrize("x", ["year+doy", "doy+year"])
def test_a_day_of_the_year_takes_its_hour_in_either_order(x):
    reading = read("year,doy,hour,v|2024,152,6,1.5|2024,152,18,2.5", x=x)
    assert stamps(reading) == ["2024-05-31 06:00", "2024-05-31 18:00"]


def test_only_a_leap_year_has_a_day_366():
    reading = read("year,doy,v|2020,366,1.5|2021,365.5,2.5|2021,366,3|2022,1,4", x="year+doy")
    assert stamps(reading) == ["2020-12-31 00:00", "2021-12-31 12:00", "2022-01-01 00:00"]
    assert reading.skipped == 1


@pytest.mark.parametrize(
    "lines",
    [
        "site,day,v|7,20230701.0,1.5|7,20231001.0,2.5|7,20240101.0,4|Total,60701803,8",
        ",v|202307,1.5|202310,2.5|202401,4",
        "year,month,decimal date,v|2023,7,2023.54,1.5|2023,10,2023.79,2.5|2024,1,2024.04,4",
        "Month,Year,v|July,2023,1.5|October,2023,2.5|January,2024,4",
        "year,month,v|2023,M07,1.5|2023,M10,2.5|2024,M01,4",
        "Year,Quarter,v|2023,Q3,1.5|2023,Q4,2.5|2024,Q1,4",
        "2023;07;2023.54;1.5|2023;10;2023.79;2.5|2024;01;2024.04;4",
        "2023 7 1 1.5|2023 10 1 2.5|2024 1 1 4",
        "Year,Month,Day,Min,Max|2023,7,1,1.5,9|2023,10,1,2.5,8|2024,1,1,4,7",
        "year,month,time,v|2023,7,0:10,1.5|2023,10,0:20,2.5|2024,1,0:30,4",
        "date,duration,v|2023-07-01,1:30,1.5|2023-10-01,2:00,2.5|2024-01-01,0:45,4",
    ],
)
def test_months_are_dates(lines):
    reading = read(lines)
    assert stamps(reading) == ["2023-07-01 00:00", "2023-10-01 00:00", "2024-01-01 00:00"]
    assert reading.y.tolist() == [1.5, 2.5, 4]


@pytest.mark.parametrize(
    ("lines", "options"),
    [
        ("x,v|200010,1|200020,2|200030,4", {}),
        ("week,v|202401,1|202402,2|202403,4", {}),
        ("time,v|1801010100,1|1801010160,2|1801010220,4", {}),
        ("year,month,v|2023,7,1|2023,10,2|2024,1,4", {"x": "year"}),
        ("year,mm|2021,7|2022,10|2023,1", {}),
        ("year,mm,v|2021,700,1|2022,810,2|2023,655,4", {}),
    ],
)
def test_numbers_that_only_resemble_dates_stay_numbers(lines, options):
    assert not read(lines, **options).x_is_date


def test_a_joined_day_that_does_not_exist_is_skipped():
    reading = read("year,month,day,v|1650,2,28,1|1650,2,30,2|1650,3,1,3")
    assert (reading.x[1] - reading.x[0], reading.skipped) == (86_400, 1)


def test_a_later_batch_finds_the_joined_columns_wherever_they_stand():
    first = read("Year,Month,Day,v|2024,5,30,1|2024,5,31,2")
    earlier = Columns(first.x_name, first.y_name, "day")
    _, later = read_batch(b"w,z,v,day,month,year\n7,8,3,1,6,2024\n", "later", ReadOptions(), earlier, unwatched)
    assert (stamps(later), later.y.tolist()) == (["2024-06-01 00:00"], [3])


@pytest.mark.parametrize(
    ("times", "hours"),
    [
        ("22:00 23:00 00:00 01:00", [22, 23, 24, 25]),
        ("12:00 18:00 00:00 06:00 12:00 18:00 00:00", [12, 18, 24, 30, 36, 42, 48]),
        ("01:00 00:00 23:00 22:00", [25, 24, 23, 22]),
        ("23:00 22:00 06:00 05:00", [23, 22, 6, 5]),
        ("09:00 23:00 02:00 14:00 07:00 11:00", [9, 23, 2, 14, 7, 11]),
        ("06:00 07:00 08:00 06:00 07:00 08:00", [6, 7, 8, 6, 7, 8]),
        ("0:00 4:00 8:00 10:00 0:00 4:00", [0, 4, 8, 10, 0, 4]),
    ],
)
def test_time_is_counted_on_only_where_a_record_passes_midnight(times, hours):
    assert clock(times) == [3600 * hour for hour in hours]


@pytest.mark.parametrize("order", [1, -1])
def test_midnights_are_counted_across_blocks(monkeypatch, order):
    monkeypatch.setattr(text, "BLOCK_BYTES", 100)
    hours = range(5, 400)[::order]
    assert clock(" ".join(f"{hour % 24}:00:00" for hour in hours)) == [3600 * hour for hour in hours]


def test_minutes_that_start_again_after_the_hour_are_counted_on():
    assert clock("59:58.5 59:59.5 00:00.5") == [3598.5, 3599.5, 3600.5]


@pytest.mark.parametrize("name", ["t (mm:ss)", "Time [min:sec]", "time_mmss", "Time (min)", "t,v|m:ss"])
def test_the_header_can_say_minutes_and_seconds(name):
    assert clock("0:30 59:30 1:00:30", name) == [30, 3570, 3630]


def test_a_time_that_no_day_has_is_a_question():
    with pytest.raises(AmbiguityError, match=r"Line 3: '45:30' .* --clock"):
        clock("20:00 45:30")
    assert clock("20:00 45:30", clock="mm:ss") == [1200, 2730]
    assert clock("20:00 45:30", "t (h:mm)") == [72_000, 163_800]


@pytest.mark.parametrize(
    ("name", "times"),
    [("time", "235800 235900 000000"), ("time", "23.58.00 23.59.00 00.00.00"), ("t (hhmm)", "2358 2359 0")],
)
def test_times_without_colons_are_times(name, times):
    assert clock(times, name) == [86_280, 86_340, 86_400]


def test_dates_packed_in_another_order_are_settled_like_any_others():
    days = ["2024-01-30 00:00", "2024-02-01 00:00"]
    assert stamps(read("date,v|30012024,1|1022024,2")) == stamps(read("date,v|01302024,1|02012024,2")) == days
    assert stamps(read("date,v|240130,1|240201,2", date_order="ymd")) == days
    with pytest.raises(AmbiguityError, match="--date-order"):
        read("date,v|240130,1|240201,2")


def test_one_column_can_be_both_the_date_and_y():
    assert read("month,v|202401,1|202402,2", x="1", y="1").y.tolist() == [202401, 202402]


def test_durations_may_count_days():
    assert read("t,v|0 days 23:00:00,1|1 days 01:00:00.5,2").x.tolist() == [82_800, 90_000.5]
