import pytest

from bayescope.data.tables import ReadOptions, read_table

ROWS = range(6)
COLUMNS = {
    "count": [row + 1 for row in ROWS],
    "late count": [row + 4711 for row in ROWS],
    "same": [310] * 6,
    "even": [row / 2 for row in ROWS],
    "a": [1.2, 3.4, 2.2, 5.1, 4.4, 6.3],
    "b": [10.1, 11.2, 13.0, 14.7, 15.8, 17.5],
    "ids": [1041, 77, 530, 12, 908, 333],
    "day": [f"2024-05-{row + 13}" for row in ROWS],
    "one day": ["2024-05-13"] * 6,
    "clock": [f"10:0{row}:00" for row in ROWS],
    "year": [2024] * 3 + [2025] * 3,
    "years": [2019 + row for row in ROWS],
    "spans": [f"19{row + 3}0-{row + 3}9" for row in ROWS],
    "replicate": [1, 2, 3] * 2,
}


def table(columns):
    rows = zip(*(COLUMNS[kind] for kind in columns.values()), strict=True)
    return "".join(",".join(map(str, row)) + "\n" for row in [columns, *rows]).encode()


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"lat": "same", "lon": "same", "p": "a", "q": "b"}, "p q"),
        ({"p": "a", "range": "same", "q": "b"}, "p q"),
        ({"No.": "count", "p": "a", "q": "b"}, "p q"),
        ({"Unnamed: 0": "count", "p": "a", "q": "b"}, "p q"),
        ({"": "ids", "p": "a", "q": "b"}, "p q"),
        ({"PatientID": "ids", "p": "a", "q": "b"}, "p q"),
        ({"Messpunkt": "count", "p": "even", "q": "b"}, "p q"),
        ({"p": "a", "rep": "replicate", "q": "b"}, "p q"),
        ({"when": "day", "RECORD": "late count", "q": "b"}, "when q"),
        ({"k": "count", "when": "clock", "q": "b"}, "when q"),
        ({"when": "day", "year": "year", "q": "b"}, "when q"),
        ({"year": "year", "when": "day", "q": "b"}, "when q"),
        ({"when": "day", "unix_time": "ids", "q": "b"}, "when q"),
        ({"when": "one day", "p": "a", "q": "b"}, "p q"),
        ({"when": "one day", "time": "clock", "q": "b"}, "when q"),
        ({"q": "b", "when": "day"}, "when q"),
        ({"p": "a", "q": "b", "when": "day"}, "p q"),
        ({"dose": "count", "q": "b", "when": "day"}, "dose q"),
        ({"when": "day", "response_time": "a", "q": "b"}, "when response_time"),
        ({"x": "count", "y": "same", "z": "b"}, "x y"),
        ({"t": "count", "p": "a", "q": "b"}, "t p"),
        ({"load": "count", "p": "a", "q": "b"}, "load p"),
        ({"year": "years", "p": "a", "q": "b"}, "year p"),
        ({"No.": "count", "q": "b"}, "No. q"),
        ({"site": "same", "No.": "count", "q": "b"}, "No. q"),
        ({"No.": "count", "when": "day", "q": "same"}, "when q"),
        ({"built": "spans", "p": "a", "q": "b"}, "p q"),
        ({"p": "a", "day": "b", "q": "ids"}, "p day"),
        ({"p": "a", "q": "same"}, "p q"),
    ],
    ids=str,
)
def test_the_default_columns_hold_quantities_and_are_named(columns, expected):
    reading = read_table(table(columns))
    x, y = expected.split()
    assert (reading.x_name, reading.y_name) == (x, y)
    assert f"Took '{x}' as x and '{y}' as y." in reading.notes


def test_the_other_column_is_chosen_by_the_same_rules():
    source = table({"id": "count", "site": "same", "p": "a", "q": "b"})
    assert read_table(source, ReadOptions(y="p")).x_name == read_table(source, ReadOptions(x="p")).y_name == "q"
    assert read_table(source, ReadOptions(x="id", y="site")).notes == ()


def test_a_column_that_is_constant_only_at_first_is_no_constant():
    rows = (f"{row // 1000},{row % 7}.5,{row % 11}\n" for row in range(3000))
    assert read_table(("dose,effect,age\n" + "".join(rows)).encode()).x_name == "dose"
