import pytest

from bayescope.data.tables import AmbiguityError, FileChanged, Follower, ReadOptions, read_table


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log.csv"


def append(path, data):
    with path.open("ab") as stream:
        stream.write(data)


def following(path, data):
    path.write_bytes(data)
    follower = Follower(path, ReadOptions())
    return follower, follower.start()


def test_a_half_written_line_waits(log):
    follower, first = following(log, b"x,y\n1,2\n3,4")
    assert first.y.tolist() == [2]
    assert follower.poll() is None
    append(log, b"5\n6,")
    assert follower.poll().y.tolist() == [45]
    assert follower.poll() is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_file_that_grows_byte_by_byte_gives_the_rows_of_the_whole(log, encoding):
    start, rest = "x;y;note\r\n1;2,5;a\r\n", '2;0,1;"é\r\nb"\r\n\r\n3;;c\r\n4;1\xa0000,7;d\r\n'
    whole, size = (start + rest).encode(encoding), len(start.encode(encoding))
    follower, first = following(log, whole[:size])
    readings = [first]
    for at in range(size, len(whole)):
        append(log, whole[at : at + 1])
        readings += filter(None, [follower.poll()])
    assert [y for reading in readings for y in reading.y] == read_table(log).y.tolist() == [2.5, 0.1, 1000.7]
    assert sum(reading.skipped for reading in readings) == 1
    assert any("line 6" in note for reading in readings for note in reading.notes)


def test_new_rows_can_raise_a_question_and_later_ones_settle_it(log):
    follower, _ = following(log, b"d,y\n01/01/2021,1\n")
    append(log, b"02/01/2021,2\n")
    with pytest.raises(AmbiguityError):
        follower.poll()
    append(log, b"13/01/2021,3\n")
    assert follower.poll().y.tolist() == [2, 3]


@pytest.mark.parametrize(("content", "cause"), [(b"x,y\n", "truncated"), (b"x,y\n5,6\n7,8\n9,10\n", "rewritten")])
def test_a_file_that_is_written_anew_is_noticed(log, content, cause):
    follower, _ = following(log, b"x,y\n1,2\n3,4\n")
    log.write_bytes(content)
    with pytest.raises(FileChanged, match=cause):
        follower.poll()


def test_a_replaced_or_removed_file_is_noticed(log):
    follower, _ = following(log, b"x,y\n1,2\n")
    other = log.with_name("other.csv")
    other.write_bytes(b"x,y\n1,2\n3,4\n")
    other.replace(log)
    with pytest.raises(FileChanged, match="replaced"):
        follower.poll()
    log.unlink()
    with pytest.raises(FileChanged, match="removed"):
        follower.poll()
