import gzip

import pytest

from bayescope.data.tables import Follower, ReadOptions, TableError, limits, preview_table, read_table, text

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
