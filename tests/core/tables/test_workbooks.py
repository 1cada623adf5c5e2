import io
from datetime import UTC, datetime

import pandas as pd
import pytest
import xlwt

from bayescope.data.tables import ReadOptions, TableError, read_table, records

ROWS = [["Rainfall"], [], ["day", "mm"], [datetime(2021, 3, 4, 6), 1.234], [datetime(2021, 3, 5), 987]]


def workbook(sheets, engine="openpyxl"):
    stream = io.BytesIO()
    if engine == "xlwt":
        book = xlwt.Workbook()
        for name, rows in sheets.items():
            sheet = book.add_sheet(name)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    style = "yyyy-mm-dd hh:mm" if isinstance(cell, datetime) else "General"
                    sheet.write(row, column, cell, xlwt.easyxf(num_format_str=style))
        book.save(stream)
    else:
        with pd.ExcelWriter(stream, engine=engine) as writer:
            for name, rows in sheets.items():
                pd.DataFrame([dict(enumerate(row)) for row in rows]).to_excel(
                    writer, sheet_name=name, header=False, index=False
                )
    return stream.getvalue()


@pytest.mark.parametrize("engine", ["openpyxl", "odf", "xlwt"])
def test_each_format_gives_the_first_sheet_with_a_table(engine):
    reading = read_table(workbook({"Cover": [["Read me"]], "Data": ROWS}, engine))
    assert reading.x[0] == datetime(2021, 3, 4, 6, tzinfo=UTC).timestamp()
    assert (reading.y.tolist(), reading.y_name) == ([1.234, 987], "mm")
    assert (reading.options.sheet, reading.options.header_row) == ("Data", 3)
    assert "'Cover'" in reading.notes[0]


@pytest.mark.parametrize("options", [{"sheet": "second"}, {"sheet": "2"}, {"y": "v"}])
def test_a_sheet_is_chosen_by_name_number_or_column(options):
    source = workbook({"First": ROWS, "Second": [["u", "v"], [1, 2]]})
    assert read_table(source, ReadOptions(**options)).y.tolist() == [2]


def test_an_unknown_sheet_lists_the_sheets():
    with pytest.raises(TableError, match="The sheets are 'Data'"):
        read_table(workbook({"Data": ROWS}), ReadOptions(sheet="Other"))


def test_stored_numbers_keep_their_value_beside_typed_decimal_commas():
    source = workbook({"Data": [["x", "y"], [1, 1.234], [2, "2,5"], [3, 0.1 + 0.7]]})
    assert read_table(source).y.tolist() == [1.234, 2.5, 0.1 + 0.7]


def test_text_that_a_spreadsheet_left_in_one_column_is_split():
    assert read_table(workbook({"Data": [["x;y"], ["1;2,5"], ["3;4"]]})).y.tolist() == [2.5, 4]


@pytest.mark.parametrize("engine", ["openpyxl", "odf", "xlwt"])
def test_a_cut_off_workbook_is_refused(engine):
    with pytest.raises(TableError, match="damaged"):
        read_table(workbook({"Data": ROWS}, engine)[:1000])


def test_the_size_limit_counts_the_unpacked_workbook(monkeypatch):
    source = workbook({"Data": ROWS})
    monkeypatch.setattr(records, "MAX_BYTES", len(source) + 1)
    with pytest.raises(TableError, match="unpacked"):
        read_table(source)
