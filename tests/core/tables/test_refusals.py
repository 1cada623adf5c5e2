import subprocess
import sys
from argparse import ArgumentParser

import pytest

from bayescope.data.tables import ReadOptions, TableError, limits, preview_table, read_table, text
from bayescope.progress import Cancelled
from bayescope_cli.table_options import add_table_options, read_options


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        (b"", {}, "empty"),
        (b"x,y\n", {}, "no data rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}, "neither a workbook nor text"),
        (b"\0\1\2\3" * 100, {}, "neither a workbook nor text"),
        (b"PK\x03\x04 and no more", {}, "damaged"),
        (b"x\n1\n2\n", {}, "two numbers"),
        (b"x,y\n1,2\n", {"y": "z"}, "no column 'z'.*'x', 'y'"),
        (b"x,y\n1,2\n", {"y": "3"}, "no column '3'"),
        (b"x,y,who\n1,2,Ann\n", {"y": "who"}, "line 2 has 'Ann'"),
        (b"d,y\n2021-01-01,2\n", {"x": "y", "y": "d"}, "only x"),
        (b"x,y\n1,2\n", {"header_row": 9}, "last line is 2"),
        (b"x,y\n1,5,2,5\n2,5,3,5\n", {}, "4 cells, but the header names 2"),
        (b"x,y,s\n1,2,0\n", {"sd": "s"}, "not above 0"),
    ],
)
def test_a_refusal_names_its_cause(source, options, cause):
    with pytest.raises(TableError, match=cause):
        read_table(source, ReadOptions(**options))


@pytest.mark.parametrize(
    "options", [{"separator": "ab"}, {"decimal": ";"}, {"date_order": "ydm"}, {"header_row": -1}, {"x": 1}]
)
def test_impossible_options_are_refused(options):
    with pytest.raises(TableError):
        ReadOptions(**options)


def test_file_trouble_is_an_os_error(tmp_path):
    for path in (tmp_path, tmp_path / "absent.csv"):
        with pytest.raises(OSError, match=path.name):
            read_table(path)


def test_a_cut_off_last_line_is_reported():
    assert "cut off" in read_table(b"x,y\n1,2.25\n2,3.25\n3,4.25\n4,5.2").notes[0]
    reading = read_table(b"x,y,z\n1,20,3\n2,30,4\n3,4")
    assert (reading.y.tolist(), reading.skipped) == ([20, 30], 1)


def test_the_limits_are_refused_with_the_reason(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    assert len(read_table(b"Title\nx,y\n1,2\n\n1,2\n1,2\nThe end\n").x) == 3
    with pytest.raises(TableError, match="4 rows, more than the limit"):
        read_table(b"x,y\n" + b"1,2\n" * 4)
    monkeypatch.setattr(limits, "MAX_BYTES", 10)
    with pytest.raises(TableError, match="limit of 1 GB"):
        read_table(b"x,y\n" + b"1,2\n" * 3)


def test_progress_rises_to_one_and_can_cancel(monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 100)
    source = b"x,y\n" + b"1,2\n" * 200
    fractions = []
    read_table(source, progress=fractions.append)
    assert fractions == sorted(fractions)
    assert fractions[-1] == pytest.approx(1)

    def cancel(fraction):
        if fraction > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_table(source, progress=cancel)


def test_a_preview_reads_only_the_start_and_holds_the_problem(monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 100)
    source = b"x;y\n" + b"1;2\n" * 200 + b"1;1,234\n"
    quick = preview_table(source)
    whole = preview_table(source, whole=True)
    assert (quick.complete, quick.problem) == (False, None)
    assert (whole.complete, whole.reading, whole.problem.option) == (True, None, "decimal")
    assert [column.name for column in whole.columns] == ["x", "y"]


def test_command_line_options_become_read_options():
    parser = ArgumentParser()
    add_table_options(parser)
    words = ["--x", "a", "--y", "2", "--separator", "tab", "--decimal", "comma", "--header-row", "0"]
    expected = ReadOptions(x="a", y="2", separator="\t", decimal=",", header_row=0)
    assert read_options(parser.parse_args(words)) == expected


def test_importing_the_reader_imports_none_of_its_libraries():
    code = "import sys, bayescope.data.tables; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"pandas", "charset_normalizer", "python_calamine"} & set(loaded.split())
