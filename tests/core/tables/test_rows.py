import pytest

from bayescope.data.tables import ReadOptions, TableError, read_table

POINTS = [(0, 5.1), (2, 9.0), (4, 13.1), (7, 17.0)]
ROWS = "0,5.1|2,9.0|4,13.1|7,17.0"


def read(lines, **options):
    return read_table(lines.replace("|", "\n").encode() + b"\n", ReadOptions(**options))


def points(reading):
    return list(zip(reading.x.tolist(), reading.y.tolist(), strict=True))


SAME_TABLE = {
    "second table under the same header": f"t,v|{ROWS}||Annual figures|t,v|1,2|3,4",
    "titled tables without a gap": f"Run 1|t,v|{ROWS}|Run 2|t,v|1,2|3,4",
    "title with a comma": f"t,v|{ROWS}||Annual, in percent||t,v|1,2|3,4",
    "narrower second table": "t,v,a,b,c|0,5.1,1,2,3|2,9.0,2,3,4|4,13.1,3,4,5|7,17.0,3,4,5||from,to|1,2|3,4",
    "titles as comments": f"# Monthly|t,v|{ROWS}||# Annual|t,v|1,2|3,4",
    "settings under a header": "Parameter,Min,Max|" + "".join(f"{name},1,2|" for name in "abcdefgh") + f"|t,v|{ROWS}",
    "settings above labels": "Model,X1|" + "Gain,1,2|" * 6 + "|who,t,v|a,0,5.1|b,2,9.0|c,4,13.1|d,7,17.0",
    "totals of more than is shown": "g,t,v|A,0,5.1|A,2,9.0|Total,3,60|B,4,13.1|B,7,17.0",
    "page breaks": "Report|t,v|0,5.1|2,9.0||Report|t,v|4,13.1||Page 3|t,v|7,17.0",
    "logger restart": "t,v|0,5.1|2,9.0||Logging started|t,v|4,13.1|7,17.0",
    "many settings above": "|".join(f"Setting {name},{at},{2 * at}" for at, name in enumerate("abcdefgh"))
    + f"|t,v|{ROWS}",
    "channel settings": f"Model,X1|Channel,A,B|Gain,1,2|Offset,0,0|Range,5,5|Rate,9,9|Bits,8,8|Delay,1,1||t,v|{ROWS}",
    "settings on the left": "Model,X1,,t,v|Points,4,,0,5.1|Gain,2.5,,2,9.0|,,,4,13.1|,,,7,17.0",
    "settings on the left of every row": "Model,X1,,t,v|Points,4,,0,5.1|Gain,2.5,,2,9.0|A,1,,4,13.1|B,7,,7,17.0",
    "settings on the right": "t,v,,slope,1.7|0,5.1,,intercept,5.4|2,9.0,,,|4,13.1,,,|7,17.0,,,",
    "settings trailing some rows": "t,v|0,5.1,,gain,2|2,9.0|4,13.1|7,17.0",
    "subtotals of groups": "g,t,v|A,0,5.1|A,2,9.0|A Total,2,14.1|B,4,13.1|B,7,17.0|B Total,11,30.1|Grand Total,13,44.2",
    "means of groups": "g,t,v|A,0,5.1|A,2,9.0|Mean,1,7.05|SD,1.4,2.8|B,4,13.1|B,7,17.0|Mean,5.5,15.05|SD,2.1,2.8",
    "total above its parts": "g,t,v|Total,13,44.2|A,0,5.1|B,2,9.0|C,4,13.1|D,7,17.0",
    "label on the right": "t,v,note|0,5.1,|2,9.0,|2,14.1,Subtotal|4,13.1,|7,17.0,",
    "categories that sound like totals": "t,v,kind|0,5.1,total|2,9.0,partial|4,13.1,total|7,17.0,average",
    "names that sound like totals": "who,t,v|Max,0,5.1|Total Recall,2,9.0|Summer,4,13.1|Ann,7,17.0",
    "row numbers without a name": "t,v|1,0,5.1|2,2,9.0|3,4,13.1|4,7,17.0",
    "row numbers between tabs": "t\tv|1\t0\t5.1|2\t2\t9.0|3\t4\t13.1|4\t7\t17.0",
    "row numbers after filtering": "t;v|2;0;5,1|3;2;9,0|7;4;13,1|15;7;17,0",
    "row numbers from the middle": "t,v|101,0,5.1|102,2,9.0|103,4,13.1|104,7,17.0",
    "row numbers as printed": "    t    v|11  0  5.1|12  2  9.0|15  4 13.1|16  7 17.0",
    "row names": "t,v|a,0,5.1|b,2,9.0|c,4,13.1|d,7,17.0",
    "labels, and a separator after each row": "who,t,v|a,0,5.1,|b,2,9.0,|c,4,13.1,|d,7,17.0,",
    "units with digits": f"t,v|1/s,m3/s|{ROWS}",
    "unusual units": f"t,v|s,NTU|{ROWS}",
}


