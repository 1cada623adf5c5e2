import io
import re
import zipfile
from datetime import UTC, datetime

import openpyxl
import pandas as pd
import pytest
import xlwt

from bayescope.data.tables import ReadOptions, TableError, limits, read_table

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
    monkeypatch.setattr(limits, "MAX_BYTES", len(source) + 1)
    with pytest.raises(TableError, match="unpacked"):
        read_table(source)


def sheet_of(rows):
    sheet = openpyxl.Workbook().active
    for row in rows:
        sheet.append(row)
    return sheet


def saved(sheet):
    stream = io.BytesIO()
    sheet.parent.save(stream)
    return stream.getvalue()


def rewritten(source, member, old, new):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(source)) as original, zipfile.ZipFile(stream, "w") as copy:
        for name in original.namelist():
            content = original.read(name)
            copy.writestr(name, re.sub(old, new, content) if name == member else content)
    return stream.getvalue()


@pytest.mark.parametrize("engine", ["openpyxl", "odf"])
def test_a_merged_x_holds_for_each_of_its_rows(engine):
    index = pd.MultiIndex.from_product([[0, 10], ["a", "b"]], names=["dose", "well"])
    stream = io.BytesIO()
    pd.DataFrame({"effect": [1.5, 2.5, 7.5, 8.5]}, index).to_excel(stream, engine=engine)
    assert read_table(stream.getvalue()).x.tolist() == [0, 0, 10, 10]


def test_a_merged_y_is_one_measurement():
    sheet = sheet_of([["x", "y"], [1, 5], [None, None], [2, 7]])
    sheet.merge_cells("A2:A3")
    sheet.merge_cells("B2:B3")
    assert read_table(saved(sheet)).y.tolist() == [5, 7]


def test_hidden_rows_are_skipped_and_hidden_columns_need_asking_for():
    sheet = sheet_of([["x", "raw", "old", "v"], [1, 9, 8, 5], [2, 7, 6, 6], [3, 4, 2, 7]])
    sheet.column_dimensions.group("B", "C", hidden=True)
    sheet.row_dimensions[3].hidden = True
    reading = read_table(saved(sheet))
    assert (reading.y.tolist(), reading.notes[0]) == ([5, 7], "Skipped 1 row where the row is hidden: line 3.")
    assert read_table(saved(sheet), ReadOptions(y="raw")).y.tolist() == [9, 4]


def test_a_hidden_row_of_an_ods_sheet_is_skipped():
    source = workbook({"Data": [["x", "y"], [1, 5], [2, 6], [3, 7]]}, "odf")
    second_row = rb'<table:table-row(?=><table:table-cell [^>]*office:value="2")'
    hidden = rewritten(source, "content.xml", second_row, rb'\g<0> table:visibility="filter"')
    assert read_table(hidden).y.tolist() == [5, 7]


@pytest.mark.parametrize(
    "rows",
    [
        [["x", "v", "z"], *([row, "=A2*2", row + 0.5] for row in range(3))],
        [["x", "v"], *([row, "=A2*2"] for row in range(3))],
        [["x", "v"], [1, 2], *(["=A2+1", "=B2+1"] for _ in range(9))],
    ],
)
@pytest.mark.parametrize("stored", [b"<v/>", b"", b"<v>0</v>"])
def test_formulas_that_were_never_calculated_are_refused(rows, stored):
    source = rewritten(saved(sheet_of(rows)), "xl/worksheets/sheet1.xml", rb"<v ?/>|<v></v>", stored)
    with pytest.raises(TableError, match="formula"):
        read_table(source)


def test_formulas_do_no_harm_with_values_or_outside_the_points():
    source = saved(sheet_of([["x", "v", "twice"], [1, 5, "=B2*2"], [2, 7, "=B3*2"], ["Total", "=SUM(B2:B3)"]]))
    assert read_table(source).y.tolist() == [5, 7]
    calculated = rewritten(source, "xl/worksheets/sheet1.xml", rb"<v ?/>|<v></v>", b"<v>12</v>")
    assert read_table(calculated, ReadOptions(y="twice")).y.tolist() == [12, 12]


def test_times_run_on_past_24_hours():
    days = [0.5, 1, 1.25, 45.5, 70.25]
    sheet = sheet_of([["t", "v"], *([day, 1] for day in days)])
    for cell in sheet["A"]:
        cell.number_format = "h:mm"
    assert read_table(saved(sheet)).x.tolist() == [86_400 * day for day in days]


@pytest.mark.parametrize("place", ["A1048576", "XFD1048576", "XFD2"])
def test_a_stray_cell_is_left_out_and_named(place):
    sheet = sheet_of([["x", "y"], *([row, row % 7] for row in range(100))])
    sheet[place] = 1
    reading = read_table(saved(sheet))
    assert (len(reading.x), reading.skipped, place in reading.notes[0]) == (100, 0, True)
