import gzip

import pytest

from bayescope.data.tables import Follower, ReadOptions, TableError, limits, preview_table, read_table, text
from bayescope.data.tables.blocks import Block

NAMES = {
    "cp1251": "Время",
    "cp1250": "Źródło ť",
    "shift-jis": "データ",
    "gbk": "时间",
    "cp949": "시간",
    "cp850": "Füße",
}


@pytest.mark.parametrize(("encoding", "name"), NAMES.items())
def test_a_local_code_page_keeps_the_numbers_and_its_names_can_be_had(encoding, name):
    source = f"{name};v\n1;2,5\n3;4\n".encode(encoding)
    assert read_table(source).y.tolist() == [2.5, 4]
    assert read_table(source, ReadOptions(x=name, encoding=encoding)).x_name == name
    with pytest.raises(TableError, match="--encoding"):
        read_table(source, ReadOptions(x=name))


def test_utf_16_without_a_mark_is_read_when_named():
    source = "x,y\n1,2\n".encode("utf-16-be")
    assert read_table(source, ReadOptions(encoding="utf-16-be")).y.tolist() == [2]
    with pytest.raises(TableError, match="--encoding"):
        read_table(source)


@pytest.mark.parametrize("encoding", ["klingon", "base64", "", "utf-32", "idna"])
def test_an_encoding_that_cannot_work_is_refused(encoding):
    with pytest.raises(TableError, match=encoding or "encoding"):
        read_table(b"x,y\n1,2\n", ReadOptions(encoding=encoding))


def test_gzip_is_unpacked_only_as_far_as_needed(monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 100)
    source = gzip.compress(b"x,y\n" + b"1,2\n" * 1000)
    assert len(read_table(source).x) == 1000
    monkeypatch.setattr(limits, "MAX_BYTES", 500)
    assert not preview_table(source).complete
    with pytest.raises(TableError, match="limit of 1 GB"):
        read_table(source)


def test_gzip_that_is_cut_off_or_followed_is_refused(tmp_path):
    path = tmp_path / "log.csv.gz"
    path.write_bytes(gzip.compress(b"x,y\n1,2\n3,4\n")[:-6])
    with pytest.raises(TableError, match="cut off"):
        read_table(path)
    with pytest.raises(TableError, match="cannot be followed"):
        Follower(path).start()


@pytest.mark.parametrize("first", [1, 10, 11, 1500, 3009, 3010])
@pytest.mark.parametrize("stop", [5, 12, 1600, 3008, 4000])
def test_a_block_can_be_cut_anywhere(first, stop):
    lines = {number: b"%d" % number if number % 3 else b"" for number in range(10, 3010)}
    block = Block(10, len(lines), b"".join(line + b"\n" for line in lines.values()))
    part = block.between(first, stop)
    assert dict(enumerate(part.lines(), part.first)) == {at: lines[at] for at in lines if first <= at < stop}


@pytest.mark.parametrize("name", ["Moor", "Vale Royal", "Fen"])
@pytest.mark.parametrize("row", ['{}, "3",7', ' "{}, north",3,7'])
def test_a_space_before_a_quoted_cell_is_skipped(name, row):
    source = f"site,x,y\nA,1,2\nB,2,4\n{row.format(name)}\nC,4,9\n"
    assert read_table(source.encode()).x.tolist() == [1, 2, 3, 4]
