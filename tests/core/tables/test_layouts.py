import numpy as np
import pytest

from bayescope.data.tables import AmbiguityError, ReadOptions, read_table


def read(text, **options):
    return read_table(text.encode(), ReadOptions(**options))


def points(reading):
    return list(zip(reading.x.tolist(), reading.y.tolist(), strict=True))


SAME_TABLE = {
    "clean": "t,v\n1,2.5\n3,4\n",
    "no final line end": "t,v\n1,2.5\n3,4",
    "old Mac line ends": "t,v\r1,2.5\r3,4\r",
    "doubled returns": "t,v\r\r\n1,2.5\r\r\n3,4\r\r\n",
    "semicolons and decimal commas": "t;v\n1;2,5\n3;4\n",
    "quoted decimal commas": 't,v\n1,"2,5"\n3,4\n',
    "all quoted, with spaces": '"t", "v"\n"1", "2.5"\n"3", "4"\n',
    "aligned": "   t     v\n   1   2.5\n   3     4\n",
    "spaces with decimal commas": "t v\n1 2,5\n3 4\n",
    "markdown": "```\n| t | v |\n|---|---|\n| 1 | 2.5 |\n| 3 | 4 |\n```\n",
    "declared separator": "sep=;\nt;v\n1;2.5\n3;4\n",
    "title": "Run 7, 12 May\n\nt,v\n1,2.5\n3,4\n",
    "settings above": "Operator,Ann\nRange,0,100\nRows,2\n\nt,v\n1,2.5\n3,4\n",
    "settings right above": "Operator,Ann\nt,v\n1,2.5\n3,4\n",
    "commented header": "# made today, by hand\n# t v\n1 2.5\n3 4\n",
    "comments among the rows": "t,v\n# calm, dry\n1,2.5\n# windy\n3,4\n",
    "units": "t,v\ns,kg\n1,2.5\n3,4\n",
    "units in brackets": "t\tv\n[day]\t[widgets]\n1\t2.5\n3\t4\n",
    "groups above the names": "Input,\nt,v\n1,2.5\n3,4\n",
    "logger preamble": "LOG5,station,model,7\nt,v\nsec,Volts\n,Avg\n1,2.5\n3,4\n",
    "repeated header": "t,v\n1,2.5\nt,v\n3,4\n",
    "empty rows": "t,v\n\n1,2.5\n,\n   \n3,4\n,\n\n",
    "trailing separators": "t,v,\n1,2.5,\n3,4,\n",
    "total": "t,v\n1,2.5\n3,4\nTotal,6.5\n",
    "total beside a label column": "who,t,v\na,1,2.5\nb,3,4\nTotal,4,6.5\n",
    "footer": 't,v\n1,2.5\n3,4\n____\n"Source: the lab,\n2021"\n',
    "remark after a row": "t v\n1 2.5\n3 4 provisional\n",
    "row labels of pandas": ",t,v\n0,1,2.5\n1,3,4\n",
    "row labels of R": '"t" "v"\n"1" 1 2.5\n"2" 3 4\n',
    "names with spaces in aligned text": "city      t    v\nNew York  1  2.5\nRome      3    4\n",
    "cell over two lines": 't,v,note\n1,2.5,"a\nb"\n3,4,c\n',
    "stray quotes": 't,v,note\n1,2.5,5" pipe\n3,4,"open\n',
    "second table": "t,v\n1,2.5\n3,4\n\nTable 2\nx,y\n5,6\n",
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_layout_does_not_change_the_table(text):
    reading = read(text)
    assert points(reading) == [(1, 2.5), (3, 4)]
    assert (reading.x_name, reading.y_name, reading.skipped) == ("t", "v", 0)
    assert points(read_table(text.encode(), reading.options)) == points(reading)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_names_survive_each_encoding(encoding):
    reading = read_table("Größe;T °C\n1;2\n3;4\n".encode(encoding))
    assert (reading.x_name, reading.y_name, points(reading)) == ("Größe", "T °C", [(1, 2), (3, 4)])


def test_a_lone_typographic_minus_is_not_taken_for_another_encoding():
    assert read("x,y\n1,1200\n2,2500\n3,−31\n4,987\n5,1234567\n").y[2] == -31


def test_a_table_without_a_header_keeps_its_first_row():
    reading = read("1,2\n3,4\n")
    assert (points(reading), reading.y_name, reading.options.header_row) == ([(1, 2), (3, 4)], "column 2", 0)


@pytest.mark.parametrize("header", ["Country,2019,2020", ",0,1"])
def test_numbers_can_name_columns(header):
    assert points(read(f"{header}\nA,7,2\nB,3,4\n")) == [(7, 2), (3, 4)]


def test_header_row_picks_one_of_several_tables():
    text = "t,v\n1,2\n3,4\n\nu,w\n5,6\n7,8\n"
    assert "--header-row 5" in read(text).notes[0]
    assert points(read(text, header_row=5)) == points(read(text, x="u", y="w")) == [(5, 6), (7, 8)]


def test_columns_are_found_by_name_in_any_case_or_by_number():
    reading = read("a,Time (s),c,err\n1,2,3,0.5\n4,5,6,0.25\n", x="3", y="time", sd="ERR")
    assert (points(reading), reading.sd.tolist()) == ([(3, 2), (6, 5)], [0.5, 0.25])


def test_a_name_that_two_columns_have_is_a_question():
    with pytest.raises(AmbiguityError) as raised:
        read("x,y,y\n1,2,3\n", y="y")
    assert (raised.value.option, raised.value.choices) == ("y", ("2", "3"))


def test_a_gap_in_aligned_text_does_not_move_the_cells_after_it():
    text = "   a    b    c\n   1    2    3\n   4         6\n   7    8    9\n"
    assert points(read(text, y="b")) == [(1, 2), (7, 8)]
    assert points(read(text, y="c")) == [(1, 3), (4, 6), (7, 9)]


def test_names_over_some_columns_only_go_to_the_columns_below_them():
    text = "#           day of  level\n 1958    3     1.5    7.5\n 1958    4     2.5    8.5\n"
    assert points(read(text, x="day of", y="level")) == [(1.5, 7.5), (2.5, 8.5)]


def test_a_column_answers_to_its_name_in_any_header_row():
    assert points(read("Price,Close\nDay,\n1,2\n3,4\n", x="day", y="close")) == [(1, 2), (3, 4)]


def test_a_word_between_numbers_is_not_taken_for_a_month():
    assert points(read("id name born\n1 Alice 1990\n2 Bobby 1985\n")) == [(1, 1990), (2, 1985)]


def test_skipped_rows_are_counted_with_their_lines_and_reasons():
    reading = read("Title\nx,y,s\n1,NA,1\n2,,1\n3,3,1\n?,4,1\n5,1,234.5,1\n6,6,0\n7,7,1\n", x="x", y="y", sd="s")
    assert (points(reading), reading.skipped) == ([(3, 3), (7, 7)], 5)
    assert set(reading.notes) == {
        "Skipped 2 rows where 'y' is missing or not a number, such as 'NA': lines 3–4.",
        "Skipped 1 row where 'x' is missing or not a number, such as '?': line 6.",
        "Skipped 1 row where the cells do not match the columns, such as '5,1,234.5,1': line 7.",
        "Skipped 1 row where 's' is not above 0: line 8.",
    }


def test_first_rows_full_of_an_unusual_mark_are_still_rows():
    reading = read("year,a,b,c,d\n1990,1,k.A.,k.A.,k.A.\n" + "1991,2,3,4,5\n" * 3)
    assert (points(reading)[0], reading.y_name) == ((1990, 1), "a")


def test_the_list_of_skipped_lines_is_capped():
    reading = read("x,y\n" + "1,2\n1,\n" * 100)
    assert reading.skipped == 100
    assert reading.notes[0].endswith("lines 3, 5, 7, 9, 11, 13, 15, 17 and 92 more.")


def test_a_column_that_starts_empty_is_read_where_it_begins():
    reading = read("x,y\n" + "1,\n" * 4000 + "2,3\n4,5\n")
    assert (points(reading), reading.skipped) == ([(2, 3), (4, 5)], 4000)


def test_rows_that_are_commented_out_are_mentioned():
    reading = read("name,x,y\na,1,2\n#1 seed,3,4\nc,5,6\n")
    assert points(reading) == [(1, 2), (5, 6)]
    assert "line 3" in reading.notes[0]


def test_a_last_row_that_sums_the_others_is_mentioned():
    assert "total" in read("x,y\n1,5\n2,6\n4,8\n7,19\n").notes[0]


def test_a_no_data_code_is_skipped_only_far_from_the_other_values():
    assert read("x,y\n1,2\n2,-999\n3,4\n").skipped == 1
    np.testing.assert_array_equal(read("x,y\n1,-990\n2,-999\n3,4\n").y, [-990, -999, 4])


@pytest.mark.parametrize(("header", "x"), [("year,month,rain", "Year + month"), ("a+b,c,rain", "a+b")])
def test_the_columns_of_a_joined_x_pick_their_table_as_one_name_does(header, x):
    first = "".join(f"{row},{row},{row}\n" for row in range(1, 9))
    reading = read(f"p,q,r\n{first}\n{header}\n2020,1,50\n2021,2,60\n2022,3,70\n", x=x, y="3")
    assert reading.y.tolist() == [50, 60, 70]
