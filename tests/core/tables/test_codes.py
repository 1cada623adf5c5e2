import pytest

from bayescope.data.tables import AmbiguityError, ReadOptions, TableError, read_table

LEVELS = [10.12, 11.19, 13.05, 14.77, 15.82, 17.59, 18.78, 20.83, 21.93, 23.36]


def read(y, x=None, **options):
    rows = zip(x or range(len(y)), y, strict=True)
    return read_table(("x,y\n" + "".join(f"{x},{y}\n" for x, y in rows)).encode(), ReadOptions(**options))


def among_levels(extras):
    return [*LEVELS[:3], *extras[:1], *LEVELS[3:7], *extras[1:], *LEVELS[7:]]


@pytest.mark.parametrize(
    "codes",
    [
        *([code] for code in (-99, -99.9, -999.25, 99.9, 999, 9999.9, 6999, -7999, 32767, -32768, 65535, -9999999)),
        *([code] for code in ("9.9E+37", "-9.9E+37", 9.91e37, 3.4028235e38, 9.96921e36, "9.99999E+09", 1.79e308)),
        *([code] * 2 for code in (-200, -100, -1000, 99)),
        [-999, -888, -777],
        [-999, 9999],
        [-9999, -200, -200],
        [997, 998, 999],
        [9.9e37, -9.9e37, 9.91e37, -999],
    ],
    ids=str,
)
def test_codes_are_skipped_in_either_column(codes):
    assert read(among_levels(codes)).y.tolist() == LEVELS
    assert read(range(len(LEVELS) + len(codes)), x=among_levels(codes)).x.tolist() == LEVELS


def test_a_last_row_of_nothing_but_codes_is_skipped():
    assert read([*LEVELS, 9999], x=[*range(10), 9999]).y.tolist() == LEVELS
    assert read([*LEVELS, 9999]).y.tolist() == LEVELS


def test_a_small_code_is_skipped_where_nothing_else_is_negative():
    assert read(among_levels([-9, -9])).y.tolist() == LEVELS


def test_a_code_in_sd_is_skipped():
    reading = read_table(b"x,y,s\n1,2,0.1\n2,3,999.9\n3,5,0.2\n", ReadOptions(sd="s"))
    assert (reading.sd.tolist(), reading.sd_name) == ([0.1, 0.2], "s")


@pytest.mark.parametrize(
    ("x", "y"),
    [
        (None, [-200, -200, -190, -170, -185, -150, -120]),
        (None, [950, 999, 1010, 999, 975, 990]),
        (None, [799, 849, 899, 949, 999, 999, 749]),
        (None, [95.1, 96.2, 99.9, 99.9, 95.7, 94.8, 96.0]),
        (None, [1, 3, 10, 30, 100, 300, 999]),
        (None, [0, 0, 0, 55.1, 56.2, 54.9, 55.5, 55.8]),
        (None, [0, 1, 1, 0, 100, 100]),
        (None, [-1, -1, 0, 1, 2, 3, 4, 5]),
        (None, [1e36, 5e36, 2e37, 9.9e37]),
        (None, [*LEVELS, 1e30]),
        (None, [*LEVELS, -200]),
        ([1, 2, 3, 4, 5, 999], [2, 4.1, 6, 8.2, 10, 1998]),
        ([1, 2, 3, 4, 5, 500], [2, 4.1, 6, 8.2, 10, 999]),
        ([-200, -200, 0, 1, 2, 3, 4], [-401, -399, 0, 2, 4, 6, 8]),
        ([-200, -200, -100, 0, 100, 200, 300], [1, 2, 3, 4, 5, 6, 7]),
        ([0, 1, 2, 3, 4, 100, 100], [1, 4, 6, 7, 7.5, 8, 8.1]),
    ],
    ids=str,
)
def test_real_values_stay(x, y):
    assert read(y, x).y.tolist() == y


@pytest.mark.parametrize("value", [85, -127, -1, 4095])
def test_a_repeated_far_value_is_a_question_whose_answers_settle_it(value):
    y = among_levels([value, -999, value])
    with pytest.raises(AmbiguityError, match=f"Line 5: {value} in 'y'") as raised:
        read(y)
    skip, keep = raised.value.choices
    assert read(y, missing=skip).y.tolist() == LEVELS
    assert read(y, missing=keep).y.tolist() == among_levels([value, value])


def test_given_codes_replace_those_that_would_be_found():
    assert read([5, -999, 7, 6], missing="7,NA").y.tolist() == [5, -999, 6]
    assert read([5, -999, 7, 6], missing="none").skipped == 0


def test_a_column_of_nothing_but_a_code_has_no_rows():
    with pytest.raises(TableError, match="code for no data"):
        read([-999, -999, -999])