@pytest.mark.parametrize("lines", SAME_TABLE.values(), ids=SAME_TABLE)
def test_only_the_rows_of_the_table_are_points(lines):
    reading = read(lines)
    assert (points(reading), reading.x_name, reading.y_name) == (POINTS, "t", "v")
    assert points(read(lines, x="t", y="v")) == POINTS
    assert points(read_table(lines.replace("|", "\n").encode(), reading.options)) == POINTS


def test_settings_beside_rows_without_a_header_are_not_x():
    assert points(read("Length,4,,0,5.1,|Interval,0.5,,2,9.0,|Source,CH1,,4,13.1,|,,,7,17.0,")) == POINTS


def test_a_firm_called_total_is_a_row():
    assert len(read("firm,rank,sales|Acme,1,90|Brill,2,80|Total,3,70|Dunn,4,60").x) == 4


def test_sections_whose_dates_go_on_are_one_table():
    assert read("May|day,v|2024-05-30,1|2024-05-31,2||June|day,v|2024-06-01,3").y.tolist() == [1, 2, 3]


def test_labelled_rows_under_a_header_are_a_table_and_no_settings():
    rows = "|".join(f"{name},{at},{at * at}" for at, name in enumerate("abcdefgh"))
    assert len(read(f"who,t,v|{rows}||u,w,z|1,2,3|4,5,6").x) == 8


def test_a_larger_second_table_does_not_displace_the_first():
    lines = "t,v|" + "1,2.5|" * 6 + "|Residuals|i,fit,rest|" + "1,2.4,0.1|" * 20
    assert (read(lines).y.tolist(), read(lines, y="rest").y.tolist()) == ([2.5] * 6, [0.1] * 20)


def test_one_known_unit_marks_a_row_of_units():
    assert read("Depth,Chl,Turb|metres,RFU,FNU|1,2.5,3|2,2.7,4").y_name == "Chl"


def test_numbers_above_units_are_names():
    reading = read("Scope 7|time,1,2|s,V,V|0,5.1,1|2,9.0,2|4,13.1,3|7,17.0,4")
    assert (points(reading), reading.y_name) == (POINTS, "1")


def test_taking_a_column_for_row_numbers_is_mentioned():
    assert "one name short" in read(SAME_TABLE["row numbers without a name"]).notes[0]


def test_commas_in_numbers_are_not_mistaken_for_row_names():
    for lines in ("x,y|1,2,5|2,3,5|3,4,1", "x,y|1,1,234.5|2,2,345.6|3,3,456.7"):
        with pytest.raises(TableError, match="header names 2"):
            read(lines)


@pytest.mark.parametrize(
    "label", ["TOTAL", "Subtotal", "sum", "Somme", "Gesamt", "MEAN", "Mittelwert", "Avg", "合计", "合計"]
)
def test_a_summary_row_is_found_by_its_label_in_any_letter_case(label):
    source = f"site,x,y\nMoor,1,2\nVale,2,4\n{label},3,6\nMoor,4,1\nVale,5,7\nMoor,6,3\n"
    assert read_table(source.encode(), ReadOptions(x="x", y="y")).x.tolist() == [1, 2, 4, 5, 6]
