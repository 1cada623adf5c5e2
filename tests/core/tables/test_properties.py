import json
from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bayescope.data.tables import ReadOptions, TableError, parse_stamp, preview_table, read_table, text

PIECES = [*',;\t |"#\n\n\n\r.-', "1", "23", "4.5", "6,7", "1,234", "x", "NA", "03/04/21", "2021-03-04", "1:30", "é"]
TABLE_LIKE = st.lists(st.sampled_from(PIECES), max_size=60).map(lambda pieces: "".join(pieces).encode())
OPTIONS = st.builds(
    ReadOptions,
    y=st.sampled_from([None, "2", "x"]),
    header_row=st.sampled_from([None, None, 0, 1, 2]),
    separator=st.sampled_from([None, None, ",", " "]),
)
NUMBERS = st.floats(-1e9, 1e9)


@given(st.binary(max_size=200) | TABLE_LIKE, OPTIONS)
def test_any_bytes_give_a_reading_or_a_table_error(source, options):
    preview = preview_table(source, options)
    if preview.reading is None:
        assert isinstance(preview.problem, TableError)
    else:
        assert len(preview.reading.x) == len(preview.reading.y) > 0
        assert np.isfinite([preview.reading.x, preview.reading.y]).all()


@given(
    rows=st.lists(st.tuples(NUMBERS, NUMBERS), max_size=20),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", " ,", "|."]),
    grouped=st.booleans(),
    quote=st.sampled_from(["", '"']),
    above=st.sampled_from(["", "Größe, 2021\n\n", "# a; b\n#\n"]),
    below=st.sampled_from(["", "\n", "\nSource: us\n"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    block_bytes=st.sampled_from([128, 1 << 21]),
)
def test_a_respelled_table_gives_the_very_same_numbers(
    rows, marks, grouped, quote, above, below, line_end, encoding, block_bytes
):
    rows = [*rows, (0.5, 0.25)]
    separator, decimal = marks

    def spelled(value):
        cell = f"{value:,}" if grouped and (quote or separator != ",") else repr(value)
        return quote + (cell if decimal == "." else cell.translate(str.maketrans(".,", ",."))) + quote

    lines = [separator.join("xy"), *(separator.join(map(spelled, row)) for row in rows)]
    source = (above + "\n".join(lines) + "\n" + below).replace("\n", line_end).encode(encoding)
    with patch.object(text, "BLOCK_BYTES", block_bytes):
        reading = read_table(source, ReadOptions(x="x", y="y", missing="none"))
    assert np.column_stack([reading.x, reading.y]).tobytes() == (np.array(rows) + 0.0).tobytes()
    assert reading.skipped == 0


def test_every_real_file_gives_its_rows_and_line(reference):
    folder = reference / "real"
    for entry in json.loads((folder / "index.json").read_text(encoding="utf-8")):
        reading = read_table(folder / entry["file"], ReadOptions(x=entry["x"], y=entry["y"]))
        assert (len(reading.x), reading.x_is_date) == (entry["rows"], entry["x_is_date"]), entry["file"]
        at = [parse_stamp(text).seconds if reading.x_is_date else float(text) for text in entry["at"]]
        line = np.polynomial.Polynomial.fit(reading.x, reading.y, 1)(np.array(at))
        np.testing.assert_allclose(line, entry["line"], rtol=1e-8, err_msg=entry["file"])
